"""Signs that a forecast is not what it seems. Each check takes one forecast, on its own entries."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from brierboard.common.caching import in_parallel, memo
from brierboard.common.text import counted, percent, quoted, score_text, stem
from brierboard.errors import Answer, Doubt, More, Placeholder, Severity
from brierboard.evaluation.analysis import ranked_forecasts
from brierboard.evaluation.in_memory.results import LedgerResults, has_records, require_records, totals_of
from brierboard.evaluation.results import Results
from brierboard.evaluation.slicing.drift import drift, onset
from brierboard.ledger.model import Ledger
from brierboard.reading.values.dates import format_time
from brierboard.scoring.pair_sums import ENOUGH_GROUPS
from brierboard.scoring.scored import Totals
from brierboard.scoring.tally import Tally

_A_TOURNAMENT = 10  # forecasts; more than this are one
_ENOUGH = 30  # records, or records of each outcome


@dataclass(frozen=True, eq=False, kw_only=True)
class Subject:
    """A forecast on the scored records that it answered itself. A stand-in says nothing about it."""

    name: str
    tally: Tally
    totals: Totals
    constant: Totals  # of the best constant, on the same records
    yes: int  # records or, where those are moments, questions; with classes, those whose top class was right
    no: int


@memo()
def subjects(results: Results) -> list[Subject]:
    return list(filter(None, in_parallel(lambda name: _subject(results, name), ranked_forecasts(results))))


def _subject(results: Results, name: str) -> Subject | None:
    lineup = results.lineup
    if results.counts.filled or results.counts.questions is not None:
        return _from_records(require_records(results).ledger, name, lineup.best_constant)
    tally = results.tally(name)
    return Subject(
        name=name,
        tally=tally,
        totals=results.totals(name),
        constant=results.totals(lineup.best_constant, None if lineup.ranks_baselines else name),
        yes=int(tally.yes_count.sum()),
        no=int(tally.no_count.sum()),
    )


def _from_records(ledger: Ledger, name: str, constant: str) -> Subject | None:
    records = np.setdiff1d(ledger.scored_records, ledger.filled_for(name), assume_unique=True)
    sample = ledger.weighing(records)
    if not sample.weight:
        return None
    forecast = ledger.on(name, records)
    view = forecast.binary()
    return Subject(
        name=name,
        tally=Tally.of(view.p, view.y, sample.w),
        totals=totals_of(forecast, sample),
        constant=totals_of(ledger.on(constant, records, beside=name), sample),
        yes=ledger.records.count_questions(records[view.y]),
        no=ledger.records.count_questions(records[~view.y]),
    )


def doubtful_ranking(results: Results, subject: Subject) -> Iterator[Doubt]:
    """Does it put YES below NO, no higher than chance, or perfectly above?"""
    name = subject.name
    tally = subject.tally
    if tally.auc is None:
        return
    yes = subject.yes
    no = subject.no
    if _is_inverted(results, subject):
        summary = (
            f"{quoted(name)} gives higher probabilities to NO than to YES (AUC {tally.auc:.2f}). It scores "
            f"{score_text(tally.brier)}; 1 - p would score {score_text(tally.flipped_brier)}. "
            "Is it the probability of NO? If not, check which value means YES."
        )
        alike = [
            each.name
            for each in subjects(results)
            if _is_inverted(results, each) and not _seems_confidence(results, each)
        ]
        key = _column_of(results, name)
        answers = (Answer("It is the probability of NO", {"scale": More([f"{key}=of-no"])}),)
        can_turn = not (results.data.from_labels or results.data.classes or name in results.lineup.crowds)
        yield Doubt(
            "inverted",
            _severity(results, name, alike),
            summary,
            answers if can_turn else (),
            choices=("yes",),
            forecast=name,
        )
    elif abs(_above_chance(tally.auc, yes, no)) <= 2 and len(tally.p) > 1 and min(yes, no) >= _ENOUGH:
        advice = "Check that its ids, or its rows, line up with the outcomes."
        if results.data.kind == "own":
            advice = "Its confidence says little about whether it is right."
        summary = f"{quoted(name)} tells YES from NO no better than chance (AUC {tally.auc:.2f}). {advice}"
        yield Doubt("no-signal", "warning", summary, forecast=name)
    elif tally.auc > 1 - 1e-12 and min(yes, no) >= ENOUGH_GROUPS and yes + no >= 2 * _ENOUGH:
        summary = (
            f"{quoted(name)} puts all {yes:,} YES above all {no:,} NO (AUC 1). "
            "Check that the outcome did not leak into it."
        )
        yield Doubt("too-good", "warning", summary, forecast=name)


def _independent(results: Results, subject: Subject) -> tuple[int, int]:
    """How many independent YES and NO a forecast has: groups, where there are any."""
    events = results.events(subject.name)
    return min(subject.yes, events.yes or subject.yes), min(subject.no, events.no or subject.no)


def _above_chance(auc: float, yes: int, no: int) -> float:
    """By how many standard errors an AUC is above 0.5."""
    return (auc - 0.5) / math.sqrt((yes + no + 1) / (12 * yes * no))


def _is_inverted(results: Results, subject: Subject) -> bool:
    auc = subject.tally.auc
    return auc is not None and _above_chance(auc, *_independent(results, subject)) < -3


def _seems_confidence(results: Results, subject: Subject) -> bool:
    """Whether a plain probability of YES varies, but is never under 0.5, and far above the YES rate."""
    data = results.data
    tally = subject.tally
    if data.kind != "binary" or data.from_labels or data.classes or len(tally.p) < 2:
        return False
    return sum(_independent(results, subject)) >= _ENOUGH and tally.p[0] >= 0.5 and tally.mean > tally.rate + 0.2


def _column_of(results: Results, name: str) -> str:
    """The name by which a forecast's column can be given a scale."""
    forecast = results.ledger.dataset.forecasts.get(name) if has_records(results) else None
    if not (origins := forecast.origins if forecast else ()):
        return name
    return origins[0].column if results.data.files == 1 else f"{stem(origins[0].file.name)} {origins[0].column}"


def _severity(results: Results, name: str, alike: list[str]) -> Severity:
    """One contrarian stops nobody: in a tournament, or a column that people share, it takes most of them."""
    lineup = results.lineup
    peers = [each for each in lineup.read if each not in lineup.crowds]
    if len(peers) <= _A_TOURNAMENT:
        peers = [each for each in peers if _column_of(results, each) == _column_of(results, name)]
    return "question" if name in peers and 2 * len(set(peers) & set(alike)) > len(peers) else "warning"


def always_right(results: Results, subject: Subject) -> Iterator[Doubt]:
    """Is its top class the outcome on every one of many records?"""
    if not subject.no and subject.yes >= 2 * _ENOUGH:
        summary = (
            f"The top class of {quoted(subject.name)} is the outcome on all {subject.yes:,} records. Check that the "
            "outcome column holds the true class and not the predicted one, and that it did not leak into the forecast."
        )
        yield Doubt("too-good", "warning", summary, forecast=subject.name)


def chosen_class_confidence(results: Results, subject: Subject) -> Iterator[Doubt]:
    if not _seems_confidence(results, subject):
        return
    name = subject.name
    summary = (
        f"{quoted(name)} is never below 0.5, and averages {percent(subject.tally.mean)} where YES happened "
        f"{percent(subject.tally.rate)} of the time. Is it the confidence in a predicted label?"
    )
    answer = Answer("Name the column of that label", typed={"predicted": Placeholder("COLUMN")})
    severity = _severity(results, name, [each.name for each in subjects(results) if _seems_confidence(results, each)])
    yield Doubt("chosen-class-confidence", severity, summary, (answer,), forecast=name)


def certainties(results: Results, subject: Subject) -> Iterator[Doubt]:
    name = subject.name
    tally = subject.tally
    totals = subject.totals
    has_classes = results.data.kind == "classes"
    if len(tally.p) <= 2 and np.isin(tally.p, [0, 1]).all():
        summary = (
            f"{quoted(name)} holds only 0 and 1, so its Brier score, {score_text(totals.brier)}, is just "
            f"{'twice its' if has_classes else 'its'} error rate. Export its probabilities if it has any."
        )
        yield Doubt("hard-labels", "warning", summary, forecast=name)
    if totals.certain_misses:
        did = "gave the true class no chance" if has_classes else "said 0 or 1 and was wrong"
        where = "They are among its mistakes." if has_classes else "They head its list of mistakes."
        records = counted(totals.certain_misses, "record")
        summary = f"{quoted(name)} {did} on {records}, so its log loss is infinite. {where}"
        yield Doubt("certain-and-wrong", "note", summary, forecast=name)


def worse_than_constant(results: Results, subject: Subject) -> Iterator[Doubt]:
    name = subject.name
    score = subject.totals.score
    constant = subject.constant.score
    if score <= constant * (1 + 1e-9):
        return
    if results.data.kind == "classes":
        fewest = min(results.counts.events.scarcest[1], subject.yes + subject.no)
        rival = "always giving each class its overall rate" if results.lineup.hindsight else "equal chances"
    else:
        fewest = min(subject.yes, subject.no)
        rival = f"always saying {percent(subject.tally.rate)}"
    if fewest >= 10:
        summary = (
            f"{quoted(name)} scores {score_text(score)}, worse than the {score_text(constant)} of {rival}. "
            "Look at its confident mistakes."
        )
        yield Doubt("worse-than-constant", "warning", summary, forecast=name)


def getting_worse(results: LedgerResults, subject: Subject) -> Iterator[Doubt]:
    change = drift(results, subject.name)
    if change and (since := onset(results, subject.name)) is not None:
        summary = (
            f"{quoted(subject.name)} has been getting worse since around {format_time(since.astype('datetime64[D]'))}. "
            f"On the latest {counted(change.records, 'record')}, its squared error beyond what its own probabilities "
            f"promise is {score_text(change.rise)} a record higher than on the rest. That is more than chance, "
            "and harder records don't explain it. Look at what changed around then."
        )
        yield Doubt("getting-worse", "warning", summary, forecast=subject.name)


def dominant_record(results: LedgerResults, subject: Subject) -> Iterator[Doubt]:
    ledger = results.ledger
    name = subject.name
    sample = ledger.sample
    if not could_be_dominated(results, name, 1.0 if sample.w is None else sample.w.max()):
        return
    each = sample.weighted(ledger.scored(name).squared_error)
    each[np.isin(ledger.scored_records, ledger.filled_for(name))] = 0
    yield from dominated_by(results, name, each.max(), ledger.records.name(ledger.scored_records[each.argmax()]))


def could_be_dominated(results: Results, name: str, heaviest: float) -> bool:
    """Whether a record of the heaviest weight could hold a quarter of the error."""
    most_of_one = heaviest * results.data.brier_range[1]
    return results.counts.scored >= 20 and 0 < results.totals(name).error < 4 * most_of_one


def dominated_by(results: Results, name: str, error: float, record: str) -> Iterator[Doubt]:
    """`error` is the largest weighted error of any record, and `record` its id."""
    if (share := error / results.totals(name).error) > 0.25:
        summary = (
            f"One record holds {percent(share)} of the error of {quoted(name)}, so its score says little about "
            "the rest. Check that record's outcome."
        )
        yield Doubt("one-record-dominates", "warning", summary, forecast=name, examples=f"It is {record}.")
