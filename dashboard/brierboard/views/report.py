"""One self-contained HTML page, built from the same views as the dashboard."""

from importlib import resources
from typing import Any

import jinja2

from brierboard.evaluation.acceptance import check, has_criteria
from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.comparisons import comparisons
from brierboard.evaluation.decisions import decisions, has_costs_or_capacity
from brierboard.evaluation.findings import TITLES, findings
from brierboard.evaluation.mistakes import Narrowing, mistakes
from brierboard.evaluation.records import worst_shares
from brierboard.evaluation.segments import segments
from brierboard.evaluation.weak_spots import usable_splits
from brierboard.ledger.model import Ledger
from brierboard.shell import SHELLS
from brierboard.version import __version__
from brierboard.views import diagnosis, record_lists, rules, sentences, tables
from brierboard.views.charts import compare, records, reliability
from brierboard.views.charts import segments as segment_charts
from brierboard.views.charts.catalogue import leading, usual_bins, verdict_charts
from brierboard.views.charts.common import legend_labels
from brierboard.views.charts.export import as_svg
from brierboard.views.glossary import TERMS
from brierboard.views.sheet import NAME_COLUMNS, Sheet
from brierboard.work import in_parallel

_MISTAKES, _PANELS, _SEGMENT_ROWS, _COLUMNS, _FINDINGS = 20, 6, 100, 8, 40


def report(analysis: Analysis, *, by: str | None = None, with_records: bool = True) -> str:
    """Without records, no id and no cell of a single record is in it."""
    ledger, plan = analysis.ledger, analysis.plan
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    environment.filters |= {"svg": lambda figure: as_svg(figure, None), "labels": legend_labels}
    template = environment.from_string(resources.files(__package__).joinpath("report.html").read_text("utf-8"))
    checked = check(analysis) if has_criteria(plan) else None
    return template.render(
        version=__version__,
        event=analysis.event,
        files=analysis.files,
        headline=sentences.headline(analysis),
        standing=sentences.standing(analysis),
        count=sentences.record_count(ledger),
        basis=sentences.basis(ledger),
        findings=findings(ledger),
        cautions=sentences.cautions(ledger),
        most_findings=_FINDINGS,
        titles=TITLES,
        with_records=with_records,
        check=checked and (checked.passed, tables.check_headline(checked), tables.check_table(ledger, checked)),
        coverage=tables.coverage_table(ledger) if tables.is_uneven(ledger) else None,
        results=_results(analysis, by, with_records) if len(ledger.scored) else None,
        rules=rules.rules(analysis),
        statuses=record_lists.status_sheet(ledger),
        inputs=record_lists.input_sheet(analysis),
        commands=rules.commands(analysis, "report", by=by, records=None if with_records else False),
        plan=plan.to_toml() if any(rules.needs_plan(analysis, shell) for shell in SHELLS) else None,
        terms=TERMS,
        full_names=sentences.full_names(ledger.names),
        name_columns=NAME_COLUMNS,
    )


def _results(analysis: Analysis, by: str | None, with_records: bool) -> dict[str, Any]:
    ledger, plan = analysis.ledger, analysis.plan
    names = leading(ledger, _PANELS)
    binned, zoom = usual_bins(ledger, names)
    advice = in_parallel(lambda name: diagnosis.advice(ledger, name), names)
    in_parallel(lambda name: worst_shares(ledger, name), names)  # the charts would work these out one by one
    worst = record_lists.mistake_sheet(ledger, mistakes(analysis, Narrowing(), _MISTAKES), with_text=with_records)
    return {
        "chart": compare.leaderboard(analysis),
        "leaderboard": tables.leaderboard(analysis),
        "verdict_charts": verdict_charts(analysis),
        "comparisons": tables.comparison_table(comparisons(ledger)),
        "evidence": sentences.strength_of_evidence(ledger),
        "advice": advice,
        "diagrams": [reliability.diagram(ledger, name, bins, zoom) for name, bins in binned.items()],
        "decomposition": tables.decomposition(analysis),
        "error_headline": diagnosis.error_headline(ledger, names[0]),
        "error_charts": [
            each for each in (records.spread(ledger, names), records.concentration(ledger, names)) if each
        ],
        "mistakes": worst.select(worst.table.column_names[:_COLUMNS]),
        "segments": _segments(ledger, [by] if by else _usual_splits(ledger, with_records), names),
        "raw_scores": sentences.RAW_SCORES,
        "threshold": f"{plan.threshold:g}",
        "at_threshold": tables.at_threshold(analysis),
        "decisions": tables.decision_table(decisions(analysis)) if has_costs_or_capacity(plan) else None,
    }


def _usual_splits(ledger: Ledger, with_records: bool) -> list[str]:
    """For sharing, only splits in which no segment is so small that it could point to a record."""
    splits = usable_splits(ledger)[:4]
    splits = [by for by in splits if len(segments(ledger, by).names) <= segment_charts.MOST_SEGMENTS]
    return [by for by in splits if with_records or segments(ledger, by).records.min() >= 20][:2]


def _segments(ledger: Ledger, splits: list[str], names: list[str]) -> list[tuple[Any, Sheet, int]]:
    found = [segments(ledger, by) for by in splits]
    return [
        (
            segment_charts.by_segment(ledger, each, names),
            tables.segment_table(ledger, each, names[:3]).head(_SEGMENT_ROWS),
            len(each.names),
        )
        for each in found
    ]
