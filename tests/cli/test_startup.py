"""A quick start: each command imports only what it needs."""

import json
import subprocess
import sys

import pytest

from support import CASES

pytestmark = pytest.mark.slow
PROGRAM = """
import atexit, sys
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
from brierboard.cli.main import run
run()
"""


def imported_by(*words):
    ran = subprocess.run([sys.executable, "-c", PROGRAM, *words], cwd=CASES, capture_output=True, text=True, check=True)
    return set(ran.stderr.split()), ran.stdout


@pytest.mark.parametrize("words", ["--help", "--version", "score --help"])
def test_help_needs_no_numeric_library(words):
    modules, _ = imported_by(*words.split())
    assert "click" in modules
    assert not modules & {"numpy", "pandas", "pyarrow", "scipy"}


def test_a_plain_score_needs_no_charts():
    modules, printed = imported_by("score", "two-classifiers.csv", "--json")
    assert not modules & {"altair", "streamlit"}
    assert json.loads(printed)["scores"][0]["brier"] == pytest.approx((0.2**2 + 0.6**2 + 0.3**2 + 0.2**2) / 4)


def test_importing_the_library_starts_no_thread():
    program = "import threading, brierboard.cli.actions; from brierboard import *; print(threading.active_count())"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["1"]
