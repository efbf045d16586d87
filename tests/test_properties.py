"""The properties that any right answer has."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from brierboard import evaluate
from samples import market
from support import briers, run_json, score_of, simulated


def test_row_order_changes_nothing(rng):
    frame, rules = simulated(rng), {"weight": "weight", "group": "site", "reference": "30%", "recalibrate": "platt"}
    one, other = evaluate(frame, **rules), evaluate(frame.sample(frac=1, random_state=1), **rules)
    pd.testing.assert_frame_equal(one.scores, other.scores)
    pd.testing.assert_frame_equal(one.comparisons, other.comparisons)


def test_weight_two_is_a_repeated_row(rng):
    frame = simulated(rng).drop(columns="id").assign(weight=rng.integers(0, 3, 400))
    repeated = frame.loc[frame.index.repeat(frame.weight)]
    # The intervals rightly differ: a copy of a row is no new evidence.
    weighted, copied = (
        each.scores.filter(regex="^(?!.*_(low|high)$)")
        for each in (evaluate(frame, weight="weight"), evaluate(repeated))
    )
    pd.testing.assert_frame_equal(weighted, copied)


def test_swapping_yes_and_no_keeps_the_score(rng):
    frame = simulated(rng)
    assert briers(evaluate(frame.assign(a=1 - frame.a, b=1 - frame.b), yes=0)) == approx(briers(evaluate(frame)))


def test_statuses_add_up_and_a_filter_changes_no_baseline(rng):
    frame, rules = market(rng), {"horizon": "1d", "reference": "history"}
    whole, part = evaluate(frame, **rules), evaluate(frame, where="category != x", **rules)
    assert part.records["scored"] + sum(part.records["excluded"].values()) == part.records["total"] == 60
    assert list(whole.ledger().reference_probability) == list(part.ledger().reference_probability)


FORECASTS = ["a", "b"]
# A coarse grid makes ties and certain forecasts common.
PROBABILITIES = st.sampled_from([0.0, 0.1, 0.25, 0.5, 0.7, 1.0]) | st.integers(1, 9999).map(lambda n: n / 10_000)
WHOLE_WEIGHTS = st.sampled_from([1, 2, 3, 0])
ANY_WEIGHTS = WHOLE_WEIGHTS | st.integers(1, 5000).map(lambda n: n / 100)
SITES = st.sampled_from(["north", "south", "east", "west", None])
RULES = st.fixed_dictionaries(
    {
        "outcome": st.just("outcome"),
        "forecast": st.just(FORECASTS),
        "id": st.just("id"),
        "reference": st.sampled_from(["30%", "hindsight", "b"]),
        "missing": st.sampled_from(["exclude", "reference"]),
    },
    optional={"weight": st.just("weight"), "group": st.just("site")},
)
quick = settings(max_examples=25)


@st.composite
def tables(draw, weights=ANY_WEIGHTS):
    """Records with weights, groups, ties and gaps. The first two, a YES and a NO, can always be scored."""
    sure = st.tuples(PROBABILITIES, PROBABILITIES, weights.filter(bool), SITES)
    outcomes = st.sampled_from(["yes", "no", "yes", "no", "void", "open"])
    gappy = st.one_of(PROBABILITIES, st.just(np.nan))
    rows = [(outcome, *draw(sure)) for outcome in ("yes", "no")]
    rows += draw(st.lists(st.tuples(outcomes, gappy, gappy, weights, SITES), min_size=3, max_size=30))
    frame = pd.DataFrame(rows, columns=["outcome", "a", "b", "weight", "site"])
    return frame.assign(id=[f"r{number}" for number in range(len(frame))])


def scored_rows(frame, rules):
    """The manual's rules in plain pandas: the records that count, with `y`, `w` and the stand-ins filled in."""
    rows = frame[frame.outcome.isin(["yes", "no"])]
    rows = rows.assign(y=(rows.outcome == "yes").astype(int), w=rows.weight if "weight" in rules else 1)
    if rules["missing"] == "reference":
        stand_in = {"30%": 0.3, "hindsight": np.average(rows.y, weights=rows.w), "b": rows.b}[rules["reference"]]
        rows = rows.assign(a=rows.a.fillna(stand_in), b=rows.b.fillna(stand_in))
    return rows.dropna(subset=FORECASTS)


def assert_same_scores(one, other, figures=slice(None)):
    """By name, since rounding may order two equal scores either way."""
    ours, theirs = (each.scores.set_index("name").sort_index().loc[:, figures] for each in (one, other))
    pd.testing.assert_frame_equal(ours, theirs, rtol=1e-7, atol=1e-9)


def gaps(evaluation):
    """Each comparison's size, width and verdict, whichever of the pair is named first."""
    return {
        frozenset([pair.a, pair.b]): (abs(pair.difference), pair.high - pair.low, pair.verdict)
        for pair in evaluation.comparisons.itertuples()
    }


def assert_same_gaps(one, other):
    assert gaps(one) == {pair: approx(figures, abs=1e-9, nan_ok=True) for pair, figures in gaps(other).items()}


@quick
@given(tables(), RULES, st.data())
def test_any_order_of_rows_gives_the_same_results(frame, rules, data):
    order = data.draw(st.permutations(range(len(frame))))
    one, other = evaluate(frame, **rules), evaluate(frame.iloc[order], **rules)
    assert one.records["excluded"] == other.records["excluded"]
    assert_same_scores(one, other)
    assert_same_gaps(one, other)


@quick
@given(tables(WHOLE_WEIGHTS), RULES)
def test_any_whole_weight_scores_as_that_many_rows(frame, rules):
    repeated = frame.loc[frame.index.repeat(frame.weight)]
    repeated = repeated.assign(id=[f"r{number}" for number in range(len(repeated))])
    weighted = evaluate(frame, **rules | {"weight": "weight"})
    plain = evaluate(repeated, **rules | {"weight": None})
    # A repeated row is more evidence than a heavy one, so the intervals differ.
    assert_same_scores(weighted, plain, weighted.scores.columns.difference(["name", "skill_low", "skill_high"]))


@quick
@given(tables(), RULES)
def test_swapping_yes_with_no_and_p_with_its_complement_keeps_the_brier_score(frame, rules):
    swapped = frame.assign(outcome=frame.outcome.replace({"yes": "no", "no": "yes"}), a=1 - frame.a, b=1 - frame.b)
    mirrored = rules | {"reference": rules["reference"].replace("30%", "70%")}
    one, other = evaluate(frame, **rules), evaluate(swapped, **mirrored)
    for name in FORECASTS:
        before, after = score_of(one, name), score_of(other, name)
        assert (before.brier, before.error_yes, before.error_no) == approx(
            (after.brier, after.error_no, after.error_yes)
        )


@quick
@given(tables(), RULES)
def test_the_decomposition_adds_up_to_the_mean_squared_error(frame, rules):
    result, rows = evaluate(frame, **rules), scored_rows(frame, rules)
    rate = np.average(rows.y, weights=rows.w)
    assert briers(result) == approx(
        {name: np.average((rows[name] - rows.y) ** 2, weights=rows.w) for name in FORECASTS}
    )
    for each in result.scores.itertuples():
        assert each.uncertainty == approx(rate * (1 - rate))
        assert each.miscalibration - each.discrimination + each.uncertainty == approx(each.brier)
        assert min(each.miscalibration, each.discrimination) >= 0
        assert (each.error_yes + each.error_no) / rows.w.sum() == approx(each.brier)


@quick
@given(tables(), RULES, st.data())
def test_every_record_has_one_status_and_they_add_up(frame, rules, data):
    marks = st.lists(st.sampled_from(["keep", "keep", "drop"]), min_size=len(frame) - 2, max_size=len(frame) - 2)
    frame = frame.assign(batch=["keep", "keep", *data.draw(marks)])
    result = evaluate(frame, where="batch = keep", **rules)
    reasons = {
        "filtered": frame.batch == "drop",
        "void": frame.outcome == "void",
        "unresolved": frame.outcome == "open",
        "no-forecast": ~frame.id.isin(scored_rows(frame, rules).id),
    }
    wanted = pd.Series(np.select(list(reasons.values()), list(reasons), "scored"), frame.id)
    assert result.ledger().query("forecast == 'a'").set_index("id").status.to_dict() == wanted.to_dict()
    records = result.records
    assert records["excluded"] | {"scored": records["scored"]} == wanted.value_counts().to_dict()
    assert records["yes"] + records["no"] + sum(records["excluded"].values()) == records["total"] == len(frame)


@quick
@given(tables(), RULES)
def test_an_exported_ledger_gives_the_same_results(frame, rules):
    flags = " ".join(f"--{name} {value}" for name, value in rules.items() if name != "forecast")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        frame.to_csv(folder / "file.csv", index=False)
        run_json(f"score file.csv --forecast a --forecast b {flags} --ledger ledger.csv", folder)
        original, again = evaluate(frame, **rules), evaluate(folder / "ledger.csv")
        assert again.records["excluded"] == original.records["excluded"]
        assert again.records["filled"] == original.records["filled"]
        assert_same_scores(original, again)
        assert_same_gaps(original, again)
