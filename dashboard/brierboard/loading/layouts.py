"""A plan's choices of sheet and header line, to and from the files that they apply to."""

from collections.abc import Sequence
from dataclasses import replace

from brierboard.errors import Answer, InputError
from brierboard.plan import Plan, Source
from brierboard.plan.roles import COLUMN_ROLES
from brierboard.reading.layout import EarlierHeader, Layout
from brierboard.reading.open_file import table_names
from brierboard.reading.source_file import SourceFile


def layout_of(file: SourceFile, files: Sequence[SourceFile], plan: Plan) -> Layout:
    """What the plan says about `file`, which is one of `files`. Its top level overrides its sources."""
    sheet = _sheet(file, plan) if file.may_be_workbook else None
    if plan.header_line or not any(source.header_line for source in plan.sources):
        return Layout(sheet, plan.header_line)
    sources = {source.file: source for source in plan.sources}
    own = {name: _source_of(name, file, sources) for name in table_names(file)}
    lines = {name: source.header_line for name, source in own.items() if source}
    earlier = () if all(own.values()) else _earlier_headers(files, sources)
    if not earlier:
        lines = {name: line for name, line in lines.items() if line}  # so that other edits don't read the file again
    return Layout(sheet, header_lines=tuple(lines.items()), earlier=earlier)


def for_one_file(error: InputError, file: SourceFile, plan: Plan) -> InputError:
    """The same question, with answers that change only the source of the file that it is about."""
    question = error.doubts[0]
    answers = [_in_source(answer, file.name, str(question.file), plan) for answer in question.answers]
    return InputError.of(replace(question, answers=tuple(answers)))


def _in_source(answer: Answer, file: str, table: str, plan: Plan) -> Answer:
    name = file if "sheet" in answer.changes else table  # one sheet is chosen for all the workbooks in a zip
    others = [source for source in plan.sources if source.file != name]
    # The roles of the columns go, because another sheet or header has other columns.
    sheet = next((source.sheet for source in plan.sources if source.file == name), None)
    source = {"file": name, **({"sheet": sheet} if sheet else {}), **answer.changes}
    return Answer(answer.label, {**dict.fromkeys(answer.changes), "sources": [*others, source]}, typed=answer.to_type)


def _sheet(file: SourceFile, plan: Plan) -> str | None:
    own = [source for source in plan.sources if source.file == file.name]
    sheets = {source.sheet for source in own or plan.sources if source.sheet}  # next month's file has another name
    return plan.sheet or (sheets.pop() if len(sheets) == 1 else None)


def _source_of(name: str, file: SourceFile, sources: dict[str, Source]) -> Source | None:
    return sources.get(f"{file.name}/{name}") or sources.get(name)


def _earlier_headers(files: Sequence[SourceFile], sources: dict[str, Source]) -> tuple[EarlierHeader, ...]:
    """The header lines of sources whose files are absent, for next month's files, which have other names."""
    present = [_source_of(name, file, sources) for file in files for name in table_names(file)]
    absent = [source for source in sources.values() if source not in present]
    headers = [EarlierHeader(source.header_line, _columns(source)) for source in absent if source.header_line]
    # A source that names no column fits any file, so it applies only where there is no other.
    return tuple(header for header in headers if header.columns or len(files) == len(absent) == 1)


def _columns(source: Source) -> tuple[str, ...]:
    names: list[str] = []
    for role in COLUMN_ROLES:
        value = getattr(source, role) or ()
        names += [value] if isinstance(value, str) else value
    return tuple(names)
