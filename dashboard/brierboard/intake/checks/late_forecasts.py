"""The guard against forecasts made after their result never turns itself off: what we can't read, we ask about."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from brierboard.dataset.times import NOT_A_DATE
from brierboard.errors import Answer, Doubt
from brierboard.intake.cells.clocks import zone_of
from brierboard.intake.cells.times import times_of
from brierboard.intake.detect.answers import role_answer
from brierboard.intake.detect.time_columns import is_suggested
from brierboard.intake.records.join import Join, Link
from brierboard.plan import Plan
from brierboard.reading import vocabulary
from brierboard.reading.dates import DAY, MOMENT, Times
from brierboard.reading.table import Column
from brierboard.text import counted, quoted, quoted_list

_MEANINGS = {"time": "when each forecast was made", "resolved": "when each outcome became known"}
_NEVER = np.datetime64("9999-01-01", "us")
_MOST_ANSWERS = 6
_FEW = 0.1  # a date that no more than this share of the forecasts come before is a start, not a result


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

    @property
    def is_any_date(self) -> bool:
        """Whether only its cells could make it a candidate."""
        return self.column in self.link.draft.open_times.get(self.role, []) and not is_suggested(
            self.link.draft, self.column, self.role
        )

    @property
    def leans(self) -> bool:
        """Whether anything but its cells speaks for it."""
        return not self.is_any_date or vocabulary.leans_to(self.column.name, self.role)

    def times(self, order: str | None) -> Times:
        return times_of(self.link, self.column, order)


@dataclass(frozen=True)
class _Suspicion:
    """A date that would make some forecasts late, though its header does not say that it is either time."""

    doubtful: _TimeColumn
    other: _TimeColumn
    late: int  # how many rows of forecasts
    must_ask: bool


def guard_questions(joined: Join, plan: Plan) -> Iterator[Doubt]:
    """A column that is left open is asked about, unless no reading of it would make any forecast late."""
    asked = [
        made if known.is_in_use else known
        for made, known in _pairs(joined)
        if not (made.is_in_use and known.is_in_use)
        and not (made.is_any_date or known.is_any_date)
        and _may_be_late(made, known, joined, plan)
    ]
    suspicions = list(_suspicions(joined, plan))
    asked += [suspicion.doubtful for suspicion in suspicions if suspicion.must_ask]
    suspects = [suspicion.doubtful.column for suspicion in suspicions]
    for doubtful in asked:
        yield _question(doubtful, suspects, joined, plan)


def time_warnings(joined: Join, plan: Plan) -> Iterator[Doubt]:
    """Doubts about the times that are too slight to stop for."""
    yield from _zone_warnings(joined, plan)
    yield from _unreadable_warnings(joined, plan)
    for suspicion in {each.doubtful.column: each for each in _suspicions(joined, plan)}.values():
        doubtful = suspicion.doubtful
        summary = (
            f"If {quoted(doubtful.column.name)} says {_MEANINGS[doubtful.role]}, then by "
            f"{quoted(suspicion.other.column.name)} the forecasts on {counted(suspicion.late, 'row')} came after "
            "the result. They count until you say so."
        )
        yield Doubt("same-day", "warning", summary, _answers(doubtful, [doubtful.column], joined, plan))


def _pairs(joined: Join) -> list[tuple[_TimeColumn, _TimeColumn]]:
    """Each possible forecast time with each possible resolution time."""
    return list(product(_time_columns(joined, "time"), _time_columns(joined, "resolved")))


def _suspicions(joined: Join, plan: Plan) -> Iterator[_Suspicion]:
    for made, known in _pairs(joined):
        has_footing = made.is_in_use or known.is_in_use or (made.leans and known.leans)
        if has_footing and (made.is_any_date or known.is_any_date) and made.column is not known.column:
            found = (_suspicion(made, known, order, joined) for order in _orders(made, known, plan))
            if suspicion := next(filter(None, found), None):
                yield suspicion


def _suspicion(made: _TimeColumn, known: _TimeColumn, order: str | None, joined: Join) -> _Suspicion | None:
    """None unless the resolution has one value a record, with some forecasts after it and more than a few before."""
    doubtful, other = (made, known) if known.is_in_use else (known, made)
    resolutions = known.times(order)
    starts = _by_record(known, resolutions.values, joined)
    if known.is_any_date and (known.link.take(resolutions.values) > starts[known.link.records]).any():
        return None
    link = made.link
    forecasts = made.times(order)
    times = link.take(forecasts.values)
    ends = _by_record(known, resolutions.at_end_of_day(), joined)[link.records]
    compared = _has_forecast(link) & ~np.isnat(times) & (ends < _NEVER)
    if doubtful.leans:
        late = compared & (times >= ends)
        early = compared & ~late
    else:  # a tie is what a copy of the other time, or an opening day, would show
        late = compared & (times > ends)
        early = compared & (link.take(forecasts.at_end_of_day()) < starts[link.records])
    if not late.any() or early.sum() <= _FEW * compared.sum():
        return None
    changes_pick = bool(np.isin(link.records[late], link.records[compared & ~late]).any())
    return _Suspicion(doubtful, other, late=int(late.sum()), must_ask=doubtful.leans or changes_pick)


def _has_forecast(link: Link) -> np.ndarray:
    filled = np.zeros(link.table.rows, bool)
    for column in link.draft.get("forecast"):
        filled |= ~column.numbers.missing
    return link.take(filled)


def _orders(made: _TimeColumn, known: _TimeColumn, plan: Plan) -> tuple[str | None, ...]:
    """The orders of day and month in which the two may be read."""
    in_doubt = any(each.times(plan.date_order).doubtful_row is not None for each in (made, known))
    return ("dmy", "mdy") if in_doubt else (plan.date_order,)


def _unreadable_warnings(joined: Join, plan: Plan) -> Iterator[Doubt]:
    """A header that only leans to a role, over dates that we can't read, is too little to refuse a file for."""
    for made, known in _pairs(joined):
        doubtful, other = (made, known) if known.is_in_use else (known, made)
        if other.is_in_use and doubtful.is_any_date and not doubtful.column.may_be_dates:
            cause = _cause(doubtful, [doubtful.column], [], plan)
            summary = f"Forecasts made after the result count, while {quoted(doubtful.column.name)} can't be read."
            yield Doubt("same-day", "warning", summary, examples=cause)


def _zone_warnings(joined: Join, plan: Plan) -> Iterator[Doubt]:
    """A zone in a header is not applied. That matters where the other time has another, and the two are close."""
    for made, known in _pairs(joined):
        differ = zone_of(made.column) != zone_of(known.column)
        if made.is_in_use and known.is_in_use and differ:
            ends = _by_record(known, known.times(plan.date_order).at_end_of_day(), joined)
            gaps = made.link.take(made.times(plan.date_order).values) - ends[made.link.records]
            if (np.abs(gaps) < DAY).any():
                summary = (
                    f"{quoted(made.column.name)} and {quoted(known.column.name)} are headed with different time zones, "
                    "but a time with no offset is read as UTC, and some forecasts lie within a day of their "
                    "resolution. Write the offset in the cells, as in 2025-03-31 14:00-05:00."
                )
                yield Doubt("same-day", "warning", summary)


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
    for order in _orders(made, known, plan):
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


def _question(doubtful: _TimeColumn, suspects: Sequence[Column], joined: Join, plan: Plan) -> Doubt:
    """It offers the columns that are headed for the role, and the `suspects`, whose cells speak for them."""
    draft = doubtful.link.draft
    candidates = [
        column
        for column in draft.open_times.get(doubtful.role, [])
        if column in suspects or is_suggested(draft, column, doubtful.role)
    ]
    usable = [column for column in candidates if column.may_be_dates]
    text = f"{_cause(doubtful, candidates, usable, plan)} Without it, forecasts made after the result would count."
    return Doubt("which-time", "question", text, _answers(doubtful, usable[:_MOST_ANSWERS], joined, plan))


def _answers(doubtful: _TimeColumn, columns: Sequence[Column], joined: Join, plan: Plan) -> tuple[Answer, ...]:
    """An answer for each of these columns, and one for none of them."""
    role = doubtful.role
    drafts = [link.draft for link in joined.links]
    names = {f"It is {quoted(column.name)}": column.name for column in columns}
    names[f"No column here says {_MEANINGS[role]}"] = ""
    return tuple(
        role_answer(label, role, name, draft=doubtful.link.draft, drafts=drafts, plan=plan)
        for label, name in names.items()
    )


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
