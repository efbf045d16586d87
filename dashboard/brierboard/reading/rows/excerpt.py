"""A text's first and last lines as they are, to show what we made of each."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

FIRST_LINES = 10
LAST_LINES = 5
LINE_END = r"\r\n|\r|\n"
_LINES_TO_PICK_FROM = 30
_LONGEST = 400  # characters of a line that are kept


@dataclass(frozen=True)
class MarkedLine:
    """A line of a file, and what we made of it: "header", "record", "blank", or the reason it was left out."""

    number: int
    text: str
    mark: str


def first_lines(data: bytes) -> list[MarkedLine]:
    """The start of a text that could not be read as a table, so that the user can pick its header line."""
    texts = itertools.islice(lines_from_start(data), _LINES_TO_PICK_FROM)
    return [MarkedLine(number, text, "not read" if text.strip() else "blank") for number, text in enumerate(texts, 1)]


def lines_from_start(data: bytes) -> Iterator[str]:
    """Each line's text, with a very long one cut short."""
    start = 0
    for end in re.finditer(LINE_END.encode(), data):
        yield _shown(data, start, end.start())
        start = end.end()
    if start < len(data):
        yield _shown(data, start, len(data))


def last_lines(data: bytes, count: int) -> list[str]:
    """The texts of the last `count` lines, found without going through the rest."""
    size = 4096
    while len(lines := data[-size:].splitlines()) <= count and size < len(data):
        size *= 8
    return [_shown(line, 0, len(line)) for line in lines[-count:]] if count else []


def cut_short(text: str) -> str:
    return text if len(text) <= _LONGEST else text[:_LONGEST] + "…"


def _shown(data: bytes, start: int, end: int) -> str:
    enough = start + 4 * (_LONGEST + 1)  # a character takes at most four bytes
    return cut_short(data[start : min(end, enough)].decode(errors="replace"))
