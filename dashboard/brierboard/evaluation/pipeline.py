"""Files and choices to an Analysis. Each stage is remembered on just what it depends on."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from pathlib import PureWindowsPath
from typing import Any

import pyarrow as pa
from cachetools import LRUCache

from brierboard import limits
from brierboard.errors import Answer, InputError, refuse
from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.layouts import for_one_file, layout_of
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
from brierboard.reading.layout import Layout, LayoutError
from brierboard.reading.source_file import SourceFile
from brierboard.reading.table import Table
from brierboard.text import flag_name, quoted
from brierboard.work import memo

SIDE_FILES = {"train": "training", "calibration": "calibration"}
_AFTER_THE_LEDGER = {"event", "threshold", "cost_miss", "cost_false_alarm", "capacity", "candidate", "margin"} | (
    set(CRITERIA) - {"beats", "not_worse_than"}  # these two can name a baseline, which the ledger builds
)


@dataclass(frozen=True, eq=False)
class Reading:
    """What we made of the files, before any record is read."""

    understanding: Understanding
    beside: dict[str, tuple[Table, ...]]  # the training and calibration tables


class Pipeline:
    """The stages of one user's evaluation, with their latest results. Dropping it frees them."""

    def __init__(self) -> None:
        self._readings: LRUCache[Hashable, Reading] = LRUCache(1)
        self._entries: LRUCache[Reading, Entries] = LRUCache(1)
        self._training: LRUCache[Hashable, Any] = LRUCache(1)
        self._calibration: LRUCache[Hashable, Any] = LRUCache(1)
        self._ledgers: LRUCache[Hashable, Ledger] = LRUCache(2)

    def read(self, files: Sequence[SourceFile], choices: Plan) -> Reading:
        """The files' tables, and what each column is."""
        limits.check("This evaluation", len(files), limits.FILES, "files")
        side = side_files(files, choices)
        main = [file for file in files if file not in side.values()]
        tables = _distinctly_named([table for file in main for table in _tables(file, files, choices)])
        beside = {role: _tables(file, files, choices) for role, file in side.items()}
        others = tuple(table for each in beside.values() for table in each)
        # A table is known by its first column, which stays the same object when the table is renamed.
        first_columns = tuple(next(iter(table.columns.values())) for table in (*tables, *others))
        key = (first_columns, tuple(beside), _reading(choices))
        if key not in self._readings:
            for cache in (self._readings, self._entries, self._training, self._calibration, self._ledgers):
                cache.clear()  # none of it can be used again, so it is freed before the new is made
            self._readings[key] = Reading(understand(tables, choices, others), beside)
        return self._readings[key]

    def entries(self, reading: Reading, choices: Plan) -> Entries:
        """The records, with their outcomes and forecasts."""
        if reading not in self._entries:
            self._entries[reading] = read_entries(reading.understanding, choices)
            pa.default_memory_pool().release_unused()  # NumPy, which works from here on, can't reuse Arrow's scratch
        return self._entries[reading]

    def run(self, files: Sequence[SourceFile], choices: Plan) -> Analysis:
        _check_pairs(choices)
        reading = self.read(files, choices)
        entries = self.entries(reading, choices)
        refuse(ask_id_for_time_rule(reading.understanding.used, choices))
        plan = reading.understanding.complete(choices)
        rules = plan.changed(**dict.fromkeys(_AFTER_THE_LEDGER))
        key = (entries, rules.to_toml())
        if key not in self._ledgers:
            self._ledgers[key] = self._ledger(reading, entries, rules)
        return Analysis(self._ledgers[key], _with_implied_no(plan, entries), choices, tuple(files))

    def _ledger(self, reading: Reading, entries: Entries, rules: Plan) -> Ledger:
        key = (entries, rules.skip_invalid)
        if "train" in reading.beside and key not in self._training:
            self._training[key] = read_training(reading.beside["train"], entries, rules)
        ledger = build_ledger(entries, rules, self._training.get(key))
        if "calibration" in reading.beside and key not in self._calibration:
            self._calibration[key] = read_calibration(reading.beside["calibration"], entries, rules)
        return recalibrate(ledger, self._calibration.get(key))


def side_files(files: Sequence[SourceFile], plan: Plan) -> dict[str, SourceFile]:
    """The training and calibration files, found by name among those given and nowhere else."""
    found, by_name = {}, {file.name: file for file in files}
    for role, word in SIDE_FILES.items():
        if name := getattr(plan, role):
            if (file := by_name.get(name) or by_name.get(PureWindowsPath(name).name)) is None:
                without = [role, "recalibrate"] if role == "calibration" else [role]
                raise InputError(
                    f"The plan uses {quoted(name)} as its {word} file ({flag_name(role)}). Add that file.",
                    Answer("Do without it", dict.fromkeys(without), typed=""),
                )
            found[role] = file
    return found


def tables_of(file: SourceFile, sheet: str | None, header_line: int | None = None) -> tuple[Table, ...]:
    """One file's tables, read apart from any plan."""
    return _remembered_tables(file, Layout(sheet, header_line))


@memo(1)
def _remembered_tables(file: SourceFile, layout: Layout) -> tuple[Table, ...]:
    return tuple(read_tables(file, layout))


def _tables(file: SourceFile, files: Sequence[SourceFile], plan: Plan) -> tuple[Table, ...]:
    try:
        return _remembered_tables(file, layout_of(file, files, plan))
    except LayoutError as error:
        raise for_one_file(error, file, plan) from None


def _distinctly_named(tables: list[Table]) -> list[Table]:
    """Two archives may each hold a predictions.csv."""
    names = [table.name for table in tables]
    return [
        replace(table, name=f"{table.archive}/{table.name}") if table.archive and names.count(table.name) > 1 else table
        for table in tables
    ]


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
