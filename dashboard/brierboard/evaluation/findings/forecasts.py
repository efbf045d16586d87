"""Signs that a forecast is not what it seems. Each check takes one forecast's name."""

import math
from collections.abc import Iterator

import numpy as np

from brierboard.errors import Finding
from brierboard.evaluation.analysis import score_of
from brierboard.evaluation.in_memory.results import ledger_of
from brierboard.evaluation.results import Results
from brierboard.text import counted, figure, percent, quoted

_ENOUGH = 30  # records, or records of each outcome


def doubtful_ranking(results: Results, name: str) -> Iterator[Finding]:
    """Does it put YES below NO, no higher than chance, or perfectly above?"""
    tally = results.tally(name)
    if tally.auc is None:
        return
    yes = int(tally.yes_count.sum())
    no = results.counts.scored - yes
    standard_errors = (tally.auc - 0.5) / math.sqrt((yes + no + 1) / (12 * yes * no))
    if standard_errors < -3:
        summary = (
            f"{quoted(name)} gives higher probabilities to NO than to YES (AUC {tally.auc:.2f}). It scores "
            f"{figure(tally.brier)}; 1 - p would score {figure(tally.flipped_brier)}. Check which class it is the "
            "probability of, and which value means YES."
        )
        yield Finding("inverted", "warning", summary, name)
    elif abs(standard_errors) <= 2 and len(tally.p) > 1 and min(yes, no) >= _ENOUGH:
        advice = "Check that its ids, or its rows, line up with the outcomes."
        if results.setting.kind == "own":
            advice = "Its confidence says little about whether it is right."
        summary = f"{quoted(name)} tells YES from NO no better than chance (AUC {tally.auc:.2f}). {advice}"
        yield Finding("no-signal", "warning", summary, name)
    elif tally.auc > 1 - 1e-12 and min(yes, no) >= _ENOUGH:
        summary = (
            f"{quoted(name)} puts all {yes:,} YES above all {no:,} NO (AUC 1). "
            "Check that the outcome did not leak into it."
        )
        yield Finding("too-good", "warning", summary, name)


def chosen_class_confidence(results: Results, name: str) -> Iterator[Finding]:
    tally = results.tally(name)
    if results.setting.from_labels or results.counts.scored < _ENOUGH:
        return
    if tally.p[0] >= 0.5 and tally.mean > tally.rate + 0.2:
        summary = (
            f"{quoted(name)} is never below 0.5, and averages {percent(tally.mean)} where YES happened "
            f"{percent(tally.rate)} of the time. If it is confidence in a predicted label, name that label's column "
            "(--predicted)."
        )
        yield Finding("chosen-class-confidence", "warning", summary, name)


def certainties(results: Results, name: str) -> Iterator[Finding]:
    tally = results.tally(name)
    totals = results.totals(name)
    has_classes = results.setting.kind == "classes"
    if len(tally.p) <= 2 and np.isin(tally.p, [0, 1]).all():
        summary = (
            f"{quoted(name)} holds only 0 and 1, so its Brier score, {figure(totals.brier)}, is just "
            f"{'twice its' if has_classes else 'its'} error rate. Export its probabilities if it has any."
        )
        yield Finding("hard-labels", "warning", summary, name)
    if totals.certain_misses:
        said = "gave the true class no chance" if has_classes else "said 0 or 1 and was wrong"
        where = "They are among its mistakes." if has_classes else "They head its list of mistakes."
        records = counted(totals.certain_misses, "record")
        summary = f"{quoted(name)} {said} on {records}, so its log loss is infinite. {where}"
        yield Finding("certain-and-wrong", "note", summary, name)


def worse_than_constant(results: Results, name: str) -> Iterator[Finding]:
    score = score_of(results, name)
    baseline = results.lineup.best_constant
    constant = results.totals(baseline, None if baseline in results.lineup.names else name).score
    if score <= constant * (1 + 1e-9):
        return
    if results.setting.kind == "classes":
        fewest = results.counts.events.scarcest[1]
        rival = "always giving each class its overall rate" if results.lineup.hindsight else "equal chances"
    else:
        tally = results.tally(name)
        fewest = int(min(tally.yes_count.sum(), tally.no_count.sum()))
        rival = f"always saying {percent(tally.rate)}"
    if fewest >= 10:
        summary = (
            f"{quoted(name)} scores {figure(score)}, worse than the {figure(constant)} of {rival}. "
            "Look at its confident mistakes."
        )
        yield Finding("worse-than-constant", "warning", summary, name)


def dominant_record(results: Results, name: str) -> Iterator[Finding]:
    ledger = ledger_of(results)
    sample = ledger.sample
    total = results.totals(name).error
    heaviest = 1.0 if sample.w is None else sample.w.max()
    most_of_one = heaviest * results.setting.brier_range[1]
    if sample.count < 20 or not 0 < total < 4 * most_of_one:
        return
    each = sample.weighted(ledger.scored(name).squared_error)
    if (share := each.max() / total) > 0.25:
        summary = (
            f"One record holds {percent(share)} of the error of {quoted(name)}, so its score says little about "
            "the rest. Check that record's outcome."
        )
        example = f"It is {ledger.records.name(ledger.scored_records[each.argmax()])}."
        yield Finding("one-record-dominates", "warning", summary, name, examples=example)
