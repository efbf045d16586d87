"""Rows that repeat one record, told apart by another column. They are never pooled unasked."""

from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from brierboard.common.text import quoted, quoted_list
from brierboard.errors import Answer, Doubt
from brierboard.intake.detect.draft import Draft, Proposal
from brierboard.intake.detect.keys import could_name_records
from brierboard.intake.schema.class_words import says_option
from brierboard.reading import vocabulary
from brierboard.reading.table import Column
from brierboard.scoring.arrays import varies_within

_MOST_FORECASTERS = 500
_FEWEST_RECORDS = 3


def ask_about_repeats(proposal: Proposal) -> Proposal:
    plan = proposal.plan
    is_settled = len(proposal.drafts) > 1 or plan.group is not None or plan.match_rows
    return proposal if is_settled else proposal.asking_each(_ask)


def _ask(draft: Draft, proposal: Proposal) -> Iterator[Doubt]:
    is_said = draft.hints.id or draft.get("model") or draft.get("option") or draft.preset
    if is_said or len(draft.get("outcome")) != 1 or not all(map(could_name_records, draft.get("id"))):
        return
    columns = [column for column in draft.free() if column.named and len(column.sample)]
    tellers = [column for column in columns if _could_name_forecasters(draft, column)]
    for key in columns if tellers else ():
        if any(teller is not key for teller in tellers) and _names_repeated_records(key, draft.get("outcome")[0]):
            found = [teller for teller in tellers if teller is not key and _tells_apart(teller, key)]
            if found:
                yield _question(draft, key, found)
                return


def _could_name_forecasters(draft: Draft, column: Column) -> bool:
    """Not a count of repeats or a date, whose rows the guessed group keeps together."""
    if vocabulary.says_model(column.name) and not column.is_numeric and draft.is_open("model") and not draft.get("id"):
        return False  # it is taken for the forecaster, and the id is then asked for
    if vocabulary.says_person(column.name):
        return True
    if column.is_dates or vocabulary.says_repeat(column.name) or says_option(column.name):
        return False
    return 1 < len(pc.unique(column.sample)) <= min(_MOST_FORECASTERS, len(column.sample) // _FEWEST_RECORDS)


def _names_repeated_records(key: Column, outcome: Column) -> bool:
    if key.shows_fractions or vocabulary.says_predicted(key.name):
        return False
    count = len(key.coded.values)
    fewest = 2 if vocabulary.says_id(key.name) or vocabulary.says_event(key.name) else _FEWEST_RECORDS
    is_mixed = len(outcome.coded.values) > 1
    return fewest <= count <= key.rows / 2 and is_mixed and not varies_within(outcome.coded.codes, key.coded.codes)


def _tells_apart(teller: Column, key: Column) -> bool:
    """Whether every record has each of its values equally often or, for a column of people, has several."""
    if vocabulary.says_person(teller.name):
        return varies_within(teller.coded.codes, key.coded.codes)
    values = len(teller.coded.values)
    cells = values * len(key.coded.values)
    if teller.rows % cells:
        return False
    return bool(
        (np.bincount(key.coded.codes * values + teller.coded.codes, minlength=cells) == teller.rows // cells).all()
    )


def _question(draft: Draft, key: Column, tellers: list[Column]) -> Doubt:
    answers = [
        Answer(f"Each {quoted(teller.name)} is a forecast of its own", {"id": [key.name], "model": teller.name})
        for teller in tellers[:3]
    ]
    answers.append(Answer("They are one forecast, and each record's rows hang together", {"group": key.name}))
    text = (
        f"{draft.table.name}: rows with the same {quoted(key.name)} share their outcome, and differ in "
        f"{quoted_list([teller.name for teller in tellers])}. Are they several forecasts of one record?"
    )
    return draft.question("possible-forecaster", text, answers, key, *tellers)
