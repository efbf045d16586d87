"""Are the records as independent as the intervals assume?"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from brierboard.dataset.columns import UserColumn
from brierboard.dataset.labels import period_labels
from brierboard.errors import Answer, Finding
from brierboard.evaluation.analysis import ranked_forecasts
from brierboard.evaluation.in_memory.results import ledger_of
from brierboard.evaluation.results import Results
from brierboard.ledger.model import Ledger
from brierboard.reading.vocabulary import says_event
from brierboard.scoring.pair_sums import ENOUGH_GROUPS
from brierboard.text import quoted

_WIDER = 1.5  # times the standard error of independent records
_ROUNDING = 1e-30


def serial_dependence(results: Results) -> Iterator[Finding]:
    ledger = ledger_of(results)
    role = next((role for role in ("resolved", "deadline", "time") if ledger.records.role_names(role)), None)
    if role is None or not _could_be_grouped(results):
        return
    times = ledger.forecast_times() if role == "time" else getattr(ledger.clock, role)
    if times is None or np.isnat(times := ledger.of_scored(times)).any():
        return
    leader = ranked_forecasts(results)[0]
    own, theirs = ledger.both(leader, _nearest_rival(results))
    gaps = own.loss - theirs.loss
    plain = ledger.sample.variance(ledger.sample.group_sums(gaps))
    for period in ("month", "week"):
        grouped = replace(ledger.sample, group=period_labels(times, period).codes)
        variance = grouped.variance(grouped.group_sums(gaps)) if grouped.groups >= ENOUGH_GROUPS else None
        if plain and variance and plain > _ROUNDING and variance > _WIDER**2 * plain:
            yield _move_together(ledger, role, period, (variance / plain) ** 0.5)
            return


def shared_event(results: Results) -> Iterator[Finding]:
    if not _could_be_grouped(results):
        return
    ledger = ledger_of(results)
    counts = {column.name: count for column in ledger.records.own_columns if (count := _events_in(ledger, column))}
    if counts:
        name = min(counts, key=lambda name: (not says_event(name), counts[name]))
        summary = (
            f"The {results.counts.scored:,} records share {counts[name]:,} values of {quoted(name)}. If records with "
            "one value hang on the same event, make it the group (--group), or the intervals will be too narrow."
        )
        remedy = Answer(f"Group by {quoted(name)}", {"group": name})
        yield Finding("possible-group", "note", summary, remedies=(remedy,))


def _could_be_grouped(results: Results) -> bool:
    return not results.counts.is_grouped and results.counts.scored >= 2 * ENOUGH_GROUPS


def _nearest_rival(results: Results) -> str:
    """What the leader's lead is over: the second forecast, else the reference, else the hindsight rate."""
    leader, *others = ranked_forecasts(results)
    rivals = [*others, results.lineup.reference, results.lineup.best_constant]
    return next(name for name in rivals if name and name != leader)


def _move_together(ledger: Ledger, role: str, period: str, wider: float) -> Finding:
    column = min(ledger.records.role_names(role))
    summary = (
        f"Taken {period} by {period}, the standard error of the lead is {wider:.1f} times "
        f"what independent records would give, so the intervals are too narrow. Group the records by {period}."
    )
    remedies = []
    if role != "time" or ledger.records.column(column, "time").moments.is_sound:  # a group needs one time a record
        remedies.append(Answer(f"Group by {period}", {"group": f"{column}:{period}"}))
    return Finding("serial-dependence", "warning", summary, remedies=tuple(remedies))


def _events_in(ledger: Ledger, column: UserColumn) -> int:
    """How many events a column names, if its header or its outcomes suggest that it does; otherwise 0."""
    contents = column.contents
    is_headed = says_event(column.name)
    never_repeats = contents.is_numeric or len(pc.unique(contents.sample)) == len(contents.sample)
    if never_repeats and not is_headed and "id" not in column.roles:
        return 0
    labels = column.labels(True)
    codes = np.add(ledger.of_scored(labels.codes), 1, dtype=np.intp)  # the type that bincount takes without a copy
    sizes = np.bincount(codes)[1:]
    occurs = sizes > 0
    sizes = sizes[occurs]
    fewest = 2 if is_headed else ENOUGH_GROUPS
    if labels.faults or not fewest <= len(sizes) <= sizes.sum() / 1.5:
        return 0
    is_yes = ledger.records.outcomes.is_yes
    if is_headed or is_yes is None:
        return len(sizes) if is_headed else 0
    yes = np.bincount(codes[ledger.of_scored(is_yes)], minlength=len(occurs) + 1)[1:][occurs]
    return len(sizes) if _outcomes_agree(sizes, yes) else 0


def _outcomes_agree(sizes: np.ndarray, yes: np.ndarray) -> bool:
    """Whether the outcome hardly varies within sets of these sizes, with this many YES in each."""
    within = (yes * (1 - yes / sizes)).sum() / (sizes.sum() - len(sizes))
    rate = yes.sum() / sizes.sum()
    return bool(within < 0.2 * rate * (1 - rate) and min(yes.sum(), (sizes - yes).sum()) >= 10)
