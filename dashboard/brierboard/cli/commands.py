"""The commands and their own flags. The work is in `actions`, so that --help needs no numeric library."""

from pathlib import Path
from typing import Any

import click

from brierboard.cli.endings import ending_at_once_on_ctrl_c
from brierboard.cli.options import PlanCommand
from brierboard.plan.values import SCALES

_OUT: dict[str, Any] = {"type": click.Path(path_type=Path), "metavar": "OUT"}
_json = click.option("--json", "as_data", is_flag=True, help="Print strict JSON, unrounded.")
_engine = click.option(
    "--engine",
    type=click.Choice(["duckdb"], case_sensitive=False),
    help="Scan Parquet or clean CSV files, folders and globs of any size, in little memory.",
)
_by = click.option(
    "--by",
    multiple=True,
    metavar="COLUMN",
    help="Split by this column, or by two at once. Takes COLUMN:month and COLUMN:range too.",
)


def _run(action: str, values: dict[str, Any]) -> None:
    """Open the files, and hand them to the function of this name in `actions`."""
    with ending_at_once_on_ctrl_c():
        from brierboard.cli import actions, opening
    getattr(actions, action)(opening.inputs_of(values), **values)


@click.command(cls=PlanCommand)
@click.option("--port", type=click.IntRange(1, 65_535), help="Default: 8501, or the next that is free.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--keep-nothing", is_flag=True, help="Write nothing to disk, so work ends with the server.")
def app(**values: Any) -> None:
    """Open the dashboard, with FILES in its workspace."""
    _run("app", values)


@click.command(cls=PlanCommand)
@_by
@click.option("--table", **_OUT, help="Write the scores and calibration, with intervals, as .csv, .md or .tex.")
@click.option("--ledger", **_OUT, help="Write a CSV row for each record and forecast.")
@click.option("--save-plan", **_OUT, help="Write the plan, with its guesses filled in.")
@click.option("--save", **_OUT, help="Write the whole inputs and the plan as one file; with --engine, a summary.")
@click.option("--records", is_flag=True, help="Include the mistakes' ids and cells in a summary.")
@click.option("--mapping", **_OUT, help="Write the recalibration's mapping as JSON.")
@click.option("--weak-spots", is_flag=True, help="With --json: add where the runner-up, or --candidate, loses most.")
@click.option("--horizons", is_flag=True, help="With --json: add the scores at several distances from the deadline.")
@_engine
@_json
def score(**values: Any) -> None:
    """Print the leaderboard, comparisons and findings."""
    _run("score", values)


@click.command(cls=PlanCommand)
@click.option("--bins", type=int, default=10, metavar="N", help="Default: 10.")
@click.option("--binning", type=click.Choice(["width", "count"]), default="width", help="Equal widths, or counts.")
@_by
@_engine
@_json
def reliability(**values: Any) -> None:
    """Print reliability bins, the isotonic curve, slope and intercept."""
    _run("reliability", values)


@click.command(cls=PlanCommand)
@click.option("--top", type=int, default=20, metavar="N", help="How many to list. Default: 20.")
@click.option("--against", metavar="NAME", help="List what --candidate broke that this forecast had right.")
@click.option("--fixed", is_flag=True, help="With --against: list what it fixed instead.")
@_by
@_engine
@_json
def mistakes(**values: Any) -> None:
    """Print the most confident mistakes, or what a new forecast broke."""
    _run("mistakes", values)


@click.command(cls=PlanCommand)
@click.option("--top", type=click.IntRange(1), default=50, metavar="N", help="How many to print. Default: 50.")
@click.option("--table", **_OUT, help="Write everyone's standing as CSV.")
@_json
def standings(**values: Any) -> None:
    """Rank forecasters who answered different questions."""
    _run("standings", values)


@click.command(cls=PlanCommand)
@_engine
@_json
def check(**values: Any) -> None:
    """Check --candidate against criteria; exit 1 if one is unmet."""
    _run("check", values)


@click.command(cls=PlanCommand)
@click.option("-o", "--output", required=True, **_OUT, help="The HTML file to write.")
@_by
@click.option("--records/--no-records", help="Include the mistakes' ids and cells. By default they are left out.")
@_engine
@_json
def report(**values: Any) -> None:
    """Write one self-contained HTML page."""
    _run("report", values)


@click.command()
@click.argument("mapping")
@click.argument("file")
@click.option("-o", "--output", required=True, **_OUT, help="The CSV file to write.")
@click.option("--name", metavar="NAME", help="Apply only this forecast's mapping.")
@click.option("--forecast", multiple=True, metavar="COLUMN*", help="Its column in FILE, or its classes' in order.")
@click.option("--scale", multiple=True, type=click.Choice(SCALES), help="Default: the one that it was fitted on.")
@click.option("--na", multiple=True, metavar="VALUE*", help='A value that stands for "missing".')
@click.option("--sheet", metavar="NAME", help="The sheet to read from a workbook.")
@click.option("--header-line", type=int, metavar="N", help="The header is on this line.")
def apply(**values: Any) -> None:
    """Copy FILE, which needs no outcomes, and add the columns that MAPPING recalibrates."""
    with ending_at_once_on_ctrl_c():
        from brierboard.cli import actions
    actions.apply(**values)


COMMANDS: dict[str, click.Command] = {
    str(command.name): command for command in (app, score, reliability, mistakes, standings, check, report, apply)
}
