"""What to ask and say about parts: files that could be stacked, and stacks whose parts don't agree."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.dataset.records import KEY_SEPARATOR
from brierboard.errors import Answer, Doubt
from brierboard.intake.detect.answers import for_file
from brierboard.intake.detect.draft import Draft
from brierboard.intake.detect.steps import Understanding
from brierboard.intake.records.stacking import PART_COLUMN, headers
from brierboard.intake.schema import presets
from brierboard.plan import Plan
from brierboard.reading.table import Column, Table
from brierboard.reading.vocabulary import says_id
from brierboard.scoring.arrays import distinct
from brierboard.text import counted, fold, fold_value, listed, quoted, quoted_list

# How two files' records are related. With "restarted" ids, they use the same ids for other records.
Relation = Literal["same", "separate", "restarted"]

_SAMPLE = 1_000
_MANY_COLUMNS = 10  # files that share this many are alike, even before any column has a role
_DISAGREEING = 0.1  # fewer disputed outcomes than this share are slips, and not other records


def with_part_checks(understanding: Understanding, plan: Plan) -> Understanding:
    """The understanding, with the questions and notes about its stacks."""
    if not plan.stack:
        return understanding
    drafts = understanding.used
    if differing := _differing_columns(drafts, plan):
        return replace(understanding, questions=(differing,))  # the other questions follow from this one
    stacks = [draft for draft in drafts if draft.table.parts]
    questions = understanding.questions or tuple(filter(None, (_repeated_ids(each, drafts, plan) for each in stacks)))
    notes = [note for draft in stacks for note in _mixed_scales(draft)]
    return replace(understanding, questions=questions, notes=(*understanding.notes, *notes))


def stack_offer(drafts: Sequence[Draft], plan: Plan) -> Doubt | None:
    """The offer to stack, if some files look like parts: they have the same columns, and other records."""
    if plan.stack:
        return None
    for parts in _alike_sets(drafts, plan):
        relation = _relation(parts[0], parts[1])
        if relation == "same":
            continue
        files = listed([part.table.name for part in parts])
        changes: dict[str, Any] = {"stack": True}
        label = "Stack them"
        extra = _not_shared(parts, plan)
        if extra:
            changes["ignore"] = [*plan.ignore, *extra]
            label = "Stack the columns that they share"
        if relation == "restarted" and len(parts) == len(drafts) and not parts[0].table.find(PART_COLUMN):
            changes["id"] = [*_id_names(parts[0]), PART_COLUMN]
            label += ", each with ids of its own"
        but = f", but for {quoted_list(extra)}" if extra else ""
        return Doubt(
            "possible-parts",
            "question",
            f"{files} have the same columns{but}. Are they parts of one table, such as folds or seasons? "
            "Stacked, they are scored as one, and can be split by file.",
            (Answer(label, changes),),
            file=parts[0].table.name,
        )
    return None


def with_offer(questions: Sequence[Doubt], offer: Doubt) -> tuple[Doubt, ...]:
    """The offer first, unless a file may be a competition's solution.

    Files that can't be joined raise every other question once each, so those can wait.
    """
    about_joining: Sequence[Doubt] = [question for question in questions if question.code == "cannot-join"]
    asked = about_joining or questions
    about_solution = [question for question in asked if question.code == "which-solution"]
    return (*about_solution, offer, *(question for question in asked if question not in about_solution))


def _alike_sets(drafts: Sequence[Draft], plan: Plan) -> list[list[Draft]]:
    """Sets of files with the same columns, or with so many in common that the rest can be left out."""
    sets: list[list[Draft]] = []
    for draft in drafts:
        if draft.preset is presets.LEDGER:
            continue
        home = next((each for each in sets if _are_alike(each[0], draft, plan)), None)
        if home:
            home.append(draft)
        else:
            sets.append([draft])
    return [each for each in sets if len(each) > 1]


def _are_alike(one: Draft, other: Draft, plan: Plan) -> bool:
    mine = headers(one.table, plan).keys()
    theirs = headers(other.table, plan).keys()
    if mine == theirs:
        return True
    shared = len(mine & theirs)
    is_mostly_shared = any(_brings(one)) and 2 * shared > max(len(mine), len(theirs))
    return (
        (is_mostly_shared or shared >= _MANY_COLUMNS)
        and _brings(one) == _brings(other)
        and _can_do_without([one, other], plan)
    )


def _is_same_kind(one: Draft, other: Draft, plan: Plan) -> bool:
    """Whether both bring forecasts, both outcomes, or both all. Before that is known, only their headers tell."""
    if bool(one.get("outcome")) == bool(other.get("outcome")) and _lacks_a_class(one, other):
        return True
    return _brings(one) == _brings(other) if any(_brings(one)) else _are_alike(one, other, plan)


def _lacks_a_class(one: Draft, other: Draft) -> bool:
    """Whether either file has only some of the columns of a set that the other has."""
    for whole, partial in ((one, other), (other, one)):
        for each in whole.class_sets:
            held = [column for column in each.columns.values() if partial.table.find(column.name)]
            if 0 < len(held) < len(each.columns):
                return True
    return False


def _brings(draft: Draft) -> tuple[bool, bool]:
    return bool(draft.get("outcome")), bool(draft.get("forecast"))


def _not_shared(drafts: Sequence[Draft], plan: Plan) -> list[str]:
    """The columns that some of these files lack."""
    each = [headers(draft.table, plan) for draft in drafts]
    return list({key: name for own in each for key, name in own.items() if not all(key in h for h in each)}.values())


def _can_do_without(drafts: Sequence[Draft], plan: Plan) -> bool:
    """Whether the shared columns keep each file's id, its outcome and some forecast."""
    lost = set(map(fold, _not_shared(drafts, plan)))
    for draft in drafts:
        if any(fold(column.name) in lost for column in (*draft.get("id"), *draft.get("outcome"))):
            return False
        if draft.get("forecast") and all(fold(column.name) in lost for column in draft.get("forecast")):
            return False
    return True


def _id_names(draft: Draft) -> list[str]:
    return [column.name for column in draft.get("id")]


def _joined_text(columns: Sequence[Column]) -> pa.Array:
    return pc.binary_join_element_wise(*(column.text for column in columns), KEY_SEPARATOR)


def _relation(one: Draft, other: Draft) -> Relation:
    """Judged by a sample of the shorter file's ids, and by the outcomes of those that the other has too."""
    short, long = sorted((one, other), key=lambda draft: draft.table.rows)
    if not (short.get("id") and long.get("id")):
        return "separate"
    sampled = np.unique(np.linspace(0, short.table.rows - 1, _SAMPLE, dtype=int))
    found = pc.index_in(_joined_text(long.get("id")), _joined_text(short.get("id")).take(sampled))
    long_rows = np.flatnonzero(found.is_valid().to_numpy(zero_copy_only=False))[:_SAMPLE]
    if not len(long_rows):
        return "separate"
    if len(short.get("outcome")) != 1 or len(long.get("outcome")) != 1 or short.get("option"):
        return "same"
    mine = short.get("outcome")[0].text.take(sampled[found.take(long_rows).to_numpy()]).to_pylist()
    theirs = long.get("outcome")[0].text.take(long_rows).to_pylist()
    differing = sum(1 for a, b in zip(mine, theirs, strict=True) if a and b and fold_value(a) != fold_value(b))
    return "restarted" if differing > _DISAGREEING * len(mine) else "same"


def _differing_columns(drafts: Sequence[Draft], plan: Plan) -> Doubt | None:
    """The question about a file that was meant as a part, but has other columns."""
    plain = [draft for draft in drafts if draft.preset is not presets.LEDGER]
    pairs = [(one, other) for at, one in enumerate(plain) for other in plain[at + 1 :]]
    strays = [
        (one, other) for one, other in pairs if _is_same_kind(one, other, plan) and _relation(one, other) != "same"
    ]
    if not any(draft.table.parts for draft in drafts):
        strays = strays or pairs
    if not strays:
        return None
    one, other = min(strays, key=lambda pair: len(_not_shared(pair, plan)))
    differences = [_lacks(other.table, one.table, plan), _lacks(one.table, other.table, plan)]
    concerned = [draft for draft in plain if any(draft is each for pair in strays for each in pair)]
    answers = [Answer("Don't stack them", {"stack": None})]
    remedy = "Give them the same headers, in any order."
    if _lacks_a_class(one, other):
        remedy += " Where a class was ruled out, add its column with a probability of 0."
    elif _are_alike(one, other, plan) and _can_do_without(concerned, plan):
        extra = _not_shared(concerned, plan)
        answers.insert(0, Answer("Stack the columns that they share", {"ignore": [*plan.ignore, *extra]}))
    return Doubt(
        "unlike-parts" if _are_alike(one, other, plan) else "cannot-join",
        "error",
        f"{' '.join(filter(None, differences))} Only files with the same columns can be stacked. {remedy}",
        tuple(answers),
    )


def _lacks(table: Table, other: Table, plan: Plan) -> str:
    """A sentence on the columns that only `other` has, if any."""
    own = headers(table, plan)
    absent = [name for key, name in headers(other, plan).items() if key not in own]
    if not absent:
        return ""
    file = table.holding(0)
    line = f", {file.place} {file.header_line}" if file.header_line else ""
    return f"{file.name}{line}: the header lacks {quoted_list(absent, 10)}, which {other.holding(0).name} has."


def _repeated_ids(draft: Draft, drafts: Sequence[Draft], plan: Plan) -> Doubt | None:
    """The question about an id that is in two parts. Where each part has its own forecasters, that is expected."""
    table = draft.table
    assert table.part_column
    part_column = table.columns[table.part_column]
    ids = draft.get("id") or _unnamed_ids(draft, plan)
    key = [*ids, *draft.get("model")]
    if not ids or part_column in key or part_column in map(table.find, plan.ignore):
        return None
    codes = pc.dictionary_encode(_joined_text(key)).indices.to_numpy()
    first_rows = np.unique(codes, return_index=True)[1][codes]
    part = part_column.coded.codes
    has_id = pc.not_equal(ids[0].text, "").to_numpy(zero_copy_only=False)
    repeats = np.flatnonzero((part != part[first_rows]) & has_id)
    if not len(repeats):
        return None
    row = repeats[0]
    record = quoted(" | ".join(column.cell(row) for column in ids))
    others = len(distinct(codes[repeats])) - 1
    more = f" {counted(others, 'more id is', 'more ids are')} like it." if others else ""
    advice = "" if len(drafts) == 1 else " If it does, add a column that names the part to every file, and to the id."
    return Doubt(
        "repeated-ids",
        "question",
        f"The id {record} is at {table.where(first_rows[row])}, and again at {table.where(row)}.{more} "
        f"Does each file number its records afresh?{advice}",
        tuple(_about_repeated_ids(draft, [column.name for column in ids], drafts, plan)),
    )


def _unnamed_ids(draft: Draft, plan: Plan) -> list[Column]:
    """A column such as `sample_id` that no row of a part repeats. One file needs no id, so none was guessed."""
    if plan.id or draft.source.id is not None:
        return []
    for column in draft.free():
        if column.named and says_id(column.name):
            own = [part.find(column.name) for part in draft.table.parts]
            if all(each and len(each.coded.values) == each.rows for each in own):
                return [column]
    return []


def _about_repeated_ids(draft: Draft, ids: list[str], drafts: Sequence[Draft], plan: Plan) -> Iterator[Answer]:
    part_column = draft.table.part_column
    naming = {} if draft.get("id") else {"id": ids}
    if len(drafts) == 1:
        yield Answer("Each file has ids of its own", {"id": [*ids, part_column]})
    yield Answer("They are the same records", {**naming, "ignore": [*plan.ignore, part_column]})
    if draft.get("forecast") and not draft.get("model"):
        changes = {**naming, **for_file(draft, drafts, plan, model=part_column)}
        yield Answer("Each file is another forecaster", changes, typed={**naming, "model": part_column})


def _mixed_scales(draft: Draft) -> Iterator[Doubt]:
    """A warning for each forecast that looks like percents in one part, and like probabilities in another."""
    parts = draft.table.parts
    ends = np.cumsum([part.rows for part in parts])[:-1]
    for column in draft.get("forecast"):
        bare = np.where(column.numbers.percent, np.nan, column.numbers.values)
        given = {part.name: own[own > 0] for part, own in zip(parts, np.split(bare, ends), strict=True)}
        small = [name for name, values in given.items() if len(values) and values.max() <= 1]
        large = [name for name, values in given.items() if len(values) and np.median(values) > 1]
        if small and large:
            summary = (
                f"{quoted(column.name)} never goes above 1 in {listed(small)}, but mostly does in {listed(large)}. "
                "Stacked files are all read on one scale. If theirs differ, write them alike."
            )
            yield Doubt("mixed-scales", "warning", summary)
