"""What reading did, and what it doubts, once the files are joined."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from brierboard.common.text import counted, fold_value, listed, percent, quoted, quoted_list
from brierboard.dataset.outcomes import Outcome
from brierboard.errors import Answer, Doubt
from brierboard.intake.build.assemble import Built
from brierboard.intake.build.forecast_column import ParsedForecast
from brierboard.intake.build.option_gaps import gap_questions
from brierboard.intake.build.record_outcomes import RecordOutcomes
from brierboard.intake.cells.outcomes import folded_values
from brierboard.intake.cells.scales import ODDS
from brierboard.intake.checks.forecasters import forecaster_questions
from brierboard.intake.checks.late_forecasts import late_questions
from brierboard.intake.records.join import Join, Link
from brierboard.intake.schema.binding import BoundFile
from brierboard.intake.schema.class_headers import ClassName, shifted_answer
from brierboard.intake.schema.model import Schema
from brierboard.intake.schema.presets import UNNAMED
from brierboard.plan import Source
from brierboard.scoring.arrays import distinct

Forecasts = Mapping[str, ParsedForecast]


def remarks(built: Built, schema: Schema, hints: Mapping[str, Source]) -> Iterator[Doubt]:
    """`hints` are by file. A role that the user settled there is not asked about."""
    joined = built.joined
    for series in built.series.values():
        if series.snapped:
            yield snapped_note(series.forecast.name, series.snapped)
        yield from _export_quirks(series)
    yield from _margins(built.series)
    yield from gap_questions(built.outcomes.layout)
    for link in joined.links:
        yield from _shifted_outcomes(link.source, schema.classes)
        yield from _rows(link, built.series)
        yield from _renaming(link, built.series)
        if hints[link.table.name].model is None:
            yield from forecaster_questions(link, built.series)
    yield from late_questions(joined, hints)
    if built.outcomes.predicted:
        yield from _predicted(joined, built.outcomes)


def _shifted_outcomes(file: BoundFile, classes: Sequence[ClassName]) -> Iterator[Doubt]:
    """Numbered outcomes, of which some fit no column, and all would if they were one more or one less."""
    if not classes or len(file.get("outcome")) != 1:
        return
    column = file.get("outcome")[0]
    numbers = {value for value in folded_values(column) if value.isdecimal()}
    strays = numbers - {each.value for each in classes}
    if strays and (shifted := shifted_answer(classes, numbers)):
        text = (
            f"{file.table.name}: {quoted(column.name)} holds {quoted_list(sorted(strays))}, which no column forecasts, "
            "and one class never happens. Is every outcome off by one? Leaving those out would then give a wrong score."
        )
        void = file.schema.words.void
        kept = [value for value in void if fold_value(value) not in strays]
        answer = Answer(shifted.label, {**shifted.changes, **({"void": kept} if len(kept) < len(void) else {})})
        yield Doubt("off-by-one", "question", text, (answer,), file=file.table.name, columns=(column.name,))


def snapped_note(name: str, count: int) -> Doubt:
    summary = (
        f"{counted(count, 'value')} of {quoted(name)} lay up to 0.000001 outside 0 to 1, and "
        "now stand at the nearer end. That is rounding noise, and needs nothing from you."
    )
    return Doubt("rounded", "note", summary, forecast=name)


def _margins(forecasts: Forecasts) -> Iterator[Doubt]:
    """What became of the bookmakers' margins."""
    taken = []
    lone = []
    for name, series in forecasts.items():
        link, column = series.holders[0]
        if series.margins is not None and len(series.margins):
            taken.append(f"{percent(float(series.margins.mean()))} for {quoted(name)}")
        elif series.margins is None and (own := link.source.forecast_in(column)) and own.scale in ODDS:
            lone.append(name)
    if taken:
        summary = f"Each set of odds was divided by its sum, which took out a mean margin of {listed(taken, 10)}."
        yield Doubt("overround", "note", summary)
    if lone:
        summary = (
            f"A lone price still holds the bookmaker's margin, so the probabilities of {quoted_list(lone)} run a "
            "little high. With a column of odds for each outcome, the margin is taken out."
        )
        yield Doubt("overround", "note", summary)


def _export_quirks(series: ParsedForecast) -> Iterator[Doubt]:
    if series.superseded:
        summary = (
            f"{quoted(series.forecast.name)} changed {counted(series.superseded, 'forecast')} within the same second. "
            "The later edit counts, going by the order of the rows."
        )
        yield Doubt("repeated-records", "note", summary, forecast=series.forecast.name)
    if series.forecast.origins[0].model == UNNAMED:
        summary = f"Forecasts with no forecaster's name are scored together as {quoted(UNNAMED)}."
        yield Doubt("as-read", "note", f"{summary} If several people made them, fill in the names.")


def _rows(link: Link, forecasts: Forecasts) -> Iterator[Doubt]:
    if link.source.get("forecast"):
        by_column: dict[str, int] = {}
        for series in forecasts.values():
            last_link, column = series.holders[-1]
            if last_link is link:
                by_column[column.name] = by_column.get(column.name, 0) + series.repeats
        repeats = max(by_column.values(), default=0)
    elif link.source.get("option"):
        repeats = 0
    else:
        repeats = len(link.records) - int(np.count_nonzero(np.bincount(link.records)))
    if repeats:
        summary = f"{link.table.name}: {counted(repeats, 'row')} only repeated an earlier one. Each counts once."
        yield Doubt("repeated-records", "note", summary)
    if link.rows is not None and (unused := link.table.rows - len(distinct(link.rows))):
        summary = f"{link.table.name}: {counted(unused, 'row')} matched no record with a forecast, and went unused."
        yield Doubt("unmatched-rows", "note", summary)


def _renaming(link: Link, forecasts: Forecasts) -> Iterator[Doubt]:
    if idle := [old for old, new in link.source.schema.new_names.items() if new not in forecasts]:
        summary = f"The plan renames {quoted_list(idle)}, but {link.table.name} has no such forecast. Check the name."
        yield Doubt("unused-name", "note", summary)


def _predicted(joined: Join, outcomes: RecordOutcomes) -> Iterator[Doubt]:
    labels = quoted_list(sorted({column.name for link in joined.links for column in link.source.get("predicted")}))
    reading = (
        f"There are more than two classes, so YES means that the prediction in {labels} was right."
        if outcomes.outcomes.top_label
        else f"Confidence in the label in {labels} was turned into the probability of YES."
    )
    caution = (
        "A token's probability, or a chatbot's stated certainty, is no probability of the event until it has been "
        "checked as one: look at its reliability before you rely on it."
    )
    yield Doubt("predicted-label", "note", f"{reading} {caution}")
    for link, label in outcomes.predicted.items():
        for column in link.source.get("forecast"):
            on_no = column.numbers.values[label == Outcome.NO]
            if len(on_no) and (on_no < 0.5).all():
                summary = (
                    f"{quoted(column.name)} is under 0.5 wherever the label is NO, so it may be the probability of YES "
                    "already. Is it? Converting it would then be wrong."
                )
                remedy = Answer("Don't convert it", {"predicted": ""})
                yield Doubt(
                    "predicted-label", "question", summary, (remedy,), file=link.table.name, columns=(column.name,)
                )
