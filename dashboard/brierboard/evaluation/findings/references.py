"""Is the reference a fair test?"""

from collections.abc import Iterator

import numpy as np

from brierboard.baseline_names import BY_CATEGORY, HISTORY, KEYWORDS, constant_name
from brierboard.errors import Answer, Finding
from brierboard.evaluation.analysis import brier_of
from brierboard.evaluation.in_memory.results import ledger_of
from brierboard.evaluation.results import Results
from brierboard.text import counted, figure, percent, quoted

_EASY = 1.25  # times the hindsight rate's score
_THIN_OUTCOMES = 20
_THIN_SHARE = 0.1


def no_reference(results: Results) -> Iterator[Finding]:
    if results.lineup.reference is None:
        summary = (
            f"YES happened {percent(results.counts.rate)} of the time, and what counts as a good score depends on "
            "that. To see skill, choose what was known beforehand as the reference: a rate, a training file, history "
            "or another forecast."
        )
        yield Finding("no-reference", "note", summary, remedies=tuple(_offered_references(results)))


def unfair_reference(results: Results) -> Iterator[Finding]:
    lineup = results.lineup
    if lineup.reference is None:
        return
    name = quoted(lineup.reference)
    rate = percent(results.counts.rate)
    brier = brier_of(results, lineup.reference)
    best = brier_of(results, lineup.hindsight)
    if not brier:
        summary = f"The reference, {name}, scores 0, so nothing can beat it. Read the raw scores, or choose another."
        yield Finding("undefined-skill", "warning", summary)
    if lineup.reference_is_hindsight:
        summary = (
            f"The hindsight rate, {rate}, comes from the scored outcomes, so nobody could have "
            "known it. It is a strict yardstick; for skill in use, choose a reference that was known beforehand."
        )
        yield Finding("hindsight-reference", "warning", summary)
    elif brier > _EASY * best > 0:
        summary = (
            f"{name} scores {figure(brier)}, but always saying {rate} would score "
            f"{figure(best)}. Skill against it flatters every forecast: choose a reference nearer the YES rate."
        )
        remedy = Answer("Use the hindsight rate", {"reference": "hindsight"})
        yield Finding("easy-reference", "warning", summary, remedies=(remedy,))


def thin_history(results: Results) -> Iterator[Finding]:
    ledger = ledger_of(results)
    if ledger.history is None or ledger.reference not in (HISTORY, BY_CATEGORY):
        return
    thin = int(np.count_nonzero(ledger.of_scored(ledger.history.pooled.count) < _THIN_OUTCOMES))
    if thin > _THIN_SHARE * results.counts.scored:
        summary = (
            f"{thin:,} of {counted(results.counts.scored, 'record')} had fewer than {_THIN_OUTCOMES} known outcomes "
            "to build a baseline from, which makes it easy to beat. Add a training file, or filter out the "
            "earliest records."
        )
        yield Finding("thin-history", "warning", summary)


def _offered_references(results: Results) -> Iterator[Answer]:
    """One of each kind that these files allow."""
    for keyword, name in KEYWORDS.items():
        if name in results.lineup.baselines:
            yield Answer(name, {"reference": keyword})
    for p in (*results.plan.constant[:3], 0.5):
        yield Answer(constant_name(p), {"reference": constant_name(p).removeprefix("Always ")})
