"""The guard against forecasts made after their result never turns itself off: what we can't read, we ask about."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from brierboard.dataset.times import NOT_A_DATE
from brierboard.errors import Finding, Question
from brierboard.intake.answers import role_answer
from brierboard.intake.join import Join, Link
from brierboard.intake.time_cells import times_of
from brierboard.plan import Plan
from brierboard.reading import vocabulary
from brierboard.reading.dates import DAY, MOMENT, Times
from brierboard.reading.table import Column
from brierboard.text import quoted, quoted_list

_MEANINGS = {"time": "when each forecast was made", "resolved": "when each outcome became known"}
_NEVER = np.datetime64("9999-01-01", "us")
_MOST_ANSWERS = 6


@dataclass(frozen=True, eq=False)
class _TimeColumn:
    """A column that is, or could be, the forecast's time or the resolution's."""

    role: str
    link: Link
    column: Column
    is_in_use: bool

    @property
    def is_only_hinted(self) -> bool:
        return not self.is_in_use and vocabulary.time_role(self.column.name) != self.role

    def times(self, order: str | None) -> Times:
        return times_of(self.link, self.column, order)


def guard_questions(joined: Join, plan: Plan) -> Iterator[Question]:
    """A column that is left open is asked about, unless no reading of it would make any forecast late."""
    for made, known in product(_time_columns(joined, "time"), _time_columns(joined, "resolved")):
        if not (made.is_in_use and known.is_in_use) and _may_be_late(made, known, joined, plan):
            yield _question(made if known.is_in_use else known, joined, plan)


def zone_warnings(joined: Join, plan: Plan) -> Iterator[Finding]:
    """A zone in a header is not applied. That matters where the other time has another, and the two are close."""
    for made, known in product(_time_columns(joined, "time"), _time_columns(joined, "resolved")):
        differ = vocabulary.zone_words(made.column.name) != vocabulary.zone_words(known.column.name)
        if made.is_in_use and known.is_in_use and differ:
            ends = _by_record(known, known.times(plan.date_order).at_end_of_day(), joined)
            gaps = made.link.take(made.times(plan.date_order).values) - ends[made.link.records]
            if (np.abs(gaps) < DAY).any():
                summary = (
                    f"{quoted(made.column.name)} and {quoted(known.column.name)} are headed with different time zones, "
                    "but a time with no offset is read as UTC, and some forecasts lie within a day of their "
                    "resolution. Write the offset in the cells, as in 2025-03-31 14:00-05:00."
                )
                yield Finding("same-day", "warning", summary)


def _time_columns(joined: Join, role: str) -> list[_TimeColumn]:
    found = []
    for link in joined.links:
        draft = link.draft
        for column in draft.get(role):
            if role == "resolved" or draft.get("forecast"):
                found.append(_TimeColumn(role, link, column, is_in_use=True))
            elif not vocabulary.is_bare_time(column.name) and not _all_forecasts_are_timed(joined):
                found.append(_TimeColumn(role, link, column, is_in_use=False))
        found += [_TimeColumn(role, link, column, is_in_use=False) for column in draft.open_times.get(role, [])]
    return found


def _all_forecasts_are_timed(joined: Join) -> bool:
    return all(link.draft.get("time") for link in joined.links if link.draft.get("forecast"))


def _may_be_late(made: _TimeColumn, known: _TimeColumn, joined: Join, plan: Plan) -> bool:
    pair = (made, known)
    if any(each.times(plan.date_order).unreadable.any() for each in pair):
        return True
    in_doubt = any(each.times(plan.date_order).doubtful_row is not None for each in pair)
    for order in ("dmy", "mdy") if in_doubt else (plan.date_order,):
        resolutions = known.times(order)
        # A forecast on the very day calls for a warning, which is worth a question only if the headers are clear.
        is_vague = made.is_only_hinted or known.is_only_hinted
        ends = resolutions.at_end_of_day() + np.timedelta64(1, "us") if is_vague else resolutions.values
        if (made.link.take(made.times(order).values) >= _by_record(known, ends, joined)[made.link.records]).any():
            return True
    return False


def _by_record(known: _TimeColumn, by_row: np.ndarray, joined: Join) -> np.ndarray:
    """Each record's earliest time, or one far in the future."""
    moments = known.link.take(np.where(np.isnat(by_row), _NEVER, by_row))
    earliest = np.full(joined.count, _NEVER).view(np.int64)
    np.minimum.at(earliest, known.link.records, moments.view(np.int64))
    return earliest.view(MOMENT)


def _question(doubtful: _TimeColumn, joined: Join, plan: Plan) -> Question:
    role = doubtful.role
    draft = doubtful.link.draft
    drafts = [link.draft for link in joined.links]
    candidates = draft.open_times.get(role, [])
    usable = [column for column in candidates if column.may_be_dates]
    answers = [
        role_answer(f"It is {quoted(column.name)}", role, column.name, draft=draft, drafts=drafts, plan=plan)
        for column in usable[:_MOST_ANSWERS]
    ]
    answers.append(
        role_answer(f"No column here says {_MEANINGS[role]}", role, "", draft=draft, drafts=drafts, plan=plan)
    )
    text = f"{_cause(doubtful, candidates, usable, plan)} Without it, forecasts made after the result would count."
    return Question(text, tuple(answers))


def _cause(doubtful: _TimeColumn, candidates: Sequence[Column], usable: Sequence[Column], plan: Plan) -> str:
    table = doubtful.link.table
    meaning = _MEANINGS[doubtful.role]
    if not candidates:
        return (
            f"{table.name} has no forecasts, but {quoted(doubtful.column.name)} there seems to say {meaning}. "
            "Move that column to the file of forecasts."
        )
    if not usable:
        column = candidates[0]
        row = int(column.times(plan.date_order).unreadable.argmax())
        return (
            f"{table.where(row, column.name)}: {quoted(column.cell(row))} {NOT_A_DATE}. "
            f"If the column says {meaning}, rewrite it that way."
        )
    names = quoted_list([column.name for column in candidates], last="or")
    if len(candidates) == 1:
        return f"{table.name}: does {names} say {meaning}?"
    return f"{table.name}: which column says {meaning}, {names}?"
