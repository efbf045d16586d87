"""Cells to moments in UTC. Other spellings are rewritten to ISO 8601, which pandas then parses strictly."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.reading.numbers import MISSING

MOMENT = "datetime64[us]"
NO_TIME = np.datetime64("NaT", "us")
DAY = np.timedelta64(86_400_000_000, "us")

_MONTHS = (
    "jan(?:uary)?|ene(?:ro)?", "feb(?:ruary|rero)?", "mar(?:ch|zo)?", "apr(?:il)?|abr(?:il)?", "mayo?",
    "jun(?:e|io)?", "jul(?:y|io)?", "aug(?:ust)?|ago(?:sto)?", "sep(?:t|tember|tiembre)?", "oct(?:ober|ubre)?",
    "nov(?:ember|iembre)?", "dec(?:ember)?|dic(?:iembre)?",
)  # fmt: skip
_REST = r"($|[ t,].*)"
_YEAR_LAST = rf"^(\d\d?)[-/.](\d\d?)[-/.](\d{{4}}|\d\d){_REST}"
_NAMED_MONTH = (
    (r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +", ""),
    (r"(\d)(st|nd|rd|th)\b", r"\1"),
    (r" de ", " "),
    *((rf"\b(?:{name})\b\.?", f"<{number}>") for number, name in enumerate(_MONTHS, 1)),
    (rf"^(\d\d?)[-/. ]+<(\d+)>[-/, ]+(\d{{4}}|\d\d){_REST}", r"\3-\2-\1\4"),
    (rf"^<(\d+)>[-/ ]+(\d\d?)[-/, ]+(\d{{4}}|\d\d){_REST}", r"\3-\1-\2\4"),
    (r"^(\d{4})[-/ ]<(\d+)>[-/ ]", r"\1-\2-"),
)
_TO_ISO = (
    (r"^(69|[7-9]\d)-", r"19\1-"),
    (r"^(\d\d)-", r"20\1-"),
    (r"^((?:19|20)\d\d)(\d\d)(\d\d)$", r"\1-\2-\3"),
    (r"^(\d{4})[/.](\d\d?)[/.]", r"\1-\2-"),
    (r"^(\d{4}-\d\d?-\d\d?)(?:t|,? +(?:at )?)", r"\1 "),
    (r" *(?:utc|gmt) *([+-])|(?: *(?:utc|gmt|z))$", r"\1"),
    (r":(\d)($|[^\d])", r":0\1\2"),
    (r" (\d):", r" 0\1:"),
)
_ISO = r"^\d{4}-\d\d?-\d\d?( \d\d:\d\d(:\d\d(\.\d+)?)? ?([+-]\d\d?(:?\d\d)?)?)?$"


@dataclass(frozen=True, eq=False)
class Times:
    """`values` is NaT for a cell that is missing or unreadable."""

    values: np.ndarray
    date_only: np.ndarray
    unreadable: np.ndarray
    order: str | None = None  # dmy or mdy, where the cells or the user settled it
    doubtful_row: int | None = None  # a cell that reads both ways, where nothing settled it


def parse_times(text: pa.Array, order: str | None) -> Times:
    for kind in (pa.timestamp("us"), pa.timestamp("us", "UTC")):
        try:
            pc.cast(text[:200], kind)  # Arrow is slow to fail on a long column
            values = pc.cast(text, kind).to_numpy()
        except pa.ArrowInvalid:
            continue
        return Times(values, pc.binary_length(text).to_numpy() <= 10, np.zeros(len(text), bool))
    encoded = pc.dictionary_encode(text)
    rows, each = encoded.indices.to_numpy(), _parse_distinct(encoded.dictionary, order)
    doubtful = None if each.doubtful_row is None else int(np.argmax(rows == each.doubtful_row))
    return Times(each.values[rows], each.date_only[rows], each.unreadable[rows], each.order, doubtful)


def _parse_distinct(cells: pa.Array, order: str | None) -> Times:
    text = pc.replace_substring_regex(pc.utf8_lower(cells), r"[\s\x{a0}\x{202f}]+", " ")
    missing = pc.is_in(text, pa.array([*MISSING, "nat"])).to_numpy(zero_copy_only=False)
    doubtful = None
    if (year_last := _matches(text, _YEAR_LAST)).any():
        order, doubtful = (order, None) if order else _shown_order(text, year_last)
        text = pc.replace_substring_regex(text, _YEAR_LAST, r"\3-\1-\2\4" if order == "mdy" else r"\3-\2-\1\4")
    counts = _from_counts(text)
    if _matches(text, "[a-z]{3}").any():
        text = _rewrite(text, _NAMED_MONTH)
    text, afternoon = _without_am_pm(_rewrite(text, _TO_ISO))
    iso = pc.if_else(pc.match_substring_regex(text, _ISO), text, pa.scalar(None, pa.string()))
    parsed = pd.to_datetime(iso.to_pandas(), format="ISO8601", utc=True, errors="coerce")
    values = parsed.dt.tz_localize(None).to_numpy().astype(MOMENT) + afternoon * (DAY // 2)
    values = np.where(np.isnat(values), counts, values)
    date_only = ~_matches(text, r":|^\d{9}|\.\d*[1-9]")
    return Times(values, date_only, np.isnat(values) & ~missing, order if year_last.any() else None, doubtful)


def _shown_order(text: pa.Array, year_last: np.ndarray) -> tuple[str | None, int | None]:
    """A first or second part over 12 settles the order. Cells that go against the majority are then unreadable."""
    parts = pc.extract_regex(text.filter(year_last), r"^(?P<first>\d+)\D(?P<second>\d+)")
    first, second = (pc.cast(parts.field(name), pa.int64()).to_numpy() for name in ("first", "second"))
    if (may_be_year_first := _matches(text, r"^\d\d-(0\d|1[0-2])-([0-2]\d|3[01])($|[ t])"))[year_last].all():
        return None, int(may_be_year_first.argmax())
    days_first, days_second = np.count_nonzero(first > 12), np.count_nonzero(second > 12)
    if days_first or days_second:
        return "dmy" if days_first >= days_second else "mdy", None
    differing = np.flatnonzero(year_last)[first != second]
    return None, int(differing[0]) if len(differing) else None


def _without_am_pm(text: pa.Array) -> tuple[pa.Array, np.ndarray]:
    clock = r" (0\d|1[0-2])((?::\d\d)+) ?[ap]\.? ?m\.?"
    if not (twelve_hour := _matches(text, clock)).any():
        return text, twelve_hour
    afternoon = twelve_hour & _matches(text, r"p\.? ?m")
    return _rewrite(text, ((r" 12((?::\d\d)+ ?[ap])", r" 00\1"), (clock, r" \1\2"))), afternoon


def _from_counts(text: pa.Array) -> np.ndarray:
    """Spreadsheet serial days from 1954 to 2118, and Unix seconds or milliseconds."""
    plain = pc.match_substring_regex(text, r"^([2-7]\d{4}|\d{9,10}|1\d{12})(\.\d+)?$")
    count = pc.cast(pc.if_else(plain, text, pa.scalar(None, pa.string())), pa.float64()).to_numpy(zero_copy_only=False)
    seconds = np.select([count < 1e5, count < 1e11], [np.round((count - 25_569) * 86_400), count], count / 1000)
    return np.where(np.isnan(count), NO_TIME, np.nan_to_num(seconds * 1e6).round().astype(np.int64).astype(MOMENT))


def _rewrite(text: pa.Array, rules: tuple[tuple[str, str], ...]) -> pa.Array:
    for pattern, replacement in rules:
        if _matches(text, pattern).any():  # matching is several times as fast as replacing
            text = pc.replace_substring_regex(text, pattern, replacement)
    return text


def _matches(text: pa.Array, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(text, pattern).to_numpy(zero_copy_only=False)


def format_times(values: np.ndarray) -> pa.Array:
    """ISO 8601 in UTC, without needless zeros; blank for NaT."""
    text = pc.cast(pa.array(values, from_pandas=True), pa.string())
    return pc.replace_substring_regex(text, r"( 00:00:00)?\.0+$", "").fill_null("")


def format_time(value: np.datetime64) -> str:
    return str(format_times(np.array([value], MOMENT))[0].as_py())
