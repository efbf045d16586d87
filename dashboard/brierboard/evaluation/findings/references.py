"""Is the reference a fair test?"""

from collections.abc import Iterator

import numpy as np

from brierboard.errors import Answer, Finding
from brierboard.evaluation.analysis import tally
from brierboard.ledger.baselines import BY_CATEGORY, HISTORY, KEYWORDS, constant_name
from brierboard.ledger.model import Ledger
from brierboard.text import counted, figure, percent, quoted

_EASY = 1.25
_THIN_OUTCOMES, _THIN_SHARE = 20, 0.1


def diagnose(ledger: Ledger) -> Iterator[Finding]:
    if ledger.reference is None:
        summary = (
            f"YES happened {percent(ledger.sample.rate)} of the time, and what counts as a good score depends on that. "
            "To see skill, choose what was known beforehand as the reference: a rate, a training file, history or "
            "another forecast."
        )
        yield Finding("no-reference", "note", summary, remedies=tuple(offered_references(ledger)))
        return
    name, brier = quoted(ledger.reference), tally(ledger, ledger.reference).brier
    best = tally(ledger, ledger.hindsight).brier
    if not brier:
        summary = f"The reference, {name}, scores 0, so nothing can beat it. Read the raw scores, or choose another."
        yield Finding("undefined-skill", "warning", summary)
    if ledger.reference_is_hindsight:
        summary = (
            f"The hindsight rate, {percent(ledger.sample.rate)}, comes from the scored outcomes, so nobody could have "
            "known it. It is a strict yardstick; for skill in use, choose a reference that was known beforehand."
        )
        yield Finding("hindsight-reference", "warning", summary)
    elif brier > _EASY * best > 0:
        summary = (
            f"{name} scores {figure(brier)}, but always saying {percent(ledger.sample.rate)} would score "
            f"{figure(best)}. Skill against it flatters every forecast: choose a reference nearer the YES rate."
        )
        remedy = Answer("Use the hindsight rate", {"reference": "hindsight"})
        yield Finding("easy-reference", "warning", summary, remedies=(remedy,))
    if ledger.history and ledger.reference in (HISTORY, BY_CATEGORY):
        thin = int(np.count_nonzero(ledger.of_scored(ledger.history.pooled.count) < _THIN_OUTCOMES))
        if thin > _THIN_SHARE * len(ledger.scored):
            summary = (
                f"{thin:,} of {counted(len(ledger.scored), 'record')} had fewer than {_THIN_OUTCOMES} known outcomes "
                "to build a baseline from, which makes it easy to beat. Add a training file, or filter out the "
                "earliest records."
            )
            yield Finding("thin-history", "warning", summary)


def offered_references(ledger: Ledger) -> Iterator[Answer]:
    """One of each kind that these files allow."""
    for keyword, name in KEYWORDS.items():
        if name in ledger.baselines:
            yield Answer(name, {"reference": keyword})
    for p in (*ledger.plan.constant[:3], 0.5):
        yield Answer(constant_name(p), {"reference": constant_name(p).removeprefix("Always ")})
