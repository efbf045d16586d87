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


def test_a_plain_score_needs_no_pandas():
    modules, printed = imported_by("score", "two-classifiers.csv", "--json")
    assert not modules & {"pandas", "altair", "streamlit"}
    assert json.loads(printed)["scores"][0]["brier"] == pytest.approx((0.2**2 + 0.6**2 + 0.3**2 + 0.2**2) / 4)


def test_json_needs_none_of_the_tables_for_people():
    modules, _ = imported_by("score", "two-classifiers.csv", "--json")
    assert not [name for name in modules if name.startswith(("brierboard.views.tables", "brierboard.views.charts"))]


def test_cycles_are_collected_again_once_the_imports_are_done():
    program = "import atexit, gc; atexit.register(lambda: print(gc.isenabled()))\n"
    program += "from brierboard.cli.main import run; run()"
    words = [sys.executable, "-c", program, "score", "two-classifiers.csv"]
    ran = subprocess.run(words, cwd=CASES, capture_output=True, text=True, check=True)
    assert ran.stdout.splitlines()[-1] == "True"


def test_pandas_still_works_where_dates_need_it(tmp_path):
    rows = ["a,1,0.8,1 March 2025 2pm,5 March 2025", "b,0,0.9,9 March 2025 2pm,5 March 2025"]
    (tmp_path / "dates.csv").write_text("\n".join(["id,outcome,p,forecast_time,resolved_at", *rows]))
    modules, printed = imported_by("score", str(tmp_path / "dates.csv"), "--json")
    assert "pandas" in modules
    assert json.loads(printed)["records"]["excluded"] == {"late": 1}


def test_what_is_put_off_is_not_loaded_and_still_works():
    program = (
        "import sys; from brierboard.cli import startup; startup.import_meanwhile(); import numpy, scipy.optimize;"
        "print('numpy.f2py.crackfortran' in sys.modules, 'unittest' in sys.modules);"
        "numpy.testing.assert_equal(1, 1); print(scipy.spatial.distance.euclidean([0, 0], [3, 4]))"
    )
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert ran.stdout.split() == ["False", "False", "5.0"]


def test_reading_waits_for_neither_scipy_nor_the_scores():
    program = "import sys, brierboard.cli.opening; print(*sys.modules)\n"
    program += "import brierboard.cli.actions; print(*sys.modules)"
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    for_reading, for_the_rest = (set(line.split()) for line in ran.stdout.splitlines())
    assert not for_reading & {"scipy", "brierboard.intake", "brierboard.evaluation"}
    assert not for_the_rest & {"scipy.special", "scipy.optimize"}
