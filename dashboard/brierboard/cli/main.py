"""The commands. Exit 0 on success, 1 for an unmet criterion, 2 for bad input, 3 for a fault of ours."""

import gc
import io
import os
import sys
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from brierboard.cli import terminal
from brierboard.cli.options import PlanCommand, typed_choices
from brierboard.errors import InputError, NothingToScore
from brierboard.evaluation import as_json
from brierboard.evaluation.acceptance import check as check_criteria
from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.inputs import gather
from brierboard.evaluation.pipeline import SIDE_FILES, Pipeline
from brierboard.ledger.export import ledger_csv
from brierboard.output import write_file
from brierboard.plan import Plan
from brierboard.reading.saved import save as saved_bytes
from brierboard.reading.source_file import SourceFile
from brierboard.version import __version__

_OUT: dict[str, Any] = {"type": click.Path(path_type=Path), "metavar": "OUT"}
_json = click.option("--json", "as_data", is_flag=True, help="Print strict JSON, unrounded.")
_by = click.option("--by", metavar="COLUMN", help="Scores by segment. Takes COLUMN:month and COLUMN:range too.")


class _Commands(click.Group):
    command_class = PlanCommand

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """`brierboard` and `brierboard FILE` open the dashboard; a mistyped command is still an error."""
        first = args[0] if args else "-"
        is_own = first in (*self.commands, "--help", "-h", "--version")
        opens_app = not is_own and (first.startswith("-") or "." in first or Path(first).exists())
        return super().parse_args(ctx, ["app", *args] if opens_app else args)

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")
        try:
            return super().invoke(ctx)
        except InputError as error:
            click.echo(terminal.printable(str(error)), err=True)
            ctx.exit(2)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except Exception as error:  # Python would exit with 1, which a pipeline takes for an unmet criterion
            frame = traceback.extract_tb(error.__traceback__)[-1]
            place = f"{Path(frame.filename).name}:{frame.lineno}"
            click.echo(terminal.printable(f"Brierboard failed at {place} with {error!r}. Please report it."), err=True)
            ctx.exit(3)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="brierboard")
def main() -> None:
    """How good are your probability forecasts, really? With no command, opens the dashboard."""


@main.command()
@click.option("--port", type=click.IntRange(1, 65_535), help="Default: 8501, or the next that is free.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def app(port: int | None, no_browser: bool, **values: Any) -> None:
    """Open the dashboard, with FILES in its workspace."""
    from brierboard.ui.server import serve

    serve(*_gather(values), port=port, open_browser=not no_browser)


@main.command()
@_by
@click.option("--ledger", "ledger_path", **_OUT, help="Write a CSV row for each record and forecast.")
@click.option("--save-plan", **_OUT, help="Write the plan, with its guesses filled in.")
@click.option("--save", **_OUT, help="Write the inputs and the plan as one .brierboard file.")
@click.option("--mapping", **_OUT, help="Write the recalibration's mapping as JSON.")
@_json
def score(by: str | None, as_data: bool, **values: Any) -> None:
    """Print the leaderboard, comparisons and findings."""
    files, choices = _gather(values)
    outputs = {name: values[name] for name in ("ledger_path", "save_plan", "save", "mapping") if values[name]}
    _protect(files, outputs.values())
    if "mapping" in outputs and not choices.recalibrate:
        raise InputError("There is no mapping to write (--mapping) without a recalibration. Add --recalibrate.")

    def evaluate() -> Analysis:
        pipeline = Pipeline()
        try:
            return pipeline.run(files, choices)
        except NothingToScore as error:
            if "save_plan" not in outputs:
                raise
            # Rules can be fixed before any outcome is in.
            _save_plan(outputs["save_plan"], pipeline.read(files, choices).understanding.complete(choices), files)
            raise InputError(f"{error}\nThe plan was saved all the same, as {outputs['save_plan']}.") from None

    with terminal.progress():
        analysis = evaluate()
        result = as_json.score_data(analysis, by) if as_data else list(terminal.score_blocks(analysis, by))
        _write(analysis, outputs)
    _print(result)


@main.command()
@click.option("--bins", type=int, default=10, metavar="N", help="Default: 10.")
@click.option("--binning", type=click.Choice(["width", "count"]), default="width", help="Equal widths, or counts.")
@_json
def reliability(bins: int, binning: str, as_data: bool, **values: Any) -> None:
    """Print reliability bins, the isotonic curve, slope and intercept."""
    _answer(values, as_json.reliability_data if as_data else terminal.reliability_blocks, bins, binning)


@main.command()
@click.option("--top", type=int, default=20, metavar="N", help="How many to list. Default: 20.")
@_json
def mistakes(top: int, as_data: bool, **values: Any) -> None:
    """Print the most confident mistakes."""
    _answer(values, as_json.mistake_data if as_data else terminal.mistake_blocks, top)


@main.command()
@_json
def check(as_data: bool, **values: Any) -> None:
    """Check --candidate against criteria; exit 1 if one is unmet."""
    analysis = _answer(values, as_json.check_data if as_data else terminal.check_blocks)
    click.get_current_context().exit(0 if check_criteria(analysis).passed else 1)


@main.command()
@click.option("-o", "--output", required=True, **_OUT, help="The HTML file to write.")
@_by
@click.option("--no-records", is_flag=True, help="Leave out ids and record-level text, for sharing.")
@_json
def report(output: Path, by: str | None, no_records: bool, as_data: bool, **values: Any) -> None:
    """Write one self-contained HTML page."""
    with terminal.progress():
        from brierboard.views.report import report as render

        files, choices = _gather(values)
        _protect(files, [output])
        write_file(output, [render(Pipeline().run(files, choices), by=by, with_records=not no_records).encode()])
    _print({"format": as_json.FORMAT, "report": str(output)} if as_data else [f"Wrote {output}."])


def _gather(values: dict[str, Any]) -> tuple[list[SourceFile], Plan]:
    return gather(values["files"], values["plan"], typed_choices(values))


def _answer(values: dict[str, Any], make: Callable[..., Any], *options: Any) -> Analysis:
    with terminal.progress():
        analysis = Pipeline().run(*_gather(values))
        made = make(analysis, *options)
        result = made if isinstance(made, dict) else list(made)
    _print(result)
    return analysis


def _print(result: as_json.Data | list[terminal.Block]) -> None:
    if isinstance(result, dict):
        click.echo(as_json.dumps(result))
    else:
        terminal.show(result)


def _protect(files: list[SourceFile], outputs: Iterable[Path]) -> None:
    taken = {file.content.resolve(): "an input" for file in files if isinstance(file.content, Path)}
    for path in outputs:
        if path.resolve() in taken:
            raise InputError(f"{path} is also {taken[path.resolve()]}. Choose another name to write to.")
        taken[path.resolve()] = "another output"


def _write(analysis: Analysis, outputs: dict[str, Path]) -> None:
    if "ledger_path" in outputs:
        write_file(outputs["ledger_path"], ledger_csv(analysis.ledger))
    if "save" in outputs:
        write_file(outputs["save"], [saved_bytes(analysis.files, analysis.plan)])
    if "mapping" in outputs:
        write_file(outputs["mapping"], [as_json.dumps(as_json.mapping_data(analysis.ledger)).encode()])
    if "save_plan" in outputs:
        _save_plan(outputs["save_plan"], analysis.plan, analysis.files)


def _save_plan(path: Path, plan: Plan, files: Iterable[SourceFile]) -> None:
    """A plan names its training and calibration files from its own folder."""
    places = {file.name: file.content for file in files if isinstance(file.content, Path)}
    beside = {role: places[name] for role in SIDE_FILES if (name := getattr(plan, role)) in places}
    relative = {role: _seen_from(path.absolute().parent, place) for role, place in beside.items()}
    write_file(path, [plan.changed(**relative).to_toml().encode()])


def _seen_from(folder: Path, file: Path) -> str:
    try:
        return Path(os.path.relpath(file, folder)).as_posix()
    except ValueError:  # no relative path leads to another Windows drive
        return file.as_posix()


def run() -> None:
    gc.freeze()  # the libraries' objects live to the end, so no collection need walk them, nor the one at exit
    main(prog_name="brierboard")
