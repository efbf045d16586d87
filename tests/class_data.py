"""Synthetic forecasts over classes and with own outcomes, and plain loops that score them."""

import numpy as np
import pandas as pd

CLASSES = ["low", "fair", "good", "top"]


def class_frame(rng, count=240):
    """Two forecasts over four classes, with weights, groups and a category."""
    truth = rng.dirichlet([2, 1.5, 1, 0.6], count)
    frame = pd.DataFrame(
        {
            "id": [f"r{number}" for number in range(count)],
            "outcome": [rng.choice(CLASSES, p=row) for row in truth],
            "w": rng.uniform(0.2, 3, count).round(2),
            "site": [f"s{number}" for number in rng.integers(0, 30, count)],
            "kind": rng.choice(["x", "y", "z"], count),
        }
    )
    for name, sharpness in (("a", 40), ("b", 6)):
        frame[columns_of(name)] = np.array([rng.dirichlet(1 + sharpness * row) for row in truth])
    return frame


def columns_of(name):
    return [f"{name}_{each}" for each in CLASSES]


def said(frame, name):
    return frame[columns_of(name)].to_numpy()


def happened(frame):
    return frame.outcome.map(CLASSES.index).to_numpy()


def own_frame(rng, count=150):
    """Two models that each answer the same questions: a row for each question and model."""
    questions = pd.DataFrame(
        {
            "id": [f"q{number}" for number in range(count)],
            "w": rng.uniform(0.2, 3, count).round(2),
            "site": [f"s{number}" for number in rng.integers(0, 30, count)],
            "kind": rng.choice(["x", "y", "z"], count),
        }
    )
    parts = []
    for name, lowest in (("a", 0.6), ("b", 0.2)):
        p = rng.uniform(lowest, 0.99, count).round(2)
        parts.append(questions.assign(model=name, p=p, outcome=(rng.random(count) < p).astype(int)))
    return pd.concat(parts, ignore_index=True)


def brier_loss(row, true):
    return sum((p - (number == true)) ** 2 for number, p in enumerate(row))


def ranked_loss(row, true):
    return sum((sum(row[: number + 1]) - (true <= number)) ** 2 for number in range(len(row))) / (len(row) - 1)


def losses(p, true, loss=brier_loss):
    return np.array([loss(row, each) for row, each in zip(p, true, strict=True)])


def jackknife_variance(gaps, weights, groups):
    """The variance of a weighted mean, by really leaving out each group in turn."""
    whole = np.average(gaps, weights=weights)
    without = [np.average(gaps[groups != each], weights=weights[groups != each]) for each in set(groups)]
    return (len(without) - 1) / len(without) * sum((each - whole) ** 2 for each in without)


def variance_floor(a, b, weights, loss):
    """The variance of the mean gap in loss, if each record's class were drawn from the two forecasts' mean."""
    total = 0
    for one, other, weight in zip(a, b, weights, strict=True):
        for true, chance in enumerate((one + other) / 2):
            total += (weight / weights.sum()) ** 2 * chance * (loss(one, true) - loss(other, true)) ** 2
    return total
