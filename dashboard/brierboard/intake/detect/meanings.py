"""What YES means: the form of the outcome, and the meaning of each of its values."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from brierboard.common.text import fold_value, listed, quoted, quoted_list
from brierboard.dataset.outcomes import Outcome
from brierboard.errors import Answer, Doubt, InputError, refuse
from brierboard.intake.cells.outcomes import (
    AS_AMOUNTS,
    MOST_STRAYS,
    PAIRS,
    SI,
    classes,
    folded_values,
    holds_known_values,
    spelling,
    stated_meanings,
    stray_answers,
)
from brierboard.intake.detect.draft import Draft, Proposal
from brierboard.intake.schema.model import Words
from brierboard.plan.model import Plan
from brierboard.reading.table import Column, Table

_BOOLEANS = {"1": Outcome.YES, "true": Outcome.YES, "0": Outcome.NO, "false": Outcome.NO}
_MOST_BUTTONS = 6


def detect_form(proposal: Proposal) -> Proposal:
    """Whether the outcome is YES or NO, an amount, a class, or whether a predicted label was right."""
    plan = proposal.plan
    if proposal.classes or proposal.columns("option"):
        return replace(proposal, form="classes", yes_classes=_yes_classes(proposal))
    if plan.yes_above is not None:
        if plan.yes or plan.no or proposal.columns("predicted"):
            raise InputError(
                "With an amount as the outcome, no value is YES or NO by name, and no label is predicted.",
                Answer("Go by the amount", {"yes": None, "no": None, "predicted": ""}),
                choices=["yes_above"],
            )
        return replace(proposal, form="amount")
    true_classes = _classes(proposal, "outcome")
    label_classes = _classes(proposal, "predicted")
    if (
        label_classes
        and true_classes
        and label_classes.isdisjoint(true_classes)
        and len(label_classes | true_classes) > 2
    ):
        draft = next(draft for draft in proposal.drafts if draft.get("predicted"))
        column = draft.get("predicted")[0]
        raise InputError(
            f"{draft.table.name}: the predicted labels in {quoted(column.name)} "
            f"({_spellings(column, sorted(label_classes))}) share no value with the "
            f"outcomes ({quoted_list(sorted(true_classes))}). Write both with the same names."
        )
    if proposal.columns("predicted") and (plan.own_outcomes or _has_many_classes(true_classes, label_classes, plan)):
        return replace(proposal, form="right-or-wrong")
    unseen = label_classes if len(true_classes) < 2 else set()
    return proposal.each(lambda draft: replace(draft, meanings=_meanings(draft, unseen)))


def _yes_classes(proposal: Proposal) -> tuple[str, ...]:
    """Two class columns are always YES and NO. Of more, none is unless the plan says so."""
    plan = proposal.plan
    names = {fold_value(each.value): each.value for each in proposal.classes}
    if plan.yes or plan.no or plan.top_choice or len(names) != 2 or proposal.columns("option"):
        return plan.yes
    if pair := next((pair for pair in PAIRS if set(pair) == set(names)), None):
        return (names[pair[0]],)
    answers = tuple(Answer(f"{quoted(name)} is YES", {"yes": [name]}) for name in names.values())
    text = f"There are two classes, {quoted_list(list(names.values()))}. Which means YES?"
    raise InputError.of(Doubt("which-yes", "question", text, answers))


def _classes(proposal: Proposal, role: str) -> set[str]:
    """The folded values in this role that are neither void nor unresolved."""
    found = set()
    for draft in proposal.drafts:
        values = {value for column in draft.get(role) for value in folded_values(column)}
        stated = stated_meanings(values, draft.words)
        found |= {value for value in values if stated.get(value, Outcome.YES) <= Outcome.YES}
    return found


def _has_many_classes(true_classes: set[str], label_classes: set[str], plan: Plan) -> bool:
    """Whether there are over two classes. A third label beside two clear outcomes is only a bad cell."""
    if len(true_classes) > 2 and plan.yes:
        raise InputError(
            f"The outcomes have {len(true_classes)} classes ({quoted_list(sorted(true_classes))}), so confidence in a "
            f"predicted label does not tell the probability of {quoted_list(plan.yes, last='or')}. "
            "Use that class's own probability column, or score whether the prediction was right.",
            Answer("Score whether the prediction was right", dict.fromkeys(["yes", "no", "others"])),
        )
    is_pair = bool(plan.yes or plan.no) or true_classes in ({"0", "1"}, {"yes", "no"}, {"true", "false"})
    return len(true_classes) > 2 or (len(true_classes | label_classes) > 2 and not is_pair)


def _meanings(draft: Draft, unseen: Iterable[str]) -> dict[str, Outcome]:
    """Each part of a stack may have its own pair of words. `unseen` are values that may come, and have not."""
    if draft.preset and draft.preset.yes_or_no:
        unseen = {"yes", "no"}  # even where only one has come up, beside other kinds of question
    meanings: dict[str, Outcome] = {}
    for column in draft.get("outcome"):
        pieces = [piece for part in draft.table.parts if (piece := part.find(column.name))]
        is_known = pieces and all(map(holds_known_values, pieces)) and not (draft.words.yes or draft.words.no)
        for table, own in zip(draft.table.parts, pieces, strict=True) if is_known else [(draft.table, column)]:
            meanings |= interpret(table, own, draft.words, unseen, _likeliest_yes(draft, column))
    return meanings


def _likeliest_yes(draft: Draft, outcome: Column) -> str | None:
    """Of two unknown values, the one that the first forecast runs higher on. It is only offered first."""
    forecast = next((each for each in draft.get("forecast") if each.is_numeric), None)
    if forecast is None or len(outcome.few_values or ()) != 2 or holds_known_values(outcome):
        return None
    p = forecast.numbers.values
    codes = outcome.coded.codes[~np.isnan(p)]
    means = np.bincount(codes, p[~np.isnan(p)], 1) / np.bincount(codes, minlength=1).clip(1)
    return folded_values(outcome)[means.argmax()]


def interpret(
    table: Table, column: Column, words: Words, labels: Iterable[str] = (), likeliest: str | None = None
) -> dict[str, Outcome]:
    """A meaning for each folded value, and for the predicted `labels`. Raises where YES and NO are not clear.

    A stray value beside a clear pair is only UNREADABLE here, because a filter may yet remove its record.
    """
    counts = _value_counts(column)
    counts.update(dict.fromkeys(labels, 0))
    meanings = stated_meanings(counts, words)
    rest = [value for value, _ in counts.most_common() if value not in meanings]
    meanings |= _by_known_pair(rest, meanings, counts, words)
    rest = [value for value in rest if value not in meanings]
    has_yes = Outcome.YES in meanings.values()
    competing = set(map(fold_value, words.competing or ()))
    has_no = any(meaning == Outcome.NO and value not in competing for value, meaning in meanings.items())
    if not rest:
        return meanings

    rest_is_void = has_no and words.others == "void"
    if words.yes and not has_yes and not rest_is_void:
        raise InputError(
            f"{_whose(table, column)} has no {quoted_list(words.yes, last='or')} to mean YES. "
            f"It holds {_spellings(column, rest)}.",
            *_yes_answers(column, rest, Words()),
        )
    if len(rest) == 1 and not words.others:  # the user named one side, so the one value left is the other
        if has_yes and not has_no and words.yes and not words.no:
            return meanings | {rest[0]: Outcome.NO}
        if has_no and not has_yes and words.no and not words.yes:
            return meanings | {rest[0]: Outcome.YES}
    if words.others and (has_yes or has_no):
        return meanings | dict.fromkeys(rest, Outcome[words.others.upper()])

    if not (has_yes and has_no):
        seen = _first_unknown(table, column, rest, counts)
        offered = sorted(rest, key=lambda value: value != likeliest)
        _ask(table, column, f"{seen} Which means YES?", _unclear(column, offered, meanings, words))
    # With 1, 0 and -1 even the pair is in doubt: 0 may be a draw.
    if "-1" in rest and meanings.get("1") == Outcome.YES and not words.no:
        seen = _first_unknown(table, column, rest, counts)
        _ask(table, column, f"{seen} What does it mean?", stray_answers(column, rest, meanings, words))
    return meanings | dict.fromkeys(rest, Outcome.UNREADABLE)


def _value_counts(column: Column) -> Counter[str]:
    counts: Counter[str] = Counter()
    for value, count in zip(folded_values(column), np.bincount(column.coded.codes).tolist(), strict=True):
        counts[value] += count
    return counts


def _ask(table: Table, column: Column, text: str, answers: Iterable[Answer]) -> None:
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


def _by_known_pair(
    rest: list[str], stated: Mapping[str, Outcome], counts: Counter[str], words: Words
) -> dict[str, Outcome]:
    """The known pair that fits the most rows and goes against nothing that the user said."""
    if not (words.yes or words.no) and set(rest) <= set(_BOOLEANS):  # as when one stacked file has each spelling
        return {value: _BOOLEANS[value] for value in rest}
    named_yes = set(map(fold_value, words.yes))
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
    found = dict.fromkeys(SI if yes in SI else [yes], Outcome.YES) | {no: Outcome.NO}
    return {value: meaning for value, meaning in found.items() if value in rest}


def _unclear(column: Column, rest: list[str], meanings: Mapping[str, Outcome], words: Words) -> list[Answer]:
    """The answers to offer while YES or NO has no value yet."""
    if words.yes and Outcome.YES in meanings.values():
        spellings = [spelling(column, value) for value in rest[:3]]
        each = [Answer(f"{quoted(typed)} is NO", {"no": [*words.no, typed]}) for typed in spellings]
        return [Answer("All other values are NO", {"others": "no"}), *each]
    paired = [value for value, meaning in meanings.items() if meaning <= Outcome.YES and not words.no]
    answers = _yes_answers(column, paired + rest, words)
    if paired and len(rest) <= 3:  # a file with one class, and a stray value
        typed = [spelling(column, value) for value in rest]
        label = f"{quoted_list(typed)} is void, and {quoted(paired[0])} {meanings[paired[0]].name}"
        answers.append(Answer(label, {"void": [*words.void, *typed]}))
    if column.is_numeric and (len(rest) > 3 or column.holds_fractions):
        answers = [*AS_AMOUNTS, *answers] if len(rest) > MOST_STRAYS else [*answers, *AS_AMOUNTS]
    return answers


def _yes_answers(column: Column, values: list[str], words: Words) -> list[Answer]:
    """An answer for each value that could mean YES."""
    answers = []
    for value in values[:_MOST_BUTTONS]:
        typed = spelling(column, value)
        label = f"{quoted(typed)} is YES"
        changes: dict[str, object] = {"yes": [*words.yes, typed]}
        if len(values) > 2:
            label += ", the rest NO"
            changes["others"] = "no"
        answers.append(Answer(label, changes))
    return answers


def _spellings(column: Column, values: list[str]) -> str:
    return listed([quoted(spelling(column, value)) for value in values[:8]], 8, total=len(values))


def _whose(table: Table, column: Column) -> str:
    return f"{table.name}: the outcome column {quoted(column.name)}"
