"""A file that the user gave us, on disk or in memory."""

import codecs
import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from brierboard.common import limits
from brierboard.errors import Answer, InputError


@dataclass(eq=False)
class SourceFile:
    """A file that the user gave.

    One on disk is read again when its bytes are needed, so that they don't stay in memory beside its table.
    """

    name: str
    content: bytes | Path = field(repr=False)
    stamp: tuple[int, int] | None = None

    @classmethod
    def open(cls, path: Path, name: str) -> "SourceFile":
        try:
            if path.is_file():
                limits.check_size(name, path.stat().st_size)
                return cls(name, path.absolute(), _stamp(path))
            with path.open("rb") as stream:  # a pipe can be read only once
                return cls(name, stream.read(limits.FILE_BYTES + 1))
        except OSError as error:
            raise _unopened(path, error) from None

    def read(self, most: int | None = None) -> bytes:
        if isinstance(self.content, bytes):
            return self.content[:most]
        try:
            if _stamp(self.content) != self.stamp:
                raise InputError(f"{self.name} has changed since it was evaluated. Evaluate it again.")
            with self.content.open("rb") as stream:
                return stream.read(most)
        except OSError as error:
            raise _unopened(self.content, error) from None

    @property
    def size(self) -> int:
        if isinstance(self.content, bytes):
            return len(self.content)
        return self.stamp[0] if self.stamp else 0

    @property
    def may_be_workbook(self) -> bool:
        return self.read(2) == b"PK"

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.read()).hexdigest()


def as_utf8(name: str, data: bytes) -> bytes:
    """A text's bytes in UTF-8, with no byte order mark."""
    if data in (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_LE):
        return b""
    text = data if data.isascii() else _recoded(data)
    if text is None or text[:200].count(0) > len(text[:200]) // 4:
        raise InputError(
            f"{name} is not text in UTF-8, UTF-16 with its byte order mark, or Windows-1252. Save it as CSV in UTF-8."
        )
    return text


def _recoded(data: bytes) -> bytes | None:
    from bs4 import UnicodeDammit  # slow to import, and most files are plain ASCII

    # Latin-1 takes any bytes, so the library never goes on to look for a declaration or to guess.
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "cp1252", "latin-1"])
    if decoded.unicode_markup is None or decoded.original_encoding == "latin-1":
        return None
    return decoded.markup if decoded.original_encoding == "utf-8" else decoded.unicode_markup.encode()


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


_WHOLE = Answer("Or have an engine read it whole", {"engine": "duckdb"})


def _unopened(path: Path, error: OSError) -> InputError:
    if path.is_dir():
        return InputError(
            f"{path} is a folder. Name the files in it, and stack them if they are parts of one table.",
            Answer("Stack the files that you name", {"stack": True}),
            _WHOLE,
        )
    if "*" in str(path):
        return InputError(
            f"{path} is a pattern. Name its files, as a shell does when the quotes are left off.",
            Answer("Stack the files that you name", {"stack": True}),
            _WHOLE,
        )
    if str(path) == "-":
        return InputError("There is no file called -. To read from a pipe, give /dev/stdin.")
    return InputError(f"{path} can't be opened: {error.strerror}. Check the path.")
