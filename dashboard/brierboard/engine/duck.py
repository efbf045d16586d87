"""DuckDB as the engine: for files on this machine, or for a relation that a program hands us."""

import glob
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import duckdb
import narwhals as nw
import pyarrow as pa
import pyarrow.parquet

from brierboard.common import progress
from brierboard.common.text import counted
from brierboard.engine import files as on_disk
from brierboard.engine.source import (
    ISO_DATE,
    LOOKING_FOR_REPEATS,
    NUMBER,
    POSITION,
    SPACES,
    ZONED_TIME,
    Frame,
    Reading,
    Source,
    Unread,
)
from brierboard.errors import InputError

MEMORY_LIMIT = "1GB"  # past this, DuckDB spills to disk
_MOST_THREADS = 4  # each has tallies of its own, and all must fit in that
_ROW_BITS = 40  # a position is a file's number, followed by a row's
_IN_ORDER = "row_number() over () - 1"
_FILE = "file_index::bigint"
_BY_FILE = f"({_FILE} << {_ROW_BITS}) + file_row_number"
_WHOLE = {f"{sign}{size}" for sign in ("", "u") for size in ("tinyint", "smallint", "integer", "bigint")}
_BY_TYPE = {
    # A float passes through a function that changes nothing, but hides its range from the planner. The ranges in a
    # Parquet file leave out NaN. Trusting them, DuckDB would take `p <= 1` to hold for every row.
    "DOUBLE": "nextafter({0}, {0})",
    "FLOAT": "nextafter({0}, {0})",
    "BLOB": "if(encode(decode({0}, 'replace')) = {0}, decode({0}, 'replace'), {0}::varchar)",  # text, if it is UTF-8
    "UUID": "{0}::varchar",
    '"NULL"': "{0}::varchar",
    "TIMESTAMPTZ_NS": "make_timestamptz(epoch_ns({0}) // 1000)",
}
_SIGNS_OF_A_FULL_DISK = ("No space left", "max_temp_directory_size", "quota exceeded", "File too large", "enough space")


class Relation(Source):
    """A DuckDB relation, which runs on its own connection and with that connection's settings."""

    engine = "duckdb"

    def __init__(self, relation: duckdb.DuckDBPyRelation, name: str = "table") -> None:
        super().__init__(name, relation.columns)
        self._adopt(relation, _IN_ORDER)

    def _adopt(self, relation: duckdb.DuckDBPyRelation, position: str) -> None:
        columns = [_BY_TYPE.get(str(kind), "{0}").format(f"#{at + 1}") for at, kind in enumerate(relation.types)]
        numbered = [f"{column} as c{at}" for at, column in enumerate(columns)]
        self._rows = relation.select(", ".join(numbered))
        self._located = relation.select(", ".join([*numbered, f"{position} as {POSITION}"]))
        self._schema = nw.from_native(self._rows).collect_schema()

    def where(self, position: int) -> tuple[str, int | None]:
        return self.name, position + 1

    def _sql(self, reading: Reading, name: str) -> str:
        column = self.alias(name)
        kind = self.kind(name)
        if reading == "text":
            return f"coalesce(nfc_normalize({_trimmed(f'{column}::varchar')}), '')"
        if reading == "month":
            moment = f"make_timestamp({self._sql('micros', name)})"
            return f"(year({moment}) - 1970) * 12 + month({moment}) - 1"
        if reading == "number":
            if kind.is_integer() or kind == nw.Float64:
                return f"{column}::double"
            if kind.is_numeric():
                return f"{column}::varchar::double"  # a float32's 0.1 means 0.1, not 0.10000000149
            return _as_number(f"{column}::varchar")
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
        is_csv = kinds == {False}
        schemas = [] if is_csv else [on_disk.parquet_schema(path) for path in paths]
        own_headers = [on_disk.csv_headers(path) for path in paths] if is_csv else [each.names for each in schemas]
        on_disk.require_same_columns(self._parts, own_headers)
        headers = own_headers[0]
        partitions = on_disk.partitions(given, paths, headers)
        name = self._parts[0] if len(paths) == 1 else f"{self._parts[0]} and {counted(len(paths) - 1, 'more file')}"
        Source.__init__(self, name, [*headers, *partitions], _as_given(given, paths), on_disk.opaque_headers(schemas))
        self._parsed = self.names[: len(headers)] if is_csv else []
        with plain_errors(name):
            if is_csv:
                paths = self._copies(connection, paths, own_headers, spill)
                columns = [f"c{at}" for at in range(2 * len(headers))]
            else:
                columns = _stored_columns(connection, paths, schemas)
            connection.execute("set variable files = ?", [[_literally(path) for path in paths]])
            connection.execute("set variable partitions = ?", [list(partitions.values())])
            # With its columns renamed, a file can't hide DuckDB's own file_index or file_row_number.
            aliases = ", ".join(f"c{at}" for at in range(len(columns)))
            table = f"read_parquet(getvariable('files'), union_by_name = true, hive_partitioning = false) t({aliases})"
            of_folders = [f"getvariable('partitions')[{at + 1}][{_FILE} + 1]" for at in range(len(partitions))]
            selected = [*columns[: len(headers)], *of_folders, *columns[len(headers) :], f"{_BY_FILE} as {POSITION}"]
            self._adopt(connection.sql(f"select {', '.join(selected)} from {table}"), POSITION)

    def _copies(
        self, connection: duckdb.DuckDBPyConnection, paths: Sequence[Path], headers: Sequence[list[str]], spill: Path
    ) -> list[Path]:
        copies = [spill / f"{number}.parquet" for number in range(len(paths))]
        for path, own, copy in zip(paths, headers, copies, strict=True):
            progress.report(f"Parsing {path.name}")
            _copy_csv(connection, path, copy, own, headers[0])
        records = [pyarrow.parquet.read_metadata(copy).num_rows for copy in copies]
        # With blank lines, or line breaks in cells, a record's number does not tell its line.
        if [on_disk.count_lines(path) - 1 for path in paths] == records:
            self.place = "line"
        return copies

    def where(self, position: int) -> tuple[str, int | None]:
        file, row = divmod(position, 1 << _ROW_BITS)
        return self._parts[file], row + (2 if self.place == "line" else 1)

    def _sql(self, reading: Reading, name: str) -> str:
        if reading == "number" and name in self._parsed:
            return f"c{len(self.names) + self.names.index(name)}"
        return super()._sql(reading, name)


def _stored_columns(
    connection: duckdb.DuckDBPyConnection, paths: Sequence[Path], schemas: Sequence[pa.Schema]
) -> list[str]:
    """The Parquet files' columns, each file's cells read by that file's type."""
    files_by_type: dict[str, dict[str, list[int]]] = {header: {} for header in schemas[0].names}
    for number, (path, schema) in enumerate(zip(paths, schemas, strict=True)):
        types = connection.read_parquet(_literally(path), hive_partitioning=False).types
        for field, kind in zip(schema, types, strict=True):
            own_type = "double" if pa.types.is_float16(field.type) else kind.id  # as Arrow spells a float16
            files_by_type[field.name].setdefault(own_type, []).append(number)
    return [_as_stored(f"c{at}", files_by_type[header]) for at, header in enumerate(schemas[0].names)]


def _as_stored(column: str, files_by_type: Mapping[str, Sequence[int]]) -> str:
    """Parts of several types are joined as text, as in memory. Widened, a float32's 0.7 would fall below 0.7."""
    types = files_by_type.keys() - {"null"}
    if types <= _WHOLE | {"double"}:
        return f"{column}::double" if "double" in types else column
    cases = [
        f"when {_FILE} in {files_by_type[kind]} then regexp_replace({column}::{kind}::varchar, '[.]0$', '')"
        for kind in sorted(types & (_WHOLE | {"float", "double", "boolean"}))
    ]
    return f"case {' '.join(cases)} else {column}::varchar end" if cases and len(types) > 1 else column


def _trimmed(text: str) -> str:
    """With so many kinds of space, DuckDB's own trim takes six times as long."""
    return f"regexp_replace({text}, '^[{SPACES}]+|[{SPACES}]+$', '', 'g')"


def _as_number(text: str) -> str:
    """Trimming is slow, so it is kept for the cells that are no number without it."""
    cases = [
        f"when regexp_matches({each}, '{NUMBER}') then try_cast({each} as double)" for each in (text, _trimmed(text))
    ]
    return f"case {' '.join(cases)} end"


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
        records = cells.filter(" or ".join(f"#{number} is not null" for number in numbers))  # ",," is a blank line
        records.select(", ".join([*text, *parsed])).to_parquet(str(copy))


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
        connection.execute("set timezone = 'UTC'")  # for a part with no zone, among parts that have one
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
        message = " ".join(str(error).split("\n\n")[0].splitlines()[:3])[:400].rstrip(".")
        if any(sign in str(error) for sign in _SIGNS_OF_A_FULL_DISK):
            raise _no_room(message) from None
        if isinstance(error, duckdb.OutOfMemoryException):
            raise InputError(
                f"DuckDB ran out of memory on {name}. In Python, give `summarise` a relation from a connection with "
                "a higher memory_limit."
            ) from None
        raise InputError(f"DuckDB can't read {name}: {message}. {remedy}") from None


def _no_room(message: str) -> InputError:
    return InputError(
        f"The disk for temporary files is full, or can't be written to ({message}). "
        "Free some room, or name a folder on another disk in the environment variable TMPDIR."
    )
