"""The plan's fields as typed keywords, for editors and type checkers. `sections.py` says what each means."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict

from brierboard.plan.sections import Source

Name = str | None
Names = str | Sequence[str] | None
Values = str | float | Sequence[str | float] | None  # of cells, or several shares
Share = float | str | None  # 0.01 or "1%"
Switch = bool | None


class CommonChoices(TypedDict, total=False):
    """Those that every function takes. None leaves a choice at its default."""

    predicted: Name
    time: Name
    deadline: Name
    resolved: Name
    opened: Name
    until: Name
    percent: Switch
    percent_column: Names
    scale: Names
    normalise: Switch
    na: Values
    date_order: Literal["dmy", "mdy"] | None
    ignore: Names
    rows: Names
    ordered: Switch
    top_choice: Switch
    yes_above: float | None
    yes: Values
    no: Values
    void: Values
    others: Literal["no", "void"] | None
    weight: Name
    follow_up: Name
    within: float | None
    competing: Values
    prevalence: Share
    only: Names
    where: Names
    skip_invalid: Switch
    missing: Literal["exclude", "reference"] | None
    group: Name
    horizon: str | None
    pick: Literal["latest", "first"] | None
    every: str | None
    combine: Names
    min_records: int | None
    corrections: Any  # a path or a table, as are `train` and `calibration`
    reference: Share
    constant: Values
    train: Any
    train_rate: Share
    train_cutoff: str | None
    category: Name
    shrinkage: float | None
    recalibrate: Literal["platt", "isotonic", "temperature"] | None
    calibration: Any
    calibration_share: Share
    calibration_split: Literal["random", "earliest"] | None
    seed: int | None
    event: str | None
    threshold: Share
    cost_miss: float | None
    cost_false_alarm: float | None
    capacity: Share
    accept: Names
    candidate: Name
    max_brier: float | None
    min_skill: float | None
    min_events: int | None
    min_precision: Share
    min_recall: Share
    max_flagged: Share
    beats: Values
    not_worse_than: Values
    not_getting_worse: Switch
    min_coverage: Share
    margin: Share


class Choices(CommonChoices, total=False):
    """With those about files and their columns, which arrays don't need."""

    sheet: Name
    header_line: int | None
    outcome: Name
    forecast: Names
    id: Names
    model: Name
    option: Name
    classes: Values
    own_outcomes: Switch
    stack: Switch
    match_rows: Switch
    sources: Sequence[Source | Mapping[str, Any]] | None
