"""The two columns that a ledger gains when outcomes were corrected."""

import pyarrow as pa
import pyarrow.compute as pc

from brierboard.dataset.corrections import CorrectedDataset
from brierboard.dataset.dataset import Dataset

CORRECTION_COLUMNS = ("corrected_from", "correction_reason")


def correction_columns(dataset: Dataset) -> dict[str, pa.Array]:
    """For each record: what its outcome was, in words, and why that changed. Nothing without corrections."""
    if not isinstance(dataset, CorrectedDataset):
        return {}
    corrections = dataset.corrections
    positions = dataset.correction_of_each()
    taken = pa.array(positions, mask=positions < 0)
    was = corrections.before.in_words(corrections.record)
    reason = pc.if_else(pc.equal(corrections.reason, ""), None, corrections.reason)
    return dict(zip(CORRECTION_COLUMNS, (was.take(taken), reason.take(taken)), strict=True))
