"""A table as a file for a paper. Users' text stays text in each format."""

import re
from collections.abc import Iterable, Sequence

from brierboard.text import printable
from brierboard.views.sheet import Sheet

_MARKDOWN_MARKUP = re.compile(r"[\\`*_\[\]|~$#!^{}@]|:(?! )|(?<=www)\.", re.IGNORECASE)
_HTML_MARKUP = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_LATEX_MARKUP = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\textquotedbl{}",
        "·": r"\textperiodcentered{}",
        "≥": r"$\geq$",
        "≤": r"$\leq$",
        # At the start of a row, these would be read as options of the line break before it.
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
    }
)


def as_markdown(sheet: Sheet, note: str) -> str:
    """A pipe table, with a note under it."""
    rule = ["---:" if name in sheet.formats else ":---" for name in sheet.table.column_names]
    header = _markdown_row(map(markdown_text, sheet.table.column_names))
    rows = [_markdown_row(map(markdown_text, row)) for row in sheet.text_rows()]
    return "\n".join([header, _markdown_row(rule), *rows, "", markdown_text(note), ""])


def _markdown_row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def markdown_text(text: str) -> str:
    """One line in which Markdown finds no cell border, link, emphasis or HTML."""
    return _MARKDOWN_MARKUP.sub(r"\\\g<0>", _one_line(text)).translate(_HTML_MARKUP)


def as_latex(sheet: Sheet, note: str) -> str:
    """A table that needs no package, with the note as its caption."""
    names = sheet.table.column_names
    is_figure = [name in sheet.formats for name in names]
    alignment = "".join("r" if figure else "l" for figure in is_figure)
    lines = [
        r"\begin{table}",
        r"\centering\footnotesize\setlength{\tabcolsep}{3pt}",
        rf"\caption{{{latex_text(note)}}}",
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\hline",
        _latex_row(map(latex_text, names)),
        r"\hline",
        *(line for row in sheet.text_rows() for line in _latex_lines(row, is_figure)),
        r"\hline",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _latex_lines(row: Sequence[str], is_figure: Sequence[bool]) -> list[str]:
    """A row's figures and, on a line under them, their bracketed intervals: side by side they would not fit a page."""
    upper = []
    lower = []
    for cell, figure in zip(row, is_figure, strict=True):
        if figure:
            value, bracket, interval = latex_text(cell).replace("-", "$-$").partition(" (")
            upper.append(value)
            lower.append(bracket.strip() + interval)
        else:
            upper.append(latex_text(cell))
            lower.append("")
    return [_latex_row(upper), _latex_row(lower)] if any(lower) else [_latex_row(upper)]


def _latex_row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def latex_text(text: str) -> str:
    """One line that LaTeX prints as it is."""
    escaped = _one_line(text).translate(_LATEX_MARKUP)
    return re.sub(r"([-',])(?=\1)", r"\1{}", escaped)  # two of these would be joined into a dash or a quotation mark


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))
