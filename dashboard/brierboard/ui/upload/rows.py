"""What the column sheet lists: its sections, their rows, and the row that each question belongs to."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from brierboard.common.text import find_name
from brierboard.errors import Answer, Doubt
from brierboard.intake.schema.binding import BoundFile
from brierboard.intake.schema.class_headers import sets_spelling
from brierboard.intake.schema.hints import column_names
from brierboard.intake.schema.model import ForecastSchema
from brierboard.loading.pipeline import Reading
from brierboard.plan.roles import COLUMN_ROLES
from brierboard.workspace.attempt import Attempt
from brierboard.workspace.proposal import Proposal
from brierboard.workspace.sheet_edits import OF_NO

UNUSED = ("", "ignore")
_MOST_SECTIONS = 4
_LONGEST_UNUSED_RUN = 3
_MOST_FORECASTS = 12


@dataclass(frozen=True)
class Row:
    """One column, a set with a column for each class, or a run of columns that is folded away."""

    columns: tuple[str, ...]
    roles: tuple[str, ...]  # a column of dates may have several; with none, there is a blank
    forecast: ForecastSchema | None = None
    is_run: bool = False

    @property
    def role(self) -> str:
        return self.roles[0]


@dataclass(frozen=True, eq=False)
class Question:
    """A doubt, the answer that the sheet follows, and the other doubts that offer just the same answers."""

    doubt: Doubt
    answer: Answer | None
    alike: list[Doubt]


def questions(proposal: Proposal) -> list[Question]:
    """What many like files each raise is asked once."""
    found: dict[object, Question] = {}
    for doubt, answer in proposal.questions:
        key = (doubt.code, doubt.columns, repr(doubt.answers), repr(answer)) if doubt.answers else doubt.text
        if key in found:
            found[key].alike.append(doubt)
        else:
            found[key] = Question(doubt, answer, [])
    return list(found.values())


def sections(reading: Reading) -> list[list[BoundFile]]:
    """Each file by itself or, where there are many, with those that have the same columns in the same roles."""
    files = reading.detection.files
    if len(files) <= _MOST_SECTIONS:
        return [[file] for file in files]
    alike: dict[object, list[BoundFile]] = {}
    for file in files:
        alike.setdefault((frozenset(file.table.columns), *file.schema.roles.items()), []).append(file)
    return list(alike.values())


def rows(file: BoundFile, attempt: Attempt, in_sight: Collection[str]) -> list[Row]:
    """A file's rows, in the order of its columns. Those in `in_sight` are never folded away."""
    unfolded = list(_unfolded(file, attempt))
    beyond = set([row for row in unfolded if row.forecast][_MOST_FORECASTS:])

    def fold_of(row: Row) -> str | None:
        is_plain = row.role in UNUSED or row in beyond
        return row.role if is_plain and not any(name in in_sight for name in row.columns) else None

    found = []
    for role, group in groupby(unfolded, key=fold_of):
        run = list(group)
        if role is None or len(run) <= _LONGEST_UNUSED_RUN:
            found += run
        else:
            found.append(Row(tuple(name for row in run for name in row.columns), (role,), is_run=True))
    return found


def _unfolded(file: BoundFile, attempt: Attempt) -> Iterator[Row]:
    choices = attempt.work.choices
    weight = attempt.analysis.plan.weight if attempt.analysis else choices.weight  # a ledger brings its own
    forecasts = {name: each for each in file.schema.forecasts for name in each.columns}
    keys = {each.key for each in attempt.reading.schema.classes} if attempt.reading else set()
    sets = [each.columns for each in file.schema.forecasts] + [tuple(file.names("outcome"))]
    spare = [each.columns.values() for each in sets_spelling(file.free(), keys) if len(each.columns) == len(keys)]
    sets += [tuple(column.name for column in columns) for columns in spare]
    set_with = {name: columns for columns in sets for name in columns}
    for columns in dict.fromkeys(set_with.get(name, (name,)) for name in file.table.columns):
        first = columns[0]
        forecast = forecasts.get(first)
        roles = [role for role in COLUMN_ROLES if first in file.schema.roles.get(role, ())]
        if forecast and forecast.of == "no":
            roles = [OF_NO]
        elif not roles and find_name(first, [weight or ""]):
            roles = ["weight"]
        elif not roles and find_name(first, [choices.follow_up or ""]):
            roles = ["follow_up"]
        yield Row(columns, tuple(roles) or ("ignore" if find_name(first, choices.ignore) else "",), forecast)


def doubted_columns(doubt: Doubt, files: Sequence[BoundFile]) -> list[str]:
    """The columns of these like files that a doubt is about. It has none if it is about the files as a whole."""
    names = {name for file in files for name in (file.schema.name, *file.schema.parts)}
    if doubt.file not in (None, *names):
        return []
    own = [each.columns[0] for file in files for each in file.schema.forecasts if each.name == doubt.forecast]
    return [column.name for column in map(files[0].table.find, doubt.columns or own or _given_a_role(doubt)) if column]


def _given_a_role(doubt: Doubt) -> list[str]:
    """The column that a doubt's first answer is about, if it names just one."""
    changes = doubt.answers[0].changes if doubt.answers and doubt.code != "cannot-join" else {}
    named = [name for role in COLUMN_ROLES for name in column_names(changes.get(role))]
    return named if len(named) == 1 else []
