"""Rows of different lengths, against plain lists, and records with their own classes from end to end."""

import numpy as np
import pytest
from pytest import approx

from brierboard import evaluate
from brierboard.scoring.ragged import Ragged
from support import briers, results_of


def as_lists(rows):
    return [rows[at].tolist() for at in range(len(rows))]


def test_against_lists(rng):
    lists = [rng.integers(0, 4, size).astype(float).tolist() for size in rng.integers(0, 5, 30)]
    chosen = rng.integers(0, 30, 50)
    rows = Ragged.of(np.concatenate(lists), np.array([len(row) for row in lists]))[chosen]
    lists = [lists[at] for at in chosen]
    assert as_lists(np.concatenate([rows[20:], rows[:20]])) == lists[20:] + lists[:20]
    assert as_lists(rows * rows - chosen[:, None]) == [
        [x * x - n for x in row] for row, n in zip(lists, chosen, strict=True)
    ]
    np.testing.assert_array_equal(rows.sum(axis=1), [sum(row) if row else np.nan for row in lists])
    np.testing.assert_array_equal(rows.max(axis=1), [max(row, default=np.nan) for row in lists])
    np.testing.assert_array_equal(rows[:, 2], [row[2] if len(row) > 2 else np.nan for row in lists])
    assert rows.argmax(axis=1).tolist() == [row.index(max(row)) if row else 0 for row in lists]
    assert (rows > 2).any(axis=1).tolist() == [3 in row for row in lists]


@pytest.mark.parametrize("function", [np.asarray, np.mean, np.cumsum, np.add.reduce])
def test_what_it_does_not_follow_is_refused(function):
    with pytest.raises(TypeError):
        function(Ragged.of(np.ones(3), np.array([1, 2])))


def test_a_quiz_against_a_loop(rng, write):
    """Where `b` skips a question, equal chances stand in, and the crowd is `a` alone."""
    lines = ["id,forecaster,option,outcome,p"]
    errors = {"a": [], "b": [], "Crowd (mean)": []}
    for question, size in enumerate(rng.integers(2, 9, 40)):
        happened = np.eye(size)[rng.integers(size)]
        said = {name: rng.dirichlet(np.ones(size)) for name in ("ab" if question % 4 else "a")}
        for name, p in said.items():
            lines += [f"q{question},{name},o{question}_{at},{happened[at]:.0f},{p[at]}" for at in range(size)]
        said = {"b": np.full(size, 1 / size), **said, "Crowd (mean)": np.mean(list(said.values()), axis=0)}
        for name, p in said.items():
            errors[name].append(((p - happened) ** 2).sum())
    path = write("\n".join(lines))
    result = evaluate(path, option="option", reference="equal", missing="reference", combine="mean")
    assert briers(result) == approx({name: np.mean(each) for name, each in errors.items()})
    by_forecast = result.ledger().groupby("forecast").squared_error.sum() / 40
    assert by_forecast.to_dict() == approx(briers(result))
    # A reference that lacks some of a forecast's records has no score on them.
    assert np.isnan(evaluate(path, option="option", reference="b").coverage.set_index("name").reference_brier["a"])


def test_one_long_question_does_not_widen_the_others(write):
    rows = [f"q{n},a,1,0.8\nq{n},b,0,0.2\n" for n in range(99)] + [f"long,o{n},{n == 0:d},0.002\n" for n in range(500)]
    results = results_of(write("id,option,outcome,p\n" + "".join(rows)), option="option")
    assert results.ledger.scored("p").p.cells.size == 99 * 2 + 500
    assert results.totals("p").brier == approx((99 * 0.08 + 0.998) / 100)


def test_a_ledger_carries_a_reference_that_is_no_longer_among_its_forecasts(write):
    rows = "q1,x,1,0.8,0.6\nq1,y,0,0.2,0.4\nq2,u,0,0.2,0.5\nq2,v,1,0.7,0.25\nq2,w,0,0.1,0.25\n"
    ledger = evaluate(write(f"id,option,outcome,a,b\n{rows}"), option="option", reference="b").ledger()
    again = evaluate(write(ledger[ledger.forecast == "a"].to_csv(index=False), "ledger.csv"))
    assert again.scores.set_index("name").brier[["a", "b"]].tolist() == approx([(0.08 + 0.14) / 2, (0.32 + 0.875) / 2])
