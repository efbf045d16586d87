"""Forecasts that are written as logits, logarithms, odds or marks out of 10, and their way to probabilities."""

import re

import numpy as np
import scipy

from brierboard.common.text import fold_value
from brierboard.intake.cells.outcomes import folded_values
from brierboard.reading.table import Column
from brierboard.reading.values.numbers import MISSING, Numbers

ODDS = ("decimal-odds", "fractional-odds", "american-odds")
PLAIN = ("probability", "percent")
TITLES = {
    "probability": "probabilities",
    "percent": "percents",
    "logit": "logits",
    "log": "log probabilities",
    "decimal-odds": "decimal odds",
    "fractional-odds": "fractional odds",
    "american-odds": "American odds",
    "out-of-10": "marks out of 10",
}
COMPLAINTS = {
    "probability": "is not a probability (0 to 1)",
    "percent": "is not a probability (0 to 100%)",
    "logit": "is not a logit",
    "log": "is not a log probability (0 or less)",
    "decimal-odds": "is not decimal odds (over 1)",
    "fractional-odds": "is not fractional odds (such as 5/2 or evens)",
    "american-odds": "is not American odds (+100 or more, or -100 or less)",
    "out-of-10": "is not a mark from 0 to 10",
}
_EVENS = ("evens", "even", "evs", "ev")
_INFINITIES = {"-inf": -np.inf, "-infinity": -np.inf}
_FRACTION = re.compile(r"(\d+(?:\.\d+)?) ?[/:-] ?(\d+(?:\.\d+)?)")
_LOG_NOISE = 1e-6


def on_scale(column: Column, numbers: Numbers, kind: str, na: tuple[str, ...]) -> Numbers:
    """The cells as numbers of this kind. One that the kind can't have is unreadable. A fraction is divided out."""
    values = numbers.values
    missing = numbers.missing
    if kind == "fractional-odds":
        spelled = folded_values(column)
        values = np.array([_fraction(value) for value in spelled])[column.coded.codes]
        missing = np.isin(spelled, [*MISSING, *map(fold_value, na)])[column.coded.codes]
    elif numbers.unreadable.any():
        known = dict.fromkeys(_EVENS, 100.0) if kind == "american-odds" else _INFINITIES
        in_words = np.array([known.get(value, np.nan) for value in folded_values(column)])
        values = np.where(numbers.unreadable, in_words[column.coded.codes], values)
    valid = is_valid(values, kind) & ~numbers.percent
    return Numbers(np.where(valid, values, np.nan), ~valid & ~missing, np.zeros(len(values), bool))


def _fraction(text: str) -> float:
    if text in _EVENS:
        return 1.0
    parts = _FRACTION.fullmatch(text)
    return float(parts[1]) / float(parts[2]) if parts and float(parts[2]) else np.nan


def is_valid(values: np.ndarray, kind: str) -> np.ndarray:
    match kind:
        case "log":
            return values <= _LOG_NOISE
        case "decimal-odds":
            return values > 1
        case "fractional-odds":
            return values > 0
        case "american-odds":
            return np.isfinite(values) & (np.abs(values) >= 100)
        case "out-of-10":
            return (values >= 0) & (values <= 10)
    return ~np.isnan(values)


def as_probabilities(values: np.ndarray, kind: str) -> np.ndarray:
    """Each valid value by itself. Odds still hold their margin."""
    match kind:
        case "log":
            return np.exp(np.minimum(values, 0))
        case "decimal-odds":
            return 1 / values
        case "fractional-odds":
            return 1 / (1 + values)
        case "american-odds":
            return np.where(values > 0, 100, -values) / (np.abs(values) + 100)
        case "out-of-10":
            return values / 10
    return np.asarray(scipy.special.expit(values))
