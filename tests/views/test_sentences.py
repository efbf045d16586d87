"""The verdict and its basis, in plain words."""

from brierboard import evaluate


def test_long_names_that_differ_at_the_end_stay_distinct(write):
    stem = "gradient_boosted_trees_depth8_lr0.05_features_v12_retrained_2025"
    verdict = evaluate(write(f"outcome,{stem}_march,{stem}_april\n1,0.9,0.6\n0,0.1,0.3\n")).verdict
    assert verdict.index("march") < verdict.index("april")
