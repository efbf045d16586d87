"""Corrected outcomes, in sentences and tables."""

from collections.abc import Sequence

from brierboard.common.text import counted
from brierboard.evaluation.analysis import ranking
from brierboard.evaluation.by_record.correction_list import Correction
from brierboard.evaluation.by_record.corrections import brier_uncorrected, corrections_of, effects, uncorrected
from brierboard.evaluation.by_record.mistaken_records import Queue
from brierboard.evaluation.results import Results
from brierboard.views import sheet
from brierboard.views.sheet import Sheet

TITLE = "Before and after the corrections"
CAUTION = (
    "Reviewing only a model's mistakes can only flatter it. To be fair, check some records that it got right too, "
    "and report both scores."
)


def before_and_after(results: Results) -> Sheet | None:
    """Each forecast's Brier score without the corrections and with them. None where there is no score without."""
    before = uncorrected(results)
    if before is None or not results.counts.scored:
        return None
    fell = {each.name: each for each in effects(results)}
    names = [name for name in ranking(results) if name in fell]
    return Sheet.of(
        {
            "Forecast": names,
            "Brier before": sheet.scores(brier_uncorrected(results, name) for name in names),
            "Brier after": sheet.scores(results.totals(name).brier for name in names),
            "Corrections on its mistakes": sheet.worded(
                f"{fell[name].on_mistakes:,} of {fell[name].records:,}" for name in names
            ),
        }
    )


def review_headline(results: Results, queue: Queue, count: int, *, has_begun: bool) -> str:
    """How many records are left to review."""
    if queue == "random":
        return f"{counted(count, 'record is', 'records are')} left to review, in random order."
    who = "every forecast" if queue == "all wrong" else "some forecast"
    if len(results.lineup.forecasts) == 1:
        who = "the forecast"
    if has_begun or corrections_of(results):
        return f"{counted(count, 'record')} that {who} got wrong {'is' if count == 1 else 'are'} left to review."
    if not count:
        return f"There is no record that {who} got wrong."
    return f"On {counted(count, 'record')}, {who} was wrong. Are the labels right?"


def list_heading(count: int, listed: int) -> str:
    return f"Your {counted(count, 'correction')}" if listed == count else f"The last {listed} of {count:,} corrections"


def correction_sheet(corrections: Sequence[Correction]) -> Sheet:
    return Sheet.of(
        {
            "Record": [each.id for each in corrections],
            "Was": [each.was for each in corrections],
            "Now": [each.now for each in corrections],
            "Reason": [each.reason for each in corrections],
        }
    )
