"""Tables of scores and comparisons."""

import math
from collections.abc import Sequence

from brierboard.evaluation.analysis import Analysis, curve, ranked_forecasts
from brierboard.evaluation.comparisons import Comparison
from brierboard.evaluation.overview import Lineup
from brierboard.evaluation.results import Results
from brierboard.evaluation.scores import Score, scores
from brierboard.views import sentences, sheet
from brierboard.views.sheet import Sheet
from brierboard.views.wording import BINARY, Wording, capitalised, wording


def leaderboard(analysis: Analysis, *, brief: bool = False) -> Sheet:
    """Every forecast and baseline, best first. A brief one has only the score and skill, and any own YES rate."""
    results = analysis.results
    lineup = results.lineup
    rows = list(scores(analysis).values())
    columns: dict[str, object] = {
        "Forecast": [row.name for row in rows],
        wording(results).score: sheet.scores(row.score for row in rows),
    }
    if results.data.has_own_outcomes:
        columns["YES rate"] = sheet.percents(row.yes_rate for row in rows)
        columns |= _parts(results, [row.name for row in rows])
    if lineup.reference is not None:
        columns["Skill"] = sheet.fixed((row.skill for row in rows), 4)
        if not brief:
            columns["95% interval"] = [_skill_interval(results, row) for row in rows]
    if not brief:
        columns |= _other_scores(results, rows)
    if lineup.ranks_baselines or lineup.reference in lineup.forecasts:
        columns["Kind"] = [_kind(lineup, row) for row in rows]
    return Sheet.of(columns)


def _other_scores(results: Results, rows: list[Score]) -> dict[str, object]:
    """The scores that the ranking does not go by."""
    words = wording(results)
    columns: dict[str, object] = {}
    if words.brier != words.score:
        columns[words.brier] = sheet.scores(row.brier for row in rows)
    columns["Log loss"] = sheet.worded(_log_loss(row) for row in rows)
    if results.data.has_classes:
        columns[words.accuracy] = sheet.percents(row.accuracy for row in rows)
    else:
        columns["AUC"] = sheet.fixed(row.auc for row in rows)
    return columns


def _parts(results: Results, names: list[str]) -> dict[str, object]:
    """The three parts of each one's Brier score."""
    fits = [curve(results, name) for name in names]
    return {
        "Miscalibration": sheet.scores(fit.miscalibration for fit in fits),
        "Discrimination": sheet.scores(fit.discrimination for fit in fits),
        "Uncertainty": sheet.scores(fit.uncertainty for fit in fits),
    }


def _kind(lineup: Lineup, score: Score) -> str:
    """A row's part in the leaderboard, with any caution about it."""
    is_reference = score.name == lineup.reference
    part = "Reference" if is_reference else score.kind.capitalize()
    baseline = lineup.baselines.get(score.name)
    if baseline and baseline.kind == "hindsight":
        return f"{part}, uses the answers"
    if baseline and baseline.kind == "constant" and is_reference:
        return f"{part}, assumed known"
    return part


def _skill_interval(results: Results, score: Score) -> str:
    if score.name == results.lineup.reference:
        return ""
    if results.needs_group:
        return "needs the group"
    low = score.skill_low
    high = score.skill_high
    if low is None or high is None:
        return "undefined" if score.skill is None else sentences.TOO_FEW_EVENTS
    return sentences.interval(low, high, "+z.4f" if 0 < high - low < 0.001 else "+z.3f")


def _log_loss(score: Score) -> str:
    return f"{score.log_loss:.4f}" if math.isfinite(score.log_loss) else "infinite"


def at_threshold(analysis: Analysis) -> Sheet:
    """How each forecast's yes-or-no calls do at the plan's threshold. Classes have only their top choice."""
    rows = list(scores(analysis).values())
    columns: dict[str, object] = {
        "Forecast": [row.name for row in rows],
        wording(analysis.results).accuracy: sheet.percents(row.accuracy for row in rows),
    }
    if not analysis.results.data.has_classes:
        columns["Precision"] = sheet.percents(row.precision for row in rows)
        columns["Recall"] = sheet.percents(row.recall for row in rows)
        columns["Flagged"] = sheet.percents(row.flagged for row in rows)
    return Sheet.of(columns)


def totals(analysis: Analysis) -> Sheet:
    """The sums that each Brier score is the ratio of."""
    results = analysis.results
    rows = list(scores(analysis).values())
    has_sides = results.data.has_threshold
    return Sheet.of(
        {
            "Forecast": [row.name for row in rows],
            "Error on YES": sheet.scores(row.error_yes for row in rows) if has_sides else None,
            "Error on NO": sheet.scores(row.error_no for row in rows) if has_sides else None,
            "Numerator": sheet.scores(results.totals(row.name).error for row in rows),
            "Denominator": sheet.fixed((row.weight for row in rows), 4 if results.counts.is_weighted else 0),
            wording(results).brier: sheet.scores((row.brier for row in rows), 6),
        }
    )


def decomposition(analysis: Analysis) -> Sheet:
    """Each forecast's Brier score, and its three parts. With classes these are the top choice's."""
    results = analysis.results
    words = wording(results)
    names = ranked_forecasts(results)
    tallies = [results.tally(name) for name in names]
    return Sheet.of(
        {
            "Rank": None if results.data.has_classes else sheet.counts(range(1, len(names) + 1)),
            "Forecast": names,
            capitalised(words.view_score): sheet.scores(each.brier for each in tallies),
            words.rate: None if results.data.has_one_rate else sheet.percents(each.rate for each in tallies),
            **_parts(results, names),
        }
    )


def comparison_table(rows: Sequence[Comparison], words: Wording = BINARY) -> Sheet:
    """A row for each compared pair, with its verdict."""
    intervals = [each.result.trusted_interval for each in rows]
    p_values = [sentences.p_value(each.result.p) if each.result.trusted_interval else "" for each in rows]
    return Sheet.of(
        {
            "Forecast": [each.a for each in rows],
            "Against": [each.b for each in rows],
            "Verdict": [sentences.verdict_words(each.result) for each in rows],
            words.difference: sheet.scores(each.result.difference for each in rows),
            "95% interval": [sentences.interval(*ends) if ends else sentences.TOO_FEW_EVENTS for ends in intervals],
            "p": sheet.worded(p_values) if any(p_values) else None,
        }
    )


def coverage_table(results: Results) -> Sheet:
    """Each forecast on its own records."""
    rows = results.coverage()
    words = wording(results)
    has_reference = results.lineup.reference is not None
    by_rps = results.data.ranked_by == "rps"
    references = [each.reference_rps if by_rps else each.reference_brier for each in rows]
    return Sheet.of(
        {
            "Forecast": [each.name for each in rows],
            "Records": sheet.counts(each.records for each in rows),
            "YES": sheet.known_counts([each.yes for each in rows]),
            words.score: sheet.scores(each.rps if by_rps else each.brier for each in rows),
            f"Reference's {words.of_others}": sheet.scores(references) if has_reference else None,
            "Skill": sheet.fixed((each.skill for each in rows), 4) if has_reference else None,
            "Costs the ranking": sheet.counts(each.costs for each in rows),
        }
    )
