"""Confidence in a predicted label looks like a probability of YES, and is not one."""

from collections.abc import Iterator, Sequence

import numpy as np

from brierboard.errors import Answer, Question
from brierboard.intake import vocabulary
from brierboard.intake.draft import Draft
from brierboard.intake.outcomes import classes
from brierboard.intake.probabilities import scaled_values
from brierboard.plan import Plan
from brierboard.reading.table import Column
from brierboard.text import as_flags, quoted, quoted_list, words

_ONE_LABEL = "A file can have one predicted label: give each classifier a file of its own."


def ask_which_confidence(draft: Draft) -> Iterator[Question]:
    """A label was named, and the forecasts were guessed. Converting any but its own would reverse their scores."""
    names = [column.name for column in draft.get("forecast")]
    if draft.get("predicted") and len(names) > 1:
        yield Question(
            f"{draft.table.name}: which of {quoted_list(names, 12, 'or')} is the confidence in the label in "
            f"{quoted(draft.get('predicted')[0].name)}? {_ONE_LABEL}",
            (
                *(Answer(f"It is {quoted(name)}", {"forecast": [name]}) for name in names[:6]),
                Answer("None: they are probabilities of a class", {"predicted": ""}, typed="drop --predicted"),
            ),
        )


def ask_if_confidence(draft: Draft, drafts: Sequence[Draft], plan: Plan) -> Iterator[Question]:
    """No label was named, but the file has one, as a pipeline's `label` and `score`."""
    outcomes = classes(value for other in drafts for c in other.get("outcome") for value in c.few_values or ())
    labels = [c for c in draft.free() if vocabulary.says_predicted(c.name) or vocabulary.says_label(c.name)]
    forecasts = draft.get("forecast")
    if "predicted" in draft.roles or not outcomes or not labels:
        return
    for confidence in forecasts if len(forecasts) == 1 else filter(_says_confidence, forecasts):
        values = scaled_values(draft, confidence, plan)
        for label in sorted(labels, key=lambda label: -len(set(words(label.name)) & set(words(confidence.name)))):
            held = classes(label.few_values or ())
            many_classes = len(outcomes) > 2 and len(held) > 2 and not plan.yes and held & outcomes
            if many_classes or (len(held) > 1 and not np.any(values < 0.5)):
                yield _question(draft, confidence, label)
                return


def _says_confidence(column: Column) -> bool:
    return not {"conf", "confidence", "certainty", "score", "confianza"}.isdisjoint(words(column.name))


def _question(draft: Draft, confidence: Column, label: Column) -> Question:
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
        Answer("It is the probability of YES", {"predicted": ""}, as_flags({"forecast": names})),
    )
    return Question(text, answers)
