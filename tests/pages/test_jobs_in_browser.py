"""Whole jobs in Chromium: from the drop to the right answer, in at most three clicks."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

from jobs import draw, hub_files, saved, season
from support import real


@pytest.mark.parametrize("as_logits", [False, True])
def test_two_models_of_ten_classes(visitor, tmp_path, as_logits):
    rng = np.random.default_rng(0)
    sharp = rng.normal(0, 2, (400, 10))
    label = draw(rng, softmax(sharp, axis=1))
    files = []
    for name, logits in {"sharp": sharp, "blunt": sharp + rng.normal(0, 2, sharp.shape)}.items():
        values = logits if as_logits else softmax(logits, axis=1)
        frame = pd.DataFrame(values).add_prefix("logit_" if as_logits else "proba_")
        files.append(saved(frame.assign(id=range(400), label=label), tmp_path / f"{name}.csv"))
    visitor.upload(*files)
    if as_logits:
        visitor.click("Score it")
    brier = ((softmax(sharp, axis=1) - np.eye(10)[label]) ** 2).sum(axis=1).mean()
    visitor.sees(f"Brier score (0 to 2), where lower is better: sharp {brier:.4f}")


def test_language_models_that_answer_for_themselves(visitor):
    visitor.upload(real("llm_confidence_lsat.csv"))
    visitor.click("Score it")
    visitor.sees("for each forecast on its own")


def test_a_season_of_odds(visitor, tmp_path):
    path, rps = season(1, tmp_path / "E0.csv")
    visitor.upload(path)
    visitor.pick("and the order is")
    visitor.click("Score it")
    visitor.sees(f"{rps.mean():.4f}")


def test_world_cup_matches_are_ordered_with_one_control(visitor):
    visitor.upload(real("538_world_cup_matches.csv"))
    visitor.sees("0 to 2")
    with visitor.running():
        visitor.main.get_by_text("1, tie, 2").click()
    visitor.sees('"1", "tie" or "2", in that order')


def test_a_hub_s_files_with_their_quantile_rows(visitor, tmp_path):
    forecasts = pd.read_csv(real("hub_flu_forecasts.csv"), dtype=str)
    quantiles = forecasts.assign(target="wk inc flu hosp", output_type="quantile", output_type_id="0.5", value="120")
    whole = saved(pd.concat([quantiles, forecasts]), tmp_path / "forecasts.csv")
    visitor.upload(whole, real("hub_flu_oracle.csv"))
    visitor.click("Score it")
    visitor.sees("0.9141")  # by scoringutils, as in cases.toml


def test_a_hub_s_file_for_each_round_and_model(visitor, write):
    visitor.upload(*(write(text, name) for name, text in hub_files().items()), real("hub_flu_oracle.csv"))
    visitor.pick("and the order is")
    visitor.click("Score it")
    visitor.sees("0.2398")


def test_a_wrong_proposal_is_changed_in_its_row(visitor, write):
    visitor.upload(write("p,first,second\n0.9,1,0\n0.2,0,0\n0.7,1,1\n0.4,0,1\n", "two.csv"))
    visitor.select("Role of second", "Outcome")
    visitor.sees("Brier score of 0.3250")  # (0.81 + 0.04 + 0.09 + 0.36) / 4


def test_folds_with_one_name_beside_their_labels(visitor, write):
    visitor.upload(write("id,outcome\na,1\nb,0\nc,1\nd,0\ne,1\nf,0\n", "labels.csv"))
    visitor.upload(write("id,p\na,0.9\nb,0.1\n", "fold.csv"))
    visitor.upload(write("id,p\nc,0.8\nd,0.2\n", "fold.csv"))
    visitor.click("More records")
    visitor.upload(write("id,p\ne,0.6\nf,0.4\n", "fold.csv"))
    visitor.sees("Brier score of 0.0700")


def test_four_seasons_are_scored_as_one_and_split_by_file(visitor, tmp_path):
    paths, rps = zip(*(season(number, tmp_path / f"season{number}.csv") for number in range(4)), strict=True)
    visitor.upload(*paths)
    visitor.pick("and the order is")
    visitor.click("Score it")
    visitor.sees(f"{np.mean(rps):.4f}")
    visitor.click("Split by file", role="link")
    visitor.sees("of 4 segments")
