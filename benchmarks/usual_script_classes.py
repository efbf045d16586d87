"""What a user would write in place of `brierboard score`, for two models of the classes 0 to 9."""

import json
import sys

import numpy as np
import pandas as pd
from scipy.stats import ttest_rel
from sklearn import metrics

table = pd.read_csv(sys.argv[1])
y = table["outcome"].to_numpy()
happened = np.eye(10)[y]
scores = {}
errors = {}
for name in ("model0", "model1"):
    p = table[[f"{name}_{label}" for label in range(10)]].to_numpy()
    errors[name] = ((p - happened) ** 2).sum(axis=1)
    scores[name] = {
        "brier": errors[name].mean(),
        "log_loss": metrics.log_loss(y, p),
        "accuracy": metrics.accuracy_score(y, p.argmax(axis=1)),
    }
leader, other = sorted(scores, key=lambda name: scores[name]["brier"])
difference = sum(ttest_rel(errors[leader], errors[other]).confidence_interval()) / 2
print(json.dumps({"scores": scores, "differences": {other: difference}}))
