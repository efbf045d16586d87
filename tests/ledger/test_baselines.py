"""The forecasts that we build."""

import pandas as pd
import pytest
from pytest import approx

from brierboard import evaluate
from samples import FILTERED, HOUR, START, market
from support import briers, codes, score_of


def test_changing_later_outcomes_changes_no_earlier_baseline(rng):
    frame, moment = market(rng), START + 24 * 9 * HOUR
    flipped = frame.outcome.replace({"yes": "no", "no": "yes", "open": "yes"}).where(
        frame.resolved_at >= moment, frame.outcome
    )
    before, after = (
        evaluate(each, horizon="1d", category="category", reference="history-by-category").ledger().set_index("id")
        for each in (frame, frame.assign(outcome=flipped))
    )
    earlier = frame.drop_duplicates("id").set_index("id").deadline - 24 * HOUR <= moment
    same = before.reference_probability == after.reference_probability
    assert same[earlier].all()
    assert not same[~earlier].all()


def test_the_training_rate_is_unweighted_and_of_resolved_rows(write):
    train = pd.DataFrame({"outcome": ["1", "0", "0", "0", "void", ""], "size": [50, 1, 1, 1, 1, 1]})
    result = evaluate(write(FILTERED), train=train, weight="size")
    assert score_of(result, "Training rate").brier == approx((9 * 0.75**2 + 110 * 0.25**2) / 119)


DATED = (
    "id,time,resolved_at,kind,outcome,p\n"
    "a,2025-01-01,2025-01-02,u,1,0.6\n"
    "b,2025-01-01,2025-01-02,v,0,0.6\n"
    "c,2025-01-05,2025-01-09,u,1,0.6\n"
    "d,2025-01-05,2025-01-09,v,0,0.6\n"
    "e,2025-01-05,2025-01-09,,0,0.6\n"
    "f,2025-01-05,2025-01-09,w,0,0.6\n"
)


def references(*files, **choices):
    return list(evaluate(*files, **choices).ledger().reference_probability)


def test_training_rows_are_known_from_the_start_in_their_own_category(write):
    train = pd.DataFrame({"kind": ["U", "u", "u", "v", "other", None, "u"], "outcome": [1, 1, 0, 0, 1, 0, None]})
    assert references(write(DATED), train=train, reference="history") == approx([4 / 8] * 2 + [5 / 10] * 4)
    found = references(write(DATED), train=train, reference="history-by-category", category="kind", shrinkage=2)
    assert found == approx([(2 + 1) / (3 + 2), 1 / (1 + 2), (3 + 1) / (4 + 2), 1 / (2 + 2), 0.5, 0.5])


def test_a_training_file_without_categories_informs_only_the_pooled_rate(write):
    train = pd.DataFrame({"outcome": [1, 1]})
    found = references(write(DATED), train=train, reference="history-by-category", category="kind", shrinkage=1)
    assert found == approx([3 / 4, 3 / 4, (1 + 4 / 6) / 2, (4 / 6) / 2, 4 / 6, 4 / 6])


def test_with_no_shrinkage_an_empty_category_still_gets_the_pooled_rate(write):
    found = references(write(DATED), reference="history-by-category", category="kind", shrinkage=0)
    assert found == approx([0.5, 0.5, 1, 0, 0.5, 0.5])


def test_an_outcome_in_dispute_is_not_known(write):
    file = write(DATED + "a,2025-01-01,2025-01-02,u,0,0.6\n")
    assert references(file, reference="history", where="id != a")[2:] == approx([1 / 3] * 4)


@pytest.mark.parametrize(
    ("wanted", "name", "p"),
    [
        ("Always 12.5%", "Always 12.5%", 0.125),
        ("1", "Always 100%", 1),
        ("-0", "Always 0%", 0),
        ("0.07", "Always 7%", 0.07),
        ("HISTORY_BY_CATEGORY", "History by category", 0.5),
        ("training rate", "Training rate", 0.2),
    ],
)
def test_a_baseline_goes_by_its_keyword_its_name_or_its_value(wanted, name, p, write):
    result = evaluate(write(DATED), reference=wanted, category="kind", train_rate=0.2)
    assert (result.reference, result.ledger().reference_probability[0]) == (name, p)


def test_a_baseline_gives_way_to_a_forecast_of_its_name(write):
    file = write("outcome,Hindsight rate\n1,0.9\n0,0.2\n")
    result = evaluate(file, forecast="Hindsight rate", reference="Hindsight rate (baseline)")
    assert result.to_dict()["reference"] == {"name": "Hindsight rate (baseline)", "brier": 0.25}
    assert briers(result) == approx({"Hindsight rate": 0.025})


def test_a_record_with_no_forecast_in_time_has_no_history_to_stand_in(write):
    file = write(DATED + "late,2025-01-20,2025-01-09,u,1,0.6\nblank,2025-01-05,2025-01-09,u,1,\n")
    result = evaluate(file, reference="history", missing="reference")
    assert result.records["excluded"] == {"late": 1, "no-forecast": 1}
    assert "History" not in set(evaluate(file, reference="50%", missing="reference").scores.name)


def test_blank_categories_are_no_category(write):
    file = write(DATED.replace("02,u,1", "02,,1"))
    assert references(file, reference="history-by-category", category="kind")[4] == 2 / 4


def test_history_is_shown_so_long_as_every_scored_record_has_it(write):
    result = evaluate(write(DATED + "late,2025-01-20,2025-01-09,u,1,0.6\n"))
    assert score_of(result, "History").brier == 0.25


def test_forecasts_up_to_the_training_cutoff_are_flagged(write):
    assert "before-train-cutoff" in codes(evaluate(write(DATED), train_cutoff="2025-01-01"))
    assert "before-train-cutoff" not in codes(evaluate(write(DATED), train_cutoff="2024-12-31"))
