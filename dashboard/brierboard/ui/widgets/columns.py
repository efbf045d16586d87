"""Which of a table's columns show at first, in what order and how wide, so that nothing that matters is cut off."""

from collections.abc import Mapping, Sequence

from brierboard.views.sheet import NAME_COLUMNS, WORDED, Sheet

# In pixels. The server can't see the screen, so one layout serves both a laptop and a phone.
_LAPTOP = 965  # beside the sidebar, less a column of tick boxes
_BEFORE_A_FIGURE = 250  # what a phone can give to names, and still show a figure
_WIDEST_FIRST = 220
_WIDEST = 380
_ROWS_TO_MEASURE = 60


def widths(sheet: Sheet, headers: Mapping[str, str]) -> dict[str, int]:
    """Each column's width. Streamlit's own fit ignores the placeholder, and keeps a width when the cells change."""
    found: dict[str, int] = {}
    for name, cells in sheet.head(_ROWS_TO_MEASURE).text_columns().items():
        heading_width = 5.8 * len(headers[name]) + 4
        character_width = 5.8 if sheet.formats.get(name) == WORDED else 6.6  # intervals are full of dots and spaces
        cell_width = character_width * max(map(len, cells), default=0)
        widest = _WIDEST if found else _WIDEST_FIRST
        found[name] = min(widest, round(22 + max(heading_width, cell_width)))
    return found


def arranged(sheet: Sheet, width_of: Mapping[str, int], main: Sequence[str] | None) -> tuple[list[str], list[str]]:
    """The columns to show at first, and the rest. Any of `main` that the sheet lacks is passed over."""
    wanted = [name for name in dict.fromkeys(main or ()) if name in width_of] or list(width_of)
    ordered = _with_a_figure_in_view(sheet, wanted, width_of)
    first = _fitting(ordered, width_of, _LAPTOP)
    return first, [name for name in width_of if name not in first]


def widened(width_of: Mapping[str, int], shown: Sequence[str]) -> dict[str, int]:
    """The widths, with the room that these columns leave given to those whose text was too long."""
    cut = [name for name in shown if width_of[name] == _WIDEST]
    spare = _LAPTOP - sum(width_of[name] for name in shown)
    return {**width_of, **{name: _WIDEST + spare // len(cut) for name in cut}}


def _with_a_figure_in_view(sheet: Sheet, names: list[str], width_of: Mapping[str, int]) -> list[str]:
    """The columns, with the first figure moved forward if long names would push it off a phone's screen."""
    figure = next((name for name in names if name in sheet.formats), None)
    if figure is None or names[0] not in (*NAME_COLUMNS, "Subgroup", "Record", "Question"):
        return names
    leading = _fitting(names[: names.index(figure)], width_of, _BEFORE_A_FIGURE)
    return list(dict.fromkeys([*leading, figure, *names]))


def _fitting(names: list[str], width_of: Mapping[str, int], room: int) -> list[str]:
    """As many of the first columns as there is room for."""
    for count, name in enumerate(names):
        room -= width_of[name]
        if room < 0:
            return names[:count]
    return names
