"""Scoring one table both in memory and in an engine, and comparing all that the two say."""

from urllib.parse import quote

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from brierboard import InputError, Plan, summarise
from brierboard.engine.analysis import analyse
from brierboard.evaluation.acceptance import has_criteria
from brierboard.evaluation.sharing import as_json
from brierboard.reading.typed_column import column_of
from support import simulated

# These go record by record, or time by time, and an engine does not look for them.
_ONLY_IN_MEMORY = {"getting-worse", "no-id", "early-resolution"}


def everything(analysis, by=None, *, calibration=True, bins=7):
    """What score, reliability, mistakes and check print as JSON."""
    said = {"score": as_json.score_data(analysis, by), "mistakes": as_json.mistake_data(analysis, 15)}
    if calibration:
        said["reliability"] = as_json.reliability_data(analysis, 10, "width")
        said["by count"] = as_json.bin_data(analysis.results, bins, "count")
    if has_criteria(analysis.plan):
        said["check"] = as_json.check_data(analysis)
    return as_json.strict(said)


def assert_same(got, wanted, path=""):
    if path.endswith("findings"):
        wanted = [finding for finding in wanted if finding["code"] not in _ONLY_IN_MEMORY]
    if isinstance(wanted, dict):
        assert got.keys() == wanted.keys(), path
        for key in wanted:
            assert_same(got[key], wanted[key], f"{path}/{key}")
    elif isinstance(wanted, list):
        assert len(got) == len(wanted), (path, got, wanted)
        for at, (one, other) in enumerate(zip(got, wanted, strict=True)):
            assert_same(one, other, f"{path}/{at}")
    elif isinstance(wanted, float):
        assert got == pytest.approx(wanted, rel=1e-9, abs=1e-9), path
    else:
        assert got == wanted, path


def awkward(seed, count=500):
    """Synthetic records with gaps, void outcomes, zero weights, blank groups, dates and numbers to split by."""
    rng = np.random.default_rng(seed)
    table = simulated(rng, count, decimals=int(rng.choice([1, 2, 9])))

    def some(share):
        return rng.random(count) < share

    return table.assign(
        outcome=table.outcome.map({1: "yes", 0: "No"}).mask(some(0.03), "void").mask(some(0.03)),
        b=table.b.mask(some(0.05)),
        c=rng.random(count).round(1),
        weight=table.weight.mask(some(0.05), 0.0),
        site=table.site.mask(some(0.1)),
        kind=table.kind.mask(some(0.1), " X").mask(some(0.1)),
        age=pd.array(rng.integers(18, 90, count), "Int64").copy(),
        seen=pd.Timestamp("2024-11-01") + pd.to_timedelta(rng.integers(0, 200 * 24, count), "h"),
    )


# Cells that an engine's own casts, trimming or letter case would take otherwise than memory does.
ODD_NUMBERS = [
    "0_1", "1d", "0.5f", "+-0", "0x1p-1", "1e0_0", "1e", "Infinity", "1e999", "\x011", "oops",
    "1.", ".5", "+5E-1", "1e-999", " 0.5\t", "\u20030.5\u202f", "\x1f0.5", "N/A", "ＮＡ", "\u3000", "Ünbekannt",
]  # fmt: skip
ODD_DATES = [
    "2025-01-31", "2025-01-31T23:30", "2025-01-31 23:30:00-02:00", "2025-02-01T00:30:00+0100", "2025-02-01 9:30:00",
    "2025-01-31 23:59:59.9999999", "2025-01-31 23:30:00 UTC", "2025-01-31T23:30:00Z", "\u20032025-03-01", "NaT", "",
    "2025-01-31 24:00:00", "2025-02-30", "2025-01-31x", "2025-01-31 (BC)", "2025-01-31 10:00:00 Asia/Tokyo", "epoch",
]  # fmt: skip
ODD_CITIES = [
    "New York", "new\xa0york", "NEW\u2009YORK\u2003", "Ｎew York", "New  York", "Zürich", "ZU\u0308RICH", "Zurich",
    "ΟΔΟΣ", "οδοσ", "οδος", "İzmir", "izmir", "\u202f", "",
]  # fmt: skip
ODD_FOLDERS = ["007", "7", "7.0", "a/b", "50% + é", "2025-01-01", "NULL", ""]
ODD_CHOICES = [
    ({"where": ["city = new york", "city = zürich", "city = ΟΔΟΣ", "city = (blank)"], "threshold": 0.7}, "site"),
    ({"where": ["site = 7", "site = 50% + É"], "na": ["ÜNBEKANNT", "1"], "weight": "weight"}, "city"),
    ({"where": ["day <= 2025-01-31", "city != İzmir", "city != Paris"], "group": "site"}, "day:day"),
    ({"where": ["a >= 0.3", "b != 1", "site != "], "group": "city", "threshold": 0.9}, "b:range"),
]


def with_odd_cells(seed, count=400):
    """Synthetic records, in order of `site`, in which most text can be read in more than one way."""
    rng = np.random.default_rng(seed)
    table = simulated(rng, count, decimals=1).drop(columns="kind")

    def spread(cells, usual):
        return rng.permutation([*cells, *cells, *usual[2 * len(cells) :]])

    days = pd.Timestamp("2025-01-28") + pd.to_timedelta(rng.integers(0, 8, count), "D")
    return table.assign(
        b=spread(ODD_NUMBERS, table.b.astype(str).tolist()),
        weight=spread(ODD_NUMBERS, table.weight.astype(str).tolist()),
        day=spread(ODD_DATES, days.astype(str).tolist()),
        city=rng.choice(ODD_CITIES, count),
        site=np.sort(rng.choice(ODD_FOLDERS, count)),
    )


def write_parts(table, folder, suffix, *, float32=False):
    """A file for each `site`, whose folder alone names it, under two folders that are no partitions.

    Gives the folder, and a file of the same records in the same order. With `float32`, every other part stores `a` so.
    """
    top = folder / "a=0.5" / "site=all"
    parts = {
        top / f"site={quote(site, safe=' +é') or '__HIVE_DEFAULT_PARTITION__'}" / "outcome=1" / f"part.{suffix}": part
        for site, part in table.groupby("site")
    }
    for number, path in enumerate(sorted(parts)):
        path.parent.mkdir(parents=True)
        part = parts[path].drop(columns="site").astype({"a": "float32" if float32 and number % 2 else "float64"})
        getattr(part, f"to_{suffix}")(path, index=False)
    (top / "_SUCCESS").write_text("{}")
    whole = folder / "whole.parquet"
    pd.concat(parts[path] for path in sorted(parts))[[*part.columns, "site"]].to_parquet(whole, index=False)
    return top, whole


def without_places(said):
    """Less the names of files and the numbers of rows, which differ where the same records are stored otherwise."""
    said["score"]["plan"]["sources"][0].pop("file")
    for mistake in said["mistakes"]["mistakes"]:
        mistake.pop("source")
    return said


def random_cells(seed, count=20_000):
    """Text that is often nearly a number or a date, and short floats."""
    rng = np.random.default_rng(seed)

    def joined(*pieces):
        return ["".join(each) for each in zip(*(rng.choice(piece, count) for piece in pieces), strict=True)]

    edge = ["", "", "", "", " ", "\n", "\u2003", "\x1c", "\x01", "\u200b"]
    figures = [*"00112579..+-eE_dfx ", "", "", "", "", "", "", "", "nan", "inf", "0x", "123456789012345678"]
    days = ["2025-01-31", "2024-02-29", "2025-02-29", "1969-12-31", "2025-1-5", "2025-13-01", "12025-01-01"]
    clocks = ["", "T23:59", " 9:05", " 00:00:00", "T23:59:59.9999996", " 24:00:00", " 23:59:60", " 10:00:00.5", "T10"]
    zones = ["", "", "Z", " Z", " UTC", "UTC", "+01", "-0330", " +05:30", "+14:59", "+25:00", " EST", " pm", " BC"]
    return pa.table(
        {
            "number": joined(edge, *[figures] * 5, edge),
            "date": joined(edge, days, clocks, zones, edge),
            "short": (rng.random(count) ** 8).astype("float32"),
        }
    )


def assert_read_alike(source):
    """Whatever the engine reads in a table of `random_cells`, memory reads alike. Memory judges all the rest."""
    for name, reading in (("number", "text"), ("number", "number"), ("date", "micros"), ("short", "number")):
        rows = source.collect(source.select({"cell": source.stored(name), "read": source.read(name, reading)}), "")
        rows = rows.drop_null()
        assert rows.num_rows > 1_000
        column = column_of(name, rows["cell"], True)
        read = rows["read"].to_numpy()
        if reading == "text":
            wanted = column.text.to_numpy(zero_copy_only=False)
        elif reading == "micros":
            wanted = column.times(None).values.view(np.int64)
        else:
            wanted = np.nan_to_num(column.numbers.values, nan=np.inf)
            read = np.where(np.isfinite(read), read, np.inf)
        assert rows.filter(read != wanted).to_pylist()[:9] == []


def assert_spellings_are_one(as_given):
    """`as_given` makes an engine's input of a DataFrame whose text has its accents stored in two ways."""
    cities = ["Z\u00fcrich", " Zu\u0308rich", "Bern", "Zu\u0308rich"]
    table = pd.DataFrame({"id": ["e\u0301", *"bcd"], "cite\u0301": cities, "outcome": [1, 0, 1, 0], "p": 0.9})
    choices = {"group": "cit\u00e9", "where": "id != \u00e9"}
    with analyse(as_given(table), Plan(**choices)) as analysis:
        said = as_json.strict(as_json.score_data(analysis, "cit\u00e9"))
        assert (analysis.results.counts.scored, analysis.results.counts.groups) == (3, 2)
    assert {each["name"] for each in said["segments"]} == {"Z\u00fcrich", "Bern"}
    with pytest.raises(InputError, match="1 id is repeated"):
        summarise(as_given(table.assign(id=["e\u0301", "\u00e9", "c", "d"])))
