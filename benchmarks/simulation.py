"""How often do the intervals hold, and how often is a winner named? Seeded, and beside a paired t-test."""

import itertools
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, stdtrit

from brierboard.scoring.bins import effective_sizes, equal_count_edges, make_bins, place
from brierboard.scoring.groups import Sample
from brierboard.scoring.pair_sums import pair_sums
from brierboard.scoring.paired import compare
from brierboard.scoring.scored import Binary
from brierboard.scoring.tally import Tally

RUNS = 2_000
EVENTS = {"30%": 0.3, "5%": 0.05, "1%": 0.01, "near-certain": 0.02}
SHAPES = [(200, None), (2_000, None), (2_000, 200), (2_000, 20)]
CORRELATION = 0.7  # of the latent draws that decide a group's outcomes


@dataclass(frozen=True)
class Setting:
    """One kind of synthetic data: how common YES is, how many records, and their groups and weights."""

    event: str
    records: int
    groups: int | None
    weighted: bool

    def draw(self, rng: np.random.Generator) -> tuple[dict[str, Binary], Sample]:
        """Each forecast is the true probability plus an error. A group shares its truth and its errors."""
        units = self.groups or self.records
        unit = np.arange(self.records) % units
        size = 0.45 * EVENTS[self.event]
        truth = EVENTS[self.event] + size * rng.choice([-1, 1], units)[unit]
        errors = size * rng.choice([-1, 1], (5, units))[:, unit]
        forecasts = {f"noisy {number}": truth + error for number, error in enumerate(errors)}
        forecasts |= {
            "true": truth,
            "constant": np.full(self.records, EVENTS[self.event]),  # as far from the truth as a noisy one is
            "low": truth - size,
            "high": truth + size,
        }
        if self.event == "near-certain":  # half the records are near 0, and half near 1
            mirrored = (rng.random(units) < 0.5)[unit]
            forecasts = {name: np.where(mirrored, 1 - p, p) for name, p in forecasts.items()}
        latent = rng.normal(size=self.records)
        if self.groups:
            latent = np.sqrt(CORRELATION) * rng.normal(size=units)[unit] + np.sqrt(1 - CORRELATION) * latent
        weights = rng.lognormal(0, 1, self.records) if self.weighted else None
        happened = ndtr(latent) < forecasts["true"]
        scored = {name: Binary(p, happened) for name, p in forecasts.items()}
        return scored, Sample(self.records, weights, unit if self.groups else None)

    @property
    def true_gap(self) -> tuple[float, float]:
        """The true forecast against a noisy one: the difference in Brier score, and the skill."""
        rate = EVENTS[self.event]
        excess = (0.45 * rate) ** 2
        return -excess, 1 - (rate * (1 - rate) - excess) / (rate * (1 - rate))


def t_test_differs(a: Binary, b: Binary, sample: Sample) -> bool:
    gaps = sample.weighted(a.loss - b.loss)
    return bool(abs(gaps.mean()) > stdtrit(len(gaps) - 1, 0.975) * gaps.std(ddof=1) / np.sqrt(len(gaps)))


def one_run(setting: Setting, rng: np.random.Generator) -> list[float]:
    forecasts, sample = setting.draw(rng)
    equal = [
        (forecasts[a], forecasts[b]) for a, b in (("noisy 0", "noisy 1"), ("noisy 0", "constant"), ("low", "high"))
    ]
    five = sorted((forecasts[f"noisy {n}"] for n in range(5)), key=lambda each: sample.mean(each.loss) or 0)
    truth = forecasts["true"]
    noisy = forecasts["noisy 0"]
    real = compare(pair_sums(truth, noisy, sample))
    difference, skill = setting.true_gap
    judged = real.verdict != "too-little-evidence" and real.interval and real.skill_interval
    tally = Tally.of(truth.p, truth.y, sample.w)
    edges = equal_count_edges(tally, 10)
    bins = make_bins(tally, edges, None if sample.is_plain else effective_sizes(truth, sample, edges))
    filled = np.unique(place(truth.p, bins.edges))
    return [
        *(compare(pair_sums(a, b, sample)).verdict == "better" for a, b in equal),
        any(compare(pair_sums(five[0], other, sample), 10).verdict == "better" for other in five[1:]),
        *(t_test_differs(a, b, sample) for a, b in equal),
        real.verdict == "better" and real.difference < 0,
        t_test_differs(truth, noisy, sample) and real.difference < 0,
        real.interval[0] <= difference <= real.interval[1] if judged and real.interval else np.nan,
        real.skill_interval[0] <= skill <= real.skill_interval[1] if judged and real.skill_interval else np.nan,
        float(((bins.rate_low <= bins.mean) & (bins.mean <= bins.rate_high))[filled].mean()),
    ]


def row(numbered: tuple[int, Setting]) -> str:
    seed, setting = numbered
    rng = np.random.default_rng(seed)
    runs = np.array([one_run(setting, rng) for _ in range(RUNS)], float)
    rates = [np.nanmean(column) if np.count_nonzero(~np.isnan(column)) >= 200 else np.nan for column in runs.T]
    shown = [max(rates[:4]), max(rates[4:7]), *rates[7:]]
    records = f"{setting.records:,}" + (f" in {setting.groups} groups" if setting.groups else "")
    cells = [setting.event, records, "yes" if setting.weighted else "no"]
    return "| " + " | ".join(cells + ["-" if np.isnan(rate) else f"{100 * rate:.1f}" for rate in shown]) + " |"


def main() -> None:
    settings = [Setting(e, *shape, w) for e, shape, w in itertools.product(EVENTS, SHAPES, (False, True))]
    print(
        "| YES rate | Records | Weights | False winner | t-test's | Power | t-test's | Difference held | Skill held "
        "| Bins held |\n" + "|---" * 10 + "|"
    )
    with ProcessPoolExecutor() as pool:
        print("\n".join(pool.map(row, enumerate(settings))))


if __name__ == "__main__":
    main()
