"""Applying a plan's rules to a table in an engine. It follows `ledger.build`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from brierboard.common.text import counted, listed, quoted, quoted_list
from brierboard.dataset.status import Status
from brierboard.engine import findings
from brierboard.engine.first_rows import FirstRows, read_first_rows
from brierboard.engine.reductions.scored import ScoredRows, weigh
from brierboard.engine.results import EngineResults, counts_of, with_hindsight
from brierboard.engine.row_counts import (
    RowCounts,
    RowRules,
    count_rows,
    refuse_bad_cells,
    refuse_late_surprises,
    refuse_repeated_ids,
)
from brierboard.engine.source import Source
from brierboard.errors import Answer, Doubt, InputError, NothingToScore
from brierboard.evaluation.in_memory.facts import data_summary_of
from brierboard.evaluation.overview import BaselineFacts, Lineup
from brierboard.ledger.baselines import by_shown_name, make_baselines
from brierboard.ledger.compared import ComparedForecasts, choose_forecasts, empty_note
from brierboard.plan import Plan


def build_results(source: Source, choices: Plan) -> EngineResults:
    """Check every row and tally every forecast. Raises where the rules can't be applied."""
    first = read_first_rows(source, choices)
    dataset = first.dataset
    # Which forecasts are empty is for all the rows to tell, so none of these is said to pass the filters.
    compared = choose_forecasts(dataset, first.plan, None, unfiltered=np.zeros(dataset.records.count, bool))
    names = [forecast.name for forecast in compared.forecasts]
    rules = RowRules(source, first, names)
    row_counts = count_rows(rules)
    if empty := [name for name in row_counts.empty if name != compared.reference_forecast]:
        rules = RowRules(source, first, _without(source, names, empty))
        row_counts = count_rows(rules)
    refuse_late_surprises(rules, row_counts, choices)
    refuse_bad_cells(rules, row_counts)
    _require_something_to_score(rules, row_counts)
    refuse_repeated_ids(rules)
    rows = _scored_rows(rules, row_counts)
    weights = weigh(rows)
    if not weights.weight:
        raise InputError(
            f"{source.name}: every scored record has weight zero in {quoted(str(first.plan.weight))}, so every score "
            "is undefined. Give at least one record some weight."
        )
    eligible = replace(rows, keep=(rules.is_eligible(row_counts),))
    wordiest = dataset.records.wordiest_column() or next(iter(dataset.records.own_columns), None)
    notes: list[Doubt] = []  # some rest on the tallies, which the results keep
    results = EngineResults(
        notes=notes,
        plan=first.plan,
        counts=counts_of(rows, weights, row_counts.by_status, row_counts.lost),
        lineup=with_hindsight(_lineup(first, compared, list(rules.forecasts)), weights),
        data=replace(data_summary_of(dataset, []), rows=first.total),
        own_columns=dataset.records.own,
        wordiest=wordiest.name if wordiest else None,
        rules=rules,
        rows=rows,
        weights=weights,
        eligible=None if row_counts.eligible == weights.records else eligible,
    )
    notes += [*findings.notes(results, row_counts), *map(empty_note, empty)]
    return results


def _without(source: Source, names: Sequence[str], empty: Sequence[str]) -> list[str]:
    if len(empty) == len(names):
        raise NothingToScore(
            f"Nothing to score in {source.name}: {quoted_list(empty)} has no value on any record that counts."
        )
    return [name for name in names if name not in empty]


def _require_something_to_score(rules: RowRules, row_counts: RowCounts) -> None:
    if Status.SCORED in row_counts.by_status:
        return
    reasons = listed([f"{count:,} {status.title}" for status, count in row_counts.by_status.items()])
    remedy = "The forecasts share no record: compare fewer."
    if not row_counts.lost:
        remedy = "A record needs a YES or NO outcome and a forecast."
    answers = [Answer("Drop the filters", {"where": None})] if rules.first.plan.where else []
    total = counted(rules.first.total, "record")
    raise NothingToScore(
        f"Nothing to score in {rules.source.name}: of {total}, {reasons}. {remedy}",
        *answers,
        choices=["only"] if row_counts.lost else [],
    )


def _scored_rows(rules: RowRules, row_counts: RowCounts) -> ScoredRows:
    """Without the tests that the row counts showed to be idle, which every later scan would pay for."""
    return ScoredRows(
        source=rules.source,
        keep=() if list(row_counts.by_status) == [Status.SCORED] else (rules.is_scored(row_counts),),
        is_yes=rules.is_yes,
        weight=rules.weight if row_counts.is_weighted else None,
        group=rules.group.key if rules.group else None,
        has_blank_groups=row_counts.has_blank_groups,
        forecasts={
            name: each.p.clip(0.0, 1.0) if row_counts.snapped[name] else each.p
            for name, each in rules.forecasts.items()
        },
    )


def _lineup(first: FirstRows, compared: ComparedForecasts, names: Sequence[str]) -> Lineup:
    dataset = first.dataset
    made = make_baselines(dataset.records.outcomes, first.plan, compared.named_baselines, None, None)
    baselines = by_shown_name(made, dataset.forecasts)
    return Lineup(
        read=tuple(dataset.forecasts),
        forecasts=tuple(names),
        baselines={
            name: BaselineFacts(each.name, each.kind, None if each.constant is None else float(each.constant))
            for name, each in baselines.items()
        },
        reference=compared.reference_among(baselines),
    )
