"""An Analysis, and the building blocks that many results share."""

from dataclasses import dataclass
from typing import Generic

from typing_extensions import TypeVar

from brierboard.common.caching import in_parallel, memo
from brierboard.evaluation.results import Results
from brierboard.plan import Plan
from brierboard.reading.source_file import SourceFile
from brierboard.scoring.brier import skill
from brierboard.scoring.calibration.isotonic import Curve, fit_curve
from brierboard.scoring.paired import Paired, compare
from brierboard.scoring.scored import Totals

R = TypeVar("R", bound=Results, default=Results, covariant=True)


@dataclass(frozen=True, eq=False)
class Analysis(Generic[R]):
    """Results, with the choices that come after them. A new threshold or cost reuses the same results."""

    results: R
    plan: Plan  # with every guess filled in
    choices: Plan  # as the user gave them
    files: tuple[SourceFile, ...]
    engine: str | None = None  # the one that is scanning the files, if any

    @property
    def event(self) -> str:
        """What YES means."""
        return self.plan.event or self.results.data.event


def brier_of(results: Results, name: str) -> float:
    return results.totals(name).brier


def score_of(results: Results, name: str) -> float:
    """What the ranking goes by: the Brier score or, with ordered classes, the ranked probability score."""
    return results.totals(name).score


def reference_totals(results: Results, beside: str | None = None) -> Totals | None:
    """The reference's scores. With own outcomes a baseline has some only `beside` a forecast."""
    reference = results.lineup.reference
    if not reference or not results.counts.scored:
        return None
    if reference in results.lineup.names:
        return results.totals(reference)
    return results.totals(reference, beside) if beside else None


def reference_brier(results: Results, beside: str | None = None) -> float | None:
    totals = reference_totals(results, beside)
    return totals.brier if totals else None


def skill_of(results: Results, name: str) -> float | None:
    reference = reference_totals(results, name)
    return skill(score_of(results, name), reference.score if reference else None)


@memo()
def curve(results: Results, name: str) -> Curve:
    return fit_curve(results.tally(name))


@memo()
def ranking(results: Results) -> list[str]:
    """Forecasts and baselines, best first. On a tie a forecast goes before a baseline."""
    if not results.counts.scored:
        return []
    names = results.lineup.names
    found = in_parallel(lambda name: score_of(results, name), names, length=results.counts.scored)
    scores = dict(zip(names, found, strict=True))
    return sorted(scores, key=lambda name: float(f"{scores[name]:.12g}"))


def ranked_forecasts(results: Results) -> list[str]:
    return [name for name in ranking(results) if name not in results.lineup.baselines]


@memo(4096)
def paired(results: Results, a: str, b: str, tries: int) -> Paired:
    """A against B. The sums are always taken in one order, so that the two directions agree to the last digit."""
    names = [*results.lineup.forecasts, *results.lineup.baselines]
    if names.index(a) > names.index(b):
        return paired(results, b, a, tries).reversed()
    compared = compare(results.pair(a, b), tries)
    return compared.withheld() if results.needs_group else compared
