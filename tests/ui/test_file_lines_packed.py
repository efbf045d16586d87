"""A packed file that awaits its header shows its lines, as a plain one does."""

import gzip
import io
import zipfile

import pytest
from pytest import approx

from brierboard.reading.source_file import SourceFile
from upload_page import BRIER, Page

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
