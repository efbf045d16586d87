"""Why and where a forecast errs, and what that costs, in plain words."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from brierboard.common.caching import in_parallel
from brierboard.common.text import (
    counted,
    listed,
    percent,
    quoted,
    quoted_list,
    score_text,
    short_name,
    short_names,
    shorten,
)
from brierboard.dataset.labels import split_period
from brierboard.evaluation import reliability
from brierboard.evaluation.analysis import Analysis, curve, ranked_forecasts
from brierboard.evaluation.classes import by_class
from brierboard.evaluation.errors import worst_shares
from brierboard.evaluation.intervals import Estimated, calibration, has_intervals
from brierboard.evaluation.mistakes import Mistakes
from brierboard.evaluation.results import Results
from brierboard.evaluation.slicing.segments import Segments
from brierboard.evaluation.slicing.weak_spots import MOST_FOUND, Search
from brierboard.scoring.pair_sums import ENOUGH_GROUPS
from brierboard.views.names import NAME_LENGTH, forecast_labels, label_of, labels_of
from brierboard.views.sentences import TOO_FEW_EVENTS
from brierboard.views.tables.calibration import with_interval
from brierboard.views.tables.segments import split_columns
from brierboard.views.wording import in_sentence, record_noun, wording

_SMALL_PART = 0.02  # of the Brier score
_FAR_OFF = 2  # a slope, or observed over expected, that is this many times too large or too small
_MOST_CLASSES_NAMED = 3
_MOST_TO_NAME_THE_WORST = 24  # among more segments, the worst is mostly chance


def advice(results: Results, name: str) -> str:
    """Whether a forecast needs recalibrating, or better information."""
    fit = curve(results, name)
    brier = results.tally(name).brier
    shown = label_of(results, name) + wording(results).view
    if not fit.uncertainty:
        return f"{shown}: with only one outcome, calibration and information can't be told apart."
    if scarce := _too_few(results, name):
        return f"{shown}: with {scarce}, there is too little evidence to say whether it needs recalibrating."
    part = f"{score_text(fit.miscalibration)} of its {score_text(brier)}"
    evidence = _evidence(results, name)
    if evidence == "none":
        return f"{shown}: {_no_sign(results, name, part)}"
    signs = _signs(results, name)
    if evidence == "some":
        return f"{shown} may need recalibrating: miscalibration is {part}. {signs}"
    if fit.miscalibration < _SMALL_PART * brier:
        return f"{shown}: miscalibration is beyond chance, but only {part}. {signs} Better information would gain more."
    return f"{shown} needs recalibrating: miscalibration is {part}, which is beyond chance. {signs}"


def _evidence(results: Results, name: str) -> Literal["clear", "some", "none"]:
    """How strong the evidence of miscalibration is, from the three intervals and the test of the whole curve."""
    measured = calibration(results, name)
    ideals = ((measured.slope, 1), (measured.intercept, 0), (measured.observed_expected, 1))
    if any(_is_well_clear(estimate, ideal) for estimate, ideal in ideals):
        return "clear"
    band = reliability.band(results, name)
    if band and band.beyond_chance:
        return "clear"
    return "some" if measured.is_off else "none"


def _is_well_clear(estimate: Estimated, ideal: float) -> bool:
    """Whether an interval would rule out the ideal even at about 99%. One of three often just misses it by chance."""
    if estimate.interval is None:
        return False
    low, high = estimate.interval
    margin = (high - low) / 6
    return not low - margin <= ideal <= high + margin


def _too_few(results: Results, name: str) -> str | None:
    """What there is too little of to judge by, such as "only 3 YES"."""
    side, count = results.events(name).scarcest
    if count < ENOUGH_GROUPS:
        words = wording(results)
        outcome = words.yes if side == "yes" else words.no
        return (
            f"only {counted(count, 'group')} with {outcome}"
            if results.plan.group or results.data.guessed_group
            else f"only {count} {outcome}"
        )
    return None if has_intervals(results, name) or _evidence(results, name) == "clear" else TOO_FEW_EVENTS


def _signs(results: Results, name: str) -> str:
    """Sentences on which way a forecast is off: one for each interval that rules out its ideal."""
    measured = calibration(results, name)
    own = results.tally(name)
    signs = []
    if measured.slope.rules_out(1):
        signs.append(f"Its slope is {with_interval(measured.slope)}, so {_slope_means(measured.slope.value or 0)}.")
    if measured.observed_expected.rules_out(1) or measured.intercept.rules_out(0):
        happens = wording(results).happens
        signs.append(f"It says {percent(own.mean)} on average, where {happens} {percent(own.rate)} of the time.")
    return " ".join(signs) or "The slope and intercept don't show it, so look at its curve."


def _slope_means(slope: float) -> str:
    if slope <= 0:
        return "its higher probabilities come true no more often"
    return "its probabilities are too extreme" if slope < 1 else "its probabilities are too timid"


def _no_sign(results: Results, name: str, part: str) -> str:
    """What can be said where nothing is beyond chance. `part` is the miscalibration, in words."""
    if doubt := _doubt(results, name):
        return f"there is too little evidence to say whether its miscalibration ({part}) is real, since {doubt}."
    if reliability.band(results, name) is None:
        return (
            f"miscalibration is {part}, and no interval shows it to be beyond chance. "
            "With weights or groups the curve as a whole is not tested, so look at its band."
        )
    return f"miscalibration ({part}) is within chance. To do better it needs better information."


def _doubt(results: Results, name: str) -> str | None:
    """An interval so wide that it leaves room for a forecast that is far off, in words."""
    measured = calibration(results, name)
    for label, each in (("its slope", measured.slope), ("observed over expected", measured.observed_expected)):
        if each.interval and not 1 / _FAR_OFF < each.interval[0] <= each.interval[1] < _FAR_OFF:
            return f"{label} is {with_interval(each)}"
    return None


def calibration_headline(results: Results, names: list[str]) -> str:
    """Which of the forecasts that are drawn stray from their own probabilities."""
    text = _calibration_of(results, names)
    everyone = results.lineup.forecasts
    if len(names) < len(everyone):
        text = f"{text.removesuffix('.')} ({len(names)} of {len(everyone):,} forecasts drawn)."
    if all(_too_few(results, name) for name in names) and (
        others := sum(not _too_few(results, name) for name in everyone)
    ):
        text += f" {others:,} of the others can be judged."
    return text


def _calibration_of(results: Results, names: list[str]) -> str:
    """Unless they share their outcomes, some forecasts may have enough of each to be judged, and others not."""
    if not any(curve(results, name).uncertainty for name in names):
        return "Only one outcome occurs, so these records can't show whether a forecast is reliable."
    judged = [name for name in names if not _too_few(results, name)]
    labels = labels_of(results)
    if not judged:
        whose = f" for {labels[names[0]]}" if results.counts.yes is None else ""
        return f"Too little evidence to judge reliability: {_too_few(results, names[0])}{whose}."
    text = _straying(results, judged)
    if unjudged := [labels[name] for name in names if name not in judged]:
        text += f" There is too little evidence to judge {listed(unjudged, 3)}."
    return text


def _straying(results: Results, names: list[str]) -> str:
    words = wording(results)
    labels = {name: label + words.view for name, label in labels_of(results).items()}
    evidence = dict(zip(names, in_parallel(lambda name: _evidence(results, name), names), strict=True))
    clear = [labels[name] for name in names if evidence[name] == "clear"]
    some = [labels[name] for name in names if evidence[name] == "some"]
    signs = f"{listed(some, 3)} {'shows' if len(some) == 1 else 'show'} signs of"
    if clear:
        text = f"{listed(clear, 3)} {'is' if len(clear) == 1 else 'are'} miscalibrated beyond chance"
        return f"{text}; {signs} it." if some else f"{text}."
    if some:
        return f"{signs} miscalibration."
    subject = f"{labels[names[0]]} shows no" if len(names) == 1 else "None of these forecasts shows a"
    text = f"{subject} clear sign of miscalibration"
    if any(_doubt(results, name) for name in names):
        return f"{text}, but there is too little evidence to rule it out."
    return f"{text}."


def accuracy_and_calibration(analysis: Analysis) -> str:
    """Which forecast is right most often, and which is best calibrated. Empty unless their outcomes can differ."""
    results = analysis.results
    names = ranked_forecasts(results)
    if results.data.has_one_rate or len(names) < 2:
        return ""
    words = wording(results)
    labels = labels_of(results)
    rates = {name: results.tally(name).rate for name in names}
    gaps = {name: curve(results, name).miscalibration for name in names}
    # Figures that print alike are a tie, or the sentence would claim more than the table shows.
    accurate = [labels[name] for name in names if percent(rates[name]) == percent(max(rates.values()))]
    calibrated = [labels[name] for name in names if f"{gaps[name]:z.4f}" == f"{min(gaps.values()):z.4f}"]
    rate = f"({in_sentence(words.rate)} {percent(max(rates.values()))})"
    gap = f"(miscalibration {score_text(round(min(gaps.values()), 12))})"
    if accurate == calibrated:
        return f"On these records, {_are(accurate)} both the most accurate {rate} and the best calibrated {gap}."
    most_accurate = f"{_are(accurate)} the most accurate {rate}"
    return f"On these records, {most_accurate}, and {_are(calibrated)} the best calibrated {gap}."


def _are(labels: list[str]) -> str:
    return f"{listed(labels, 4)} {'is' if len(labels) == 1 else 'are'}"


def class_headline(results: Results, name: str) -> str:
    """Which classes carry most of a forecast's error, beside how often they happen."""
    table = by_class(results)
    if table is None:
        return "There are no scores by class: that takes scored records which all have the same classes."
    label = label_of(results, name)
    errors = table.brier[name]
    if not errors.sum():
        return f"{label} made no error."
    count = min(max(len(errors) // 3, 1), _MOST_CLASSES_NAMED)
    worst = np.argsort(-errors, kind="stable")[:count]
    classes = quoted_list([table.names[number] for number in worst])
    share = percent(errors[worst].sum() / errors.sum())
    happened = percent(table.records[worst].sum() / table.records.sum())
    subject = f"The class {classes} carries" if count == 1 else f"The classes {classes} carry"
    outcome = "It is" if count == 1 else "They are"
    return (
        f"{subject} the most error for {label}: {share} of its Brier score. "
        f"{outcome} the outcome of {happened} of the records."
    )


def error_headline(results: Results, name: str) -> str:
    """Which records hold most of a forecast's error."""
    spread = worst_shares(results, name)
    label = label_of(results, name)
    if spread is None:
        return f"{label} made no error."
    noun = record_noun(results)
    if results.counts.scored >= 20:
        held = percent(float(spread.error[spread.weight == 0.1][0]))
        return f"{label} makes {held} of its error on the worst tenth of the {noun}s."
    if results.data.has_classes:
        held = percent(float(np.interp(0.5, spread.weight, spread.error)))
        return f"{label} makes {held} of its error on the worse half of the {noun}s."
    own = results.tally(name)
    return f"{label} makes {percent(own.error_yes / own.error)} of its error on the YES {noun}s."


def mistake_headline(results: Results, found: Mistakes, *, narrowed: bool) -> str:
    """The most confident mistake in a list, which filters may have `narrowed`."""
    if not found.total:
        return "No mistake passes these filters." if narrowed else f"{wording(results).no_mistake}."
    subject = f"The {wording(results).worst} mistake{' here' if narrowed else ''}"
    forecast = label_of(results, found.forecast[0])
    record = shorten(results.ids(found.record[:1])[0].as_py(), 40)
    if record.isdecimal():  # "99% for 299" would read as a count
        record = f"record {record}"
    if found.predicted is not None and found.confidence is not None:
        said = f"{forecast} said {quoted(found.predicted[0])} at {percent(found.confidence[0])} for {record}"
        true = f"{quoted(found.outcome[0])}, which it gave {percent(found.probability[0])}"
        return f"{subject}: {said}, and it was {true}."
    outcome = "YES" if found.outcome[0] else "NO"
    return f"{subject}: {forecast} said {percent(found.probability[0])} for {record}, and it was {outcome}."


def segment_headline(results: Results, table: Segments, name: str) -> str:
    """In how many segments a forecast leads. It claims no more: the weak-spot search says what is beyond chance."""
    skill = table.skill[name]
    count = counted(len(table.names), "segment")
    label = label_of(results, name)
    if name != results.lineup.reference and np.isfinite(skill).any():
        text = f"{label} is ahead of the reference in {np.count_nonzero(skill > 0):,} of {count}"
        if len(skill) <= _MOST_TO_NAME_THE_WORST:
            column = shorten(split_columns(table.by), 30)
            worst = short_name(table.names[int(np.nanargmin(skill))], table.names)
            text += f"; its skill is lowest where {column} is {quoted(worst)}"
        return f"{text}."
    if len(table.score) == 1:
        return f"The {record_noun(results)}s fall into {count}. Choose a reference to compare them by skill."
    ahead = np.count_nonzero(table.score[name] <= np.min(list(table.score.values()), axis=0))
    return f"{label} has the best score in {ahead:,} of {count}."


def best_by_threshold(ranges: list[tuple[str, float, float]], among: Sequence[str] = ()) -> str:
    """Which forecast is best over which thresholds. Runs under a tenth of the range are passed over, as chance."""
    shortest = (ranges[-1][2] - ranges[0][1]) / 10
    labels = forecast_labels(among, NAME_LENGTH, (name for name, _, _ in ranges))
    runs = [
        f"{labels[name]} from {percent(low)} to {percent(high)}" for name, low, high in ranges if high - low >= shortest
    ]
    if not runs:
        return "On these records, no forecast is best over any long run of thresholds."
    text = f"On these records, the best choice by threshold is {listed(runs, 10)}."
    if len(runs) < len(ranges):
        text += " Elsewhere the lead changes hands."
    return text


def weak_spot_summary(search: Search, name: str, rival: str, among: Sequence[str] = ()) -> str:
    """How many slices were searched, and on how many the forecast clearly loses."""
    if not search.tried:
        return "There is no slice to search. That takes a column in which 20 or more records share a value or range."
    labels = forecast_labels(among, others=[name, rival])
    columns = listed(list(short_names(split_period(by)[0] for by in search.splits).values()))
    tried = f"{counted(search.tried, 'slice')} by {columns} {'was' if search.tried == 1 else 'were'} tried."
    if not search.found:
        return f"{tried} There is none on which {labels[name]} clearly loses to {labels[rival]}."
    found = f"at least {MOST_FOUND}" if len(search.found) == MOST_FOUND else str(len(search.found))
    return f"{tried} Even allowing for that many, {labels[name]} clearly loses to {labels[rival]} on {found}."
