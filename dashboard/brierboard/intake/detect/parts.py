"""How several files relate: joined by id, matched by row, or stacked as the parts of one table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.common.text import counted, fold, fold_value, listed, quoted, quoted_list
from brierboard.dataset.records import KEY_SEPARATOR
from brierboard.errors import Answer, Doubt, More, Placeholder
from brierboard.intake.build.own_outcomes import OWN
from brierboard.intake.detect.draft import Draft, Proposal, distinct_names
from brierboard.intake.detect.finish import forecast_names, is_of_hub
from brierboard.intake.detect.keys import could_name_records, shared_names
from brierboard.intake.records.stacking import PART_COLUMN, headers
from brierboard.plan.model import Plan
from brierboard.reading import vocabulary
from brierboard.reading.table import Column, Table
from brierboard.scoring.arrays import distinct

_SAMPLE = 1_000
_MOST_ANSWERS = 8
_MANY_COLUMNS = 10  # files that share this many are alike, whatever else they have
_DISAGREEING = 0.1  # fewer disputed outcomes than this share are slips, and not other records
_MATCH_ROWS = Answer("They list the same records in the same order", {"match_rows": True})


@dataclass(frozen=True)
class Overlap:
    """Of a sample of one file's ids: how many another file has too, and how many of those with another outcome."""

    shared: int = 0
    differing: int = 0

    @property
    def is_same_records(self) -> bool:
        return self.shared > 0 and self.differing <= _DISAGREEING * self.shared


def compare_records(one: Draft, other: Draft) -> Overlap:
    short, long = sorted((one, other), key=lambda draft: draft.table.rows)
    if not (short.get("id") and long.get("id")):
        return Overlap()
    short_rows, long_rows = _matching_rows(_joined_text(short.get("id")), _joined_text(long.get("id")))
    if len(short.get("outcome")) != 1 or len(long.get("outcome")) != 1 or short.get("option"):
        return Overlap(len(long_rows))
    mine = short.get("outcome")[0].text.take(short_rows).to_pylist()
    theirs = long.get("outcome")[0].text.take(long_rows).to_pylist()
    differing = sum(1 for a, b in zip(mine, theirs, strict=True) if a and b and fold_value(a) != fold_value(b))
    return Overlap(len(long_rows), differing)


def _matching_rows(short: pa.Array, long: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """Some pairs of rows that have the same text."""
    sampled = np.unique(np.linspace(0, len(short) - 1, _SAMPLE, dtype=int))
    found = pc.index_in(long, short.take(sampled))
    long_rows = np.flatnonzero(found.is_valid().to_numpy(zero_copy_only=False))[:_SAMPLE]
    return sampled[found.take(long_rows).to_numpy()], long_rows


def ask_how_files_relate(proposal: Proposal) -> Proposal:
    drafts = proposal.drafts
    if len(drafts) == 1 or proposal.plan.match_rows:
        return proposal
    alike = [] if proposal.plan.stack else _alike_sets(drafts, proposal.plan)
    if lacking := [draft for draft in drafts if not draft.get("id")]:
        return proposal.asking([_without_id(lacking[0], alike, proposal)])
    return proposal.asking(doubt for parts in alike for doubt in _possible_parts(parts, proposal))


def _without_id(draft: Draft, alike: list[list[Draft]], proposal: Proposal) -> Doubt:
    """Every way to bring the files together that their cells allow, the likeliest first."""
    drafts = proposal.drafts
    outcomes = [other.get("outcome")[0].text for other in drafts if other.get("outcome")]
    is_even = len({other.table.rows for other in drafts}) == 1
    rows_agree = is_even and all(texts.equals(outcomes[0]) for texts in outcomes)
    stacking = [_stacking(parts, proposal) for parts in alike[:1]]
    joins = _joins(proposal)
    answers = [*joins, _MATCH_ROWS, *stacking] if rows_agree else [*stacking, *joins]
    if stacking and is_even and not rows_agree:
        own = Answer(
            "Each has its own outcomes for the same records, in order", {"match_rows": True, "own_outcomes": True}
        )
        answers.insert(0 if _are_marks(proposal) else len(answers), own)
    text = (
        f"{draft.table.name} has no clear id column among {quoted_list(list(draft.table.columns), 12)}. "
        "How do the files belong together?"
    )
    if stacking:
        text += (
            f" {listed([part.table.name for part in alike[0]])} have the same columns, so they may be parts "
            "of one table."
        )
    name_them = Answer("Or name each file's id column", typed={"id": Placeholder("COLUMN")})
    return draft.question("cannot-join", text, answers if joins else [*answers, name_them])


def _joins(proposal: Proposal) -> list[Answer]:
    """Joins on a column that all the files share, or on a column of each whose values are alike."""
    first, *others = proposal.drafts
    shared = [name for name in shared_names(proposal) if not first.table.columns[name].shows_fractions]
    shared.sort(key=lambda name: not could_name_records(first.table.find(name)))
    keys = [[name] for name in shared[:_MOST_ANSWERS]] + ([shared] if 1 < len(shared) <= 3 else [])
    for column in first.get("id") or filter(could_name_records, first.free()):
        partners = [_partner(column, other) for other in others]
        if all(partners) and len(names := distinct_names([column, *filter(None, partners)])) > 1:
            keys.insert(0, names)
    return [Answer(f"Join on {quoted_list(names)}", {"id": names}) for names in keys]


def _partner(column: Column, other: Draft) -> Column | None:
    """The column of another file that holds most of this one's values, if one holds over half."""
    counts = {
        each: pc.sum(pc.is_in(column.sample, each.coded.values), min_count=0).as_py()
        / min(len(column.sample), len(each.coded.values))
        for each in other.get("id") or other.free()
        if not each.shows_fractions and len(each.coded.values) > 2 and len(column.sample)
    }
    return max(counts, key=counts.__getitem__) if max(counts.values(), default=0) > 0.5 else None


def _possible_parts(parts: list[Draft], proposal: Proposal) -> Iterator[Doubt]:
    """Ask about alike files with other records, unless joining them already gives one forecast for each name."""
    first, *others = parts
    overlaps = [compare_records(first, other) for other in others]
    if any(overlap.is_same_records for overlap in overlaps) or not first.get("forecast"):
        return
    names = forecast_names(proposal)
    given = {frozenset(part.hints.names.get(header, name) for header, name in names[part].items()) for part in parts}
    if (len(given) == 1 or is_of_hub(first.table)) and not first.get("outcome"):
        return
    answers = [_stacking(parts, proposal)]
    if any(overlap.shared for overlap in overlaps):  # the same ids, with other outcomes
        if proposal.plan.own_outcomes:
            return
        if len(parts) == len(proposal.drafts) and not first.table.find(PART_COLUMN):
            changes = {**answers[0].changes, "id": [*first.names("id"), PART_COLUMN]}
            answers = [Answer(f"{answers[0].label}, each with ids of its own", changes)]
        answers.insert(0 if _are_marks(proposal) else 1, OWN)
    text = (
        f"{listed([part.table.name for part in parts])} have much the same columns. Are they parts of one table, such "
        "as folds or seasons? Stacked, they are scored as one, and can be split by file."
    )
    yield first.question("possible-parts", text, answers)


def _are_marks(proposal: Proposal) -> bool:
    """Whether the outcome is headed as `correct` is."""
    return any(map(vocabulary.never_outcome, proposal.names("outcome")))


def _stacking(parts: Sequence[Draft], proposal: Proposal) -> Answer:
    if extra := _not_shared(parts, proposal.plan):
        return Answer(f"Stack them, without {quoted_list(extra)}", {"stack": True, "ignore": More(extra)})
    return Answer("Stack them", {"stack": True})


def check_stacks(proposal: Proposal) -> Proposal:
    """Once files are to be stacked: refuse one that has other columns, and ask about ids that are in two parts."""
    if not proposal.plan.stack:
        return proposal
    return proposal.asking(_differing_columns(proposal)).asking_each(_repeated_ids)


def _alike_sets(drafts: Sequence[Draft], plan: Plan) -> list[list[Draft]]:
    """Sets of files with the same columns, or with so many in common that the rest can be left out."""
    sets: list[list[Draft]] = []
    for draft in drafts:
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


def _joined_text(columns: Sequence[Column]) -> pa.Array:
    return pc.binary_join_element_wise(*(column.text for column in columns), KEY_SEPARATOR)


def _differing_columns(proposal: Proposal) -> Iterator[Doubt]:
    """The error about a file that was meant as a part, but has other columns."""
    plan = proposal.plan
    pairs = list(combinations(proposal.drafts, 2))
    strays = [
        (one, other)
        for one, other in pairs
        if _brings(one) == _brings(other) and not compare_records(one, other).is_same_records
    ]
    if not any(draft.table.parts for draft in proposal.drafts):
        strays = strays or pairs
    if not strays:
        return
    one, other = min(strays, key=lambda pair: len(_not_shared(pair, plan)))
    differences = " ".join(filter(None, [_lacks(other.table, one.table, plan), _lacks(one.table, other.table, plan)]))
    concerned = [draft for draft in proposal.drafts if any(draft in pair for pair in strays)]
    answers = [Answer("Don't stack them", {"stack": None})]
    if _are_alike(one, other, plan) and _can_do_without(concerned, plan):
        answers.insert(0, Answer("Stack the columns that they share", {"ignore": More(_not_shared(concerned, plan))}))
    text = f"{differences} Only files with the same columns can be stacked. Give them the same headers, in any order."
    if proposal.classes:
        text += " Where a class was ruled out, add its column with a probability of 0."
    yield Doubt("unlike-parts", "error", text, tuple(answers), file=other.table.name)


def _lacks(table: Table, other: Table, plan: Plan) -> str:
    """A sentence on the columns that only `other` has, if any."""
    own = headers(table, plan)
    absent = [name for key, name in headers(other, plan).items() if key not in own]
    if not absent:
        return ""
    file = table.holding(0)
    line = f", {file.place} {file.header_line}" if file.header_line else ""
    return f"{file.name}{line}: the header lacks {quoted_list(absent, 10)}, which {other.holding(0).name} has."


def _repeated_ids(draft: Draft, proposal: Proposal) -> Iterator[Doubt]:
    """The question about an id that is in two parts. Where each part has its own forecasters, that is expected."""
    table = draft.table
    if not table.part_column:
        return
    part_column = table.columns[table.part_column]
    ids = draft.get("id") or _unnamed_ids(draft)
    models = draft.get("model") or [column for column in draft.free() if vocabulary.says_model(column.name)][:1]
    key = [*ids, *models]
    if not ids or part_column in key or part_column in map(table.find, proposal.plan.ignore):
        return
    codes = pc.dictionary_encode(_joined_text(key)).indices.to_numpy()
    first_rows = np.unique(codes, return_index=True)[1][codes]
    part = part_column.coded.codes
    has_id = pc.not_equal(ids[0].text, "").to_numpy(zero_copy_only=False)
    if not len(repeats := np.flatnonzero((part != part[first_rows]) & has_id)):
        return
    row = repeats[0]
    record = quoted(" | ".join(column.cell(row) for column in ids))
    others = len(distinct(codes[repeats])) - 1
    more = f" {counted(others, 'more id is', 'more ids are')} like it." if others else ""
    is_alone = len(proposal.drafts) == 1
    advice = "" if is_alone else " If it does, add a column that names the part to every file, and to the id."
    names = [column.name for column in ids]
    naming = {} if draft.get("id") else {"id": names}
    answers = [Answer("Each file has ids of its own", {"id": [*names, part_column.name]})] if is_alone else []
    answers.append(Answer("They are the same records", {**naming, "ignore": More([part_column.name])}))
    if draft.get("forecast") and not models:
        answers.append(Answer("Each file is another forecaster", {**naming, "model": part_column.name}))
    text = (
        f"The id {record} is at {table.where(first_rows[row])}, and again at {table.where(row)}.{more} "
        f"Does each file number its records afresh?{advice}"
    )
    yield draft.question("repeated-ids", text, answers, *ids)


def _unnamed_ids(draft: Draft) -> list[Column]:
    """A column such as `sample_id` that no row of a part repeats. One file needs no id, so none was guessed."""
    if draft.hints.id is not None:
        return []
    for column in draft.free():
        if column.named and vocabulary.says_id(column.name):
            own = [part.find(column.name) for part in draft.table.parts]
            if all(each and len(each.coded.values) == each.rows for each in own):
                return [column]
    return []
