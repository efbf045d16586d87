"""Which of a Fatebook export's multiple-choice questions are classes, and the offer to score them.

Fatebook also has questions whose options can hold together. The export does not say which kind a question is.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from brierboard.common.text import counted, fold
from brierboard.errors import Answer, Doubt, InputError
from brierboard.intake.build.repeats import is_newest_first
from brierboard.intake.cells.probabilities import SLACK, read_probabilities
from brierboard.intake.records.stacking import stack
from brierboard.intake.schema.binding import ColumnRoles
from brierboard.intake.schema.presets import FATEBOOK, UNNAMED, recognise
from brierboard.plan import Source
from brierboard.reading.table import Column, Table

if TYPE_CHECKING:
    import pandas as pd

_OPTION = "Multiple choice option"
_ONE_MOMENT = np.timedelta64(1, "m")  # options that exclude each other are resolved together


def multiple_choice_offer(source: ColumnRoles) -> Iterator[Doubt]:
    """The offer to score the multiple-choice questions: a note, or a question where there is nothing else to score."""
    column = _unused_options(source)
    if column and (_texts(source.table, _OPTION) != "").all():
        yield Doubt(
            "option-rows",
            "question",
            f"{source.table.name} has only multiple-choice questions.",
            (_score_them(column),),
        )
    elif column:
        count = len(np.unique(_question_numbers(source.table)[_texts(source.table, _OPTION) != ""]))
        summary = (
            f"{counted(count, 'multiple-choice question is', 'multiple-choice questions are')} left out. They can be "
            "scored with the yes-or-no questions, which then count as two classes. The score then runs from 0 to 2."
        )
        yield Doubt("unscored-questions", "note", summary, (_score_them(column),))


def _unused_options(source: ColumnRoles) -> Column | None:
    column = source.table.find(_OPTION)
    is_unused = source.preset is FATEBOOK and not source.get("option")
    return column if is_unused and column and len(column.sample) else None


def _score_them(options: Column) -> Answer:
    return Answer("Score the multiple-choice questions", {"option": options.name})


def without_tags(table: Table, hints: Source) -> Table:
    """An export that is to be scored as classes, less the questions that are none. Any other table stays as it is."""
    column = table.find(_OPTION)
    if column is None or column is not table.find(hints.option) or recognise(table) is not FATEBOOK:
        return table
    if table.part_column:
        parts = [without_tags(part, hints) for part in table.parts]
        return stack(table.name, parts, table.part_column, table.remarks)
    edits = _edits(table, hints)
    keep = np.ones(table.rows, bool)
    first_rows: dict[str, list[int]] = defaultdict(list)
    for _, question in edits[edits.option != ""].groupby("question"):
        if reason := _why_not_classes(question):
            keep[question.index] = False
            first_rows[reason].append(question.index.min())
    remarks = [
        f"{table.name}: {counted(len(rows), 'question')} left out ({table.listed_lines(rows)}) for {reason}."
        for reason, rows in first_rows.items()
    ]
    if not keep.any():
        raise InputError(f"{table.name} has no question to score as classes. {' '.join(remarks)}")
    return _with_rows(table, np.flatnonzero(keep)).with_remarks("unscored-questions", remarks)


def _edits(table: Table, hints: Source) -> "pd.DataFrame":
    """The export's rows, oldest first, each under its number."""
    import pandas as pd

    roles = FATEBOOK.roles
    said = table.find(roles["forecast"][0])
    assert said is not None  # an export is recognised by this header
    questions = _question_numbers(table)
    made = _times(table, roles["time"], hints)
    edits = pd.DataFrame(
        {
            "question": questions,
            "forecaster": [fold(name or UNNAMED) for name in _texts(table, roles["model"])],
            "option": _texts(table, _OPTION),
            "p": read_probabilities(said, "probability", hints.na).values,
            "made": made,
            "resolution": _texts(table, roles["outcome"]),
            "resolved": _times(table, roles["resolved"], hints),
        }
    )
    if is_newest_first(questions, made.view(np.int64)):
        edits = edits[::-1]
    return edits.sort_values("made", kind="stable")


def _why_not_classes(edits: "pd.DataFrame") -> str | None:
    """What one question has that classes don't, if anything."""
    resolutions = edits.drop_duplicates("option").resolution.str.upper().tolist()
    is_partly_resolved = any(resolutions) and not all(resolutions)
    if resolutions.count("YES") > 1 or is_partly_resolved or edits.resolved.max() - edits.resolved.min() > _ONE_MOMENT:
        return "options that can hold together, which are tags and not classes"
    if edits.p.isna().any():
        return None  # the bad cell is reported when it is read
    last = edits.drop_duplicates(["forecaster", "option"], keep="last").groupby("forecaster").p
    if len(resolutions) < 2 or (last.size() < len(resolutions)).any() or (abs(last.sum() - 1) > SLACK).any():
        return "a last forecast that lacks an option or does not add up to 1, as with tags"
    if set(resolutions) == {"NO"}:
        return (
            'having no option that came true. The export does not tell "Other" from "Ambiguous", and leaving out an '
            '"Other" flatters the score'
        )
    return None


def _with_rows(table: Table, rows: np.ndarray) -> Table:
    """Just these rows. Options are resolved a moment apart, so each takes the time on its question's first row."""
    questions = _question_numbers(table)
    _, first_rows = np.unique(questions, return_index=True)
    resolved = table.find(FATEBOOK.roles["resolved"])
    columns = {}
    for name, column in table.columns.items():
        cells = column.cells.take(first_rows[questions[rows]] if column is resolved else rows)
        columns[name] = Column(name, cells, column.unit, column.decimal, column.named)
    return replace(table, columns=columns, find_lines=lambda: table.lines[rows])


def _question_numbers(table: Table) -> np.ndarray:
    """Which question each row is about, counted from 0."""
    import pandas as pd

    parts = pd.DataFrame({name: _texts(table, name) for name in FATEBOOK.roles["id"]})
    return parts.groupby(list(parts.columns), sort=False).ngroup().to_numpy()


def _texts(table: Table, name: str) -> np.ndarray:
    column = table.find(name)
    return column.text.to_numpy(zero_copy_only=False) if column else np.full(table.rows, "", object)


def _times(table: Table, name: str, hints: Source) -> np.ndarray:
    column = table.find(name)
    return column.times(hints.date_order).values if column else np.full(table.rows, "NaT", "datetime64[s]")
