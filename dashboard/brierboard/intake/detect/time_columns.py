"""Which columns could hold a time, whether or not we can read them."""

from collections.abc import Sequence

import pyarrow.compute as pc

from brierboard.intake.cells.clocks import clocks_of, join_clocks
from brierboard.intake.cells.outcomes import holds_known_values
from brierboard.intake.detect.draft import Draft
from brierboard.reading import vocabulary
from brierboard.reading.table import Column

_YEAR = r"\b(19|20)\d\d(\b|\D)"
_DAY_AND_YEAR = r"^.{0,15}\b\d\d?\b.{1,20}\b(19|20)\d\d\b.{0,15}$"
# A year, a time of day, or a day and a month, however the rest is spelled.
_PIECE_OF_A_DATE = r"(?i)" + _YEAR + r"|\d:\d\d|\d ?[ap]\.?m\b|\d/\d|^\d\d?\.? \pL{3}|^\pL{3,}\.? \d\d?$"


def guess_times(drafts: Sequence[Draft]) -> None:
    """Give each time's role to the one column of dates that is headed so."""
    found: list[tuple[Draft, str, Column]] = []
    for draft in drafts:
        join_clocks(draft)
        for role in ("time", "deadline", "resolved"):
            headed = [] if role in draft.roles else _clearest(headed_as(draft, role))
            if len(headed) == 1 and headed[0].may_be_dates:
                found.append((draft, role, headed[0]))
    roles = {role for _, role, _ in found} | {role for draft in drafts for role in draft.roles if draft.get(role)}
    for draft, role, column in found:
        # With both ends known, a bad cell must be an error: dropping the column would let late forecasts in.
        guards = role != "deadline" and {"time", "resolved"} <= roles
        if guards or ((role != "time" or draft.get("id")) and not column.times(None).unreadable.any()):
            draft.roles[role] = [column]
    _guess_openings(drafts)


def _guess_openings(drafts: Sequence[Draft]) -> None:
    """Only beside a forecast time. Without one, `opened` may well be when a ticket got its forecast."""
    if not any(draft.get("time") for draft in drafts):
        return
    for draft in drafts:
        may_be_its_time = draft.get("forecast") and not draft.get("time")
        if "opened" in draft.roles or may_be_its_time:
            continue
        headed = [column for column in _free(draft) if vocabulary.says_opened(column.name) and column.may_be_dates]
        # An opening price is no date, however large.
        dates = [column for column in headed if not column.is_numeric or vocabulary.says_moment(column.name)]
        if len(dates) == 1:
            draft.roles["opened"] = dates


def note_open_times(drafts: Sequence[Draft]) -> None:
    """Keep the columns that might be a forecast's or a resolution's time but were not taken, for the guard to check."""
    has_resolution = any(draft.get("resolved") for draft in drafts)
    others = {id(draft): _other_dates(draft) for draft in drafts}
    dates = sum(len(others[id(draft)] + draft.get("time") + draft.get("resolved")) for draft in drafts)
    for draft in drafts:
        bare = [column for column in draft.free() + draft.get("time") if _is_bare_date(column)]
        rest = others[id(draft)] if dates > 1 else []  # a lone date has nothing to come before or after
        unreadable = {role: _unreadable_as(draft, role) if dates else [] for role in ("time", "resolved")}
        if "resolved" not in draft.roles:
            # A bare date beside the outcomes, with no forecast in the file, may well be the day of the result.
            vague = hinted_as(draft, "resolved") + ([] if draft.get("forecast") else bare)
            vague += [column for column in rest if column not in vague and not _is_named_as(column, "time")]
            vague += [column for column in unreadable["resolved"] if column not in vague]
            draft.open_times["resolved"] = headed_as(draft, "resolved") or ([] if has_resolution else vague)
        if "time" not in draft.roles and draft.get("forecast"):
            vague = hinted_as(draft, "time") + bare
            vague += [column for column in rest if column not in vague and not _is_an_end(column)]
            vague += [column for column in unreadable["time"] if column not in vague]
            draft.open_times["time"] = headed_as(draft, "time") or vague


def is_suggested(draft: Draft, column: Column, role: str) -> bool:
    """Whether its header makes a column a candidate for this role. Any other date is one only if its cells say so."""
    is_bare = _is_bare_date(column) and (role == "time" or not draft.get("forecast"))
    return is_bare or _is_named_as(column, role)


def headed_as(draft: Draft, role: str) -> list[Column]:
    """The free columns whose header says that they are this time, and whose cells don't say otherwise."""
    return [column for column in _free(draft) if vocabulary.time_role(column.name) == role and _holds_times(column)]


def hinted_as(draft: Draft, role: str) -> list[Column]:
    """The free columns of dates whose header only leans that way, as `market_settled_time` does."""
    hinted = [column for column in _free(draft) if vocabulary.hinted_time_role(column.name) == role]
    return [column for column in hinted if _looks_like_dates(column)]


def _unreadable_as(draft: Draft, role: str) -> list[Column]:
    """The free columns whose header leans to this role, and whose cells are dates in a form that we can't read."""
    leaning = [column for column in _free(draft) if vocabulary.leans_to(column.name, role) and not column.is_numeric]
    return [column for column in leaning if not column.may_be_dates and _mostly_match(column, _DAY_AND_YEAR)]


def _free(draft: Draft) -> list[Column]:
    clocks = clocks_of(draft.table)
    return [column for column in draft.free() if column not in clocks]


def _other_dates(draft: Draft) -> list[Column]:
    """The free columns that we can read as dates. Numbers count only under a header that speaks of a time."""
    free = _free(draft)
    return [column for column in free if column.is_dates or (vocabulary.says_date(column.name) and column.may_be_dates)]


def _is_named_as(column: Column, role: str) -> bool:
    return role in (vocabulary.time_role(column.name), vocabulary.hinted_time_role(column.name))


def _is_an_end(column: Column) -> bool:
    """An end, real or planned, often comes after the result and is no forecast's time."""
    name = column.name
    return _is_named_as(column, "resolved") or vocabulary.leans_to(name, "resolved") or vocabulary.says_planned(name)


def _clearest(columns: list[Column]) -> list[Column]:
    """Beside a column of dates, one with no date in it, such as a bare time of day, is no rival."""
    dated = [column for column in columns if column.may_be_dates or _mostly_match(column, _YEAR)]
    return dated or columns


def _is_bare_date(column: Column) -> bool:
    return vocabulary.only_says_moment(column.name) and column.is_dates


def _holds_times(column: Column) -> bool:
    """Not a 0/1 `resolved` flag, a `resolution` in words, or a `resolution time` in hours."""
    if column.may_be_dates or _looks_like_dates(column):
        return True
    if not len(column.sample) or holds_known_values(column):
        return False
    return vocabulary.says_date(column.name)


def _looks_like_dates(column: Column) -> bool:
    if column.is_numeric:
        return column.may_be_dates and vocabulary.says_moment(column.name)
    return column.may_be_dates or _mostly_match(column, _PIECE_OF_A_DATE)


def _mostly_match(column: Column, pattern: str) -> bool:
    matches = pc.sum(pc.match_substring_regex(column.sample, pattern), min_count=0).as_py()
    return bool(2 * matches > len(column.sample))
