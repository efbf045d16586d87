"""Quoting for each shell. Where a shell is installed, it is the judge."""

import json
import shutil
import subprocess
import sys

import pytest

from brierboard.shell import can_pass, quote
from brierboard.text import as_flags

pytestmark = pytest.mark.slow

AWKWARD = ["a b", "p > 50%", "$HOME", "it's", "it\u2019s", "a,b", "@x", "1d", "0.50", "1kb", "007", "a;b", "`n", "(x)"]
AWKWARD += ["--min-skill=-0.1", "--id=", "~", "*.py", "a&b|c", "#1", "{a}", "x != 1", "é", "made:month", "C:\\a b\\c"]


@pytest.mark.parametrize(("shell", "program", "call"), [("posix", "sh", ""), ("powershell", "pwsh", "& ")])
def test_the_shell_passes_each_word_unchanged(shell, program, call):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    words = [sys.executable, "-c", "import json, sys; print(json.dumps(sys.argv[1:]))", *AWKWARD]
    line = call + " ".join(quote(word, shell) for word in words)
    assert json.loads(subprocess.run([program, "-c", line], capture_output=True, check=True).stdout) == AWKWARD


@pytest.mark.parametrize(
    ("word", "typed"),
    [
        ("a.csv", "a.csv"),
        ("p > 0.5", '"p > 0.5"'),
        ("a,b&c", '"a,b&c"'),
        ("it's $5", '"it\'s $5"'),
        ("a b\\", '"a b\\\\"'),
        ('say "hi"', '"say ""hi"""'),
        ("a %PATH% b", '"a "^%"PATH"^%" b"'),
    ],
)
def test_quoting_for_cmd(word, typed):
    assert quote(word, "cmd") == typed


@pytest.mark.parametrize(
    ("word", "shells"),
    [("50%", ["posix", "powershell"]), ('a "b"', ["posix"]), ("a b\\", ["posix", "cmd"]), ("a\nb", [])],
)
def test_which_shells_can_pass_a_word(word, shells):
    assert [shell for shell in ("posix", "cmd", "powershell") if can_pass(word, shell)] == shells


def test_flags_suit_the_shell_that_we_run_in(monkeypatch):
    monkeypatch.setattr("brierboard.text.local_shell", lambda: "cmd")
    assert as_flags({"where": ["p > 0.5"], "time": "", "percent": False}) == '--where "p > 0.5" --time= --no-percent'
