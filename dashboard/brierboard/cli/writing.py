"""The files that `score` writes beside its answer."""

import os
from pathlib import Path

from brierboard.common.output import write_file
from brierboard.errors import Doubt, InputError, NothingToScore
from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.in_memory.results import require_records
from brierboard.evaluation.sharing import as_json
from brierboard.evaluation.sharing.mappings import mappings_data, mappings_of
from brierboard.evaluation.sums import Split
from brierboard.loading.inputs import Inputs
from brierboard.loading.overwriting import Outputs, protect
from brierboard.loading.pipeline import Pipeline
from brierboard.loading.tables import SIDE_FILES
from brierboard.plan import Plan
from brierboard.reading.formats.saved import save as saved_bytes


def evaluate_or_save_plan(pipeline: Pipeline, inputs: Inputs, outputs: Outputs) -> Analysis:
    """The analysis. With nothing to score the plan is still saved, so that rules can be fixed before any outcome."""
    try:
        return pipeline.run(inputs.files, inputs.choices)
    except NothingToScore as error:
        if outputs.plan is None:
            raise
        plan = pipeline.read(inputs.files, inputs.choices).complete(inputs.choices)
        protect(inputs, outputs, plan)
        _save_plan(outputs.plan, plan, inputs)
        saved = Doubt(error.code, "note", f"The plan was saved all the same, as {outputs.plan}.")
        raise InputError.of(*error.doubts, saved) from None


def write_outputs(
    analysis: Analysis, inputs: Inputs, outputs: Outputs, by: Split | None, *, with_records: bool
) -> None:
    protect(inputs, outputs, analysis.plan)
    if outputs.table:
        from brierboard.views.tables.validation import validation_file

        write_file(outputs.table, [validation_file(analysis.results, outputs.table.suffix, by=by)])
    if outputs.ledger:
        from brierboard.views.record_lists import ledger_csv

        write_file(outputs.ledger, ledger_csv(require_records(analysis.results)))
    if outputs.saved:
        write_file(outputs.saved, [_saved(analysis, by, with_records)])
    if outputs.mapping:
        write_file(
            outputs.mapping, [as_json.dumps(mappings_data(mappings_of(require_records(analysis.results)))).encode()]
        )
    if outputs.plan:
        _save_plan(outputs.plan, analysis.plan, inputs)


def _saved(analysis: Analysis, by: Split | None, with_records: bool) -> bytes:
    if not analysis.engine:
        return saved_bytes(analysis.files, analysis.plan)
    from brierboard.loading.summary_file import summary_bytes  # Parquet is slow to import

    return summary_bytes(analysis, by, with_records=with_records)


def _save_plan(path: Path, plan: Plan, inputs: Inputs) -> None:
    """Write a plan, which names its training and calibration files from its own folder."""
    folder = path.expanduser().parent.resolve()  # from a linked folder, .. leads on from the link's target
    for role in SIDE_FILES:
        for file in inputs.files:
            if file.name == getattr(inputs.choices, role) and isinstance(file.content, Path):
                plan = plan.changed(**{role: _seen_from(folder, file.content.parent.resolve() / file.content.name)})
    write_file(path, [plan.to_toml().encode()])


def _seen_from(folder: Path, file: Path) -> str:
    try:
        return Path(os.path.relpath(file, folder)).as_posix()
    except ValueError:  # no relative path leads to another Windows drive
        return file.as_posix()
