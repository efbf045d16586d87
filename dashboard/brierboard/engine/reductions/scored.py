"""The scored rows in the engine, and their sums by group."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import narwhals as nw

from brierboard.engine.expressions import all_of, as_number, count, square
from brierboard.engine.source import Frame, Source

Y = nw.col("y")  # 1 for YES, 0 for NO
WEIGHT = nw.col("w")


@dataclass(frozen=True, eq=False, kw_only=True)
class ScoredRows:
    """The counterpart of `scoring.groups.Sample`, with the forecasts beside it. Nothing here runs a query."""

    source: Source
    keep: tuple[nw.Expr, ...]  # empty where every row is scored
    is_yes: nw.Expr
    weight: nw.Expr | None
    group: nw.Expr | None
    has_blank_groups: bool
    forecasts: Mapping[str, nw.Expr]

    def narrowed(self, keep: nw.Expr) -> "ScoredRows":
        return replace(self, keep=(*self.keep, keep))

    def p(self, name: str) -> nw.Expr:
        """A forecast's column in `frame`."""
        return nw.col(self._alias(name))

    def frame(self, extra: Mapping[str, nw.Expr] | None = None, *, located: bool = False) -> Frame:
        """With y, w, the forecasts and any group. `extra` are expressions on the source."""
        columns = {
            "y": as_number(self.is_yes),
            "w": nw.lit(1.0) if self.weight is None else self.weight,
            **{self._alias(name): p for name, p in self.forecasts.items()},
            **({} if self.group is None else {"group": self.group}),
            **(extra or {}),
        }
        anchor = {"anchor": self.source.stored(self.source.names[0])}  # literals alone would make one row
        return self.source.select(anchor | columns, all_of(self.keep) if self.keep else None, located=located)

    def weighted(self, values: nw.Expr) -> nw.Expr:
        return values if self.weight is None else values * WEIGHT

    def by_group(self, frame: Frame, sums: Mapping[str, nw.Expr], within: Sequence[str] = ()) -> Frame:
        """A row for each group, with its w and its `sums`, split further by the columns `within`.

        A record with no group is a group of its own.
        """
        columns = {"w": WEIGHT, **sums}
        if self.group is None:
            return frame.select("anchor", *within, **columns)
        rows = frame.select("group", *within, **columns)
        is_alone = nw.col("group").is_null()
        grouped = rows.filter(~is_alone).group_by("group", *within).agg(nw.col(*columns).sum())
        return nw.concat([grouped, rows.filter(is_alone)]) if self.has_blank_groups else grouped

    def group_sums(self, values: Mapping[str, nw.Expr], frame: Frame | None = None) -> Frame:
        """Σ w·value for each group. One of no weight has only zeros, which add to no figure."""
        weighted = {key: self.weighted(each) for key, each in values.items()}
        return self.by_group(self.frame() if frame is None else frame, weighted)

    def _alias(self, name: str) -> str:
        return f"p{list(self.forecasts).index(name)}"


@dataclass(frozen=True, kw_only=True)
class WeightTotals:
    """How many scored records and groups there are, and how their weight is spread."""

    records: int
    yes: int
    with_weight: int
    yes_with_weight: int
    yes_weight: float
    no_weight: float
    lightest: float
    heaviest: float
    groups: int  # this and the rest count only groups of positive weight
    groups_with_yes: int
    groups_with_no: int
    heaviest_group: float
    effective_groups: float

    @property
    def weight(self) -> float:
        return self.yes_weight + self.no_weight

    @property
    def rate(self) -> float:
        return self.yes_weight / self.weight

    @property
    def has_spread(self) -> bool:
        """Whether any weight remains when one group is left out."""
        return self.groups > 1 and self.heaviest_group < self.weight

    def jackknife(self, squared_shifts: float) -> float:
        return (self.groups - 1) / self.groups * squared_shifts


def weigh(rows: ScoredRows) -> WeightTotals:
    has_weight = WEIGHT > 0.0
    by_record = {
        "records": nw.len(),
        "yes": Y.sum(),
        "with_weight": count(has_weight),
        "yes_with_weight": count(has_weight & (Y > 0.0)),
        "yes_weight": (WEIGHT * Y).sum(),
        "no_weight": (WEIGHT * (1.0 - Y)).sum(),
        "lightest": WEIGHT.min(),
        "heaviest": WEIGHT.max(),
    }
    found = rows.source.sums(rows.frame(), "Counting the records", by_record)
    weight = found["yes_weight"] + found["no_weight"]
    by_group = {
        "groups": count(has_weight),
        "groups_with_yes": count(nw.col("yes") > 0.0),
        "groups_with_no": count(nw.col("no") > 0.0),
        "heaviest_group": WEIGHT.max(),
        "squared_shares": square(WEIGHT / (weight or 1.0)).sum(),
    }
    if rows.weight is None and rows.group is None:
        records = found["records"]
        found |= {"groups": records, "groups_with_yes": found["yes"], "groups_with_no": records - found["yes"]}
        found |= {"heaviest_group": 1.0, "effective_groups": float(records)}
    else:
        found |= rows.source.sums(rows.group_sums({"yes": Y, "no": 1.0 - Y}), "Counting the groups", by_group)
        squared_shares = found.pop("squared_shares")
        found["effective_groups"] = 1 / squared_shares if squared_shares else 0.0
    return WeightTotals(**{key: WeightTotals.__annotations__[key](value or 0) for key, value in found.items()})


def shift_of_mean(sums: nw.Expr, mean: float | nw.Expr, weight: float | nw.Expr) -> nw.Expr:
    """How far a weighted mean moves when one group is left out."""
    return (sums - WEIGHT * mean) / (weight - WEIGHT)
