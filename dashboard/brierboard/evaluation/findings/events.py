"""Are there enough of each outcome, and are they as common as in training?"""

import math
from collections.abc import Iterator

from brierboard.common.text import counted, percent
from brierboard.errors import Answer, Doubt, Placeholder
from brierboard.evaluation.results import Results
from brierboard.scoring.pair_sums import ENOUGH_GROUPS

_SHIFT_ERRORS = 3
_SHIFT_FACTOR = 1.25


def scarce_outcome(results: Results) -> Iterator[Doubt]:
    counts = results.counts
    side, fewest = counts.events.scarcest
    if results.data.kind != "binary":
        yield from _scarce_in_other_kinds(results)
        return
    scarce, other = ("YES", "NO") if side == "yes" else ("NO", "YES")
    if not fewest:
        records = "scored record with any weight" if counts.is_weighted else "scored record"
        summary = (
            f"Every {records} is a {other}. The scores stand, but say nothing of how a forecast does on "
            f"a {scarce}. Add records of both kinds before you rely on them."
        )
        yield Doubt("one-class", "warning", summary)
    elif fewest < ENOUGH_GROUPS:
        holders = f"{fewest} of the groups hold" if counts.is_grouped else counted(fewest, "record is", "records are")
        summary = (
            f"Only {holders} a {scarce}, so one more or fewer would move every score. "
            f"A verdict needs at least {ENOUGH_GROUPS}: collect more."
        )
        yield Doubt("few-events", "warning", summary)


def _scarce_in_other_kinds(results: Results) -> Iterator[Doubt]:
    side, fewest = results.counts.events.scarcest
    if fewest >= ENOUGH_GROUPS:
        return
    holders = counted(fewest, "group" if results.counts.is_grouped else "record")
    if side == "uncommon":
        seen = f"A class other than the commonest happened in only {holders}"
    else:
        seen = f"At least one forecast has a {side.upper()} in only {holders}"
    summary = (
        f"{seen}, so one more or fewer would move its scores. A verdict needs at least {ENOUGH_GROUPS}: collect more."
    )
    yield Doubt("few-events", "warning", summary)


def own_outcomes(results: Results) -> Iterator[Doubt]:
    summary = (
        "Each forecast is scored against its own outcomes, so a lower Brier score may mean more right answers, and "
        "not better confidence. Read its YES rate and its miscalibration beside its score."
    )
    yield Doubt("own-outcomes", "note", summary)


def rate_shift(results: Results) -> Iterator[Doubt]:
    training = results.data.training
    before = training.rate if training else results.plan.train_rate
    now = results.counts.rate
    if before is None or now is None:
        return
    size = results.counts.effective_groups
    if training:
        pooled = (before * training.records + now * size) / (training.records + size)
        variance = pooled * (1 - pooled) * (1 / training.records + 1 / size)
    else:
        variance = before * (1 - before) / size
    is_clear = abs(now - before) > _SHIFT_ERRORS * math.sqrt(variance)
    if is_clear and max(now, before) > _SHIFT_FACTOR * min(now, before):
        summary = (
            f"YES was {percent(before)} of the training set, but is {percent(now)} of the scored records. If these "
            "were balanced or sampled by outcome, give the real YES rate as the prevalence. Recalibrate only if "
            "their rate is that of real use."
        )
        answers = [Answer("They were sampled by outcome", typed={"prevalence": Placeholder("P")})]
        if 0 < (rate := float(f"{before:.4g}")) < 1:
            answers.insert(0, Answer(f"They were sampled, and the real rate is {percent(rate)}", {"prevalence": rate}))
        yield Doubt("rate-shift", "warning", summary, () if results.plan.prevalence else tuple(answers))
