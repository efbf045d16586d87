"""One mistake for each question, where a question has many moments."""

from brierboard.evaluation.by_record.question_mistakes import worst_on_each_question
from brierboard.plan import Plan
from contests import as_files
from headless import open_app

FORECASTS = """id,forecaster,made_at,deadline,p,outcome
a,ann,2025-01-01,2025-01-09,0.2,1
a,ann,2025-01-04,2025-01-09,0.1,1
b,ann,2025-01-01,2025-01-09,0.7,0
c,ann,2025-01-01,2025-01-09,0.9,1
"""


def test_each_question_is_listed_once_at_its_worst_moment():
    _, space = open_app(as_files(FORECASTS), Plan(every="1d", time="made_at"))
    found = worst_on_each_question(space.shown.analysis, space.shown.analysis.results.lineup.forecasts[0], 10)
    assert (found.total, found.probability.tolist()) == (2, [0.1, 0.7])
