"""The likeliest reading of files that raise doubts: the first answer to each, until none is left."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from brierboard.errors import Answer, Doubt, InputError, More
from brierboard.plan import Plan, Source

_MOST_ROUNDS = 12
_A_PATTERN = 3  # bad cells
_LAST_RESORTS = {"skip_invalid", "accept"}  # leaving records out, and waving a doubt through, are never proposed
_OF_ONE_FILE = {"na", "date_order", "normalise"}


@dataclass(frozen=True)
class Likeliest:
    """Some doubts, each with the answer that we propose, and the choices that these answers lead to."""

    choices: Plan
    proposed: tuple[tuple[Doubt, Answer], ...]
    unsettled: tuple[Doubt, ...]  # those that are left, for which we have nothing to propose

    @property
    def doubts(self) -> tuple[Doubt, ...]:
        return (*(doubt for doubt, _ in self.proposed), *self.unsettled)


def likeliest(choices: Plan, doubts: Sequence[Doubt], evaluate: Callable[[Plan], object]) -> Likeliest:
    """`doubts` are those that `evaluate` raised for `choices`."""
    proposed: list[tuple[Doubt, Answer]] = []
    for _ in range(_MOST_ROUNDS):
        settled = {doubt.text for doubt, _ in proposed}
        followed = [(doubt, answer) for doubt in doubts if doubt.text not in settled and (answer := proposal(doubt))]
        if not followed:
            break
        for doubt, answer in _compatible(followed):
            choices = answered(choices, doubt, answer)
            proposed.append((doubt, answer))
        try:
            evaluate(choices)
            doubts = ()
        except InputError as error:
            doubts = error.doubts
    return Likeliest(choices, tuple(proposed), tuple(doubts))


def proposal(doubt: Doubt) -> Answer | None:
    """The first answer to a question, or to bad cells that are too many to be slips."""
    if not doubt.answers or not (doubt.severity == "question" or len(doubt.lines) >= _A_PATTERN):
        return None
    first = doubt.answers[0]
    return first if first.changes and _LAST_RESORTS.isdisjoint(first.changes) else None


def _compatible(followed: Sequence[tuple[Doubt, Answer]]) -> list[tuple[Doubt, Answer]]:
    """Without the answers that would undo an earlier one. Their doubts come again, if they remain."""
    taken: dict[str, object] = {}
    kept = []
    for doubt, answer in followed:
        replacing = {key: value for key, value in answer.changes.items() if not isinstance(value, More)}
        if all(taken.setdefault(key, value) == value for key, value in replacing.items()):
            kept.append((doubt, answer))
    return kept


def answered(choices: Plan, doubt: Doubt, answer: Answer) -> Plan:
    """The choices with this answer. Where files have choices of their own, one about a file's cells stays with it."""
    source = next((source for source in choices.sources if source.file == doubt.file), None)
    own = {key: value for key, value in answer.changes.items() if source and key in _OF_ONE_FILE}
    changed = choices.changed(**{key: value for key, value in answer.changes.items() if key not in own})
    if source is None or not own:
        return changed
    edited = Source(**source.model_dump() | {key: _added(getattr(source, key), value) for key, value in own.items()})
    return changed.changed(sources=[edited if each == source else each for each in changed.sources])


def _added(old: Any, new: Any) -> Any:
    return (*old, *new) if isinstance(new, More) else new
