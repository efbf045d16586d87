"""The status and the message with which a command ends."""

import os
import subprocess
import sys

import pytest

from support import CASES, ROOT, run

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="these use Linux's devices, signals and limits"),
]
SCORE = ["score", CASES / "long.csv"]


def ended(words, before="", stdout=subprocess.PIPE):
    """The status and the errors of the real program, which runs the code `before` first."""
    program = f"{before}\nfrom brierboard.cli.main import run\nrun()"
    command = [sys.executable, "-c", program, *words]
    done = subprocess.run(command, cwd=ROOT / "dashboard", stdout=stdout, stderr=subprocess.PIPE, text=True)
    return done.returncode, done.stderr


@pytest.mark.parametrize("words", [SCORE, [*SCORE, "--ledger", "/dev/stdout"], ["--help"]])
def test_a_closed_pipe_ends_quietly(words):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        assert ended(words, stdout=pipe) == (141, "")


@pytest.mark.parametrize("words", [SCORE, [*SCORE, "--json"]])
def test_a_full_disk_gets_one_line(words):
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        assert ended(words, stdout=full) == (2, "The output can't be written: No space left on device.\n")


def ctrl_c_at(event, name):
    return f"""
import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
def press(event, args):
    if event == {event!r} and str(args[0]).endswith({name!r}):
        signal.raise_signal(signal.SIGINT)
sys.addaudithook(press)
"""


def test_ctrl_c_during_the_work_ends_quietly():
    assert ended(SCORE, ctrl_c_at("open", "long.csv")) == (130, "")


def test_ctrl_c_during_the_imports_ends_quietly():
    assert ended(SCORE, ctrl_c_at("import", "numpy")) == (130, "")


def test_a_report_under_a_limit_on_addresses_says_why_it_fails(tmp_path):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_AS, (16 << 30, 16 << 30))"
    status, message = ended(["report", CASES / "long.csv", "-o", tmp_path / "report.html"], limit)
    assert status == 2
    assert "ulimit -v" in message
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("error", "status", "start"),
    [(MemoryError(), 2, "Brierboard ran out of memory."), (KeyError("x"), 3, "Brierboard failed at")],
)
def test_an_error_is_never_taken_for_a_failed_check(error, status, start, monkeypatch):
    def failing(*_):
        raise error

    monkeypatch.setattr("brierboard.loading.pipeline.Pipeline.run", failing)
    result = run(SCORE)
    assert result.exit_code == status
    assert result.stderr.startswith(start)
