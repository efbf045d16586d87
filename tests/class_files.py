"""Synthetic files with classes or own outcomes, for the tests of charts and pages."""

import numpy as np
import pandas as pd
from scipy.special import softmax

TOPICS = ["billing", "legal", "login", "refund", "shipping", "privacy", "sales", "outage", "feedback", "other"]

# By hand: the top classes are a, b, a, c, a. So r3 and r5 are mistakes, and both are a "b" that was taken for an "a".
FIVE_RECORDS = """id,outcome,p_a,p_b,p_c
r1,a,0.8,0.1,0.1
r2,b,0.2,0.6,0.2
r3,b,0.7,0.2,0.1
r4,c,0.1,0.1,0.8
r5,b,0.5,0.4,0.1
"""


def classifiers(names=TOPICS, count=300):
    """Two classifiers, of which `old` is overconfident, with a date and a region."""
    rng = np.random.default_rng(12)
    logits = rng.normal(0, 2, (count, len(names)))
    truth = (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)
    columns = {
        "id": [f"r{number}" for number in range(count)],
        "outcome": np.array(names)[truth],
        "region": rng.choice(["north", "south"], count),
        "day": pd.date_range("2024-01-01", periods=count, freq="h").strftime("%Y-%m-%d"),
    }
    for model, scores in (("new", logits), ("old", 2 * (logits + rng.normal(0, 1, logits.shape)))):
        columns |= {f"{model}_{name}": p for name, p in zip(names, softmax(scores, axis=1).T, strict=True)}
    return pd.DataFrame(columns).to_csv(index=False)


def answerers():
    """Three models with their own outcomes on 60 questions. `patchy` skips the first 10."""
    rng = np.random.default_rng(12)
    frames = [
        pd.DataFrame(
            {
                "id": range(first, 60),
                "model": model,
                "confidence": rng.uniform(said - 0.1, said + 0.1, 60 - first).round(2),
                "correct": (np.arange(first, 60) % 10 < right_in_ten).astype(int),
                "subject": np.where(np.arange(first, 60) % 3, "law", "logic"),
            }
        )
        for model, first, said, right_in_ten in (("bold", 0, 0.9, 7), ("humble", 0, 0.5, 5), ("patchy", 10, 0.8, 3))
    ]
    return pd.concat(frames).to_csv(index=False)


OWN = {"model": "model", "forecast": ["confidence"], "outcome": "correct", "own_outcomes": True}
