"""Doubts: all that we tell users is off, from a bad cell to a note, and the error that stops an evaluation."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Literal, Self

from brierboard.codes import QUESTIONS
from brierboard.common.text import listed

# An error needs a mended file or choice, and a question an answer: both stop the evaluation. The others are findings.
Severity = Literal["error", "question", "warning", "note"]


@dataclass(frozen=True)
class Placeholder:
    """In an answer: a value that the user has to supply, such as COLUMN."""

    name: str

    def __repr__(self) -> str:
        return self.name


class More(list[str]):
    """In an answer: values to add to those that a choice has, as a flag does when it is repeated."""


@dataclass(frozen=True)
class Answer:
    """A change to the plan: a button on the page, flags in the terminal, keywords in Python. None drops a choice."""

    label: str
    changes: Mapping[str, Any] = field(default_factory=dict)
    typed: Mapping[str, Any] | None = None  # what to type instead, where the changes are to one file's source

    @property
    def to_type(self) -> Mapping[str, Any]:
        return self.changes if self.typed is None else self.typed


@dataclass(frozen=True)
class Doubt:
    """What we saw, where, and what can be done about it. `codes.py` lists the codes."""

    code: str
    severity: Severity
    text: str
    answers: tuple[Answer, ...] = ()  # the likeliest first
    _: KW_ONLY
    choices: tuple[str, ...] = ()  # the plan keys or options that the text speaks of
    file: str | None = None
    columns: tuple[str, ...] = ()
    lines: tuple[int, ...] = ()  # the first few
    forecast: str | None = None
    forecasts: tuple[str, ...] = ()  # where it is said once for many
    examples: str = ""  # users' ids stand apart, so that a report for sharing can leave them out

    @property
    def message(self) -> str:
        return f"{self.text} {self.examples}".rstrip()

    def written(self, name: Callable[[str], str], spell: Callable[[Mapping[str, Any]], str]) -> str:
        """The message with a line for each answer, for someone who types. `name` and `spell` write the choices."""
        answers = [answer for answer in self.answers if answer.to_type]
        offered = {key for answer in answers for key in answer.to_type}
        others = [name(key) for key in self.choices if key not in offered]
        message = f"{self.message} See {listed(others, len(others))}." if others else self.message
        return "\n".join([message, *(f"  {answer.label}: {spell(answer.to_type)}" for answer in answers)])


def spelled_out(
    changes: Mapping[str, Any], name: Callable[[str], str], setting: Callable[[dict[str, Any]], str]
) -> str:
    """The choices to set, and then those to drop."""
    dropped = [name(key) for key, value in changes.items() if value is None or value in ([], ())]
    given = setting({key: value for key, value in changes.items() if value is not None and value not in ([], ())})
    return ", and ".join(filter(None, [given, f"drop {listed(dropped)}" if dropped else ""]))


def _keyword(key: str) -> str:
    return f"{key}="


def _as_keywords(changes: Mapping[str, Any]) -> str:
    return spelled_out(changes, _keyword, lambda given: ", ".join(f"{key}={value!r}" for key, value in given.items()))


class InputError(ValueError):
    """The files or the choices can't be evaluated as they are. The message says where, why and what to do."""

    code = "bad-input"

    def __init__(self, text: str, *answers: Answer, choices: Sequence[str] = ()) -> None:
        super().__init__(text)
        self.doubts: tuple[Doubt, ...] = (Doubt(self.code, "error", text, answers, choices=tuple(choices)),)

    @classmethod
    def of(cls, *doubts: Doubt) -> Self:
        error = cls(doubts[0].text)
        error.doubts = doubts
        return error

    @property
    def text(self) -> str:
        """The messages alone, which name no flag and no keyword."""
        return "\n\n".join(doubt.message for doubt in self.doubts)

    def has(self, *codes: str) -> bool:
        return any(doubt.code in codes for doubt in self.doubts)

    def __str__(self) -> str:
        return "\n\n".join(doubt.written(_keyword, _as_keywords) for doubt in self.doubts)


class TooManyToCompare(InputError):
    """The forecasts don't fit side by side, though they may have standings."""

    code = "too-many-forecasts"


class NothingToScore(InputError):
    """The files and the plan are sound, but no record counts."""

    code = "nothing-to-score"


def refuse(doubts: Iterable[Doubt]) -> None:
    """Raise all these doubts at once, if there are any."""
    if distinct := {doubt.text: doubt for doubt in doubts}:
        raise InputError.of(*distinct.values())


def open_doubts(doubts: Iterable[Doubt], accepted: Sequence[str]) -> list[Doubt]:
    """The errors, and the questions that nobody accepted. A question that can be accepted gains that answer."""
    found = []
    for doubt in doubts:
        if doubt.severity == "question" and doubt.code in QUESTIONS:
            as_read = Answer("It is as you read it", {"accept": More([doubt.code])})
            found += [] if doubt.code in accepted else [replace(doubt, answers=(*doubt.answers, as_read))]
        elif doubt.severity in ("error", "question"):
            found.append(doubt)
    return found


def as_finding(doubt: Doubt) -> Doubt:
    """Beside results, a question has been accepted, and is a warning."""
    return replace(doubt, severity="warning") if doubt.severity == "question" else doubt
