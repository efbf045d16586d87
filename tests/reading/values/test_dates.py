"""Dates and times as people write them."""

import pyarrow as pa
import pytest

from brierboard.reading.values.dates import format_times, parse_times


def read(*cells):
    """Each cell in UTC, blank if unreadable, and whether it has no time of day."""
    times = parse_times(pa.array(cells), None)
    assert times.unreadable.tolist() == [not text for text in format_times(times.values).to_pylist()]
    return format_times(times.values).to_pylist(), times.date_only.tolist()


@pytest.mark.parametrize(
    "cell",
    [
        "2025-03-31 10:00 EST", "2025-03-31 11:00:00 EDT", "2025-03-31T17:00 CEST", "31.03.2025 17:00 MESZ",
        "2025-04-01 00:00 JST", "March 31, 2025 at 8 a.m. PDT", "3/31/2025 11am ET", "2025-03-31 12:00 BRT",
        "2025-03-31 10:00 (EST)", "Mon Mar 31 11:00:00 EDT 2025", "2025-04-01 12:30 AM ACST",
        "Mon Mar 31 2025 11:00:00 GMT-0400 (Eastern Daylight Time)", "2025-03-31 3pm", "31 March 2025, 3 p.m.",
        "2025-03-31 3.00 PM UTC", "lundi 31 mars 2025 à 15h00", "31 mars 2025 15 h", "31. März 2025 um 15 Uhr",
        "Montag, 31. März 2025, 15:00 Uhr", "31 de março de 2025 às 15:00", "31 marzo 2025 alle ore 15.00",
        "31 maart 2025 om 15:00 uur", "2025033115", "2025033115.0", "202503311500", "20250331150000",
        "20250331T1500", "20250331T150000Z", "20250331T1700+0200", "20250331 15:00", "20250331_1500", "2025033115Z",
        "1743433200", "1743433200000", "45747.625",
    ],
)  # fmt: skip
def test_spellings_of_one_moment(cell):
    assert read(cell) == (["2025-03-31 15:00:00"], [False])


@pytest.mark.parametrize(
    "months",
    [
        "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
        "janv. févr. mars avr. mai juin juil. août sept. oct. nov. déc.",
        "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
        "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
        "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
        "gen feb mar apr mag giu lug ago set ott nov dic",
        "januari februari maart april mei juni juli augustus september oktober november december",
    ],
)
def test_months_in_other_languages(months):
    dates = [f"2025-{month:02}-05" for month in range(1, 13)]
    assert read(*(f"5 {month} 2025" for month in months.split())) == (dates, [True] * 12)


@pytest.mark.parametrize("cell", ["1er mars 2025", "1º de março de 2025", "20250301", "20250301.0", "45717"])
def test_a_date_alone_has_no_time_of_day(cell):
    assert read(cell) == (["2025-03-01"], [True])


def test_twelve_oclock():
    assert read("2025-03-01 12am", "2025-03-01 12pm") == (["2025-03-01", "2025-03-01 12:00:00"], [False, False])


def test_eastern_time_follows_the_season():
    assert read("2025-01-10 12:00 ET", "2025-07-10 12:00 ET")[0] == ["2025-01-10 17:00:00", "2025-07-10 16:00:00"]


@pytest.mark.parametrize(
    "cell",
    [
        "2025-03-31 15:00 IST", "2025-03-31 15:00 CST", "2025-03-31 3pm BST", "2025-03-31 10:00 AMT",
        "2025-11-02 01:30 ET", "2025-03-31 15pm", "before 3 March 2025", "2025023012", "202513011200",
    ],
)  # fmt: skip
def test_what_is_ambiguous_or_impossible_is_not_read(cell):
    assert read(cell)[0] == [""]


def test_midnight_among_times_is_a_time():
    assert read("2025030100", "2025030112") == (["2025-03-01", "2025-03-01 12:00:00"], [False, False])
    assert read("45717", "45717.5") == (["2025-03-01", "2025-03-01 12:00:00"], [False, False])


def test_the_column_tells_hour_stamps_from_unix_times():
    assert read("2025030100", "2025030112", "2025039912")[0] == ["2025-03-01", "2025-03-01 12:00:00", ""]
    assert read("2025030100", "1735689600", "1767225600", "1924992000")[0] == [
        "2034-03-03 20:21:40", "2025-01-01", "2026-01-01", "2031-01-01",
    ]  # fmt: skip


def test_numbers_that_read_both_ways_are_not_guessed():
    assert read("2025030100", "1735689600")[0] == ["", ""]
    assert 2_007_072_000 % 86_400 == 0
    assert read("2007072000")[0] == [""]  # 20 July 2007, or midnight on a day in 2033


@pytest.mark.parametrize(
    "spelling",
    ["2025-03-31 14:05", "2025-03-31T16:05:00+02:00", "2025/3/31 14:05", "31/03/2025 14:05", "3/31/25 2:05 PM",
     "31.03.2025 14:05:0", "31 Mar 2025 14:05", "March 31st, 2025 at 2:05 pm", "31 de marzo de 2025 14:05",
     "Mon, 31 Mar 2025 14:05:00 GMT", "1743429900"],
)  # fmt: skip
def test_date_spellings(spelling):
    assert format_times(parse_times(pa.array([spelling]), None).values).to_pylist() == ["2025-03-31 14:05:00"]
