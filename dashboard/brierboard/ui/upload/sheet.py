"""The column sheet: how each column is read, with our questions beside the rows that they are about."""

from collections.abc import Sequence
from functools import partial
from html import escape

import pyarrow.compute as pc
import streamlit as st

from brierboard.common.text import counted, listed, short_names, shorten
from brierboard.intake.schema.binding import BoundFile
from brierboard.intake.schema.class_headers import set_of
from brierboard.intake.schema.model import Schema
from brierboard.loading.pipeline import Reading
from brierboard.plan import ReadingChoices, section_of
from brierboard.ui import static
from brierboard.ui.session import workspace
from brierboard.ui.upload import file_lines, pickers, rows, settings
from brierboard.ui.upload.rows import Question, Row
from brierboard.ui.widgets import controls, show
from brierboard.ui.widgets.keys import digest
from brierboard.workspace import sheet_edits
from brierboard.workspace.attempt import Notice
from brierboard.workspace.proposal import Proposal

_STYLE = static.text("sheet.css")
_MOST_QUESTIONS = 30
_MOST_UNFOLDED = 40


def headline(proposal: Proposal) -> str:
    """The page's answer while there is a question."""
    if proposal.attempt.error:
        return "Something needs settling before this can be scored."
    return "Check our reading, then score it."


def draw() -> None:
    """The sheet while there is a question or the visitor has it open, and otherwise the line that opens it."""
    space = workspace()
    proposal = space.proposal
    reading = proposal.attempt.reading
    st.html(f"<style>{_STYLE}</style>")
    if not (proposal.questions or (reading and space.view.get("sheet"))):
        if reading:
            _line(reading)
        return
    sections = rows.sections(reading) if reading else []
    questions = rows.questions(proposal)
    homes = {each: _home(each, sections) for each in questions[:_MOST_QUESTIONS]}
    with st.container(key="sheet", gap=None):
        for question in (each for each, home in homes.items() if home is None):
            with st.container(key=f"sheetrow_{_mark([question])}_{digest(question.doubt.text)}", gap="xsmall"):
                _question(question)
        if reading:
            for files in sections:
                _section(files, [each for each, home in homes.items() if home is files], reading.schema)
            pickers.scale_for_all(reading.schema)
            settings.draw(reading)
        settings.in_force()
        _bar(proposal, len(questions))


def _home(question: Question, sections: Sequence[list[BoundFile]]) -> list[BoundFile] | None:
    """The section with the columns that a question is about. One about the files as a whole stands above them all."""
    return next((files for files in sections if rows.doubted_columns(question.doubt, files)), None)


def _line(reading: Reading) -> None:
    with st.container(key="sheet_line", horizontal=True, vertical_alignment="center", wrap=False):
        st.html(f"<p class='bb'>{_in_brief(reading)}</p>")
        opening = partial(workspace().view.update, sheet=True)
        st.button("Columns", icon=":material/edit:", type="tertiary", on_click=opening)


def _in_brief(reading: Reading) -> str:
    """The main roles in one line of HTML."""
    dataset = workspace().proposal.attempt.dataset

    def holding(role: str) -> list[str]:
        return [name for file in reading.detection.files for name in file.names(role)]

    forecasts = list(dataset.forecasts) if dataset else holding("forecast")
    parts = {"Outcome": holding("outcome"), "forecasts": forecasts, "id": holding("id"), "time": holding("time")}
    return "; ".join(f"{title}: <b>{escape(_few(names, 4))}</b>" for title, names in parts.items() if names)


def _few(names: Sequence[str], most: int) -> str:
    names = list(dict.fromkeys(names))
    return listed(list(short_names(names[:most], 32).values()), most, total=len(names))


def _section(files: Sequence[BoundFile], questions: Sequence[Question], schema: Schema) -> None:
    """A file's rows. Of like files one is on show, and a change of role applies to them all."""
    space = workspace()
    names = [file.schema.name for file in files]
    file = _heading(files)
    titles = "".join(f"<span>{title}</span>" for title in ("Column", "Role", "Name or meaning", "Scale"))
    st.html(f"<div class='bb titles' aria-hidden='true'>{titles}</div>")
    doubted = {question: rows.doubted_columns(question.doubt, files) for question in questions}
    in_sight = {*space.view.get("in_sight", ()), *(name for columns in doubted.values() for name in columns)}
    for row in rows.rows(file, space.proposal.attempt, in_sight):
        own = [question for question in questions if doubted[question][0] in row.columns]
        look = _mark(own) if own else _weight(row)
        with st.container(key=f"sheetrow_{look}_{digest(names[0], row.columns[0])}", gap="xsmall"):
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                _row(names, file, row, schema)
            for question in own:
                with st.container(key=f"sheetquestion_{digest(question.doubt.text)}", gap="xxsmall"):
                    _question(question)


def _mark(questions: Sequence[Question]) -> str:
    return "error" if any(each.answer is None and each.doubt.severity == "error" for each in questions) else "doubt"


def _weight(row: Row) -> str:
    return "unused" if row.role in rows.UNUSED else "used"


def _heading(files: Sequence[BoundFile]) -> BoundFile:
    """A section's title. Returns the file that is on show."""
    by_name = {file.schema.name: file for file in files}
    with st.container(key=f"sheethead_{digest(min(by_name))}", horizontal=True, vertical_alignment="center"):
        name = min(by_name)
        if len(files) > 1:
            label = f"Which of {len(files)} like files to show"
            name = controls.one_of(label, f"shown_{name}", list(by_name), label_visibility="collapsed", width=320)
        file = by_name[name]
        table = file.table
        facts = [
            counted(table.rows, "row"),
            f"sheet {table.sheet}" if table.sheet else "",
            f"stacked from {len(table.parts)} files" if table.parts else "",
            f"read as {file.preset.title}" if file.preset else "",
            f"one of {len(files)} like files, which share their roles" if len(files) > 1 else "",
        ]
        title = "" if len(files) > 1 else f"<b>{escape(name)}</b>"
        st.html(f"<p class='bb'>{title}<span>{escape(' · '.join(filter(None, facts)))}</span></p>")
    return file


def _row(files: Sequence[str], file: BoundFile, row: Row, schema: Schema) -> None:
    columns = [file.table.columns[name] for name in row.columns]
    title = row.columns[0]
    if row.is_run:
        kind = {"": "other", "ignore": "ignored"}.get(row.role, "more forecast")
        title = f"{len(columns):,} {kind} columns"
    elif len(columns) > 1:
        title = f"{set_of(columns).stem or 'Classes'} ({len(columns):,} columns)"
    if len(columns) > 1:
        values = list(row.columns[:12])
    else:
        values = [shorten(value, 28) for value in pc.unique(columns[0].sample)[:6].to_pylist()]
    st.html(f"<p class='bb column'><b>{escape(title)}</b><span>{escape(', '.join(values) or 'Empty')}</span></p>")
    with st.container(
        key=f"sheetcells_{digest(files[0], row.columns[0])}", horizontal=True, gap="xsmall", vertical_alignment="center"
    ):
        if row.is_run:
            _unfolder(files[0], row)
        else:
            pickers.role(files, row)
            pickers.details(files, file, row, schema)


def _unfolder(file: str, row: Row) -> None:
    """A button that shows a run's columns or, for a very long run, a list to find one in."""
    in_sight = workspace().view.setdefault("in_sight", set())
    key = f"unfold_{file}_{row.columns[0]}"
    if len(row.columns) <= _MOST_UNFOLDED:
        st.button(
            "Show them",
            key=key,
            icon=":material/unfold_more:",
            type="tertiary",
            on_click=in_sight.update,
            args=(row.columns,),
        )
    else:
        style = {"placeholder": "Find one to show", "label_visibility": "collapsed", "width": pickers.CELL}
        controls.bound(st.selectbox, "Column to show", key, None, in_sight.add, options=row.columns, **style)


def _question(question: Question) -> None:
    """A doubt and its answers, with the one that the sheet follows selected."""
    doubt = question.doubt
    answer = question.answer
    texts = [each.text for each in (doubt, *question.alike)]
    labels = list(dict.fromkeys(each.label for each in doubt.answers if each.changes))
    st.html(f"<p class='bb question'>{escape(doubt.message)}</p>")
    if question.alike:
        files = [each.file for each in question.alike if each.file and each.file != doubt.file]
        show.quiet(f"The same goes for {_few(files, 3) or f'{len(question.alike):,} more'}.")
    if labels:
        controls.bound(
            st.radio,
            "Answer",
            f"question_{digest(doubt.text)}",
            answer.label if answer else None,
            lambda new: pickers.edit(sheet_edits.pick, texts, new),
            options=labels,
            index=None,
            format_func=show.literal,
            horizontal=True,
            label_visibility="collapsed",
        )
    if answer is None:
        file_lines.of_unread_file(doubt)


def _bar(proposal: Proposal, questions: int) -> None:
    """The one button, which stays in sight however long the sheet is."""
    space = workspace()
    with st.container(key="sheet_bar", horizontal=True, vertical_alignment="center", gap="small"):
        label = "Score it" if proposal.questions else "Done"
        st.button(label, key="score_it", type="primary", disabled=bool(proposal.attempt.error), on_click=_close)
        reading = proposal.attempt.reading
        brief = f"<span>{_in_brief(reading)}</span>" if reading and not proposal.attempt.error else ""
        st.html(f"<p class='bb status'>{_status(proposal, questions)}{brief}</p>")
        if space.is_behind:
            st.button("Back to the last results", type="tertiary", on_click=space.offer(space.shown.work))
        elif space.work.picks or section_of(space.choices, ReadingChoices):
            st.button("Forget my choices", type="tertiary", on_click=_reset)


def _status(proposal: Proposal, questions: int) -> str:
    if proposal.attempt.error:
        return "Settle what is marked first."
    if questions > _MOST_QUESTIONS:
        return f"Of {questions:,} questions, the first {_MOST_QUESTIONS} are marked. Each has our best answer."
    if questions:
        return f"{counted(questions, 'question is', 'questions are')} marked, with our best answer filled in."
    return "Each change is scored at once."


def _close() -> None:
    space = workspace()
    if space.proposal.questions or space.work.picks:
        space.edit(sheet_edits.confirm)
    space.view.update(sheet=False, in_sight=set(), scorings=space.view.get("scorings", 0) + 1)


def _reset() -> None:
    space = workspace()
    pickers.edit(sheet_edits.reset)
    space.notice = Notice("Your choices about reading the files are forgotten.")
