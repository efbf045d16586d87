"""The Mistakes page's chart and controls, which narrow its list and change no score."""

import streamlit as st

from brierboard.common.text import percent
from brierboard.evaluation.analysis import Analysis, ranked_forecasts
from brierboard.evaluation.in_memory.results import has_records
from brierboard.evaluation.results import Results
from brierboard.evaluation.sums import Agreement, Kind, Narrowing, Slice
from brierboard.ui.session import workspace
from brierboard.ui.widgets import controls, keys, show
from brierboard.ui.widgets.user_columns import few_values, shown_dataset
from brierboard.views import tables
from brierboard.views.charts import mistakes as charts
from brierboard.views.wording import wording

_KINDS: dict[str, Kind | None] = {"Both": None, "Misses": "miss", "False alarms": "false alarm"}
_AGREEMENT: dict[str, Agreement | None] = {"Any": None, "All were wrong": "all", "Only this one was": "only"}
_WHOLE_RANGE = (0.0, 100.0)
# What the filters are called in the workspace's view.
KEYS = (
    "wrong",
    "kind",
    "true_class",
    "predicted_class",
    "search",
    "range",
    "confidence",
    "agreement",
    "mistake_column",
    "within",
)


def chart(analysis: Analysis) -> None:
    """The chosen forecasts' calls. A drag on it sets the range, as the slider does."""
    view = workspace().view
    ranked = ranked_forecasts(analysis.results)
    names = [name for name in ranked if name in view.get("wrong", ())] or ranked
    drawn = names[: charts.MOST_FORECASTS]
    if not has_records(analysis.results):
        show.figure(analysis.results, charts.confidence_and_outcome(analysis, drawn), "calls")
        return
    # The chart is drawn afresh when the range was set elsewhere, and never in the middle of a drag.
    key = f"calls_{keys.digest(drawn, view.get('range_resets'))}"
    if f"chart_{key}_{keys.work_key()}" not in st.session_state:
        st.session_state["range_drawn"] = _chosen_range()
        st.session_state["range_dragged"] = None
    figure = charts.confidence_and_outcome(analysis, drawn, st.session_state.get("range_drawn"))
    picked = show.figure(analysis.results, figure, key, pick=charts.PICKED_RANGE, explain=False)
    dragged = tuple(round(100 * min(max(end, 0.0), 1.0), 1) for end in sorted(picked["x"])) if picked else None
    if dragged != st.session_state.get("range_dragged"):
        st.session_state["range_dragged"] = dragged
        view["range"] = dragged or _WHOLE_RANGE
    which = f" The best {len(drawn)} of {len(names):,} forecasts are drawn." if len(drawn) < len(names) else ""
    drag = " Drag across the chart to narrow the list above."
    if ends := _chosen_range():
        drag = f" The list above now holds only the mistakes from {percent(ends[0])} to {percent(ends[1])}."
    show.quiet(f"{figure.reading}{which}{drag}")


def choose(analysis: Analysis) -> Narrowing:
    """The everyday controls in a row, and the rest behind a button."""
    results = analysis.results
    names = ranked_forecasts(results)
    with show.row():
        chosen = _choose_forecasts(names) if len(names) > 1 else []
        kind = _KINDS[controls.switch("Kind", "kind", list(_KINDS))] if results.data.has_threshold else None
        true_class = _choose_class(results, "True class", "true_class")
        predicted_class = _choose_class(results, "Predicted", "predicted_class")
        if not has_records(results):
            return Narrowing(forecasts=tuple(chosen), kind=kind)
        search = controls.view(st.text_input, "Search", "search", default="", placeholder="Any text or id", width=190)
        with st.popover("More filters", icon=":material/tune:", key="more_filters"):
            _range_slider(analysis)
            confidence = _choose_confidence(results)
            agreement = _choose_agreement() if len(names) > 1 else None
            column, values = _choose_values()
    narrowing = Narrowing(
        forecasts=tuple(chosen),
        kind=kind,
        confidence=confidence,
        agreement=agreement,
        search=search,
        column=column if values else None,
        values=values,
        within=workspace().view.get("within"),
        true_class=true_class,
        predicted_class=predicted_class,
        between=_chosen_range(),
    )
    _hidden_filters(analysis, narrowing)
    return narrowing


def _chosen_range() -> tuple[float, float] | None:
    low, high = workspace().view.get("range", _WHOLE_RANGE)
    return None if (low, high) == _WHOLE_RANGE else (_as_share(low), _as_share(high))


def _as_share(percentage: float) -> float:
    return round(percentage / 100, 15)  # so that it equals the same probability in a file


def _set_range(ends: tuple[float, float]) -> None:
    view = workspace().view
    view.update(range=tuple(ends), range_resets=view.get("range_resets", 0) + 1)


def _range_slider(analysis: Analysis) -> None:
    ends = workspace().view.get("range", _WHOLE_RANGE)
    label = f"{charts.axis_title(analysis)}, %"
    controls.bound(st.slider, label, "range", ends, _set_range, min_value=0.0, max_value=100.0, step=0.1, format="%g")


def _choose_forecasts(names: list[str]) -> list[str]:
    return controls.view(st.multiselect, "Forecast", "wrong", default=[], options=names, placeholder="All", width=200)


def _choose_class(results: Results, label: str, key: str) -> str | None:
    if not results.data.has_classes:
        return None
    offered = ["", *results.data.classes]
    return controls.one_of(label, key, offered, format_func=lambda name: name or "Any", width=150) or None


def _choose_agreement() -> Agreement | None:
    return _AGREEMENT[controls.one_of("Other forecasts", "agreement", list(_AGREEMENT))]


def _choose_confidence(results: Results) -> float:
    """The least confidence to list, from 0 to 1."""
    least = controls.view(
        st.number_input,
        "Confidence at least, %",
        "confidence",
        default=0.0,
        min_value=0.0,
        max_value=100.0,
        step=5.0,
        format="%g",
        width=260,
        help=f"The probability given to {wording(results).wrong_call}.",
    )
    return _as_share(least)


def _choose_values() -> tuple[str | None, tuple[str, ...]]:
    """One of the user's columns, and the values to keep. They are typed where there are too many to list."""
    columns = {column.name: column for column in shown_dataset().records.own_columns}
    if not columns:
        return None, ()
    name = controls.one_of("Column", "mistake_column", ["", *columns], format_func=lambda name: name or "Any")
    if not name:
        return None, ()
    key = f"mistake_values_{name}"
    offered = few_values(columns[name])
    typing = {} if offered else {"accept_new_options": True, "placeholder": "Type a value"}
    options = offered or workspace().view.get(key, [])
    values = controls.view(st.multiselect, "Values", key, default=[], options=options, width=260, **typing)
    return name, tuple(values)


def _hidden_filters(analysis: Analysis, narrowing: Narrowing) -> None:
    """Each filter whose control is out of sight, as a button that removes it."""
    view = workspace().view
    labels = {}
    if narrowing.between:
        low, high = view["range"]
        labels["range"] = f"{charts.axis_title(analysis)} from {low:g}% to {high:g}%"
    if narrowing.confidence:
        labels["confidence"] = f"Confidence at least {view['confidence']:g}%"
    if narrowing.agreement:
        labels["agreement"] = view["agreement"]
    if narrowing.column:
        labels["mistake_column"] = f"Only some values of {narrowing.column}"
    within: Slice | None = narrowing.within
    if within:
        labels["within"] = f"Only {tables.slice_label(within.by, within.label)}"
    if labels:
        with show.row():
            for key, label in labels.items():
                st.button(
                    show.literal(label), key=f"filter_{key}", icon=":material/close:", on_click=_drop, args=(key,)
                )


def _drop(key: str) -> None:
    if key == "range":
        _set_range(_WHOLE_RANGE)
    else:
        workspace().view.pop(key, None)
