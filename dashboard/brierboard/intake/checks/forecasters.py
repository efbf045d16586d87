"""Detect a column that names the forecaster, in a file that is read as one forecast with updates."""

from collections.abc import Iterator, Mapping

from brierboard.common.text import quoted
from brierboard.errors import Answer, Doubt
from brierboard.intake.build.forecast_column import ParsedForecast
from brierboard.intake.records.join import Link
from brierboard.reading import vocabulary
from brierboard.reading.table import Column
from brierboard.scoring.arrays import varies_within

_FEW_NAMES = 500  # with more distinct values, a column needs other signs of naming people


def forecaster_questions(link: Link, forecasts: Mapping[str, ParsedForecast]) -> Iterator[Doubt]:
    file = link.source
    repeats = (series.forecast.has_repeats for series in forecasts.values() if series.link is link)
    if file.get("model") or file.preset or not any(repeats):
        return
    varying = [
        c for c in file.free() if _could_name_people(c) and varies_within(link.take(c.coded.codes), link.records)
    ]
    for column in sorted(varying, key=lambda column: not _is_headed_as_people(column))[:1]:
        name = column.name
        text = (
            f"{link.table.name}: a record's rows differ in {quoted(name)}, but only one of them is scored. Does it "
            "name the forecaster?"
        )
        answer = Answer(f"{quoted(name)} names the forecaster", {"model": name})
        yield Doubt("possible-forecaster", "question", text, (answer,), file=link.table.name, columns=(name,))


def _could_name_people(column: Column) -> bool:
    if not len(column.sample) or column.is_dates or vocabulary.says_status(column.name):
        return False
    if _is_headed_as_people(column):
        return True
    # A value of its own on most rows is a comment, or the id of the row.
    return (not column.is_numeric or vocabulary.says_id(column.name)) and 2 * len(column.coded.values) <= column.rows


def _is_headed_as_people(column: Column) -> bool:
    if vocabulary.says_person(column.name):
        return True
    return vocabulary.may_name_forecaster(column.name) and len(column.coded.values) <= _FEW_NAMES
