"""What each value in an outcome column means."""

from collections.abc import Iterable, Mapping

import numpy as np

from brierboard.common.text import fold_value, quoted, quoted_list
from brierboard.dataset.outcomes import Outcome
from brierboard.errors import Answer, InputError, Placeholder
from brierboard.intake.schema.model import Words
from brierboard.reading.table import Column
from brierboard.reading.values.numbers import MISSING

PAIRS = (
    ("1", "0"), ("1", "-1"), ("true", "false"), ("yes", "no"), ("y", "n"), ("sí", "no"), ("si", "no"), ("t", "f"),
    ("verdadero", "falso"),
)  # fmt: skip
_VOID = frozenset(["void", "cancelled", "canceled", "annulled", "ambiguous", "anulado", "cancelado"])
OPEN = MISSING | {"pending", "open", "unresolved", "pendiente", "abierto"}
SI = ("sí", "si")  # typed with and without its accent, often in one column
MOST_STRAYS = 3  # values that are neither YES nor NO, each of which can be given a meaning
AS_AMOUNTS = (
    Answer("It is an amount, and YES is over 0", {"yes_above": 0}),
    Answer("YES is over another amount", typed={"yes_above": Placeholder("X")}),
)


def classes(values: Iterable[str]) -> set[str]:
    """The folded values that stand for something that happened."""
    return set(values) - _VOID - OPEN


def holds_known_values(column: Column) -> bool:
    """Whether the column's classes all belong to one known pair, such as yes and no."""
    found = classes(column.few_values or ())
    return bool(found) and any(found <= set(pair) for pair in (*PAIRS, (*SI, "no")))


def folded_values(column: Column) -> list[str]:
    """The column's distinct values, folded, in the order of its codes."""
    return [fold_value(value) for value in column.coded.values.to_pylist()]


def known_meanings(column: Column) -> np.ndarray:
    """Each row's `Outcome`, going only by the words that need no telling."""
    known = dict.fromkeys(_VOID, Outcome.VOID) | dict.fromkeys(OPEN, Outcome.UNRESOLVED)
    known |= {no: Outcome.NO for _, no in PAIRS} | {yes: Outcome.YES for yes, _ in PAIRS}
    by_code = [known.get(value, Outcome.UNREADABLE) for value in folded_values(column)]
    return np.array(by_code, np.int8)[column.coded.codes]


def stated_meanings(values: Iterable[str], words: Words) -> dict[str, Outcome]:
    """The meanings that the user gave, and those that need no pair: void and unresolved."""
    stated: dict[str, Outcome] = {}
    no = (*words.no, *(words.competing or ()))
    for meaning, named in ((Outcome.YES, words.yes), (Outcome.NO, no), (Outcome.VOID, words.void)):
        for value in map(fold_value, named):
            if stated.setdefault(value, meaning) != meaning:
                raise InputError(
                    f"{quoted(value)} is named as both {stated[value].name} and {meaning.name}. Choose one."
                )
    unresolved = OPEN | set(map(fold_value, words.na))
    known = dict.fromkeys(_VOID, Outcome.VOID) | dict.fromkeys(unresolved, Outcome.UNRESOLVED) | stated
    return {value: known[value] for value in values if value in known}


def stray_answers(column: Column, strays: list[str], meanings: Mapping[str, Outcome], words: Words) -> list[Answer]:
    """The meanings to offer for values that are neither YES nor NO."""
    if len(strays) > MOST_STRAYS:
        return [
            *(AS_AMOUNTS if column.is_numeric else ()),
            Answer("All other values are void", {"others": "void"}),
            Answer("All other values are NO", {"others": "no"}),
        ]
    typed = [spelling(column, value) for value in strays]
    yes = words.yes or [spelling(column, value) for value, meaning in meanings.items() if meaning == Outcome.YES]
    these = quoted_list(typed) + (" is" if len(typed) == 1 else " are")
    competing = Answer(f"{these} a competing event", {"competing": [*(words.competing or ()), *typed]})
    return [
        *([] if words.competing is None else [competing]),
        Answer(f"{these} void", {"void": [*words.void, *typed]}),
        Answer(f"{these} NO", {"no": [*words.no, *typed]}),
        Answer(f"{these} YES", {"yes": [*yes, *typed]}),
    ]


def spelling(column: Column, value: str) -> str:
    """A folded value as the file has it."""
    return next((cell for cell in column.coded.values[:1000].to_pylist() if fold_value(cell) == value), value)
