"""Tables of scores and comparisons."""

import math
from collections.abc import Sequence

from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.comparisons import Comparison
from brierboard.evaluation.overview import Lineup
from brierboard.evaluation.results import Results
from brierboard.evaluation.scores import Score, scores
from brierboard.views import sentences, sheet
from brierboard.views.sheet import Sheet


def leaderboard(analysis: Analysis, *, brief: bool = False) -> Sheet:
    """Every forecast and baseline, best first. A brief one has only the Brier score and skill."""
    lineup = analysis.results.lineup
    rows = list(scores(analysis).values())
    columns: dict[str, object] = {
        "Forecast": [row.name for row in rows],
        "Brier score": sheet.scores(row.brier for row in rows),
    }
    if lineup.reference is not None:
        columns["Skill"] = sheet.fixed((row.skill for row in rows), 4)
        if not brief:
            columns["95% interval"] = [_skill_interval(lineup, row) for row in rows]
    if not brief:
        columns["Log loss"] = sheet.worded(_log_loss(row) for row in rows)
        columns["AUC"] = sheet.fixed(row.auc for row in rows)
    columns["Kind"] = [_kind(lineup, row) for row in rows]
    return Sheet.of(columns)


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


def _skill_interval(lineup: Lineup, score: Score) -> str:
    if score.name == lineup.reference:
        return ""
    return sentences.interval(score.skill_low, score.skill_high, "+z.3f")


def _log_loss(score: Score) -> str:
    return f"{score.log_loss:.4f}" if math.isfinite(score.log_loss) else "infinite"


def at_threshold(analysis: Analysis) -> Sheet:
    """How each forecast's yes-or-no calls do at the plan's threshold."""
    rows = list(scores(analysis).values())
    return Sheet.of(
        {
            "Forecast": [row.name for row in rows],
            "Accuracy": sheet.percents(row.accuracy for row in rows),
            "Precision": sheet.percents(row.precision for row in rows),
            "Recall": sheet.percents(row.recall for row in rows),
            "Flagged": sheet.percents(row.flagged for row in rows),
        }
    )


def totals(analysis: Analysis) -> Sheet:
    """The sums that each Brier score is the ratio of."""
    rows = list(scores(analysis).values())
    return Sheet.of(
        {
            "Forecast": [row.name for row in rows],
            "Error on YES": sheet.scores(row.error_yes for row in rows),
            "Error on NO": sheet.scores(row.error_no for row in rows),
            "Numerator": sheet.scores(row.error_yes + row.error_no for row in rows),
            "Denominator": sheet.fixed((row.weight for row in rows), 4 if analysis.results.counts.is_weighted else 0),
            "Brier score": sheet.scores((row.brier for row in rows), 6),
        }
    )


def decomposition(analysis: Analysis) -> Sheet:
    """Each forecast's Brier score, and its three parts."""
    rows = [row for row in scores(analysis).values() if row.kind == "forecast"]
    return Sheet.of(
        {
            "Rank": sheet.counts(range(1, len(rows) + 1)),
            "Forecast": [row.name for row in rows],
            "Brier score": sheet.scores(row.brier for row in rows),
            "Miscalibration": sheet.scores(row.miscalibration for row in rows),
            "Discrimination": sheet.scores(row.discrimination for row in rows),
            "Uncertainty": sheet.scores(row.uncertainty for row in rows),
        }
    )


def comparison_table(rows: Sequence[Comparison]) -> Sheet:
    """A row for each compared pair, with its verdict."""
    return Sheet.of(
        {
            "Forecast": [each.a for each in rows],
            "Against": [each.b for each in rows],
            "Verdict": [sentences.verdict_words(each.result) for each in rows],
            "Difference": sheet.scores(each.result.difference for each in rows),
            "95% interval": [sentences.interval(*(each.result.interval or (None, None))) for each in rows],
            "p": sheet.worded(sentences.p_value(each.result.p) for each in rows),
        }
    )


def coverage_table(results: Results) -> Sheet:
    """Each forecast on its own records."""
    rows = results.coverage()
    has_reference = results.lineup.reference is not None
    return Sheet.of(
        {
            "Forecast": [each.name for each in rows],
            "Records": sheet.counts(each.records for each in rows),
            "YES": sheet.counts(each.yes for each in rows),
            "Brier score": sheet.scores(each.brier for each in rows),
            "Reference's score": sheet.scores(each.reference_brier for each in rows) if has_reference else None,
            "Skill": sheet.fixed((each.skill for each in rows), 4) if has_reference else None,
            "Costs the ranking": sheet.counts(each.costs for each in rows),
        }
    )
