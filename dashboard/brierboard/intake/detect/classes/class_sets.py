"""Finding the sets of columns that each forecast several classes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from brierboard.common import limits
from brierboard.common.text import fold_value, quoted, quoted_list
from brierboard.dataset.outcomes import Outcome
from brierboard.errors import Answer, Doubt, InputError, More, Placeholder
from brierboard.intake.cells.outcomes import holds_known_values, stated_meanings
from brierboard.intake.cells.possible_scales import likely_scale_of_rows
from brierboard.intake.cells.scales import ODDS, PLAIN
from brierboard.intake.detect.classes.class_samples import adds_up, is_probabilities, may_be_class_column, sample_of
from brierboard.intake.detect.classes.unspelled import ask_about_unspelled
from brierboard.intake.detect.draft import Draft, Proposal
from brierboard.intake.schema import class_words
from brierboard.intake.schema.class_headers import ClassName, ClassSet, by_name, plain, sets_spelling
from brierboard.intake.schema.model import Words
from brierboard.reading import vocabulary
from brierboard.reading.table import Column

_MOST_SPELLINGS = 3 * limits.COLUMNS  # with more, an outcome column holds amounts or ids


def detect_classes(proposal: Proposal) -> Proposal:
    """Give the files their classes and their sets of class columns, if they have any."""
    plan = proposal.plan
    if proposal.classes or plan.yes_above is not None or plan.own_outcomes or proposal.columns("predicted"):
        return proposal
    given = given_classes(proposal)
    if proposal.columns("option"):
        return _with_classes(proposal, given)
    wanted = given or _outcome_classes(proposal)
    keys = {each.key for each in wanted}
    found = proposal.each(lambda draft: _with_sets(draft, _sets(draft, keys, is_given=bool(given))))
    classes = given
    if not given:
        found = found.each(lambda draft: _with_sets(draft, [_with_unseen(draft, each) for each in draft.class_sets]))
        widest = max((len(each.columns) for draft in found.drafts for each in draft.class_sets), default=0)
        found = found.each(lambda draft: _with_sets(draft, _likely_sets(draft, len(wanted), widest)))
        classes = _spelled_classes(found, wanted)
        if len(wanted) == 2 and len(classes) > 2 and _may_be_an_event(found):
            return proposal
    if any(draft.class_sets for draft in found.drafts):
        return (
            _with_classes(found, classes)
            .each(lambda draft: _in_order(draft, classes))
            .asking(doubt for draft in found.drafts for doubt in _gaps(draft, classes))
        )
    if given and (plan.ordered or not plan.forecast):
        raise _no_columns(proposal.drafts, given)
    return proposal if given else ask_about_unspelled(proposal, [each.value for each in wanted])


def _with_sets(draft: Draft, sets: Sequence[ClassSet]) -> Draft:
    return replace(draft, class_sets=tuple(sets))


def given_classes(proposal: Proposal) -> list[ClassName]:
    """Those that the user named, or else those that a saved plan found."""
    drafts = proposal.drafts
    typed = proposal.plan.classes or next((draft.hints.class_names for draft in drafts if draft.hints.class_names), ())
    values = _spellings(drafts) if any("=" in each for each in typed) else {}
    classes = [ClassName.parse(each, values) for each in typed]
    for spellings in ([fold_value(each.value) for each in classes], [each.key for each in classes]):
        if len(set(spellings)) < len(classes):
            raise InputError(
                f"The classes {quoted_list(typed, 12)} name one twice. Give each once.", choices=["classes"]
            )
    if len(classes) == 1:
        raise InputError(
            f"{quoted(typed[0])} is the only class. Name them all, or score it against the rest.",
            Answer("Score it against the rest", {"classes": None, "yes": [classes[0].value]}),
            choices=["classes"],
        )
    return classes


def _with_classes(proposal: Proposal, classes: Sequence[ClassName]) -> Proposal:
    limits.check(proposal.drafts[0].table.name, len(classes), limits.CLASSES, "classes", "Merge the rarest classes.")
    return replace(proposal, classes=tuple(classes))


def _spellings(drafts: Sequence[Draft]) -> dict[str, str]:
    """The outcomes' values as first spelled, by their folded form."""
    spelled: dict[str, str] = {}
    for draft in drafts:
        for column in draft.get("outcome"):
            if len(column.coded.values) <= _MOST_SPELLINGS:
                for value in column.coded.values.to_pylist():
                    spelled.setdefault(fold_value(value), value)
    return spelled


def _outcome_classes(proposal: Proposal) -> list[ClassName]:
    """The classes that the outcomes show."""
    drafts = proposal.drafts
    words = next((draft.words for draft in drafts if draft.get("outcome")), Words())
    if one_hot := next((draft.outcome_set for draft in drafts if draft.outcome_set), None):
        names = [one_hot.class_in(column.name) or "" for column in one_hot.columns.values()]
    else:
        spelled = _spellings(drafts)
        stated = stated_meanings(spelled, words)
        happened = [value for value in spelled if stated.get(value, Outcome.YES) <= Outcome.YES]
        if len(happened) < 2:
            happened = _spelled_by_headers(drafts, list(spelled), words) or happened
        names = [value if value.lstrip("-").isdigit() else spelled[value] for value in happened]
    return [ClassName(name, name) for name in names]


def _spelled_by_headers(drafts: Sequence[Draft], values: list[str], words: Words) -> list[str]:
    """The outcomes that one set has three or more columns for. "open" and "pending" are then classes."""
    unscored = {"", *map(fold_value, (*words.void, *words.na))}
    by_key = {plain(value): value for value in values if value not in unscored}
    if len(by_key) < 3:
        return []
    sets = (each for draft in drafts for each in sets_spelling(_candidates(draft), by_key))
    return next(([by_key[key] for key in each.columns] for each in sets if len(each.columns) > 2), [])


def _candidates(draft: Draft) -> list[Column]:
    return draft.get("forecast") if "forecast" in draft.roles else [c for c in draft.free() if c.named]


def _sets(draft: Draft, keys: set[str], *, is_given: bool) -> list[ClassSet]:
    """The sets that spell every class or, with none, those that spell most."""
    found = [] if draft.preset or len(keys) < 2 else sets_spelling(_candidates(draft), keys)
    if "forecast" in draft.roles:
        are_plain = any(each.is_list or _has_scale(draft, each) for each in found)
        return found if is_given or are_plain or (len(keys) > 2 and not (draft.words.no or draft.words.others)) else []
    found = [each for each in found if not class_words.says_feature(each.stem)]
    for each in found:
        limits.check(draft.table.name, len(each.columns), limits.CLASSES, "classes", "Merge the rarest classes.")
    found = [each for each in found if any(map(may_be_class_column, each.columns.values()))]
    widest = max((len(each.columns) for each in found), default=0)
    if widest < len(keys) and not is_given and 2 * widest <= len(keys) and widest < 3:
        return []
    # A set that lacks a class is asked about, if it holds probabilities. `HS` and `AS` are only shots.
    return [
        each
        for each in found
        if len(each.columns) == widest or (2 * len(each.columns) > widest and _seems_forecast(draft, each))
    ]


def _seems_forecast(draft: Draft, each: ClassSet) -> bool:
    return not _has_scale(draft, each) and is_probabilities(sample_of(draft, each))


def _has_scale(draft: Draft, each: ClassSet) -> bool:
    return draft.scale(each.first, each) not in PLAIN


def _with_unseen(draft: Draft, each: ClassSet) -> ClassSet:
    """The set, with its columns for classes that never happened."""
    taken = {column for other in draft.class_sets for column in other.columns.values()}
    unseen = _unseen(draft, each, [column for column in _candidates(draft) if column not in taken])
    return replace(each, columns=each.columns | {plain(text): column for text, column in unseen.items()})


def _spelled_classes(proposal: Proposal, seen: Sequence[ClassName]) -> list[ClassName]:
    """The classes that some set has a column for, in order."""
    known = {each.key: each for each in seen}
    found: dict[str, ClassName] = {}
    for each in (each for draft in proposal.drafts for each in draft.class_sets):
        for key, column in each.columns.items():
            text = each.class_in(column.name) or key
            found.setdefault(key, known.get(key) or ClassName(text, text))
    by_value = {each.value: each for each in found.values()}
    return [by_value[value] for value in by_name(by_value)]


def _unseen(draft: Draft, each: ClassSet, spare: Sequence[Column]) -> dict[str, Column]:
    """The spare columns that have this set's stem and seem to be further classes of it, by their class."""
    alike = {text: column for column in spare if (text := each.class_in(column.name)) and column.is_numeric}
    if all(key.isdigit() for key in each.columns) and any(text.isdigit() for text in alike):
        alike = {text: column for text, column in alike.items() if text.isdigit()}
    if not alike:
        return {}
    members = list(each.columns.values())
    if is_probabilities(rows := sample_of(draft, each)) and not _has_scale(draft, each):
        left = 1.02 - rows.sum(axis=1)
        fitting = {
            text: column
            for text, column in alike.items()
            if is_probabilities(values := sample_of(draft, each, [column]))
            and not class_words.says_summary(text)
            and np.mean(values[:, 0] > left) < 0.1
        }
        if adds_up(sample_of(draft, each, [*members, *fitting.values()])):
            return fitting if each.stem or not adds_up(rows) else {}
    # Sums can't tell, so the header has to.
    is_set_apart = not (each.before[-1:].isalnum() or each.after[:1].isalnum())
    return {
        text: column
        for text, column in alike.items()
        if (text.isdigit() and all(key.isdigit() for key in each.columns))
        or (each.stem and is_set_apart and text.isalpha() and not class_words.says_summary(text))
    }


def _likely_sets(draft: Draft, outcome_count: int, widest: int) -> list[ClassSet]:
    """Without the sets that are more likely rivals, or no forecasts at all."""
    likely = [each for each in draft.class_sets if _is_likely(draft, each, outcome_count, widest)]
    in_sets = {column for each in likely for column in each.columns.values()}
    return likely if in_sets.issuperset(draft.get("forecast")) else []


def _may_be_an_event(proposal: Proposal) -> bool:
    """Whether an outcome of 0 and 1 may be YES and NO, such as `rain`, and not two classes of several."""
    columns = proposal.columns("outcome")
    if not all(map(holds_known_values, columns)):
        return False
    if not any(vocabulary.says_outcome(column.name) or vocabulary.says_label(column.name) for column in columns):
        return True
    for draft in proposal.drafts:
        in_sets = {column for each in draft.class_sets for column in each.columns.values()}
        others = [c for c in _candidates(draft) if c not in in_sets and vocabulary.says_probability(c.name)]
        if any(draft.ranges(column).mostly_probabilities for column in others):
            return True
    return False


def _is_likely(draft: Draft, each: ClassSet, outcome_count: int, widest: int) -> bool:
    """`widest` is the most columns that any set has."""
    columns = list(each.columns.values())
    rows = sample_of(draft, each)
    kind = draft.scale(each.first, each) if _has_scale(draft, each) else None
    is_numbered_models = vocabulary.says_model(each.stem) and all(key.isdigit() for key in each.columns)
    if each.is_list:
        return True
    if len(columns) == 2 and outcome_count == 2:  # these stay binary, but a softmax or a margin needs both
        return kind in ("logit", *ODDS) and not is_numbered_models
    if not kind and is_probabilities(rows) and np.isin(rows[~np.isnan(rows)], (0, 1)).all():
        return False
    if adds_up(rows):
        return widest > 2
    if len(columns) < 3 or is_numbered_models:
        return False
    if kind or (outcome_count > 2 and is_probabilities(rows)):
        return True
    others = [column for column in _candidates(draft) if column.is_numeric and column not in set(columns)]
    has_probabilities = any(draft.ranges(column).mostly_probabilities for column in others)
    if outcome_count == 2 or draft.words.yes or draft.words.no:
        return not has_probabilities and not is_probabilities(rows) and not _seems_percent_rivals(rows)
    is_plain = class_words.scale_said(each.stem) or likely_scale_of_rows(_filled(rows)) != "logit"
    has_better = any(adds_up(sample_of(draft, other)) for other in draft.class_sets)
    return bool(is_plain or not has_better or (rows < 0).any())


def _seems_percent_rivals(rows: np.ndarray) -> bool:
    return not (rows < 0).any() and likely_scale_of_rows(_filled(rows)) == "logit"


def _filled(rows: np.ndarray) -> np.ndarray:
    return rows[~np.isnan(rows).any(axis=1)]


def _in_order(draft: Draft, classes: Sequence[ClassName]) -> Draft:
    """With the whole sets as its forecasts, each in the order of the classes."""
    if draft.preset:
        return draft
    whole = [each for each in draft.class_sets if all(name.key in each.columns for name in classes)]
    sets = [replace(each, columns={name.key: each.columns[name.key] for name in classes}) for each in whole]
    return _with_sets(draft, sets).given(forecast=[column for each in sets for column in each.columns.values()])


def _gaps(draft: Draft, classes: Sequence[ClassName]) -> Iterator[Doubt]:
    """An error for each set that lacks a class, and for forecasts that were named and are in no set."""
    file = draft.table.name
    for each in draft.class_sets:
        if lacking := [name.value for name in classes if name.key not in each.columns]:
            names = tuple(column.name for column in each.columns.values())
            text = (
                f"{file}: {quoted_list(names)} forecast classes, but have no column for "
                f"{quoted_list(lacking, last='or')}. Add it, with 0 for a class that is ruled out."
            )
            answer = Answer("Leave this forecast out", {"ignore": More(names)})
            yield Doubt("missing-class", "error", text, (answer,), file=file, columns=names)
    in_sets = {column for each in draft.class_sets for column in each.columns.values()}
    if stray := tuple(column.name for column in draft.get("forecast") if column not in in_sets):
        text = (
            f"{file}: {quoted_list(stray)} is named as a forecast, but is no part of a set with a column "
            "for each class. Name every column of a set, or none."
        )
        yield Doubt("missing-class", "error", text, file=file, columns=stray)


def _no_columns(drafts: Sequence[Draft], classes: Sequence[ClassName]) -> InputError:
    headers = [name for draft in drafts for name in draft.table.columns]
    return InputError(
        f"No set of columns spells the classes {quoted_list([each.text for each in classes], 12)}: there is only "
        f"{quoted_list(headers, 12)}.",
        Answer("Say how the headers spell each", typed={"classes": Placeholder("VALUE=TEXT")}),
        Answer("Say which column names the class on each row", typed={"option": Placeholder("COLUMN")}),
        Answer("Guess the classes instead", {"classes": None, "ordered": None}),
    )
