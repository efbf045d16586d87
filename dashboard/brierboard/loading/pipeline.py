"""Files and choices to an Analysis. Each stage is remembered on just what it depends on."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import replace

import pyarrow as pa
from cachetools import LRUCache

from brierboard.common import progress
from brierboard.dataset.corrections import CorrectedDataset
from brierboard.dataset.dataset import Dataset, Training
from brierboard.dataset.outcomes import Outcome
from brierboard.errors import Answer, InputError, open_doubts, refuse
from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.by_record.corrections import CorrectedResults
from brierboard.evaluation.findings import questions
from brierboard.evaluation.findings.corrections import corrections_note
from brierboard.evaluation.in_memory.results import LedgerResults, NeedsRecords
from brierboard.evaluation.results import Results
from brierboard.evaluation.standings import Standings, standings
from brierboard.intake.detect.keys import ask_id_for_time_rule
from brierboard.intake.side_files.corrections import corrected
from brierboard.intake.side_files.training import read_calibration, read_training
from brierboard.ledger.build import build_ledger
from brierboard.ledger.model import Ledger
from brierboard.ledger.recalibration.fitting import recalibrate
from brierboard.ledger.samples import at_prevalence
from brierboard.loading.shaping import Reading, read
from brierboard.loading.tables import check_count, planned_tables, side_files
from brierboard.plan import Plan, ReadingChoices, Rules, section_of
from brierboard.reading.formats.saved import is_summary
from brierboard.reading.source_file import SourceFile
from brierboard.reading.table import Table
from brierboard.scoring.calibration.recalibration import METHODS


class Pipeline:
    """The stages of one user's evaluation, with their latest results. Dropping it frees them."""

    def __init__(self) -> None:
        self._readings: LRUCache[Hashable, Reading] = LRUCache(1)
        self._datasets: LRUCache[Reading, Dataset] = LRUCache(1)
        self._training: LRUCache[Hashable, Training] = LRUCache(1)
        self._calibration: LRUCache[Reading, Dataset] = LRUCache(1)
        self._results: LRUCache[Hashable, LedgerResults] = LRUCache(2)

    def read(self, files: Sequence[SourceFile], choices: Plan) -> Reading:
        """The files' tables, and what each column is."""
        if any(map(is_summary, files)):
            raise NeedsRecords
        check_count(files)
        side = side_files(files, choices)
        main = [file for file in files if file not in side.values()]
        tables = _distinctly_named([table for file in main for table in planned_tables(file, files, choices)])
        side.pop("corrections", None)  # they are applied to the dataset, so that one more re-reads nothing
        choices = choices.changed(corrections=None)
        beside = {role: planned_tables(file, files, choices) for role, file in side.items()}
        others = tuple(table for each in beside.values() for table in each)
        # A table is known by its first column, which stays the same object when the table is renamed.
        first_columns = tuple(next(iter(table.columns.values())) for table in (*tables, *others))
        key = (first_columns, tuple(beside), repr(section_of(choices, ReadingChoices)))
        if key not in self._readings:
            for cache in (self._readings, self._datasets, self._training, self._calibration, self._results):
                cache.clear()  # none of it can be used again, so it is freed before the new is made
            progress.report("Working out what each column is", 2)
            self._readings[key] = read(tables, beside, choices)
        return self._readings[key]

    def dataset(self, reading: Reading, choices: Plan) -> Dataset:
        """The records, with their outcomes and forecasts. Raises while a doubt about reading them is open."""
        refuse(reading.detection.open_doubts(choices.accept))
        if reading not in self._datasets:
            progress.report("Checking every cell", 3)
            _return_freed_memory()
            self._datasets[reading] = reading.dataset()
            _return_freed_memory()
        dataset = self._datasets[reading]
        refuse(open_doubts(dataset.notes, choices.accept))
        first = reading.detection.files[0]
        hints = next(each for each in reading.detection.hints if each.file == first.table.name)
        refuse(ask_id_for_time_rule(first, hints, choices))
        return dataset

    def run(self, files: Sequence[SourceFile], choices: Plan) -> Analysis:
        check_pairs(choices)
        if any(map(is_summary, files)):
            from brierboard.loading.summary_file import open_summary  # Parquet is slow to import

            return open_summary(files, choices)
        reading = self.read(files, choices)
        dataset = self.dataset(reading, choices)
        plan = reading.complete(choices)
        # These two criteria can name a baseline, which the ledger then has to build.
        rules = section_of(plan, Rules) | {"beats": plan.beats, "not_worse_than": plan.not_worse_than}
        ruling = Plan(**section_of(plan, ReadingChoices), **rules, candidate=plan.candidate)
        key = (reading, repr(rules))
        if tables := _correction_tables(files, choices):
            results = self._corrected(key, reading, tables, ruling, choices)
        else:
            results = self._uncorrected(key, reading, dataset, ruling)
        refuse(open_doubts(questions(results), choices.accept))
        return Analysis(results, with_implied_no(plan, dataset), choices, tuple(files))

    def standings(self, files: Sequence[SourceFile], choices: Plan) -> Standings:
        """Everyone's standing. It needs no ledger, so it has no need of common records, nor of few forecasters."""
        reading = self.read(files, choices)
        dataset = self.dataset(reading, choices)
        if tables := _correction_tables(files, choices):
            dataset = corrected(dataset, tables, reading.tables, reading.schema, choices)
            assert isinstance(dataset, CorrectedDataset)
            dataset = replace(dataset, notes=(*dataset.notes, corrections_note(dataset.corrections)))
        progress.report("Working out the standings")
        found = standings(dataset, reading.complete(choices))
        refuse(open_doubts(found.notes, choices.accept))
        return found

    def _uncorrected(self, key: Hashable, reading: Reading, dataset: Dataset, plan: Plan) -> LedgerResults:
        if key not in self._results:
            self._results[key] = LedgerResults.of(self._ledger(reading, dataset, plan))
        return self._results[key]

    def _corrected(
        self, key: Hashable, reading: Reading, tables: Sequence[Table], plan: Plan, choices: Plan
    ) -> Results:
        """The results with the corrections in `tables`. `key` is that of the results without them."""
        own_key = (key, tuple(tables))
        if own_key not in self._results:
            as_read = self.dataset(reading, choices)
            dataset = corrected(as_read, tables, reading.tables, reading.schema, choices)
            ledger = self._ledger(reading, dataset, plan)
            before = None
            with suppress(InputError):  # the corrections may be what mends an unreadable outcome
                before = self._uncorrected(key, reading, as_read, plan.changed(corrections=None))
            self._results[own_key] = CorrectedResults(**vars(LedgerResults.of(ledger)), before=before)
        return self._results[own_key]

    def _ledger(self, reading: Reading, dataset: Dataset, plan: Plan) -> Ledger:
        progress.report("Applying the rules", 4)
        key = (reading, plan.skip_invalid)
        if "train" in reading.beside and key not in self._training:
            self._training[key] = read_training(reading.beside["train"], reading.detection, dataset, plan)
        ledger = build_ledger(dataset, plan, self._training.get(key))
        if "calibration" in reading.beside and reading not in self._calibration:
            self._calibration[reading] = read_calibration(
                reading.beside["calibration"], reading.detection, dataset, plan
            )
        progress.report("Scoring", 5)
        return at_prevalence(recalibrate(ledger, self._calibration.get(reading)))


def _return_freed_memory() -> None:
    """What Arrow has freed lies in small pieces, which the long arrays of the next stage can't reuse."""
    pa.default_memory_pool().release_unused()


def _correction_tables(files: Sequence[SourceFile], plan: Plan) -> tuple[Table, ...]:
    file = side_files(files, plan).get("corrections")
    return planned_tables(file, files, plan) if file else ()


def _distinctly_named(tables: list[Table]) -> list[Table]:
    """Two archives may each hold a predictions.csv."""
    names = [table.name for table in tables]
    return [
        replace(table, name=f"{table.archive}/{table.name}") if table.archive and names.count(table.name) > 1 else table
        for table in tables
    ]


def with_implied_no(plan: Plan, dataset: Dataset) -> Plan:
    """The plan with the values that were taken for NO written down, so that next month a new one is asked about."""
    if not plan.yes or plan.no or plan.others:
        return plan
    meanings = dataset.records.outcomes.meanings
    return plan.changed(no=[value for value, meaning in meanings.items() if meaning == Outcome.NO])


def check_pairs(plan: Plan) -> None:
    if plan.calibration and not plan.recalibrate:
        answers = [Answer(f"Use {method} scaling", {"recalibrate": method}) for method in METHODS]
        raise InputError("There is a calibration file, but no method to fit on it. Choose one.", *answers)
    if (plan.cost_miss is None) != (plan.cost_false_alarm is None):
        lacking = "cost_miss" if plan.cost_miss is None else "cost_false_alarm"
        raise InputError(
            "Costs come in a pair: give both that of a miss and that of a false alarm"
            ". Only their ratio moves the threshold.",
            Answer("Take the other as 1", {lacking: 1}),
            choices=["cost_miss", "cost_false_alarm"],
        )
