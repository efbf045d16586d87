import numpy as np
import pandas as pd
import pytest
from statsmodels.duration.survfunc import CumIncidenceRight, SurvfuncRight

from brierboard import evaluate
from brierboard.evaluation.slicing.segments import segments, subgroups
from brierboard.views.tables.validation import validation_note, validation_table
from support import CASES, DATA, briers, codes, refusal, results_of, run, run_json

FOLLOWED = {"outcome": "status", "follow_up": "time", "within": 5}
# G is 3/4 after time 2, when the event there has come first and one of the four others leaves.
SIX = pd.DataFrame({"time": [1, 2, 2, 4, 5, 9], "status": [1, 1, 0, 1, 0, 1], "risk": [0.9, 0.8, 0.5, 0.6, 0.3, 0.1]})
SIX_WEIGHTS = [1, 1, 0, 4 / 3, 4 / 3, 4 / 3]


def cohort(seed, causes=1, count=400):
    rng = np.random.default_rng(seed)
    risk = rng.uniform(0.1, 0.7, count).round(3)
    event = np.ceil(rng.exponential(-5 / np.log(1 - risk)) * 2) / 2
    leaves = np.ceil(rng.uniform(0, 12, count) * 2) / 2
    status = np.where(event <= leaves, rng.integers(1, causes + 1, count), 0)
    columns = {"time": np.minimum(event, leaves), "status": status, "risk": risk}
    return pd.DataFrame(columns | {"sex": rng.choice(["f", "m"], count), "w": rng.integers(1, 4, count)})


def kaplan_meier(frame):
    fit = SurvfuncRight(frame.time, frame.status)
    return 1 - fit.surv_prob[fit.surv_times <= 5][-1]


def test_six_people_by_hand():
    results = results_of(SIX, **FOLLOWED)
    assert list(results.ledger.weight) == pytest.approx(SIX_WEIGHTS)
    assert results.totals("risk").brier == pytest.approx((0.01 + 0.04 + 4 / 3 * (0.16 + 0.09 + 0.01)) / 6)


@pytest.mark.parametrize("seed", range(3))
def test_the_rate_is_kaplan_meiers_with_weights_and_afresh_under_a_filter(seed):
    frame = cohort(seed)
    results = results_of(frame, **FOLLOWED, weight="w", where="sex = f")
    women = frame[frame.sex == "f"]
    assert results.counts.rate == pytest.approx(kaplan_meier(women.loc[women.index.repeat(women.w)]))
    assert results.ledger.sample.weight == pytest.approx(women.w.sum())


@pytest.mark.parametrize("words", [None, {0: "alive", 1: "relapse", 2: "Died"}])
def test_with_a_competing_event_the_rate_is_aalen_johansens(words):
    frame = cohort(4, causes=2)
    fit = CumIncidenceRight(frame.time, frame.status)
    choices = {"yes": "relapse", "competing": "died"} if words else {"competing": 2}
    results = results_of(frame.replace({"status": words or {}}), **FOLLOWED, **choices)
    assert results.counts.rate == pytest.approx(fit.cinc[0][fit.times <= 5][-1])


def test_a_third_value_is_offered_as_a_competing_event():
    assert "--competing 2" in refusal(cohort(4, causes=2), **FOLLOWED)


def test_a_corrected_outcome_is_followed_too(tmp_path):
    (tmp_path / "fix.csv").write_text("id,outcome\n1,0\n")
    results = results_of(SIX.assign(id=range(6)), **FOLLOWED, corrections=tmp_path / "fix.csv")
    assert list(results.ledger.weight) == pytest.approx([1, 0, 0, 5 / 3, 5 / 3, 5 / 3])


@pytest.mark.parametrize("choices", [{}, {"recalibrate": "platt"}, {"weight": "w", "group": "time"}, FOLLOWED])
def test_the_scored_records_have_the_prevalence(choices):
    frame = cohort(5)
    frame.loc[:30, "risk"] = np.nan
    results = results_of(frame, **{"outcome": "status", "follow_up": ""} | choices, prevalence="2%")
    assert results.counts.rate == pytest.approx(0.02)


def test_a_calibration_file_is_weighted_as_the_scored_one_is(tmp_path):
    other = cohort(7)
    other.to_csv(tmp_path / "other.csv", index=False)
    ledger = results_of(cohort(6), **FOLLOWED, recalibrate="platt", calibration=tmp_path / "other.csv").ledger
    own = results_of(other, **FOLLOWED).ledger
    fitted = ledger.recalibrated["risk (platt)"].mapping(own.scored("risk").p)
    assert own.sample.mean(fitted) == pytest.approx(kaplan_meier(other), abs=0.005)


def test_the_ledger_the_saved_evaluation_and_the_gate_follow(tmp_path):
    command = "cohort.csv --outcome event --follow-up years --within 5"
    first = run_json(f"score {command} --ledger {tmp_path}/ledger.csv --save {tmp_path}/saved.brierboard")
    for file in ("ledger.csv", "saved.brierboard"):
        assert briers(evaluate(tmp_path / file)) == pytest.approx({"risk": 0.20609374})
        assert run_json(f"score {file}", tmp_path)["records"]["excluded"] == first["records"]["excluded"]
    rows = pd.read_csv(tmp_path / "ledger.csv").query("status == 'censored'")
    assert (len(rows), rows.outcome.count(), rows.weight.sum()) == (48, 0, 0)
    assert run(f"check {command} --max-brier 0.21").exit_code == 0
    assert run(f"check {command} --max-brier 0.2").exit_code == 1


def test_a_subgroup_that_people_left_sooner_gets_its_own_kaplan_meier():
    frame = cohort(9, count=1500)
    rng = np.random.default_rng(1)
    leaves = np.where((frame.sex == "f") & (rng.random(1500) < 0.7), rng.uniform(0, 3, 1500), np.inf)
    frame = frame.assign(status=frame.status.where(frame.time <= leaves, 0), time=np.minimum(frame.time, leaves))
    frame["risk"] = 0.3
    results = results_of(frame, **FOLLOWED, forecast="risk")
    rates = [kaplan_meier(part) for _, part in frame.groupby("sex")]
    assert [each.counts.rate for each in subgroups(results, "sex").values()] == pytest.approx(rates)
    assert list(segments(results, "sex").brier["risk"]) == pytest.approx([r * 0.49 + (1 - r) * 0.09 for r in rates])


def test_a_subgroup_that_nobody_was_followed_through_has_no_score():
    frame = cohort(10, count=1500)
    is_cut = (frame.sex == "f") & (frame.time > 2)
    frame = frame.assign(status=frame.status.mask(is_cut, 0), time=frame.time.mask(is_cut, 2))
    results = results_of(frame, **FOLLOWED)
    assert list(np.isnan(segments(results, "sex").brier["risk"])) == [True, False]
    assert set(validation_table(results, by="sex").table["Subgroup"].to_pylist()) == {"All records", "sex: m"}


def test_the_table_counts_the_censored_of_each_subgroup():
    frame = cohort(8)
    results = results_of(frame, **FOLLOWED)
    table = validation_table(results, by="sex").table.to_pydict()
    censored = frame[(frame.status == 0) & (frame.time < 5)]
    assert table["Records"] == [400, *frame.groupby("sex").size()]
    assert table["Censored"] == [len(censored), *censored.groupby("sex").size()]
    assert f"{len(censored)} censored. The figures are weighted for censoring." in validation_note(results)


@pytest.mark.parametrize(
    ("cell", "shown"), [("-1", '"-1" is no follow-up time'), ("", "a blank is no follow-up"), ("x", '"x" is not a num')]
)
def test_a_bad_time_is_refused_or_left_out(cell, shown):
    frame = pd.concat([SIX, pd.DataFrame({"time": [cell], "status": 1, "risk": 0.5})], ignore_index=True).astype(str)
    assert shown in refusal(frame, **FOLLOWED)
    assert list(results_of(frame, **FOLLOWED, skip_invalid=True).ledger.weight[:6]) == pytest.approx(SIX_WEIGHTS)


@pytest.mark.parametrize(
    ("choices", "parts"),
    [
        ({"within": 10}, ["Nobody was followed to 10", "is 9"]),
        ({"within": 0}, ["Within can't be"]),
        ({"follow_up": ""}, ["--follow-up"]),
        ({"prevalence": 1}, ["Prevalence can't be"]),
        ({"prevalence": 0.1, "where": "risk < 0.4"}, ["both outcomes"]),
        ({"reference": "history"}, ["History can't be combined with a follow-up"]),
        ({"every": "1d"}, ["--every"]),
        ({"own_outcomes": True}, ["A follow-up needs one outcome"]),
        ({"train": CASES / "train.csv"}, ["--train-rate"]),
    ],
)
def test_what_cannot_be_done_is_refused_by_name(choices, parts):
    message = refusal(SIX.assign(id=range(6)), **FOLLOWED | choices)
    assert [part for part in parts if part not in message] == [], message


def test_classes_and_engines_refuse_a_prevalence():
    assert "A prevalence needs a YES or NO" in refusal(
        DATA / "routing" / "messages.csv", plan=DATA / "routing" / "plan.toml", prevalence=0.1
    )
    assert '"prevalence"' in run("score balanced.csv --prevalence 0.02 --engine duckdb").stderr


@pytest.mark.parametrize(
    ("time", "outcome"),
    [("time", "status"), ("duration", "event"), ("Follow-up (years)", "outcome"), ("days_to_death", "outcome")],
)
def test_follow_up_data_is_asked_about(time, outcome):
    frame = SIX.rename(columns={"time": time, "status": outcome})
    assert "--follow-up" in refusal(frame)
    assert "follow-up" in codes(evaluate(frame, accept="follow-up"))


@pytest.mark.parametrize(
    ("time", "outcome"),
    [("time", "outcome"), ("age_years", "status"), ("follow_up_calls", "status"), ("month", "event")],
)
def test_other_data_is_not(time, outcome):
    assert "follow-up" not in codes(evaluate(SIX.rename(columns={"time": time, "status": outcome})))


def test_a_filter_on_the_time_uses_the_result():
    assert "filter-on-result" in codes(evaluate(SIX, **FOLLOWED, where="time > 1"))


def test_a_shifted_rate_offers_the_prevalence_which_ends_it():
    assert "--prevalence 0.02" in run("score balanced.csv --train-rate 0.02").stdout
    assert "rate-shift" not in codes(evaluate(CASES / "balanced.csv", train_rate=0.02, prevalence=0.02))
