"""What each value in an outcome column means."""

from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np

from brierboard.dataset.outcomes import Outcome
from brierboard.errors import Answer, Doubt, InputError, Placeholder, refuse
from brierboard.plan import Plan
from brierboard.reading.numbers import MISSING
from brierboard.reading.table import Column, Table
from brierboard.text import fold_value, listed, quoted, quoted_list

PAIRS = (
    ("1", "0"), ("1", "-1"), ("true", "false"), ("yes", "no"), ("y", "n"), ("sí", "no"), ("si", "no"), ("t", "f"),
    ("verdadero", "falso"),
)  # fmt: skip
_VOID = frozenset(["void", "cancelled", "canceled", "annulled", "ambiguous", "anulado", "cancelado"])
_UNRESOLVED = MISSING | {"pending", "open", "unresolved", "pendiente", "abierto"}
_SI = ("sí", "si")  # typed with and without its accent, often in one column
_BOOLEANS = {"1": Outcome.YES, "true": Outcome.YES, "0": Outcome.NO, "false": Outcome.NO}
_MOST_BUTTONS = 6


def classes(values: Iterable[str]) -> set[str]:
    """The folded values that stand for something that happened."""
    return set(values) - _VOID - _UNRESOLVED


def class_spellings(columns: Iterable[Column]) -> list[str]:
    """The classes in outcome columns that have few values, as the files spell them."""
    return list({value: spelling(c, value) for c in columns for value in classes(c.few_values or ())}.values())


def holds_known_values(column: Column) -> bool:
    """Whether the column's classes all belong to one known pair, such as yes and no."""
    found = classes(column.few_values or ())
    return bool(found) and any(found <= set(pair) for pair in (*PAIRS, (*_SI, "no")))


def folded_values(column: Column) -> list[str]:
    """The column's distinct values, folded, in the order of its codes."""
    return [fold_value(value) for value in column.coded.values.to_pylist()]


def known_meanings(column: Column) -> np.ndarray:
    """Each row's `Outcome`, going only by the words that need no telling."""
    known = dict.fromkeys(_VOID, Outcome.VOID) | dict.fromkeys(_UNRESOLVED, Outcome.UNRESOLVED)
    known |= {no: Outcome.NO for _, no in PAIRS} | {yes: Outcome.YES for yes, _ in PAIRS}
    by_code = [known.get(value, Outcome.UNREADABLE) for value in folded_values(column)]
    return np.array(by_code, np.int8)[column.coded.codes]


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
    has_yes = Outcome.YES in meanings.values()
    has_no = Outcome.NO in meanings.values()
    if not rest:
        return meanings

    rest_is_void = has_no and plan.others == "void"
    if plan.yes and not has_yes and not rest_is_void:
        raise InputError(
            f"{_whose(table, column)} has no {quoted_list(plan.yes, last='or')} to mean YES. "
            f"It holds {_spellings(column, rest)}.",
            *_yes_answers(column, rest, Plan()),
        )
    if len(rest) == 1 and not plan.others:  # the user named one side, so the one value left is the other
        if has_yes and not has_no and plan.yes and not plan.no:
            return meanings | {rest[0]: Outcome.NO}
        if has_no and not has_yes and plan.no and not plan.yes:
            return meanings | {rest[0]: Outcome.YES}
    if plan.others and (has_yes or has_no):
        return meanings | dict.fromkeys(rest, Outcome[plan.others.upper()])

    if not (has_yes and has_no):
        seen = _first_unknown(table, column, rest, counts)
        _ask(table, column, f"{seen} Which means YES?", _unclear(column, rest, meanings, plan))
    # With 1, 0 and -1 even the pair is in doubt: 0 may be a draw.
    if "-1" in rest and meanings.get("1") == Outcome.YES and not plan.no:
        seen = _first_unknown(table, column, rest, counts)
        _ask(table, column, f"{seen} What does it mean?", stray_answers(column, rest, meanings, plan))
    return meanings | dict.fromkeys(rest, Outcome.UNREADABLE)


def _ask(table: Table, column: Column, text: str, answers: list[Answer]) -> None:
    refuse([Doubt("which-yes", "question", text, tuple(answers), file=table.name, columns=(column.name,))])


def _first_unknown(table: Table, column: Column, unknown: list[str], counts: Counter[str]) -> str:
    """Sentences that point to the first cell with an unknown value, and list what the column holds."""
    unknown_codes = np.flatnonzero(np.isin(folded_values(column), unknown))
    row = int(np.isin(column.coded.codes, unknown_codes).argmax())
    happened = classes(counts)
    held = [value for value, _ in counts.most_common() if value in happened]
    return (
        f"{table.where(row, column.name)}: {quoted(column.cell(row))} is no outcome value that we know. "
        f"The column holds {_spellings(column, held)}."
    )


def stray_answers(column: Column, strays: list[str], meanings: Mapping[str, Outcome], plan: Plan) -> list[Answer]:
    """The meanings to offer for values that are neither YES nor NO."""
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
    if not (plan.yes or plan.no) and set(rest) <= set(_BOOLEANS):  # as when one stacked file has each spelling
        return {value: _BOOLEANS[value] for value in rest}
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
    """The answers to offer while YES or NO has no value yet."""
    if plan.yes and Outcome.YES in meanings.values():
        spellings = [spelling(column, value) for value in rest[:3]]
        each = [Answer(f"{quoted(typed)} is NO", {"no": [*plan.no, typed]}) for typed in spellings]
        return [Answer("All other values are NO", {"others": "no"}), *each]
    paired = [value for value, meaning in meanings.items() if meaning <= Outcome.YES and not plan.no]
    answers = _yes_answers(column, paired + rest, plan)
    if paired and len(rest) <= 3:  # a file with one class, and a stray value
        typed = [spelling(column, value) for value in rest]
        label = f"{quoted_list(typed)} is void, and {quoted(paired[0])} {meanings[paired[0]].name}"
        answers.append(Answer(label, {"void": [*plan.void, *typed]}))
    if column.is_numeric and (len(rest) > 3 or column.holds_fractions):
        answers.append(Answer("It is an amount, and YES is over 0", {"yes_above": 0}))
        answers.append(Answer("YES is over another amount", typed={"yes_above": Placeholder("X")}))
    return answers


def _yes_answers(column: Column, values: list[str], plan: Plan) -> list[Answer]:
    """An answer for each value that could mean YES."""
    answers = []
    for value in values[:_MOST_BUTTONS]:
        typed = spelling(column, value)
        label = f"{quoted(typed)} is YES"
        changes: dict[str, object] = {"yes": [*plan.yes, typed]}
        if len(values) > 2:
            label += ", the rest NO"
            changes["others"] = "no"
        answers.append(Answer(label, changes))
    return answers


def _spellings(column: Column, values: list[str]) -> str:
    return listed([quoted(spelling(column, value)) for value in values[:8]], 8, total=len(values))


def _whose(table: Table, column: Column) -> str:
    return f"{table.name}: the outcome column {quoted(column.name)}"
