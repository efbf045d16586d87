"""Zips, JSON, and the header line's way from a plan to each file."""

import gzip
import io
import json
import zipfile

import pytest
from pytest import approx

from brierboard import InputError, evaluate
from brierboard.errors import Answer
from brierboard.loading.pipeline import Pipeline
from brierboard.loading.tables import tables_of
from brierboard.plan import Plan
from brierboard.reading import open_file
from brierboard.reading.source_file import SourceFile
from support import briers, refusal

LABELS = "id,outcome\na,1\nb,0\n"
FORECASTS = "id,p\na,0.8\nb,0.3\n"
RECORDS = [{"id": "a", "outcome": 1, "p": 0.8}, {"id": "b", "outcome": 0, "p": 0.3}]
TITLED = "id,report\n" + FORECASTS


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def test_every_member_is_read_or_named():
    tables = {
        "labels.csv": LABELS,
        "a.csv.gz": gzip.compress(FORECASTS.encode()),
        "out/part-00000": FORECASTS,
        "c.json": json.dumps(RECORDS),
    }
    others = {
        "README.md": "Read, then score",
        "plot.png": b"\x89PNG",
        "settings.json": '{"id": 7, "seed": 1}',
        "broken.json": '[{"id": ',
        "Makefile": "all: x",
        "inner.zip": zipped({"d.csv": FORECASTS}),
    }
    litter = {"__MACOSX/._labels.csv": "x", ".DS_Store": "x", "out/": "", "Thumbs.db": "x"}
    read = tables_of(SourceFile("all.zip", zipped(tables | others | litter)), None)
    remarks = " ".join(remark.message for table in read for remark in table.remarks)
    assert [table.name for table in read] == ["labels.csv", "a.csv.gz", "part-00000", "c.json"]
    assert [name for name in tables | others | litter if name in remarks] == list(others)


def test_a_zip_with_no_table_says_why(write):
    assert "line 1 is not valid JSON" in refusal(write(zipped({"a.json": '[{"id": '}), "all.zip"))


@pytest.mark.parametrize("indent", [None, 0, 2])
@pytest.mark.parametrize(
    "document",
    [
        {"forecasts": RECORDS},
        {"count": 2, "meta": {"page": 1}, "results": RECORDS},
        {"response": {"items": RECORDS}},
        {"schema": {"fields": [{"name": "id"}]}, "data": RECORDS},
    ],
)
def test_a_json_array_inside_an_object(document, indent, write):
    assert briers(evaluate(write(json.dumps(document, indent=indent), "a.json"))) == approx({"p": 0.065})


def test_json_with_two_arrays_is_not_guessed(write):
    assert '"train" and "test"' in refusal(write(json.dumps({"train": RECORDS, "test": RECORDS}), "a.json"))


def test_json_lines_that_hold_arrays_stay_records(write):
    lines = "\n".join(json.dumps(record | {"tags": [{"name": "x"}]}) for record in RECORDS)
    assert briers(evaluate(write(lines, "a.jsonl"))) == approx({"p": 0.065})


def header_lines(files, **choices):
    sources = [SourceFile(name, text if isinstance(text, bytes) else text.encode()) for name, text in files.items()]
    reading = Pipeline().read(sources, Plan().changed(**choices))
    return {table.name: table.header_line for table in reading.tables}


def test_a_header_line_belongs_to_its_file_or_member():
    files = {"labels.csv": LABELS, "may.csv": TITLED}
    sources = [{"file": "may.csv", "header_line": 2}]
    assert header_lines(files, sources=sources) == {"labels.csv": 1, "may.csv": 2}
    assert header_lines({"all.zip": zipped(files)}, sources=sources) == {"labels.csv": 1, "may.csv": 2}


def test_the_top_level_header_line_overrides():
    assert header_lines({"a.csv": TITLED}, header_line=2, sources=[{"file": "a.csv", "header_line": 1}]) == {"a.csv": 2}


def test_a_header_line_applies_to_next_months_file_if_it_fits():
    sources = [{"file": "may.csv", "header_line": 2, "id": ["id"], "forecast": ["p"]}]
    assert header_lines({"truth.csv": LABELS, "june.csv": TITLED}, sources=sources) == {"truth.csv": 1, "june.csv": 2}
    assert header_lines({"july.csv": FORECASTS}, sources=sources) == {"july.csv": 1}


def test_the_answer_to_a_header_question_changes_one_source(monkeypatch):
    def ask(name, text, header_line):
        raise InputError("Which line?", Answer("Line 2", {"header_line": 2}))

    monkeypatch.setattr(open_file, "read_delimited", ask)
    plan = Plan().changed(sources=[{"file": "other.csv", "outcome": "y"}])
    with pytest.raises(InputError) as caught:
        Pipeline().read([SourceFile("all.zip", zipped({"may.csv": TITLED}))], plan)
    (answer,) = caught.value.doubts[0].answers
    changed = plan.changed(**answer.changes)
    assert (answer.to_type, changed.header_line) == ({"header_line": 2}, None)
    assert [(source.file, source.header_line) for source in changed.sources] == [("other.csv", None), ("may.csv", 2)]
