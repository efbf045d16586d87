"""The command line's manners."""

import subprocess
import sys

import pytest

from support import CASES, ROOT, run


def test_score_imports_neither_altair_nor_streamlit():
    words = [sys.executable, "-X", "importtime", "-m", "brierboard", "score", CASES / "long.csv"]
    imported = subprocess.run(words, cwd=ROOT / "dashboard", capture_output=True, text=True, check=True).stderr
    assert "pyarrow" in imported
    assert [name for name in ("altair", "streamlit", "scipy.stats") if name in imported] == []


@pytest.mark.parametrize(
    ("command", "part"),
    [
        ("score file.csv --ledger file.csv", "also an input"),
        ("report file.csv -o no/where.html", "can't be written"),
        ("score absent.csv", "can't be opened"),
        ("score .", "is a folder"),
        ("score *.csv", "is a pattern"),
        ("score -", "give /dev/stdin"),
        ("scroe file.csv", "No such command"),
        ("reliability file.csv --bins 0", "--bins"),
        ("mistakes file.csv --top 0", "--top"),
        ("score file.csv --by x", '"x"'),
    ],
)
def test_bad_commands_exit_with_2(command, part, write, tmp_path):
    path = write("outcome,p\n1,0.9\n0,0.2\n")
    result = run(command, tmp_path)
    assert (result.exit_code, result.stdout) == (2, "")
    assert part in result.stderr
    assert path.read_text().startswith("outcome,p")
