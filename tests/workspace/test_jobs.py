"""Each job goes from a drop to a right score with one look at the sheet, at most three changes, and its one button.

The figures for real files are those of cases.toml, where each has its source.
"""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import softmax

from brierboard.evaluation.scores import scores
from brierboard.reading.source_file import SourceFile
from brierboard.ui.upload import rows
from brierboard.workspace import sheet_edits
from brierboard.workspace.workspace import Workspace
from jobs import hub_files, season
from support import CASES, real
from upload_page import BRIER, FRACTIONS, OUTCOMES, Page, csv
from workspaces import pick, place, scored, text


def answer(part):
    return lambda space: pick(space, part)


def role(column, new):
    return lambda space: space.edit(sheet_edits.set_roles, [space.work.files[0].name], [column], [new])


def values(**meanings):
    return lambda space: space.edit(sheet_edits.change, **meanings)


def frost():
    frame = pd.read_csv(CASES / "frost.csv")
    return {"p_thaw": ((frame.p_thaw - (frame.obs > 0)) ** 2).mean()}


def suspects():
    frame = pd.read_csv(CASES / "suspects.csv")
    return dict.fromkeys(["sound", "flipped"], ((frame.sound - frame.outcome) ** 2).mean())


def numbered_logits():
    frame = pd.read_csv(CASES / "numbered-logits.csv")
    truth = pd.get_dummies(frame.label).to_numpy()
    return {"vit_logit": ((softmax(frame.filter(like="vit"), axis=1) - truth) ** 2).sum(axis=1).mean()}


def flares():
    frame = pd.read_csv(real("solar_flares_C1.csv"), na_values=["-0.01"]).dropna(axis=1, how="all").dropna()
    return {name: ((frame[name] - frame["rlz.C1"]) ** 2).mean() for name in ("NOAA", "NICT")}


def rain():
    frame = pd.read_csv(real("tampere_pop_2003.csv")).dropna(subset=["rain", "pop24", "pop48"])
    return {name: ((frame[name] - frame.rain) ** 2).mean() for name in ("pop24", "pop48")}


HUB = {"Flusight-baseline": 1.28241605, "MOBS-GLEAM_FLUH": 0.91411655, "PSI-DICE": 1.01417594}
MARKETS = {"market": 0.09224865, "model": 0.09558822}
# The files, the changes, and some of the scores.
JOBS = [
    ("real/538_midterms_2018.csv", [], {"classic": 0.03173968, "deluxe": 0.02839921}),
    ("real/538_nfl_elo_games.csv", [], {"elo_prob1": 0.21170496}),
    ("real/538_world_cup_matches.csv", [], {"prob": 0.53753197}),
    ("real/forecastbench_forecasts.csv real/forecastbench_resolutions.csv", [], {"freeze_datetime_value": 0.04350826}),
    ("real/hub_flu_forecasts.csv real/hub_flu_oracle.csv", [], HUB),
    ("real/llm_confidence_lsat.csv", [], {"gpt-4o": 0.52, "deepseek-r1": 0.03466437}),
    ("real/niamey_precip_2016.csv", [], {"Logistic": 0.20574617, "ENS": 0.26616767}),
    ("real/predictit_vs_538_2018.csv", [], MARKETS),
    ("real/predictit_vs_538_2018.csv real/predictit_vs_538_2018_results.csv", [], MARKETS),
    ("real/replicats_estimates.csv real/replicats_outcomes.csv", [], {"200frs5sdp": 0.1425}),
    ("real/snacks_top_label.csv", [], {"confidence": 0.08128229}),
    ("real/solar_flares_C1.csv", [role("rlz.C1", "outcome"), role("NICT", "forecast")], flares),
    ("real/tampere_pop_2003.csv", [], rain),
    ("pycaret2-label.csv", [answer('"gold" is YES')], {"Score": 0.20374583}),
    ("caret-grid.csv", [], {"2": 0.12754286, "6": 0.21226429}),
    ("open-as-zero.csv", [], {"confidence": 0.11575625}),
    ("pred-no.csv", [], {".pred_No": 0.155525}),
    ("features-in-range.csv", [], {"predicted_probability": 0.14899167}),
    ("frost.csv", [], frost),
    ("automl-linear.csv automl-tree.csv", [], {"automl-linear": 0.1646, "automl-tree": 0.20728333}),
    ("loan-status.csv", [values(yes=["Default", "Charged Off"])], {"pd": (0.04 + 0.01 + 0.09 + 0.04) / 4}),
    ("result-is-a-call.csv", [], {"p": (1.14 + 0.24 + 0.14 + 0.38) / 4}),
    ("payment-method.csv", [], {"prob": 0.075}),
    ("rate-decisions.csv", [], {"p": 0.17333333}),
    ("two-spellings.csv", [], {"A": 0.185, "B": 0.445}),
    ("part-digits.csv part-words.csv", [], {"model": 0.065}),
    ("part-fractions.csv part-percents.csv", [answer("Stack them")], {"p": 0.065}),
    ("after-deadline.csv", [], {"p": 0.36}),
    ("late-that-day.csv", [], {"p": 0.36}),
    ("metaculus-expired.zip", [], {"ana": (0.01 + 0.01 + 0.9801) / 3}),
    ("one-bare-cell.csv", [], {"p": (0.04 + 0.09 + 0.0001 + 0.01) / 4}),
    ("suspects.csv", [role("top_class", ""), role("flipped", "of-no")], suspects),
    ("logits.csv", [], {"logit": np.mean((1 / (1 + np.exp(-np.array([0.9, 0.1, 0.4]))) - [1, 0, 1]) ** 2)}),
    ("date-and-time.csv date-alone.csv", [], {"date-alone": 0.065}),
    ("numbered-logits.csv", [], numbered_logits),
]


def opened(names):
    paths = [real(name.removeprefix("real/")) if name.startswith("real/") else CASES / name for name in names.split()]
    return [SourceFile(path.name, path.read_bytes()) for path in paths]


def dropped(*files):
    space = Workspace()
    space.add(files)
    return space


def one_at_a_time(files, label="More records", space=None):
    """The workspace, and how often it asked where a file belongs."""
    space = space or Workspace()
    asked = 0
    for file in files:
        space.add([file])
        if space.work.waiting:
            place(space, label)
            asked += 1
    return space, asked


@pytest.mark.parametrize(("names", "changes", "wanted"), JOBS, ids=[job[0] for job in JOBS])
def test_a_file_is_scored_after_one_look(names, changes, wanted):
    space = dropped(*opened(names))
    assert len(changes) <= 3
    for change in changes:
        change(space)
    wanted = wanted() if callable(wanted) else wanted
    found = scored(space)
    assert {name: found[name] for name in wanted} == approx(wanted, abs=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize("names", [job[0] for job in JOBS])
def test_its_sheet_shows_every_question_once(names):
    page = Page()
    page.space.add(opened(names))
    page.space.view["sheet"] = True
    page.app.run()
    assert page.text.count("bb question'") == len(rows.questions(page.space.proposal))
    assert "outcome" in page.roles.values()


def test_a_file_with_no_outcome_is_not_scored():
    space = dropped(*opened("h2o-no-truth.csv"))
    assert "Add the file that says what happened" in space.proposal.attempt.error.text


@pytest.mark.parametrize("by_picker", [False, True])
def test_a_season_of_odds_has_one_scale_for_all_its_bookmakers(tmp_path, by_picker):
    path, rps = season(1, tmp_path / "E0.csv")
    space = dropped(SourceFile(path.name, path.read_bytes()))
    if by_picker:
        space.edit(sheet_edits.set_scale, "decimal-odds")
    space.edit(sheet_edits.change, classes=["H", "D", "A"], ordered=True)
    assert set(scored(space)) == {"B365", "BW", "PS"}
    assert scores(space.attempt.analysis)["B365"].rps == approx(rps.mean())


@pytest.mark.parametrize("together", [False, True])
def test_two_files_with_unknown_id_headers(together):
    labels = text("labels.csv", csv(outcome=OUTCOMES).replace("id,", "accession,"))
    model = text("model.csv", csv("dcba", p=FRACTIONS[::-1]).replace("id,", "slide,"))
    space = dropped(labels, model) if together else one_at_a_time([labels, model])[0]
    assert scored(space) == approx({"p": BRIER})


def test_a_hub_s_file_for_each_round_and_model():
    files = [text(name, content) for name, content in hub_files().items()]
    assert scored(dropped(*files, *opened("real/hub_flu_oracle.csv"))) == approx(HUB)


@pytest.mark.parametrize("order", [[0, 1, 2, 3, 4, 5], [0, 3, 1, 4, 2, 5], [0, 4, 2, 3, 1, 5]])
def test_a_hub_s_files_one_at_a_time(order):
    files = [text(name, content) for name, content in hub_files().items()]
    space = dropped(*opened("real/hub_flu_oracle.csv"), files[order[0]])
    scored(space)
    space, asked = one_at_a_time([files[position] for position in order[1:]], "Another forecast", space)
    assert (scored(space), asked <= 2) == (approx(HUB), True)


@pytest.mark.parametrize("together", [False, True])
def test_a_hub_s_rounds_that_forecast_the_same_week(together):
    header = "reference_date,target_end_date,output_type,output_type_id,value\n"
    chances = {"2025-01-04": [0.5, 0.3, 0.2], "2025-01-11": [0.8, 0.1, 0.1]}
    files = [
        text(
            f"{day}-{model}.csv",
            header + "".join(f"{day},2025-01-18,pmf,{c},{p}\n" for c, p in zip("xyz", ps, strict=True)),
        )
        for day, ps in chances.items()
        for model in ("team-a", "team-b")
    ]
    truth = "".join(f"2025-01-18,pmf,{each},{int(each == 'x')}\n" for each in "xyz")
    oracle = text("oracle.csv", f"target_end_date,output_type,output_type_id,oracle_value\n{truth}")
    space = dropped(*files[: 4 if together else 2], oracle)
    if not together:
        scored(space)
        one_at_a_time(files[2:3], "Another forecast", space)
        role("reference_date", "id")(space)
        one_at_a_time(files[3:], "Another forecast", space)
    assert scored(space) == approx(dict.fromkeys(["team-a", "team-b"], (0.38 + 0.06) / 2))


@pytest.mark.parametrize("one_name", [False, True])
@pytest.mark.parametrize("layout", ["whole", "no ids", "labels first", "labels last"])
def test_folds_dropped_one_at_a_time(layout, one_name):
    chances = np.random.default_rng(0).uniform(0.1, 0.9, 20).round(2)
    frame = pd.DataFrame({"id": [f"r{n}" for n in range(20)], "outcome": OUTCOMES * 5, "p": chances})
    columns = {"whole": ["id", "outcome", "p"], "no ids": ["outcome", "p"]}.get(layout, ["id", "p"])
    folds = [
        text("fold.csv" if one_name else f"fold{n}.csv", frame[columns][4 * n : 4 * n + 4].to_csv(index=False))
        for n in range(5)
    ]
    labels = text("labels.csv", frame[["id", "outcome"]].to_csv(index=False))
    space, asked = one_at_a_time({"labels first": [labels, *folds], "labels last": [*folds, labels]}.get(layout, folds))
    assert scored(space) == approx({"p": ((frame.p - frame.outcome) ** 2).mean()})
    assert (asked <= 1, space.attempt.standings) == (True, None)
