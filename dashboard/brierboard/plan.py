"""Every choice that changes a number. The command line's flags and `plan.toml` derive from this model."""

import difflib
import os
import re
import tomllib
from collections.abc import Iterable
from typing import Annotated, Any, Literal

import tomli_w
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from brierboard.errors import InputError
from brierboard.text import flag_name, quoted

FORMAT = 1
ROLES = (
    "outcome", "forecast", "id", "model", "predicted", "time", "deadline", "resolved", "percent", "sheet",
    "header_line",
)  # fmt: skip
CRITERIA = (
    "max_brier", "min_skill", "min_events", "min_precision", "min_recall", "max_flagged", "beats", "not_worse_than",
)  # fmt: skip
_SECONDS = {
    **dict.fromkeys(["s", "sec", "second"], 1),
    **dict.fromkeys(["min", "minute"], 60),
    **dict.fromkeys(["h", "hour"], 3_600),
    **dict.fromkeys(["d", "day"], 86_400),
    **dict.fromkeys(["w", "week"], 604_800),
}


def parse_share(value: Any) -> Any:
    """`1%`, `0,01` and 0.01 are the same."""
    if isinstance(value, bool):
        raise ValueError("it must be a number")
    if not isinstance(value, str):
        return value
    text = value.strip()
    try:
        if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):  # a thousand, or a decimal comma?
            raise ValueError(text)
        text = text.replace(",", ".")
        return float(f"{float(text[:-1]) / 100:.15g}") if text.endswith("%") else float(text)
    except ValueError:
        raise ValueError("it must be a number such as 0.25 or 25%, with no thousands separator") from None


def horizon_seconds(horizon: str) -> float:
    match = re.fullmatch(r"(\d{1,6}(?:\.\d+)?) *([a-z]+?)s?", horizon.strip().lower())
    if match and match[2] in _SECONDS:
        return float(match[1]) * _SECONDS[match[2]]
    if horizon.strip() == "0":
        return 0.0
    raise ValueError("it must be a length of time such as 30min, 12h, 1d or 2w")


def _valid_horizon(horizon: str) -> str:
    horizon_seconds(horizon)
    return horizon


def _as_text(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return str(value) if isinstance(value, int | float) or hasattr(value, "isoformat") else value


def _as_several(value: Any) -> Any:
    if value is None:
        return ()
    return tuple(value) if isinstance(value, Iterable) and not isinstance(value, str | dict) else (value,)


Text = Annotated[str, BeforeValidator(_as_text)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(_as_several)]
Number = Annotated[float, BeforeValidator(parse_share), Field(allow_inf_nan=False)]
Share = Annotated[Number, Field(ge=0, le=1)]
LineNumber = Annotated[int, Field(ge=1)]
Cost = Annotated[Number, Field(gt=0, le=1e15)]


def _flag(description: str, metavar: str = "", default: Any = None) -> Any:
    return Field(default, description=description, json_schema_extra={"metavar": metavar})


class Source(BaseModel):
    """The roles of one file's columns. A role left out is guessed; an empty one means that the file has none."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    file: Text = ""
    sheet: Text | None = None
    header_line: LineNumber | None = None
    outcome: Text | None = None
    forecast: Texts | None = None
    id: Texts | None = None
    model: Text | None = None
    predicted: Text | None = None
    time: Text | None = None
    deadline: Text | None = None
    resolved: Text | None = None
    percent: bool | None = None
    names: dict[str, Text] = {}
    skip: bool = False


class Plan(BaseModel):
    """Column roles and scoring rules. Each field is a command-line flag's name, with underscores."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    outcome: Text | None = _flag("The column that says what happened.", "COLUMN")
    forecast: Texts = _flag("A column of probabilities of YES.", "COLUMN", ())
    id: Texts = _flag("The column that names a record. Several make one key.", "COLUMN", ())
    model: Text | None = _flag("Long layout: the column that names the forecaster.", "COLUMN")
    predicted: Text | None = _flag("The forecast is confidence in the label in this column.", "COLUMN")
    ignore: Texts = _flag("Never guess a role for this column.", "COLUMN", ())
    sheet: Text | None = _flag("The sheet to read from a workbook.", "NAME")
    header_line: LineNumber | None = _flag("The header is on this line.", "N")
    only: Texts = _flag("Compare just these forecasts.", "NAME", ())

    yes: Texts = _flag("An outcome value that means YES.", "VALUE", ())
    no: Texts = _flag("An outcome value that means NO.", "VALUE", ())
    void: Texts = _flag("An outcome value that means cancelled.", "VALUE", ())
    others: Literal["no", "void"] | None = _flag("What all other outcome values mean.")
    event: Text | None = _flag("What YES means, in your words, for titles.", "TEXT")
    percent: bool | None = _flag("Forecasts run from 0 to 100, or don't.")
    percent_column: Texts = _flag("Just this column, or this file's forecasts, run from 0 to 100.", "NAME", ())
    na: Texts = _flag('A value that stands for "missing".', "VALUE", ())

    weight: Text | None = _flag("The column of record weights.", "COLUMN")
    group: Text | None = _flag("Records that share this value hang on one event. Takes COLUMN:month too.", "COLUMN")
    time: Text | None = _flag("When the forecast was made.", "COLUMN")
    deadline: Text | None = _flag("When the record was due.", "COLUMN")
    resolved: Text | None = _flag("When the outcome became known.", "COLUMN")
    date_order: Literal["dmy", "mdy"] | None = _flag("How to read a date such as 03/04/2025.")
    horizon: Annotated[Text, AfterValidator(_valid_horizon)] | None = _flag(
        "Score the last forecast made at least this long before the deadline: 12h, 1d, 2w.", "TIME"
    )
    pick: Literal["latest", "first"] = _flag("Which repeated forecast counts, with no horizon.", default="latest")

    constant: Annotated[tuple[Share, ...], BeforeValidator(_as_several)] = _flag("A constant baseline.", "P", ())
    train: Text | None = _flag("A file of earlier outcomes, for the training rate and history.", "FILE")
    train_rate: Share | None = _flag("The training set's YES rate, in place of a file.", "P")
    train_cutoff: Text | None = _flag("The last date that the models were trained on.", "DATE")
    category: Text | None = _flag("The column for history by category.", "COLUMN")
    shrinkage: Annotated[Number, Field(ge=0)] = _flag("How many records the pooled history counts for.", "N", 5.0)
    reference: Text | None = _flag(
        "What skill is measured against: a probability, training, history, history-by-category, hindsight, "
        "or a forecast's name.",
        "R",
    )
    missing: Literal["exclude", "reference"] | None = _flag("What a missing forecast does. Default: exclude.")
    skip_invalid: bool = _flag("Leave out records with an unreadable cell, and count them.", default=False)
    where: Texts = _flag("Score only the records that pass, as in 'region = north'.", "'COLUMN OP VALUE'", ())

    threshold: Share = _flag("YES is called at this probability or above.", "P", 0.5)
    cost_miss: Cost | None = _flag("The cost of a YES that was not flagged.", "X")
    cost_false_alarm: Cost | None = _flag("The cost of a NO that was flagged.", "X")
    capacity: Annotated[Share, Field(gt=0)] | None = _flag("The share of records that can be reviewed.", "SHARE")
    recalibrate: Literal["platt", "isotonic"] | None = _flag("Add a recalibrated copy of each forecast.")
    calibration: Text | None = _flag("A file of other records to fit the recalibration on.", "FILE")
    calibration_share: Annotated[Share, Field(gt=0, lt=1)] = _flag(
        "With no calibration file: the share of records to set aside.", "SHARE", 0.3
    )
    calibration_split: Literal["random", "earliest"] = _flag("Which records to set aside.", default="random")
    seed: Annotated[int, Field(ge=0)] = _flag("The seed of the random split.", "N", 0)

    candidate: Text | None = _flag("The forecast that the criteria apply to.", "NAME")
    max_brier: Share | None = _flag("Criterion: the highest Brier score allowed.", "X")
    min_skill: Annotated[Number, Field(le=1)] | None = _flag("Criterion: the lowest skill allowed.", "X")
    min_events: Annotated[int, Field(ge=0)] | None = _flag("Criterion: the fewest YES records allowed.", "N")
    min_precision: Share | None = _flag("Criterion: the lowest precision allowed.", "X")
    min_recall: Share | None = _flag("Criterion: the lowest recall allowed.", "X")
    max_flagged: Share | None = _flag("Criterion: the largest share called YES.", "SHARE")
    beats: Texts = _flag("Criterion: clearly better than this forecast or baseline.", "NAME", ())
    not_worse_than: Texts = _flag("Criterion: at most --margin behind this one.", "NAME", ())
    margin: Share | None = _flag("How far behind, in Brier score, is still acceptable.", "X")

    sources: tuple[Source, ...] = ()

    def __init__(self, /, **choices: Any) -> None:
        try:
            super().__init__(**choices)
        except ValidationError as error:
            raise InputError("\n".join(dict.fromkeys(map(_explain, error.errors())))) from None

    def changed(self, **choices: Any) -> "Plan":
        """A copy with these fields replaced. None puts a field back to its default."""
        merged = {**self.model_dump(exclude_defaults=True), **choices}
        return Plan(**{key: value for key, value in merged.items() if value is not None or key not in _FIELDS})

    def to_toml(self) -> str:
        body = tomli_w.dumps({"format": FORMAT, **self.model_dump(exclude_defaults=True)})
        return f"# A Brierboard plan. Each key is a command-line flag's name, with underscores.\n{body}"

    @classmethod
    def from_toml(cls, text: str, name: str = "The plan") -> "Plan":
        try:
            choices = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"{name} is not valid TOML: {error}. Correct that line; text needs quotes.") from None
        version = choices.pop("format", FORMAT)
        if str(version) != str(FORMAT):
            raise InputError(
                f"{name} has format version {version}, and this Brierboard reads version {FORMAT}. "
                "If a newer Brierboard wrote it, upgrade."
            )
        try:
            return cls(**choices)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None


_FIELDS = frozenset(Plan.model_fields)


def _explain(problem: Any) -> str:
    path = [part for part in problem["loc"] if isinstance(part, str)]
    in_source = path[0] == "sources" and len(path) > 1
    key = path[in_source]
    if problem["type"] == "extra_forbidden":
        close = difflib.get_close_matches(key, Source.model_fields if in_source else _FIELDS, n=1)
        if in_source and key in _FIELDS:
            return f"{quoted(key)} is no key of a source. Move it above the first [[sources]]."
        return f"{quoted(key)} is not a known key. " + (f'Did you mean "{close[0]}"?' if close else "Remove it.")
    reason = problem["msg"].removeprefix("Value error, ").replace("Input should", "it must")
    if key == "sources":
        return "sources is a list of tables. Start each with [[sources]], in double brackets."
    if problem.get("ctx", {}).get("le") == 1 and re.fullmatch(r"\d\d?(\.\d+)?", str(problem["input"])):
        reason += f". For a percent, write {str(problem['input']).removesuffix('.0')}%"
    name = key if in_source else f"{key.replace('_', ' ').capitalize()} ({flag_name(key)})"
    return f"{name} can't be {quoted(str(problem['input']))}: {reason}."
