"""Did every forecast have the same chance, and none a look at the outcome?"""

from collections.abc import Iterator

import numpy as np

from brierboard.common.text import counted, quoted
from brierboard.errors import Answer, Doubt
from brierboard.evaluation.analysis import ranked_forecasts
from brierboard.evaluation.in_memory.results import LedgerResults
from brierboard.evaluation.slicing.horizons import offer_to_average
from brierboard.ledger.model import Ledger
from brierboard.ledger.questions import open_records, time_questions
from brierboard.reading.values.dates import DAY, format_time
from brierboard.reading.vocabulary import says_id


def times_without_id(results: LedgerResults) -> Iterator[Doubt]:
    ledger = results.ledger
    if ledger.records.keys is None and _timed(ledger):
        keys = [column.name for column in ledger.records.own_columns if says_id(column.name)]
        summary = (
            "The forecasts have times, but no column is the id, so each row counts as a record of its own. "
            "If some rows are repeated forecasts of one thing, name the id column."
        )
        remedies = tuple(Answer(f"The id is {quoted(name)}", {"id": [name]}) for name in keys[:3])
        yield Doubt("no-id", "warning", summary, remedies, choices=("id",))


def uneven_timing(results: LedgerResults) -> Iterator[Doubt]:
    ledger = results.ledger
    leads = _median_leads(ledger)
    if not leads:
        return
    late = min(leads, key=leads.__getitem__)
    early = max(leads, key=leads.__getitem__)
    if leads[early] - leads[late] <= 1 or leads[early] <= 2 * leads[late]:
        return
    has_deadline = ledger.clock.deadline is not None
    summary = (
        f"{quoted(late)} was typically made {leads[late]:.3g} days before the "
        f"{'deadline' if has_deadline else 'resolution'}, and {quoted(early)} {leads[early]:.3g} days before. "
        "A later forecast knows more. Should they be compared at one horizon?"
    )
    remedies = []
    if has_deadline and leads[early] > 0:
        horizon = f"{np.ceil(leads[early]):.0f}d"
        remedies.append(Answer(f"Use a horizon of {horizon}", {"horizon": horizon, "pick": "latest"}))
    decides = late == ranked_forecasts(results)[0]
    yield Doubt(
        "uneven-timing",
        "question" if decides else "warning",
        summary,
        tuple(remedies),
        choices=("horizon",),
        forecast=late,
    )


def repeated_forecasts(results: LedgerResults) -> Iterator[Doubt]:
    return offer_to_average(results.ledger.dataset, results.plan)


def about_the_rules(results: LedgerResults) -> Iterator[Doubt]:
    ledger = results.ledger
    picks = [pick for name, pick in ledger.picks.items() if name not in ledger.dataset.crowds]
    if not ledger.dataset.imported:  # a ledger's rules have been applied
        yield from time_questions(ledger.records, ledger.plan, ledger.clock, picks, ledger.eligible)
        yield from open_records(ledger.records, ledger.eligible)


def early_resolution(results: LedgerResults) -> Iterator[Doubt]:
    ledger = results.ledger
    clock = ledger.clock
    if clock.deadline is None or clock.resolved is None or np.isnat(last := np.fmax.reduce(clock.resolved)):
        return
    if count := int(np.count_nonzero(ledger.of_scored(clock.deadline) > last)):
        day = format_time(last.astype("datetime64[D]"))
        column = min(ledger.records.role_names("deadline"))
        summary = (
            f"{counted(count, 'scored record is', 'scored records are')} due after {day}, the last resolution in the "
            "data. Those that resolve early lean YES, while their like are still open: score only what was due by then."
        )
        remedy = Answer("Score only what was due", {"where": [*ledger.plan.where, f"{column} <= {day}"]})
        yield Doubt("early-resolution", "warning", summary, (remedy,))


def _timed(ledger: Ledger) -> list[str]:
    """The forecasts that have times."""
    return [name for name, pick in ledger.picks.items() if pick.forecast.time is not None]


def _median_leads(ledger: Ledger) -> dict[str, float]:
    """How many days before the deadline, or else the resolution, each of two or more forecasts was typically made."""
    end = ledger.clock.deadline if ledger.clock.deadline is not None else ledger.clock.resolved
    if end is None or ledger.records.life or len(_timed(ledger)) < 2:
        return {}
    people = [name for name in _timed(ledger) if name not in ledger.dataset.crowds]
    leads = {name: ledger.of_scored(end - ledger.picks[name].times()) / DAY for name in people}
    return {name: float(np.nanmedian(days)) for name, days in leads.items() if not np.isnan(days).all()}
