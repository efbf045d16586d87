"""How a command ends when something goes wrong. Python's own status would be 1, which means a failed check."""

import errno
import os
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import click

from brierboard.cli.doubts import refusal
from brierboard.common.text import printable
from brierboard.errors import InputError

FAILED_CHECK = 1
CANNOT_DO = 2  # bad input, or no room on the disk or in memory
OUR_FAULT = 3
INTERRUPTED = 130  # as a shell reports SIGINT
PIPE_CLOSED = 141  # as a shell reports SIGPIPE

_NO_MEMORY = (
    "Brierboard ran out of memory. Close other programs, raise any limit that is set (ulimit -v), "
    "or use a file with fewer rows or columns."
)
_NO_ROOM_ON_DISK = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# What loading a library, or starting a thread, says when memory is short.
_SIGNS_OF_NO_MEMORY = ("failed to map segment", "Cannot allocate memory", "can't start new thread", "launch worker")


@contextmanager
def conventional_status() -> Iterator[None]:
    """End the program on any error, with its status and at most a short message."""
    try:
        yield
    except (click.ClickException, click.exceptions.Exit):
        raise
    except (Exception, KeyboardInterrupt) as error:
        status, message = _ending(error)
        if message:
            with suppress(OSError):
                click.echo(printable(message), err=True)
        _drop_unwritable_output()
        sys.exit(status)


@contextmanager
def ending_at_once_on_ctrl_c() -> Iterator[None]:
    """For imports, in which a KeyboardInterrupt may be swallowed or become another error."""
    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:  # a background job ignores it
        yield
        return
    signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


@contextmanager
def clearing_up_when_terminated() -> Iterator[None]:
    """Take a scheduler's request to stop for Ctrl-C, so that temporary files are removed on the way out."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _ending(error: BaseException) -> tuple[int, str | None]:
    """The status for an error, and what to say."""
    if isinstance(error, KeyboardInterrupt | click.Abort):
        return INTERRUPTED, None
    if isinstance(error, BrokenPipeError):
        return PIPE_CLOSED, None
    if isinstance(error, InputError):
        return CANNOT_DO, refusal(error)
    if isinstance(error, OSError) and error.errno in _NO_ROOM_ON_DISK:
        return CANNOT_DO, f"The output can't be written: {error.strerror}."
    if isinstance(error, MemoryError) or any(sign in str(error) for sign in _SIGNS_OF_NO_MEMORY):
        return CANNOT_DO, _NO_MEMORY
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{Path(frame.filename).name}:{frame.lineno}"
    return OUR_FAULT, f"Brierboard failed at {place} with {error!r}. Please report it."


def _drop_unwritable_output() -> None:
    """Python would try it again as it exits, complain, and change the status."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
