"""The way in: files, a DuckDB relation or a Spark DataFrame, and the user's choices, to an Analysis."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from brierboard.common.text import quoted, quoted_list
from brierboard.engine.choices import unsupported
from brierboard.errors import InputError, open_doubts, refuse
from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.findings import questions
from brierboard.loading.pipeline import check_pairs
from brierboard.plan import Plan

if TYPE_CHECKING:
    from brierboard.engine.source import Source

_MODULES = {"duckdb": "duckdb", "spark": "pyspark"}  # by engine, which is also the name of its extra


@contextmanager
def analyse(source: Any, choices: Plan, *, engine: str = "duckdb") -> Iterator[Analysis]:
    """`source` is a path, a folder, a glob, a list of those, a DuckDB relation or a Spark DataFrame.

    Some sums are worked out only when asked for, so use the analysis within the block. Leaving it removes whatever
    was spilled to disk. `engine` reads paths.
    """
    refuse(unsupported(choices))
    check_pairs(choices)
    with _opened(source, engine) as table:
        from brierboard.engine.build import build_results  # needs narwhals, which comes with either extra

        results = build_results(table, choices)
        refuse(open_doubts(questions(results), choices.accept))
        yield Analysis(results, results.rules.first.plan, choices, table.files, engine=table.engine)


def _opened(source: Any, engine: str) -> AbstractContextManager["Source"]:
    if engine not in _MODULES:
        raise InputError(f"There is no engine {quoted(str(engine))}. Name {quoted_list(list(_MODULES), last='or')}.")
    library = type(source).__module__.lstrip("_").partition(".")[0]
    is_table = (library, type(source).__name__) in (("pyspark", "DataFrame"), ("duckdb", "DuckDBPyRelation"))
    paths = list(source) if isinstance(source, list | tuple) else [source]
    if is_table:
        engine = "spark" if library == "pyspark" else "duckdb"
    elif not all(isinstance(path, str | os.PathLike) for path in paths):
        raise InputError(
            f"A {library} {type(source).__name__} can't be summarised. Give paths, a DuckDB relation or a Spark "
            "DataFrame. For a table in memory, use `evaluate`."
        )
    _require_extra(engine)
    if engine == "spark":
        from brierboard.engine.spark import SparkTable, read_parquet

        return nullcontext(SparkTable(source) if is_table else read_parquet(paths))
    from brierboard.engine.duck import Relation, open_files

    return nullcontext(Relation(source)) if is_table else open_files(paths)


def _require_extra(engine: str) -> None:
    for module in (_MODULES[engine], "narwhals"):
        if find_spec(module) is None:
            raise InputError(
                f'This engine needs {module}, which is not installed. Add it with: pip install "brierboard[{engine}]"'
            )
