"""Each forecast's own YES rate in each segment. With own outcomes, that is how often it was right."""

import numpy as np

from brierboard.common.caching import memo
from brierboard.evaluation.in_memory.results import LedgerResults
from brierboard.evaluation.in_memory.slices import scored_labels, shown_order, weighted_for
from brierboard.evaluation.sums import Split
from brierboard.scoring.arrays import ratio


@memo(16)
def yes_rates(results: LedgerResults, by: Split, name: str) -> np.ndarray:
    """Weighted, and in the order of `segments`."""
    ledger = results.ledger
    labels = scored_labels(ledger, by)
    order, _ = shown_order(labels)
    is_yes = weighted_for(ledger, by).sample.weighted(ledger.scored(name).binary().y.astype(float))
    return ratio(np.bincount(labels.codes, is_yes, len(labels.names))[order], results.segment_sums(by).weight)
