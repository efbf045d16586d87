"""How often do the intervals hold, and how often is a winner named? Seeded, and beside a paired t-test.

python benchmarks/simulation.py [binary] [held] [classes] [own]
"""

import itertools
import sys
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, stdtrit

from brierboard.scoring.calibration.bins import Bins, cautious_sizes, effective_sizes, equal_count_edges, make_bins
from brierboard.scoring.classes import Classes
from brierboard.scoring.groups import Sample
from brierboard.scoring.own_intervals import are_enough_events, rests_on_enough_events
from brierboard.scoring.pair_sums import pair_sums
from brierboard.scoring.paired import Interval, compare
from brierboard.scoring.scored import Binary, Scored
from brierboard.scoring.tally import Tally

PARTS = ["binary", "held", "classes", "own"]
RUNS = 2_000
FEWEST_SHOWN = 0.05  # of the runs; a figure from fewer is mostly noise
EVENTS = {"30%": 0.3, "5%": 0.05, "1%": 0.01, "near-certain": 0.02}
SHAPES = [(200, None), (2_000, None), (2_000, 200), (2_000, 20)]
CORRELATION = 0.7  # of the latent draws that decide a group's outcomes
CLASS_RATES = {"3 even": [1 / 3] * 3, "3, one at 90%": [0.9, 0.06, 0.04], "10 even": [0.1] * 10}
RIGHT_ANSWERS = [0.7, 0.9]  # with own outcomes
DESIGNS = [(200, None, False), (200, None, True), (1_000, 20, True)]  # records, groups and weights
EQUAL_PAIRS = [("noisy 0", "noisy 1"), ("noisy 0", "constant"), ("low", "high")]


@dataclass(frozen=True)
class Design:
    """How many synthetic records there are, and their groups and weights."""

    records: int
    groups: int | None
    weighted: bool

    @property
    def units(self) -> int:
        return self.groups or self.records

    @property
    def unit(self) -> np.ndarray:
        """Each record's group, or its own number."""
        return np.arange(self.records) % self.units

    def latent(self, rng: np.random.Generator) -> np.ndarray:
        """A standard normal for each record, which decides its outcome."""
        own = rng.normal(size=self.records)
        if not self.groups:
            return own
        return np.sqrt(CORRELATION) * rng.normal(size=self.units)[self.unit] + np.sqrt(1 - CORRELATION) * own

    def sample(self, rng: np.random.Generator) -> Sample:
        weights = rng.lognormal(0, 1, self.records) if self.weighted else None
        return Sample(self.records, weights, self.unit if self.groups else None)

    def cells(self) -> list[str]:
        records = f"{self.records:,}" + (f" in {self.groups} groups" if self.groups else "")
        return [records, "yes" if self.weighted else "no"]


@dataclass(frozen=True)
class DataSummary(Design):
    """Forecasts of YES or NO. `event` says how common YES is."""

    event: str

    def draw(self, rng: np.random.Generator) -> tuple[dict[str, Binary], Sample]:
        """Each forecast is the true probability plus an error. A group shares its truth and its errors."""
        units = self.units
        unit = self.unit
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
        happened = ndtr(self.latent(rng)) < forecasts["true"]
        return {name: Binary(p, happened) for name, p in forecasts.items()}, self.sample(rng)

    @property
    def true_gap(self) -> tuple[float, float]:
        """The true forecast against a noisy one: the difference in Brier score, and the skill."""
        rate = EVENTS[self.event]
        excess = (0.45 * rate) ** 2
        return -excess, 1 - (rate * (1 - rate) - excess) / (rate * (1 - rate))


@dataclass(frozen=True)
class ClassSetting(Design):
    """Forecasts over classes, ranked by the Brier score or, where they are ordered, by the RPS."""

    classes: str
    ordered: bool

    @property
    def title(self) -> str:
        return f"{self.classes}: {'RPS' if self.ordered else 'Brier'}"

    def draw(self, rng: np.random.Generator) -> tuple[Mapping[str, Scored], Sample]:
        """The truth is a step from the class frequencies, and each forecast is such a step from the truth."""
        rates = np.array(CLASS_RATES[self.classes])

        def step(signs: np.ndarray) -> np.ndarray:
            return 0.225 * rates * (signs - (signs @ rates)[..., None])  # adds up to 0 over the classes

        steps = step(rng.choice([-1, 1], (6, self.units, len(rates))))[:, self.unit]
        truth = rates + steps[0]
        lean = step(np.where(np.arange(len(rates)) < len(rates) // 2, 1, -1))
        forecasts = {f"noisy {number}": truth + error for number, error in enumerate(steps[1:])}
        forecasts |= {"constant": np.broadcast_to(rates, truth.shape), "low": truth + lean, "high": truth - lean}
        happened = (truth.cumsum(axis=1)[:, :-1] < ndtr(self.latent(rng))[:, None]).sum(axis=1)
        return {name: Classes(p, happened, happened, self.ordered) for name, p in forecasts.items()}, self.sample(rng)


@dataclass(frozen=True)
class OwnSetting(Design):
    """Models that each answer for themselves, and say how sure they are. `right` is how often they are right."""

    right: float

    @property
    def title(self) -> str:
        return f"Own outcomes, {self.right:.0%} right"

    def draw(self, rng: np.random.Generator) -> tuple[Mapping[str, Scored], Sample]:
        """All expect the same Brier score. They find the same questions hard, and half their luck is their own."""
        wrong = 1 - self.right
        size = 0.45 * wrong
        steps = size * rng.choice([-1, 1], (6, self.units))[:, self.unit]
        truth = self.right + steps[0]
        better = 1 - wrong / 2  # right more often, and too unsure by just what that gains
        unsure = better - np.sqrt(self.right * wrong - better * (1 - better))
        said_and_true = {f"noisy {number}": (truth + error, truth) for number, error in enumerate(steps[1:])}
        said_and_true |= {
            "constant": (np.full(self.records, self.right), truth),
            "low": (np.full(self.records, unsure), better),
            "high": (truth + size, truth),
        }
        hardness = self.latent(rng)
        forecasts = {
            name: Binary(said, ndtr((hardness + self.latent(rng)) / np.sqrt(2)) < chance, whose=name)
            for name, (said, chance) in said_and_true.items()
        }
        return forecasts, self.sample(rng)


def t_test_differs(a: Scored, b: Scored, sample: Sample) -> bool:
    gaps = sample.weighted(a.loss - b.loss)
    return bool(abs(gaps.mean()) > stdtrit(len(gaps) - 1, 0.975) * gaps.std(ddof=1) / np.sqrt(len(gaps)))


def false_winners(forecasts: Mapping[str, Scored], sample: Sample) -> list[bool]:
    """Whether a winner is named in each equal pair, and among five; then whether a t-test names one in each pair."""
    equal = [(forecasts[a], forecasts[b]) for a, b in EQUAL_PAIRS]
    five = sorted((forecasts[f"noisy {n}"] for n in range(5)), key=lambda each: sample.mean(each.loss) or 0)
    return [
        *(compare(pair_sums(a, b, sample)).verdict == "better" for a, b in equal),
        any(compare(pair_sums(five[0], other, sample), 10).verdict == "better" for other in five[1:]),
        *(t_test_differs(a, b, sample) for a, b in equal),
    ]


def one_run(data: DataSummary, rng: np.random.Generator) -> list[float]:
    forecasts, sample = data.draw(rng)
    truth = forecasts["true"]
    noisy = forecasts["noisy 0"]
    real = compare(pair_sums(truth, noisy, sample))
    return [
        *false_winners(forecasts, sample),
        real.verdict == "better" and real.difference < 0,
        t_test_differs(truth, noisy, sample) and real.difference < 0,
    ]


def row(numbered: tuple[int, DataSummary]) -> str:
    seed, data = numbered
    rng = np.random.default_rng(seed)
    rates = np.mean([one_run(data, rng) for _ in range(RUNS)], axis=0)
    return table_row([data.event, *data.cells()], [max(rates[:4]), max(rates[4:7]), *rates[7:]])


def intervals_held(data: DataSummary, rng: np.random.Generator) -> list[float]:
    """Whether the difference's interval holds, and the skill's, and what share of the bins'. NaN if withheld."""
    forecasts, sample = data.draw(rng)
    truth = forecasts["true"]
    noisy = forecasts["noisy 0"]
    real = compare(pair_sums(truth, noisy, sample))
    difference, skill = data.true_gap
    tally = Tally.of(truth.p, truth.y, sample.w)
    groups = sample.effective_groups
    reference = sample.mean(noisy.loss) or 0
    shows_skill = rests_on_enough_events(tally, groups) and are_enough_events(
        groups, expected=reference, observed=reference
    )
    edges = equal_count_edges(tally, 10)
    sizes = None if sample.is_plain else effective_sizes(truth, sample, edges)
    if sizes is not None and data.groups:
        sizes = cautious_sizes(tally, edges, sizes, groups)
    return [
        holds(real.trusted_interval, difference),
        holds(real.skill_interval if shows_skill else None, skill),
        bins_held(make_bins(tally, edges, sizes)),
    ]


def holds(interval: Interval | None, truth: float) -> float:
    return np.nan if interval is None else float(interval[0] <= truth <= interval[1])


def bins_held(bins: Bins) -> float:
    """For a calibrated forecast, the share of the intervals shown that hold."""
    held = ((bins.rate_low <= bins.mean) & (bins.mean <= bins.rate_high))[~np.isnan(bins.rate_low)]
    return float(held.mean()) if len(held) else np.nan


def held_row(numbered: tuple[int, DataSummary]) -> str:
    seed, data = numbered
    rng = np.random.default_rng(seed)
    runs = np.array([intervals_held(data, rng) for _ in range(RUNS)])
    return table_row([data.event, *data.cells(), *map(held_cell, runs.T)], [])


def held_cell(runs: np.ndarray) -> str:
    """The percent of those shown that held and, if some were withheld, the percent shown. Too few give a dash."""
    shown = np.mean(~np.isnan(runs))
    if shown < FEWEST_SHOWN:
        return "-"
    return f"{100 * np.nanmean(runs):.1f}" + (f" ({100 * shown:.0f})" if shown < 0.995 else "")


def false_winner_row(numbered: tuple[int, ClassSetting | OwnSetting]) -> str:
    seed, data = numbered
    rng = np.random.default_rng(seed)
    rates = np.mean([false_winners(*data.draw(rng)) for _ in range(RUNS)], axis=0)
    return table_row([data.title, *data.cells()], [max(rates[:4]), max(rates[4:])])


def table_row(cells: list[str], rates: list[float]) -> str:
    return "| " + " | ".join(cells + ["-" if np.isnan(rate) else f"{100 * rate:.1f}" for rate in rates]) + " |"


def print_head(*headers: str) -> None:
    print(table_row(list(headers), []) + "\n" + "|---" * len(headers) + "|")


def main() -> None:
    wanted = sys.argv[1:] or PARTS
    if set(wanted) - set(PARTS):
        sys.exit(__doc__)
    common = ("Records", "Weights", "False winner", "t-test's")
    binary = [
        DataSummary(*shape, weighted, event)
        for event, shape, weighted in itertools.product(EVENTS, SHAPES, (False, True))
    ]
    classes = [
        ClassSetting(*design, name, ordered)
        for name, ordered, design in itertools.product(CLASS_RATES, (False, True), DESIGNS)
    ]
    own = [OwnSetting(*design, right) for right, design in itertools.product(RIGHT_ANSWERS, DESIGNS)]
    with ProcessPoolExecutor() as pool:
        if "binary" in wanted:
            print_head("YES rate", *common, "Power", "t-test's")
            print(*pool.map(row, enumerate(binary)), sep="\n", end="\n\n")
        if "held" in wanted:
            print_head("YES rate", "Records", "Weights", "Difference", "Skill", "Bins")
            print(*pool.map(held_row, enumerate(binary)), sep="\n", end="\n\n")
        for kind, settings in (("classes", classes), ("own", own)):
            if kind in wanted:
                print_head("Outcome", *common)
                print(*pool.map(false_winner_row, enumerate(settings)), sep="\n", end="\n\n")


if __name__ == "__main__":
    main()
