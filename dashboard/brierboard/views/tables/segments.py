"""Tables of scores by segment, and of weak spots."""

from collections.abc import Sequence

import numpy as np

from brierboard.dataset.labels import split_period
from brierboard.evaluation.analysis import ranked_forecasts
from brierboard.evaluation.in_memory.results import require_records
from brierboard.evaluation.results import Results
from brierboard.evaluation.slicing.segment_rates import yes_rates
from brierboard.evaluation.slicing.segments import Ends, Segments
from brierboard.evaluation.slicing.weak_spots import WeakSpot
from brierboard.evaluation.sums import Split
from brierboard.views import sentences, sheet
from brierboard.views.names import NAME_LENGTH, labels_of
from brierboard.views.sheet import Sheet
from brierboard.views.wording import BINARY, Wording, wording


def segment_note(table: Segments, at: int) -> str:
    """A caution for a segment in which only one outcome occurs."""
    if table.yes is None:
        return ""
    if not table.yes[at]:
        return "no YES"
    return "all YES" if table.yes[at] == table.records[at] else ""


def segment_table(results: Results, table: Segments, names: Sequence[str] | None = None) -> Sheet:
    """A row for each segment, with the scores of the named forecasts, or of all."""
    words = wording(results)
    has_reference_score = results.lineup.reference in results.lineup.names
    notes = [segment_note(table, at) for at in range(len(table.names))]
    columns: list[tuple[str, object]] = [
        ("Segment", table.names),
        ("Records", sheet.counts(table.records)),
        ("YES", sheet.known_counts(table.yes)),
        ("Note", notes if any(notes) else None),
        (f"Reference's {words.of_others}", sheet.scores(table.reference_score) if has_reference_score else None),
    ]
    labels = labels_of(results, NAME_LENGTH)
    for name in [name for name in names or ranked_forecasts(results) if name != results.lineup.reference]:
        columns.append((f"{labels[name]}: {words.short_score}", sheet.scores(table.score[name])))
        columns.append((f"{labels[name]}: skill", sheet.fixed(table.skill[name]) if results.lineup.reference else None))
        if results.data.has_own_outcomes:
            columns.append(
                (f"{labels[name]}: {words.rate}", sheet.percents(yes_rates(require_records(results), table.by, name)))
            )
    return Sheet.of(columns)


def segment_rows(results: Results, table: Segments, names: Sequence[str]) -> Sheet:
    """A row for each forecast in each segment, with the intervals of its score and its skill."""
    words = wording(results)
    reference = results.lineup.reference
    segment = np.repeat(np.arange(len(table.names)), len(names))
    notes = [segment_note(table, at) for at in segment.tolist()]

    def in_rows(for_each_name: Sequence[np.ndarray]) -> np.ndarray:
        return np.column_stack(for_each_name).ravel()

    def with_interval(heading: str, short: str, figures: sheet.Figures, ends: Sequence[Ends]) -> dict[str, object]:
        spans = zip(in_rows([low for low, _ in ends]), in_rows([high for _, high in ends]), strict=True)
        texts = ["" if np.isnan(low) else f"{figures.format % low} to {figures.format % high}" for low, high in spans]
        explained = sheet.worded(text or sentences.TOO_FEW_EVENTS for text in texts)
        return {heading: figures, f"95% interval of {short}": explained if any(texts) else None}

    columns: dict[str, object] = {
        "Segment": [table.names[at] for at in segment],
        "Forecast": list(names) * len(table.names) if len(results.lineup.forecasts) > 1 else None,
    }
    if reference and list(names) != [reference]:
        skills = sheet.fixed(in_rows([table.skill[name] for name in names]))
        columns |= with_interval("Skill", "skill", skills, [table.skill_interval[name] for name in names])
    scores = sheet.scores(in_rows([table.score[name] for name in names]))
    columns |= with_interval(words.score, "score", scores, [score_interval(results, table, name) for name in names])
    if results.data.has_own_outcomes:
        columns[words.rate] = sheet.percents(
            in_rows([yes_rates(require_records(results), table.by, name) for name in names])
        )
    columns["Records"] = sheet.counts(table.records[segment])
    columns["YES"] = None if table.yes is None else sheet.counts(table.yes[segment])
    columns["Note"] = notes if any(notes) else None
    if reference in results.lineup.names and not np.isnan(table.reference_score).all():
        columns[f"Reference's {words.of_others}"] = sheet.scores(table.reference_score[segment])
    return Sheet.of(columns)


def score_interval(results: Results, table: Segments, name: str) -> Ends:
    """The interval of the score that the ranking goes by. The ranked probability score has none."""
    if results.data.ordered:
        undefined = np.full(len(table.names), np.nan)
        return undefined, undefined
    return table.brier_interval[name]


def split_label(by: Split) -> str:
    """A split such as `date:month`, in words."""
    if not isinstance(by, str):
        return " and ".join(map(split_label, by))
    name, period = split_period(by)
    return f"{name}, by {period}" if period else name


def split_columns(by: Split) -> str:
    """The names of a split's columns, joined as its segments' names are."""
    specs = [by] if isinstance(by, str) else by
    return " | ".join(split_period(spec)[0] for spec in specs)


def slice_label(by: Split, label: str) -> str:
    """One segment's name, after its column's."""
    return f"{split_columns(by)}: {label}"


def weak_spot_table(spots: Sequence[WeakSpot], words: Wording = BINARY) -> Sheet:
    """The slices on which a forecast clearly loses to its rival. Each set of records is listed once."""
    other_names = ["; ".join(slice_label(each.by, each.label) for each in spot.also) for spot in spots]
    return Sheet.of(
        {
            "Slice": [slice_label(spot.slice.by, spot.slice.label) for spot in spots],
            "Records": sheet.counts(spot.records for spot in spots),
            "YES": sheet.known_counts([spot.yes for spot in spots]),
            words.score: sheet.scores(spot.brier for spot in spots),
            f"Rival's {words.of_others}": sheet.scores(spot.rival_brier for spot in spots),
            "Excess error": sheet.scores((spot.excess for spot in spots), 1),
            "p": sheet.worded(sentences.p_value(spot.result.p) for spot in spots),
            "The same records as": other_names if any(other_names) else None,
        }
    )
