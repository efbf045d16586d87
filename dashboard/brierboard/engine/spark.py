"""Spark as the engine, for a DataFrame or for Parquet files. The session is never stopped here."""

import os
import re
import shutil
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import narwhals as nw
import pyarrow as pa
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession

from brierboard.common.caching import memo
from brierboard.common.text import quoted
from brierboard.engine import files as on_disk
from brierboard.engine.cells import distinct_cells
from brierboard.engine.source import ISO_DATE, NUMBER, POSITION, SPACES, ZONED_TIME, Frame, Reading, Source
from brierboard.errors import InputError
from brierboard.reading.values.nfc import nfc

_NAIVE_MICROS = "timestampdiff(microsecond, timestamp_ntz '1970-01-01 00:00:00', try_cast({} as timestamp_ntz))"
# Text with nothing but Latin, Greek and Cyrillic letters, kana, common Han and whole Hangul syllables is in NFC.
_MAY_NOT_BE_NFC = r"[^\x00-\u02ff\u0388-\u0482\u3041-\u3096\u30a0-\u30ff\u4e00-\u9fff\uac00-\ud7a3]"
_MOST_RESPELLED = 200  # each is a branch in every query


class SparkTable(Source):
    """A Spark DataFrame. Its rows have no numbers, so only an id can name a record."""

    engine = "spark"

    def __init__(self, frame: DataFrame, name: str = "table", opaque: Collection[str] = ()) -> None:
        if frame.isStreaming:
            raise InputError("A streaming DataFrame has no end, so it can't be scored. Read it as a batch.")
        intervals = {header for header, kind in frame.dtypes if "interval" in kind}  # Arrow can't carry them all
        super().__init__(name, frame.columns, opaque={*opaque, *intervals})
        columns = [
            f"cast(c{at} as string) as c{at}" if header in intervals or kind == "void" else f"c{at}"
            for at, (header, kind) in enumerate(frame.dtypes)
        ]
        self._rows = frame.toDF(*map(self.alias, self.names)).selectExpr(*columns)
        self._types = dict(self._rows.dtypes)
        self._schema = nw.from_native(self._rows).collect_schema()

    def where(self, position: int) -> tuple[str, int | None]:
        return self.name, None

    def read(self, name: str, reading: Reading) -> nw.Expr:
        cells = super().read(name, reading)
        if reading == "text" and self.kind(name) == nw.String and (respelled := self._respelled(name)):
            return nw.coalesce(*(nw.when(cells == nw.lit(old)).then(nw.lit(new)) for old, new in respelled), cells)
        return cells

    @memo()
    def _respelled(self, name: str) -> list[tuple[str, str]]:
        """Each cell that is not in NFC, and that form of it. Spark has no function that gives it."""
        cells = distinct_cells(self, name, Source.read(self, name, "text").str.contains(_MAY_NOT_BE_NFC))
        respelled = [(cell, nfc(cell)) for cell in map(str.strip, cells.to_pylist()) if nfc(cell) != cell]
        if len(respelled) > _MOST_RESPELLED:
            raise InputError(
                f"{self.name}, column {quoted(name)}: over {_MOST_RESPELLED:,} different cells, such as "
                f"{quoted(respelled[0][0])}, store their accents in a form that Spark can't match with the usual "
                "one. Put the column into Unicode's NFC form, or use DuckDB, which does that itself."
            )
        return respelled

    def _sql(self, reading: Reading, name: str) -> str:
        column = self.alias(name)
        kind = self.kind(name)
        if reading == "text":
            return f"coalesce(btrim(cast({column} as string), '{SPACES}'), '')"
        if reading == "month":
            day = f"date_from_unix_date(cast(floor({self._sql('micros', name)} / 864e8) as int))"
            return f"(year({day}) - 1970) * 12 + month({day}) - 1"
        if reading == "number":
            if kind.is_integer() or kind == nw.Float64:
                return f"cast({column} as double)"
            if kind.is_numeric():
                return f"cast(cast({column} as string) as double)"  # a float32's 0.1 means 0.1, not 0.10000000149
            text = self._sql("text", name)
            return f"case when {text} rlike '{NUMBER}' then try_cast({text} as double) end"
        if self._types[column] == "timestamp":
            return f"unix_micros({column})"
        if kind in (nw.Datetime, nw.Date):
            return _NAIVE_MICROS.format(column)
        text = self._sql("text", name)
        return (
            f"case when not {text} rlike '{ISO_DATE}' then null "
            f"when {text} rlike '{ZONED_TIME}' then unix_micros(try_cast({text} as timestamp)) "
            f"else {_NAIVE_MICROS.format(text)} end"
        )

    def _frame(self, readings: Mapping[str, str], *, located: bool) -> Frame:
        added = {**readings, POSITION: "monotonically_increasing_id()"} if located else readings
        frame: Frame = nw.from_native(self._rows.selectExpr("*", *(f"{sql} as {to}" for to, sql in added.items())))
        return frame

    def _collect(self, frame: Frame) -> pa.Table:
        try:
            return frame.to_native().toArrow()
        except Exception as error:
            raise _plain(error, self.name) from error.__cause__


def read_parquet(given: Sequence[on_disk.PathLike]) -> SparkTable:
    """Files that every executor sees under the same path, on the running session or else on a new one."""
    _require_java()
    paths = on_disk.find_files(given)
    names = on_disk.short_names(paths)
    if others := [path for path in paths if not on_disk.is_parquet(path)]:
        raise InputError(f"{others[0]} is not a Parquet file. Read it with Spark yourself, and give the DataFrame.")
    schemas = [on_disk.parquet_schema(path) for path in paths]
    on_disk.require_same_columns(names, [schema.names for schema in schemas])
    partitions = on_disk.partitions(given, paths, schemas[0].names)
    reader = start_session({}).read.option("mergeSchema", "true")
    try:
        rows = reader.parquet(*(_literally(path.absolute()) for path in paths))
        if len(rows.inputFiles()) < len(paths):
            raise InputError("Spark passes over a file whose name starts with _ or a dot. Rename it.")
        rows = _with_partitions(rows, paths, partitions) if partitions else rows
        return SparkTable(rows, opaque=on_disk.opaque_headers(schemas))
    except Exception as error:
        raise _plain(error, "these files") from error.__cause__


def _with_partitions(rows: DataFrame, paths: Sequence[Path], partitions: Mapping[str, list[str]]) -> DataFrame:
    """Joined on by each row's file. Spark's own reading of the folders would make 7 of `site=007`."""
    headers = [*rows.columns, *partitions]
    rows = rows.select("*", rows.metadataColumn("_metadata")["file_path"])
    rows = rows.toDF(*(f"c{at}" for at in range(len(rows.columns) - 1)), "file")
    addresses = [row.file for row in rows.select("file").distinct().collect()]
    numbers = {path.resolve(): number for number, path in enumerate(paths)}
    order = [numbers[Path(url2pathname(urlparse(address).path)).resolve()] for address in addresses]
    cells = pa.table({f"key{at}": each for at, each in enumerate(partitions.values())}).take(pa.array(order, "int64"))
    by_file = rows.sparkSession.createDataFrame(cells.append_column("file", pa.array(addresses, "string")))
    return rows.join(by_file.hint("broadcast"), "file", "left").drop("file").toDF(*headers)


def start_session(settings: Mapping[str, str]) -> SparkSession:
    _require_java()
    builder = SparkSession.builder
    for key, value in settings.items():
        builder = builder.config(key, value)
    try:
        return builder.getOrCreate()
    except PySparkException as error:
        raise InputError(f"Spark did not start: {error} It needs Java 17 or newer.") from None


def _require_java() -> None:
    home = os.environ.get("JAVA_HOME")
    if not shutil.which("java", path=str(Path(home) / "bin") if home else None):
        raise InputError(
            "Spark needs Java 17 or newer, and there is none on the PATH or in JAVA_HOME. "
            "Install it, as with `apt install default-jre-headless`, or use DuckDB, which needs none."
        )


def _literally(path: Path) -> str:
    """Spark takes every path for a glob."""
    return re.sub(r"([][{}*?])", r"\\\1", path.as_posix())


def _plain(error: Exception, name: str) -> Exception:
    """A failed job comes as Py4J's error, or as one of Spark's own. Any other is our fault, and stays as it is."""
    if "No space left on device" in str(error):
        return InputError(
            "Spark's disk for temporary files is full. Free some room, or name another in spark.local.dir."
        )
    if "Failed merging schemas" in str(error):
        return InputError("A column's type differs among these files, which Spark can't join. Use DuckDB, which can.")
    if isinstance(error, PySparkException) or type(error).__module__.startswith("py4j"):
        return InputError(f"Spark could not scan {name}: {' '.join(str(error).splitlines()[:2])[:400]}")
    return error
