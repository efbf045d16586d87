"""Tables of the standings, and of the questions that went worst."""

from collections.abc import Sequence

import numpy as np

from brierboard.common.csv_export import as_csv
from brierboard.evaluation.standings import QuestionFacts, Standing, Standings
from brierboard.views import sheet
from brierboard.views.names import forecast_labels
from brierboard.views.sheet import COUNT, Figures, Sheet
from brierboard.views.standings import interval, raw_score
from brierboard.views.wording import wording

HARDEST = "The hardest questions"
CROWD_MISSES = "Where the crowd was most wrong"
_NARROW_NAME = 27


def standings_table(found: Standings, rows: Sequence[Standing] | None = None, *, narrow: bool = False) -> Sheet:
    """A row for each of these forecasters, or for all, with the raw score and count beside the adjusted score.

    A narrow one shortens the names, so that a phone has room for the figures.
    """
    rows = found.rows if rows is None else rows
    words = wording(found)
    names = [row.name for row in rows]
    labels = forecast_labels((row.name for row in found.rows), _NARROW_NAME) if narrow else {}
    columns = {
        "Rank": _ranks(rows),
        "Forecaster": [labels.get(name, name) for name in names],
        f"Adjusted {words.of_others}": sheet.scores(row.adjusted for row in rows),
        f"Raw {words.of_others}": sheet.scores(raw_score(row) for row in rows),
        "Questions": sheet.counts(row.questions for row in rows),
        "Likely range": [interval(row) for row in rows] if found.has_ranges else None,
    }
    return Sheet.of(columns, undefined="-")


def standings_sheet_in_full(found: Standings) -> Sheet:
    """Everyone, with each figure as a number in a column of its own."""
    rows = found.rows
    score = wording(found).of_others
    columns = {
        "Rank": _ranks(rows),
        "Forecaster": [row.name for row in rows],
        f"Adjusted {score}": sheet.scores(row.adjusted for row in rows),
        "Range low": sheet.scores(row.low for row in rows),
        "Range high": sheet.scores(row.high for row in rows),
        "For difficulty alone": sheet.scores(row.unshrunk for row in rows),
        f"Raw {score}": sheet.scores(raw_score(row) for row in rows),
        "Questions": sheet.counts(row.questions for row in rows),
        "Moments": sheet.counts(row.records for row in rows) if found.plan.every else None,
    }
    return Sheet.of(columns, undefined="-")


def standings_csv(found: Standings) -> bytes:
    return as_csv(standings_sheet_in_full(found).for_file())


def _ranks(rows: Sequence[Standing]) -> Figures:
    return Figures(np.array([row.rank for row in rows], object), COUNT)


def question_table(found: Standings, questions: Sequence[QuestionFacts]) -> Sheet:
    """A row for each of `found.hardest` or `found.crowd_misses`."""
    words = wording(found)
    chance = f"Crowd on {words.shown_outcome}"
    has_crowd = bool(found.crowds)
    columns = {
        "Question": [each.id for each in questions],
        "Outcome": None if found.data.has_own_outcomes else [each.outcome for each in questions],
        chance: sheet.percents(each.crowd_probability for each in questions) if has_crowd else None,
        f"Crowd's {words.of_others}": sheet.scores(each.crowd_score for each in questions) if has_crowd else None,
        f"Average forecaster's {words.of_others}": sheet.scores(each.difficulty for each in questions),
        "Forecasters": sheet.counts(each.forecasters for each in questions),
        "Text": [each.text for each in questions] if any(each.text for each in questions) else None,
    }
    return Sheet.of(columns, undefined="-")
