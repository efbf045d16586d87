"""What each value in an outcome column means."""

from collections import Counter
from collections.abc import Iterable, Mapping
from enum import IntEnum

import numpy as np

from brierboard.errors import Answer, InputError
from brierboard.plan import Plan
from brierboard.reading.numbers import MISSING
from brierboard.reading.table import Column, Table
from brierboard.text import fold_value, listed, quoted, quoted_list


class Outcome(IntEnum):
    NO = 0
    YES = 1
    VOID = 2
    UNRESOLVED = 3
    ABSENT = 4  # the id is not in the outcomes file
    UNREADABLE = 5


PAIRS = (
    ("1", "0"), ("1", "-1"), ("true", "false"), ("yes", "no"), ("y", "n"), ("sí", "no"), ("si", "no"), ("t", "f"),
    ("verdadero", "falso"),
)  # fmt: skip
_VOID = frozenset(["void", "cancelled", "canceled", "annulled", "ambiguous", "anulado", "cancelado"])
_UNRESOLVED = MISSING | {"pending", "open", "unresolved", "pendiente", "abierto"}
_SI = ("sí", "si")  # typed with and without its accent, often in one column
_MOST_BUTTONS = 6


def classes(values: Iterable[str]) -> set[str]:
    """The folded values that stand for something that happened."""
    return set(values) - _VOID - _UNRESOLVED


def holds_known_values(column: Column) -> bool:
    found = classes(column.few_values or ())
    return bool(found) and any(found <= set(pair) for pair in (*PAIRS, (*_SI, "no")))


def folded_values(column: Column) -> list[str]:
    """In the order of the column's codes."""
    return [fold_value(value) for value in column.coded.values.to_pylist()]


def value_counts(column: Column) -> Counter[str]:
    counts: Counter[str] = Counter()
    for value, count in zip(folded_values(column), np.bincount(column.coded.codes).tolist(), strict=True):
        counts[value] += count
    return counts


def stated_meanings(values: Iterable[str], plan: Plan) -> dict[str, Outcome]:
    """The meanings that the user gave, and those that need no pair: void and unresolved."""
    stated: dict[str, Outcome] = {}
    for meaning, named in ((Outcome.YES, plan.yes), (Outcome.NO, plan.no), (Outcome.VOID, plan.void)):
        for value in map(fold_value, named):
            if stated.setdefault(value, meaning) != meaning:
                raise InputError(
                    f"{quoted(value)} is named as both {stated[value].name} and {meaning.name}. Choose one."
                )
    unresolved = _UNRESOLVED | set(map(fold_value, plan.na))
    known = dict.fromkeys(_VOID, Outcome.VOID) | dict.fromkeys(unresolved, Outcome.UNRESOLVED) | stated
    return {value: known[value] for value in values if value in known}


def interpret(table: Table, column: Column, plan: Plan, labels: Iterable[str] = ()) -> dict[str, Outcome]:
    """A meaning for each folded value, and for the predicted `labels`. Raises where YES and NO are not clear.

    A stray value beside a clear pair is only UNREADABLE here, because a filter may yet remove its record.
    """
    counts = value_counts(column)
    counts.update(dict.fromkeys(labels, 0))
    meanings = stated_meanings(counts, plan)
    rest = [value for value, _ in counts.most_common() if value not in meanings]
    meanings |= _by_known_pair(rest, meanings, counts, plan)
    rest = [value for value in rest if value not in meanings]
    has_yes, has_no = Outcome.YES in meanings.values(), Outcome.NO in meanings.values()
    if plan.yes and not has_yes and rest and not (has_no and plan.others == "void"):
        raise InputError(
            f"{_whose(table, column)} has no {quoted_list(plan.yes, last='or')} to mean YES. "
            f"It holds {_spellings(column, rest)}.",
            *_yes_answers(column, rest, Plan()),
        )
    if (
        len(rest) == 1
        and has_yes != has_no
        and not plan.others
        and (not plan.no and plan.yes if has_yes else plan.no and not plan.yes)
    ):
        return meanings | {rest[0]: Outcome.NO if has_yes else Outcome.YES}
    if plan.others and (has_yes or has_no):
        return meanings | dict.fromkeys(rest, Outcome[plan.others.upper()])
    # With 1, 0 and -1 even the pair is in doubt: 0 may be a draw.
    if rest and (not (has_yes and has_no) or ("-1" in rest and meanings.get("1") == Outcome.YES and not plan.no)):
        row = int(np.isin(column.coded.codes, np.flatnonzero(np.isin(folded_values(column), rest))).argmax())
        known = classes(counts)
        held = [value for value, _ in counts.most_common() if value in known]
        raise InputError(
            f"{table.where(row, column.name)}: {quoted(column.cell(row))} is no outcome value that we know. "
            f"The column holds {_spellings(column, held)}. "
            + ("What does it mean?" if has_yes and has_no else "Which means YES?"),
            *(
                stray_answers(column, rest, meanings, plan)
                if has_yes and has_no
                else _unclear(column, rest, meanings, plan)
            ),
        )
    return meanings | dict.fromkeys(rest, Outcome.UNREADABLE)


def stray_answers(column: Column, strays: list[str], meanings: Mapping[str, Outcome], plan: Plan) -> list[Answer]:
    if len(strays) > 3:
        return [
            Answer("All other values are void", {"others": "void"}),
            Answer("All other values are NO", {"others": "no"}),
        ]
    typed = [spelling(column, value) for value in strays]
    yes = plan.yes or [spelling(column, value) for value, meaning in meanings.items() if meaning == Outcome.YES]
    these = quoted_list(typed) + (" is" if len(typed) == 1 else " are")
    return [
        Answer(f"{these} void", {"void": [*plan.void, *typed]}),
        Answer(f"{these} NO", {"no": [*plan.no, *typed]}),
        Answer(f"{these} YES", {"yes": [*yes, *typed]}),
    ]


def spelling(column: Column, value: str) -> str:
    """A folded value as the file has it."""
    return next((cell for cell in column.coded.values[:1000].to_pylist() if fold_value(cell) == value), value)


def _by_known_pair(
    rest: list[str], stated: Mapping[str, Outcome], counts: Counter[str], plan: Plan
) -> dict[str, Outcome]:
    """The known pair that fits the most rows and goes against nothing that the user said."""
    named_yes = set(map(fold_value, plan.yes))
    pairs = [
        (yes, no)
        for yes, no in PAIRS
        if (not named_yes or yes in named_yes)
        and stated.get(yes) != Outcome.NO
        and stated.get(no) != Outcome.YES
        and (yes in rest or no in rest)
    ]
    if not pairs:
        return {}
    yes, no = max(pairs, key=lambda pair: counts[pair[0]] + counts[pair[1]])
    if no == "-1" and "0" in rest:
        no = "0"
    found = dict.fromkeys(_SI if yes in _SI else [yes], Outcome.YES) | {no: Outcome.NO}
    return {value: meaning for value, meaning in found.items() if value in rest}


def _unclear(column: Column, rest: list[str], meanings: Mapping[str, Outcome], plan: Plan) -> list[Answer]:
    if plan.yes and Outcome.YES in meanings.values():
        each = [
            Answer(f"{quoted(spelling(column, v))} is NO", {"no": [*plan.no, spelling(column, v)]}) for v in rest[:3]
        ]
        return [Answer("All other values are NO", {"others": "no"}), *each]
    paired = [value for value, meaning in meanings.items() if meaning <= Outcome.YES and not plan.no]
    answers = _yes_answers(column, paired + rest, plan)
    if paired and len(rest) <= 3:  # a file with one class, and a stray value
        known = "yes" if meanings[paired[0]] == Outcome.YES else "no"
        typed = [spelling(column, value) for value in rest]
        answers.append(
            Answer(
                f"{quoted_list(typed)} is void, and {quoted(paired[0])} {known.upper()}", {"void": [*plan.void, *typed]}
            )
        )
    return answers


def _yes_answers(column: Column, values: list[str], plan: Plan) -> list[Answer]:
    against_rest = {"others": "no"} if len(values) > 2 else {}
    return [
        Answer(
            f"{quoted(typed)} is YES" + (", the rest NO" if against_rest else ""),
            {"yes": [*plan.yes, typed], **against_rest},
        )
        for typed in (spelling(column, value) for value in values[:_MOST_BUTTONS])
    ]


def _spellings(column: Column, values: list[str]) -> str:
    return listed([quoted(spelling(column, value)) for value in values[:8]], 8, total=len(values))


def _whose(table: Table, column: Column) -> str:
    return f"{table.name}: the outcome column {quoted(column.name)}"
