"""Showing in a terminal what long work is doing."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from brierboard.common import progress
from brierboard.common.text import printable


@contextmanager
def shown() -> Iterator[None]:
    """A moving bar on standard error while the work goes on, if that is a terminal."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Working", total=None)
        with progress.listening(lambda step: bar.update(task, description=printable(str(step)))):
            yield
