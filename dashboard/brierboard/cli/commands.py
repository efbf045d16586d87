"""The commands: each evaluates its files, then prints or writes one part of the result."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from brierboard.cli import printing, terminal
from brierboard.cli.endings import FAILED_CHECK
from brierboard.cli.options import PlanCommand, typed_inputs
from brierboard.errors import InputError, NothingToScore
from brierboard.evaluation import as_json
from brierboard.evaluation.acceptance import check as check_criteria
from brierboard.evaluation.analysis import Analysis
from brierboard.loading.command import report_page
from brierboard.loading.inputs import Inputs
from brierboard.loading.overwriting import Outputs, protect
from brierboard.loading.pipeline import SIDE_FILES, Pipeline
from brierboard.output import write_file
from brierboard.plan import Plan
from brierboard.reading.saved import save as saved_bytes
from brierboard.views.record_lists import ledger_csv

_OUT: dict[str, Any] = {"type": click.Path(path_type=Path), "metavar": "OUT"}
_json = click.option("--json", "as_data", is_flag=True, help="Print strict JSON, unrounded.")
_by = click.option("--by", metavar="COLUMN", help="Scores by segment. Takes COLUMN:month and COLUMN:range too.")


@click.command(cls=PlanCommand)
@click.option("--port", type=click.IntRange(1, 65_535), help="Default: 8501, or the next that is free.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def app(port: int | None, no_browser: bool, **values: Any) -> None:
    """Open the dashboard, with FILES in its workspace."""
    from brierboard.ui.server import serve

    inputs = typed_inputs(values)
    serve(inputs.files, inputs.choices, port=port, open_browser=not no_browser)


@click.command(cls=PlanCommand)
@_by
@click.option("--ledger", **_OUT, help="Write a CSV row for each record and forecast.")
@click.option("--save-plan", **_OUT, help="Write the plan, with its guesses filled in.")
@click.option("--save", **_OUT, help="Write the inputs and the plan as one .brierboard file.")
@click.option("--mapping", **_OUT, help="Write the recalibration's mapping as JSON.")
@_json
def score(by: str | None, as_data: bool, **values: Any) -> None:
    """Print the leaderboard, comparisons and findings."""
    inputs = typed_inputs(values)
    outputs = Outputs(
        ledger=values["ledger"], plan=values["save_plan"], saved=values["save"], mapping=values["mapping"]
    )
    protect(inputs, outputs)
    if outputs.mapping and not inputs.choices.recalibrate:
        raise InputError("There is no mapping to write (--mapping) without a recalibration. Add --recalibrate.")
    with printing.progress():
        analysis = _evaluate_or_save_plan(inputs, outputs)
        result = as_json.score_data(analysis, by) if as_data else list(terminal.score_blocks(analysis, by))
        _write(analysis, inputs, outputs)
    printing.show(result)


@click.command(cls=PlanCommand)
@click.option("--bins", type=int, default=10, metavar="N", help="Default: 10.")
@click.option("--binning", type=click.Choice(["width", "count"]), default="width", help="Equal widths, or counts.")
@_json
def reliability(bins: int, binning: str, as_data: bool, **values: Any) -> None:
    """Print reliability bins, the isotonic curve, slope and intercept."""
    _answer(values, as_json.reliability_data if as_data else terminal.reliability_blocks, bins, binning)


@click.command(cls=PlanCommand)
@click.option("--top", type=int, default=20, metavar="N", help="How many to list. Default: 20.")
@_json
def mistakes(top: int, as_data: bool, **values: Any) -> None:
    """Print the most confident mistakes."""
    _answer(values, as_json.mistake_data if as_data else terminal.mistake_blocks, top)


@click.command(cls=PlanCommand)
@_json
def check(as_data: bool, **values: Any) -> None:
    """Check --candidate against criteria; exit 1 if one is unmet."""
    analysis = _answer(values, as_json.check_data if as_data else terminal.check_blocks)
    if not check_criteria(analysis).passed:
        click.get_current_context().exit(FAILED_CHECK)


@click.command(cls=PlanCommand)
@click.option("-o", "--output", required=True, **_OUT, help="The HTML file to write.")
@_by
@click.option("--no-records", is_flag=True, help="Leave out ids and record-level text, for sharing.")
@_json
def report(output: Path, by: str | None, no_records: bool, as_data: bool, **values: Any) -> None:
    """Write one self-contained HTML page."""
    with printing.progress():
        from brierboard.views.charts.renderer import obstacle

        inputs = typed_inputs(values)
        protect(inputs, Outputs(report=output))
        if reason := obstacle():
            raise InputError(reason)
        analysis = Pipeline().run(inputs.files, inputs.choices)
        write_file(output, [report_page(analysis, by=by, with_records=not no_records).encode()])
    printing.show({"format": as_json.FORMAT, "report": str(output)} if as_data else [f"Wrote {output}."])


COMMANDS: dict[str, click.Command] = {
    str(command.name): command for command in (app, score, reliability, mistakes, check, report)
}


def _answer(values: dict[str, Any], make: Callable[..., Any], *options: Any) -> Analysis:
    """Evaluate the files, and print what `make(analysis, *options)` gives: data for JSON, or blocks of text."""
    with printing.progress():
        inputs = typed_inputs(values)
        analysis = Pipeline().run(inputs.files, inputs.choices)
        made = make(analysis, *options)
        result = made if isinstance(made, dict) else list(made)
    printing.show(result)
    return analysis


def _evaluate_or_save_plan(inputs: Inputs, outputs: Outputs) -> Analysis:
    """The analysis. With nothing to score the plan is still saved, so that rules can be fixed before any outcome."""
    pipeline = Pipeline()
    try:
        return pipeline.run(inputs.files, inputs.choices)
    except NothingToScore as error:
        if outputs.plan is None:
            raise
        plan = pipeline.read(inputs.files, inputs.choices).understanding.complete(inputs.choices)
        protect(inputs, outputs, plan)
        _save_plan(outputs.plan, plan, inputs)
        raise InputError(f"{error}\nThe plan was saved all the same, as {outputs.plan}.") from None


def _write(analysis: Analysis, inputs: Inputs, outputs: Outputs) -> None:
    protect(inputs, outputs, analysis.plan)
    if outputs.ledger:
        write_file(outputs.ledger, ledger_csv(analysis.results))
    if outputs.saved:
        write_file(outputs.saved, [saved_bytes(analysis.files, analysis.plan)])
    if outputs.mapping:
        write_file(outputs.mapping, [as_json.dumps(as_json.mapping_data(analysis.results)).encode()])
    if outputs.plan:
        _save_plan(outputs.plan, analysis.plan, inputs)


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
