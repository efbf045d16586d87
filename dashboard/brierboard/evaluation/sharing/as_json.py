"""Results as plain data, for `--json` and for DataFrames. Keys may be added, never removed."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from brierboard.common.caching import in_parallel
from brierboard.dataset.status import Status
from brierboard.errors import Doubt, InputError
from brierboard.evaluation import reliability
from brierboard.evaluation.acceptance import check
from brierboard.evaluation.analysis import Analysis, curve, ranked_forecasts, reference_brier
from brierboard.evaluation.by_record.changes import Release, changed_records, changes, changes_by_segment
from brierboard.evaluation.classes import by_class
from brierboard.evaluation.comparisons import Comparison, comparisons
from brierboard.evaluation.decisions import decisions, has_costs_or_capacity
from brierboard.evaluation.findings import findings, merge_findings
from brierboard.evaluation.in_memory.results import LedgerAnalysis, LedgerResults
from brierboard.evaluation.intervals import calibration, smooth
from brierboard.evaluation.mistakes import Mistakes, mistakes
from brierboard.evaluation.overview import DataSummary
from brierboard.evaluation.results import Results
from brierboard.evaluation.scores import scores
from brierboard.evaluation.slicing.horizons import has_horizons, horizon_scores, usual_horizons
from brierboard.evaluation.slicing.segments import Segments, segments, subgroups
from brierboard.evaluation.slicing.weak_spots import WeakSpot, weak_spots
from brierboard.evaluation.standings import Standings
from brierboard.evaluation.sums import Narrowing, Split
from brierboard.scoring.calibration.bins import Bins

FORMAT = 1
WEAK_SPOT_KEYS = (
    "forecast", "rival", "by", "segment", "records", "yes", "brier", "rival_brier", "difference", "low", "high", "p",
)  # fmt: skip
Data = dict[str, Any]


def strict(data: Any) -> Any:
    """The data with plain numbers, and None for NaN and infinity, which JSON lacks."""
    if isinstance(data, dict):
        return {key: strict(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [strict(value) for value in data]
    data = data.item() if isinstance(data, np.generic) else data
    return None if isinstance(data, float) and not math.isfinite(data) else data


def dumps(data: Data) -> str:
    return json.dumps(strict(data), indent=1, allow_nan=False)


def score_data(analysis: Analysis, by: Split | None = None) -> Data:
    results = analysis.results
    plan = analysis.plan
    reference = results.lineup.reference
    return {
        "format": FORMAT,
        "plan": plan.model_dump(mode="json"),
        "records": record_counts(results),
        **_outcome_data(results.data),
        "reference": {"name": reference, "brier": reference_brier(results)} if reference else None,
        "scores": [asdict(score) for score in scores(analysis).values()],
        "coverage": [asdict(each) for each in results.coverage()],
        "comparisons": [comparison_data(each) for each in comparisons(results)],
        "segments": segment_data(results, by) if by else [],
        "decisions": [asdict(each) for each in decisions(analysis)] if has_costs_or_capacity(plan) else [],
        "by_class": by_class_data(results),
        "findings": finding_data(results),
    }


def _outcome_data(data: DataSummary) -> Data:
    return {
        "classes": list(data.classes) if data.kind == "classes" else None,
        "brier_range": list(data.brier_range),
        "ranked_by": data.ranked_by,
    }


def by_class_data(results: Results) -> list[Data]:
    if (table := by_class(results)) is None:
        return []
    return [
        {
            "name": name,
            "records": table.records[number],
            "scores": [{"name": forecast, "brier": brier[number]} for forecast, brier in table.brier.items()],
        }
        for number, name in enumerate(table.names)
    ]


def record_counts(results: Results) -> Data:
    counts = results.counts
    return {
        "total": counts.total,
        "scored": counts.scored,
        "yes": counts.yes,
        "no": counts.no,
        "filled": counts.filled,
        "groups": counts.groups,
        "effective_groups": counts.effective_groups,
        **({} if counts.questions is None else {"questions": counts.questions}),
        "excluded": {status.key: count for status, count in counts.by_status.items() if status != Status.SCORED},
    }


def comparison_data(each: Comparison) -> Data:
    result = each.result
    low, high = result.interval or (None, None)
    figures = {"difference": result.difference, "low": low, "high": high, "p": result.p}
    return {"a": each.a, "b": each.b, **figures, "verdict": result.verdict, "borderline": result.borderline}


def finding_data(results: Results) -> list[Data]:
    return [_finding(each) for each in findings(results)]


def _finding(finding: Doubt) -> Data:
    """One that is about many forecasts has no `forecast`, and lists them under `forecasts`."""
    data: Data = {
        "code": finding.code,
        "level": finding.severity,
        "forecast": finding.forecast,
        "message": finding.message,
    }
    return data | {"forecasts": list(finding.forecasts)} if finding.forecasts else data


def weak_spot_data(results: LedgerResults, name: str, rival: str) -> list[Data]:
    def row(spot: WeakSpot) -> Data:
        low, high = spot.result.interval or (None, None)
        where = (name, rival, spot.slice.by, spot.slice.label, spot.records, spot.yes)
        figures = (spot.brier, spot.rival_brier, spot.result.difference, low, high, spot.result.p)
        return dict(zip(WEAK_SPOT_KEYS, (*where, *figures), strict=True))

    return [row(spot) for spot in weak_spots(results, name, rival).found] if results.counts.scored else []


def horizon_data(results: LedgerResults, horizons: Sequence[str] = ()) -> list[Data]:
    """At these horizons, or else at the usual ones."""
    if not has_horizons(results):
        raise InputError(
            "A horizon curve needs deadlines, and forecasts that were updated.", choices=["time", "deadline"]
        )
    if (found := horizon_scores(results, tuple(horizons or usual_horizons(results)))) is None:
        raise InputError("No record was forecast at all of these horizons. Choose fewer, written as 12h, 1d or 2w.")
    return [
        {"forecast": name, "horizon": horizon, "records": found.records, "brier": score}
        for name, scores in found.brier.items()
        for horizon, score in zip(found.horizons, scores, strict=True)
    ]


def standings_data(standings: Standings) -> Data:
    counts = standings.counts
    return {
        "format": FORMAT,
        "records": {
            "total": sum(counts.values()),
            "scored": counts[Status.SCORED],
            "questions": standings.questions,
            "excluded": {status.key: count for status, count in counts.items() if status != Status.SCORED},
        },
        **_outcome_data(standings.data),
        "differ": standings.differ,
        "standings": [vars(row) for row in standings.rows],
        "crowds": [vars(row) for row in standings.crowds],
        "hardest": [asdict(question) for question in standings.hardest],
        "crowd_misses": [asdict(question) for question in standings.crowd_misses],
        "findings": [_finding(each) for each in merge_findings(standings.notes)],
    }


def segment_data(results: Results, by: Split) -> list[Data]:
    table = segments(results, by)
    scores_of = [
        _rows({"name": [name] * len(table.names), **_segment_scores(results, table, name)}) for name in table.brier
    ]
    unknown = [None] * len(table.names)
    columns = {
        "name": table.names,
        "records": table.records,
        "yes": unknown if table.yes is None else table.yes,
        "no": unknown if table.yes is None else table.records - table.yes,
        "reference_brier": table.reference_brier,
        "scores": [list(row) for row in zip(*scores_of, strict=True)],
    }
    return _rows(columns)


def _segment_scores(results: Results, table: Segments, name: str) -> Data:
    figures = {"brier": table.brier[name], "skill": table.skill[name]}
    figures["brier_low"], figures["brier_high"] = table.brier_interval[name]
    figures["skill_low"], figures["skill_high"] = table.skill_interval[name]
    return figures | {"rps": table.score[name]} if results.data.ordered else figures


def reliability_data(analysis: Analysis, count: int, binning: reliability.Binning, by: Split | None = None) -> Data:
    results = analysis.results

    def forecasts(of: Results) -> list[Data]:
        return in_parallel(lambda name: _reliability(of, name, count, binning), ranked_forecasts(results))

    parts = subgroups(results, by) if by else {}
    by_segment = [{"name": name, "records": of.counts.scored, "forecasts": forecasts(of)} for name, of in parts.items()]
    view = {"view": "top-choice"} if results.data.kind == "classes" else {}
    return {**_context(results), **view, "forecasts": forecasts(results), "segments": by_segment}


def _reliability(results: Results, name: str, count: int, binning: reliability.Binning) -> Data:
    bins = reliability.bins(results, name, count, binning)
    steps = curve(results, name)
    fit = reliability.logistic(results, name)
    figures = calibration(results, name)
    line = smooth(results, name)
    return {
        "name": name,
        "bins": _bin_rows(bins),
        "curve": _rows({"low": steps.low, "high": steps.high, "rate": steps.rate}),
        "slope": fit.slope,
        "intercept": fit.intercept,
        "ece": bins.ece,
        "moved": fit.moved,
        "not_estimable": fit.reason,
        "slope_low": figures.slope.low,
        "slope_high": figures.slope.high,
        "intercept_low": figures.intercept.low,
        "intercept_high": figures.intercept.high,
        "observed_expected": figures.observed_expected.value,
        "observed_expected_low": figures.observed_expected.low,
        "observed_expected_high": figures.observed_expected.high,
        "smooth": _rows(vars(line)) if line else [],
    }


def bin_data(results: Results, count: int, binning: reliability.Binning) -> list[Data]:
    return [
        {"forecast": name, **row}
        for name in ranked_forecasts(results)
        for row in _bin_rows(reliability.bins(results, name, count, binning))
    ]


def _bin_rows(bins: Bins) -> list[Data]:
    columns = {key: getattr(bins, key) for key in ("records", "yes", "mean", "rate", "rate_low", "rate_high")}
    return _rows({"low": bins.edges[:-1], "high": bins.edges[1:], **columns})


def call_columns(analysis: Analysis, found: Mistakes) -> Data:
    of_classes = {} if found.predicted is None else {"predicted": found.predicted, "confidence": found.confidence}
    return {
        "id": analysis.results.ids(found.record).to_pylist(),
        "forecast": found.forecast,
        "probability": found.probability,
        "outcome": found.outcome if of_classes else found.outcome.astype(int),
        **of_classes,
        "squared_error": found.squared_error,
        "share": found.share,
        "source": analysis.results.sources(found.record, found.forecast),
    }


def mistake_data(analysis: Analysis, top: int | None) -> Data:
    found = mistakes(analysis, Narrowing(), top)
    return {**_context(analysis.results), "total": found.total, "mistakes": _rows(call_columns(analysis, found))}


def changed_columns(analysis: LedgerAnalysis, release: Release, top: int | None, *, fixed: bool) -> Data:
    found = changed_records(analysis, release, Narrowing(), top, fixed=fixed)
    return call_columns(analysis, found.calls) | {"against_probability": found.old_probability, "rise": found.rise}


def change_data(
    analysis: LedgerAnalysis, release: Release, top: int | None, *, fixed: bool, by: Split | None = None
) -> Data:
    counts = changes(analysis, release)
    return {
        **_context(analysis.results),
        "candidate": release.new,
        "against": release.old,
        "changes": asdict(counts),
        "segments": _changes_by_segment(analysis, release, by) if by else [],
        "total": counts.fixed if fixed else counts.broken,
        "mistakes": _rows(changed_columns(analysis, release, top, fixed=fixed)),
    }


def _changes_by_segment(analysis: LedgerAnalysis, release: Release, by: Split) -> list[Data]:
    found = changes_by_segment(analysis, release, by)
    return _rows({"name": found.names, "records": found.records, "fixed": found.fixed, "broken": found.broken})


def check_data(analysis: Analysis) -> Data:
    result = check(analysis)
    criteria = [
        {key: getattr(each, key) for key in ("name", "limit", "value", "passed", "rival")}
        | {"verdict": each.comparison.verdict if each.comparison else None}
        | ({"codes": [leak.code for leak in each.leaks]} if each.leaks else {})
        for each in result.criteria
    ]
    return {**_context(result.results), "passed": result.passed, "candidate": result.candidate, "criteria": criteria}


def _context(results: Results) -> Data:
    counts = record_counts(results)
    return {"format": FORMAT, "records": counts, **_outcome_data(results.data), "findings": finding_data(results)}


def _rows(columns: Data) -> list[Data]:
    """Columns to a list of rows."""
    values = [column.tolist() if isinstance(column, np.ndarray) else column for column in columns.values()]
    return [dict(zip(columns, row, strict=True)) for row in zip(*values, strict=True)]
