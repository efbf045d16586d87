"""The way in: files, a DuckDB relation or a Spark DataFrame, and the user's choices, to an Analysis."""

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from brierboard.engine.choices import unsupported
from brierboard.errors import InputError, refuse
from brierboard.evaluation.analysis import Analysis
from brierboard.loading.pipeline import check_pairs
from brierboard.plan import Plan

if TYPE_CHECKING:
    from brierboard.engine.source import Source


@contextmanager
def analyse(source: Any, choices: Plan, *, on_scan: Callable[[str], object] | None = None) -> Iterator[Analysis]:
    """`source` is a path, a folder, a glob, a list of those, a DuckDB relation or a Spark DataFrame.

    Some sums are worked out only when asked for, so use the analysis within the block. Leaving it removes whatever
    was spilled to disk. `on_scan` is told what each scan is for, before it starts.
    """
    refuse(unsupported(choices))
    check_pairs(choices)
    with _opened(source) as table:
        from brierboard.engine.build import build_results  # needs narwhals, which comes with either extra

        if on_scan:
            table.on_scan = on_scan
        results = build_results(table, choices)
        yield Analysis(results, results.rules.first.plan, choices, table.files, engine=table.engine)


def _opened(source: Any) -> AbstractContextManager["Source"]:
    library = type(source).__module__.lstrip("_").partition(".")[0]
    if library == "pyspark" and type(source).__name__ == "DataFrame":
        _require("pyspark", "spark")
        from brierboard.engine.spark import SparkTable

        return nullcontext(SparkTable(source))
    paths = list(source) if isinstance(source, list | tuple) else [source]
    is_relation = type(source).__name__ == "DuckDBPyRelation"
    if not is_relation and not all(isinstance(path, str | os.PathLike) for path in paths):
        raise InputError(
            f"A {library} {type(source).__name__} can't be summarised. Give paths, a DuckDB relation or a Spark "
            "DataFrame. For a table in memory, use `evaluate`."
        )
    _require("duckdb", "duckdb")
    from brierboard.engine.duck import Relation, open_files

    return nullcontext(Relation(source)) if is_relation else open_files(paths)


def _require(module: str, extra: str) -> None:
    for each in (module, "narwhals"):
        if find_spec(each) is None:
            raise InputError(
                f'This engine needs {each}, which is not installed. Add it with: pip install "brierboard[{extra}]"'
            )
