"""Quotes in delimited text: finding one that is never closed, and putting right what Arrow would misread."""

import re

from brierboard.errors import InputError

QUOTED = rb'"(?:[^"]++|"")*+"'


def check_quotes(name: str, data: bytes, separators: str) -> None:
    """Refuse a quote that never closes, or closes in the middle of a later line: it would swallow records."""
    edge = rb"\r\n" + re.escape(separators.encode())
    opens = rb"(?<![^" + edge + rb"])"
    closes = rb"(?= *(?:[" + edge + rb"]|\Z))"
    on_one_line = rb'"(?:[^"\r\n]++|"")*+"'
    inside_cell = rb"(?<=[^" + edge + rb'])"'
    sound = re.match(rb'(?:[^"]++|%s(?:%s%s|%s)|%s)*+' % (opens, QUOTED, closes, on_one_line, inside_cell), data)
    if sound and sound.end() < len(data):
        start = data[sound.end() : sound.end() + 40].decode(errors="ignore").splitlines()[0]
        raise InputError(
            f"{name}, line {line_at(data, sound.end())}: the quote that opens {start} is not closed. "
            'Close it at the end of the cell, and write a quote inside a cell twice ("").'
        )


def without_padding(data: bytes, separator: str) -> bytes:
    """The text without the spaces that Arrow would take for separators, or that would hide an opening quote."""
    escaped = re.escape(separator.encode())
    if separator == " " and re.search(rb"  |^ | \r?$", data, re.MULTILINE):
        padding = rb"(?<![^\r\n]) +(?=[^ \r\n])|(?<=[^ \r\n]) +(?![^\r\n])|(?<= ) +"
    elif separator != " " and b'"' in data and separator.encode() + b' "' in data:
        padding = rb"(?<=" + escaped + rb') +(?=")'
    else:
        return data
    in_quotes = rb"((?<![^\r\n " + escaped + rb"])" + QUOTED + rb")"
    return re.sub(in_quotes + rb"|" + padding, rb"\1", data)


def with_lone_quotes_as_text(data: bytes, separator: str) -> bytes | None:
    """The text with each cell that is just a quote, as a ditto mark is, properly quoted. None if it has none.

    Two such marks would otherwise make one long cell of the records between them.
    """
    edge = rb"\r\n" + re.escape(separator.encode())
    opening = rb'"(?<![^%s]")' % edge
    lone = opening + rb"(?![^%s])" % edge
    whole_cell = opening + rb'(?=[^%s])(?:[^"]++|"")*+"' % edge
    cells = re.compile(rb"(%s)|%s" % (whole_cell, lone))
    first = next((found for found in cells.finditer(data) if not found[1]), None)
    if first is None:
        return None
    following = data.find(b'"', first.end())
    if following >= 0 and data[following - 1 : following] not in b"\r\n" + separator.encode():
        return None  # it closes a real cell, which happens to start with a separator or a line break
    return cells.sub(lambda found: found[1] or b'""""', data)


def line_at(data: bytes, offset: int) -> int:
    """The number of the line that holds this byte."""
    line_feeds = data.count(b"\n", 0, offset)
    if b"\r" not in data:
        return 1 + line_feeds
    return 1 + line_feeds + data.count(b"\r", 0, offset) - data.count(b"\r\n", 0, offset)
