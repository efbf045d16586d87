"""The command that repeats an analysis, and the report that carries it."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from brierboard.common.text import as_flags, printable
from brierboard.dataset.records import Records
from brierboard.errors import TooManyToCompare
from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.sharing.disclosure import Disclosure
from brierboard.evaluation.standings import Standings
from brierboard.evaluation.sums import Split
from brierboard.loading.pipeline import Pipeline
from brierboard.loading.tables import side_files
from brierboard.plan import FILE_KEYS, Plan
from brierboard.reading.source_file import SourceFile
from brierboard.views.recipe import Evaluated, Recipe

PLAN_FILE = "plan.toml"


def report_page(analysis: Analysis, *, by: Split | None = None, with_records: bool = False) -> str:
    """The HTML report, ending with the command that writes it again."""
    from brierboard.views.report import report  # the charts are slow to import

    has_no_path = analysis.engine and not all(file.size for file in analysis.files)  # a program gave the table
    disclosure = Disclosure.of(analysis.results, with_records=with_records)
    again = None if has_no_path else recipe(analysis, disclosure, by)
    return report(analysis, again, by=by, with_records=with_records)


@dataclass(frozen=True, eq=False)
class _Inputs:
    """What a report was made from."""

    plan: Plan
    choices: Plan
    files: tuple[SourceFile, ...]
    engine: str | None = None


def standings_page(
    found: Standings, records: Records, files: Sequence[SourceFile], choices: Plan, *, with_records: bool
) -> str:
    """The HTML report of the standings alone."""
    from brierboard.views.report import standings_report

    inputs = _Inputs(found.plan, choices, tuple(files))
    disclosure = Disclosure(
        plan=found.plan, data=found.data, scored=found.questions, records=records, with_records=with_records
    )
    return standings_report(found, inputs, recipe(inputs, disclosure), disclosure)


def report_of(
    pipeline: Pipeline,
    files: Sequence[SourceFile],
    choices: Plan,
    *,
    by: Split | None = None,
    with_records: bool = False,
) -> str:
    """The HTML report of these files. Where there are too many forecasters to compare, it is of their standings."""
    try:
        analysis = pipeline.run(files, choices)
    except TooManyToCompare:
        if by:
            raise
        records = pipeline.dataset(pipeline.read(files, choices), choices).records
        return standings_page(pipeline.standings(files, choices), records, files, choices, with_records=with_records)
    return report_page(analysis, by=by, with_records=with_records)


def recipe(analysis: Evaluated, disclosure: Disclosure, by: Split | None = None) -> Recipe:
    """What it takes to write a report again, as far as it may be handed on."""
    plan = analysis.plan.changed(no=analysis.choices.no)  # the values that were taken for NO are the file's cells
    choices = disclosure.shown_plan(analysis.choices)
    shown = _Inputs(disclosure.shown_plan(plan), choices, analysis.files, analysis.engine)
    typed = command(shown, "report", engine=analysis.engine, by=by, records=disclosure.with_records or None)
    return Recipe(typed, shown.plan.to_toml() if needs_plan(shown) else None)


def needs_plan(analysis: Evaluated) -> bool:
    """Whether some choice can't be a flag."""
    return _as_flags(analysis) is None


def command(analysis: Evaluated, verb: str = "score", **options: object) -> str:
    """The command that repeats an analysis, in the folder that holds its files. `options` are the verb's own flags."""
    beside = side_files(analysis.files, analysis.choices)
    names = [file.name for file in analysis.files if file not in beside.values()]
    files = shlex.join(f"./{name}" if name.startswith("-") else name for name in names)
    flags = _as_flags(analysis)
    choices = ({"plan": PLAN_FILE} if flags is None else flags) | {role: file.name for role, file in beside.items()}
    return f"brierboard {verb} {files} {as_flags(choices | options)}".rstrip()


def _as_flags(analysis: Evaluated) -> dict[str, Any] | None:
    """The choices as flags. A flag applies to every file, so a file's own choices can be flags only if it is alone."""
    choices = analysis.choices.model_dump(exclude={"confirmed_labels"}, exclude_defaults=True)
    sources = [{key: value for key, value in each.items() if key != "file"} for each in choices.pop("sources", ())]
    if any(sources):
        reach_others = {"sheet", "header_line", "date_order"} if len(analysis.files) > 1 else set()  # side files
        if len(analysis.plan.sources) > 1 or not sources[0].keys() <= set(FILE_KEYS) - reach_others:
            return None
        own = {key: value or "" if isinstance(value, tuple) else value for key, value in sources[0].items()}
        both = {key: (*own[key], *choices[key]) for key in ("na", "scale") if key in own and key in choices}
        choices = own | choices | both
    typed = as_flags(choices)
    return choices if printable(typed) == typed and "\n" not in typed else None
