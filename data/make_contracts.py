"""Make the synthetic contracts and their price histories."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import ndtr

FOLDER = Path(__file__).parent / "contracts"
EVENTS, TODAY = 200, pd.Timestamp("2025-12-01")
DAYS_BEFORE = [30, 14, 7, 3, 2, 1, 0.25]
# A contract is YES if its event's measure, a standard normal, ends above its level.
CATEGORIES = {
    "weather": ("Storm {} brings gusts over {} km/h", (100, 115, 130), (0.7, 1.2, 1.8)),
    "economy": ("Price report {} shows a rise over {}%", (4, 5, 6), (1.2, 1.7, 2.2)),
    "sport": ("Final {} has over {} goals", (4, 5, 6), (0.9, 1.4, 2.0)),
    "space": ("Launch {} slips by over {} days", (10, 30, 60), (1.4, 1.9, 2.4)),
}


def belief(rng: np.random.Generator, measure: float, noise: float, levels: np.ndarray) -> np.ndarray:
    """Calibrated probabilities from a noisy look at the measure."""
    trust = 1 / (1 + noise**2)
    return ndtr((trust * (measure + noise * rng.normal()) - levels) / np.sqrt(1 - trust))


def main() -> None:
    rng = np.random.default_rng(11)
    contracts, prices = [], []
    for event, day in enumerate(np.sort(rng.integers(0, 690, EVENTS)), 1):
        category = str(rng.choice(list(CATEGORIES), p=[0.4, 0.25, 0.25, 0.1]))
        wording, sizes, levels = CATEGORIES[category]
        deadline, measure = pd.Timestamp("2024-02-01 18:00") + pd.Timedelta(days=int(day)), rng.normal()
        cancelled, is_open = rng.random() < 0.03, deadline > TODAY
        ids = [f"C{event:03}{letter}" for letter in "abc"]
        for name, size, level in zip(ids, sizes, levels, strict=True):
            outcome = "open" if is_open else "cancelled" if cancelled else "yes" if measure > level else "no"
            resolved = None if is_open else deadline + pd.Timedelta(hours=2)
            contracts.append((name, wording.format(event, size), category, f"E{event:03}", deadline, resolved, outcome))
        for days in DAYS_BEFORE:
            for forecaster, noise in (("market", 0.35 + 0.3 * np.sqrt(days)), ("model", 1.0 + 0.12 * np.sqrt(days))):
                made = deadline - pd.Timedelta(days=days, minutes=int(rng.integers(1, 240)))
                said = belief(rng, measure, noise, np.array(levels)).clip(0.002, 0.998).round(3)
                prices += [(name, forecaster, made, p) for name, p in zip(ids, said, strict=True) if made < TODAY]
    files = {
        "contracts": (contracts, ["id", "question", "category", "event", "deadline", "resolved_at", "outcome"]),
        "prices": (prices, ["id", "forecaster", "time", "probability"]),
    }
    for name, (rows, columns) in files.items():
        pd.DataFrame(rows, columns=columns).to_csv(FOLDER / f"{name}.csv", index=False, date_format="%Y-%m-%d %H:%M")


if __name__ == "__main__":
    main()
