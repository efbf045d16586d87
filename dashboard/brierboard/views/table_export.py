"""A table as a file for a paper. Users' text stays text in each format."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import filterfalse

from brierboard.common.text import printable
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
        "`": r"\texttt{\char18}",
        '"': r"\texttt{\char34}",  # the default text font has no straight quotes
        "·": r"$\cdot$",
        "≥": r"$\geq$",
        "≤": r"$\leq$",
        # At the start of a row, these would be read as options of the line break before it.
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
    }
)
_PDFLATEX_SIGNS = "ßæÆøØœŒłŁı¡¿–—‘’“”…°±µ×£€§"
# For a plain article, in lines and letters of the table's size.
_PAGE_LINES = 52
_ROW_LINES = 3.5
_LINE_LETTERS = 65
_CAPTION_LETTERS = 50
_LONGEST_WORD = 30
_NARROWEST = 12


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


def as_latex(sheet: Sheet, note: str, beside_name: Sequence[str] = ()) -> str:
    """A table that needs no package and is as wide as the text, with the note as its caption.

    Each row's names, and its figures under the headings `beside_name`, stand on a line above its other figures.
    A table that is longer than a page continues on the next.
    """
    cells = sheet.text_columns()
    figures = {name: cells[name] for name in cells if name in sheet.formats and name not in beside_name}
    rows = []
    for row in zip(*cells.values(), strict=True):
        named = dict(zip(cells, row, strict=True))
        label = ", ".join(cell for name, cell in named.items() if name not in sheet.formats)
        counts = ", ".join(f"{name}: {cell}" for name, cell in named.items() if name in beside_name)
        rows.append((label, counts, [named[name] for name in figures]))
    pages: list[list[str]] = [[]]
    used = len(note) / _CAPTION_LETTERS
    for label, counts, values in rows:
        height = _ROW_LINES + (len(label) + len(counts)) // _LINE_LETTERS
        if (used := used + height) > _PAGE_LINES and pages[-1]:
            pages.append([])
            used = height
        pages[-1] += _latex_lines(label, counts, values)
    captions = [rf"\caption{{{latex_text(note)}}}", *[r"Table~\thetable, continued.\par"] * (len(pages) - 1)]
    body = "\\clearpage\n".join(map(partial(_latex_table, figures), captions, pages))
    if beyond := "".join(sorted(set(filterfalse(_pdflatex_sets, body)))):
        return f"% Compile with lualatex or xelatex, and a font that has these letters. pdflatex lacks {beyond}\n{body}"
    return body


def _latex_table(figures: Mapping[str, Sequence[str]], caption: str, rows: Sequence[str]) -> str:
    """The columns share the width by their longest interval, which wraps if it has to."""
    widths = [max(_NARROWEST, *(len(cell.partition(" ")[2]) for cell in cells)) for cells in figures.values()]
    columns = "".join(rf"p{{\dimexpr\linewidth*{width}/{sum(widths)}-1pt\relax}}" for width in widths)
    lines = [
        r"\begin{table}",
        r"\centering\footnotesize\setlength{\tabcolsep}{0pt}",
        caption,
        rf"\smallskip\begin{{tabular}}{{{columns}}}",
        r"\hline",
        _latex_row(map(latex_text, figures)),
        r"\hline",
        *rows,
        r"\hline",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _latex_lines(label: str, counts: str, figures: Sequence[str]) -> list[str]:
    """A row's names and counts, and under them its figures, each above its bracketed interval."""
    heading = rf"\raggedright\textbf{{{latex_text(label)}}}\quad {latex_text(counts)}"
    cells = (latex_text(cell).replace("-", "$-$").replace(" (", r"\par(") for cell in figures)
    span = rf"\multicolumn{{{len(figures)}}}{{p{{0.98\linewidth}}}}{{{heading}}} \\"
    return [r"\noalign{\smallskip}", span, _latex_row(cells)]


def _latex_row(cells: Iterable[str]) -> str:
    return " & ".join(rf"\centering {cell}" for cell in cells) + r" \tabularnewline"


def latex_text(text: str) -> str:
    """One line that LaTeX prints as it is. A word that might not fit a line can break anywhere."""
    words = [
        (r"\hspace{0pt}" if len(word) > _LONGEST_WORD else "").join(letter.translate(_LATEX_MARKUP) for letter in word)
        for word in _one_line(text).split(" ")
    ]
    return re.sub(r"([-',])(?=\1)", r"\1{}", " ".join(words))  # two would be joined into a dash or a quotation mark


def _pdflatex_sets(letter: str) -> bool:
    """Whether it needs no package, nor another font encoding."""
    parts = unicodedata.normalize("NFD", letter)
    return letter in _PDFLATEX_SIGNS or (letter < "\u0180" and parts[0].isascii() and "\u0328" not in parts)


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))
