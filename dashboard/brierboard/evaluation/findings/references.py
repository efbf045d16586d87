"""Is the reference a fair test?"""

from collections.abc import Iterator

import numpy as np

from brierboard.common.baseline_names import BY_CATEGORY, HISTORY, KEYWORDS, constant_name
from brierboard.common.text import counted, percent, quoted, score_text
from brierboard.errors import Answer, Doubt
from brierboard.evaluation.analysis import score_of
from brierboard.evaluation.in_memory.results import LedgerResults
from brierboard.evaluation.results import Results

_EASY = 1.25  # times the hindsight rate's score
_THIN_OUTCOMES = 20
_THIN_SHARE = 0.1


def no_reference(results: Results) -> Iterator[Doubt]:
    if results.lineup.reference is not None:
        return
    choose = "To see skill, choose what was known beforehand as the reference"
    summary = {
        "binary": (
            f"YES happened {percent(results.counts.rate)} of the time, and what counts as a good score depends on "
            f"that. {choose}: a rate, a training file, history or another forecast."
        ),
        "classes": (
            "What counts as a good score depends on how many classes there are, and how common each is. "
            f"{choose}: equal chances, a training file or another forecast."
        ),
        "own": f"What counts as a good score depends on each forecast's YES rate. {choose}: a rate or a forecast.",
    }[results.data.kind]
    yield Doubt("no-reference", "note", summary, tuple(_offered_references(results)))


def unfair_reference(results: Results) -> Iterator[Doubt]:
    lineup = results.lineup
    is_binary = results.data.kind == "binary"
    rate = percent(results.counts.rate)
    if lineup.reference_is_hindsight:
        subject = f"The hindsight rate, {rate}," if is_binary else "The hindsight rate"
        summary = (
            f"{subject} comes from the scored outcomes, so nobody could have "
            "known it. It is a strict yardstick; for skill in use, choose a reference that was known beforehand."
        )
        yield Doubt("hindsight-reference", "warning", summary)
    if lineup.reference is None or lineup.reference not in lineup.names:
        return
    name = quoted(lineup.reference)
    score = score_of(results, lineup.reference)
    if not score:
        summary = f"The reference, {name}, scores 0, so nothing can beat it. Read the raw scores, or choose another."
        yield Doubt("undefined-skill", "warning", summary)
    if lineup.hindsight in lineup.names and score > _EASY * (best := score_of(results, str(lineup.hindsight))) > 0:
        saying = f"always saying {rate}" if is_binary else "always giving each class its overall rate"
        summary = (
            f"{name} scores {score_text(score)}, but {saying} would score {score_text(best)}. Skill against it "
            f"flatters every forecast: choose a reference nearer {'the YES rate' if is_binary else 'those rates'}."
        )
        remedy = Answer("Use the hindsight rate", {"reference": "hindsight"})
        yield Doubt("easy-reference", "warning", summary, (remedy,))


def thin_history(results: LedgerResults) -> Iterator[Doubt]:
    ledger = results.ledger
    if ledger.history is None or ledger.reference not in (HISTORY, BY_CATEGORY):
        return
    thin = int(np.count_nonzero(ledger.of_scored(ledger.history.pooled.count) < _THIN_OUTCOMES))
    if thin > _THIN_SHARE * results.counts.scored:
        summary = (
            f"{thin:,} of {counted(results.counts.scored, 'record')} had fewer than {_THIN_OUTCOMES} known outcomes "
            "to build a baseline from, which makes it easy to beat. Add a training file, or filter out the "
            "earliest records."
        )
        yield Doubt("thin-history", "warning", summary)


def _offered_references(results: Results) -> Iterator[Answer]:
    """One of each kind that these files allow."""
    for keyword, name in KEYWORDS.items():
        if name in results.lineup.baselines:
            label = f"{name} (uses the answers)" if name == results.lineup.hindsight else name
            yield Answer(label, {"reference": keyword})
    for p in () if results.data.kind == "classes" else (*results.plan.constant[:3], 0.5):
        yield Answer(constant_name(p), {"reference": constant_name(p).removeprefix("Always ")})
