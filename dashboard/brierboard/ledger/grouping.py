"""Guessing which records hang together, where the plan names no group. A wrong guess only widens the intervals."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.common.text import find_name, quoted
from brierboard.dataset.columns import UserColumn
from brierboard.dataset.labels import Labels, period_labels
from brierboard.dataset.outcomes import ClassOutcomes
from brierboard.ledger.model import Ledger, group_numbers
from brierboard.reading.vocabulary import says_event, says_id, says_period, says_person
from brierboard.scoring import clustering
from brierboard.scoring.arrays import HASH_MIX, each_of
from brierboard.scoring.pair_sums import ENOUGH_GROUPS

_FEWEST_EVENTS = 4  # a column with fewer values may only repeat the outcome in other words
_MANY_NAMES = 40  # fewer are segments, such as regions, which the next sample would have too
_LONGEST_NAME = 30
_FORECASTS_HASHED = 3
_ROWS_TESTED = 50_000


@dataclass(frozen=True, eq=False)
class Grouping:
    """A way to group the records, and the words that follow "grouped by"."""

    by: str
    labels: Labels


def with_guessed_groups(ledger: Ledger) -> Ledger:
    """The ledger with the candidate grouping that gives the widest interval, if there is any."""
    if ledger.plan.group is not None or ledger.sample.groups < 2 * ENOUGH_GROUPS:
        return ledger
    search = _Search(ledger)
    events = search.widest([*search.columns(), *search.copies()])
    widest = search.widest([*search.periods(), *filter(None, [events])])
    if events:
        ledger = replace(ledger, groups=events.labels, guessed_group=events.by)
    if widest and widest is not events:
        ledger = replace(
            ledger, groups=widest.labels, guessed_group=widest.by, timeless=(ledger.groups, ledger.guessed_group)
        )
    return ledger


class _Search:
    """The candidates among one ledger's scored records."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._columns = [each for each in ledger.records.own_columns if not find_name(each.name, ledger.plan.ignore)]
        self._first = ledger.scored(ledger.forecasts[0]).binary()

    def columns(self) -> Iterator[Grouping]:
        for column in self._columns:
            if not column.contents.shows_fractions and self._is_group(column, labels := _labels_of(column)):
                yield self._grouping(quoted(column.name), labels)

    def periods(self) -> Iterator[Grouping]:
        """The months and weeks in which the lead comes and goes."""
        dated = (
            self._grouping(f"the {period} of {quoted(name)}", period_labels(times, period))
            for name, times in self._times()
            for period in ("month", "week")
        )
        named = (
            self._grouping(quoted(column.name), column.labels(True))
            for column in self._columns
            if says_period(column.name) and not column.varies
        )
        for grouping in chain(dated, named):
            group = self._numbers(grouping.labels)
            if _group_count(group) >= ENOUGH_GROUPS and clustering.moves_together(
                group, self._gaps, self._ledger.sample
            ):
                yield grouping

    def copies(self) -> Iterator[Grouping]:
        """Records with the very same probabilities, if their outcomes show them to be copies."""
        ledger = self._ledger
        if ledger.groups is not None:  # moments repeat their question's forecast by design
            return
        forecasts = [ledger.scored(name).binary() for name in ledger.forecasts[:_FORECASTS_HASHED]]
        hashes = each_of(_hashed, *(forecast.p for forecast in forecasts), dtype=np.uint64)
        # Of a long table, a share of the hashes is tested, so that copies stay together.
        tested = np.flatnonzero(hashes <= np.iinfo(np.uint64).max // (1 + len(hashes) // _ROWS_TESTED))
        values, group = np.unique(hashes[tested], return_inverse=True)
        if not ENOUGH_GROUPS <= len(values) < len(tested):
            return
        if all(clustering.are_copies(group, forecast.subset(tested)) for forecast in forecasts):
            values, group = np.unique(hashes, return_inverse=True)
            codes = np.full(len(ledger.status), -1)
            codes[ledger.scored_records] = group
            yield Grouping("repeated rows", Labels(codes, pa.array(np.arange(1, len(values) + 1)).cast(pa.string())))

    def widest(self, found: list[Grouping]) -> Grouping | None:
        return max(found, key=self._half_width) if len(found) > 1 else next(iter(found), None)

    def _half_width(self, grouping: Grouping) -> float:
        return clustering.half_width(self._numbers(grouping.labels), self._gaps, self._ledger.sample)

    def _is_group(self, column: UserColumn, labels: Labels) -> bool:
        if labels.faults or len(labels.names) < _FEWEST_EVENTS:  # a fault: one record's rows differ in it
            return False
        group = self._numbers(self._grouping(column.name, labels).labels)
        count = _group_count(group)
        if not _FEWEST_EVENTS <= count < self._ledger.sample.groups:
            return False
        is_enough = count >= ENOUGH_GROUPS
        if is_enough and ("id" in column.roles or says_event(column.name) or says_person(column.name)):
            return True
        if self._ledger.groups is None and clustering.outcomes_agree(group, self._outcome):
            # A margin of goals, or a few grades, can settle the outcome without naming an event.
            is_names = is_enough and not column.contents.is_numeric
            return is_names or clustering.forecasts_agree(group, self._first.p, self._outcome)
        is_many_names = count >= _MANY_NAMES and _holds_names(column)
        return is_many_names and clustering.moves_together(group, self._gaps, self._ledger.sample)

    def _times(self) -> Iterator[tuple[str, np.ndarray]]:
        """Each column of dates, with a time for every record."""
        ledger = self._ledger
        for column in self._columns:
            if "time" in column.roles:
                if ledger.groups is None:
                    yield column.name, ledger.forecast_times()
            elif column.roles & {"deadline", "resolved"} or (column.contents.is_dates and not column.varies):
                yield column.name, column.moments.values

    def _grouping(self, by: str, labels: Labels) -> Grouping:
        """A question's moments stay together where a label is blank."""
        questions = self._ledger.groups
        return Grouping(by, labels if questions is None else labels.filled_from(questions))

    def _numbers(self, labels: Labels) -> np.ndarray:
        has_blanks = labels.codes.min() < 0
        return self._ledger.of_scored(group_numbers(labels) if has_blanks else labels.codes)

    @cached_property
    def _outcome(self) -> np.ndarray:
        outcomes = self._ledger.records.outcomes
        if isinstance(outcomes, ClassOutcomes):
            return self._ledger.of_scored(outcomes.happened)
        return self._first.y.astype(np.int8)

    @cached_property
    def _gaps(self) -> np.ndarray:
        """Each record's part of the lead: over the second forecast, else the reference, else the best constant."""
        ledger = self._ledger
        leader, *others = sorted(ledger.forecasts, key=lambda name: ledger.sample.mean(ledger.scored(name).loss) or 0)
        constants = sorted(ledger.baselines, key=lambda name: ledger.baselines[name].kind != "hindsight")
        rival = next(name for name in (*others, ledger.reference, *constants) if name and name != leader)
        own, theirs = ledger.both(leader, rival)
        return own.loss - theirs.loss


def _holds_names(column: UserColumn) -> bool:
    """As a column of customers or tickers does, and one of dates, amounts or prose does not."""
    contents = column.contents
    if contents.is_numeric:
        return says_id(column.name)
    return not contents.is_dates and pc.mean(pc.utf8_length(contents.sample)).as_py() <= _LONGEST_NAME


def _group_count(group: np.ndarray) -> int:
    is_used = np.zeros(group.max() + 1, bool)
    is_used[group] = True
    return int(np.count_nonzero(is_used))


def _hashed(*probabilities: np.ndarray) -> np.ndarray:
    hashes = np.zeros(len(probabilities[0]), np.uint64)
    for p in probabilities:
        hashes ^= p.view(np.uint64)
        hashes *= HASH_MIX
    return hashes


def _labels_of(column: UserColumn) -> Labels:
    """Times that have been read go by each record's value. Coding the text of every row would take far longer."""
    if column.roles.isdisjoint({"time", "deadline", "resolved"}):
        return column.labels(True)
    moments = column.moments
    values, codes = np.unique(moments.values, return_inverse=True)
    return Labels(np.where(np.isnat(moments.values), -1, codes), pa.array(values).cast(pa.string()), moments.faults)
