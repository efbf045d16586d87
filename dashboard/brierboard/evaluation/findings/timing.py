"""Did every forecast have the same chance, and none a look at the outcome?"""

from collections.abc import Iterator

import numpy as np

from brierboard.errors import Answer, Finding
from brierboard.intake.vocabulary import says_id
from brierboard.ledger.model import Ledger
from brierboard.reading.dates import DAY, format_time
from brierboard.text import counted, quoted


def diagnose(ledger: Ledger) -> Iterator[Finding]:
    made = {name: ledger.of_scored(pick.times()) for name, pick in ledger.picks.items() if pick.series.time is not None}
    if made and ledger.entries.joined.keys is None:
        keys = [column.name for column in ledger.entries.own_columns if says_id(column.name)]
        summary = (
            "The forecasts have times, but no column is the id, so each row counts as a record of its own. "
            "If some rows are repeated forecasts of one thing, name the id column (--id)."
        )
        remedies = tuple(Answer(f"The id is {quoted(name)}", {"id": [name]}) for name in keys[:3])
        yield Finding("no-id", "warning", summary, remedies=remedies)
    yield from _uneven(ledger, made)
    if ledger.clock.resolved is not None:
        yield from _near_resolution(ledger, made, ledger.of_scored(ledger.clock.resolved))
        yield from _early(ledger, ledger.clock.resolved)


def _uneven(ledger: Ledger, made: dict[str, np.ndarray]) -> Iterator[Finding]:
    end = ledger.clock.deadline if ledger.clock.deadline is not None else ledger.clock.resolved
    if end is None or len(made) < 2:
        return
    leads = {name: (ledger.of_scored(end) - times) / DAY for name, times in made.items()}
    medians = {name: float(np.nanmedian(days)) for name, days in leads.items() if not np.isnan(days).all()}
    if not medians:
        return
    late, early = min(medians, key=medians.__getitem__), max(medians, key=medians.__getitem__)
    if medians[early] - medians[late] > 1 and medians[early] > 2 * medians[late]:
        has_deadline = ledger.clock.deadline is not None
        summary = (
            f"{quoted(late)} was typically made {medians[late]:.3g} days before the "
            f"{'deadline' if has_deadline else 'resolution'}, and {quoted(early)} {medians[early]:.3g} days before. "
            "A later forecast knows more: compare them at one horizon (--horizon)."
        )
        horizon = f"{np.ceil(medians[early]):.0f}d"
        remedy = Answer(f"Use a horizon of {horizon}", {"horizon": horizon, "pick": "latest"})
        yield Finding("uneven-timing", "warning", summary, late, (remedy,) * (has_deadline and medians[early] > 0))


def _near_resolution(ledger: Ledger, made: dict[str, np.ndarray], resolved: np.ndarray) -> Iterator[Finding]:
    day = resolved.astype("datetime64[D]")
    moments = ledger.entries.moments("resolved")
    assert moments is not None
    same_day = np.zeros(len(resolved), bool)
    for name, times in made.items():
        pick = ledger.picks[name]
        assert pick.series.date_only is not None
        lacks_a_time = ledger.of_scored(moments.date_only | pick.spread(pick.series.date_only, False))
        if lacks_a_time.any():
            same_day |= lacks_a_time & (times.astype("datetime64[D]") == day)
    if count := int(np.count_nonzero(same_day)):
        summary = (
            f"{counted(count, 'record was', 'records were')} forecast on the day of the resolution, and one of the "
            "two has no time of day. We count the forecast as made first. If it may have come after, add the times, "
            "or use a horizon."
        )
        yield Finding("same-day", "warning", summary)
    if made and (undated := int(np.count_nonzero(np.isnat(resolved)))):
        summary = (
            f"{counted(undated, 'scored record has', 'scored records have')} an outcome but no resolution date, so a "
            "forecast made afterwards can't be ruled out, and history can't use them. Fill in those dates."
        )
        yield Finding("undated-resolution", "warning", summary)


def _early(ledger: Ledger, resolved: np.ndarray) -> Iterator[Finding]:
    if ledger.clock.deadline is None or np.isnat(last := np.fmax.reduce(resolved)):
        return
    if count := int(np.count_nonzero(ledger.of_scored(ledger.clock.deadline) > last)):
        day, column = format_time(last.astype("datetime64[D]")), min(ledger.entries.role_names("deadline"))
        summary = (
            f"{counted(count, 'scored record is', 'scored records are')} due after {day}, the last resolution in the "
            "data. Those that resolve early lean YES, while their like are still open: score only what was due by then."
        )
        remedy = Answer("Score only what was due", {"where": [*ledger.plan.where, f"{column} <= {day}"]})
        yield Finding("early-resolution", "warning", summary, remedies=(remedy,))
