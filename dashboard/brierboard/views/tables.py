"""Display tables of scores, comparisons, reliability, segments and decisions."""

import math
from collections.abc import Sequence

import numpy as np

from brierboard.evaluation import reliability
from brierboard.evaluation.acceptance import Check, Criterion
from brierboard.evaluation.analysis import Analysis, curve, ranked_forecasts
from brierboard.evaluation.comparisons import Comparison
from brierboard.evaluation.decisions import Decision
from brierboard.evaluation.scores import Score, coverage, scores
from brierboard.evaluation.segments import Segments
from brierboard.evaluation.weak_spots import WeakSpot
from brierboard.intake.record_columns import split_period
from brierboard.ledger.model import Ledger
from brierboard.scoring.bins import Bins
from brierboard.text import counted, figure, percent, short_names
from brierboard.views import sentences, sheet
from brierboard.views.sheet import NAME_LENGTH, Sheet

RULES = {"chosen": "Chosen", "costs": "From the costs", "capacity": "At capacity", "hindsight": "Best in hindsight"}
CRITERION_WORDS = {
    "max-brier": "Brier score at most", "min-skill": "Skill at least", "min-events": "YES records at least",
    "min-precision": "Precision at least", "min-recall": "Recall at least", "max-flagged": "Flagged at most",
    "beats": "Better than", "not-worse-than": "Not worse than", "train-overlap": "Ids in the training file at most",
}  # fmt: skip


def leaderboard(analysis: Analysis, *, brief: bool = False) -> Sheet:
    ledger, rows = analysis.ledger, list(scores(analysis).values())
    skilled = ledger.reference is not None
    intervals = [
        "" if s.name == ledger.reference else sentences.interval(s.skill_low, s.skill_high, "+z.3f") for s in rows
    ]
    losses = [f"{s.log_loss:.4f}" if math.isfinite(s.log_loss) else "infinite" for s in rows]
    return Sheet.of(
        {
            "Forecast": [s.name for s in rows],
            "Brier score": sheet.scores(s.brier for s in rows),
            "Skill": sheet.fixed((s.skill for s in rows), 4) if skilled else None,
            "95% interval": intervals if skilled and not brief else None,
            "Log loss": None if brief else sheet.worded(losses),
            "AUC": None if brief else sheet.fixed(s.auc for s in rows),
            "Kind": [_kind(ledger, s) for s in rows],
        }
    )


def _kind(ledger: Ledger, score: Score) -> str:
    is_reference = score.name == ledger.reference
    kind = ledger.baselines[score.name].kind if score.kind == "baseline" else ""
    caution = ", uses the answers" if kind == "hindsight" else ", assumed known" * (kind == "constant" and is_reference)
    return ("Reference" if is_reference else score.kind.capitalize()) + caution


def at_threshold(analysis: Analysis) -> Sheet:
    rows = list(scores(analysis).values())
    figures = {
        title: sheet.percents(getattr(s, title.lower()) for s in rows)
        for title in ("Accuracy", "Precision", "Recall", "Flagged")
    }
    return Sheet.of({"Forecast": [s.name for s in rows], **figures})


def totals(analysis: Analysis) -> Sheet:
    rows = list(scores(analysis).values())
    return Sheet.of(
        {
            "Forecast": [s.name for s in rows],
            "Error on YES": sheet.scores(s.error_yes for s in rows),
            "Error on NO": sheet.scores(s.error_no for s in rows),
            "Numerator": sheet.scores(s.error_yes + s.error_no for s in rows),
            "Denominator": sheet.fixed((s.weight for s in rows), 0 if analysis.ledger.weight is None else 4),
            "Brier score": sheet.scores((s.brier for s in rows), 6),
        }
    )


def decomposition(analysis: Analysis) -> Sheet:
    rows = [s for s in scores(analysis).values() if s.kind == "forecast"]
    parts = {
        title: sheet.scores(getattr(s, title.lower()) for s in rows)
        for title in ("Miscalibration", "Discrimination", "Uncertainty")
    }
    named = {"Rank": sheet.counts(range(1, len(rows) + 1)), "Forecast": [s.name for s in rows]}
    return Sheet.of({**named, "Brier score": sheet.scores(s.brier for s in rows), **parts})


def comparison_table(rows: Sequence[Comparison]) -> Sheet:
    return Sheet.of(
        {
            "Forecast": [each.a for each in rows],
            "Against": [each.b for each in rows],
            "Verdict": [sentences.verdict_words(each.result) for each in rows],
            "Difference": sheet.scores(each.result.difference for each in rows),
            "95% interval": [sentences.interval(*(each.result.interval or (None, None))) for each in rows],
            "p": sheet.worded(sentences.p_value(each.result.p) for each in rows),
        }
    )


def is_uneven(ledger: Ledger) -> bool:
    return any(each.records != len(ledger.scored) for each in coverage(ledger))


def coverage_table(ledger: Ledger) -> Sheet:
    rows, skilled = coverage(ledger), ledger.reference is not None
    return Sheet.of(
        {
            "Forecast": [each.name for each in rows],
            "Records": sheet.counts(each.records for each in rows),
            "YES": sheet.counts(each.yes for each in rows),
            "Brier score": sheet.scores(each.brier for each in rows),
            "Reference's score": sheet.scores(each.reference_brier for each in rows) if skilled else None,
            "Skill": sheet.fixed((each.skill for each in rows), 4) if skilled else None,
            "Costs the ranking": sheet.counts(each.costs for each in rows),
        }
    )


def bin_label(bins: Bins, index: int | np.integer) -> str:
    return f"{'' if index == 0 else 'over '}{percent(bins.edges[index])} to {percent(bins.edges[index + 1])}"


def bin_table(bins: Bins) -> Sheet:
    ends = zip(bins.rate_low, bins.rate_high, strict=True)
    columns = {
        "Bin": [bin_label(bins, index) for index in range(len(bins.records))],
        "Records": sheet.counts(bins.records),
        "YES": sheet.counts(bins.yes),
        "Mean forecast": sheet.percents(bins.mean),
        "YES rate": sheet.percents(bins.rate),
        "95% interval": ["" if np.isnan(low) else f"{percent(low)} to {percent(high)}" for low, high in ends],
    }
    return Sheet.of(columns, undefined="")


def calibration_table(ledger: Ledger, names: Sequence[str], count: int, binning: reliability.Binning) -> Sheet:
    fits = [reliability.logistic(ledger, name) for name in names]
    notes = [
        f"No slope: {fit.reason}" if fit.reason else f"{fit.moved:,} moved to 0.000001 from the ends" * bool(fit.moved)
        for fit in fits
    ]
    return Sheet.of(
        {
            "Forecast": names,
            "Miscalibration": sheet.scores(curve(ledger, name).miscalibration for name in names),
            "ECE": sheet.scores(reliability.bins(ledger, name, count, binning).ece for name in names),
            "Slope": sheet.fixed(fit.slope for fit in fits),
            "Intercept": sheet.fixed(fit.intercept for fit in fits),
            "Note on the fit": notes if any(notes) else None,
        }
    )


def curve_table(ledger: Ledger, name: str) -> Sheet:
    steps = curve(ledger, name)
    ends = {"Forecast from": sheet.percents(steps.low), "to": sheet.percents(steps.high)}
    return Sheet.of({**ends, "YES rate": sheet.percents(steps.rate)})


def segment_note(table: Segments, at: int) -> str:
    return "no YES" if not table.yes[at] else "all YES" if table.yes[at] == table.records[at] else ""


def segment_table(ledger: Ledger, table: Segments, names: Sequence[str] | None = None) -> Sheet:
    notes = [segment_note(table, at) for at in range(len(table.names))]
    columns: list[tuple[str, object]] = [
        ("Segment", table.names),
        ("Records", sheet.counts(table.records)),
        ("YES", sheet.counts(table.yes)),
        ("Note", notes if any(notes) else None),
        ("Reference's score", sheet.scores(table.reference_brier) if ledger.reference else None),
    ]
    labels = short_names(ledger.names, NAME_LENGTH)
    for name in [name for name in names or ranked_forecasts(ledger) if name != ledger.reference]:
        columns.append((f"{labels[name]}: Brier", sheet.scores(table.brier[name])))
        columns.append((f"{labels[name]}: skill", sheet.fixed(table.skill[name]) if ledger.reference else None))
    return Sheet.of(columns)


def split_label(by: str) -> str:
    name, period = split_period(by)
    return f"{name}, by {period}" if period else name


def slice_label(by: str, label: str) -> str:
    return f"{split_period(by)[0]}: {label}"


def weak_spot_table(spots: Sequence[WeakSpot]) -> Sheet:
    return Sheet.of(
        {
            "Slice": [slice_label(spot.slice.by, spot.slice.label) for spot in spots],
            "Records": sheet.counts(spot.records for spot in spots),
            "YES": sheet.counts(spot.yes for spot in spots),
            "Brier score": sheet.scores(spot.brier for spot in spots),
            "Rival's score": sheet.scores(spot.rival_brier for spot in spots),
            "Excess error": sheet.scores((spot.excess for spot in spots), 1),
            "p": sheet.worded(sentences.p_value(spot.result.p) for spot in spots),
        }
    )


def decision_table(rows: Sequence[Decision]) -> Sheet:
    ruled = any(each.rule != "chosen" for each in rows)
    return Sheet.of(
        {
            "Forecast": [each.name for each in rows],
            "Rule": [RULES[each.rule] for each in rows] if ruled else None,
            "Threshold": [f"{each.threshold:.6g}" if math.isfinite(each.threshold) else "above all" for each in rows],
            "Cost a record": sheet.scores(each.cost for each in rows) if rows[0].cost is not None else None,
            "Flagged": sheet.percents(each.flagged for each in rows),
            "Precision": sheet.percents(each.precision for each in rows),
            "Recall": sheet.percents(each.recall for each in rows),
            "Hits": sheet.counts(each.hits for each in rows),
            "False alarms": sheet.counts(each.false_alarms for each in rows),
            "Misses": sheet.counts(each.misses for each in rows),
            "Rightly passed": sheet.counts(each.rejections for each in rows),
        }
    )


def check_headline(result: Check) -> str:
    failed, count = sum(not each.passed for each in result.criteria), len(result.criteria)
    if failed:
        return f"Failed: {result.candidate} misses {failed} of {counted(count, 'criterion', 'criteria')}."
    return f"Passed: {result.candidate} meets {'its criterion' if count == 1 else 'every criterion'}."


def check_table(ledger: Ledger, result: Check) -> Sheet:
    rows = result.criteria
    notes = [_criterion_note(ledger, each) for each in rows]
    return Sheet.of(
        {
            "Result": ["Passed" if each.passed else "FAILED" for each in rows],
            "Criterion": [f"{CRITERION_WORDS[each.name]} {each.rival or ''}".strip() for each in rows],
            "Limit": [f"{each.limit:.10g}" for each in rows],
            "Figure": [_criterion_figure(each) for each in rows],
            "Note": notes if any(notes) else None,
        }
    )


def _criterion_figure(each: Criterion) -> str:
    if each.name in ("min-events", "train-overlap"):
        return f"{each.value:,}"
    hides_the_gap = each.value is not None and not each.passed and figure(each.value) == figure(each.limit)
    return f"{each.value:.12g}" if hides_the_gap else figure(each.value)


def _criterion_note(ledger: Ledger, each: Criterion) -> str:
    if each.comparison is None:
        return "An undefined figure never passes." if each.value is None else ""
    if each.comparison.verdict == "too-little-evidence":
        return f"Too little evidence: {sentences.shortage(ledger, each.comparison)}."
    return f"{sentences.verdict_words(each.comparison)}. The figure is the upper end of the difference."
