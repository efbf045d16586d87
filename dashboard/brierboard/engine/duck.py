"""DuckDB as the engine: for files on this machine, or for a relation that a program hands us."""

import glob
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import duckdb
import narwhals as nw
import numpy as np
import pyarrow as pa

from brierboard import progress
from brierboard.engine import files as on_disk
from brierboard.engine.source import (
    ISO_DATE,
    LOOKING_FOR_REPEATS,
    POSITION,
    SPACES,
    ZONED_TIME,
    Frame,
    Reading,
    Source,
    Unread,
)
from brierboard.errors import InputError
from brierboard.text import counted

MEMORY_LIMIT = "1GB"  # past this, DuckDB spills to disk
_MOST_THREADS = 4  # each has tallies of its own, and all must fit in that
_ROW_BITS = 40  # a position is a file's number, followed by a row's
_IN_ORDER = "row_number() over () - 1"
_BY_FILE = f"(file_index::bigint << {_ROW_BITS}) + file_row_number"
_SIGNS_OF_A_FULL_DISK = ("No space left", "max_temp_directory_size", "quota exceeded", "File too large", "enough space")


class Relation(Source):
    """A DuckDB relation, which runs on its own connection and with that connection's settings."""

    engine = "duckdb"

    def __init__(self, relation: duckdb.DuckDBPyRelation, name: str = "table") -> None:
        super().__init__(name, relation.columns)
        self._adopt(relation, _IN_ORDER)

    def _adopt(self, relation: duckdb.DuckDBPyRelation, position: str) -> None:
        numbered = [f"{_column(at + 1, str(kind))} as c{at}" for at, kind in enumerate(relation.types)]
        self._rows = relation.select(", ".join(numbered))
        self._located = relation.select(", ".join([*numbered, f"{position} as {POSITION}"]))
        self._schema = nw.from_native(self._rows).collect_schema()

    def where(self, position: int) -> tuple[str, int | None]:
        return self.name, position + 1

    def _sql(self, reading: Reading, name: str) -> str:
        column = self.alias(name)
        kind = self.kind(name)
        if reading == "text":
            return f"coalesce(trim({column}::varchar, '{SPACES}'), '')"
        if reading == "month":
            moment = f"make_timestamp({self._sql('micros', name)})"
            return f"(year({moment}) - 1970) * 12 + month({moment}) - 1"
        if reading == "number":
            if kind.is_integer() or kind == nw.Float64:
                return f"{column}::double"
            return _as_number(f"{column}::varchar")  # a float32's 0.1 means 0.1, not 0.10000000149
        if kind in (nw.Datetime, nw.Date):
            return f"epoch_us({column})"
        text = self._sql("text", name)
        return (
            f"case when not regexp_matches({text}, '{ISO_DATE}') then null "
            f"when regexp_matches({text}, '{ZONED_TIME}') then epoch_us(try_cast({text} as timestamptz)) "
            f"else epoch_us(try_cast({text} as timestamp)) end"
        )

    def _frame(self, readings: Mapping[str, str], *, located: bool) -> Frame:
        rows = self._located if located else self._rows
        with plain_errors(self.name):
            rows = rows.select(", ".join(["*", *(f"{sql} as {to}" for to, sql in readings.items())]))
        frame: Frame = nw.from_native(rows)
        return frame

    def are_surely_distinct(self, keys: Frame) -> bool:
        """Whole numbers set a bit each, 64 to a word. Other keys are hashed, which is less to spill."""
        rows = keys.to_native()
        kinds = keys.collect_schema().dtypes()
        if len(kinds) == 1 and kinds[0] in (nw.Int32, nw.Int64):
            (key,) = keys.columns
            bits = f"bit_count(bit_or(1::ubigint << ({key} & 63)::ubigint))"
            repeats = rows.aggregate(f"count(*) - {bits} as repeats", f"{key} >> 6").aggregate(
                "max(repeats) as repeats"
            )
        else:
            repeats = rows.aggregate(f"count(*) - count(distinct hash({', '.join(keys.columns)})) as repeats")
        return not self.collect(nw.from_native(repeats), LOOKING_FOR_REPEATS)["repeats"][0].as_py()

    def _collect(self, frame: Frame) -> pa.Table:
        with plain_errors(self.name):
            return frame.collect(backend="pyarrow").to_native()


class Files(Relation):
    """Parquet or CSV files that are parts of one table.

    CSV is parsed once, into Parquet in the spill folder, which is far quicker to scan again.
    """

    def __init__(self, connection: duckdb.DuckDBPyConnection, given: Sequence[on_disk.PathLike], spill: Path) -> None:
        paths = on_disk.find_files(given)
        self._parts = on_disk.short_names(paths)
        kinds = {on_disk.is_parquet(path) for path in paths}
        if len(kinds) > 1:
            raise InputError("Some of these files are Parquet, and some are not. Give one kind.")
        self._is_copied = kinds == {False}
        own_headers = [
            on_disk.csv_headers(path) if self._is_copied else on_disk.parquet_shape(path)[0] for path in paths
        ]
        on_disk.require_same_columns(self._parts, own_headers)
        headers = own_headers[0]
        scanned = paths
        if self._is_copied:
            scanned = [spill / f"{number}.parquet" for number in range(len(paths))]
            for path, own, copy in zip(paths, own_headers, scanned, strict=True):
                progress.report(f"Parsing {path.name}")
                _copy_csv(connection, path, copy, own, headers)
        self._counts = [on_disk.parquet_shape(path)[1] for path in scanned]
        # With blank lines, or line breaks in cells, a record's number does not tell its line.
        if self._is_copied and [on_disk.count_lines(path) - 1 for path in paths] == self._counts:
            self.place = "line"
        name = self._parts[0] if len(paths) == 1 else f"{self._parts[0]} and {counted(len(paths) - 1, 'more file')}"
        has_partitions = len(paths) > 1 and not self._is_copied and on_disk.are_partitions(self._parts, headers)
        with plain_errors(name):
            relation = connection.read_parquet(
                [_literally(path) for path in scanned],
                union_by_name=True,  # so that a column of whole numbers in one file does not round another's
                hive_partitioning=has_partitions,
            )
        if not self._is_copied:
            headers = [*headers, *relation.columns[len(headers) :]]
        Source.__init__(self, name, headers, _as_given(given, paths))
        self._has_file_rows = {"file_index", "file_row_number"}.isdisjoint(map(str.lower, relation.columns))
        self._adopt(relation, _BY_FILE if self._has_file_rows else _IN_ORDER)

    def where(self, position: int) -> tuple[str, int | None]:
        if self._has_file_rows:
            file, row = divmod(position, 1 << _ROW_BITS)
        else:
            file = int(np.searchsorted(np.cumsum(self._counts), position, side="right"))
            row = position - sum(self._counts[:file])
        return self._parts[file], row + (2 if self.place == "line" else 1)

    def _sql(self, reading: Reading, name: str) -> str:
        if self._is_copied and reading == "number":
            return f"c{len(self.names) + self.names.index(name)}"
        return super()._sql(reading, name)


def _column(number: int, kind: str) -> str:
    """A float passes through a function that changes nothing, but hides its range from the planner.

    The ranges in a Parquet file leave out NaN. Trusting them, DuckDB would take `p <= 1` to hold for every row.
    """
    return f"nextafter(#{number}, #{number})" if kind in ("DOUBLE", "FLOAT") else f"#{number}"


def _as_number(text: str) -> str:
    """DuckDB's cast passes over ordinary spaces alone. Trimming is slow, so it is kept for where that fails."""
    return f"coalesce(try_cast({text} as double), try_cast(trim({text}, '{SPACES}') as double))"


def _copy_csv(
    connection: duckdb.DuckDBPyConnection, path: Path, copy: Path, own: Sequence[str], headers: Sequence[str]
) -> None:
    """Write its columns as text, in the order of `headers`, and then once more as numbers."""
    numbers = range(1, len(own) + 1) if own == headers else [own.index(header) + 1 for header in headers]
    text = [f"#{number} as t{at}" for at, number in enumerate(numbers)]
    parsed = [f"{_as_number(f'#{number}')} as n{at}" for at, number in enumerate(numbers)]
    with plain_errors(str(path), on_disk.NOT_CLEAN):
        cells = connection.read_csv(
            _literally(path),
            header=True,
            all_varchar=True,
            skiprows=0,
            quotechar='"',
            escapechar='"',
            comment="",
            hive_partitioning=False,
        )
        if len(cells.columns) != len(own):
            raise InputError(f"{path} has lines with more or fewer cells than its header. {on_disk.NOT_CLEAN}")
        cells.select(", ".join([*text, *parsed])).to_parquet(str(copy))


def _literally(path: Path) -> str:
    """DuckDB takes every path for a glob."""
    return glob.escape(str(path.absolute()))


def _as_given(given: Sequence[on_disk.PathLike], paths: Sequence[Path]) -> list[Unread]:
    """Each path, folder or glob with its size, by the name that finds it from the folder that holds them all."""
    each = [Path(one).expanduser() for one in given]
    found = [paths] if len(each) == 1 else [on_disk.find_files([one]) for one in each]
    sizes = [sum(path.stat().st_size for path in own) for own in found]
    return [Unread(name, size) for name, size in zip(on_disk.short_names(each), sizes, strict=True)]


@contextmanager
def open_files(given: Sequence[on_disk.PathLike]) -> Iterator[Files]:
    """The files, on a connection of our own. Leaving removes all that it spilled."""
    try:
        folder = tempfile.TemporaryDirectory(prefix="brierboard-")
    except OSError as error:
        raise _no_room(str(error)) from None
    with folder as spill, duckdb.connect(config=settings(Path(spill))) as connection:
        connection.execute("set enable_progress_bar = false")
        connection.execute("set perfect_ht_threshold = 22")  # bits: a tally to six decimals is then a plain array
        (threads,) = connection.sql("select current_setting('threads')").fetchall()[0]
        connection.execute("set threads = ?", [min(threads, _MOST_THREADS)])
        try:
            yield Files(connection, given, Path(spill))
        finally:
            connection.interrupt()


def settings(spill: Path) -> dict[str, str | bool | int | float | list[str]]:
    return {
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
        "allow_community_extensions": False,
        "memory_limit": MEMORY_LIMIT,
        "temp_directory": str(spill / "spill"),
    }


@contextmanager
def plain_errors(name: str, remedy: str = "Check the input, or export it again.") -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        if "interrupted" in str(error):  # how DuckDB passes on Ctrl-C
            raise KeyboardInterrupt from None
        raise
    except duckdb.ConnectionException:
        raise InputError(f"The connection to {name} is closed, so it can't be scanned. Summarise it again.") from None
    except duckdb.InterruptException:
        raise KeyboardInterrupt from None
    except (duckdb.BinderException, duckdb.ParserException, duckdb.InternalException):
        raise  # our own fault, and not the input's
    except duckdb.Error as error:
        said = " ".join(str(error).split("\n\n")[0].splitlines()[:3])[:400].rstrip(".")
        if any(sign in str(error) for sign in _SIGNS_OF_A_FULL_DISK):
            raise _no_room(said) from None
        if isinstance(error, duckdb.OutOfMemoryException):
            raise InputError(
                f"DuckDB ran out of memory on {name}. In Python, give `summarise` a relation from a connection with "
                "a higher memory_limit."
            ) from None
        raise InputError(f"DuckDB can't read {name}: {said}. {remedy}") from None


def _no_room(said: str) -> InputError:
    return InputError(
        f"The disk for temporary files is full, or can't be written to ({said}). "
        "Free some room, or name a folder on another disk in the environment variable TMPDIR."
    )
