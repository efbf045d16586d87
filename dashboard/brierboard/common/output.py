"""Writing a file whole, or not at all."""

import os
import secrets
import shutil
import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from brierboard.errors import InputError


def write_file(path: Path, pieces: Iterable[bytes]) -> None:
    """Write the pieces as one file. If anything fails, a file that was there stays as it was."""
    path = path.expanduser()
    try:
        if path.exists() and not path.is_file():  # a pipe or a device has nothing to keep, and must not be replaced
            with path.open("wb") as stream:
                stream.writelines(pieces)
        else:
            _replace(Path(os.path.realpath(path)), pieces)
    except BrokenPipeError:
        raise  # the reader has had enough, which is no fault of the place
    except OSError as error:
        raise InputError(f"{path} can't be written: {error.strerror}. Choose another place.") from None


def _replace(path: Path, pieces: Iterable[bytes]) -> None:
    """Write a draft beside the file, and move it into place once it is whole."""
    with _draft_beside(path) as draft:
        with draft.open("xb") as stream:
            stream.writelines(pieces)
            stream.flush()
            os.fsync(stream.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)


@contextmanager
def _draft_beside(path: Path) -> Iterator[Path]:
    """A name for a file that is removed however the block ends: even by SIGTERM, which runs no `finally`."""
    draft = path.with_name(f".{secrets.token_hex(8)}.part")

    def terminate(*_: object) -> None:
        draft.unlink(missing_ok=True)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.raise_signal(signal.SIGTERM)

    # Only the main thread may set a handler, and a program's own must stay.
    takes_over = threading.current_thread() is threading.main_thread()
    takes_over &= signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
    if takes_over:
        signal.signal(signal.SIGTERM, terminate)
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)
        if takes_over:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
