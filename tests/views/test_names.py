"""Long names lose what they share, and keep what differs."""

import numpy as np
import pandas as pd
import pytest

from brierboard.views import record_lists, sentences, tables
from brierboard.views.charts import compare, paths
from brierboard.views.names import all_names, forecast_labels, shared_part
from support import analysis_of, results_of

SETTINGS = [f"lr{rate}_depth{depth}" for rate in (0.001, 0.003, 0.01, 0.03, 0.1) for depth in (2, 4, 6, 8, 12)]
MODELS = [f"gradient_boosted_trees_{setting}_calibrated" for setting in SETTINGS]


@pytest.mark.parametrize("length", [20, 24, 30, 60])
def test_a_grid_of_models_is_labelled_by_its_settings(length):
    others = ["Always 50%", "Hindsight rate", "Crowd (mean)"]
    assert list(forecast_labels([*MODELS, *others], length).values()) == [*SETTINGS, *others]
    assert shared_part([*MODELS, *others]) == "gradient_boosted_trees_…_calibrated"


@pytest.mark.parametrize("length", [30, 60])
def test_beside_other_models_the_settings_are_kept_too(length):
    forests = [f"random_forest_of_500_trees_{setting}_calibrated" for setting in SETTINGS]
    labels = forecast_labels([*MODELS, *forests, "logistic"], length)
    for model, forest, setting in zip(MODELS, forests, SETTINGS, strict=True):
        assert [setting in labels[name] for name in (model, forest)] == [True, True]
        assert (labels[model][:8], labels[forest][:6]) == ("gradient", "random")
    assert max(map(len, labels.values())) <= 30
    assert labels["logistic"] == "logistic"


@pytest.mark.parametrize(
    ("names", "labels"),
    [
        (["model_a", "model_b"], ["model_a", "model_b"]),
        (["one_long_name_of_a_single_model"], ["one_long_name_of_a_single_model"]),
        (["boosted_trees_with_depth_4", "boosted_trees_with_depth_12"], ["depth_4", "depth_12"]),
        (["boosted_trees_of_march", "boosted_trees_of_march (platt)"], ["march", "march (platt)"]),
        (["BoostedTreesWithSmallLeaves", "BoostedTreesWithLargeLeaves"], ["Small", "Large"]),
    ],
)
def test_what_is_left_is_never_empty_or_a_bare_number(names, labels):
    assert list(forecast_labels(names).values()) == labels


def test_the_headline_the_chart_and_the_table_agree():
    outcome = np.arange(200) % 2
    said = {name: np.abs(outcome - 0.1 - 0.02 * at) for at, name in enumerate(MODELS)}
    analysis = analysis_of(pd.DataFrame({"outcome": outcome, **said}), forecast=MODELS)
    results = analysis.results
    assert "tell lr0.001_depth2 from lr0.001_depth4:" in sentences.headline(analysis)
    assert sentences.basis(results).endswith("names are short for gradient_boosted_trees_…_calibrated")
    assert sentences.full_names(results.lineup.names) == []
    [rows] = compare.leaderboard(analysis).chart.to_dict()["datasets"].values()
    assert [row["row"] for row in rows[:15]] == SETTINGS[:15]
    assert tables.leaderboard(analysis).with_short_names(all_names(results)).text_rows()[0][0] == SETTINGS[0]
    headers = record_lists.record_sheet(results, np.arange(2), MODELS[:1]).short_headers(all_names(results))
    assert list(headers.values()) == [
        "Record",
        "Outcome",
        "lr0.001_depth2: squared error",
        "lr0.001_depth2: probability",
    ]


def test_the_path_chart_names_its_question(write):
    table = "id,question,outcome,made,p\nq7,Will it rain?,1,2025-01-01,0.4\nq7,Will it rain?,1,2025-01-02,0.8\n"
    results = results_of(write(table + "q8,Will it snow?,0,2025-01-01,0.2\n"), time="made")
    assert paths.record_history(results, 0).title == "Forecast history of q7: Will it rain?"
