"""The words in which a corrections file can give an outcome."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from brierboard.common.text import fold_value, quoted, quoted_list
from brierboard.dataset.corrections import words_to_offer
from brierboard.dataset.outcomes import ClassOutcomes, Outcome, Outcomes
from brierboard.intake.cells.outcomes import PAIRS, stated_meanings
from brierboard.intake.schema.model import Words
from brierboard.plan import Plan
from brierboard.reading.table import Column

FIRST_CLASS = len(Outcome)  # a meaning is an `Outcome` or, from here on, a position among the classes
_VOID_WORDS = ("void", "cancelled", "canceled", "annulled", "anulado", "cancelado")
_SIDES = {"yes": Outcome.YES, "no": Outcome.NO}


@dataclass(frozen=True)
class Vocabulary:
    """What each word means, and what to tell someone who wrote another."""

    meanings: Mapping[str, int]  # by folded value
    remedy: str
    yes_above: float | None = None  # where a number is an amount

    def read(self, column: Column) -> np.ndarray:
        """Each row's meaning; UNREADABLE where it has none."""
        values = column.coded.values.to_pylist()
        by_value = [self.meanings.get(fold_value(value), Outcome.UNREADABLE) for value in values]
        meanings = np.array(by_value, np.int32)[column.coded.codes]
        if self.yes_above is not None:
            amounts = column.numbers.values
            is_amount = np.isfinite(amounts) & (meanings == Outcome.UNREADABLE)
            meanings[is_amount] = amounts[is_amount] > self.yes_above
        return meanings


def vocabulary_of(outcomes: Outcomes, plan: Plan, yes_classes: tuple[str, ...]) -> Vocabulary:
    """The outcome column's own words come first, so that a word never means one thing there and another here."""
    void: dict[str, int] = dict.fromkeys([*_VOID_WORDS, *map(fold_value, plan.void)], Outcome.VOID)
    if isinstance(outcomes, ClassOutcomes):
        classes = {fold_value(name): FIRST_CLASS + at for at, name in enumerate(outcomes.names)}
        remedy = f'Write one of the classes ({quoted_list(outcomes.names, 12, "or")}), or "void".'
        return Vocabulary(void | _sides_of(classes, yes_classes) | classes, remedy)
    if outcomes.kind == "own":
        remedy = (
            "Each forecast has its own outcomes, so a record has no one outcome to correct. "
            'Write "void" to leave it out for all of them, or change the outcome in its own file.'
        )
        return Vocabulary(void, remedy)
    if outcomes.top_label:  # 1 or "yes" could be the name of a class
        remedy = 'What is scored is whether the prediction was right, so write "right", "wrong" or "void".'
        return Vocabulary(void | {"right": Outcome.YES, "wrong": Outcome.NO}, remedy)
    if plan.yes_above is not None:
        return Vocabulary(void | _SIDES, 'Write the amount, "yes", "no" or "void".', plan.yes_above)
    return _yes_or_no(outcomes, plan, void)


def _yes_or_no(outcomes: Outcomes, plan: Plan, void: dict[str, int]) -> Vocabulary:
    usual: dict[str, int] = dict(_SIDES)
    if not (plan.yes or plan.no):  # otherwise 1 need not be YES
        usual |= {yes: Outcome.YES for yes, _ in PAIRS} | {no: Outcome.NO for _, no in PAIRS}
    own = {fold_value(word): meaning for word, meaning in outcomes.meanings.items()}
    own |= stated_meanings(map(fold_value, (*plan.yes, *plan.no)), Words.of(plan))
    meanings = {word: meaning for word, meaning in (void | usual | own).items() if meaning <= Outcome.VOID}
    offered = [word for _, word in words_to_offer(outcomes)]
    return Vocabulary(meanings, f'Write {quoted(offered[0])} for YES, {quoted(offered[1])} for NO, or "void".')


def _sides_of(classes: Mapping[str, int], yes_classes: tuple[str, ...]) -> dict[str, int]:
    """What "yes" and "no" mean in a view of classes, where each stands for just one class."""
    yes = set(map(fold_value, yes_classes)) & classes.keys()
    sides = {"yes": yes, "no": classes.keys() - yes} if yes else {}
    return {word: classes[next(iter(names))] for word, names in sides.items() if len(names) == 1}
