"""Several people's forecasts must not pass for one person's."""

from collections.abc import Iterator, Mapping

import numpy as np
import pyarrow.compute as pc

from brierboard.errors import Answer, Doubt
from brierboard.intake.build.forecast_column import Series
from brierboard.intake.detect.answers import role_answer
from brierboard.intake.records.join import Join, Link
from brierboard.plan import Plan
from brierboard.reading import vocabulary
from brierboard.reading.table import Column
from brierboard.text import counted, quoted

Forecasts = Mapping[str, Series]

_FEW_NAMES = 500  # with more distinct values, a column needs other signs of naming people


def forecaster_questions(joined: Join, forecasts: Forecasts, plan: Plan) -> Iterator[Doubt]:
    """Several people's forecasts would otherwise pass for one person's updates."""
    drafts = [link.draft for link in joined.links]
    for link in joined.links:
        if plan.model is not None or link.draft.source.model is not None:
            continue
        if column := next(filter(_is_headed_as_people, _possible_forecasters(link, forecasts)), None):
            updates = role_answer(
                "No, they are updates of one forecast", "model", "", draft=link.draft, drafts=drafts, plan=plan
            )
            answers = (_names_forecaster(link, column, joined, plan), updates)
            yield Doubt(
                "possible-forecaster", "question", f"{_merged(link, column)} Does it name the forecaster?", answers
            )


def forecaster_findings(link: Link, joined: Join, forecasts: Forecasts, plan: Plan) -> Iterator[Doubt]:
    for column in _possible_forecasters(link, forecasts)[:1]:
        summary = f"{_merged(link, column)} If it names the forecaster, say so."
        remedy = _names_forecaster(link, column, joined, plan)
        yield Doubt("possible-forecaster", "note", summary, (remedy,), choices=("model",))
    if link.is_identity and not link.draft.get("model") and not link.draft.preset and plan.model is None:
        yield from _pooled(link)


def _possible_forecasters(link: Link, forecasts: Forecasts) -> list[Column]:
    """The columns that could name people, and differ between a record's repeated forecasts. The likeliest first."""
    draft = link.draft
    repeats = (series.forecast.has_repeats for series in forecasts.values() if series.link is link)
    if draft.get("model") or draft.preset or not any(repeats):
        return []
    varying = [
        column
        for column in draft.free()
        if _could_name_people(column) and _varies(link.take(column.coded.codes), within=link.records)
    ]
    return sorted(varying, key=lambda column: not _is_headed_as_people(column))


def _could_name_people(column: Column) -> bool:
    if not len(column.sample) or column.is_dates:
        return False
    if column.is_numeric and not (vocabulary.says_id(column.name) or vocabulary.may_name_forecaster(column.name)):
        return False
    if _is_headed_as_people(column):
        return True
    distinct = len(column.coded.values)
    # A value of its own on nearly every row is a comment, or the id of the row.
    return distinct <= 0.9 * column.rows or (distinct <= _FEW_NAMES and not column.is_numeric)


def _is_headed_as_people(column: Column) -> bool:
    if vocabulary.says_person(column.name):
        return True
    return vocabulary.may_name_forecaster(column.name) and len(column.coded.values) <= _FEW_NAMES


def _varies(codes: np.ndarray, within: np.ndarray) -> bool:
    """Whether two rows that agree in `within` differ in `codes`."""
    one_of_each = np.zeros(within.max() + 1, np.int32)
    one_of_each[within] = codes
    return bool((one_of_each[within] != codes).any())


def _pooled(link: Link) -> Iterator[Doubt]:
    """Each row is a record, yet the rows are several people's answers to the same questions."""
    draft = link.draft
    people = [column for column in draft.free() if vocabulary.says_person(column.name)]
    if not people or not draft.get("outcome"):
        return
    outcomes = draft.get("outcome")[0].coded.codes
    keys = [column for column in draft.free() if column not in people and _may_name_question(column)]
    for key in keys:
        questions = key.coded.codes
        if 2 * len(key.coded.values) > draft.table.rows or _varies(outcomes, within=questions):
            continue
        if person := next((column for column in people if _varies(column.coded.codes, within=questions)), None):
            summary = (
                f"{draft.table.name}: rows with the same {quoted(key.name)} share their outcome, and come from "
                f"{counted(len(person.coded.values), 'value')} of {quoted(person.name)}. All are scored together, as "
                "one forecaster. To score each apart, name the record and the forecaster."
            )
            remedy = Answer(f"{quoted(person.name)} names the forecaster", {"id": [key.name], "model": person.name})
            yield Doubt("possible-forecaster", "warning", summary, (remedy,), choices=("id",))
            return


def _may_name_question(column: Column) -> bool:
    is_named_so = vocabulary.says_id(column.name) or vocabulary.says_event(column.name)
    return is_named_so and len(pc.unique(column.sample)) > 1


def _merged(link: Link, column: Column) -> str:
    return f"{link.table.name}: a record's rows differ in {quoted(column.name)}, but only one of them is scored."


def _names_forecaster(link: Link, column: Column, joined: Join, plan: Plan) -> Answer:
    drafts = [each.draft for each in joined.links]
    return role_answer(
        f"{quoted(column.name)} names the forecaster", "model", column.name, draft=link.draft, drafts=drafts, plan=plan
    )
