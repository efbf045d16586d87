"""What we tell users: questions that stop an evaluation, and findings that accompany one."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from brierboard.text import as_flags


@dataclass(frozen=True)
class Answer:
    """A change to the plan: a button on the page, a flag on the command line."""

    label: str
    changes: Mapping[str, Any] = field(default_factory=dict)
    typed: str | None = None  # the flags to name, where they are not simply the changes

    @property
    def flags(self) -> str:
        return as_flags(self.changes) if self.typed is None else self.typed


@dataclass(frozen=True)
class Question:
    """Something that can't be read or guessed safely, with the answers that would settle it."""

    text: str
    answers: tuple[Answer, ...] = ()

    def __str__(self) -> str:
        return "\n".join([self.text, *(f"  {answer.label}: {answer.flags}" for answer in self.answers if answer.flags)])


class InputError(ValueError):
    """The files or the choices can't be evaluated as they are. The message says where, why and what to do."""

    def __init__(self, text: str, *answers: Answer) -> None:
        super().__init__(text)
        self.questions: tuple[Question, ...] = (Question(text, answers),)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.questions))


class JoinError(InputError):
    """The files don't belong together."""


class TooManyToCompare(InputError):
    """The forecasts don't fit side by side, though they may have standings."""


class NothingToScore(InputError):
    """The files and the plan are sound, but no record counts."""


def refuse(questions: Iterable[Question]) -> None:
    """Raise all open questions at once, if there are any."""
    if distinct := tuple({question.text: question for question in questions}.values()):
        error = InputError(distinct[0].text)
        error.questions = distinct
        raise error


@dataclass(frozen=True)
class Finding:
    """What we saw, and what to do about it."""

    code: str
    level: Literal["warning", "note"]
    summary: str
    forecast: str | None = None
    remedies: tuple[Answer, ...] = ()
    examples: str = ""  # users' ids stand apart, so that a report for sharing can leave them out
    about: tuple[str, ...] = ()  # the forecasts, where it is said once for many

    @property
    def message(self) -> str:
        return f"{self.summary} {self.examples}".rstrip()
