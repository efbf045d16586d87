"""Known layouts: column roles that are recognised by a file's headers."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.dataset.dataset import LEDGER_COLUMNS
from brierboard.reading.table import Table

UNNAMED = "(no name)"


@dataclass(frozen=True)
class Preset:
    """The known layout of a download. A role or rule is used only if the file has its column."""

    key: str
    title: str
    headers: tuple[str, ...]
    roles: Mapping[str, Any]
    rules: Mapping[str, str] = field(default_factory=dict)
    yes_or_no: tuple[str, str] | None = None  # the column and value that mark a yes-or-no question
    machinery: tuple[str, ...] = ()  # columns that are not the user's own, to show or slice by
    allows_unnamed: bool = False  # a forecaster may have no name
    is_named_for_file: bool = False  # its one forecast has no name of its own
    has_quick_edits: bool = False  # its times are too coarse to tell two edits apart


LEDGER = Preset(
    "ledger",
    "a Brierboard ledger",
    ("id", "forecast", "probability", "reference", "reference_probability", "outcome", "status", "filled"),
    {"id": ["id"], "model": "forecast", "forecast": ["probability"], "outcome": "outcome", "time": "forecast_time"},
    {"weight": "weight", "group": "group"},
    machinery=(*(name for name in LEDGER_COLUMNS if name != "group"), "outcome_kind", "corrected_from"),
)
FATEBOOK = Preset(
    "fatebook",
    "a Fatebook export",
    ("Question title", "Forecast created by", "Forecast (scale = 0-1)", "Resolution"),
    {
        "id": ["Question title", "Question created at"],
        "model": "Forecast created by",
        "forecast": ["Forecast (scale = 0-1)"],
        "outcome": "Resolution",
        "time": "Forecast created at",
        "deadline": "Question resolve by",
        "resolved": "Resolved at",
    },
    yes_or_no=("Multiple choice option", ""),
    machinery=("Your Brier score for this question", "Your relative Brier score for this question"),
    allows_unnamed=True,
    has_quick_edits=True,
)
METACULUS_FORECASTS = Preset(
    "metaculus-forecasts",
    "Metaculus forecasts",
    ("Question ID", "Forecaster Username", "Start Time", "Probability Yes"),
    {
        "id": ["Question ID"],
        "model": "Forecaster Username",
        "forecast": ["Probability Yes"],
        "time": "Start Time",
        "until": "End Time",
    },
)
METACULUS_ANONYMIZED = Preset(
    "metaculus-anonymized",
    "Metaculus forecasts",
    ("Question ID", "Forecaster (Anonymized)", "Start Time", "Probability Yes"),
    {**METACULUS_FORECASTS.roles, "model": "Forecaster (Anonymized)"},
)
METACULUS_QUESTIONS = Preset(
    "metaculus-questions",
    "Metaculus questions",
    ("Question ID", "Question Title", "Question Type", "Resolution"),
    {
        "id": ["Question ID"],
        "outcome": "Resolution",
        "opened": "Open Time",
        "deadline": "Scheduled Close Time",  # the actual one moves with the result, and is blank while open
        "resolved": "Resolution Known Time",
    },
    yes_or_no=("Question Type", "binary"),
)
# These two are made from the samples by `exports/harness.py`.
HARNESS_YES_OR_NO = Preset(
    "harness",
    "lm-evaluation-harness samples",
    ("doc_id", "second choice is right", "softmax"),
    {"id": ["doc_id"], "outcome": "second choice is right", "forecast": ["softmax"]},
    machinery=("target", "acc", "acc_norm", "filter", "metrics", "doc_hash", "prompt_hash", "target_hash"),
    is_named_for_file=True,
)
HARNESS_CHOICES = replace(
    HARNESS_YES_OR_NO,
    key="harness-choices",
    headers=("doc_id", "right choice", "softmax", "choice"),
    roles={**HARNESS_YES_OR_NO.roles, "outcome": "right choice", "option": "choice"},
)
_METACULUS = (METACULUS_FORECASTS, METACULUS_ANONYMIZED, METACULUS_QUESTIONS)
PRESETS = {each.key: each for each in (LEDGER, FATEBOOK, *_METACULUS, HARNESS_YES_OR_NO, HARNESS_CHOICES)}


def recognise(table: Table) -> Preset | None:
    return next((preset for preset in PRESETS.values() if all(map(table.find, preset.headers))), None)


def filled_rows(ledger: Table) -> np.ndarray:
    """Where a ledger says that the reference stood in."""
    marks = ledger.find("filled")
    assert marks is not None
    return pc.is_in(pc.utf8_lower(marks.text), pa.array(["1", "1.0", "true"])).to_numpy(zero_copy_only=False)
