"""A table in an engine: its columns as expressions, and the scans that bring small results back."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal, TypeAlias

import narwhals as nw
import pyarrow as pa

from brierboard.common import progress
from brierboard.common.text import quoted, unique_names
from brierboard.errors import InputError
from brierboard.reading.source_file import SourceFile
from brierboard.reading.values.nfc import nfc

Frame: TypeAlias = nw.LazyFrame[Any]
Reading = Literal["text", "number", "micros", "month"]

LOOKING_FOR_REPEATS = "Looking for repeated ids"
POSITION = "position"
SPACES = "".join(filter(str.isspace, map(chr, range(0x3001))))  # the last is U+3000
# The only text that an engine parses. Its casts take more, such as 0_1 and 1d, which are no numbers in memory.
NUMBER = "^[+-]?(([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][+-]?[0-9]+)?|(?i:nan))$"
_CLOCK = "([01]?[0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,9})?)?"
_ZONE = "Z|UTC|[+-](0[0-9]|1[0-4])(:?[0-5][0-9])?"
ISO_DATE = "^[0-9]{4}-[0-9]{2}-[0-9]{2}" + f"([T ]{_CLOCK}( ?({_ZONE}))?)?$"
ZONED_TIME = ":[0-9.]+ ?(Z|[+-][0-9]{2}(:?[0-9]{2})?)$"


class Source(ABC):
    """The user's table. Its columns go by their numbers, as c0, c1 and so on, so that no header enters a query."""

    engine: str
    _schema: nw.Schema  # by alias; each engine sets it
    place = "row"  # what the user's editor calls a line

    def __init__(
        self, name: str, headers: Sequence[str], files: Sequence[SourceFile] = (), opaque: Collection[str] = ()
    ) -> None:
        """`opaque` has the headers of the columns whose own type is not the one that the engine shows."""
        headers = ["" if header.startswith("__index_level_") else header for header in headers]
        self.name = name
        self.files = tuple(files) or (Unread(name),)
        self.names = unique_names(list(map(nfc, headers)))
        self.named = dict(zip(self.names, map(bool, headers), strict=True))
        self._opaque = {name for name, header in zip(self.names, headers, strict=True) if header in opaque}
        self.lock = threading.RLock()  # a connection serves one thread at a time
        self._readings: dict[str, str] = {}

    def kind(self, name: str) -> nw.dtypes.DType:
        """The type that a column is stored in."""
        return nw.Unknown() if name in self._opaque else self._schema[self.alias(name)]

    @abstractmethod
    def where(self, position: int) -> tuple[str, int | None]:
        """The file that holds the row at a position, and its line there, if the engine can tell."""

    @abstractmethod
    def _sql(self, reading: Reading, name: str) -> str:
        """How the engine reads a column so. Narwhals has no cast that gives null for a cell that it can't read."""

    @abstractmethod
    def _frame(self, readings: Mapping[str, str], *, located: bool) -> Frame:
        """All the columns, and these readings of them. If `located`, with a POSITION that rises with the rows."""

    @abstractmethod
    def _collect(self, frame: Frame) -> pa.Table:
        """Run a query. The engine's own errors become plain messages."""

    def are_surely_distinct(self, keys: Frame) -> bool:
        """A shortcut, where the engine has one. False may also mean "can't tell"."""
        return False

    def alias(self, name: str) -> str:
        return f"c{self.names.index(name)}"

    def stored(self, name: str) -> nw.Expr:
        return nw.col(self.alias(name))

    def read(self, name: str, reading: Reading) -> nw.Expr:
        """A column as trimmed NFC text, blank for null; as numbers; or as microseconds or months since 1970, in UTC."""
        if self.kind(name).is_nested() or self.kind(name) in (nw.Unknown, nw.Duration, nw.Time):
            raise InputError(
                f"{self.name}, column {quoted(name)}: an engine works only with text, numbers, booleans, dates and "
                "timestamps. Store the column as one of those, or use another."
            )
        alias = f"{self.alias(name)}_{reading}"
        self._readings[alias] = self._sql(reading, name)
        return nw.col(alias)

    def is_typed(self, name: str) -> bool:
        """Whether its cells are numbers or booleans, which are quicker to compare as they are than as text."""
        kind = self.kind(name)
        return kind.is_integer() or kind.is_float() or kind == nw.Boolean

    def value(self, name: str) -> nw.Expr:
        """A column in the quickest form in which equal cells are equal."""
        return self.stored(name) if self.is_typed(name) else self.read(name, "text")

    def select(self, columns: Mapping[str, nw.Expr], keep: nw.Expr | None = None, *, located: bool = False) -> Frame:
        """These expressions on the rows to `keep`. Nothing is run yet."""
        frame = self._frame(self._readings, located=located)
        if keep is not None:
            frame = frame.filter(keep)
        return frame.select(*([POSITION] if located else []), **columns)

    def collect(self, frame: Frame, doing: str) -> pa.Table:
        progress.report(doing)
        return self._collect(frame)

    def sums(self, frame: Frame, doing: str, reductions: Mapping[str, nw.Expr]) -> dict[str, Any]:
        """Several reductions to one value each, in one scan."""
        return dict(self.collect(frame.select(**reductions), doing).to_pylist()[0])

    def describe(self, position: int) -> str:
        file, line = self.where(position)
        return file if line is None else f"{file}, {self.place} {line}"


class Unread(SourceFile):
    """Input that only an engine reads. A fingerprint would take another pass over all of it, so it has none."""

    def __init__(self, name: str, size: int = 0) -> None:
        super().__init__(name, b"", stamp=(size, 0))

    @property
    def sha256(self) -> str:
        return ""

    @property
    def size(self) -> int:
        return self.stamp[0] if self.stamp else 0
