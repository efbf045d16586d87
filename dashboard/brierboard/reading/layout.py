"""What the user has said about where a file's table lies: its sheet and its header line."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from brierboard.errors import Answer, Doubt, InputError
from brierboard.reading.table import Table


def layout_error(file: str, text: str, *answers: Answer) -> InputError:
    """The question about a sound file whose sheet or header line has to be chosen. It may be a member of a zip."""
    return InputError.of(Doubt("which-table", "question", text, answers, file=file))


@dataclass(frozen=True)
class EarlierHeader:
    """The header line of a file that a plan was made for, and the columns that the plan found on it."""

    line: int
    columns: tuple[str, ...]


@dataclass(frozen=True)
class Layout:
    """The choices that apply to one file, and to its members if it is a zip."""

    sheet: str | None = None
    header_line: int | None = None  # for every table
    header_lines: tuple[tuple[str, int | None], ...] = ()  # by the name of the file or member
    earlier: tuple[EarlierHeader, ...] = ()  # for tables that are not named

    def read_at_header(self, name: str, read: Callable[[int | None], Table]) -> Table:
        """Call `read` with the header line that applies to `name`, or with None to have it found."""
        named = dict(self.header_lines)
        try:
            if self.header_line or name in named:
                return read(self.header_line or named[name])
            return self._like_earlier(read) or read(None)
        except InputError as error:
            question = error.doubts[0]
            if any("header_line" in answer.changes for answer in question.answers):
                raise InputError.of(replace(question, code="which-table", file=name)) from None
            raise

    def _like_earlier(self, read: Callable[[int | None], Table]) -> Table | None:
        """The table, if an earlier file's header line gives it that file's columns."""
        for header in self.earlier:
            try:
                table = read(header.line)
            except InputError:
                continue
            if all(map(table.find, header.columns)):
                return table
        return None
