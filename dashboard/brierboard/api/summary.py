"""`summarise`, and the Summary that it returns."""

import weakref
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Literal, Self, Unpack

from brierboard.api.evaluation import By, Evaluation, PathLike
from brierboard.common.output import write_file
from brierboard.engine.analysis import analyse
from brierboard.engine.choices import engine_inputs
from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.slicing.segments import as_split
from brierboard.loading.inputs import Inputs
from brierboard.loading.overwriting import Outputs, protect
from brierboard.loading.summary_file import summary_bytes
from brierboard.plan import Plan
from brierboard.plan.keywords import Choices


def summarise(
    source: Any,
    *,
    engine: Literal["duckdb", "spark"] = "duckdb",
    plan: Plan | PathLike | None = None,
    **choices: Unpack[Choices],
) -> "Summary":
    """Score a table of any size where it lies: a DuckDB relation, a Spark DataFrame, or paths, folders and globs.

    Paths are read by `engine`. Other keywords are `Plan` fields, and override `plan`. Raises `InputError` for bad
    input, and for a choice that an engine can't follow.
    """
    inputs = engine_inputs(source, plan, choices)
    with ExitStack() as stack:
        analysis = stack.enter_context(analyse(source, inputs.choices, engine=engine))
        return Summary(analysis, inputs, stack.pop_all())


class Summary(Evaluation):
    """The results of `summarise`. What would take every record, such as the ledger, raises `InputError`.

    Some parts scan the table when first asked for, so it must stay as it is. Temporary files are removed by `close`,
    on leaving a `with` block, or when the summary is dropped.
    """

    def __init__(self, analysis: Analysis, inputs: Inputs, held: ExitStack) -> None:
        super().__init__(analysis, inputs)
        self._release = weakref.finalize(self, held.close)

    def save(self, path: PathLike, *, by: By | None = None, records: bool = False) -> None:
        """Write the sums as one small file, which `evaluate` and the dashboard open.

        It holds the worst mistakes' figures. With `records` it holds their ids and cells too.
        """
        protect(self._inputs, Outputs(saved=Path(path)))
        write_file(Path(path), [summary_bytes(self._analysis, as_split(by), with_records=records)])

    def _to_show(self) -> bytes:
        return summary_bytes(self._analysis, None, with_records=True)

    def close(self) -> None:
        """Let go of the table. What has been worked out can still be read."""
        self._release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()
