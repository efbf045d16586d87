"""A plan without its choices for single files, which is what command-line flags can say."""

from collections.abc import Iterator, Sequence
from typing import Any

from brierboard.errors import InputError
from brierboard.loading.pipeline import Pipeline
from brierboard.plan import Plan, Source
from brierboard.plan.roles import COLUMN_ROLES, SINGLE_ROLES
from brierboard.views.recipe import Evaluated
from brierboard.work import memo


@memo(1)
def flat_plan(analysis: Evaluated) -> Plan | None:
    """Choices with no `sources` that read the files just as this analysis did. None if there are none.

    A flag applies to every file, so each candidate is tried on the files before it is trusted.
    """
    choices = analysis.choices
    if not choices.sources:
        return choices
    if analysis.engine or any(source.names for source in analysis.plan.sources):
        return None
    if any(source.header_line for source in choices.sources) and (choices.train or choices.calibration):
        return None  # the flag would move those files' headers too
    return next((plan for plan in _candidates(analysis) if _reads_alike(analysis, plan)), None)


def _candidates(analysis: Evaluated) -> Iterator[Plan]:
    """With the chosen columns named; then with one, or all, of the roles that no file has; then left to guessing."""
    choices = analysis.choices
    sources = analysis.plan.sources
    guessing = choices.changed(sources=None, **_layout(sources), **_scale(choices, sources))
    stated = [role for role in COLUMN_ROLES if any(getattr(source, role) is not None for source in choices.sources)]
    columns = {role: _columns(sources, role) for role in stated}
    named: dict[str, Any] = {
        role: names[0] if role in SINGLE_ROLES else names
        for role, names in columns.items()
        if len(names) == 1 or (names and role not in SINGLE_ROLES)
    }
    absent = {role: "" for role, names in columns.items() if not names}
    yield guessing.changed(**named)
    for role in absent:
        yield guessing.changed(**named, **{role: ""})
    yield guessing.changed(**named, **absent)
    for left_out in named:
        yield guessing.changed(**{role: names for role, names in named.items() if role != left_out})
    yield guessing


def _columns(sources: Sequence[Source], role: str) -> list[str]:
    """The columns that have this role in any file."""
    names: list[str] = []
    for source in sources:
        given = getattr(source, role) or ()
        names += [given] if isinstance(given, str) else given
    return list(dict.fromkeys(names))


def _layout(sources: Sequence[Source]) -> dict[str, Any]:
    """The sheet and the header line, where the files that have one agree."""
    found = {key: {getattr(source, key) for source in sources} - {None} for key in ("sheet", "header_line")}
    return {key: values.pop() for key, values in found.items() if len(values) == 1}


def _scale(choices: Plan, sources: Sequence[Source]) -> dict[str, Any]:
    """Which forecasts are in percent: all, none, or those of some files."""
    holders = [source for source in sources if source.forecast]
    scales = {source.percent for source in holders}
    if len(scales) == 1:
        return {"percent": scales.pop()}
    return {"percent_column": [*choices.percent_column, *(source.file for source in holders if source.percent)]}


def _reads_alike(analysis: Evaluated, candidate: Plan) -> bool:
    try:
        reading = Pipeline().read(analysis.files, candidate)
    except InputError:
        return False
    if reading.understanding.questions:
        return False
    return _readings(reading.complete(candidate)) == _readings(analysis.plan)


def _readings(plan: Plan) -> list[dict[str, Any]]:
    """How each file is read, without the differences that change nothing."""
    readings = []
    for source in plan.sources:
        reading = {key: value or None for key, value in source.model_dump().items()}
        if source.forecast:
            reading["percent"] = source.file in plan.percent_column or source.percent
        else:
            reading["percent"] = None
        readings.append(reading)
    return readings
