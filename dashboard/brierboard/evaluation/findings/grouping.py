"""Are the records as independent as the intervals assume?"""

from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from brierboard.errors import Answer, Finding
from brierboard.evaluation.analysis import errors, ranked_forecasts
from brierboard.evaluation.over_time import forecast_times
from brierboard.intake.record_columns import RecordColumn, period_labels
from brierboard.intake.vocabulary import says_event
from brierboard.ledger.model import Ledger
from brierboard.scoring.groups import Sample
from brierboard.scoring.paired import ENOUGH_GROUPS
from brierboard.text import quoted

_WIDER = 1.5


def diagnose(ledger: Ledger) -> Iterator[Finding]:
    if ledger.groups is None and len(ledger.scored) >= 2 * ENOUGH_GROUPS:
        yield from _serial(ledger)
        yield from _shared_event(ledger)


def _serial(ledger: Ledger) -> Iterator[Finding]:
    roles = [role for role in ("resolved", "deadline", "time") if ledger.entries.role_names(role)]
    if not roles:
        return
    times = forecast_times(ledger) if roles[0] == "time" else getattr(ledger.clock, roles[0])
    if times is None or np.isnat(times := ledger.of_scored(times)).any():
        return
    leader, *others = ranked_forecasts(ledger)
    rival = others[0] if others else ledger.reference if ledger.reference != leader else None
    gaps, sample = errors(ledger, leader) - errors(ledger, rival or ledger.hindsight), ledger.sample
    plain = sample.variance(sample.group_sums(gaps))
    for period in ("month", "week"):
        grouped = Sample(sample.y, sample.w, period_labels(times, period).codes)
        variance = grouped.variance(grouped.group_sums(gaps)) if grouped.groups >= ENOUGH_GROUPS else None
        if plain and variance and plain > 1e-30 and variance > _WIDER**2 * plain:
            column = min(ledger.entries.role_names(roles[0]))
            summary = (
                f"Taken {period} by {period}, the standard error of the lead is {(variance / plain) ** 0.5:.1f} times "
                f"what independent records would give, so the intervals are too narrow. Group the records by {period}."
            )
            remedy = Answer(f"Group by {period}", {"group": f"{column}:{period}"})
            one_time_each = roles[0] != "time" or ledger.entries.column(column, "time").moments.is_sound
            yield Finding("serial-dependence", "warning", summary, remedies=(remedy,) * one_time_each)
            return


def _shared_event(ledger: Ledger) -> Iterator[Finding]:
    counts = {column.name: count for column in ledger.entries.own_columns if (count := _events_in(ledger, column))}
    if counts:
        name = min(counts, key=lambda name: (not says_event(name), counts[name]))
        summary = (
            f"The {len(ledger.scored):,} records share {counts[name]:,} values of {quoted(name)}. If records with one "
            "value hang on the same event, make it the group (--group), or the intervals will be too narrow."
        )
        remedy = Answer(f"Group by {quoted(name)}", {"group": name})
        yield Finding("possible-group", "note", summary, remedies=(remedy,))


def _events_in(ledger: Ledger, column: RecordColumn) -> int:
    """How many events a column names, if its header or its outcomes suggest that it does; otherwise 0."""
    first, headed = column.first, says_event(column.name)
    is_key = first in column.holders[0][0].draft.get("id")
    if not (headed or is_key) and (first.is_numeric or len(pc.unique(first.sample)) == len(first.sample)):
        return 0
    labels = column.labels(True)
    codes = ledger.of_scored(labels.codes) + 1
    sizes, yes = np.bincount(codes)[1:], np.bincount(codes, ledger.sample.y)[1:]
    sizes, yes = sizes[sizes > 0], yes[sizes > 0]
    if labels.faults or not (2 if headed else ENOUGH_GROUPS) <= len(sizes) <= sizes.sum() / 1.5:
        return 0
    within = (yes * (1 - yes / sizes)).sum() / (sizes.sum() - len(sizes))
    overall = yes.sum() / sizes.sum() * (1 - yes.sum() / sizes.sum())
    return len(sizes) if headed or (within < 0.2 * overall and min(yes.sum(), (sizes - yes).sum()) >= 10) else 0
