"""Files and choices to an Analysis. Each stage is remembered on just what it depends on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import PureWindowsPath
from typing import Any, TypeVar

import pyarrow as pa

from brierboard import limits
from brierboard.errors import Answer, InputError, refuse
from brierboard.evaluation.analysis import Analysis
from brierboard.intake.entries import Entries, read_entries
from brierboard.intake.guess_keys import ask_id_for_time_rule
from brierboard.intake.outcomes import Outcome
from brierboard.intake.side_files import read_calibration, read_training
from brierboard.intake.understand import READING_CHOICES, Understanding, understand
from brierboard.ledger.build import build_ledger
from brierboard.ledger.model import Ledger
from brierboard.ledger.recalibrate import recalibrate
from brierboard.plan import CRITERIA, Plan
from brierboard.reading.formats import read_tables
from brierboard.reading.source_file import SourceFile
from brierboard.reading.table import Table
from brierboard.reading.workbook import SheetError
from brierboard.text import flag_name, quoted
from brierboard.work import memo

T = TypeVar("T")

SIDE_FILES = {"train": "training", "calibration": "calibration"}
_AFTER_THE_LEDGER = {"event", "threshold", "cost_miss", "cost_false_alarm", "capacity", "candidate", "margin"} | (
    set(CRITERIA) - {"beats", "not_worse_than"}  # these two can name a baseline, which the ledger builds
)


@dataclass(frozen=True, eq=False)
class Reading:
    understanding: Understanding
    beside: dict[str, tuple[Table, ...]]  # the training and calibration tables


class Pipeline:
    def __init__(self) -> None:
        self._results: dict[str, dict[Any, Any]] = {}

    def read(self, files: Sequence[SourceFile], choices: Plan) -> Reading:
        limits.check("This evaluation", len(files), limits.FILES, "files")
        side = side_files(files, choices)
        tables = _distinctly_named([t for file in files if file not in side.values() for t in _tables(file, choices)])
        beside = {role: _tables(file, choices) for role, file in side.items()}
        others = tuple(table for each in beside.values() for table in each)
        key = (tuple(t.columns[next(iter(t.columns))] for t in (*tables, *others)), tuple(beside), _reading(choices))
        if key not in self._results.get("reading", {}):
            self._results.clear()  # nothing that follows can be used again
        return self._once("reading", key, 1, lambda: Reading(understand(tables, choices, others), beside))

    def entries(self, reading: Reading, choices: Plan) -> Entries:
        def read() -> Entries:
            entries = read_entries(reading.understanding, choices)
            pa.default_memory_pool().release_unused()  # NumPy, which works from here on, can't reuse Arrow's scratch
            return entries

        return self._once("entries", reading, 1, read)

    def run(self, files: Sequence[SourceFile], choices: Plan) -> Analysis:
        _check_pairs(choices)
        reading = self.read(files, choices)
        entries = self.entries(reading, choices)
        refuse(ask_id_for_time_rule(reading.understanding.used, choices))
        plan = reading.understanding.complete(choices)
        rules = plan.changed(**dict.fromkeys(_AFTER_THE_LEDGER))
        ledger = self._once("ledger", (entries, rules.to_toml()), 2, lambda: self._ledger(reading, entries, rules))
        return Analysis(ledger, _with_implied_no(plan, entries), choices, tuple(files))

    def _ledger(self, reading: Reading, entries: Entries, rules: Plan) -> Ledger:
        def side(role: str, read: Callable[[Sequence[Table], Entries, Plan], T]) -> T | None:
            tables = reading.beside.get(role)
            key = (entries, rules.skip_invalid)
            return self._once(role, key, 1, lambda: read(tables, entries, rules)) if tables else None

        ledger = build_ledger(entries, rules, side("train", read_training))
        return recalibrate(ledger, side("calibration", read_calibration))

    def _once(self, stage: str, key: object, keep: int, compute: Callable[[], T]) -> T:
        results = self._results.setdefault(stage, {})
        result: T = results.pop(key) if key in results else compute()
        results[key] = result
        for stale in list(results)[:-keep]:
            del results[stale]
        return result


def side_files(files: Sequence[SourceFile], plan: Plan) -> dict[str, SourceFile]:
    """The training and calibration files, found by name among those given and nowhere else."""
    found, by_name = {}, {file.name: file for file in files}
    for role, word in SIDE_FILES.items():
        if name := getattr(plan, role):
            if (file := by_name.get(name) or by_name.get(PureWindowsPath(name).name)) is None:
                raise InputError(
                    f"The plan uses {quoted(name)} as its {word} file ({flag_name(role)}). Add that file.",
                    Answer("Do without it", {role: None}, typed=""),
                )
            found[role] = file
    return found


@memo(1)
def tables_of(file: SourceFile, sheet: str | None) -> tuple[Table, ...]:
    return tuple(read_tables(file, sheet))


def _tables(file: SourceFile, plan: Plan) -> tuple[Table, ...]:
    own = [source for source in plan.sources if source.file == file.name]
    sheets = {source.sheet for source in own or plan.sources if source.sheet}  # next month's file has another name
    sheet = plan.sheet or (sheets.pop() if len(sheets) == 1 else None)
    try:
        return tables_of(file, sheet if sheet and file.may_be_workbook else None)
    except SheetError as error:
        others = [source for source in plan.sources if source.file != file.name]
        answers = [
            Answer(each.label, {"sheet": None, "sources": [*others, {"file": file.name, **each.changes}]}, each.flags)
            for each in error.questions[0].answers
        ]
        raise SheetError(error.questions[0].text, *answers) from None


def _distinctly_named(tables: list[Table]) -> list[Table]:
    """Two archives may each hold a predictions.csv."""
    names = [table.name for table in tables]
    return [replace(t, name=f"{t.archive}/{t.name}") if t.archive and names.count(t.name) > 1 else t for t in tables]


def _reading(plan: Plan) -> str:
    return plan.model_dump_json(include=set(READING_CHOICES))


def _with_implied_no(plan: Plan, entries: Entries) -> Plan:
    """Written down, so that in next month's file another value is asked about."""
    if not plan.yes or plan.no or plan.others:
        return plan
    return plan.changed(no=[value for value, meaning in entries.outcomes.meanings.items() if meaning == Outcome.NO])


def _check_pairs(plan: Plan) -> None:
    if plan.calibration and not plan.recalibrate:
        answers = [Answer(f"Use {method} scaling", {"recalibrate": method}) for method in ("platt", "isotonic")]
        raise InputError("There is a calibration file, but no method to fit on it. Choose one.", *answers)
    if (plan.cost_miss is None) != (plan.cost_false_alarm is None):
        lacking = "cost_miss" if plan.cost_miss is None else "cost_false_alarm"
        raise InputError(
            "Costs come in a pair: give both that of a miss (--cost-miss) and that of a false alarm "
            "(--cost-false-alarm). Only their ratio moves the threshold.",
            Answer("Take the other as 1", {lacking: 1}),
        )
