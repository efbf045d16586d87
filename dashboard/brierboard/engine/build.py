"""Applying a plan's rules to a table in an engine. It follows `ledger.build`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from brierboard.common.text import counted, listed, quoted, quoted_list
from brierboard.dataset.status import Status
from brierboard.engine import findings
from brierboard.engine.first_rows import FirstRows, read_first_rows
from brierboard.engine.results import EngineResults, counts_of, with_hindsight
from brierboard.engine.row_counts import (
    RowCounts,
    RowRules,
    refuse_bad_cells,
    refuse_late_surprises,
    refuse_repeated_ids,
    take_census,
)
from brierboard.engine.scored import ScoredRows, weigh
from brierboard.engine.source import Source
from brierboard.errors import Answer, Doubt, InputError, NothingToScore
from brierboard.evaluation.in_memory.facts import setting_of
from brierboard.evaluation.overview import BaselineFacts, Lineup
from brierboard.ledger.baselines import by_shown_name, make_baselines
from brierboard.ledger.compared import ComparedForecasts, choose_cast, empty_note
from brierboard.plan import Plan


def build_results(source: Source, choices: Plan) -> EngineResults:
    """Check every row and tally every forecast. Raises where the rules can't be applied."""
    first = read_first_rows(source, choices)
    dataset = first.dataset
    # Which forecasts are empty is for all the rows to tell, so none of these is said to pass the filters.
    cast = choose_cast(dataset, first.plan, None, unfiltered=np.zeros(dataset.records.count, bool))
    compared = [forecast.name for forecast in cast.compared]
    rules = RowRules(source, first, compared)
    census = take_census(rules)
    if empty := [name for name in census.empty if name != cast.reference_forecast]:
        rules = RowRules(source, first, _without(source, compared, empty))
        census = take_census(rules)
    refuse_late_surprises(rules, census, choices)
    refuse_bad_cells(rules, census)
    _require_something_to_score(rules, census)
    refuse_repeated_ids(rules)
    rows = _scored_rows(rules, census)
    mass = weigh(rows)
    if not mass.weight:
        raise InputError(
            f"{source.name}: every scored record has weight zero in {quoted(str(first.plan.weight))}, so every score "
            "is undefined. Give at least one record some weight."
        )
    wordiest = dataset.records.wordiest_column() or next(iter(dataset.records.own_columns), None)
    notes: list[Doubt] = []  # some rest on the tallies, which the results keep
    results = EngineResults(
        notes=notes,
        plan=first.plan,
        counts=counts_of(rows, mass, census.by_status, census.lost),
        lineup=with_hindsight(_lineup(first, cast, list(rules.forecasts)), mass),
        setting=replace(setting_of(dataset, []), rows=first.total),
        own_columns=dataset.records.own,
        wordiest=wordiest.name if wordiest else None,
        rules=rules,
        rows=rows,
        mass=mass,
        eligible=None if census.eligible == mass.records else replace(rows, keep=(rules.is_eligible(census),)),
    )
    notes += [*findings.notes(results, census), *map(empty_note, empty)]
    return results


def _without(source: Source, compared: Sequence[str], empty: Sequence[str]) -> list[str]:
    if len(empty) == len(compared):
        raise NothingToScore(
            f"Nothing to score in {source.name}: {quoted_list(empty)} has no value on any record that counts."
        )
    return [name for name in compared if name not in empty]


def _require_something_to_score(rules: RowRules, census: RowCounts) -> None:
    if Status.SCORED in census.by_status:
        return
    reasons = listed([f"{count:,} {status.title}" for status, count in census.by_status.items()])
    remedy = "The forecasts share no record: compare fewer."
    if not census.lost:
        remedy = "A record needs a YES or NO outcome and a forecast."
    answers = [Answer("Drop the filters", {"where": None})] if rules.first.plan.where else []
    total = counted(rules.first.total, "record")
    raise NothingToScore(
        f"Nothing to score in {rules.source.name}: of {total}, {reasons}. {remedy}",
        *answers,
        choices=["only"] if census.lost else [],
    )


def _scored_rows(rules: RowRules, census: RowCounts) -> ScoredRows:
    """Without the tests that the census showed to be idle, which every later scan would pay for."""
    return ScoredRows(
        source=rules.source,
        keep=() if list(census.by_status) == [Status.SCORED] else (rules.is_scored(census),),
        is_yes=rules.is_yes,
        weight=rules.weight if census.is_weighted else None,
        group=rules.group.key if rules.group else None,
        has_blank_groups=census.has_blank_groups,
        forecasts={
            name: each.p.clip(0.0, 1.0) if census.snapped[name] else each.p for name, each in rules.forecasts.items()
        },
    )


def _lineup(first: FirstRows, cast: ComparedForecasts, compared: Sequence[str]) -> Lineup:
    dataset = first.dataset
    made = make_baselines(dataset.records.outcomes, first.plan, cast.named_baselines, None, None)
    baselines = by_shown_name(made, dataset.forecasts)
    return Lineup(
        read=tuple(dataset.forecasts),
        forecasts=tuple(compared),
        baselines={
            name: BaselineFacts(each.name, each.kind, None if each.constant is None else float(each.constant))
            for name, each in baselines.items()
        },
        reference=cast.reference_among(baselines),
    )
