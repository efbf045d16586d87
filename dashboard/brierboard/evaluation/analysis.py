"""What every result starts from, and the building blocks that many share."""

from dataclasses import dataclass

import numpy as np

from brierboard.ledger.model import Ledger
from brierboard.plan import Plan
from brierboard.reading.source_file import SourceFile
from brierboard.scoring.brier import squared_errors
from brierboard.scoring.isotonic import Curve, fit_curve
from brierboard.scoring.paired import Paired, compare
from brierboard.scoring.tally import Tally
from brierboard.work import in_parallel, memo


@dataclass(frozen=True, eq=False)
class Analysis:
    """Results that need only the ledger are remembered on it, so a new threshold or cost reuses them."""

    ledger: Ledger
    plan: Plan  # with every guess filled in
    choices: Plan  # as the user gave them
    files: tuple[SourceFile, ...]

    @property
    def event(self) -> str:
        """What YES means."""
        return self.plan.event or self.ledger.entries.outcomes.event


@memo()
def tally(ledger: Ledger, name: str) -> Tally:
    return Tally.of(ledger.p(name), ledger.sample.y, ledger.sample.w)


@memo()
def curve(ledger: Ledger, name: str) -> Curve:
    return fit_curve(tally(ledger, name))


@memo()
def ranking(ledger: Ledger) -> list[str]:
    """Forecasts and baselines, best first. On a tie a forecast goes before a baseline."""
    if not len(ledger.scored):
        return []
    scores = dict(zip(ledger.names, in_parallel(lambda name: tally(ledger, name).brier, ledger.names), strict=True))
    return sorted(scores, key=lambda name: float(f"{scores[name]:.12g}"))


def ranked_forecasts(ledger: Ledger) -> list[str]:
    return [name for name in ranking(ledger) if name not in ledger.baselines]


@memo(4096)
def paired(ledger: Ledger, a: str, b: str, tries: int) -> Paired:
    if ledger.names.index(a) > ledger.names.index(b):
        return paired(ledger, b, a, tries).reversed()
    return compare(ledger.p(a), ledger.p(b), ledger.sample, tries)


def errors(ledger: Ledger, name: str) -> np.ndarray:
    """The squared error of each scored record."""
    return squared_errors(ledger.p(name), ledger.sample.y)


def largest(values: np.ndarray, count: int | None) -> np.ndarray:
    """Where the largest values are, largest first. Equal values keep their order."""
    if count is None or count >= len(values):
        return np.argsort(-values, kind="stable")
    cut = np.partition(values, -count)[-count]
    above = np.flatnonzero(values > cut)
    chosen = np.concatenate([above, np.flatnonzero(values == cut)[: count - len(above)]])
    return chosen[np.argsort(-values[chosen], kind="stable")]


def thinned(count: int, most: int) -> np.ndarray:
    """At most `most` evenly spaced positions, the first and the last among them."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)


def defined(value: float | np.floating | None) -> float | None:
    return None if value is None or np.isnan(value) else float(value)
