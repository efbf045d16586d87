"""Whether a column with no role might be a forecast all the same, and why it was not taken for one."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from brierboard.intake.cells.outcomes import PAIRS, folded_values
from brierboard.intake.cells.probabilities import WRAPPED_NUMBER, headed_as_percent, is_percent, numbers_of, scaled
from brierboard.intake.cells.value_ranges import Census
from brierboard.intake.detect.draft import Draft
from brierboard.plan import Plan
from brierboard.reading import vocabulary
from brierboard.reading.numbers import parse_numbers
from brierboard.reading.table import Column

_FRACTION = r"^\W?0?[.,]\d+\W?$"
_CHANCE_IN_TEXT = r"(?i)(^|[^\w.,])0?\.\d+($|[^\d.])|(^|[\s(\[~<>])0,\d|\d ?(%|percent|pct)|^\d+ (in|out of) \d+$"
_CENTS_OR_RATIO = r"^\d{1,3}([.,]\d+)? ?(c|ct|¢|[Cc]ents?)$|^¢ ?\d|^\d{1,3} ?/ ?\d{1,4}$"
_LONGEST_CHANCE = 60  # longer cells are prose that happens to quote a figure
_ROWS_COMPARED = 2_000
_ENOUGH_ROWS = 30  # with fewer, a real forecast may well show no correlation
_LARGEST_RATING = 10


@dataclass(frozen=True)
class PassedOver:
    """Why a column was passed over. `reason` follows "it"."""

    reason: str
    can_be_scored: bool = True  # naming it as a forecast would do
    in_percent: bool = False


EMPTY = PassedOver("has no value on any record", can_be_scored=False)


def doubt_about(draft: Draft, column: Column, plan: Plan) -> PassedOver | None:
    """None for a column that is plainly the user's own."""
    is_passed_by_name = not column.named or vocabulary.says_id(column.name)
    if not len(column.sample):
        return None if is_passed_by_name else EMPTY
    if not column.is_numeric and not _is_numeric_but_for_marks(column, plan):
        return _doubt_about_text(column)
    if not is_passed_by_name:
        return _doubt_about_numbers(draft, column, plan)
    if (parse_numbers(column.sample, column.decimal).values > 100).mean() > 0.5:  # spares parsing a million ids
        return None
    if Census.of(draft, column, plan).mostly_probabilities:
        return PassedOver("is named as an id" if column.named else "has no header")
    if not column.named and _may_be_percents(draft, column, plan):
        return PassedOver("has no header", in_percent=True)
    return None


def named_otherwise(name: str) -> str | None:
    """The reason why a header rules out a forecast."""
    if vocabulary.says_error(name):
        return "is named as an error or a loss"
    if vocabulary.says_weight(name):
        return "is named as a weight"
    return "is named as an outcome" if vocabulary.says_outcome(name) else None


def _is_numeric_but_for_marks(column: Column, plan: Plan) -> bool:
    """Whether it is a column of numbers once the user's marks for "missing" are out."""
    return bool(plan.na) and not numbers_of(column, plan.na).unreadable.any() and not _mostly(column, WRAPPED_NUMBER)


def _doubt_about_text(column: Column) -> PassedOver | None:
    is_named_otherwise = any(
        says(column.name) for says in (vocabulary.says_moment, vocabulary.says_measure, vocabulary.says_id)
    )
    if not is_named_otherwise and _mostly(column, _CENTS_OR_RATIO):
        return PassedOver("is written in cents or as a ratio", can_be_scored=False)
    if pc.any(pc.match_substring_regex(column.sample, _FRACTION)).as_py() and not _mostly(column, _CHANCE_IN_TEXT):
        return PassedOver("mostly holds no plain numbers")
    if not _mostly(column, _CHANCE_IN_TEXT) or column.is_dates:
        return None
    if _mostly(column, WRAPPED_NUMBER):
        return PassedOver("has its numbers wrapped in code, as in tensor(0.3) or [0.3]")
    return PassedOver("mixes numbers with other text", can_be_scored=False)


def _mostly(column: Column, pattern: str) -> bool:
    short = column.sample.filter(pc.less_equal(pc.utf8_length(column.sample), _LONGEST_CHANCE))
    return bool(2 * pc.sum(pc.match_substring_regex(short, pattern), min_count=0).as_py() > len(column.sample))


def _doubt_about_numbers(draft: Draft, column: Column, plan: Plan) -> PassedOver | None:
    """The first reason that applies."""
    census = Census.of(draft, column, plan)
    if not census.filled:
        return EMPTY
    if census.ends == census.filled and not headed_as_percent(column):
        return PassedOver("holds only 0 and 1")
    if reason := named_otherwise(column.name):
        return PassedOver(reason) if census.mostly_probabilities else None
    if census.mostly_probabilities:
        return PassedOver("is not headed as a probability")
    is_suggestive = vocabulary.says_probability(column.name) or (
        vocabulary.may_say_probability(column.name) and census.mostly_to_100
    )
    if vocabulary.only_says_score(column.name) and not vocabulary.says_probability(column.name):
        is_suggestive = is_suggestive and not _is_like_points(column, census, plan)
    if census.fits_percent and (is_suggestive or _may_be_percents(draft, column, plan)):
        return PassedOver("runs up to 100 with no % sign", in_percent=True)
    if census.between or is_suggestive:
        return PassedOver("mostly lies outside 0 to 1")
    return None


def _is_like_points(column: Column, census: Census, plan: Plan) -> bool:
    """Whether many whole numbers seldom pass 50, as a game's points do."""
    values = numbers_of(column, plan.na).values
    is_whole = not column.holds_fractions
    return census.filled >= _ENOUGH_ROWS and is_whole and bool(np.count_nonzero(values > 50) < 0.05 * census.filled)


def _may_be_percents(draft: Draft, column: Column, plan: Plan) -> bool:
    """Whether numbers from 0 to 100 are more like a forecast than like an age, a count or a rating."""
    if not Census.of(draft, column, plan).fits_percent:
        return False
    if column.named and (vocabulary.says_measure(column.name) or vocabulary.says_row_number(column.name)):
        return False
    rows = np.unique(np.linspace(0, draft.table.rows - 1, _ROWS_COMPARED, dtype=int))
    values = numbers_of(column, plan.na).values
    if np.all(np.diff(values[:_ROWS_COMPARED]) == 1):  # a row number
        return False
    shares = values[rows] / 100
    is_rating = np.nanmax(values) <= _LARGEST_RATING
    if np.count_nonzero(~np.isnan(shares)) < _ENOUGH_ROWS:
        return not is_rating
    if not is_rating and (_is_beside_percents(draft, plan) or not draft.get("outcome") + draft.get("forecast")):
        return True
    return any(_tracks(shares, other) for other in _yardsticks(draft, rows, plan))


def _is_beside_percents(draft: Draft, plan: Plan) -> bool:
    return any(
        is_percent(draft.table, forecast, draft.source, plan) or forecast.numbers.percent.any()
        for forecast in draft.get("forecast")
    )


def _yardsticks(draft: Draft, rows: np.ndarray, plan: Plan) -> list[np.ndarray]:
    """The file's first forecasts and its outcome, on these rows, from 0 to 1."""
    found = [scaled(numbers_of(forecast, plan.na), percent=False)[rows] for forecast in draft.get("forecast")[:5]]
    meanings = {no: 0.0 for _, no in PAIRS} | {yes: 1.0 for yes, _ in PAIRS}
    for outcome in draft.get("outcome"):
        if outcome.few_values:
            by_code = np.array([meanings.get(value, np.nan) for value in folded_values(outcome)])
            found.append(by_code[outcome.coded.codes[rows]])
    return found


def _tracks(shares: np.ndarray, other: np.ndarray) -> bool:
    """Whether the two rise together, beyond chance, and at about the same level."""
    both = ~np.isnan(shares) & (other >= 0) & (other <= 1) & (np.abs(shares) <= 1)
    shares = shares[both]
    other = other[both]
    if len(shares) < 3 or np.ptp(shares) < 1e-9 or np.ptp(other) < 1e-9:
        return False
    correlation = np.corrcoef(shares, other)[0, 1]
    is_level = other.mean() / 2 <= shares.mean() <= other.mean() + 0.25
    return bool(is_level and correlation >= max(0.2, 2.5 / np.sqrt(len(shares))))
