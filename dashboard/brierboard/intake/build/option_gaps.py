"""Records that seem to have lost a row: they have only some of the options that the others all have."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from brierboard.common.text import counted, quoted_list
from brierboard.errors import Answer, Doubt
from brierboard.intake.build.option_rows import ClassLayout
from brierboard.intake.cells.scales import ODDS
from brierboard.intake.schema.binding import BoundFile
from brierboard.scoring.arrays import distinct
from brierboard.scoring.ragged import Ragged

_NEARLY_ALL = 0.9


class OptionGaps:
    """The usual options, and the records that have some of those and no others."""

    def __init__(self, names: tuple[str, ...], options: Ragged) -> None:
        self.names = names
        self.options = options
        sizes = options.sizes
        records = np.count_nonzero(sizes)
        counts = np.bincount(options.cells, minlength=len(names))
        self.is_usual = (counts >= min(_NEARLY_ALL * records, records - 1)) & (2 * counts > records)
        has_no_other = ~replace(options, cells=~self.is_usual[options.cells]).any(axis=1)
        self.is_short = (sizes > 0) & (sizes < self.is_usual.sum()) & has_no_other

    def lacking(self, record: int) -> str:
        """Words for what a short record lacks."""
        absent = np.setdiff1d(np.flatnonzero(self.is_usual), self.options[record])
        others = "every other record has" if self.is_short.sum() == 1 else "nearly every other record has"
        return f"no row for {quoted_list([self.names[at] for at in absent], last='or')}, which {others}"


def is_divided(scale: str, source: BoundFile) -> bool:
    """Whether each forecast is divided by its sum, which hides a missing row."""
    return source.schema.normalise or scale in ("logit", *ODDS)


def gap_questions(layout: ClassLayout | None) -> Iterator[Doubt]:
    """A question for each file in which a missing option's share went to the others."""
    if layout is None or layout.options is None:
        return
    gaps = OptionGaps(layout.names, layout.options)
    for link in layout.of_rows:
        at = np.flatnonzero(gaps.is_short[link.records])
        if not len(at) or not any(is_divided(each.scale, link.source) for each in link.source.schema.forecasts):
            continue
        others = len(distinct(link.records[at])) - 1
        more = f" {counted(others, 'more record is', 'more records are')} like it." if others else ""
        summary = (
            f"The record at {link.table.where(link.rows_at(at)[0])} has {gaps.lacking(link.records[at[0]])}.{more} "
            "The options that are left would be made to add up to 1. Was a row lost? If so, add it."
        )
        usual = [name for name, is_usual in zip(layout.names, gaps.is_usual, strict=True) if is_usual]
        leave_out = Answer("Leave such records out", {"classes": usual, "skip_invalid": True})
        answers = (leave_out,) if gaps.is_usual.all() else ()
        yield Doubt("missing-option", "question", summary, answers, file=link.table.name)
