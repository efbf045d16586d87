"""Do the forecasts cover the same records?"""

from collections.abc import Iterator

import numpy as np

from brierboard.common.caching import memo
from brierboard.common.text import counted, percent, quoted, quoted_list
from brierboard.dataset.ids import near_match_hint
from brierboard.dataset.status import Status
from brierboard.errors import Answer, Doubt
from brierboard.evaluation.in_memory.coverage import own_records
from brierboard.evaluation.in_memory.results import LedgerResults, has_records, require_records
from brierboard.evaluation.results import Results
from brierboard.ledger.compared import head_to_head_choices
from brierboard.ledger.model import Ledger

_FILES_CHECKED = 12
_MOST_TO_NAME = 20
_MOSTLY_FILLED = 0.25
_STAND_IN = Answer("Let the reference stand in", {"missing": "reference"})


def uneven_coverage(results: Results) -> Iterator[Doubt]:
    if not results.counts.scored:
        yield _nothing_in_common(require_records(results))
    elif (lost := results.counts.lost) or results.counts.filled:
        yield _uneven(results, lost)
    elif hint := id_hint(results):
        summary = f"{counted(results.counts.by_status.get(Status.NO_OUTCOME, 0), 'record')} found no outcome."
        yield Doubt("uneven-coverage", "warning", summary, examples=hint)


def participation(results: LedgerResults) -> Iterator[Doubt]:
    ledger = results.ledger
    gaps = [len(ledger.filled_for(name)) for name in ledger.picks if name != ledger.reference]
    share = sum(gaps) / (len(gaps) * results.counts.scored) if gaps else 0
    if len(gaps) > 1 and share > _MOSTLY_FILLED:
        summary = (
            f"The reference stands in for {percent(share)} of the probabilities, so this ranking says more about who "
            "answered the most than about who forecast best. The standings allow for who answered what."
        )
        remedy = Answer("Leave those records out instead", {"missing": "exclude"})
        yield Doubt("participation", "warning", summary, (remedy,))


@memo()
def id_hint(results: Results) -> str:
    """A sentence on ids that failed to match but differ only in spelling, if there are any."""
    if not has_records(results):
        return ""
    records = results.ledger.records.questions
    if records.keys is None or len(records.files) == 1:
        return ""
    in_first, *in_others = (file.first_rows() >= 0 for file in records.files[:_FILES_CHECKED])
    for in_other in in_others:
        theirs = records.keys.filter(in_other & ~in_first)
        ours = records.keys.filter(in_first & ~in_other)
        if len(theirs) and len(ours) and (hint := near_match_hint(theirs, ours)):
            return hint
    return ""


def _nothing_in_common(results: LedgerResults) -> Doubt:
    coverage = results.coverage()
    ledger = results.ledger
    pair = _best_pair(ledger, max(coverage, key=lambda each: each.records).name)
    remedies = []
    if len(coverage) > len(pair):
        choices = head_to_head_choices(ledger.dataset, results.plan, pair)
        remedies.append(Answer(f"Compare just {quoted_list(pair)}", choices))
    if results.lineup.reference and results.data.kind != "own":
        remedies.append(_STAND_IN)
    summary = (
        f"The {len(coverage):,} forecasts share no record, so there is no ranking. Each is scored on its own records, "
        "and those scores can't be compared. Compare fewer forecasts."
    )
    return Doubt("no-common-records", "warning", summary, tuple(remedies), choices=("only",), examples=id_hint(results))


def _best_pair(ledger: Ledger, first: str) -> list[str]:
    """A forecast, and the one that shares the most records with it, if any does."""
    covered = np.zeros(len(ledger.status), bool)
    covered[own_records(ledger, first)] = True
    shared = {name: np.count_nonzero(covered[pick.records]) for name, pick in ledger.picks.items() if name != first}
    return [first, max(shared, key=shared.__getitem__)] if any(shared.values()) else [first]


def _uneven(results: Results, lost: int) -> Doubt:
    counts = results.counts
    if counts.filled:
        summary = (
            f"The reference stands in for a missing forecast on {counts.filled:,} of {counts.scored:,} records, which "
            "pulls that forecast's skill toward 0. See each forecast on its own records."
        )
        remedies: list[Answer] = []
    else:
        summary, remedies = _left_out(results, lost)
    hint = id_hint(results)
    is_minor = 10 * (lost + counts.filled) < counts.scored + lost and not hint
    return Doubt("uneven-coverage", "note" if is_minor else "warning", summary, tuple(remedies), examples=hint)


def _left_out(results: Results, lost: int) -> tuple[str, list[Answer]]:
    """What the ranking loses, and how to get it back."""
    lineup = results.lineup
    costliest = max(results.coverage(), key=lambda each: (each.costs, -each.records))
    rest = [name for name in lineup.forecasts if name != costliest.name and name not in lineup.recalibrated]
    sentences = [
        f"The ranking uses the {results.counts.scored:,} records that every forecast covers, and leaves out "
        f"{lost:,} more."
    ]
    remedies = []
    if costliest.costs:
        sentences.append(f"{quoted(costliest.name)} alone costs it {costliest.costs:,}.")
        if 1 < len(rest) <= _MOST_TO_NAME and costliest.name != lineup.reference:
            remedies.append(Answer(f"Leave out {quoted(costliest.name)}", {"only": rest}))
    sentences.append("Row choice can flip a result: see each forecast on its own records.")
    if lineup.reference and results.data.kind != "own" and has_records(results):
        remedies.append(_STAND_IN)
    return " ".join(sentences), remedies
