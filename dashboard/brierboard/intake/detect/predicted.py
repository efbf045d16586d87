"""Telling confidence in a predicted label from a probability of YES, which it looks like."""

from collections.abc import Iterator, Sequence

import numpy as np

from brierboard.common.text import quoted, quoted_list, words
from brierboard.errors import Answer, Doubt
from brierboard.intake.cells.outcomes import classes
from brierboard.intake.detect.draft import Draft, Proposal
from brierboard.reading import vocabulary
from brierboard.reading.table import Column

_ONE_LABEL = "A file can have one predicted label: give each classifier a file of its own."


def ask_about_confidence(proposal: Proposal) -> Proposal:
    def ask(draft: Draft, proposal: Proposal) -> Iterator[Doubt]:
        if not (draft.hints.forecast or draft.preset or draft.class_sets or draft.get("option")):
            yield from (
                _ask_if_confidence(draft, proposal.drafts)
                if draft.is_open("predicted")
                else _ask_which_confidence(draft)
            )

    return proposal.asking_each(ask)


def _ask_which_confidence(draft: Draft) -> Iterator[Doubt]:
    """Ask which guessed forecast belongs to the named label. Converting any other would reverse its score."""
    names = [column.name for column in draft.get("forecast")]
    if len(draft.get("predicted")) == 1 and len(names) > 1:
        yield Doubt(
            "which-label",
            "question",
            f"{draft.table.name}: which of {quoted_list(names, 12, 'or')} is the confidence in the label in "
            f"{quoted(draft.get('predicted')[0].name)}? {_ONE_LABEL}",
            (
                *(Answer(f"It is {quoted(name)}", {"forecast": [name]}) for name in names[:6]),
                Answer("None: they are probabilities of a class", {"predicted": ""}),
            ),
        )


def _ask_if_confidence(draft: Draft, drafts: Sequence[Draft]) -> Iterator[Doubt]:
    """Ask whether a forecast is confidence in a label that nobody named, as a pipeline's `score` and `label`."""
    outcomes = classes(value for other in drafts for c in other.get("outcome") for value in c.few_values or ())
    labels = [c for c in draft.free() if vocabulary.says_predicted(c.name) or vocabulary.says_label(c.name)]
    forecasts = draft.get("forecast")
    if not outcomes or not labels:
        return
    if len(forecasts) > 1:
        forecasts = [column for column in forecasts if _says_confidence(column)]
    for confidence in forecasts:
        values = draft.values(confidence)
        for label in _closest_names_first(labels, confidence):
            held = classes(label.few_values or ())
            many_classes = len(outcomes) > 2 and len(held) > 2 and not draft.words.yes and held & outcomes
            is_unlike_yes = not np.any(values < 0.5) or _is_no_threshold(label, confidence, values)
            if many_classes or (len(held) > 1 and is_unlike_yes):
                yield _question(draft, confidence, label)
                return


def _is_no_threshold(label: Column, confidence: Column, values: np.ndarray) -> bool:
    """Whether both predicted labels come with high and low scores, as they would not with a probability of YES."""
    if not (vocabulary.says_predicted(label.name) and _says_confidence(confidence) and len(label.coded.values) == 2):
        return False
    one, other = (values[(label.coded.codes == code) & ~np.isnan(values)] for code in (0, 1))
    return bool(len(one) and len(other) and one.min() < other.max() and other.min() < one.max())


def _closest_names_first(labels: list[Column], confidence: Column) -> list[Column]:
    wanted = set(words(confidence.name))
    return sorted(labels, key=lambda label: len(wanted.intersection(words(label.name))), reverse=True)


def _says_confidence(column: Column) -> bool:
    return not {"conf", "confidence", "certainty", "score", "confianza"}.isdisjoint(words(column.name))


def _question(draft: Draft, confidence: Column, label: Column) -> Doubt:
    names = [column.name for column in draft.get("forecast")]
    text = (
        f"{draft.table.name}: is {quoted(confidence.name)} the confidence in the label in {quoted(label.name)}, or the "
        "probability of YES?"
    )
    changes: dict[str, object] = {"predicted": label.name}
    if len(names) > 1:
        text += f" {_ONE_LABEL}"
        changes["forecast"] = [confidence.name]
    answers = (
        Answer("It is confidence in that label", changes),
        Answer("It is the probability of YES", {"predicted": ""}),
    )
    return draft.question("which-label", text, answers, confidence, label)
