"""The rules of an evaluation in plain sentences, and the command that repeats it."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.flat_plan import flat_plan
from brierboard.evaluation.over_time import forecast_times
from brierboard.evaluation.pipeline import side_files
from brierboard.intake.outcomes import Outcome
from brierboard.ledger.model import Ledger
from brierboard.ledger.status import Status
from brierboard.reading.dates import format_time
from brierboard.shell import SHELLS, Shell, can_pass, quote
from brierboard.text import as_flags, counted, flag_words, listed, percent, quoted, quoted_list
from brierboard.views.sentences import independence, reference_label

PLAN_FILE = "plan.toml"


def rules(analysis: Analysis) -> list[str]:
    ledger = analysis.ledger
    threshold = f"A record is flagged as YES at a probability of {analysis.plan.threshold:g} or above."
    return [
        meaning(analysis),
        *_records(ledger),
        *_times(ledger),
        *_baselines(ledger),
        *_recalibration(ledger),
        threshold,
    ]


def meaning(analysis: Analysis) -> str:
    outcomes = analysis.ledger.entries.outcomes
    stated = f"{analysis.plan.event} ({outcomes.event})" if analysis.plan.event else f"that {outcomes.event}"
    text = f"YES means {stated}."
    for outcome, word in ((Outcome.NO, "NO"), (Outcome.VOID, "Void"), (Outcome.UNRESOLVED, "Unresolved")):
        if values := [
            quoted(value) if value else "a blank" for value, each in outcomes.meanings.items() if each == outcome
        ]:
            text += f" {word} is {listed(values, 4, 'or')}."
    return text


def timing(ledger: Ledger) -> str:
    """Which of a record's forecasts counts, where there is a choice."""
    if ledger.plan.horizon:
        return f"The forecast that counts is the last one made at least {ledger.plan.horizon} before the deadline."
    repeats = any(pick.series.has_repeats for pick in ledger.picks.values())
    return f"Of a record's repeated forecasts, the {ledger.plan.pick} counts." * repeats


def _records(ledger: Ledger) -> Iterator[str]:
    plan, joined = ledger.plan, ledger.entries.joined
    if joined.keys is None:
        yield "There is no id, so each row is a record."
    else:
        ids = quoted_list([column.name for column in joined.links[0].draft.get("id")])
        yield f"A record is one value of {ids}{', and the files are joined on it' * (len(joined.links) > 1)}."
    if plan.where:
        yield f"Only records that pass the filters count: {quoted_list(plan.where, 20)}."
    if plan.skip_invalid:
        yield "A record with an unreadable cell is left out for every forecast."
    if plan.missing == "reference":
        filled = counted(ledger.filled_count, "record")
        yield f"Where a forecast is missing or late, the reference's probability stands in for it: on {filled}."
    else:
        yield "Only records that every compared forecast covers are scored, so all scores rest on the same records."
    yield f"Each record counts by its {quoted(plan.weight)}." if plan.weight else "Every record counts the same."
    if len(ledger.scored):
        yield independence(ledger)


def _times(ledger: Ledger) -> Iterator[str]:
    if not ledger.entries.role_names("time"):
        return
    yield timing(ledger) or "Each record was forecast once."
    if ledger.clock.resolved is None:
        yield "No column says when outcomes became known, so a forecast made afterwards can't be ruled out."
    else:
        yield "A forecast made at or after the resolution is never used."
    if not np.isnat(made := ledger.of_scored(forecast_times(ledger))).all():
        start, end = (format_time(each.reduce(made).astype("datetime64[D]")) for each in (np.fmin, np.fmax))
        cutoff = f" The training cutoff is {format_time(ledger.cutoff)}." if ledger.cutoff is not None else ""
        yield f"The test period, by when the counted forecasts were made, runs from {start} to {end}.{cutoff}"


def _baselines(ledger: Ledger) -> Iterator[str]:
    plan, training = ledger.plan, ledger.training
    yield f"The reference is {reference_label(ledger)}." if ledger.reference else "There is no reference, so no skill."
    if training:
        unchecked = training.entries.joined.keys is None or ledger.entries.joined.keys is None
        yield (
            f"The training rate is {percent(training.rate)}: {np.count_nonzero(training.y):,} YES among the "
            f"{counted(len(training.y), 'resolved row')} of {training.name}."
            + " Without ids in both, overlap with the scored records can't be checked."
            * unchecked
        )
    elif plan.train_rate is not None:
        yield f"The training rate, {percent(plan.train_rate)}, was typed in."
    if ledger.history:
        yield (
            "History is (YES + 1) / (known + 2) over the outcomes known before each record's forecast"
            f"{', training rows included' * bool(training)}. Filters don't change what was known."
        )
    if ledger.history and plan.category:
        yield (
            f"History by category uses the record's own {quoted(plan.category)}, and counts the pooled history as "
            f"{plan.shrinkage:g} more records."
        )


def _recalibration(ledger: Ledger) -> Iterator[str]:
    plan = ledger.plan
    if not ledger.recalibrated:
        return
    aside = counted(ledger.counts.get(Status.CALIBRATION, 0), "record")
    chosen = "the earliest" if plan.calibration_split == "earliest" else f"drawn at random with seed {plan.seed}"
    source = plan.calibration or f"{aside}, {chosen}, which are scored for no forecast"
    yield f"The {str(plan.recalibrate).capitalize()} recalibration was fitted on {source}."


def needs_plan(analysis: Analysis, shell: Shell = "posix") -> bool:
    """Whether some choice can't be a flag: it holds for one file alone, or the shell would change its value."""
    return "plan" in _flags(analysis, shell)


def command(analysis: Analysis, verb: str = "score", shell: Shell = "posix", **options: object) -> str:
    """The command that repeats an analysis, in the folder that holds its files. `options` are the verb's own flags."""
    beside = side_files(analysis.files, analysis.choices)
    names = [file.name for file in analysis.files if file not in beside.values()]
    files = " ".join(quote(f"./{name}" if name.startswith("-") else name, shell) for name in names)
    return f"brierboard {verb} {files} {as_flags(_flags(analysis, shell) | options, shell)}".rstrip()


def commands(analysis: Analysis, verb: str, **options: object) -> dict[str, str]:
    """Each distinct form of the command, by the shells that it is for."""
    shells_of: dict[str, list[str]] = {}
    for shell, title in SHELLS.items():
        shells_of.setdefault(command(analysis, verb, shell, **options), []).append(title)
    return {", or ".join(titles): typed for typed, titles in shells_of.items()}


def _flags(analysis: Analysis, shell: Shell) -> dict[str, Any]:
    """Every choice that a flag can make in this shell, after the plan file if that is needed for the rest."""
    choices = (flat_plan(analysis) or analysis.choices).model_dump(exclude_defaults=True)
    choices |= {role: file.name for role, file in side_files(analysis.files, analysis.choices).items()}
    flags = {
        field: choice
        for field, choice in choices.items()
        if field != "sources" and all(can_pass(word, shell) for word in flag_words(field, choice))
    }
    return flags if flags == choices else {"plan": PLAN_FILE, **flags}
