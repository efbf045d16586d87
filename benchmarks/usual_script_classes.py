"""What a user would write in place of `brierboard score`, for two models with classes."""

import json
import sys

import numpy as np
import pandas as pd
from scipy.stats import ttest_rel
from sklearn import metrics

table = pd.read_csv(sys.argv[1])
assert table["id"].is_unique
y = table["outcome"]
labels = sorted(y.unique())
happened = pd.get_dummies(y)[labels].to_numpy()
scores = {}
errors = {}
for name in ("model0", "model1"):
    p = table[[f"{name}_{label}" for label in labels]].to_numpy()
    scores[name] = {
        "brier": metrics.brier_score_loss(y, p, labels=labels),
        "log_loss": metrics.log_loss(y, p, labels=labels),
        "accuracy": metrics.accuracy_score(y, np.array(labels)[p.argmax(axis=1)]),
    }
    by_class = [metrics.brier_score_loss(happened[:, at], p[:, at]) for at in range(len(labels))]
    errors[name] = ((p - happened) ** 2).sum(axis=1)
leader, other = sorted(scores, key=lambda name: scores[name]["brier"])
difference = sum(ttest_rel(errors[leader], errors[other]).confidence_interval()) / 2
print(json.dumps({"scores": scores, "differences": {other: difference}}))
