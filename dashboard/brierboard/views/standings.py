"""Standings in words: who leads, how sure that is, and who is left out."""

from brierboard.common.text import counted, listed, quoted, score_text
from brierboard.dataset.status import Status
from brierboard.evaluation.contenders import close_to_leader
from brierboard.evaluation.standings import Standing, Standings
from brierboard.views.names import forecast_labels, shared_part
from brierboard.views.sentences import TOO_FEW_EVENTS, planned_weighting
from brierboard.views.wording import wording

WHY_ADJUSTED = (
    "A raw score rewards easy questions and lucky answers, so the adjusted score allows for how hard each person's "
    "questions were, and pulls those with few answers towards the average."
)
_NO_RANGES = f"There are {TOO_FEW_EVENTS} to measure luck by, so the adjusted scores have no range."


def raw_score(row: Standing) -> float | None:
    """The score on one's own records, of the kind that the standings go by."""
    return row.brier if row.rps is None else row.rps


def headline(found: Standings) -> str:
    """Who leads, and how sure that is."""
    ranked = found.ranked
    if not ranked and found.too_few:
        return f"Nobody is ranked: nobody has {counted(found.plan.min_records or 0, 'question')} or more."
    if not ranked:
        return "Nobody is ranked: no two forecasters answered the same question."
    labels = forecast_labels(row.name for row in found.rows)
    leader = quoted(labels[ranked[0].name])
    if len(ranked) == 1:
        return f"Only {leader} has enough questions to be ranked."
    if not found.differ:
        return f"Nothing shows these {len(ranked):,} forecasters to differ: their order may be luck."
    if tied := sum(row.rank == 1 for row in ranked[1:]):
        return f"{leader} shares the lead with {counted(tied, 'other')}."
    close = close_to_leader(found)
    if not close:
        return f"{leader} leads, and nobody else is close."
    rivals = quoted(labels[close[0].name]) if len(close) == 1 else f"{len(close):,} others"
    return f"{leader} leads, but {rivals} may be as good."


def lead(found: Standings) -> str:
    """The figures behind the headline. Empty where nobody is ranked."""
    if not found.ranked:
        return ""
    first = found.ranked[0]
    score = wording(found).score
    if not found.differ and len(found.ranked) > 1:
        span = f"{score_text(first.adjusted)} to {score_text(found.ranked[-1].adjusted)}"
        return f"Adjusted {score}: from {span}. Luck alone could spread equally good people that far."
    return f"The leader's adjusted {score} is {_adjusted(first)}, from {counted(first.questions, 'question')}."


def _adjusted(row: Standing) -> str:
    return score_text(row.adjusted) if row.low is None else f"{score_text(row.adjusted)} (likely range {interval(row)})"


def interval(row: Standing) -> str:
    return "" if row.low is None else f"{score_text(row.low)} to {score_text(row.high)}"


def basis(found: Standings) -> str:
    """What the standings rest on, without a full stop."""
    questions = counted(found.questions, "question")
    if found.plan.every:
        questions += f" ({counted(found.counts[Status.SCORED], 'moment')}, {found.plan.every} apart)"
    parts = [f"{len(found.ranked):,} of {counted(len(found.rows), 'forecaster')} ranked, on {questions}"]
    if weighted := planned_weighting(found.plan):
        parts.append(weighted)
    if found.plan.where:
        parts.append(f"where {', '.join(found.plan.where)}")
    if shared := shared_part(row.name for row in found.rows):
        parts.append(f"names are short for {shared}")
    return "; ".join(parts)


def why_unranked(found: Standings) -> str:
    """How many have no rank, for each reason. Empty where all have one."""
    unanswered = sum(row.rank is None and not row.records for row in found.rows)
    unlinked = len(found.rows) - len(found.ranked) - found.too_few - unanswered
    sentences = []
    if found.too_few:
        sentences.append(
            f"{found.too_few:,} answered fewer than {counted(found.plan.min_records or 0, 'question')}; "
            "their answers still count towards difficulty."
        )
    if unlinked:
        sentences.append(f"{unlinked:,} shared no question with the main field, so difficulty can't be allowed for.")
    if unanswered:
        sentences.append(f"{unanswered:,} made no forecast in time on a scored question.")
    return " ".join(["Unranked:", *sentences]) if sentences else ""


def crowd_place(found: Standings) -> str:
    """Each crowd's score, to set beside the adjusted ones. Empty where there is no crowd."""
    scores = [f"{row.name} scores {score_text(row.unshrunk)}" for row in found.crowds if row.unshrunk is not None]
    if not scores:
        return ""
    return f"{'; '.join(scores)} on the questions that two or more people answered. A crowd takes no rank."


def notes(found: Standings) -> list[str]:
    """The small print under the table."""
    caution = _NO_RANGES if found.ranked and not found.has_ranges else ""
    return [note for note in (why_unranked(found), caution, crowd_place(found), rules(found)) if note]


def rules(found: Standings) -> str:
    """What YES means, which forecasts count, and how many records were left out."""
    plan = found.plan
    sentences = []
    if not found.data.has_classes:
        sentences.append(f"YES means: {plan.event or found.data.event}.")
    if plan.every:
        sentences.append("Each score is an average over the question's life.")
    elif plan.horizon:
        sentences.append(f"Each person's last forecast at least {plan.horizon} before the deadline counts.")
    elif found.data.has_repeats:
        sentences.append(f"Of a person's repeated forecasts, the {plan.pick} counts.")
    left_out = [f"{count:,} {status.title}" for status, count in found.counts.items() if status != Status.SCORED]
    if left_out:
        sentences.append(f"{'Moments' if plan.every else 'Questions'} left out: {listed(left_out, len(left_out))}.")
    if found.skipped:
        sentences.append(f"Left out for an unreadable cell: {counted(found.skipped, 'answer')}.")
    return " ".join(sentences)


def place(found: Standings, row: Standing) -> str:
    """One person's rank."""
    if row.rank is None:
        return f"{quoted(row.name)} is unranked."
    return f"{quoted(row.name)} is ranked {row.rank:,} of {len(found.ranked):,}."


def own_figures(found: Standings, row: Standing) -> str:
    """One person's raw score and, where it sets them apart, the adjusted one."""
    raw = f"Raw {wording(found).score}: {score_text(raw_score(row))}, from {counted(row.questions, 'question')}."
    if row.rank is None:
        return raw
    if not found.differ:
        return f"{raw} Nothing shows the forecasters to differ, so the rank may be luck."
    return f"{raw} Adjusted: {_adjusted(row)}."
