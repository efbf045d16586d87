"""Corrected outcomes, in tables."""

from brierboard.evaluation.analysis import ranking
from brierboard.evaluation.corrections import brier_uncorrected, effects, uncorrected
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
