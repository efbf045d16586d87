"""Each term's one explanation, shown wherever the term is."""

from brierboard.evaluation.results import Results
from brierboard.views.wording import CLASSES, ORDERED, OWN

TERMS = {
    "Brier score": "The mean of (probability - outcome)², from 0 to 1. Lower is better. Some tools print twice this.",
    "Skill": "1 - Brier score / the reference's. 1 is perfect, 0 is no better than the reference, below 0 is worse.",
    "Reference": "What skill is measured against. It should use only what was known beforehand.",
    "Baseline": "A forecast with no insight into the single record, which we build for comparison.",
    "Hindsight rate": "The share of YES among the scored records: the best any constant could do. It uses the answers.",
    "95% interval": "The range of values that these records can't rule out. Too few independent events give none.",
    "Log loss": "The mean of -ln(probability given to what happened). Lower is better. A certain miss is infinite.",
    "AUC": "The chance that a YES gets a higher probability than a NO. 0.5 is chance, and 1 is perfect.",
    "Accuracy": "The share of records on the right side of the threshold.",
    "Precision": "Of the flagged records, the share that were YES.",
    "Recall": "Of the YES records, the share that were flagged.",
    "Flagged": "The share of records at or above the threshold: the workload.",
    "Miscalibration": "The part of the Brier score that recalibrating could remove. Chance alone leaves some.",
    "Discrimination": "How far the forecast, once calibrated, beats the hindsight rate. Higher is better.",
    "Uncertainty": "The hindsight rate's Brier score. Brier score = miscalibration - discrimination + uncertainty.",
    "Slope": "1 is ideal. Below 1 the probabilities are too extreme; above 1 they are too timid.",
    "Intercept": "0 is ideal. Below 0 the probabilities are too high overall; above 0 they are too low.",
    "ECE": "Expected calibration error: the mean gap between a bin's forecast and its YES rate.",
    "O/E": "Observed over expected: how many YES there were, over how many the forecast expected. 1 is ideal.",
    "Difference": "The first Brier score minus the second, on the same records. Below 0 favours the first.",
    "p": "How often two equally good forecasts would differ this much, allowing for the number of pairs tried.",
    "Share of error": "This record's part of the forecast's total squared error.",
    "Squared error": "(probability - outcome)², where YES is 1 and NO is 0.",
    "Excess error": "The squared error that the forecast adds in this slice, beyond its rival's.",
    "Cost a record": "The expected cost of misses and false alarms, averaged over all records.",
    "Costs the ranking": "The records that would be scored but for this forecast alone.",
}

_OF_YES_AND_NO = (
    "Brier score", "AUC", "Accuracy", "Precision", "Recall", "Flagged", "Difference", "Squared error", "Cost a record",
)  # fmt: skip
_OF_OWN_OUTCOMES = {
    "YES rate": "The share of a forecast's own outcomes that were YES. Where YES is a right answer, its accuracy.",
    "Hindsight rate": "A forecast's own YES rate: the best any constant could do for it. It uses the answers.",
    "Uncertainty": (
        "YES rate × (1 - YES rate), so right answers alone lower it. "
        "Brier score = miscalibration - discrimination + uncertainty."
    ),
    OWN.accuracy: "The share of records where the probability called the forecast's own outcome rightly.",
}
_OF_CLASSES = {
    CLASSES.brier: (
        "The mean of (probability - outcome)², added up over the classes, from 0 to 2. Lower is better. "
        "With two classes it is twice the yes-or-no score."
    ),
    "Hindsight rate": "How often each class happened: the best any constant could do. It uses the answers.",
    "Equal chances": "The same probability for each of a record's classes.",
    "Top choice": "Confidence in the likeliest class, against whether that class happened.",
    "Top-choice Brier score": "The yes-or-no Brier score of the top choice, from 0 to 1. No ranking goes by it.",
    CLASSES.accuracy: "The share of records whose likeliest class happened. Tied classes share the credit.",
    "Confidence": "The probability given to the predicted class, which is the likeliest.",
    "Miscalibration": "The part of the top-choice Brier score that recalibrating could remove. Chance leaves some.",
    "Discrimination": "How well confidence, once calibrated, tells right choices from wrong. Higher is better.",
    "Uncertainty": (
        "Share right × (1 - share right). Top-choice Brier score = miscalibration - discrimination + uncertainty."
    ),
    "ECE": "Expected calibration error: the mean gap between a bin's confidence and its share of right choices.",
    CLASSES.squared_error: "(probability - outcome)² added up over the classes, where the true class is 1, others 0.",
}
_OF_UNORDERED_CLASSES = {CLASSES.difference: TERMS["Difference"]}
_OF_ORDERED_CLASSES = {
    ORDERED.score: (
        "Ranked probability score: the squared errors of the running sums over K ordered classes, divided by K - 1, "
        "so from 0 to 1. Lower is better, and a near miss costs less than a far one. Some tools don't divide."
    ),
    "Skill": "1 - RPS / the reference's. 1 is perfect, 0 is no better than the reference, below 0 is worse.",
    ORDERED.difference: "The first RPS minus the second, on the same records. Below 0 favours the first.",
    "Excess error": "The sum of RPS that the forecast adds in this slice, beyond its rival's.",
}


def terms(results: Results) -> dict[str, str]:
    """The terms that these results use, explained for their kind of outcome. `TERMS` are those of YES and NO."""
    data = results.data
    if data.has_one_rate:
        return TERMS
    if data.has_own_outcomes:
        return _without("Accuracy") | _OF_OWN_OUTCOMES
    own = _OF_CLASSES | (_OF_ORDERED_CLASSES if data.ordered else _OF_UNORDERED_CLASSES)
    return own | _without(*_OF_YES_AND_NO, *own)


def _without(*dropped: str) -> dict[str, str]:
    return {term: meaning for term, meaning in TERMS.items() if term not in dropped}
