"""Questions that the rules raise: where time, or a column that calls records open, could change what counts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from brierboard.common.text import counted, quoted
from brierboard.dataset.conditions import equal_to, write_condition
from brierboard.dataset.outcomes import ClassOutcomes
from brierboard.dataset.records import Records
from brierboard.errors import Answer, Doubt, More
from brierboard.ledger.pick import Pick
from brierboard.ledger.timing import Clock
from brierboard.plan.model import Plan
from brierboard.reading.vocabulary import open_marks


def time_questions(
    records: Records, plan: Plan, clock: Clock, picks: Sequence[Pick], eligible: np.ndarray
) -> Iterator[Doubt]:
    """`eligible` marks the records that would be scored if the forecasts covered them."""
    picks = [pick for pick in picks if pick.forecast.time is not None and not pick.forecast.time_doubts]
    if picks:
        yield from _same_day(records, plan, picks, eligible)
        yield from _undated(records, clock, picks, eligible)
    if picks and clock.cut is None:
        yield from _after_deadline(records, clock, picks, eligible)
    if picks and not records.life:
        yield from _expired(records, clock, picks, eligible)


def _same_day(records: Records, plan: Plan, picks: Sequence[Pick], eligible: np.ndarray) -> Iterator[Doubt]:
    """It is asked where an earlier forecast would count instead, or where only some forecasters were that late."""
    resolved = records.moments("resolved")
    if resolved is None or resolved.doubts:
        return
    unclear = np.zeros(records.count, bool)
    clear = np.zeros(records.count, bool)
    for pick in picks:
        forecast = pick.forecast
        assert forecast.time is not None and forecast.date_only is not None
        day = resolved.values[forecast.record].astype("datetime64[D]")
        made = forecast.time.astype("datetime64[D]")
        is_unclear = (made == day) & (resolved.date_only[forecast.record] | forecast.date_only)
        unclear[pick.records[pick.take(is_unclear)]] = True
        clear[forecast.record[made < day]] = True
    if not (unclear := unclear & eligible).any():
        return
    column = min(records.role_names("resolved"))
    text = (
        f"{counted(records.count_questions(np.flatnonzero(unclear)), 'record was', 'records were')} forecast "
        "on the day in "
        f"{quoted(column)}, and one of the two has no time of day. Did the forecast come before the result?"
    )
    horizon = "1s" if resolved.date_only[unclear].all() else "1d"
    earlier = Answer(
        "Count only forecasts from before that day", {"deadline": column, "horizon": horizon, "pick": None}
    )
    answers = () if plan.horizon or plan.every else (earlier,)
    matters = (unclear & clear).any() and not plan.every
    yield Doubt(
        "same-day", "question" if matters else "warning", text, answers, choices=("horizon",), columns=(column,)
    )


def _undated(records: Records, clock: Clock, picks: Sequence[Pick], eligible: np.ndarray) -> Iterator[Doubt]:
    """It is asked where a record with no resolution time has several forecasts, of which the last may be late."""
    if clock.resolved is None or not (undated := np.isnat(clock.resolved) & eligible).any():
        return
    column = min(records.role_names("resolved"))
    text = (
        f"{counted(records.count_questions(np.flatnonzero(undated)), 'record has', 'records have')} an outcome "
        "but no date in "
        f"{quoted(column)}, so history can't use them. Did every forecast come before the result? If you can, "
        "fill in those dates."
    )
    is_updated = any(
        np.count_nonzero(undated[pick.forecast.record]) > np.count_nonzero(undated[pick.records]) for pick in picks
    )
    matters = is_updated and clock.cut is None and not clock.takes_first
    answers = [Answer("Leave those records out", {"where": More([write_condition(column, "!=", "").strip()])})]
    if matters and clock.deadline is not None:
        answers.insert(0, Answer("Count only forecasts made by the deadline", {"horizon": "0"}))
    yield Doubt("undated-resolution", "question" if matters else "warning", text, tuple(answers), columns=(column,))


def _after_deadline(records: Records, clock: Clock, picks: Sequence[Pick], eligible: np.ndarray) -> Iterator[Doubt]:
    """With no resolution time, a forecast made after the deadline may know the result."""
    deadline = records.moments("deadline")
    if deadline is None or deadline.doubts:
        return
    unguarded = eligible if clock.resolved is None else eligible & np.isnat(clock.resolved)
    ends = deadline.at_end_of_day()
    late = np.zeros(records.count, bool)
    for pick in picks:
        assert pick.forecast.time is not None
        late[pick.records[pick.take(pick.forecast.time) > ends[pick.records]]] = True
    if count := int(np.count_nonzero(late & unguarded)):
        column = min(records.role_names("deadline"))
        text = (
            f"On {counted(count, 'record')}, the forecast that would count was made after the deadline in "
            f"{quoted(column)}, "
            "and nothing says when the result became known. Should it count?"
        )
        answer = Answer("Count only forecasts made by the deadline", {"horizon": "0", "pick": None})
        yield Doubt("after-deadline", "question", text, (answer,), columns=(column,))


def _expired(records: Records, clock: Clock, picks: Sequence[Pick], eligible: np.ndarray) -> Iterator[Doubt]:
    """A site that lets forecasts expire by default would otherwise hide the ones that people walked away from."""
    count = 0
    for pick in picks:
        if pick.forecast.expires and pick.forecast.until is not None:
            standing = clock.pick(replace(pick.forecast, until=None), records.count)
            count += int(eligible[standing.records].sum() - eligible[pick.records].sum())
    if count:
        column = min(records.role_names("until"))
        text = (
            f"By {quoted(column)}, {counted(count, 'forecast')} expired before the question closed, and "
            "would not be scored at "
            "all. How should they count?"
        )
        answers = (
            Answer("Score each person's last forecast", {"until": ""}),
            Answer("Score each question's whole life", {"every": "1d", "horizon": None, "pick": None}),
        )
        yield Doubt("expired-forecasts", "question", text, answers, columns=(column,))


def open_records(records: Records, eligible: np.ndarray) -> Iterator[Doubt]:
    """A column that calls some records open, where their outcomes are all alike, as placeholders are."""
    outcomes = records.outcomes
    happened = outcomes.happened if isinstance(outcomes, ClassOutcomes) else outcomes.is_yes
    for name, word, is_open in _called_open(records) if happened is not None else ():
        held = np.asarray(happened)[eligible & is_open]
        if len(held) and (held == held[0]).all() and (eligible & ~is_open).any():
            yield _about_open(
                name, word, f"{counted(len(held), 'record')}, whose outcomes are all alike", "open-records"
            )


def unreadable_while_open(records: Records, unreadable: np.ndarray) -> Iterator[Doubt]:
    """The same column, where it accounts for every outcome that can't be read, as a market's last price can't."""
    for name, word, is_open in _called_open(records) if unreadable.any() else ():
        if is_open[unreadable].all():
            count = counted(int(unreadable.sum()), "record")
            yield _about_open(
                name,
                word,
                f"all {count} whose outcome in {quoted(min(records.role_names('outcome')))} can't be read",
                "open-outcomes",
            )


def _called_open(records: Records) -> Iterator[tuple[str, str, np.ndarray]]:
    """Each column and value that calls records open, with those records."""
    for column in records.own_columns:
        words = (column.contents.few_values or frozenset()) & open_marks(column.name)
        for word in sorted(words) if words and not column.varies else ():
            yield column.name, word, column.passes(equal_to(column.name, [word]))[0]


def _about_open(column: str, word: str, which: str, code: str) -> Doubt:
    text = (
        f"{quoted(column)} is {quoted(word)} on {which}. Are they still open, with only a placeholder for an outcome?"
    )
    answer = Answer("Leave them out", {"where": More([write_condition(column, "!=", word)])})
    return Doubt(code, "question", text, (answer,), columns=(column,))
