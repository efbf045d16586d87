"""One scan that checks every cell and gives every row its status."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import narwhals as nw

from brierboard.common.text import counted, quoted, quoted_list
from brierboard.dataset.faults import SKIP
from brierboard.dataset.outcomes import Outcome
from brierboard.dataset.status import Status
from brierboard.engine import cells
from brierboard.engine.cells import BadCells, ForecastCells
from brierboard.engine.expressions import all_of, any_of, count, holds
from brierboard.engine.filters import filters_of
from brierboard.engine.first_rows import FIRST_ROWS, FirstRows
from brierboard.engine.labels import labelling
from brierboard.engine.source import LOOKING_FOR_REPEATS, POSITION, Source
from brierboard.errors import Answer, Doubt, InputError, refuse
from brierboard.plan import Plan
from brierboard.reading.typed_column import as_text

_MOST_STRAYS = 0.01  # the share of rows that may look like percents, and still be taken for errors


class RowRules:
    """What the plan says about each row, as expressions. It follows `ledger.field.lay_field`."""

    def __init__(self, source: Source, first: FirstRows, compared: Sequence[str]) -> None:
        plan = first.plan
        records = first.dataset.records
        self.source = source
        self.first = first
        self.forecasts: dict[str, ForecastCells] = {
            name: cells.forecast_cells(source, first, first.dataset.forecasts[name].origins[0].column)
            for name in compared
        }
        self.filters = filters_of(source, first)
        self.is_yes = cells.has_outcome(source, first, Outcome.YES)
        self.is_resolved = cells.has_outcome(source, first, Outcome.YES, Outcome.NO)
        self.has_any = any_of(each.present for each in self.forecasts.values())
        self.record_faults = [*self.filters.faults, cells.unknown_outcomes(source, first)]
        self.record_faults.append(cells.blank_ids(source, records.id_columns))
        self.weight = None
        if plan.weight:
            self.weight, bad, blank = cells.weight_cells(source, records.column(plan.weight, "weight").name)
            needed = BadCells(blank.column, blank.rows & self.is_resolved & self.has_any, blank.complaint)
            self.record_faults += [bad, needed]
        self.group = labelling(source, first, plan.group, "group", exact=True) if plan.group else None
        if self.group and self.group.fault:
            self.record_faults.append(self.group.fault)

    @property
    def faults(self) -> list[BadCells]:
        return [*self.record_faults, *(fault for each in self.forecasts.values() for fault in each.faults)]

    def is_eligible(self, row_counts: "RowCounts") -> nw.Expr:
        """It would be scored if every compared forecast covered it. Faults that no row has are not tested again."""
        found = [fault.rows for fault, number in zip(self.record_faults, row_counts.bad, strict=False) if number]
        return self.filters.passes & self.is_resolved & ~any_of(found)

    def is_scored(self, row_counts: "RowCounts") -> nw.Expr:
        return self.is_eligible(row_counts) & all_of(each.present for each in self.forecasts.values())


@dataclass(frozen=True, kw_only=True)
class RowCounts:
    """What all the rows turned out to hold."""

    by_status: Mapping[Status, int]
    eligible: int
    lost: int  # eligible records that one forecast covers and another does not
    is_weighted: bool
    has_blank_groups: bool
    bad: Sequence[int]  # beside `RowRules.faults`, among the rows that pass the filters
    snapped: Mapping[str, int]  # by forecast
    like_percent: Mapping[str, int]  # by forecast
    empty: Sequence[str]  # forecasts with no cell on any row that passes
    late_columns: Sequence[str]  # blank in the first rows, but not later


def count_rows(rules: RowRules) -> RowCounts:
    source = rules.source
    unseen = _blank_at_first(rules.first)
    flags = {
        "passes": rules.filters.passes,
        "resolved": rules.is_resolved,
        "void": cells.has_outcome(source, rules.first, Outcome.VOID),
        "not_one": nw.lit(False) if rules.weight is None else ~holds(rules.weight == 1.0),
        "no_group": rules.group.key.is_null() if rules.group else nw.lit(False),
        **{f"bad{at}": fault.rows for at, fault in enumerate(rules.faults)},
        **{f"present{at}": each.present for at, each in enumerate(rules.forecasts.values())},
        **{f"snapped{at}": each.snapped for at, each in enumerate(rules.forecasts.values())},
        **{f"percent{at}": each.like_percent for at, each in enumerate(rules.forecasts.values())},
        **{f"filled{at}": ~cells.is_blank(source, name) for at, name in enumerate(unseen)},
    }
    frame = source.select({"anchor": source.stored(rules.first.outcome), **flags})
    found = source.sums(
        frame, "Checking every cell", {key: count(rows) for key, rows in _counted(rules, flags).items()}
    )
    counts = {key: int(value) for key, value in found.items()}
    counts["FILTERED"] = rules.first.total - counts["passes"]
    bad = [counts[f"bad{at}"] for at in range(len(rules.faults))]
    bad_by_column = {fault.column for fault, number in zip(rules.faults, bad, strict=True) if number}
    return RowCounts(
        by_status={status: counts[status.name] for status in Status if counts.get(status.name)},
        eligible=counts["eligible"],
        lost=counts["covered"] - counts["SCORED"],
        is_weighted=bool(counts["not_one"]),
        has_blank_groups=bool(counts["no_group"]),
        bad=bad,
        snapped={name: counts[f"snapped{at}"] for at, name in enumerate(rules.forecasts)},
        like_percent={name: counts[f"percent{at}"] for at, name in enumerate(rules.forecasts)},
        empty=[
            name
            for at, (name, each) in enumerate(rules.forecasts.items())
            if counts["passes"] and not counts[f"present{at}"] and each.faults[0].column not in bad_by_column
        ],
        late_columns=[name for at, name in enumerate(unseen) if counts[f"filled{at}"]],
    )


def _counted(rules: RowRules, flags: Mapping[str, nw.Expr]) -> dict[str, nw.Expr]:
    """The sets of rows to count, in terms of the columns that hold the `flags`."""
    passes = nw.col("passes")
    resolved = nw.col("resolved")
    bad = [nw.col(key) for key in flags if key.startswith("bad")]
    present = [nw.col(key) for key in flags if key.startswith("present")]
    is_sound = passes & ~any_of(bad)
    is_eligible = passes & resolved & ~any_of(bad[: len(rules.record_faults)])
    return {
        **{key: nw.col(key) & passes for key in flags if key.startswith(("bad", "present", "percent"))},
        **{key: nw.col(key) for key in flags if key.startswith(("passes", "snapped", "filled", "no_group"))},
        "not_one": is_eligible & nw.col("not_one"),
        "eligible": is_eligible,
        "covered": is_eligible & any_of(present),
        "INVALID": passes & any_of(bad),
        "VOID": is_sound & nw.col("void"),
        "UNRESOLVED": is_sound & ~resolved & ~nw.col("void"),
        "NO_FORECAST": is_sound & resolved & ~all_of(present),
        "SCORED": is_eligible & all_of(present),
    }


def _blank_at_first(first: FirstRows) -> list[str]:
    """The columns that no role could be guessed for, though later rows may make them forecasts."""
    if first.total <= FIRST_ROWS:
        return []
    return [column.name for column in first.file.free() if column.named and not len(column.sample)]


def refuse_late_surprises(rules: RowRules, row_counts: RowCounts, choices: Plan) -> None:
    """Ask about what the first rows could not show, and intake would have asked about or scored."""
    first = rules.first
    if row_counts.late_columns and not first.hints.forecast:
        known = [column.name for column in first.file.get("forecast")]
        raise InputError(
            f"{rules.source.name}: the first {FIRST_ROWS:,} rows are blank in {quoted_list(row_counts.late_columns)}, "
            "but later rows have values, so it may be a forecast that started late. Is it?",
            Answer("It is a forecast too", {"forecast": [*known, *row_counts.late_columns]}),
            Answer("It is not", {"ignore": [*choices.ignore, *row_counts.late_columns]}),
        )
    for name, number in row_counts.like_percent.items():
        if first.total > FIRST_ROWS and number > _MOST_STRAYS * first.total and first.hints.percent is None:
            raise InputError(
                f"{rules.source.name}: {quoted(name)} starts with probabilities, but {counted(number, 'later value')} "
                "lie between 1 and 100. If it turns to percents, its small ones would be misread. Give it one scale.",
                Answer("They are errors", {"percent": False}),
            )


def refuse_bad_cells(rules: RowRules, row_counts: RowCounts) -> None:
    if not rules.first.plan.skip_invalid:
        refuse(_questions(rules, row_counts))


def _questions(rules: RowRules, row_counts: RowCounts) -> Iterator[Doubt]:
    for fault, number in zip(rules.faults, row_counts.bad, strict=True):
        if number:
            yield question_about(rules.source, fault, number, rules.filters.passes)


def question_about(source: Source, fault: BadCells, number: int, among: nw.Expr) -> Doubt:
    """The column, how many of its cells are bad, and the first of them."""
    rows = source.select({"cell": source.stored(fault.column)}, among & fault.rows, located=True)
    example = source.collect(rows.head(1), "Finding an example")
    cell = as_text(example["cell"])[0].as_py().strip()
    where = source.describe(example[POSITION][0].as_py())
    return Doubt(
        "bad-cell",
        "error",
        f"{where}, column {quoted(fault.column)}: {quoted(cell) if cell else 'a blank'} {fault.complaint}. "
        f"That column has {counted(number, 'such cell')}. Correct the data, or choose what to do.",
        (*fault.answers, SKIP),
    )


def refuse_repeated_ids(rules: RowRules) -> None:
    """Among the rows that pass the filters. Picking one row for each id would cost a shuffle in every later scan."""
    source = rules.source
    names = rules.first.dataset.records.id_columns
    if not names:
        return
    keys = {f"id{at}": source.value(name) for at, name in enumerate(names)}
    rows = source.select(keys, rules.filters.passes & ~cells.blank_ids(source, names).rows)
    if source.are_surely_distinct(rows):
        return
    repeated = rows.group_by(*keys).agg(rows=nw.len()).filter(nw.col("rows") > 1)
    number = source.sums(repeated, LOOKING_FOR_REPEATS, {"ids": nw.len()})["ids"]
    if not number:
        return
    example = source.collect(repeated.sort(*keys).head(1), "Finding an example")
    shown = " | ".join(as_text(example[key])[0].as_py() for key in keys)
    raise InputError(
        f"{source.name}: {counted(number, 'id is', 'ids are')} repeated in {quoted_list(names)}, as {quoted(shown)} is "
        f"in {example['rows'][0].as_py():,} rows. An engine needs one row for each record. Remove the repeats, or name "
        "all the columns that tell the records apart.",
        Answer("Each row is a record of its own", {"id": [""]}),
        choices=["id"],
    )
