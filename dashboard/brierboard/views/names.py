"""What forecasts are called where space is short: by the part in which their long names differ."""

from collections.abc import Iterable
from itertools import takewhile

from brierboard.common.baseline_names import baseline_name, is_crowd_name
from brierboard.common.caching import memo
from brierboard.common.text import name_words, short_names, shorten
from brierboard.evaluation.results import Results

NAME_LENGTH = 30  # of a forecast's label in a table or a title
_LONG = 22  # what a chart's axis has room for on a phone
_JOINING_MARKS = " _-/.,:;="


def forecast_labels(names: Iterable[str], length: int = 60, others: Iterable[str] = ()) -> dict[str, str]:
    """A label for each of the `names`, without the start and end that they all share, and for each of the `others`."""
    parts = {name: name for name in others} | differing_parts(names)[0]
    labels = short_names(parts.values(), length, aim=NAME_LENGTH)
    return {name: labels[part] for name, part in parts.items()}


def all_names(results: Results) -> list[str]:
    """With the forecasts that are not compared, so that choosing fewer changes no label."""
    return [*results.lineup.names, *results.lineup.read]


@memo(8)
def labels_of(results: Results, length: int = 60) -> dict[str, str]:
    return forecast_labels(all_names(results), length, results.lineup.baselines)


def label_of(results: Results, name: str, length: int = 60) -> str:
    return labels_of(results, length).get(name) or shorten(name, length)


def shared_part(names: Iterable[str]) -> str:
    """What the labels leave out, such as `boosted_trees_…_calibrated`. Empty where they leave out nothing."""
    return differing_parts(names)[1]


def differing_parts(names: Iterable[str]) -> tuple[dict[str, str], str]:
    """Each name less the words that every forecast's starts and ends with, and those words around an ellipsis."""
    whole = {name: name for name in names}
    if max(map(len, whole), default=0) <= _LONG:
        return whole, ""
    pieces = {name: name_words(name) for name in whole if not (is_crowd_name(name) or baseline_name(name))}
    if len(pieces) < 2:
        return whole, ""
    start = _common_start(words[:-1] for words in pieces.values())  # each keeps at least one word
    if any(words[len(start)].lstrip(_JOINING_MARKS)[:1].isdigit() for words in pieces.values()):
        start = start[:-1]  # a number means little without the word before it
    end = _common_start(words[: len(start) : -1] for words in pieces.values())[::-1]
    middles = {name: "".join(words[len(start) : len(words) - len(end)]) for name, words in pieces.items()}
    parts = whole | {name: middle.lstrip(_JOINING_MARKS) for name, middle in middles.items()}
    if not (start or end) or len(set(parts.values()) - {""}) < len(parts):
        return whole, ""
    name, middle = next(iter(middles.items()))
    return parts, f"{''.join(start)}{middle.removesuffix(parts[name])}…{''.join(end)}"


def _common_start(rows: Iterable[list[str]]) -> list[str]:
    return [words[0] for words in takewhile(lambda words: len(set(words)) == 1, zip(*rows, strict=False))]
