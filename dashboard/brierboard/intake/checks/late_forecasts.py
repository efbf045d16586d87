"""If an unused date column would make a forecast late, ask."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product

import numpy as np

from brierboard.common.text import quoted, quoted_list
from brierboard.dataset.times import NOT_A_DATE
from brierboard.errors import Answer, Doubt
from brierboard.intake.cells.clocks import zone_of
from brierboard.intake.cells.date_columns import date_columns, headed_as, suggested_as
from brierboard.intake.cells.times import times_of
from brierboard.intake.records.join import Join, Link
from brierboard.plan import Source
from brierboard.reading import vocabulary
from brierboard.reading.table import Column
from brierboard.reading.values.dates import DAY, MOMENT, Times

_MEANINGS = {"time": "when each forecast was made", "resolved": "when each outcome became known"}
_NEVER = np.datetime64("9999-01-01", "us")
_MOST_ANSWERS = 6
_FEW = 0.1  # a date that no more than this share of the forecasts come before is a start, not a result


@dataclass(frozen=True, eq=False)
class _Candidate:
    """A column that is, or could be, the forecast's time or the resolution's."""

    role: str
    link: Link
    column: Column
    is_used: bool
    is_suggested: bool  # by its header; any other column of dates has only its cells to speak for it

    @property
    def is_plain(self) -> bool:
        return self.is_used or vocabulary.time_role(self.column.name) == self.role

    def times(self, order: str | None) -> Times:
        return times_of(self.link.table, self.column, self.link.source.schema.date_order or order)


def late_questions(joined: Join, hints: Mapping[str, Source]) -> Iterator[Doubt]:
    """`hints` are by file, and tell which roles the user has settled."""
    made_at, known_at = (list(_candidates(joined, role, hints)) for role in _MEANINGS)
    guilty: list[_Candidate] = []
    for made, known in product(made_at, known_at):
        if made.is_used and known.is_used:
            yield from _about_zones(made, known, joined)
        elif _has_footing(made, known) and _would_be_late(made, known, joined):
            guilty.append(made if known.is_used else known)
    for link, role in dict.fromkeys((each.link, each.role) for each in guilty):
        rivals = [
            each for each in (*made_at, *known_at) if each.link is link and each.role == role and not each.is_used
        ]
        yield _question([each for each in rivals if each.is_suggested or each in guilty])


def _has_footing(made: _Candidate, known: _Candidate) -> bool:
    """Of any two columns of dates, one may well come after the other. Something must speak for these two."""
    return made.column is not known.column and (
        made.is_used or known.is_used or (made.is_suggested and known.is_suggested)
    )


def _candidates(joined: Join, role: str, hints: Mapping[str, Source]) -> Iterator[_Candidate]:
    forecasts = [link.source for link in joined.links if link.source.get("forecast")]
    is_known = all(file.get("time") for file in forecasts) if role == "time" else bool(joined.in_role("resolved"))
    for link in joined.links:
        file = link.source
        is_beside_forecasts = role == "resolved" or file in forecasts
        for column in file.get(role):
            if is_beside_forecasts or not (is_known or vocabulary.is_bare_time(column.name)):
                yield _Candidate(role, link, column, is_used=is_beside_forecasts, is_suggested=True)
        if (
            file.get(role)
            or file.preset
            or getattr(hints[file.table.name], role) is not None
            or not is_beside_forecasts
        ):
            continue
        if headed := headed_as(file, role):
            yield from (_Candidate(role, link, column, is_used=False, is_suggested=True) for column in headed)
        elif not is_known:
            yield from _unheaded(link, role)


def _unheaded(link: Link, role: str) -> Iterator[_Candidate]:
    """A bare `date` is suggested as the forecast's time or, in a file with no forecast, as the result's."""
    file = link.source
    other_role = "time" if role == "resolved" else "resolved"
    suggested = suggested_as(file, role)
    if role == "time" or not file.get("forecast"):
        suggested += [c for c in (*date_columns(file), *file.get("time")) if vocabulary.only_says_moment(c.name)]
    for column in dict.fromkeys([*suggested, *date_columns(file)]):
        is_otherwise = vocabulary.suggests_time(column.name, other_role) or (
            role == "time" and vocabulary.says_planned(column.name)
        )
        if column in suggested or not is_otherwise:
            yield _Candidate(role, link, column, is_used=False, is_suggested=column in suggested)


def _would_be_late(made: _Candidate, known: _Candidate, joined: Join) -> bool:
    """Under either order of day and month. A suggested column that can't be read might."""
    if any(each.times(None).unreadable.any() for each in (made, known) if each.is_suggested and not each.is_used):
        return True
    in_doubt = any(each.times(None).doubtful_row is not None for each in (made, known))
    for order in ("dmy", "mdy") if in_doubt else (None,):
        resolutions = known.times(order)
        starts = _by_record(known, resolutions.values, joined)
        if not known.is_suggested and (known.link.take(resolutions.values) > starts[known.link.records]).any():
            return False  # a resolution has one time a record
        times = made.link.take(made.times(order).values)
        ends = _by_record(known, resolutions.at_end_of_day(), joined)[made.link.records]
        compared = _has_forecast(made.link) & ~np.isnat(times) & (ends < _NEVER)
        # A forecast on the very day is worth a question only if the headers are plain.
        late = compared & (times >= starts[made.link.records] if made.is_plain and known.is_plain else times > ends)
        early = compared & (made.link.take(made.times(order).at_end_of_day()) < starts[made.link.records])
        if late.any() and ((made.is_suggested and known.is_suggested) or early.sum() > _FEW * compared.sum()):
            return True
    return False


def _has_forecast(link: Link) -> np.ndarray:
    filled = np.full(link.table.rows, not link.source.get("forecast"))
    for column in link.source.get("forecast"):
        filled |= ~column.numbers.missing
    return link.take(filled)


def _by_record(known: _Candidate, by_row: np.ndarray, joined: Join) -> np.ndarray:
    """Each record's earliest time, or one far in the future."""
    moments = known.link.take(np.where(np.isnat(by_row), _NEVER, by_row))
    earliest = np.full(joined.count, _NEVER).view(np.int64)
    np.minimum.at(earliest, known.link.records, moments.view(np.int64))
    return earliest.view(MOMENT)


def _question(candidates: list[_Candidate]) -> Doubt:
    first = candidates[0]
    table = first.link.table
    meaning = _MEANINGS[first.role]
    names = [each.column.name for each in candidates]
    usable = [each.column.name for each in candidates if each.column.may_be_dates]
    example = ""
    if first.role == "time" and not first.link.source.get("forecast"):
        usable = []
        cause = (
            f"{table.name} has no forecasts, but {quoted(names[0])} there seems to say {meaning}. Move that column "
            "to the file of forecasts."
        )
    elif not usable:
        row = int(first.times(None).unreadable.argmax())
        cause = f"{table.name}: if {quoted(names[0])} says {meaning}, rewrite it so that we can read it."
        example = f"{table.where(row, names[0])}: {quoted(first.column.cell(row))} {NOT_A_DATE}."
    elif len(names) == 1:
        cause = f"{table.name}: does {quoted(names[0])} say {meaning}?"
    else:
        cause = f"{table.name}: which column says {meaning}, {quoted_list(names, last='or')}?"
    answers = tuple(Answer(f"It is {quoted(name)}", {first.role: name}) for name in usable[:_MOST_ANSWERS])
    text = f"{cause} Without it, forecasts made after the result would count."
    return Doubt(
        "which-time",
        "question",
        text,
        answers,
        choices=(first.role,),
        file=table.name,
        columns=tuple(names),
        examples=example,
    )


def _about_zones(made: _Candidate, known: _Candidate, joined: Join) -> Iterator[Doubt]:
    """A zone in a header is not applied. That matters where the other time has another, and the two are close."""
    if zone_of(made.column) == zone_of(known.column):
        return
    ends = _by_record(known, known.times(None).at_end_of_day(), joined)
    if (np.abs(made.link.take(made.times(None).values) - ends[made.link.records]) < DAY).any():
        names = (made.column.name, known.column.name)
        text = (
            f"{quoted_list(names)} are headed with different time zones, but a time with no offset is read as UTC, and "
            "some forecasts lie within a day of their resolution. Are both in UTC? If not, write the offset in the "
            "cells, as in 2025-03-31 14:00-05:00."
        )
        yield Doubt("time-zones", "question", text, file=made.link.table.name, columns=names)
