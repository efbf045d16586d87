"""The words that differ with the kind of outcome, so that no sentence, table or chart has to choose its own."""

from dataclasses import dataclass, replace
from typing import Protocol

from brierboard.common.text import counted
from brierboard.evaluation.overview import DataSummary
from brierboard.evaluation.results import Results


@dataclass(frozen=True, kw_only=True)
class Wording:
    """What things are called. The defaults are for YES and NO. A name says its range wherever that is not 0 to 1."""

    score: str = "Brier score"  # what the ranking goes by
    short_score: str = "Brier"  # the same, after a forecast's name in a heading
    score_in_full: str = "Brier score"  # the same, where a reader first meets it
    brier: str = "Brier score"
    squared_error: str = "Squared error"
    difference: str = "Difference"
    of_others: str = "score"  # as in "Reference's score"
    probability: str = "Probability"  # the one figure that is shown for a record
    accuracy: str = "Accuracy"
    hindsight: str = "Always saying the YES rate"
    worst: str = "most confident"  # of mistakes. With classes they go by squared error, which is not just confidence.
    no_mistake: str = "No forecast was on the wrong side of the threshold"
    shown_outcome: str = "YES"  # what a record's `probability` is of
    call: str = "outcome"  # the words beside a forecast's figures on a record
    right: str = "on the right side of the threshold, {threshold:g}"
    landmarks: str = "Over 0.25 the forecast leaned the wrong way, and over 0.81 it was 90% sure."  # of squared error
    mistake: str = (
        "A mistake is a forecast on the wrong side of the threshold, {threshold:g}: a miss if the outcome was YES, a "
        "false alarm if it was NO."
    )
    error_formula: str = "(probability - outcome)²"  # after "A record's squared error is"
    error_caveat: str = ""  # follows "The Brier score is the mean of those errors."
    outcome_was: str = "the outcome was {outcome}"  # after a record's id
    wrong_call: str = "the outcome that did not happen"  # what a mistake's confidence is in
    unjudged: str = "tell {a} from {b}"  # after "Too little evidence to"
    errors_of: str = "the YES and NO records"  # after "add the squared errors on"
    ledger_row: str = "record and forecast"  # after "a row for each"
    upper_end: str = "The figure is the upper end of the difference."  # of a criterion that compares two forecasts
    scope_of_yes: str = ""  # follows what YES means
    raw_scores: str = (
        "Raw scores of segments with different YES rates can't be compared: a rarer event gets a lower score even "
        "from a forecast that knows no more. Compare forecasts within a segment, or go by skill."
    )

    # For what is drawn from a tally: reliability and the decomposition. With classes that is the top choice.
    view: str = ""  # follows a forecast's name
    view_note: str = ""
    view_probability: str = "Probability of YES"
    view_score: str = "Brier score"
    yes: str = "YES"
    no: str = "NO"
    yes_heading: str = "YES"
    rate: str = "YES rate"
    mean: str = "Mean forecast"
    happens: str = "YES happens"


BINARY = Wording()
OWN = replace(
    BINARY,
    outcome_was="each forecast has its own outcome",
    accuracy="Right side of the threshold",  # "accuracy" would be taken for the share of right answers
    hindsight="By always saying its own YES rate",
    scope_of_yes=", for each forecast on its own",
    unjudged="compare the Brier scores of {a} and {b}",  # their shares of right answers may well be far apart
)
CLASSES = Wording(
    score="Brier score (0 to 2)",
    short_score="Brier (0 to 2)",
    score_in_full="Brier score (0 to 2)",
    brier="Brier score (0 to 2)",
    squared_error="Squared error (0 to 2)",
    difference="Difference in Brier (0 to 2)",
    of_others="score (0 to 2)",
    probability="Probability of the true class",
    accuracy="Top class right",
    hindsight="Always saying how often each class happened",
    worst="worst",
    no_mistake="No forecast's top class was wrong on a scored record",
    mistake=(
        "A mistake is a record whose top class was not the true one. They are listed by squared error, which runs from "
        "0 to 2."
    ),
    error_formula="the sum over its classes of (probability - outcome)², which runs from 0 to 2",
    outcome_was="the true class was {outcome}",
    wrong_call="the class that was predicted",
    shown_outcome="the true class",
    call="predicted",
    right="that the top class was the true one",
    landmarks="Under 0.5 the top class was right, and at 2 the forecast was certain of a wrong one.",
    errors_of="all the classes",
    ledger_row="record, forecast and class",
    upper_end="Upper end of the difference in Brier (0 to 2).",
    raw_scores=(
        "Raw scores of segments with different mixes of classes can't be compared: where one class prevails, scores "
        "are lower even for a forecast that knows no more. Compare forecasts within a segment, or go by skill."
    ),
    view=" (top choice)",
    view_note=(
        "This shows the top choice: each forecast's confidence in its likeliest class, against whether that class "
        "happened. Its scores run from 0 to 1. For one class against the rest, add --yes CLASS."
    ),
    view_probability="Confidence in the top class",
    view_score="top-choice Brier score",
    yes="right",
    no="wrong",
    yes_heading="Right",
    rate="Share right",
    mean="Mean confidence",
    happens="it is right",
)
ORDERED = replace(
    CLASSES,
    score="RPS",
    short_score="RPS",
    score_in_full="Ranked probability score (RPS, 0 to 1: divided by K - 1 for K classes)",
    difference="Difference in RPS",
    of_others="RPS",
    error_caveat=" Unlike the RPS, by which the forecasts are ranked, it ignores the order of the classes.",
    upper_end="Upper end of the difference in RPS.",
)


class HasDataSummary(Protocol):
    """Results, or standings."""

    @property
    def data(self) -> DataSummary: ...


def wording(results: HasDataSummary) -> Wording:
    """The words for these results' kind of outcome."""
    if results.data.ordered and results.data.has_classes:
        return ORDERED
    return {"binary": BINARY, "own": OWN, "classes": CLASSES}[results.data.kind]


def records_phrase(results: Results, records: int, yes: int | None) -> str:
    """Some records and what they hold: "200 records, 31 YES", or "200 records, 3 classes"."""
    held = outcomes_phrase(results) if yes is None else f"{yes:,} YES"
    return f"{counted(records, record_noun(results))}, {held}"


def record_noun(results: Results) -> str:
    """What a record is called: over each question's life, it is a moment."""
    return "record" if results.counts.questions is None else "moment"


def outcomes_phrase(results: Results) -> str:
    """What the records hold, where there is no one count of YES."""
    data = results.data
    if data.has_own_outcomes:
        return "each forecast with its own outcomes"
    if not data.shares_classes:
        return "each with its own classes"
    noun = "ordered classes" if data.ordered else "classes"
    return f"{len(data.classes):,} {noun}"


def needs_yes_or_no(what: str) -> str:
    """Why classes have no such thing, and how to get it. `what` opens the sentence."""
    return (
        f"{what} needs one probability of YES for each record, and these records have classes. Take a binary view: "
        "one class against the rest, or confidence in the top class."
    )


def capitalised(text: str) -> str:
    """With a capital first, and the rest as it is."""
    return text[:1].upper() + text[1:]


def in_sentence(name: str) -> str:
    """A heading such as "Squared error", for the middle of a sentence."""
    return name if name.startswith(("Brier", "RPS", "YES")) else name[:1].lower() + name[1:]
