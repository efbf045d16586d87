"""Users' names, made short, distinct and safe for a chart."""

import re
from collections.abc import Iterable

from brierboard.common.text import short_names
from brierboard.evaluation.results import Results
from brierboard.views.names import label_of

LEGEND_LENGTH = 40  # characters
_ROW_LENGTH = 24
# Vega looks labels up in plain JavaScript objects, all of which have these members already.
_JAVASCRIPT_MEMBER = re.compile(
    r"__\w+__|constructor|hasOwnProperty|isPrototypeOf|propertyIsEnumerable|to(Locale)?String|valueOf"
)


def row_labels(names: Iterable[str], among: Iterable[str]) -> list[str]:
    """What each name is called on an axis. `among` holds all names, drawn or not."""
    drawn = list(names)
    labels = chart_labels([*among, *drawn], _ROW_LENGTH)
    return [labels[name] for name in drawn]


def forecast_rows(results: Results, names: Iterable[str]) -> list[str]:
    """What each forecast or baseline is called on an axis."""
    return row_labels((label_of(results, name, _ROW_LENGTH) for name in names), ())


def compact_count(count: int) -> str:
    """A count in a few characters: 9999, 12k, 1.2M."""
    if count < 10_000:
        return f"{count}"
    if count < 999_500:
        return f"{count / 1e3:.0f}k"
    return f"{count / 1e6:.1f}M"


def chart_labels(names: Iterable[str], length: int) -> dict[str, str]:
    """Distinct labels that Vega can use as keys."""
    return {name: vega_key(label) for name, label in short_names(names, length).items()}


def vega_key(label: str) -> str:
    """A label or a title as Vega can look it up. A zero-width space sets apart those that it can't."""
    return f"{label}\u200b" if _JAVASCRIPT_MEMBER.fullmatch(label) else label
