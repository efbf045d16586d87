"""What a user would write in place of `brierboard score`."""

import json
import sys

import pandas as pd
from model_diagnostics.scoring import SquaredError, decompose
from scipy.stats import ttest_rel
from sklearn import metrics
from sklearn.calibration import calibration_curve

table = pd.read_csv(sys.argv[1])
assert table["id"].is_unique
y = table["outcome"].to_numpy()
scores = {}
for name in table.columns[table.columns.str.startswith("model")]:
    p = table[name].to_numpy()
    parts = decompose(y, p, scoring_function=SquaredError())
    calibration_curve(y, p, n_bins=10)
    scores[name] = {
        "brier": metrics.brier_score_loss(y, p),
        "log_loss": metrics.log_loss(y, p),
        "auc": metrics.roc_auc_score(y, p),
        "precision": metrics.precision_score(y, p >= 0.5),
        "recall": metrics.recall_score(y, p >= 0.5),
        **{part: parts[part][0] for part in ("miscalibration", "discrimination", "uncertainty")},
    }
leader, *others = sorted(scores, key=lambda name: scores[name]["brier"])
tests = {other: ttest_rel((table[leader] - y) ** 2, (table[other] - y) ** 2) for other in others}
differences = {other: sum(test.confidence_interval()) / 2 for other, test in tests.items()}
print(json.dumps({"scores": scores, "differences": differences}))
