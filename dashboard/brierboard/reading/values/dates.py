"""Cells to moments in UTC. Other spellings are rewritten to ISO 8601, which pandas then parses strictly."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.reading.values.date_words import AT, MONTHS, WEEKDAY, ZONES
from brierboard.reading.values.numbers import MISSING

MOMENT = "datetime64[us]"
NO_TIME = np.datetime64("NaT", "us")
DAY = np.timedelta64(86_400_000_000, "us")

Rules = tuple[tuple[str, str], ...]  # patterns with their replacements, applied in order

_REST = r"($|[ t,].*)"
_YEAR_LAST = rf"^(\d\d?)[-/.](\d\d?)[-/.](\d{{4}}|\d\d){_REST}"
_NAMED_MONTH: Rules = (
    (rf"^(?:{WEEKDAY})\.?,? +(?:den )?", ""),
    (r"(\d)(?:st|nd|rd|th|er|\.?o)\b|(\d)°", r"\1\2"),
    (r" (?:del?|of) ", " "),
    *((rf"\b(?:{'|'.join(names.split())})\b\.?", f"<{number}>") for number, names in enumerate(MONTHS, 1)),
    (r"^(<\d+> \d\d?) (\d\d:[\d:]+(?: [a-z]+)?) (\d{4})$", r"\1 \3 \2"),  # as the date command writes it
    (rf"^(\d\d?)[-/. ]+<(\d+)>[-/, ]+(\d{{4}}|\d\d){_REST}", r"\3-\2-\1\4"),
    (rf"^<(\d+)>[-/ ]+(\d\d?)[-/, ]+(\d{{4}}|\d\d){_REST}", r"\3-\1-\2\4"),
    (r"^(\d{4})[-/ ]<(\d+)>[-/ ]", r"\1-\2-"),
)
_CENTURY = r"(?:19|20)\d\d"
_HOUR_STAMP = rf"^{_CENTURY}(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])([01]\d|2[0-4])(\.0+)?$"
_COMPACT: Rules = (
    (r"^(\d{8,14})\.0+$", r"\1"),
    (rf"^({_CENTURY})(\d\d)(\d\d)[t_ -]?(\d\d)(\d\d)(\d\d)($|[^\d].*)", r"\1-\2-\3 \4:\5:\6\7"),
    (rf"^({_CENTURY})(\d\d)(\d\d)[t_ -]?(\d\d)(\d\d)($|[^\d.].*)", r"\1-\2-\3 \4:\5\6"),
    (rf"^({_CENTURY})(\d\d)(\d\d)[t_ -]?(\d\d)($|[ z].*)", r"\1-\2-\3 \4:00\5"),
    (rf"^({_CENTURY})(\d\d)(\d\d)($|[t ].*)", r"\1-\2-\3\4"),
)
_TO_ISO: Rules = (
    (r"^(69|[7-9]\d)-", r"19\1-"),
    (r"^(\d\d)-", r"20\1-"),
    (r"^(\d{4})[/.](\d\d?)[/.]", r"\1-\2-"),
    (rf"^(\d{{4}}-\d\d?-\d\d?)(?:t|,? +(?:(?:{AT}) )?)", r"\1 "),
)
_SPOKEN_CLOCK: Rules = (
    (r" (?:12 )?noon\b", " 12:00"),
    (r" (\d\d?)(?: ?h ?|\.)(\d\d)($| ?[a-z])", r" \1:\2\3"),  # 15h30, 3.30pm
    (r" (\d\d?)( ?(?:[ap]\.? ?m|(?:h|uhr|uur)\b))", r" \1:00\2"),  # 3pm, 15 Uhr
    (r"(:\d\d) ?(?:h|uhr|uur)\b", r"\1"),
    (r"(\d{4}) \([a-z ]+\)$", r"\1"),  # JavaScript names the zone after its offset
)
_CLOCK: Rules = (
    (r" *(?:utc|gmt) *([+-])|(\d|m\.?) *(?:utc|gmt|z|\(utc\)|\(gmt\))$", r"\1\2"),
    (r":(\d)($|[^\d])", r":0\1\2"),
    (r" (\d):", r" 0\1:"),
)
_ZONE_NAME = r"(:\d\d(?:\.\d+)?) ?\(?([a-z]{2,4})\)?$"
_ISO = r"^\d{4}-\d\d?-\d\d?( \d\d:\d\d(:\d\d(\.\d+)?)? ?([+-]\d\d?(:?\d\d)?)?)?$"


@dataclass(frozen=True, eq=False)
class Times:
    """A column read as moments. `values` is NaT for a cell that is missing or unreadable."""

    values: np.ndarray
    date_only: np.ndarray
    unreadable: np.ndarray
    order: str | None = None  # dmy or mdy, where the cells or the user settled it
    doubtful_row: int | None = None  # a cell that reads both ways, where nothing settled it

    def at_end_of_day(self) -> np.ndarray:
        return end_of_day(self.values, self.date_only)


def parse_times(text: pa.Array, order: str | None) -> Times:
    """Read a whole column. `order` is dmy or mdy, where the user has said which."""
    for kind in (pa.timestamp("us"), pa.timestamp("us", "UTC")):
        try:
            pc.cast(text[:200], kind)  # Arrow is slow to fail on a long column
            values = pc.cast(text, kind).to_numpy()
        except pa.ArrowInvalid:
            continue
        return Times(values, pc.binary_length(text).to_numpy() <= 10, np.zeros(len(text), bool))
    encoded = pc.dictionary_encode(text)
    rows = encoded.indices.to_numpy()
    each = _parse_distinct(encoded.dictionary, order)
    doubtful = None if each.doubtful_row is None else int(np.argmax(rows == each.doubtful_row))
    return Times(each.values[rows], each.date_only[rows], each.unreadable[rows], each.order, doubtful)


def _parse_distinct(cells: pa.Array, order: str | None) -> Times:
    text = _plain(cells)
    missing = pc.is_in(text, pa.array([*MISSING, "nat"])).to_numpy(zero_copy_only=False)
    text, order, doubtful = _with_year_first(text, order)
    counts, text = _split_off_counts(text)
    written = _from_writing(text)
    is_count = ~np.isnat(counts.values)
    values = np.where(is_count, counts.values, written.values)
    date_only = np.where(is_count, counts.date_only, written.date_only)
    return Times(values, date_only, np.isnat(values) & ~missing, order, doubtful)


def _plain(cells: pa.Array) -> pa.Array:
    """Text in small letters, with single spaces and no accents."""
    if not pc.all(pc.string_is_ascii(cells), min_count=0).as_py():
        cells = pc.replace_substring_regex(pc.utf8_normalize(cells, "NFKD"), r"\p{Mn}", "")
    return pc.replace_substring_regex(pc.utf8_lower(cells), r"\s+", " ")


def _from_writing(text: pa.Array) -> Times:
    """Dates that are spelled out, each with any time of day and zone."""
    if _matches(text, r"^\d{8}").any():
        text = _rewrite(text, _COMPACT)
    if _matches(text, "[a-z]{3}").any():
        text = _rewrite(text, _NAMED_MONTH)
    text = _rewrite(text, _TO_ISO)
    if _matches(text, r"[a-z]| \d\d?\.").any():
        text = _rewrite(text, _SPOKEN_CLOCK)
    text, afternoon = _without_am_pm(_rewrite(text, _CLOCK))
    text, zones = _without_zone_names(text)
    is_iso = _matches(text, _ISO)
    values = _moments(_only(text, is_iso), afternoon, zones) if is_iso.any() else np.full(len(text), "NaT", MOMENT)
    return Times(values, date_only=~_matches(text, ":"), unreadable=np.isnat(values))


def _moments(iso: pa.Array, afternoon: np.ndarray, zones: dict[str, np.ndarray]) -> np.ndarray:
    """ISO dates in UTC. `zones` has the rows that named each zone."""
    parsed = pd.to_datetime(iso.to_pandas(), format="ISO8601", utc=True, errors="coerce")
    values: np.ndarray = parsed.dt.tz_localize(None).to_numpy().astype(MOMENT)
    values[afternoon] += DAY // 2
    for zone, rows in zones.items():
        local = pd.DatetimeIndex(values[rows]).tz_localize(ZONES[zone], ambiguous="NaT", nonexistent="NaT")
        values[rows] = local.tz_convert(None).to_numpy()
    return values


def _with_year_first(text: pa.Array, order: str | None) -> tuple[pa.Array, str | None, int | None]:
    """Dates such as 31/03/2025 turned round, with the order used and a cell that leaves it in doubt."""
    year_last = _matches(text, _YEAR_LAST)
    if not year_last.any():
        return text, None, None
    doubtful = None
    if not order:
        order, doubtful = _shown_order(text, year_last)
    turned = r"\3-\1-\2\4" if order == "mdy" else r"\3-\2-\1\4"
    return pc.replace_substring_regex(text, _YEAR_LAST, turned), order, doubtful


def _shown_order(text: pa.Array, year_last: np.ndarray) -> tuple[str | None, int | None]:
    """A first or second part over 12 settles the order. Cells that go against the majority are then unreadable."""
    may_be_year_first = _matches(text, r"^\d\d-(0\d|1[0-2])-([0-2]\d|3[01])($|[ t])")
    if may_be_year_first[year_last].all():
        return None, int(may_be_year_first.argmax())
    parts = pc.extract_regex(text.filter(year_last), r"^(?P<first>\d+)\D(?P<second>\d+)")
    first = pc.cast(parts.field("first"), pa.int64()).to_numpy()
    second = pc.cast(parts.field("second"), pa.int64()).to_numpy()
    days_first = np.count_nonzero(first > 12)
    days_second = np.count_nonzero(second > 12)
    if days_first or days_second:
        return "dmy" if days_first >= days_second else "mdy", None
    differing = np.flatnonzero(year_last)[first != second]
    return None, int(differing[0]) if len(differing) else None


def _without_am_pm(text: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """Each twelve-hour time as if it were before noon, and which of them are after it."""
    clock = r" (0\d|1[0-2])((?::\d\d)+) ?[ap]\.? ?m\b\.?"
    twelve_hour = _matches(text, clock)
    if not twelve_hour.any():
        return text, twelve_hour
    afternoon = twelve_hour & _matches(text, r"p\.? ?m")
    return _rewrite(text, ((r" 12((?::\d\d)+ ?[ap]\.? ?m)", r" 00\1"), (clock, r" \1\2"))), afternoon


def _without_zone_names(text: pa.Array) -> tuple[pa.Array, dict[str, np.ndarray]]:
    """The text less the zone names that we know, and the cells that had each."""
    named = _matches(text, _ZONE_NAME)
    if not named.any():
        return text, {}
    names = pc.replace_substring_regex(_only(text, named), f"^.*{_ZONE_NAME}", r"\2").fill_null("")
    known = [name for name in pc.unique(names).to_pylist() if name in ZONES]
    bare = pc.replace_substring_regex(text, _ZONE_NAME, r"\1")
    zones = {name: pc.equal(names, name).to_numpy(zero_copy_only=False) for name in known}
    return pc.if_else(pc.is_in(names, pa.array(known, pa.string())), bare, text), zones


def _split_off_counts(text: pa.Array) -> tuple[Times, pa.Array]:
    """The cells that count days or seconds, read; and the text with only the cells that may be written dates.

    Counts are spreadsheet serial days from 1954 to 2118, and Unix seconds or milliseconds.
    """
    is_number = _matches(text, r"^([2-7]\d{4}|\d{9,10}|1\d{12})(\.\d+)?$")
    count = pc.cast(_only(text, is_number), pa.float64()).to_numpy(zero_copy_only=False)
    is_stamp = np.zeros(len(text), bool)
    ten_digits = (count >= 1e9) & (count < 1e10)
    if ten_digits.any():
        like_stamp = _matches(text, _HOUR_STAMP)
        meaning = _meaning_of_ten_digits(count[ten_digits], like_stamp[ten_digits])
        if meaning != "unix":
            count = np.where(ten_digits, np.nan, count)
        if meaning == "stamp":
            is_stamp = like_stamp
    is_serial = count < 1e5
    seconds = np.select([is_serial, count < 1e11], [np.round((count - 25_569) * 86_400), count], count / 1000)
    values = np.where(np.isnan(count), NO_TIME, np.nan_to_num(seconds * 1e6).round().astype(np.int64).astype(MOMENT))
    has_times = (count[is_serial] % 1 > 0).any()  # among times of day, a whole number is a midnight
    counts = Times(values, date_only=is_serial & ~has_times, unreadable=np.isnat(values))
    return counts, pc.if_else(is_number & ~is_stamp, "", text)


def _meaning_of_ten_digits(numbers: np.ndarray, like_stamp: np.ndarray) -> Literal["stamp", "unix", "either"]:
    """Whether a column's ten-digit numbers are yyyymmddhh or Unix seconds. Cells that could be either aren't read.

    Only Unix times from 2030 to 2036 can look like yyyymmddhh, and about one in a hundred of those does.
    """
    share = like_stamp.mean()
    if share <= 0.25:
        return "unix"
    all_unix_midnights = (numbers % 86_400 == 0).all()
    if share > 0.5 and not all_unix_midnights:
        return "stamp"
    return "either"


def _only(text: pa.Array, wanted: np.ndarray) -> pa.Array:
    return pc.if_else(wanted, text, pa.scalar(None, pa.string()))


def _rewrite(text: pa.Array, rules: Rules) -> pa.Array:
    for pattern, replacement in rules:
        if _matches(text, pattern).any():  # matching is several times as fast as replacing
            text = pc.replace_substring_regex(text, pattern, replacement)
    return text


def _matches(text: pa.Array, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(text, pattern).to_numpy(zero_copy_only=False)


def end_of_day(values: np.ndarray, date_only: np.ndarray) -> np.ndarray:
    """The moments with each bare date as its day's last instant, as a resolution date is."""
    return (values + date_only * (DAY - np.timedelta64(1, "us"))).astype(MOMENT, copy=False)


def format_times(values: np.ndarray) -> pa.Array:
    """ISO 8601 in UTC, without needless zeros; blank for NaT."""
    text = pc.cast(pa.array(values, from_pandas=True), pa.string())
    return pc.replace_substring_regex(text, r"( 00:00:00)?\.0+$", "").fill_null("")


def format_time(value: np.datetime64) -> str:
    return str(format_times(np.array([value], MOMENT))[0].as_py())
