"""A forecaster's worst mistakes, with each question taken once however many moments it has."""

import numpy as np

from brierboard.evaluation.in_memory.results import LedgerAnalysis
from brierboard.evaluation.in_memory.wrong_calls import calls_at, wrong_positions
from brierboard.evaluation.mistakes import Mistakes, merged, mistakes
from brierboard.evaluation.sums import Narrowing
from brierboard.scoring.arrays import largest


def worst_on_each_question(analysis: LedgerAnalysis, name: str, top: int) -> Mistakes:
    """The worst moment of each of the `top` worst questions. The total counts questions with a mistake."""
    ledger = analysis.results.ledger
    life = ledger.records.life
    if life is None:
        return mistakes(analysis, Narrowing(forecasts=(name,)), top)
    wrong = wrong_positions(ledger, name, analysis.plan.threshold, Narrowing())
    worst_first = wrong[largest(ledger.scored(name).subset(wrong).wrongness(), None)]
    _, firsts = np.unique(life.question[ledger.scored_records[worst_first]], return_index=True)
    chosen = worst_first[np.sort(firsts)[:top]]
    calls = calls_at(ledger, name, chosen, total=len(firsts))
    return merged(analysis.results, {name: calls}, np.arange(len(chosen)))
