"""Sets of columns that could be the classes, though their headers don't spell the outcomes."""

from collections.abc import Iterator, Sequence

from brierboard.common.text import listed, quoted, quoted_list
from brierboard.errors import Answer, Placeholder
from brierboard.intake.detect.classes.class_samples import may_be_class_column
from brierboard.intake.detect.draft import Proposal
from brierboard.intake.schema.class_headers import by_name, set_of, stem_groups
from brierboard.intake.schema.class_words import says_feature
from brierboard.reading.table import Column


def ask_about_unspelled(proposal: Proposal, outcomes: Sequence[str]) -> Proposal:
    """Offer to match a set to the outcomes: numbered ones in sorted order, and others by first letter."""
    if len(outcomes) < 3 or proposal.plan.yes or proposal.plan.no:
        return proposal
    for draft in proposal.drafts:
        columns = [column for column in draft.get("forecast") or draft.free() if may_be_class_column(column)]
        for members in stem_groups(columns):
            if len(members) == len(outcomes) and not says_feature(set_of(members).stem):
                for answer in _matches(members, outcomes):
                    text = (
                        f"{draft.table.name}: {quoted_list([column.name for column in members], 12)} may be "
                        "the classes "
                        "of one forecast, but their headers don't spell the outcomes "
                        f"({quoted_list(by_name(outcomes), 12)}). "
                        "Which class is each column for?"
                    )
                    return proposal.asking([draft.question("which-classes", text, (answer, SPELL_THEM), *members)])
    return proposal


SPELL_THEM = Answer("Say how the headers spell each class", typed={"classes": Placeholder("VALUE=TEXT")})


def _matches(columns: Sequence[Column], outcomes: Sequence[str]) -> Iterator[Answer]:
    by_text = set_of(columns).columns
    if all(text.isdecimal() for text in by_text):
        how = "In sorted order, as scikit-learn has them"
        values = by_name(outcomes) if all(value.lstrip("-").isdecimal() for value in outcomes) else sorted(outcomes)
        texts = by_name(by_text)
    else:
        how = "By their first letters"
        values = by_name(outcomes)
        texts = [
            text
            for value in values
            for text in by_text
            if text and (text.startswith(value.lower()) or value.lower().startswith(text))
        ]
    if len(by_text) == len(values) and sorted(texts) == sorted(by_text):
        pairs = list(zip(values, texts, strict=True))
        shown = listed([f"{quoted(by_text[text].name)} is {quoted(value)}" for value, text in pairs], 12)
        yield Answer(f"{how}: {shown}", {"classes": [f"{value}={text}" for value, text in pairs]})
