"""The rules of an evaluation in plain sentences."""

from collections.abc import Iterator

from brierboard.common.text import counted, listed, percent, quoted, quoted_list
from brierboard.dataset.outcomes import Outcome
from brierboard.dataset.status import Status
from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.in_memory.results import has_records
from brierboard.evaluation.results import Results
from brierboard.evaluation.slicing.over_time import forecast_period
from brierboard.reading.values.dates import format_time
from brierboard.views.sentences import independence, reference_label
from brierboard.views.wording import wording

_MOST_CLASSES_NAMED = 12
_OTHER_OUTCOMES = {Outcome.NO: "NO", Outcome.VOID: "Void", Outcome.UNRESOLVED: "Unresolved"}


def rules(analysis: Analysis) -> list[str]:
    """Every rule that the scores rest on, from the meaning of YES to the threshold."""
    results = analysis.results
    return [
        meaning(analysis),
        *_reading(results),
        *_records(results),
        *_times(results),
        *_crowds(results),
        *_baselines(results),
        *_history(results),
        *_recalibration(results),
        *_scoring(analysis),
    ]


def _scoring(analysis: Analysis) -> Iterator[str]:
    """How probabilities become scores and calls."""
    data = analysis.results.data
    if data.has_threshold:
        yield f"A record is flagged as YES at a probability of {analysis.plan.threshold:g} or above."
        return
    yield "The Brier score adds up the squared errors of a record's classes, so it runs from 0 to 2."
    if data.ordered:
        yield (
            "The ranking, skill and comparisons go by the ranked probability score. It is divided by "
            f"K - 1 = {len(data.classes) - 1}, so it runs from 0 to 1. Some tools don't divide."
        )
    yield "A mistake is a record whose top class did not happen. Of tied classes, the first is the top one."


def meaning(analysis: Analysis) -> str:
    """What YES means or what the classes are, and which values stand for the other outcomes."""
    data = analysis.results.data
    text = _classes(analysis) if data.has_classes else _yes(analysis)
    for outcome, word in _OTHER_OUTCOMES.items():
        values = [value for value, each in data.meanings.items() if each == outcome]
        if values:
            shown = [quoted(value) if value else "a blank" for value in values]
            text += f" {word} is {listed(shown, 4, 'or')}."
    if others := analysis.plan.others:
        text += f" Any other value is {'NO' if others == 'no' else others}."
    return text


def _yes(analysis: Analysis) -> str:
    data = analysis.results.data
    stated = f"{analysis.plan.event} ({data.event})" if analysis.plan.event else f"that {data.event}"
    return f"YES means {stated}{wording(analysis.results).scope_of_yes}."


def _classes(analysis: Analysis) -> str:
    data = analysis.results.data
    subject = f"The outcome ({analysis.event})"
    if not data.shares_classes:
        return f"{subject} is one of each record's own classes."
    order = ", in that order" if data.ordered else ""
    return f"{subject} is one of {quoted_list(data.classes, _MOST_CLASSES_NAMED, 'or')}{order}."


def timing(results: Results) -> str:
    """Which of a record's forecasts counts. Empty where there is no choice."""
    plan = results.plan
    if plan.every:
        return f"Each question is scored every {plan.every} of its life, on the forecast that stood at that moment."
    if plan.horizon:
        return f"The forecast that counts is the last one made at least {plan.horizon} before the deadline."
    if results.data.has_repeats:
        return f"Of a record's repeated forecasts, the {plan.pick} counts."
    return ""


def _reading(results: Results) -> Iterator[str]:
    """The choices that turned the files' cells into probabilities."""
    plan = results.plan
    if plan.stack:
        yield "Files with the same columns were read as parts of one table."
    if plan.rows:
        yield f"Only rows that pass these filters were read: {quoted_list(plan.rows, 20)}."
    if scales := [*plan.scale, *(typed for source in plan.sources for typed in source.scale)]:
        yield f"Probabilities were worked out from another scale: {listed(scales, 20)}."
    if plan.normalise or any(source.normalise for source in plan.sources):
        yield "Each row of class probabilities was divided by its sum."


def _records(results: Results) -> Iterator[str]:
    plan = results.plan
    yield _what_a_record_is(results)
    if plan.every:
        yield "A record is one moment of a question. The moments count back from its deadline to its opening."
    if plan.where:
        yield f"Only records that pass the filters count: {quoted_list(plan.where, 20)}."
    if plan.skip_invalid:
        yield "A record with an unreadable cell is left out for every forecast."
    if plan.missing == "reference":
        filled = counted(results.counts.filled, "record")
        yield f"Where a forecast is missing or late, the reference's probability stands in for it: on {filled}."
    else:
        yield "Only records that every compared forecast covers are scored, so all scores rest on the same records."
    yield from _sampling(results)
    if plan.weight or not (plan.follow_up or plan.prevalence):
        yield _weighing(results)
    if results.counts.scored:
        yield independence(results)


def _sampling(results: Results) -> Iterator[str]:
    plan = results.plan
    if plan.follow_up:
        yield (
            f"A record is NO if it was followed to {plan.within:g} in {quoted(plan.follow_up)} without the event. One "
            "that left earlier is censored, and the others are weighted by the inverse of their Kaplan–Meier chance "
            "of staying. This assumes that leaving is unrelated to risk."
        )
    if plan.competing:
        yield f"An outcome of {quoted_list(plan.competing, last='or')} rules the event out, so it is always NO."
    if plan.prevalence:
        yield f"The records were sampled by outcome, so they are weighted to a YES rate of {percent(plan.prevalence)}."


def _weighing(results: Results) -> str:
    plan = results.plan
    noun = "question" if plan.every else "record"
    text = f"Each {noun} counts by its {quoted(plan.weight)}." if plan.weight else f"Every {noun} counts the same."
    if plan.every:
        text += " Its planned moments share that weight, and one that is not scored takes its share with it."
    return text


def _what_a_record_is(results: Results) -> str:
    data = results.data
    noun = "question" if results.plan.every else "record"
    if not data.id_columns:
        return f"There is no id, so each row is a {noun}."
    ids = quoted_list(data.id_columns)
    if data.files > 1:
        return f"A {noun} is one value of {ids}, and the files are joined on it."
    return f"A {noun} is one value of {ids}."


def _times(results: Results) -> Iterator[str]:
    data = results.data
    if data.has_withdrawals:
        yield _withdrawals(results)
    if not data.has_forecast_times:
        return
    yield timing(results) or "Each record was forecast once."
    if data.has_resolution_times:
        yield "A forecast made at or after the resolution is never used."
    else:
        yield "No column says when outcomes became known, so a forecast made afterwards can't be ruled out."
    if has_records(results) and (period := forecast_period(results)):
        start, end = map(format_time, period)
        text = f"The test period, by when the counted forecasts were made, runs from {start} to {end}."
        if data.cutoff is not None:
            text += f" The training cutoff is {format_time(data.cutoff)}."
        yield text


def _withdrawals(results: Results) -> str:
    if results.plan.every:
        return "A withdrawn forecast counts only at the moments before its withdrawal."
    end = "the horizon" if results.plan.horizon else "its record closed or resolved"
    return f"A forecast that was withdrawn before {end} does not count."


def _crowds(results: Results) -> Iterator[str]:
    if crowds := results.lineup.crowds:
        verb = "combines" if len(crowds) == 1 else "combine"
        yield f"{listed(crowds)} {verb} every forecast that was read and has the record in time, compared or not."


def _baselines(results: Results) -> Iterator[str]:
    if results.lineup.reference:
        yield f"The reference is {reference_label(results)}."
    else:
        yield "There is no reference, so no skill."
    if not results.lineup.ranks_baselines:
        yield "A baseline is scored on each forecast's own outcomes, so it gives skill and has no row of its own."
    if results.data.has_classes:
        yield "History baselines need one class against the rest."
    if training := results.data.training:
        rows = f"the {counted(training.records, 'resolved row')} of {training.name}"
        if training.yes is None:
            text = f"The training rate is how often each class happened among {rows}."
        else:
            text = f"The training rate is {percent(training.rate)}: {training.yes:,} YES among {rows}."
        if not (training.has_ids and results.data.id_columns):
            text += " Without ids in both, overlap with the scored records can't be checked."
        yield text
    elif results.plan.train_rate is not None:
        yield f"The training rate, {percent(results.plan.train_rate)}, was typed in."


def _history(results: Results) -> Iterator[str]:
    plan = results.plan
    if not results.data.has_history:
        return
    included = ", training rows included" if results.data.training else ""
    yield (
        f"History is (YES + 1) / (known + 2) over the outcomes known before each record's forecast{included}. "
        "Filters don't change what was known."
    )
    if plan.category:
        yield (
            f"History by category uses the record's own {quoted(plan.category)}, and counts the pooled history as "
            f"{plan.shrinkage:g} more records."
        )


def _recalibration(results: Results) -> Iterator[str]:
    plan = results.plan
    if not results.lineup.recalibrated:
        return
    aside = counted(results.counts.by_status.get(Status.CALIBRATION, 0), "record")
    chosen = "the earliest" if plan.calibration_split == "earliest" else f"drawn at random with seed {plan.seed}"
    source = plan.calibration or f"{aside}, {chosen}, which are scored for no forecast"
    yield f"The {str(plan.recalibrate).capitalize()} recalibration was fitted on {source}."
