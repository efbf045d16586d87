"""A random clean table, saved in a random ordinary form, is read whole, and each of its lines is accounted for."""

import csv
import io
from collections import Counter
from dataclasses import dataclass
from statistics import mean, median

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from brierboard import InputError
from brierboard.reading.formats.delimited import read_delimited
from brierboard.reading.source_file import as_utf8

pytestmark = pytest.mark.slow

LABELS = ["Mon", "Total", "Max", "Año nuevo", "a, b", "x; y", 'the "big" one', "two\nlines", "café", "r7", "All"]
TITLES = ["Rain diary", "Results, as of March", "Exported by: Ana", "# made by a script"]
STATISTICS = {"Total": sum, "Mean": mean, "Median": median, "Min": min, "Max": max}
records = st.lists(
    st.tuples(st.sampled_from(LABELS), st.integers(0, 1), st.integers(1, 99), st.none() | st.integers(1, 99)),
    min_size=3,
    max_size=12,
)


@dataclass
class Form:
    separator: str
    decimal: str
    percent: bool
    outcomes: tuple
    corner: str
    titles: list
    padded: bool
    gap_above: bool
    units: bool
    blank_after: int
    header_after: int
    summaries: list
    note: bool
    quoting: int
    line_end: str
    last_line_end: bool
    encoding: str


forms = st.builds(
    Form,
    separator=st.sampled_from(",;\t|"),
    decimal=st.sampled_from(".,"),
    percent=st.booleans(),
    outcomes=st.sampled_from([("0", "1"), ("no", "yes"), ("FALSE", "TRUE")]),
    corner=st.sampled_from(["", "day", "id"]),
    titles=st.lists(st.sampled_from(TITLES), max_size=2, unique=True),
    padded=st.booleans(),
    gap_above=st.booleans(),
    units=st.booleans(),
    blank_after=st.integers(0, 20),
    header_after=st.integers(0, 20),
    summaries=st.lists(st.sampled_from(list(STATISTICS)), max_size=3, unique=True),
    note=st.booleans(),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    last_line_end=st.booleans(),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)


def figure(percents, form):
    if percents is None:
        return ""
    return (f"{percents:.1f}%" if form.percent else f"{percents / 100:.3f}").replace(".", form.decimal)


def rows_of(table, form):
    """Each row to write, with the mark that it should get."""

    def alone(text):
        return [text, "", "", ""] if form.padded else [text]

    header = [form.corner, "Rained", "Ana", "Bo"]
    blank = ["", "", "", ""] if form.padded else []
    for title in form.titles:
        yield alone(title), "title or note"
    if form.gap_above:
        yield blank, "blank"
    yield header, "header"
    if form.units:
        yield ["", "", "(chance)", "(chance)"], "units"
    for count, (label, outcome, ana, bo) in enumerate(table, 1):
        yield [label, form.outcomes[outcome], figure(ana, form), figure(bo, form)], "record"
        if count == form.blank_after:
            yield blank, "blank"
        if count == form.header_after:
            yield header, "repeated header"
    for label in form.summaries:
        yield [label, "", figure(STATISTICS[label]([row[2] for row in table]), form), ""], "summary"
    if form.note:
        yield alone("Source: our own records"), "title or note"


def saved(table, form):
    """The file's bytes, and each line's text and mark."""
    lines = []
    for row, mark in rows_of(table, form):
        stream = io.StringIO()
        csv.writer(stream, delimiter=form.separator, quoting=form.quoting).writerow(row)
        lines += [(text, mark) for text in stream.getvalue().removesuffix("\r\n").split("\n")]
    text = form.line_end.join(text for text, _ in lines)
    if form.last_line_end or not lines[-1][0]:
        text += form.line_end
    return text.encode(form.encoding), lines


def assert_same_records(read, table, form):
    labels, outcomes, ana, bo = read.columns.values()
    assert [column.name for column in (outcomes, ana, bo)] == ["Rained", "Ana", "Bo"]
    assert labels.text.to_pylist() == [row[0].replace("\n", form.line_end) for row in table]
    assert outcomes.text.to_pylist() == [form.outcomes[row[1]] for row in table]
    for column, at in ((ana, 2), (bo, 3)):
        percents = column.numbers.values * (1 if form.percent else 100)
        assert list(percents) == approx([row[at] or float("nan") for row in table], nan_ok=True)


def assert_every_line_is_marked(read, lines):
    left_out = {number: mark for number, (_, mark) in enumerate(lines, 1) if mark not in ("header", "record", "blank")}
    assert {number: reason.split(":")[0] for number, reason in read.left_out} == left_out
    assert lines[read.header_line - 1][1] == "header"
    assert {lines[number - 1][1] for number in read.lines} == {"record"}
    excerpt = read.excerpt
    assert (excerpt[0].number, excerpt[-1].number) == (1, len(lines))
    assert [(line.text, line.mark.split(":")[0]) for line in excerpt] == [lines[line.number - 1] for line in excerpt]


def test_any_ordinary_form_gives_the_same_records_or_rarely_a_refusal():
    results = Counter()

    @settings(max_examples=300)
    @given(records, forms)
    def check(table, form):
        table = [*table, ("Sun", 0, 50, 50)]  # a last row called Max that holds the maximum could be either
        data, lines = saved(table, form)
        try:
            read = read_delimited("file.csv", as_utf8("file.csv", data))
        except InputError:
            results["refused"] += 1
            return
        results["read"] += 1
        assert_same_records(read, table, form)
        assert_every_line_is_marked(read, lines)

    check()
    assert results["refused"] <= 0.02 * results.total()
