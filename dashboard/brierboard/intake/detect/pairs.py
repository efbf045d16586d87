"""Wide files in which each forecaster has an answer and a confidence: `gpt_answer` beside `gpt_conf`."""

from collections.abc import Iterator, Sequence

import numpy as np

from brierboard.common.text import listed, quoted, words
from brierboard.errors import Answer, Doubt
from brierboard.intake.cells.outcomes import classes, folded_values, holds_known_values
from brierboard.intake.detect.draft import Draft, Proposal
from brierboard.reading import vocabulary
from brierboard.reading.table import Column

_ANSWER = {"answer", "ans", "response", "choice", "label", "class", "pred", "predicted", "prediction", "guess"}
_CONFIDENCE = {"conf", "confidence", "certainty", "score", "confianza"}
_PROBABILITY = {"p", "prob", "proba", "probability"}
_ROLE_WORDS = _ANSWER | _CONFIDENCE | _PROBABILITY
_MOST_ANSWERS = 3

Pairs = dict[Column, Column]  # each confidence, and the answer that it is in


def detect_pairs(proposal: Proposal) -> Proposal:
    """With own outcomes, each forecast's answer is its predicted label. Without, ask whether it should be."""

    def paired(draft: Draft) -> Draft:
        pairs = _answering(draft, proposal.drafts) if draft.is_open("predicted") else {}
        forecasts = draft.get("forecast")
        is_whole = forecasts and all(column in pairs for column in forecasts)
        return draft.given(predicted=[pairs[column] for column in forecasts]) if is_whole else draft

    if proposal.plan.own_outcomes:
        proposal = proposal.each(paired)
    return proposal.asking_each(_ask_about_pairs).asking_each(_ask_about_crossed_pairs)


def _ask_about_pairs(draft: Draft, proposal: Proposal) -> list[Doubt]:
    """Ask whether guessed forecasts are each confidence in an answer, unless they pass for probabilities of YES."""
    drafts = proposal.drafts
    if not draft.is_open("predicted") or draft.hints.forecast:
        return []
    pairs = {column: label for column, label in _answering(draft, drafts).items() if column in draft.get("forecast")}
    if len(pairs) < 2:
        return []
    is_binary = draft.words.yes or draft.words.no or all(map(holds_known_values, _truths(drafts)))
    if is_binary and any(np.any(draft.values(column) < 0.5) for column in pairs):
        return []
    names = [column.name for column in draft.get("forecast")]
    changes: dict[str, object] = {"own_outcomes": True}
    if len(pairs) < len(names):
        changes["forecast"] = [column.name for column in pairs]
    paired = listed([f"{quoted(column.name)} in {quoted(label.name)}" for column, label in pairs.items()])
    answers = (
        Answer("Score each confidence against its own answer", changes),
        *(_alone(column, label) for column, label in list(pairs.items())[:_MOST_ANSWERS]),
        Answer("They are probabilities of YES", {"predicted": ""}),
    )
    text = f"{draft.table.name}: is each forecast the confidence in an answer ({paired}), or the probability of YES?"
    return [draft.question("which-label", text, answers, *pairs)]


def _ask_about_crossed_pairs(draft: Draft, proposal: Proposal) -> Iterator[Doubt]:
    """Ask where the predicted label is another forecast's, and this forecast has one of its own."""
    if len(draft.get("predicted")) != 1:
        return
    label = draft.get("predicted")[0]
    pairs = _by_stem(draft)
    owner = next((column for column, own in pairs.items() if own is label), None)
    crossed = [column for column in draft.get("forecast") if pairs.get(column, label) is not label]
    if owner is None or not crossed:
        return
    confidence = crossed[0].name
    own = pairs[crossed[0]].name
    everything = {"predicted": None, "forecast": [column.name for column in pairs], "own_outcomes": True}
    yield Doubt(
        "which-label",
        "question",
        f"{draft.table.name}: by their headers, the predicted label {quoted(label.name)} belongs to "
        f"{quoted(owner.name)}, and {quoted(confidence)} is the confidence in {quoted(own)}. If the headers mislead, "
        "rename them.",
        (
            Answer("Score each confidence against its own answer", everything),
            _alone(crossed[0], pairs[crossed[0]]),
        ),
    )


def _alone(confidence: Column, label: Column) -> Answer:
    changes = {"predicted": label.name, "forecast": [confidence.name]}
    return Answer(f"Score only {quoted(confidence.name)}, as confidence in {quoted(label.name)}", changes)


def _truths(drafts: Sequence[Draft]) -> list[Column]:
    return [column for draft in drafts for column in draft.get("outcome")]


def _answering(draft: Draft, drafts: Sequence[Draft]) -> Pairs:
    """The pairs whose answers can be marked against the outcome column, if there are several."""
    if draft.preset or draft.class_sets or draft.outcome_set or draft.get("option"):
        return {}
    pairs = _by_stem(draft)
    truths = _truths(drafts)
    if len(pairs) < 2 or any(vocabulary.never_outcome(column.name) for column in truths):
        return {}  # a column such as `correct` is already marked
    if all(map(holds_known_values, truths)):  # `a_prob` beside `a_pred` is then the probability of YES
        pairs = {column: label for column, label in pairs.items() if _CONFIDENCE.intersection(words(column.name))}
    true_values = classes(value for column in truths for value in folded_values(column))
    return {column: label for column, label in pairs.items() if true_values.intersection(folded_values(label))}


def _by_stem(draft: Draft) -> Pairs:
    """The stems that have just one column of confidence and one of answers."""
    confidences: dict[tuple[str, ...], list[Column]] = {}
    labels: dict[tuple[str, ...], list[Column]] = {}
    for column in (*draft.get("forecast"), *draft.get("predicted"), *draft.free()):
        named = words(column.name)
        stem = tuple(word for word in named if word not in _ROLE_WORDS)
        if (_CONFIDENCE | _PROBABILITY).intersection(named):
            confidences.setdefault(stem, []).append(column)
        elif _ANSWER.intersection(named) and not column.holds_fractions:
            labels.setdefault(stem, []).append(column)
    return {
        columns[0]: labels[stem][0]
        for stem, columns in confidences.items()
        if stem and len(columns) == len(labels.get(stem, ())) == 1
    }
