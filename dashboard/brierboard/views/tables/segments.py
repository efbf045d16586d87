"""Tables of scores by segment, and of weak spots."""

from collections.abc import Sequence

from brierboard.dataset.labels import split_period
from brierboard.evaluation.analysis import ranked_forecasts
from brierboard.evaluation.results import Results
from brierboard.evaluation.segments import Segments
from brierboard.evaluation.weak_spots import WeakSpot
from brierboard.text import short_names
from brierboard.views import sentences, sheet
from brierboard.views.sheet import NAME_LENGTH, Sheet


def segment_note(table: Segments, at: int) -> str:
    """A caution for a segment in which only one outcome occurs."""
    if not table.yes[at]:
        return "no YES"
    return "all YES" if table.yes[at] == table.records[at] else ""


def segment_table(results: Results, table: Segments, names: Sequence[str] | None = None) -> Sheet:
    """A row for each segment, with the scores of the named forecasts, or of all."""
    notes = [segment_note(table, at) for at in range(len(table.names))]
    columns: list[tuple[str, object]] = [
        ("Segment", table.names),
        ("Records", sheet.counts(table.records)),
        ("YES", sheet.counts(table.yes)),
        ("Note", notes if any(notes) else None),
        ("Reference's score", sheet.scores(table.reference_brier) if results.lineup.reference else None),
    ]
    labels = short_names(results.lineup.names, NAME_LENGTH)
    for name in [name for name in names or ranked_forecasts(results) if name != results.lineup.reference]:
        columns.append((f"{labels[name]}: Brier", sheet.scores(table.brier[name])))
        columns.append((f"{labels[name]}: skill", sheet.fixed(table.skill[name]) if results.lineup.reference else None))
    return Sheet.of(columns)


def split_label(by: str) -> str:
    """A split such as `date:month`, in words."""
    name, period = split_period(by)
    return f"{name}, by {period}" if period else name


def slice_label(by: str, label: str) -> str:
    """One segment's name, after its column's."""
    return f"{split_period(by)[0]}: {label}"


def weak_spot_table(spots: Sequence[WeakSpot]) -> Sheet:
    """The slices on which a forecast clearly loses to its rival."""
    return Sheet.of(
        {
            "Slice": [slice_label(spot.slice.by, spot.slice.label) for spot in spots],
            "Records": sheet.counts(spot.records for spot in spots),
            "YES": sheet.counts(spot.yes for spot in spots),
            "Brier score": sheet.scores(spot.brier for spot in spots),
            "Rival's score": sheet.scores(spot.rival_brier for spot in spots),
            "Excess error": sheet.scores((spot.excess for spot in spots), 1),
            "p": sheet.worded(sentences.p_value(spot.result.p) for spot in spots),
        }
    )
