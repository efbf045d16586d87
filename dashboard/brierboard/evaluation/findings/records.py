"""Are these the right records, and are there enough?"""

from collections.abc import Iterator

import numpy as np

from brierboard.errors import Answer, Finding
from brierboard.evaluation.scores import Coverage, coverage, own_records
from brierboard.intake.ids import near_match_hint
from brierboard.ledger.filters import Condition, matches_nothing, parse_condition, scaled_cells, write_condition
from brierboard.ledger.model import Ledger
from brierboard.ledger.status import Status
from brierboard.scoring.paired import ENOUGH_GROUPS
from brierboard.text import counted, quoted, quoted_list
from brierboard.work import memo


def diagnose(ledger: Ledger) -> Iterator[Finding]:
    yield from _filters(ledger)
    yield from _coverage(ledger)
    if len(ledger.scored):
        yield from _classes(ledger)


@memo()
def id_hint(ledger: Ledger) -> str | None:
    """Whether ids that failed to match differ only in spelling."""
    joined = ledger.entries.joined
    if joined.keys is None or len(joined.links) == 1:
        return None
    held = [link.first_rows(joined.count) >= 0 for link in joined.links[:12]]
    pairs = ((joined.keys.filter(each & ~held[0]), joined.keys.filter(held[0] & ~each)) for each in held[1:])
    return next(filter(None, (near_match_hint(*pair) for pair in pairs if all(map(len, pair)))), None)


def _classes(ledger: Ledger) -> Iterator[Finding]:
    sample = ledger.sample
    fewest, scarce, other = min(
        (sample.groups_with_yes, "YES", "NO"), (sample.groups_with_no, "NO", "YES"), key=lambda each: each[0]
    )
    if not fewest:
        weighed = " with any weight" * (sample.w is not None)
        summary = (
            f"Every scored record{weighed} is a {other}. The scores stand, but say nothing of how a forecast does on "
            f"a {scarce}. Add records of both kinds before you rely on them."
        )
        yield Finding("one-class", "warning", summary)
    elif fewest < ENOUGH_GROUPS:
        holders = (
            counted(fewest, "record is", "records are") if sample.group is None else f"{fewest} of the groups hold"
        )
        summary = (
            f"Only {holders} a {scarce}, so one more or fewer would move every score. "
            f"A verdict needs at least {ENOUGH_GROUPS}: collect more."
        )
        yield Finding("few-events", "warning", summary)


def _filters(ledger: Ledger) -> Iterator[Finding]:
    results = ledger.entries.role_names("outcome", "forecast", "predicted")
    for text in ledger.plan.where:
        condition = parse_condition(ledger.entries, text, ledger.plan.where, ledger.plan)
        if any(column.name in results for _, column in condition.column.holders):
            summary = (
                f"The filter {quoted(text)} picks records by their outcome or by a forecast, so these scores don't "
                "tell how a forecast would do on new records. To look at such records, use the list of mistakes."
            )
            yield Finding("filter-on-result", "warning", summary, remedies=(condition.drop,))
        if condition.kind == "number":
            yield from _filter_scale(text, condition)
        if matches_nothing(condition):
            summary = (
                f"No cell of {quoted(condition.column.name)} is {quoted(condition.value)}. Check the spelling. "
                "Each value, and each condition, needs a filter of its own."
            )
            yield Finding("idle-filter", "note", summary, remedies=(condition.drop,))


def _filter_scale(text: str, condition: Condition) -> Iterator[Finding]:
    scaled = scaled_cells(condition, *condition.column.holders[0])
    if scaled.doubt is None:
        return
    name = condition.column.name
    summary = f"The filter {quoted(text)} may not mean what you intended. As for {quoted(name)}, {scaled.doubt}."
    remedy = condition.drop
    if scaled.meant:
        meant = write_condition(name, condition.operator, scaled.meant)
        remedy = Answer(f"I meant {scaled.meant}", {"where": [*condition.drop.changes["where"], meant]})
    yield Finding("filter-scale", "warning", summary, remedies=(remedy,))


def _coverage(ledger: Ledger) -> Iterator[Finding]:
    own, scored, hint = coverage(ledger), len(ledger.scored), id_hint(ledger) or ""
    fill = (Answer("Let the reference stand in", {"missing": "reference"}),) * bool(ledger.reference)
    if not scored:
        widest = _best_pair(ledger, max(own, key=lambda each: each.records).name)
        summary = (
            f"The {len(own):,} forecasts share no record, so there is no ranking. Each is scored on its own records, "
            "and those scores can't be compared. Compare fewer forecasts (--only)."
        )
        fewer = (Answer(f"Compare just {quoted_list(widest)}", {"only": widest}),) * (len(own) > len(widest))
        yield Finding("no-common-records", "warning", summary, remedies=(*fewer, *fill), examples=hint)
        return
    lost = _lost(ledger)
    if lost or ledger.filled_count:
        yield _uneven(ledger, own, lost, fill, hint)
    elif hint:
        summary = f"{counted(ledger.counts.get(Status.NO_OUTCOME, 0), 'record')} found no outcome."
        yield Finding("uneven-coverage", "warning", summary, examples=hint)


def _best_pair(ledger: Ledger, first: str) -> list[str]:
    """A forecast, and the one that shares the most records with it, if any does."""
    covered = np.zeros(len(ledger.status), bool)
    covered[own_records(ledger, first)] = True
    shared = {name: np.count_nonzero(covered[pick.records]) for name, pick in ledger.picks.items() if name != first}
    return [first, *[name for name in sorted(shared, key=lambda name: -shared[name])[:1] if shared[name]]]


def _lost(ledger: Ledger) -> int:
    """Records that one forecast covers and another does not."""
    if np.count_nonzero(ledger.eligible) == len(ledger.scored):
        return 0
    covered = np.zeros(len(ledger.status), bool)
    for pick in ledger.picks.values():
        covered[pick.records] = True
    return int(np.count_nonzero(covered & ledger.eligible & (ledger.status != Status.SCORED)))


def _uneven(ledger: Ledger, own: list[Coverage], lost: int, fill: tuple[Answer, ...], hint: str) -> Finding:
    scored, remedies = len(ledger.scored), []
    if ledger.filled_count:
        summary = (
            f"The reference stands in for a missing forecast on {ledger.filled_count:,} of {scored:,} records, which "
            "pulls that forecast's skill toward 0. See each forecast on its own records."
        )
    else:
        costliest = max(own, key=lambda each: (each.costs, -each.records))
        summary = f"The ranking uses the {scored:,} records that every forecast covers, and leaves out {lost:,} more. "
        if costliest.costs:
            summary += f"{quoted(costliest.name)} alone costs it {costliest.costs:,}. "
        summary += "Row choice can flip a result: see each forecast on its own records."
        rest = [name for name in ledger.picks if name != costliest.name]
        if costliest.costs and 1 < len(rest) <= 20 and costliest.name != ledger.reference:
            remedies.append(Answer(f"Leave out {quoted(costliest.name)}", {"only": rest}))
        remedies += fill
    minor = 10 * (lost + ledger.filled_count) < scored + lost and not hint
    return Finding("uneven-coverage", "note" if minor else "warning", summary, None, tuple(remedies), hint)
