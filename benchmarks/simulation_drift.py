"""How often is `getting-worse` raised when only the base rate moves, and how often when it should be? Seeded.

And how near is the onset that it gives, for a forecast that broke on 1 June?

python benchmarks/simulation_drift.py
"""

import numpy as np
from scipy.special import expit, ndtr

from brierboard.scoring.drift import estimate_onset, measure_drift
from brierboard.scoring.scored import Binary
from simulation import Design, print_head, table_row

RUNS = 1_000
DESIGNS = [(200, None, False), (2_000, None, False), (2_000, None, True), (2_000, 200, False), (2_000, 48, False)]
# The middle of the true log odds: at first, and in the latest quarter.
MOVES = [(-1.0, -1.0), (-3.4, -1.0), (-1.0, -3.4), (-3.4, -2.4), (-2.0, 0.0)]
YEAR = np.datetime64("2025-01-01")
BROKE = np.datetime64("2025-06-01")


def is_raised(design: Design, move: tuple[float, float], rng: np.random.Generator, fault: str | None = None) -> bool:
    """The forecast is calibrated throughout, unless it has a `fault` in the latest quarter."""
    is_latest = design.unit >= 0.75 * design.units
    own = rng.normal(size=design.units)[design.unit]
    middle = np.where(is_latest, move[1], move[0])
    said = middle + own
    if fault == "blind":  # as sure as ever, about the wrong records
        said = middle + np.where(is_latest, rng.normal(size=design.units)[design.unit], own)
    if fault == "stale":  # it has missed the move
        said = move[0] + own
    forecast = Binary(expit(said), ndtr(design.latent(rng)) < expit(middle + own))
    found = measure_drift(forecast, design.unit.astype("datetime64[D]"), design.sample(rng))
    return found is not None and found.is_getting_worse


def row(design: Design, rng: np.random.Generator) -> str:
    def share(move: tuple[float, float], fault: str | None = None) -> float:
        return float(np.mean([is_raised(design, move, rng, fault) for _ in range(RUNS)]))

    false_alarms = max(share(move) for move in MOVES)
    return table_row(design.cells(), [false_alarms, share((-1.0, -1.0), "blind"), share((-2.0, -1.0), "stale")])


def onset_row(design: Design, rng: np.random.Generator) -> str:
    """Records spread over a year, and a forecast that loses its signal on 1 June."""
    times = (YEAR + design.unit * 365 // design.units).astype("datetime64[D]")
    misses = []
    for _ in range(RUNS):
        own, other = 2 * rng.normal(size=(2, design.units))[:, design.unit] - 1
        forecast = Binary(expit(np.where(times >= BROKE, other, own)), ndtr(design.latent(rng)) < expit(own))
        sample = design.sample(rng)
        if (found := measure_drift(forecast, times, sample)) and found.is_getting_worse:
            misses.append(abs(estimate_onset(forecast, times, sample) - BROKE).astype(int))
    days_off = [f"{each:.0f}" for each in np.quantile(misses, [0.5, 0.9])]
    return table_row([*design.cells(), f"{100 * len(misses) / RUNS:.1f}", *days_off], [])


def main() -> None:
    print_head("Records", "Weights", "False alarms", "Found: lost its signal", "Found: missed a move")
    for seed, shape in enumerate(DESIGNS):
        print(row(Design(*shape), np.random.default_rng(seed)))
    print()
    print_head("Records", "Weights", "Found", "Days off: median", "Days off: 9 in 10")
    for seed, shape in enumerate(DESIGNS[1:4]):
        print(onset_row(Design(*shape), np.random.default_rng(seed)))


if __name__ == "__main__":
    main()
