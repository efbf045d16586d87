"""Putting text, tables and charts on the page. Users' text never meets Markdown, which would fetch its images."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from html import escape
from typing import Any

import streamlit as st

from brierboard.common.csv_export import as_csv
from brierboard.evaluation.in_memory.results import NeedsRecords
from brierboard.evaluation.results import Results
from brierboard.ui.session import workspace
from brierboard.ui.streamlit_internals import Container
from brierboard.ui.widgets import columns, names
from brierboard.ui.widgets.downloads import button as download
from brierboard.ui.widgets.keys import digest, work_key
from brierboard.views import sentences
from brierboard.views.charts import export
from brierboard.views.charts.parts.common import Figure, Style, legend_labels
from brierboard.views.glossary import TERMS, terms
from brierboard.views.sheet import WORDED, Sheet

# Words and mild punctuation, in which Markdown finds nothing to format.
_PLAIN = re.compile(r"""(?!\d+[.)] )["\w](?:[^\W_]|(?<=[^\W_])_(?=[^\W_])|[ .,%"'()/?=]|-(?![-> ]))*""")
_MOST_ROWS_IN_FULL = 12
_OPEN = "Open"
_ONLY_IN_A_VIEW = ("Miscalibration", "Discrimination", "Uncertainty", "ECE")  # which need not be the top choice


@contextmanager
def unless_only_sums() -> Iterator[None]:
    """For a part that needs every record. With a summary, a sentence says so in its place."""
    try:
        yield
    except NeedsRecords as error:
        quiet(error.text)


def answer(sentence: str, about: Results | str | None = None) -> None:
    """The sentence that a page opens with, under the page's one line on what its figures rest on.

    That line is of the results on show, unless the page is `about` a view of them, or gives the line itself.
    """
    analysis = workspace().shown.analysis
    with st.container(gap="xxsmall"):
        if isinstance(about, str):
            quiet(about)
        elif analysis and analysis.results.counts.scored and st.session_state.get("page") != "Upload":
            quiet(sentences.basis(about or analysis.results))
        _html("h1", sentence)


def section(title: str) -> None:
    _html("h2", title)


def heading(title: str) -> None:
    _html("h3", title)


def text(words: str) -> None:
    _html("p", words)


def quiet(words: str) -> None:
    """A note in smaller, fainter type."""
    _html("p", words, "quiet")


def bullets(items: Iterable[str]) -> None:
    st.html(f"<ul class='bb'>{''.join(f'<li>{escape(item)}</li>' for item in items)}</ul>")


def _html(tag: str, words: str, kind: str = "") -> None:
    st.html(f"<{tag} class='bb {kind}'>{escape(words)}</{tag}>")


def literal(label: str) -> str:
    """A button's label that Markdown shows as it is. Only a code span is sure to stop links, images and emoji."""
    label = " ".join(label.split())
    if _PLAIN.fullmatch(label) and "www." not in label.lower():
        return label
    longest_run = max(map(len, re.findall("`+", label)), default=0)
    fence = "`" * (longest_run + 1)
    return f"{fence} {label} {fence}"


def callout(kind: str, key: str, title: str = "", body: str = "") -> Container:
    """A box that stands out, and can take buttons. `kind` is note, warning, error or good."""
    box = st.container(key=f"callout_{kind}_{key}", gap="xsmall")
    role = " role='alert'" if kind == "error" else ""
    lines = []
    if title:
        lines.append(f"<b>{escape(title)}</b>")
    if body:
        lines.append(escape(body))
    box.html(f"<p class='bb'{role}>{'<br>'.join(lines)}</p>")
    return box


def row() -> Container:
    """A container whose parts lie side by side, wrapping where the screen is narrow."""
    return st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall")


def table(
    sheet: Sheet,
    alt: str,
    *,
    main: Sequence[str] | None = None,
    on_open: Callable[[int], None] | None = None,
    **options: Any,
) -> Any:
    """Draw a sheet's main columns, with a button for the rest. `options` go to `st.dataframe`.

    The main columns are those named in `main` or, without it, as many as fit a laptop's screen. With `on_open`,
    each row starts with a button that passes it the row's position. A selection would not do: focus alone makes one.
    """
    sheet = sheet.with_short_names(among=names.all_names())
    headers = sheet.short_headers(names.all_names())
    widths = columns.widths(sheet, headers)
    first, rest = columns.arranged(sheet, widths, main)
    widths = columns.widened(widths, first)
    held = workspace().view
    wish = f"all_columns_{digest(alt)}"
    shows_all = held.get(wish, False)
    shown = [*first, *rest] if shows_all else first
    height = "content" if sheet.table.num_rows <= _MOST_ROWS_IN_FULL else 396
    cells = sheet.table
    config = {
        name: _column_config(name, sheet.formats.get(name), widths[name]) | {"label": headers[name]} for name in shown
    }
    if on_open:
        cells = cells.append_column(_OPEN, [[_OPEN] * cells.num_rows])
        config = {_OPEN: _open_column(f"open_{digest(alt)}", on_open), **config}
    with st.container(gap="xxsmall"):
        event = st.dataframe(
            cells,
            column_order=list(config),
            column_config=config,
            hide_index=True,
            placeholder=sheet.undefined,
            alt=alt,
            **{"lazy": True, "height": height, "width": "content", **options},
        )
        if rest:
            st.button(
                "Show fewer columns" if shows_all else f"Show all {len(widths):,} columns",
                key=f"{wish}_{digest(widths, sheet.head(1).text_rows(), options.get('key'))}",
                icon=":material/view_column:",
                type="tertiary",
                on_click=held.update,
                args=({wish: not shows_all},),
            )
    return event


def _column_config(name: str, style: str | None, width: int) -> Any:
    """A column's format, help and width in pixels."""
    if style in (None, WORDED):
        return st.column_config.TextColumn(alignment="right" if style else None, help=_meaning(name), width=width)
    return st.column_config.NumberColumn(format=style, help=_meaning(name), width=width)


def _open_column(key: str, on_open: Callable[[int], None]) -> Any:
    return st.column_config.ButtonColumn("", width=64, key=key, on_click=lambda: on_open(st.session_state[key]["row"]))


def _meaning(heading: str) -> str | None:
    """A column's help. The terms of YES and NO stay on offer with classes, for the tables of a binary view."""
    analysis = workspace().shown.analysis
    if analysis is None or (analysis.results.data.has_classes and heading in _ONLY_IN_A_VIEW):
        return TERMS.get(heading)
    return terms(analysis.results).get(heading) or TERMS.get(heading)


def selectable_table(sheet: Sheet, alt: str, key: str, *, main: Sequence[str] | None = None) -> list[int]:
    """Draw a sheet, and return the row that the visitor selected, if any. It is sent whole, so keep it short."""
    event = table(sheet, alt, main=main, key=key, lazy=None, on_select="rerun", selection_mode="single-row")
    return list(event.selection.rows)


def figure(results: Results | None, shown: Figure, key: str, *, pick: str | None = None, explain: bool = True) -> Any:
    """Draw a chart with its title, legend and menu. Returns what the visitor selected with the parameter `pick`."""
    with st.container(gap="xxsmall", width=shown.side + 62 if shown.side else "stretch", key=f"figure_{key}"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            heading(shown.title)
            _downloads(results, shown, key)
        _legend(shown.legend)
        picked = _panels(shown) if shown.panels else _chart(shown, key, pick)
        if explain:
            quiet(f"{shown.reading}\n{shown.basis}" if shown.basis else shown.reading)
    return picked


def _chart(shown: Figure, key: str, pick: str | None) -> Any:
    # A new key for new data, so that an old selection can't point at other records.
    selecting: dict[str, Any] = {"on_select": "rerun", "key": f"chart_{key}_{work_key()}"} if pick else {}
    event: Any = st.vega_lite_chart(
        export.for_page(shown),
        width="content" if shown.side else "stretch",
        alt=f"{shown.title}. {shown.reading}",
        **selecting,
    )
    return event["selection"].get(pick) if pick else None


def _panels(shown: Figure) -> Any:
    """A figure's small charts, as many to a row as the screen has room for."""
    with st.container(horizontal=True, gap="xsmall"):
        for spec in export.panels_for_page(shown):
            st.vega_lite_chart(spec, width="content", alt=f"{shown.title}: {spec['title']['text']}")


def file_stem(*phrases: str) -> str:
    """A download's name, from the words for what it shows."""
    return "-".join(re.findall(r"\w+", " ".join(phrases).lower()))


def _downloads(results: Results | None, shown: Figure, key: str) -> None:
    """A chart's menu: the chart as a file, its caption, and its numbers."""
    menu = st.popover("Data", type="tertiary", key=f"menu_{key}", on_change="rerun", help="The numbers, and downloads")
    if not menu.open:
        return
    name = file_stem(shown.subject, shown.title) or "chart"
    caption = export.caption(shown, sentences.basis(results) if results else "")
    with menu:
        with row():
            for kind, about in export.PICTURE_FORMATS.items():
                make = partial(export.as_picture, shown, kind)
                download(kind.upper(), f"{name}.{kind}", make, key=f"{kind}_{key}", help=about)
            download("Caption", f"{name}-caption.txt", lambda: caption + "\n", key=f"caption_{key}")
            download("CSV", f"{name}.csv", lambda: as_csv(shown.numbers.for_file()), key=f"csv_{key}")
        st.code(caption, language=None, wrap_lines=True, width=520)
        table(shown.numbers, f"The numbers behind: {shown.title}", width=520)


def _line_style(style: Style) -> str:
    """The CSS border that looks most like a chart's line."""
    stroke, gap = style.dash[:2]
    if not gap:
        return "solid"
    return "dotted" if stroke <= 2 else "dashed"


def _legend(styles: Mapping[str, Style]) -> None:
    def swatch(style: Style) -> str:
        kind = "line" if style.is_line else "dot"
        return f"<i class='{kind}' style='border-top-style:{_line_style(style)};border-top-color:{style.colour}'></i>"

    if styles:
        labels = legend_labels(styles)
        items = " ".join(
            f"<span title='{escape(name)}'>{swatch(style)}{escape(labels[name])}</span>"
            for name, style in styles.items()
        )
        st.html(f"<p class='bb legend'>{items}</p>")
