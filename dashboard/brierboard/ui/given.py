"""Everything that the visitor has answered or chosen, in words, each with the change that takes it back."""

from collections.abc import Iterator
from typing import Any

from brierboard.errors import Answer
from brierboard.loading.tables import SIDE_FILES
from brierboard.plan import Plan, Source
from brierboard.plan.roles import COLUMN_ROLES
from brierboard.text import listed, short_names, shorten

# Files are in the list of files, and a forecast's name is in the ranking.
_SHOWN_ELSEWHERE = {"sources", "file", "names", *SIDE_FILES}
_MOST_ONE_BY_ONE = 3
_TAKEN_BACK_WHOLE = {*COLUMN_ROLES, "classes", "class_names", "outcome_columns"}

# A field that is in neither of these is called by its own name.
_TITLES = {
    **{role: f"{role.capitalize()} column" for role in COLUMN_ROLES},
    "model": "Forecaster column",
    "predicted": "Predicted label column",
    "ignore": "No forecast",
    "only": "Compare only",
    "yes": "YES value",
    "no": "NO value",
    "void": "Void value",
    "event": "YES means",
    "percent_column": "In percent",
    "na": "Stands for missing",
    "where": "Filter",
    "rows": "Row filter",
    "yes_above": "Amount above which it is YES",
}
_PHRASES = {
    ("percent", True): "Forecasts are percents",
    ("percent", False): "Forecasts run from 0 to 1",
    ("others", "no"): "Other outcomes are NO",
    ("others", "void"): "Other outcomes are void",
    ("date_order", "dmy"): "Dates have the day first",
    ("date_order", "mdy"): "Dates have the month first",
    ("skip_invalid", True): "Unreadable records are left out",
    ("stack", True): "Files are stacked",
    ("ordered", True): "The classes have an order",
    ("normalise", True): "Each row is divided by its sum",
    ("top_choice", True): "The top choice is scored",
    ("own_outcomes", True): "Each forecast has its own outcomes",
    ("skip", True): "Not used",
}


def removable(choices: Plan, *, name_files: bool = False) -> list[Answer]:
    """An entry for each field that is not at its default. Its changes put that field back."""
    found = []
    for field, label, without in _set_fields(choices):
        changes = {field: without}
        if field == "classes" and choices.ordered:  # an order needs its classes
            changes["ordered"] = False
        found.append(Answer(label, changes))
    files = short_names([source.file for source in choices.sources], 30)
    for source in choices.sources:
        for field, label, without in _set_fields(source):
            edited = source.model_copy(update={field: without})
            sources = [edited if each is source else each for each in choices.sources]
            where = f" ({files[source.file]})" if name_files else ""
            found.append(Answer(label + where, {"sources": sources}))
    # A loaded plan names every column. Those say least, so they come last.
    column_titles = tuple(_TITLES[role] for role in COLUMN_ROLES)
    return sorted(found, key=lambda answer: answer.label.startswith(column_titles))


def _set_fields(holder: Plan | Source) -> Iterator[tuple[str, str, Any]]:
    """Each field that was given: its name, its label, and its value once that much is taken back."""
    for field, about in type(holder).model_fields.items():
        value = getattr(holder, field)
        if field in _SHOWN_ELSEWHERE or value == about.default:
            continue
        if isinstance(value, tuple) and field not in _TAKEN_BACK_WHOLE and 0 < len(value) <= _MOST_ONE_BY_ONE:
            for item in value:
                yield field, _label(field, item), tuple(other for other in value if other != item)
        else:
            yield field, _label(field, value), about.default


def _label(field: str, value: Any) -> str:
    """A field and its value in words, such as "YES value = won"."""
    if isinstance(value, str | bool) and (field, value) in _PHRASES:
        return _PHRASES[field, value]
    title = _TITLES.get(field, field.replace("_", " ").capitalize())
    if value is True:
        return title
    items = value if isinstance(value, tuple) else (value,)
    texts = [f"{item:.12g}" if isinstance(item, float) else shorten(str(item), 80) for item in items]
    return f"{title} = {listed(texts, 4) or 'none'}"
