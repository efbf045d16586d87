"""How long work says what it is doing, to a terminal or a page that listens."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

STAGES = 5  # from files to scores: reading, columns, cells, rules and scoring


@dataclass(frozen=True)
class Step:
    """What is being done and, on the way from files to scores, which of the `STAGES` that is."""

    doing: str
    stage: int | None = None

    def __str__(self) -> str:
        return f"{self.doing} (step {self.stage} of {STAGES})" if self.stage else self.doing


_listener: ContextVar[Callable[[Step], object]] = ContextVar("listener", default=lambda step: None)


def report(doing: str, stage: int | None = None) -> None:
    _listener.get()(Step(doing, stage))


@contextmanager
def listening(listener: Callable[[Step], object]) -> Iterator[None]:
    """Hear what this thread reports, and no other visitor's."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
