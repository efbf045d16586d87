"""Writing a file whole, or not at all."""

import pytest

from brierboard import InputError
from brierboard.output import write_file


def test_a_failed_write_leaves_the_old_file(write):
    def failing():
        yield b"half"
        raise OSError(28, "No space left on device")

    path = write("old")
    with pytest.raises(InputError, match="No space left"):
        write_file(path, failing())
    assert [each.read_text() for each in path.parent.iterdir()] == ["old"]
