"""Standings from files, with weights, classes, own outcomes and time."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from brierboard import evaluate
from brierboard.dataset.status import Status
from brierboard.errors import InputError
from brierboard.loading.inputs import gather
from brierboard.loading.pipeline import Pipeline
from support import CASES


def standings_of(source, **choices):
    return Pipeline().standings(*gather([source], None, choices))


def by_name(found, figure):
    return {row.name: getattr(row, figure) for row in found.rows}


def contest(rng):
    """Four people on the same twelve questions."""
    questions = pd.DataFrame({"id": [f"q{n}" for n in range(12)], "outcome": [0, 1] * 6, "size": rng.uniform(1, 4, 12)})
    frame = questions.merge(pd.DataFrame({"forecaster": list("abcd")}), how="cross")
    return frame.assign(p=rng.random(len(frame)).round(2))


def test_easy_questions_and_one_lucky_answer_do_not_win():
    found = standings_of(CASES / "easy-and-hard.csv")
    adjusted = by_name(found, "adjusted")
    assert by_name(found, "brier")["lucky"] < by_name(found, "brier")["picker"] < by_name(found, "brier")["expert"]
    assert adjusted["expert"] < adjusted["lucky"] < adjusted["picker"]
    assert by_name(standings_of(CASES / "easy-and-hard.csv", min_records=2), "rank")["lucky"] is None


def test_with_full_coverage_the_unshrunk_score_is_the_weighted_brier_score(rng):
    frame = contest(rng)
    expected = {
        name: np.average((own.p - own.outcome) ** 2, weights=own["size"]) for name, own in frame.groupby("forecaster")
    }
    found = standings_of(frame.sample(frac=1, random_state=0), weight="size")
    assert by_name(found, "unshrunk") == approx(expected)
    assert by_name(found, "brier") == approx(expected)
    crowd = frame.groupby("id").mean(numeric_only=True)
    errors = (crowd.p - crowd.outcome) ** 2
    assert found.crowds[0].unshrunk == approx(np.average(errors, weights=crowd["size"]))
    assert found.crowd_misses[0].id == errors.idxmax()
    assert found.hardest[0].id == ((frame.p - frame.outcome) ** 2).groupby(frame.id).mean().idxmax()


def test_own_outcomes_have_standings_and_no_crowd(rng):
    frame = contest(rng).assign(outcome=rng.integers(0, 2, 48))
    found = standings_of(frame, own_outcomes=True)
    expected = ((frame.p - frame.outcome) ** 2).groupby(frame.forecaster).mean()
    assert by_name(found, "unshrunk") == approx(expected.to_dict())
    assert found.crowds == []


def test_classes_over_time(write):
    # Ana scores 0.06 on both days of q1, and 0.86 then 0.06 on q2. Ben scores 0.86 throughout.
    path = write(
        "id,forecaster,time,deadline,outcome,p_x,p_y,p_z\n"
        "q1,ana,2025-03-01,2025-03-03,x,0.8,0.1,0.1\n"
        "q1,ben,2025-03-01,2025-03-03,x,0.3,0.6,0.1\n"
        "q2,ana,2025-03-01,2025-03-03,y,0.6,0.3,0.1\n"
        "q2,ana,2025-03-02,2025-03-03,y,0.1,0.8,0.1\n"
        "q2,ben,2025-03-01,2025-03-03,y,0.6,0.3,0.1\n"
    )
    found = standings_of(path, every="1d")
    assert by_name(found, "unshrunk") == approx({"ana": 0.26, "ben": 0.86})
    assert [(row.records, row.questions) for row in found.rows] == [(4, 2), (4, 2)]


def test_one_who_was_always_late_is_listed_and_unranked(write):
    path = write(
        "id,forecaster,time,resolved_at,outcome,p\n"
        "q1,ana,2025-03-01,2025-03-03,1,0.8\n"
        "q1,ben,2025-03-01,2025-03-03,1,0.6\n"
        "q1,cy,2025-03-09,2025-03-03,1,1\n"
    )
    found = standings_of(path)
    assert [(row.name, row.rank, row.records) for row in found.rows] == [("ana", 1, 1), ("ben", 2, 1), ("cy", None, 0)]
    assert found.crowds[0].brier == approx(0.09)
    assert not found.differ


@pytest.mark.parametrize("choices", [{}, {"weight": "size"}, {"group": "outcome"}])
def test_one_person_is_unranked(rng, choices):
    (row,) = standings_of(contest(rng).query("forecaster == 'a'"), **choices).rows
    assert (row.rank, row.records) == (None, 12)


ANSWERS = pd.DataFrame(
    {
        "id": ["q1", "q2"] * 3,
        "outcome": [1, 0] * 3,
        "who": ["ann", "ann", "bo", "bo", "cy", "cy"],
        "p": ["0.9", "0.2", "0.7", "0.4", "0.6", "0.5"],
        "made": "2025-01-01",
        "resolved": "2025-02-01",
    }
)
ROLES = {"model": "who", "forecast": "p", "time": "made", "resolved": "resolved", "skip_invalid": True}


@pytest.mark.parametrize(("column", "cell"), [("p", "1.7"), ("made", "soon"), ("made", ""), ("who", "")])
def test_a_bad_cell_costs_only_its_own_forecaster_the_question(column, cell):
    answers = ANSWERS.copy()
    answers.loc[5, column] = cell
    found = standings_of(answers, **ROLES)
    assert by_name(found, "brier") == approx({"ann": (0.01 + 0.04) / 2, "bo": (0.09 + 0.16) / 2, "cy": 0.16})
    assert found.crowds[0].brier == approx(((1 - 2.2 / 3) ** 2 + 0.3**2) / 2)
    assert found.skipped == (column != "who")


OWN = pd.DataFrame(
    {
        "id": ["q1", "q2", "q3"] * 3,
        "who": ["ann"] * 3 + ["bo"] * 3 + ["cy"] * 3,
        "p": [0.9, 0.2, 0.5, 0.7, 0.4, 0.5, 0.6, 0.3, 0.5],
        "outcome": ["1", "0", "x?", "1", "1", "x?", "0", "x?", "x?"],
    }
)
OWN_ROLES = {"model": "who", "forecast": "p", "outcome": "outcome", "own_outcomes": True}


@pytest.mark.parametrize("reading", [{}, {"yes_above": 0.5}])
def test_an_unreadable_own_outcome_costs_only_its_own_forecaster_the_question(reading):
    found = standings_of(OWN, **OWN_ROLES, **reading, skip_invalid=True)
    assert by_name(found, "brier") == approx({"ann": (0.01 + 0.04) / 2, "bo": (0.09 + 0.36) / 2, "cy": 0.36})
    assert found.skipped == 1
    assert found.counts == {Status.INVALID: 1, Status.SCORED: 2}  # nobody's outcome for q3 can be read
    assert "unscored-forecasts" not in [note.code for note in found.notes]


def test_an_unreadable_own_outcome_is_refused_unless_it_is_skipped():
    with pytest.raises(InputError, match='row 8, column "outcome"'):
        standings_of(OWN, **OWN_ROLES)


def test_an_unreadable_own_outcome_does_not_shrink_the_head_to_head_of_two_others():
    assert evaluate(OWN, **OWN_ROLES, skip_invalid=True).records["scored"] == 1
    assert evaluate(OWN, **OWN_ROLES, skip_invalid=True, only=["ann", "bo"]).records["scored"] == 2


def test_a_bad_cell_does_not_shrink_the_head_to_head_of_another_with_the_crowd():
    answers = ANSWERS.replace({"p": {"0.5": "1.7"}})
    assert evaluate(answers, **ROLES, combine=["mean"], only=["ann", "Crowd (mean)"]).records["scored"] == 2
