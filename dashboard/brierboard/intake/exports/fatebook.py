"""Which of a Fatebook export's multiple-choice questions are classes, and the offer to score them.

Fatebook also has questions whose options can hold together. The export does not say which kind a question is.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from brierboard.errors import Answer, Doubt, InputError
from brierboard.intake.build.repeats import is_newest_first
from brierboard.intake.cells.probabilities import read_probabilities
from brierboard.intake.detect.class_samples import SLACK
from brierboard.intake.detect.draft import Draft
from brierboard.intake.records.stacking import stack
from brierboard.intake.schema.presets import FATEBOOK, UNNAMED, recognise
from brierboard.plan import Plan
from brierboard.reading.table import Column, Table
from brierboard.text import counted, fold

if TYPE_CHECKING:
    import pandas as pd

_OPTION = "Multiple choice option"
_ONE_MOMENT = np.timedelta64(1, "m")  # options that exclude each other are resolved together


def offer_note(draft: Draft) -> Iterator[Doubt]:
    """A note on the multiple-choice questions that were left out, with the choice that scores them."""
    if column := _unused_options(draft):
        count = len(np.unique(_question_numbers(draft.table)[_texts(draft.table, _OPTION) != ""]))
        summary = (
            f"{counted(count, 'multiple-choice question is', 'multiple-choice questions are')} left out. They can be "
            "scored with the yes-or-no questions, which then count as two classes. The score then runs from 0 to 2."
        )
        yield Doubt("unscored-questions", "note", summary, (_score_them(column),))


def offer_question(draft: Draft) -> Iterator[Doubt]:
    """The same offer, for an export that has nothing else to score."""
    if (column := _unused_options(draft)) and (_texts(draft.table, _OPTION) != "").all():
        yield Doubt(
            "option-rows", "question", f"{draft.table.name} has only multiple-choice questions.", (_score_them(column),)
        )


def _unused_options(draft: Draft) -> Column | None:
    column = draft.table.find(_OPTION)
    is_unused = draft.preset is FATEBOOK and not draft.get("option") and not draft.source.skip
    return column if is_unused and column and len(column.sample) else None


def _score_them(options: Column) -> Answer:
    return Answer("Score the multiple-choice questions", {"option": options.name})


def without_tags(table: Table, plan: Plan) -> Table:
    """An export that is to be scored as classes, less the questions that are none. Any other table stays as it is."""
    asked = [source.option for source in plan.sources] if plan.option is None else [plan.option]
    column = table.find(_OPTION)
    if column is None or column not in map(table.find, asked) or recognise(table) is not FATEBOOK:
        return table
    if table.part_column:
        parts = [without_tags(part, plan) for part in table.parts]
        return stack(table.name, parts, table.part_column, table.remarks)
    edits = _edits(table, plan)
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


def _edits(table: Table, plan: Plan) -> "pd.DataFrame":
    """The export's rows, oldest first, each under its number."""
    import pandas as pd

    roles = FATEBOOK.roles
    said = table.find(roles["forecast"][0])
    assert said is not None  # an export is recognised by this header
    questions = _question_numbers(table)
    made = _times(table, roles["time"], plan)
    edits = pd.DataFrame(
        {
            "question": questions,
            "forecaster": [fold(name or UNNAMED) for name in _texts(table, roles["model"])],
            "option": _texts(table, _OPTION),
            "p": read_probabilities(said, False, plan.na).values,
            "made": made,
            "resolution": _texts(table, roles["outcome"]),
            "resolved": _times(table, roles["resolved"], plan),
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


def _times(table: Table, name: str, plan: Plan) -> np.ndarray:
    column = table.find(name)
    return column.times(plan.date_order).values if column else np.full(table.rows, "NaT", "datetime64[s]")
