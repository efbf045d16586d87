"""Tables of reliability bins, isotonic curves and logistic fits."""

from collections.abc import Sequence

import numpy as np

from brierboard.common.text import percent
from brierboard.evaluation import reliability
from brierboard.evaluation.analysis import curve
from brierboard.evaluation.intervals import Estimated, calibration
from brierboard.evaluation.results import Results
from brierboard.scoring.calibration.bins import Bins
from brierboard.scoring.calibration.logistic import LogisticFit
from brierboard.views import sheet
from brierboard.views.sentences import TOO_FEW_EVENTS
from brierboard.views.sheet import Figures, Sheet
from brierboard.views.wording import BINARY, Wording, wording

OBSERVED_EXPECTED = "O/E"


def with_intervals(estimates: Sequence[Estimated], style: str = "%.2f") -> Figures:
    """A column of figures, each with its interval in brackets where it has one. `style` is a printf format."""
    return sheet.worded(with_interval(each, style) for each in estimates)


def with_interval(estimate: Estimated, style: str = "%.2f") -> str:
    """Such as `0.80 (0.70 to 0.89)`."""
    if estimate.value is None:
        return "undefined"
    style = style.replace("%", "z")  # never a negative zero
    if estimate.interval is None:
        return format(estimate.value, style)
    low, high = estimate.interval
    return f"{estimate.value:{style}} ({low:{style}} to {high:{style}})"


def bin_label(bins: Bins, index: int | np.integer) -> str:
    """A bin's range in words. Only the first bin includes its lower edge."""
    span = f"{percent(bins.edges[index])} to {percent(bins.edges[index + 1])}"
    return span if index == 0 else f"over {span}"


def bin_interval(bins: Bins, index: int | np.integer) -> str:
    """A bin's 95% interval in words. An empty bin has nothing to say."""
    if np.isnan(bins.rate_low[index]):
        return "" if np.isnan(bins.rate[index]) else TOO_FEW_EVENTS
    return f"{percent(bins.rate_low[index])} to {percent(bins.rate_high[index])}"


def bin_table(bins: Bins, words: Wording = BINARY) -> Sheet:
    """What was said, and what happened, in each bin."""
    columns = {
        "Bin": [bin_label(bins, index) for index in range(len(bins.records))],
        "Records": sheet.counts(bins.records),
        words.yes_heading: sheet.counts(bins.yes),
        words.mean: sheet.percents(bins.mean),
        words.rate: sheet.percents(bins.rate),
        "95% interval": [bin_interval(bins, index) for index in range(len(bins.records))],
    }
    return Sheet.of(columns, undefined="")


def calibration_table(results: Results, names: Sequence[str], count: int, binning: reliability.Binning) -> Sheet:
    """Each forecast's measures of calibration, with 95% intervals in brackets, and ECE over `count` bins."""
    measured = [calibration(results, name) for name in names]
    fits = [reliability.logistic(results, name) for name in names]
    rates_differ = not results.data.has_one_rate
    notes = [_fit_note(fit) for fit in fits]
    return Sheet.of(
        {
            "Forecast": names,
            wording(results).rate: sheet.percents(results.tally(name).rate for name in names) if rates_differ else None,
            "Miscalibration": sheet.scores(curve(results, name).miscalibration for name in names),
            "ECE": sheet.scores(reliability.bins(results, name, count, binning).ece for name in names),
            "Slope": with_intervals([each.slope for each in measured]),
            "Intercept": with_intervals([each.intercept for each in measured]),
            OBSERVED_EXPECTED: with_intervals([each.observed_expected for each in measured]),
            "Note on the fit": notes if any(notes) else None,
        }
    )


def _fit_note(fit: LogisticFit) -> str:
    if fit.reason:
        return f"No slope: {fit.reason}"
    if fit.moved:
        return f"{fit.moved:,} moved to 0.000001 from the ends"
    return ""


def curve_table(results: Results, name: str) -> Sheet:
    """The steps of a forecast's isotonic curve."""
    steps = curve(results, name)
    ends = {"Forecast from": sheet.percents(steps.low), "to": sheet.percents(steps.high)}
    return Sheet.of({**ends, wording(results).rate: sheet.percents(steps.rate)})
