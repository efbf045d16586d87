"""Signs that a forecast is not what it seems."""

import math
from collections.abc import Iterator

import numpy as np

from brierboard.errors import Finding
from brierboard.evaluation.analysis import errors, ranked_forecasts, tally
from brierboard.ledger.model import Ledger
from brierboard.scoring.tally import Tally
from brierboard.text import counted, figure, percent, quoted
from brierboard.work import in_parallel

_ENOUGH = 30


def diagnose(ledger: Ledger) -> Iterator[Finding]:
    def of(name: str) -> list[Finding]:
        own = tally(ledger, name)
        return [*_ranking(ledger, name, own), *_values(ledger, name, own), *_error(ledger, name, own)]

    return (finding for each in in_parallel(of, ranked_forecasts(ledger)) for finding in each)


def _ranking(ledger: Ledger, name: str, own: Tally) -> Iterator[Finding]:
    if own.auc is None:
        return
    yes, no = ledger.sample.yes, len(ledger.scored) - ledger.sample.yes
    standard_errors = (own.auc - 0.5) / math.sqrt((yes + no + 1) / (12 * yes * no))
    if standard_errors < -3:
        summary = (
            f"{quoted(name)} gives higher probabilities to NO than to YES (AUC {own.auc:.2f}). It scores "
            f"{figure(own.brier)}; 1 - p would score {figure(own.flipped_brier)}. Check which class it is the "
            "probability of, and which value means YES."
        )
        yield Finding("inverted", "warning", summary, name)
    elif abs(standard_errors) <= 2 and len(own.p) > 1 and min(yes, no) >= _ENOUGH:
        summary = (
            f"{quoted(name)} tells YES from NO no better than chance (AUC {own.auc:.2f}). "
            "Check that its ids, or its rows, line up with the outcomes."
        )
        yield Finding("no-signal", "warning", summary, name)
    elif own.auc > 1 - 1e-12 and min(yes, no) >= _ENOUGH:
        summary = (
            f"{quoted(name)} puts all {yes:,} YES above all {no:,} NO (AUC 1). "
            "Check that the outcome did not leak into it."
        )
        yield Finding("too-good", "warning", summary, name)


def _values(ledger: Ledger, name: str, own: Tally) -> Iterator[Finding]:
    plain_confidence = not ledger.entries.outcomes.predicted and len(ledger.scored) >= _ENOUGH
    if plain_confidence and own.p[0] >= 0.5 and own.mean > own.rate + 0.2:
        summary = (
            f"{quoted(name)} is never below 0.5, and averages {percent(own.mean)} where YES happened "
            f"{percent(own.rate)} of the time. If it is confidence in a predicted label, name that label's column "
            "(--predicted)."
        )
        yield Finding("chosen-class-confidence", "warning", summary, name)
    if len(own.p) <= 2 and np.isin(own.p, [0, 1]).all():
        summary = (
            f"{quoted(name)} holds only 0 and 1, so its Brier score, {figure(own.brier)}, is just its error rate. "
            "Export its probabilities if it has any."
        )
        yield Finding("hard-labels", "warning", summary, name)
    if own.certain_misses:
        summary = (
            f"{quoted(name)} said 0 or 1 and was wrong on {counted(own.certain_misses, 'record')}, so its log loss is "
            "infinite. They head its list of mistakes."
        )
        yield Finding("certain-and-wrong", "note", summary, name)


def _error(ledger: Ledger, name: str, own: Tally) -> Iterator[Finding]:
    sample, constant = ledger.sample, tally(ledger, ledger.hindsight).brier
    if own.brier > constant * (1 + 1e-9) and min(sample.yes, len(sample.y) - sample.yes) >= 10:
        summary = (
            f"{quoted(name)} scores {figure(own.brier)}, worse than the {figure(constant)} of always saying "
            f"{percent(own.rate)}. Look at its confident mistakes."
        )
        yield Finding("worse-than-constant", "warning", summary, name)
    total, heaviest = own.error, 1.0 if sample.w is None else sample.w.max()
    if len(sample.y) >= 20 and 0 < total < 4 * heaviest:  # no record's error is above its weight
        each = sample.weighted(errors(ledger, name))
        if (share := each.max() / total) > 0.25:
            summary = (
                f"One record holds {percent(share)} of the error of {quoted(name)}, so its score says little about "
                "the rest. Check that record's outcome."
            )
            example = f"It is {ledger.entries.joined.name(ledger.scored[each.argmax()])}."
            yield Finding("one-record-dominates", "warning", summary, name, examples=example)
