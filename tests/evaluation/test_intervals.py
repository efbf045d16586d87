"""One forecast's own intervals, against plain loops and statsmodels."""

import numpy as np
import pandas as pd
import patsy
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import stats
from scipy.special import expit, logit

from brierboard import evaluate
from brierboard.evaluation.intervals import calibration, score_intervals, smooth
from brierboard.evaluation.slicing.segments import segments, subgroups
from support import results_of, run, score_of, simulated

DESIGNS = {
    "plain": {},
    "weights": {"weight": "weight"},
    "groups": {"group": "site"},
    "both": {"weight": "weight", "group": "site"},
}
SIDES = np.array([-1, 1])
# It does support them: it warns only that it has no tests of its own for weights with a sandwich.
pytestmark = pytest.mark.filterwarnings("ignore:cov_type not fully supported")


class Study:
    """Synthetic records, with the weight and the group that each has under some choices."""

    def __init__(self, choices):
        frame = simulated(np.random.default_rng(3), 300).assign(site=np.arange(300) % 70)
        self.results = results_of(frame, reference="b", **choices)
        self.is_plain = not choices
        self.frame = frame.assign(
            w=frame.weight if "weight" in choices else 1.0,
            g=pd.factorize(frame.site if "group" in choices else frame.id)[0],
        )
        self.events = self.frame.groupby("outcome").g.nunique().min()
        holding = self.events / self.frame.g.nunique()
        self.quantile = stats.norm.ppf(0.975) if self.is_plain else t_of(self.frame, holding)

    def glm(self, terms, offset=None):
        model = sm.GLM(self.frame.outcome, terms, sm.families.Binomial(), offset=offset, var_weights=self.frame.w)
        return model.fit() if self.is_plain else model.fit(cov_type="cluster", cov_kwds={"groups": self.frame.g})


@pytest.fixture(scope="module", params=DESIGNS)
def study(request):
    return Study(DESIGNS[request.param])


def t_of(frame, holding=1):
    shares = frame.groupby("g").w.sum() / frame.w.sum()
    return stats.t.ppf(0.975, holding / (shares**2).sum() - 1)


def left_out_error(frame, top, bottom, scale=float):
    """The jackknife's standard error of Σw·top / Σw·bottom, on some scale."""
    top, bottom, group = (np.asarray(each) for each in (frame.w * top, frame.w * bottom, frame.g))
    without = np.array([scale(top[group != each].sum() / bottom[group != each].sum()) for each in set(group)])
    return np.sqrt((len(without) - 1) * np.mean((without - scale(top.sum() / bottom.sum())) ** 2))


def brier_ends(frame, loss):
    brier = np.average(loss, weights=frame.w)
    return brier * np.exp(SIDES * t_of(frame) * left_out_error(frame, loss, 1) / brier)


def ratio_ends(frame, top, bottom):
    ratio = (frame.w * top).sum() / (frame.w * bottom).sum()
    return ratio * np.exp(SIDES * t_of(frame) * left_out_error(frame, top, bottom, np.log))


def test_brier_score_and_observed_over_expected(study):
    frame = study.frame
    assert score_intervals(study.results, "a")[0].interval == approx(brier_ends(frame, (frame.a - frame.outcome) ** 2))
    assert calibration(study.results, "a").observed_expected.interval == approx(
        ratio_ends(frame, frame.outcome, frame.a)
    )


def test_auc_by_every_pair(study):
    yes, no = (study.frame[study.frame.outcome == each] for each in (1, 0))
    wins = (np.sign(np.subtract.outer(yes.a.values, no.a.values)) + 1) / 2
    pair_weights = np.outer(yes.w, no.w) / (yes.w.sum() * no.w.sum())
    auc = (wins * pair_weights).sum()
    gaps = (wins - auc) * pair_weights
    of_yes = pd.Series(gaps.sum(axis=1)).groupby(yes.g.values).sum()
    of_no = pd.Series(gaps.sum(axis=0)).groupby(no.g.values).sum()
    groups = study.frame.g.nunique()
    variance = sum((side**2).sum() * len(side) / (len(side) - 1) for side in (of_yes, of_no))
    variance += 2 * groups / (groups - 1) * (of_yes * of_no).sum()
    expected = expit(logit(auc) + SIDES * study.quantile * np.sqrt(variance) / (auc * (1 - auc)))
    assert score_intervals(study.results, "a")[1].interval == approx(expected)


def test_slope_and_intercept(study):
    x = logit(study.frame.a.values)
    found = calibration(study.results, "a")
    fits = ((found.slope, study.glm(sm.add_constant(x))), (found.intercept, study.glm(np.ones(len(x)), x)))
    for figure, fit in fits:
        expected = fit.params.iloc[-1] + SIDES * study.quantile * fit.bse.iloc[-1]
        assert figure.interval == approx(expected, abs=1e-5)


def test_the_smooth_curve_and_its_band(study):
    x = logit(study.frame.a.values)
    shares = [0.1, 0.5, 0.9] if study.events < 50 else [0.05, 0.35, 0.65, 0.95]
    low, *knots, high = np.quantile(x, shares, weights=study.frame.w.values, method="inverted_cdf")

    def basis(at):
        return patsy.cr(at, knots=knots, lower_bound=low, upper_bound=high)

    fit = study.glm(basis(x))
    found = smooth(study.results, "a")
    terms = basis(logit(found.p))
    middle = terms @ fit.params.values
    margin = study.quantile * np.sqrt(np.diag(terms @ fit.cov_params().values @ terms.T))
    assert found.rate == approx(expit(middle), abs=1e-5)
    assert found.low == approx(expit(middle - margin), abs=1e-5)
    assert found.high == approx(expit(middle + margin), abs=1e-5)


def test_each_segments_intervals(study):
    table = segments(study.results, "kind")
    parts = subgroups(study.results, "kind")
    assert table.names == ["x", "y", "z"]
    for at, name in enumerate(table.names):
        rows = study.frame[study.frame.kind == name]
        a, b = ((rows[each] - rows.outcome) ** 2 for each in "ab")
        assert [end[at] for end in table.brier_interval["a"]] == approx(brier_ends(rows, a))
        assert [end[at] for end in table.skill_interval["a"]] == approx(1 - ratio_ends(rows, a, b)[::-1])
        assert score_intervals(parts[name], "a")[0].interval == approx(brier_ends(rows, a))


def figures(results, name="a"):
    fitted = calibration(results, name)
    return [*score_intervals(results, name), fitted.slope, fitted.intercept, fitted.observed_expected]


def ends(results, name="a"):
    return np.array([figure.interval for figure in figures(results, name)])


def test_records_of_no_weight_change_nothing():
    frame = simulated(np.random.default_rng(0), 400)
    frame.loc[100:, "weight"] = 0
    whole, rest = (results_of(each, weight="weight") for each in (frame, frame[:100]))
    assert ends(whole) == approx(ends(rest))
    assert smooth(whole, "a").low == approx(smooth(rest, "a").low)


def test_own_outcomes_give_what_each_would_alone():
    frames = {name: simulated(np.random.default_rng(seed))[["id", "a", "outcome"]] for seed, name in enumerate("mn")}
    both = pd.concat([frame.assign(model=name) for name, frame in frames.items()]).rename(columns={"a": "p"})
    results = results_of(both, own_outcomes=True)
    for name, frame in frames.items():
        assert ends(results, name) == approx(ends(results_of(frame), "a"))


def test_classes_have_an_interval_on_their_own_range(rng):
    p = rng.dirichlet(np.ones(3), 90)
    happened = rng.integers(0, 3, 90)
    frame = pd.DataFrame(p, columns=["p_x", "p_y", "p_z"]).assign(outcome=np.array(list("xyz"))[happened], part="all")
    results = results_of(frame)
    (name,) = results.lineup.forecasts
    expected = brier_ends(frame.assign(w=1.0, g=range(90)), ((p - np.eye(3)[happened]) ** 2).sum(axis=1))
    brier, auc, slope, *_ = figures(results, name)
    assert brier.interval == approx(expected)
    assert np.ravel(segments(results, "part").brier_interval[name]) == approx(expected)
    assert auc.value is None
    assert slope.low < slope.value < slope.high


@pytest.mark.parametrize("choices", [{}, DESIGNS["both"]], ids=["plain", "both"])
@pytest.mark.parametrize(
    ("change", "given"),
    [
        ({"a": 0.3}, [True, False, False, False, True]),
        ({"a": 0.0}, [True, False, False, False, False]),
        ({"a": lambda frame: frame.outcome * 1.0}, [False] * 5),
        ({"a": lambda frame: frame.a.round()}, [True] * 5),
        ({"outcome": 1}, [False] * 5),
    ],
    ids=["constant", "never", "perfect", "hard labels", "all YES"],
)
def test_degenerate_forecasts_get_only_the_intervals_that_exist(choices, change, given):
    results = results_of(
        simulated(np.random.default_rng(0)).assign(site=np.arange(400) % 80, **change), forecast=["a", "b"], **choices
    )
    found = figures(results)
    assert [figure.interval is not None for figure in found] == given
    assert all(each.low - 1e-12 <= each.value <= each.high + 1e-12 for each in found if each.interval)
    assert smooth(results, "a") is None


def test_an_all_yes_segment_has_a_score_and_no_interval():
    frame = simulated(np.random.default_rng(0))
    frame.loc[frame.kind == "x", "outcome"] = 1
    table = segments(results_of(frame, reference="b"), "kind")
    assert table.brier["a"][0] == approx(((1 - frame.a[frame.kind == "x"]) ** 2).mean())
    assert np.isnan([table.brier_interval["a"][0], table.skill_interval["a"][0]]).tolist() == [[True, False, False]] * 2


def test_a_cell_that_says_blank_is_not_a_blank_cell():
    frame = simulated(np.random.default_rng(0))
    frame["kind"] = frame.kind.replace({"x": "(blank)", "y": ""})
    sizes = [part.counts.scored for part in subgroups(results_of(frame), "kind").values()]
    assert sorted(sizes) == sorted(frame.kind.value_counts())


def in_groups(groups):
    """A calibrated forecast with a Brier score of 0.16, so that 32 groups are the fewest for five events."""
    p = np.tile(np.repeat([0.2, 0.8], 5), groups)
    outcome = np.tile([1, 0, 0, 0, 0, 1, 1, 1, 1, 0], groups)
    site = np.random.default_rng(0).permutation(10 * groups) % groups
    return pd.DataFrame({"p": p, "outcome": outcome, "site": site, "part": "all"})


@pytest.mark.parametrize(("groups", "is_shown"), [(31, False), (32, True)])
def test_every_interval_takes_five_independent_events(groups, is_shown, tmp_path):
    frame = in_groups(groups)
    results = results_of(frame, group="site", reference="50%")
    result = evaluate(frame, group="site", reference="50%")
    lows = [figure.low for figure in figures(results, "p")]
    lows += [score_of(result, "p").skill_low, *result.reliability(2).rate_low]
    lows += list(result.segments("part")[["brier_low", "skill_low"]].iloc[0])
    assert list(pd.notna(lows)) == [is_shown] * 10
    frame.to_csv(tmp_path / "file.csv", index=False)
    for command in ("score", "reliability"):
        printed = " ".join(run(f"{command} file.csv --group site --reference 50%", tmp_path).stdout.split())
        assert ("too few independent events for an interval" in printed) != is_shown


def test_a_run_of_bad_luck_does_not_bring_an_interval_out():
    """2% on 200 records expects 4 surprises, and 7 are no reason to think that there were more to expect."""
    said = np.repeat([0.02, 0.98], 100)
    outcome = (said > 0.5) ^ (np.arange(200) < 7)
    assert score_intervals(results_of(pd.DataFrame({"p": said, "outcome": outcome})), "p")[0].interval is None


def test_a_poor_forecast_of_a_rare_event_has_no_more_events():
    frame = pd.DataFrame({"p": 0.5, "outcome": np.arange(1200) < 15, "site": np.arange(1200) % 40})
    assert calibration(results_of(frame, group="site"), "p").observed_expected.interval is None
