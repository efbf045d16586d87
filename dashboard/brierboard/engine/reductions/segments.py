"""The sums in each segment, as `evaluation.in_memory.slices` and `scoring.segment_spread` have them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import narwhals as nw
import numpy as np
import pyarrow as pa

from brierboard.common.text import unique_names
from brierboard.dataset.conditions import BLANK
from brierboard.engine.expressions import all_of, as_number, count, square
from brierboard.engine.first_rows import FirstRows
from brierboard.engine.labels import Labelling, labelling
from brierboard.engine.reductions.scored import WEIGHT, ScoredRows, Y, shift_of_mean
from brierboard.engine.row_counts import question_about
from brierboard.engine.source import Frame
from brierboard.errors import InputError, refuse
from brierboard.evaluation.in_memory.slices import UNREADABLE, label_order, unused
from brierboard.evaluation.sums import SegmentFigures, SegmentSums, Split, split_columns
from brierboard.scoring.arrays import ratio

MOST_SEGMENTS = 100_000
_SPLITTING = "Adding up the segments"
_BLANK_KEY = ""
_UNREADABLE_KEY = " "  # no trimmed cell is this


@dataclass(frozen=True, eq=False)
class Segmented:
    """The sums, and the way back from a segment's name to its rows."""

    sums: SegmentSums
    keys: Sequence[nw.Expr]  # text, one for each column of the split
    keys_of: Mapping[str, tuple[str, ...]]

    def is_inside(self, label: str) -> nw.Expr:
        return all_of(key == nw.lit(value) for key, value in zip(self.keys, self.keys_of[label], strict=True))


def split(
    rows: ScoredRows, first: FirstRows, by: Split, forecasts: Mapping[str, nw.Expr], reference: str | None
) -> Segmented:
    """`forecasts` has the probabilities of each forecast, and of the reference."""
    labellings = _labellings(rows, first, by)
    keys = {f"key{at}": _as_key(each) for at, each in enumerate(labellings)}
    loss = {name: f"loss{at}" for at, name in enumerate(forecasts)}
    by_record = {"records": nw.lit(1.0), "yes": Y, "yes_weight": WEIGHT * Y, "no_weight": WEIGHT * (1.0 - Y)}
    by_record |= {loss[name]: rows.weighted(square(p - Y)) for name, p in forecasts.items()}
    names = _names(rows, labellings, keys)
    cells = rows.by_group(rows.frame(keys), by_record, list(keys))
    table = rows.source.collect(_totals(cells, list(keys), loss, reference), _SPLITTING)
    found = list(zip(*(table[key].to_pylist() for key in keys), strict=True))
    order = sorted(range(len(found)), key=lambda at: [names[n].place[key] for n, key in enumerate(found[at])])
    parts = [[names[n].shown[key] for n, key in enumerate(found[at])] for at in order]
    columns = {name: table[name].to_numpy()[order] for name in table.column_names if name not in keys}
    is_crossed = len(keys) > 1
    shown = unique_names([" | ".join(part) for part in parts]) if is_crossed else [part[0] for part in parts]
    sums = SegmentSums(
        names=shown,
        parts=[(part[0], part[1]) for part in parts] if is_crossed else None,
        ordered=names[0].ordered and not is_crossed,
        records=columns["records"].astype(np.int64),
        yes=columns["yes"].astype(np.int64),
        weight=columns["w"],
        effective_groups=ratio(columns["w"] ** 2, columns["squares"]),
        figures={name: _figures(columns, loss[name], loss.get(reference or "")) for name in forecasts},
    )
    return Segmented(sums, list(keys.values()), {name: found[at] for name, at in zip(shown, order, strict=True)})


def _labellings(rows: ScoredRows, first: FirstRows, by: Split) -> list[Labelling]:
    found = [labelling(rows.source, first, spec, "by", exact=spec == first.plan.group) for spec in split_columns(by)]
    for fault in (each.fault for each in found):
        if fault and not first.plan.skip_invalid:
            number = rows.source.sums(rows.frame({"bad": fault.rows}), _SPLITTING, {"bad": count(nw.col("bad"))})["bad"]
            refuse([question_about(rows.source, fault, int(number), all_of(rows.keep))] if number else [])
    return found


def _as_key(labels: Labelling) -> nw.Expr:
    """Text that is never null, so that a join keeps the blanks."""
    key = labels.key.cast(nw.String).fill_null(_BLANK_KEY)
    return nw.when(labels.fault.rows).then(nw.lit(_UNREADABLE_KEY)).otherwise(key) if labels.fault else key


@dataclass(frozen=True)
class _Names:
    """One column's labels, by their keys: as they are shown, and their places in order."""

    shown: Mapping[str, str]
    place: Mapping[str, int]
    ordered: bool


def _names(rows: ScoredRows, labellings: Sequence[Labelling], keys: Mapping[str, nw.Expr]) -> list[_Names]:
    examples = {f"example{at}": each.example for at, each in enumerate(labellings)}
    distinct = rows.frame({**keys, **examples}).group_by(*keys).agg(nw.col(*examples).min())
    table = rows.source.collect(distinct.head(MOST_SEGMENTS + 1), _SPLITTING)
    if table.num_rows > MOST_SEGMENTS:
        raise InputError(
            f"That split gives over {MOST_SEGMENTS:,} segments. Use a coarser column, or COLUMN:range.", choices=["by"]
        )
    return [
        _of_one_column(labels, table[key].to_pylist(), table[example])
        for labels, key, example in zip(labellings, keys, examples, strict=True)
    ]


def _of_one_column(labels: Labelling, keys: list[str], examples: pa.ChunkedArray) -> _Names:
    rows = {key: row for row, key in enumerate(keys) if key not in (_BLANK_KEY, _UNREADABLE_KEY)}
    examples = examples.take(pa.array(list(rows.values()), pa.int64()))
    names = pa.array(labels.name(examples), pa.string())
    if labels.ordered:
        order = np.argsort(examples.to_numpy())
        ordered = True
    else:
        order, ordered = label_order(names)
    distinct = list(rows)
    in_order = [*(distinct[at] for at in order), _BLANK_KEY, _UNREADABLE_KEY]
    shown = dict(zip(distinct, names.to_pylist(), strict=True))
    shown |= {_BLANK_KEY: unused(BLANK, names), _UNREADABLE_KEY: unused(UNREADABLE, names)}
    return _Names(shown, {key: place for place, key in enumerate(in_order)}, ordered)


def _totals(cells: Frame, keys: list[str], loss: Mapping[str, str], reference: str | None) -> Frame:
    """A row for each segment. A cell is one group's records in it; each is joined to its segment's totals."""
    losses = list(loss.values())
    totals = cells.group_by(*keys).agg(**{f"all_{key}": nw.col(key).sum() for key in ("w", *losses)})
    weight = nw.col("all_w")
    terms = {
        **{key: nw.col(key) for key in ("records", "yes", "w", *losses)},
        "squares": square(WEIGHT),
        "groups": as_number(WEIGHT > 0.0),
        "with_yes": as_number(nw.col("yes_weight") > 0.0),
        "with_no": as_number(nw.col("no_weight") > 0.0),
    }
    for key in losses:
        terms[f"shifts_{key}"] = square(shift_of_mean(nw.col(key), nw.col(f"all_{key}") / weight, weight))
        if reference:
            own, theirs = (1.0 - nw.col(each) / nw.col(f"all_{each}") for each in (key, loss[reference]))
            terms[f"ratio_{key}"] = square((own / theirs).log())
    # Spark's quotient by zero is null, which a sum would pass over.
    defined = {key: each.fill_null(float("nan")) for key, each in terms.items()}
    return cells.join(totals, on=keys).select(*keys, **defined).group_by(*keys).agg(nw.col(*terms).sum())


@np.errstate(invalid="ignore", divide="ignore")
def _figures(columns: Mapping[str, np.ndarray], own: str, reference: str | None) -> SegmentFigures:
    def jackknife(key: str) -> np.ndarray:
        variance = (columns["groups"] - 1) / columns["groups"] * columns[key]
        return np.where(np.isfinite(variance), variance, np.nan)

    return SegmentFigures(
        error=columns[own],
        loss=columns[own],
        variance=jackknife(f"shifts_{own}"),
        events=np.minimum(columns["with_yes"], columns["with_no"]),
        reference_loss=columns[reference] if reference else None,
        log_ratio_error=np.sqrt(jackknife(f"ratio_{own}")) if reference else None,
    )
