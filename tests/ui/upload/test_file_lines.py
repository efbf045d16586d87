"""A file's first and last lines as they are, each marked with what we made of it, and the choice of header line."""

import gzip
import io
import zipfile

import pytest
from pytest import approx

from brierboard.reading.source_file import SourceFile
from upload_page import BRIER, FRACTIONS, OUTCOMES, Page, csv


@pytest.fixture
def page():
    return Page()


def test_the_lines_of_a_clean_file_stay_folded_away(page):
    page.drop("may.csv", csv(outcome=OUTCOMES, p=FRACTIONS))
    assert "bb-lines" not in page.text


def test_lines_are_shown_as_they_are_and_marked(page):
    page.drop("may.csv", "<b>May</b>\n" + csv(range(40), outcome=OUTCOMES * 10, p=FRACTIONS * 10))
    page.open_sheet("Lines and cells")
    assert "&lt;b&gt;May&lt;/b&gt;</td>" in page.text
    assert "<td>1</td><td>Left out: " in page.text
    assert "<td>2</td><td>Header</td><td>id,outcome,p</td>" in page.text
    assert "<td>42</td><td>Record</td><td>39,0,0.3</td>" in page.text


def test_the_header_line_is_picked_for_one_file_alone(page):
    page.drop("may.csv", "id,outcome,old\nz,1,0.5\n" + csv(outcome=OUTCOMES, p=FRACTIONS))
    assert page.tab("Lines and cells").number_input("header_line_may.csv").value == 3
    page.score()
    page.drop("rival.csv", csv(q=FRACTIONS))
    assert page.briers == approx({"may": BRIER, "rival": BRIER})


def test_a_file_that_needs_its_header_picked_is_kept(page):
    page.drop("may.csv", "Run,1,0.5\noutcome,0.1,0.2\n1,0.9,0.9\n0,0.2,0.2\n1,0.7,0.7\n0,0.3,0.3\n")
    assert (page.files, page.space.attempt.reading) == (["may.csv"], None)
    assert "<td>2</td><td>Not read</td><td>outcome,0.1,0.2</td>" in page.text
    page.app.number_input("header_line_may.csv").set_value(2).run()
    assert page.briers == approx({"0.1": BRIER, "0.2": BRIER})


@pytest.mark.parametrize("text", ["", "<html>\na,b\n1,2\n", '{"a": 1,\nb,c\n1,2\n'])
def test_a_file_that_no_header_would_mend_is_refused(page, text):
    page.drop("may.csv", text)
    assert (page.files, page.space.notice.refused) == ([], True)


TEXT = b"Run,1,0.5\noutcome,0.1,0.2\n1,0.9,0.9\n0,0.2,0.2\n1,0.7,0.7\n0,0.3,0.3\n"


def zipped(member, data):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(member, data)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("file", "table"),
    [
        (SourceFile("may.csv.gz", gzip.compress(TEXT)), "may.csv.gz"),
        (SourceFile("may.zip", zipped("runs/may.csv", TEXT)), "may.csv"),
        (SourceFile("may.zip", zipped("may.csv.gz", gzip.compress(TEXT))), "may.csv.gz"),
    ],
    ids=["gzip", "zip", "gzip in a zip"],
)
def test_the_lines_are_shown_and_the_header_can_be_picked(file, table):
    page = Page()
    page.space.add([file])
    page.app.run()
    assert "<td>2</td><td>Not read</td><td>outcome,0.1,0.2</td>" in page.text
    page.app.number_input(f"header_line_{table}").set_value(2).run()
    assert page.briers == approx({"0.1": BRIER, "0.2": BRIER})
