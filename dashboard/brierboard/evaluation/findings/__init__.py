"""What looks wrong, and what to do about it."""

from brierboard.errors import Finding
from brierboard.evaluation.findings import forecasts, grouping, records, references, timing, training
from brierboard.ledger.model import Ledger
from brierboard.work import memo

# Most serious first: what makes the scores mean something else, then what limits them, then what reading did.
TITLES = {
    "train-overlap": "Scored records are in the training file",
    "before-train-cutoff": "Forecasts date from the training period",
    "training-after-forecast": "The training rate uses later outcomes",
    "inverted": "YES and NO may be swapped",
    "mixed-scales": "Percents may be mixed with probabilities",
    "chosen-class-confidence": "This may be confidence in the chosen class",
    "too-good": "Perhaps too good to be true",
    "no-signal": "No signal",
    "filter-on-result": "A filter uses the result",
    "filter-scale": "A filter may be on another scale",
    "no-id": "Repeated forecasts may count as separate records",
    "no-common-records": "No record has every forecast",
    "one-class": "Only one outcome occurs",
    "same-day": "Forecasts may have seen the outcome",
    "undated-resolution": "Some outcomes have no date",
    "early-resolution": "Early resolutions may skew the sample",
    "uneven-timing": "Some forecasts were made later than others",
    "hard-labels": "Labels, not probabilities",
    "worse-than-constant": "Worse than a constant",
    "undefined-skill": "Skill is undefined",
    "easy-reference": "The reference is easy to beat",
    "hindsight-reference": "The reference uses the answers",
    "rate-shift": "The YES rate has shifted since training",
    "few-events": "Few events",
    "serial-dependence": "Records close in time move together",
    "one-record-dominates": "One record dominates",
    "uneven-coverage": "Forecasts cover different records",
    "thin-history": "History is thin",
    "possible-group": "Records may share an event",
    "possible-forecaster": "Several forecasters may be merged",
    "idle-filter": "A filter matches nothing",
    "no-reference": "No reference, so no skill",
    "certain-and-wrong": "Certain, and wrong",
    "predicted-label": "Confidence in a predicted label",
    "ignored-column": "A column was not used",
    "empty-forecast": "An empty column was left out",
    "skipped-lines": "Some lines were left out",
    "repeated-records": "Repeated rows count once",
    "rounded": "Rounding noise",
}


@memo()
def findings(ledger: Ledger) -> list[Finding]:
    found = [*ledger.entries.notes, *ledger.notes, *records.diagnose(ledger)]
    if len(ledger.scored):
        found += [
            each for part in (references, forecasts, training, timing, grouping) for each in part.diagnose(ledger)
        ]
    return sorted(found, key=lambda finding: (finding.level != "warning", list(TITLES).index(finding.code)))
