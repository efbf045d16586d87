"""Writing a file whole, or not at all."""

import signal
import subprocess
import sys

import pytest

from brierboard import InputError
from brierboard.common.output import write_file
from support import ROOT


def test_a_failed_write_leaves_the_old_file(write):
    def failing():
        yield b"half"
        raise OSError(28, "No space left on device")

    path = write("old")
    with pytest.raises(InputError, match="No space left"):
        write_file(path, failing())
    assert [each.read_text() for each in path.parent.iterdir()] == ["old"]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without a signal")
def test_a_request_to_stop_leaves_the_old_file_and_no_draft(write):
    program = """
import pathlib, signal, sys
from brierboard.common.output import write_file
write_file(pathlib.Path(sys.argv[1]), (signal.raise_signal(signal.SIGTERM) or b"new" for _ in range(2)))
"""
    path = write("old")
    assert subprocess.run([sys.executable, "-c", program, path], cwd=ROOT / "dashboard").returncode == -signal.SIGTERM
    assert [each.read_text() for each in path.parent.iterdir()] == ["old"]


@pytest.mark.parametrize("handler", [signal.SIG_DFL, signal.default_int_handler])
def test_the_program_keeps_its_own_way_to_stop(handler, tmp_path):
    before = signal.signal(signal.SIGTERM, handler)
    write_file(tmp_path / "file", [b"new"])
    assert signal.signal(signal.SIGTERM, before) == handler
