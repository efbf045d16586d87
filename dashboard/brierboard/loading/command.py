"""The command that repeats an analysis, and the report that carries it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from brierboard.dataset.records import Records
from brierboard.errors import TooManyToCompare
from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.disclosure import Disclosure
from brierboard.evaluation.standings import Standings
from brierboard.evaluation.sums import Split
from brierboard.loading.flat_plan import flat_plan
from brierboard.loading.pipeline import Pipeline
from brierboard.loading.tables import side_files
from brierboard.plan import Plan
from brierboard.reading.source_file import SourceFile
from brierboard.shell import SHELLS, Shell, can_pass, quote
from brierboard.text import as_flags, flag_words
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
        plan=found.plan, setting=found.setting, scored=found.questions, records=records, with_records=with_records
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
    choices = flat_plan(analysis) or analysis.choices
    shown = _Inputs(disclosure.shown_plan(plan), disclosure.shown_plan(choices), analysis.files, analysis.engine)
    typed = commands(shown, "report", engine=analysis.engine, by=by, records=disclosure.with_records or None)
    if any(needs_plan(shown, shell) for shell in SHELLS):
        return Recipe(typed, shown.plan.to_toml())
    return Recipe(typed)


def needs_plan(analysis: Evaluated, shell: Shell = "posix") -> bool:
    """Whether some choice can't be a flag: it holds for one file alone, or the shell would change its value."""
    return "plan" in _flags(analysis, shell)


def command(analysis: Evaluated, verb: str = "score", shell: Shell = "posix", **options: object) -> str:
    """The command that repeats an analysis, in the folder that holds its files. `options` are the verb's own flags."""
    beside = side_files(analysis.files, analysis.choices)
    names = [file.name for file in analysis.files if file not in beside.values()]
    files = " ".join(quote(f"./{name}" if name.startswith("-") else name, shell) for name in names)
    return f"brierboard {verb} {files} {as_flags(_flags(analysis, shell) | options, shell)}".rstrip()


def commands(analysis: Evaluated, verb: str, **options: object) -> dict[str, str]:
    """Each distinct form of the command, by the shells that it is for."""
    shells_of: dict[str, list[str]] = {}
    for shell, title in SHELLS.items():
        shells_of.setdefault(command(analysis, verb, shell, **options), []).append(title)
    return {", or ".join(titles): typed for typed, titles in shells_of.items()}


def _flags(analysis: Evaluated, shell: Shell) -> dict[str, Any]:
    """Every choice that a flag can make in this shell, after the plan file if that is needed for the rest."""
    choices = (flat_plan(analysis) or analysis.choices).model_dump(exclude_defaults=True)
    choices |= {role: file.name for role, file in side_files(analysis.files, analysis.choices).items()}
    flags = {
        field: choice
        for field, choice in choices.items()
        if field != "sources" and all(can_pass(word, shell) for word in flag_words(field, choice))
    }
    return flags if flags == choices else {"plan": PLAN_FILE, **flags}
