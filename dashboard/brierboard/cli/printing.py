"""Putting results on the terminal. Users' text is never markup, and can't send control codes."""

import sys
from typing import TYPE_CHECKING

import click

from brierboard.common.text import printable, short_names
from brierboard.evaluation.sharing import as_json
from brierboard.views.sheet import NAME_COLUMNS, Sheet

if TYPE_CHECKING:
    from rich.console import Console

Block = str | tuple[str, Sheet]  # a paragraph, or a table under its heading
_LONGEST_CELL = 70
_MOST_ROWS_FITTED = 500  # Rich takes over half a millisecond to fit a row to the terminal


def show(result: as_json.Data | list[Block]) -> None:
    """Print data as JSON, or blocks as text."""
    if isinstance(result, dict):
        click.echo(as_json.dumps(result))
        return
    from rich.console import Console

    # With no terminal to fit, a table takes the room that it needs.
    is_terminal = sys.stdout is not None and sys.stdout.isatty()
    console = Console(markup=False, emoji=False, highlight=False, width=None if is_terminal else 100_000)
    click.echo("\n".join(_as_text(console, block) for block in result), nl=False)


def _as_text(console: "Console", block: Block) -> str:
    """Rich only lays the text out: it would meet a closed pipe by exiting with 1."""
    if isinstance(block, str):
        return _rendered(console, printable(block))
    heading, sheet = block
    is_long = sheet.table.num_rows > _MOST_ROWS_FITTED
    table = _long_table(sheet) if is_long else _fitted_table(console, sheet)
    return _rendered(console, printable(heading), style="bold") + table


def _rendered(console: "Console", content: object, style: str | None = None) -> str:
    with console.capture() as captured:
        console.print(content, style=style)
    return captured.get()


def _fitted_table(console: "Console", sheet: Sheet) -> str:
    """A table whose cells fold to fit the terminal."""
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    columns = _columns(sheet)
    for name, cells in columns.items():
        table.add_column(cells[0], justify="right" if name in sheet.formats else "left", overflow="fold")
    for row in list(zip(*columns.values(), strict=True))[1:]:
        table.add_row(*row)
    return _rendered(console, table)


def _long_table(sheet: Sheet) -> str:
    """A table with one line a row, however wide."""
    columns = [_aligned(cells, right=name in sheet.formats) for name, cells in _columns(sheet).items()]
    header, *rows = ("  ".join(row).rstrip() for row in zip(*columns, strict=True))
    return "\n".join([header, "-" * len(header), *rows, ""])


def _aligned(cells: list[str], *, right: bool) -> list[str]:
    from rich.cells import cell_len

    widths = [len(cell) if cell.isascii() else cell_len(cell) for cell in cells]
    widest = max(widths)
    gaps = [" " * (widest - width) for width in widths]
    return [gap + cell if right else cell + gap for cell, gap in zip(cells, gaps, strict=True)]


def _columns(sheet: Sheet) -> dict[str, list[str]]:
    """Each column's header and then its cells, on one line each. Names are whole, and other text is cut."""
    headers = short_names(sheet.table.column_names)
    columns = {}
    for name, cells in sheet.text_columns().items():
        if name not in sheet.formats:
            labels = short_names(cells, sys.maxsize if name in NAME_COLUMNS else _LONGEST_CELL)
            cells = [printable(labels[cell]) for cell in cells]
        columns[name] = [printable(headers[name]), *cells]
    return columns
