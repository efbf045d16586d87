"""Results as plain data, for `--json` and for DataFrames. Keys may be added, never removed."""

import json
import math
from dataclasses import asdict
from typing import Any

import numpy as np

from brierboard.evaluation import reliability
from brierboard.evaluation.acceptance import check
from brierboard.evaluation.analysis import Analysis, curve, ranked_forecasts
from brierboard.evaluation.comparisons import Comparison, comparisons
from brierboard.evaluation.decisions import decisions, has_costs_or_capacity
from brierboard.evaluation.findings import findings
from brierboard.evaluation.mistakes import Narrowing, mistakes
from brierboard.evaluation.scores import coverage, reference_brier, scores
from brierboard.evaluation.segments import segments
from brierboard.ledger.model import Ledger
from brierboard.ledger.status import Status
from brierboard.scoring.bins import Bins

FORMAT = 1
Data = dict[str, Any]


def strict(data: Any) -> Any:
    """JSON has no NaN or infinity."""
    if isinstance(data, dict):
        return {key: strict(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [strict(value) for value in data]
    data = data.item() if isinstance(data, np.generic) else data
    return None if isinstance(data, float) and not math.isfinite(data) else data


def dumps(data: Data) -> str:
    return json.dumps(strict(data), indent=1, allow_nan=False)


def score_data(analysis: Analysis, by: str | None = None) -> Data:
    ledger, plan = analysis.ledger, analysis.plan
    return {
        "format": FORMAT,
        "plan": plan.model_dump(mode="json"),
        "records": record_counts(ledger),
        "reference": {"name": ledger.reference, "brier": reference_brier(ledger)} if ledger.reference else None,
        "scores": [asdict(score) for score in scores(analysis).values()],
        "coverage": [asdict(each) for each in coverage(ledger)],
        "comparisons": [comparison_data(each) for each in comparisons(ledger)],
        "segments": segment_data(ledger, by) if by else [],
        "decisions": [asdict(each) for each in decisions(analysis)] if has_costs_or_capacity(plan) else [],
        "findings": finding_data(ledger),
    }


def record_counts(ledger: Ledger) -> Data:
    return {
        "total": len(ledger.status),
        "scored": len(ledger.scored),
        "yes": ledger.sample.yes,
        "no": len(ledger.scored) - ledger.sample.yes,
        "filled": ledger.filled_count,
        "groups": ledger.sample.groups,
        "effective_groups": ledger.sample.effective_groups,
        "excluded": {status.key: count for status, count in ledger.counts.items() if status != Status.SCORED},
    }


def comparison_data(each: Comparison) -> Data:
    result = each.result
    low, high = result.interval or (None, None)
    figures = {"difference": result.difference, "low": low, "high": high, "p": result.p}
    return {"a": each.a, "b": each.b, **figures, "verdict": result.verdict, "borderline": result.borderline}


def finding_data(ledger: Ledger) -> list[Data]:
    return [{key: getattr(each, key) for key in ("code", "level", "forecast", "message")} for each in findings(ledger)]


def segment_data(ledger: Ledger, by: str) -> list[Data]:
    table = segments(ledger, by)
    return [
        {
            "name": name,
            "records": table.records[at],
            "yes": table.yes[at],
            "no": table.records[at] - table.yes[at],
            "reference_brier": table.reference_brier[at],
            "scores": [{"name": f, "brier": table.brier[f][at], "skill": table.skill[f][at]} for f in table.brier],
        }
        for at, name in enumerate(table.names)
    ]


def reliability_data(analysis: Analysis, count: int, binning: reliability.Binning) -> Data:
    ledger = analysis.ledger
    forecasts = [_reliability(ledger, name, count, binning) for name in ranked_forecasts(ledger)]
    return {**_context(ledger), "forecasts": forecasts}


def _reliability(ledger: Ledger, name: str, count: int, binning: reliability.Binning) -> Data:
    bins, steps, fit = (
        reliability.bins(ledger, name, count, binning),
        curve(ledger, name),
        reliability.logistic(ledger, name),
    )
    return {
        "name": name,
        "bins": _bin_rows(bins),
        "curve": _rows({"low": steps.low, "high": steps.high, "rate": steps.rate}),
        "slope": fit.slope,
        "intercept": fit.intercept,
        "ece": bins.ece,
        "moved": fit.moved,
        "not_estimable": fit.reason,
    }


def bin_data(ledger: Ledger, count: int, binning: reliability.Binning) -> list[Data]:
    return [
        {"forecast": name, **row}
        for name in ranked_forecasts(ledger)
        for row in _bin_rows(reliability.bins(ledger, name, count, binning))
    ]


def _bin_rows(bins: Bins) -> list[Data]:
    columns = {key: getattr(bins, key) for key in ("records", "yes", "mean", "rate", "rate_low", "rate_high")}
    return _rows({"low": bins.edges[:-1], "high": bins.edges[1:], **columns})


def mistake_columns(analysis: Analysis, top: int | None) -> Data:
    found = mistakes(analysis, Narrowing(), top)
    return {
        "id": analysis.ledger.entries.joined.ids(found.record).to_pylist(),
        "forecast": found.forecast,
        "probability": found.probability,
        "outcome": found.outcome.astype(int),
        "squared_error": found.squared_error,
        "share": found.share,
        "source": found.sources(analysis.ledger),
    }


def mistake_data(analysis: Analysis, top: int | None) -> Data:
    total = mistakes(analysis, Narrowing(), top).total
    return {**_context(analysis.ledger), "total": total, "mistakes": _rows(mistake_columns(analysis, top))}


def check_data(analysis: Analysis) -> Data:
    result = check(analysis)
    criteria = [
        {key: getattr(each, key) for key in ("name", "limit", "value", "passed", "rival")}
        | {"verdict": each.comparison.verdict if each.comparison else None}
        for each in result.criteria
    ]
    return {**_context(analysis.ledger), "passed": result.passed, "candidate": result.candidate, "criteria": criteria}


def mapping_data(ledger: Ledger) -> Data:
    """Each recalibration, in a form that can be applied without Brierboard."""
    mappings = [
        {"forecast": each.original, "fitted_on": each.fitted_on, **each.mapping.describe()}
        for each in ledger.recalibrated.values()
    ]
    return {"format": FORMAT, "mappings": mappings}


def _context(ledger: Ledger) -> Data:
    return {"format": FORMAT, "records": record_counts(ledger), "findings": finding_data(ledger)}


def _rows(columns: Data) -> list[Data]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
