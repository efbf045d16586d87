"""What each command does: it evaluates its files, then prints or writes one part of the result."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from brierboard.cli import printing, terminal, waiting
from brierboard.cli.endings import FAILED_CHECK, clearing_up_when_terminated
from brierboard.cli.opening import Values
from brierboard.cli.printing import Block
from brierboard.cli.suggestion import suggesting
from brierboard.cli.writing import evaluate_or_save_plan, write_outputs
from brierboard.common.output import write_file
from brierboard.common.text import find_name
from brierboard.errors import InputError
from brierboard.evaluation.acceptance import check as check_criteria
from brierboard.evaluation.acceptance import gate_choices
from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.by_record.changes import find_release
from brierboard.evaluation.in_memory.results import require_ledger_analysis, require_records
from brierboard.evaluation.reliability import Binning
from brierboard.evaluation.sharing import as_json
from brierboard.evaluation.sharing.mappings import pick_mapping, read_mappings
from brierboard.evaluation.slicing.segments import as_split
from brierboard.evaluation.slicing.weak_spots import usual_pair
from brierboard.loading.applying import apply_mappings
from brierboard.loading.inputs import Inputs
from brierboard.loading.overwriting import Outputs, protect
from brierboard.loading.pipeline import Pipeline
from brierboard.plan import Plan
from brierboard.reading.formats.saved import is_summary
from brierboard.reading.source_file import SourceFile


def app(inputs: Inputs, *, port: int | None, no_browser: bool, keep_nothing: bool, **values: Any) -> None:
    from brierboard.ui.shell.server import serve_files

    serve_files(inputs.files, inputs.choices, port=port, open_browser=not no_browser, keep_nothing=keep_nothing)


def score(inputs: Inputs, *, by: tuple[str, ...], records: bool, as_data: bool, **values: Any) -> None:
    outputs = Outputs(
        table=values["table"],
        ledger=values["ledger"],
        plan=values["save_plan"],
        saved=values["save"],
        mapping=values["mapping"],
    )
    protect(inputs, outputs)
    if outputs.table:
        from brierboard.views.tables.validation import table_format

        table_format(outputs.table.suffix)
    if outputs.mapping and not inputs.choices.recalibrate:
        raise InputError("There is no mapping to write without a recalibration.", choices=["mapping", "recalibrate"])
    _refuse_with_engine(values, ledger=outputs.ledger)
    if (values["weak_spots"] or values["horizons"]) and not as_data:
        raise InputError("--weak-spots and --horizons add to the JSON. Add --json, or see them in the report.")
    make = as_json.score_data if as_data else terminal.score_blocks
    with waiting.shown(), _analysed(values, inputs, outputs) as analysis:
        result = _whole(make(analysis, as_split(by)))
        results = analysis.results
        if isinstance(result, dict) and values["weak_spots"]:
            pair = usual_pair(results, find_name(analysis.plan.candidate or "", results.lineup.forecasts))
            result["weak_spots"] = as_json.weak_spot_data(require_records(results), *pair)
        if isinstance(result, dict) and values["horizons"]:
            result["horizons"] = as_json.horizon_data(require_records(results))
        write_outputs(analysis, inputs, outputs, as_split(by), with_records=records)
    printing.show(result)


def reliability(
    inputs: Inputs, *, bins: int, binning: Binning, by: tuple[str, ...], as_data: bool, **values: Any
) -> None:
    make = as_json.reliability_data if as_data else terminal.reliability_blocks
    _answer(values, inputs, lambda analysis: make(analysis, bins, binning, as_split(by)))


def mistakes(
    inputs: Inputs, *, top: int, against: str | None, fixed: bool, by: tuple[str, ...], as_data: bool, **values: Any
) -> None:
    if against is None:
        if fixed or by:
            raise InputError(
                "--fixed and --by tell what changed between two forecasts. Name the old one with --against."
            )
        make = as_json.mistake_data if as_data else terminal.mistake_blocks
        _answer(values, inputs, lambda analysis: make(analysis, top))
        return
    _refuse_with_engine(values, against=against)
    tell = as_json.change_data if as_data else terminal.change_blocks

    def changed(analysis: Analysis) -> Any:
        whole = require_ledger_analysis(analysis)
        return tell(whole, find_release(whole, against), top, fixed=fixed, by=as_split(by))

    _answer(values, inputs, changed)


def standings(inputs: Inputs, *, top: int, table: Path | None, as_data: bool, **values: Any) -> None:
    from brierboard.views.tables.standings import standings_csv

    with waiting.shown():
        protect(inputs, Outputs(table=table))
        pipeline = Pipeline()
        with suggesting(inputs, pipeline):
            found = pipeline.standings(inputs.files, inputs.choices)
        result = _whole(as_json.standings_data(found) if as_data else terminal.standings_blocks(found, top))
        if table:
            write_file(table, [standings_csv(found)])
    printing.show(result)


def check(inputs: Inputs, *, as_data: bool, **values: Any) -> None:
    if not any(map(is_summary, inputs.files)):
        inputs = replace(inputs, choices=gate_choices(inputs.choices))
    analysis = _answer(values, inputs, as_json.check_data if as_data else terminal.check_blocks)
    if not check_criteria(analysis).passed:
        click.get_current_context().exit(FAILED_CHECK)


def report(inputs: Inputs, *, output: Path, by: tuple[str, ...], records: bool, as_data: bool, **values: Any) -> None:
    with waiting.shown():
        from brierboard.loading.command import report_of, report_page
        from brierboard.views.charts.renderer import obstacle

        protect(inputs, Outputs(report=output))
        if reason := obstacle():
            raise InputError(reason)
        if values["engine"]:
            with _analysed(values, inputs, Outputs()) as analysis:
                page = report_page(analysis, by=as_split(by), with_records=records)
        else:
            pipeline = Pipeline()
            with suggesting(inputs, pipeline):
                page = report_of(pipeline, inputs.files, inputs.choices, by=as_split(by), with_records=records)
        write_file(output, [page.encode()])
    printing.show({"format": as_json.FORMAT, "report": str(output)} if as_data else [f"Wrote {output}."])


def apply(mapping: str, file: str, output: Path, name: str | None, **choices: Any) -> None:
    if output.suffix.lower() not in ("", ".csv", ".txt"):
        raise InputError(f"The copy is a CSV file, so {output.name} would be misnamed. End its name in .csv.")
    with waiting.shown():
        paths = (Path(mapping).expanduser(), Path(file).expanduser())
        stored, table = (SourceFile.open(path, path.name) for path in paths)
        inputs = Inputs(files=[table], choices=Plan().changed(**choices), paths=paths)
        protect(inputs, Outputs(table=output))
        mappings = read_mappings(stored)
        applied = apply_mappings([pick_mapping(mappings, name)] if name else mappings, table, inputs.choices)
        write_file(output, [applied.csv])
    printing.show([f"Wrote {output}. {applied.summary}"])


def _answer(values: Values, inputs: Inputs, make: Callable[[Analysis], as_json.Data | Iterable[Block]]) -> Analysis:
    """Evaluate the files, and print what `make` gives: data for JSON, or blocks of text."""
    with waiting.shown(), _analysed(values, inputs, Outputs()) as analysis:
        result = _whole(make(analysis))
    printing.show(result)
    return analysis


@contextmanager
def _analysed(values: Values, inputs: Inputs, outputs: Outputs) -> Iterator[Analysis]:
    """The analysis, for use within a block: an engine scans the files as it is asked, and then clears up."""
    if not values["engine"]:
        pipeline = Pipeline()
        with suggesting(inputs, pipeline):
            analysis = evaluate_or_save_plan(pipeline, inputs, outputs)
        yield analysis
        return
    from brierboard.engine.analysis import analyse

    with clearing_up_when_terminated(), analyse(values["files"], inputs.choices) as analysis:
        yield analysis


def _refuse_with_engine(values: Values, **flags: object) -> None:
    for flag, given in flags.items():
        if values["engine"] and given:
            raise InputError(f"An engine can't follow --{flag}, which goes record by record. Drop one of the two.")


def _whole(made: as_json.Data | Iterable[Block]) -> as_json.Data | list[Block]:
    """All worked out, so that nothing is printed before an error."""
    return made if isinstance(made, dict) else list(made)
