"""The plan's four sections. Each stage depends on one, so a change to a later section redoes nothing before it."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from brierboard.plan.values import (
    Codes,
    Combinations,
    Cost,
    Duration,
    LineNumber,
    Number,
    Scales,
    Share,
    Shares,
    Step,
    Text,
    Texts,
)


def _flag(description: str, metavar: str = "", default: Any = None) -> Any:
    """A field that is also a command-line flag."""
    return Field(default, description=description, json_schema_extra={"metavar": metavar})


class Section(BaseModel):
    """Choices that can't be changed once made. An unknown one is refused."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class FileChoices(Section):
    """What can be said of all the files at once, or of one. A role left out is guessed; an empty one has no column."""

    sheet: Text | None = _flag("The sheet to read from a workbook.", "NAME")
    header_line: LineNumber | None = _flag("The header is on this line.", "N")

    outcome: Text | None = _flag("The column that says what happened.", "COLUMN")
    model: Text | None = _flag("Long layout: the column that names the forecaster.", "COLUMN")
    predicted: Text | None = _flag("The forecast is confidence in the label in this column.", "COLUMN")
    option: Text | None = _flag("The column that names the class, where each class has a row.", "COLUMN")
    time: Text | None = _flag("When the forecast was made.", "COLUMN")
    deadline: Text | None = _flag("When the record was due.", "COLUMN")
    resolved: Text | None = _flag("When the outcome became known.", "COLUMN")
    opened: Text | None = _flag("When the record opened. Default: at its first forecast.", "COLUMN")
    until: Text | None = _flag("When the forecast was withdrawn.", "COLUMN")

    percent: bool | None = _flag("Forecasts run from 0 to 100, or don't.")
    scale: Scales = _flag(
        "Forecasts are logit, log, decimal-odds, fractional-odds, american-odds, out-of-10, percent or probability; "
        "of-no makes them the chance of NO.",
        "[NAME=]KIND",
        (),
    )
    normalise: bool = _flag(
        "Divide each row of class probabilities by its sum, which must otherwise be within 0.02 of 1.", default=False
    )
    na: Texts = _flag('A value that stands for "missing".', "VALUE", ())
    date_order: Literal["dmy", "mdy"] | None = _flag("How to read a date such as 03/04/2025.")


class Source(FileChoices):
    """The choices for one file."""

    file: Text = ""
    forecast: Texts | None = None
    id: Texts | None = None
    class_names: Texts | None = None  # the forecast columns are sets, with a column for each of these classes
    outcome_columns: Texts | None = None  # in place of `outcome`: a 0/1 column for each class, or for each forecast
    names: dict[Text, Text] = {}
    skip: bool = False


class ReadingChoices(FileChoices):
    """What the files' columns and cells mean. These turn tables into a Dataset."""

    forecast: Texts = _flag("A column of probabilities of YES.", "COLUMN", ())
    id: Texts = _flag("The column that names a record. Several make one key.", "COLUMN", ())
    ignore: Texts = _flag("Never guess a role for this column.", "COLUMN", ())

    stack: bool = _flag("Files with the same columns are parts of one table, such as folds or seasons.", default=False)
    match_rows: bool = _flag("Files with no id list the same records in the same order.", default=False)
    rows: Texts = _flag("Read only these rows, in each file that has the column.", "'COLUMN OP VALUE'", ())

    classes: Texts = _flag("The classes, in order. TEXT is how the headers spell one.", "VALUE[=TEXT]", ())
    ordered: bool = _flag("The classes have an order: rank by the ranked probability score.", default=False)
    top_choice: bool = _flag(
        "Score confidence in each forecast's top class, against whether it was right.", default=False
    )
    own_outcomes: bool = _flag(
        "Each forecast has its own outcome, as when language models each answer a question.", default=False
    )
    yes_above: Number | None = _flag("The outcome is an amount, and YES is over this.", "X")

    yes: Texts = _flag("An outcome value, or a class, that means YES.", "VALUE", ())
    no: Texts = _flag("An outcome value that means NO.", "VALUE", ())
    void: Texts = _flag("An outcome value that means cancelled.", "VALUE", ())
    others: Literal["no", "void"] | None = _flag("What all other outcome values mean.")
    percent_column: Texts = _flag("Just this column, or this file's forecasts, run from 0 to 100.", "NAME", ())

    weight: Text | None = _flag("The column of record weights.", "COLUMN")
    follow_up: Text | None = _flag("The time to the event or, where the outcome is NO, to the last contact.", "COLUMN")
    competing: Texts = _flag("An outcome value that rules the event out, as another cause of death does.", "VALUE", ())

    sources: tuple[Source, ...] = ()


class Rules(Section):
    """Which records and forecasts count, and against what. These turn a Dataset into a Ledger."""

    only: Texts = _flag("Compare just these forecasts.", "NAME", ())
    where: Texts = _flag("Score only the records that pass, as in 'region = north'.", "'COLUMN OP VALUE'", ())
    skip_invalid: bool = _flag("Leave out records with an unreadable cell, and count them.", default=False)
    missing: Literal["exclude", "reference"] | None = _flag("What a missing forecast does. Default: exclude.")
    group: Text | None = _flag(
        "Records with one value here hang together. Takes COLUMN:month; guessed unless empty.", "COLUMN"
    )
    horizon: Duration | None = _flag(
        "Score the last forecast made at least this long before the deadline: 12h, 1d, 2w.", "TIME"
    )
    pick: Literal["latest", "first"] = _flag("Which repeated forecast counts, with no horizon.", default="latest")
    every: Step | None = _flag("Score over each record's whole life, at moments this far apart: 1h, 1d, 1w.", "TIME")
    combine: Combinations = _flag("Add the crowd's forecast: mean, median or geometric.", "HOW", ())
    min_records: Annotated[int, Field(ge=1)] | None = _flag("Standings rank only those with this many records.", "N")
    within: Annotated[Number, Field(gt=0)] | None = _flag(
        "The forecasts are of the event by this time, in the follow-up's unit.", "X"
    )
    prevalence: Annotated[Share, Field(gt=0, lt=1)] | None = _flag(
        "The records were sampled by outcome, and this is the real YES rate.", "P"
    )
    corrections: Text | None = _flag(
        "A file of ids, each with its corrected outcome or void, and perhaps a reason.", "FILE"
    )

    reference: Text | None = _flag(
        "What skill is measured against: a probability, equal (with classes), training, history, "
        "history-by-category, hindsight, or a forecast's name.",
        "R",
    )
    constant: Shares = _flag("A constant baseline.", "P", ())
    train: Text | None = _flag("A file of earlier outcomes, for the training rate and history.", "FILE")
    train_rate: Share | None = _flag("The training set's YES rate, in place of a file.", "P")
    train_cutoff: Text | None = _flag("The last date that the models were trained on.", "DATE")
    category: Text | None = _flag("The column for history by category.", "COLUMN")
    shrinkage: Annotated[Number, Field(ge=0)] = _flag("How many records the pooled history counts for.", "N", 5.0)

    recalibrate: Literal["platt", "isotonic", "temperature"] | None = _flag(
        "Add a recalibrated copy of each forecast. Only temperature takes classes."
    )
    calibration: Text | None = _flag("A file of other records to fit the recalibration on.", "FILE")
    calibration_share: Annotated[Share, Field(gt=0, lt=1)] = _flag(
        "With no calibration file: the share of records to set aside.", "SHARE", 0.3
    )
    calibration_split: Literal["random", "earliest"] = _flag("Which records to set aside.", default="random")
    seed: Annotated[int, Field(ge=0)] = _flag("The seed of the random split.", "N", 0)


class Decisions(Section):
    """What the forecasts are used for. These change no probability score."""

    event: Text | None = _flag("What YES means, in your words, for titles.", "TEXT")
    threshold: Share = _flag("YES is called at this probability or above.", "P", 0.5)
    cost_miss: Cost | None = _flag("The cost of a YES that was not flagged.", "X")
    cost_false_alarm: Cost | None = _flag("The cost of a NO that was flagged.", "X")
    capacity: Annotated[Share, Field(gt=0)] | None = _flag("The share of records that can be reviewed.", "SHARE")
    accept: Codes = _flag("I have looked at the doubt with this code, and it is as you read it.", "CODE", ())
    confirmed_labels: Texts = ()  # the ids of the records whose label someone has marked as right


class Criteria(Section):
    """What a forecast must achieve to be accepted."""

    candidate: Text | None = _flag("The forecast that the criteria apply to.", "NAME")
    max_brier: Annotated[Number, Field(ge=0, le=2)] | None = _flag("Criterion: the highest Brier score allowed.", "X")
    min_skill: Annotated[Number, Field(le=1)] | None = _flag("Criterion: the lowest skill allowed.", "X")
    min_events: Annotated[int, Field(ge=0)] | None = _flag("Criterion: the fewest YES records allowed.", "N")
    min_precision: Share | None = _flag("Criterion: the lowest precision allowed.", "X")
    min_recall: Share | None = _flag("Criterion: the lowest recall allowed.", "X")
    max_flagged: Share | None = _flag("Criterion: the largest share called YES.", "SHARE")
    beats: Texts = _flag("Criterion: clearly better than this forecast or baseline.", "NAME", ())
    not_worse_than: Texts = _flag("Criterion: at most --margin behind this one.", "NAME", ())
    not_getting_worse: bool = _flag("Criterion: no clear decline over time.", default=False)
    min_coverage: Share | None = _flag("Criterion: the lowest share of records scored. Default: 1.", "SHARE")
    margin: Share | None = _flag("How far behind is still acceptable, in the score that ranks.", "X")
