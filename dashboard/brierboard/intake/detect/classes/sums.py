"""Finding columns that add up to 1: the classes of one forecast, which must not be ranked as rivals."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from brierboard.common.text import fold_value, quoted, quoted_list, words
from brierboard.errors import Answer, Doubt, More
from brierboard.intake.cells.outcomes import PAIRS, classes
from brierboard.intake.detect.classes.unspelled import SPELL_THEM
from brierboard.intake.detect.draft import Draft, Proposal
from brierboard.intake.schema.class_headers import stem_groups
from brierboard.plan import Plan
from brierboard.reading.table import Column

_ROWS = 60
_FEWEST_STEADY = 10
_NAMED_PAIRS = (*PAIRS, ("pos", "neg"), ("positive", "negative"))


def detect_sums(proposal: Proposal) -> Proposal:
    """Of guessed forecasts that add up to 1, keep the one for YES, or ask which that is."""
    outcomes = classes(value for column in proposal.columns("outcome") for value in column.few_values or ())
    for draft in proposal.drafts:
        if draft.hints.forecast or draft.preset or draft.class_sets or draft.get("option") or draft.get("predicted"):
            continue
        sets = summing_sets(draft, draft.get("forecast"))
        for members in sets:
            if yes := _yes_class([column.name for column in members], outcomes, proposal.plan):
                others = [column for column in members if column.name != yes]
                kept = [column for column in draft.get("forecast") if column not in others]
                draft = replace(draft.given(forecast=kept), other_classes=(*draft.other_classes, *others))
            else:
                proposal = proposal.asking([_which_is_yes(draft, members, sets, proposal)])
        proposal = proposal.with_draft(draft)
    return proposal


def _which_is_yes(draft: Draft, members: list[Column], sets: list[list[Column]], proposal: Proposal) -> Doubt:
    names = [column.name for column in members]
    of_outcome = {word for name in proposal.names("outcome") for word in words(name)}
    answers = [
        Answer(f"It is {quoted(name)}", {"ignore": More(other for other in names if other != name)})
        for name in sorted(names, key=lambda name: -len(of_outcome.intersection(words(name))))[:12]
    ]
    in_sets = [column.name for each in sets for column in each]
    if len(members) > 2:
        answers.append(SPELL_THEM)
        if len(in_sets) < len(proposal.columns("forecast")):
            answers.insert(0, Answer("None: leave them out", {"ignore": More(in_sets)}))
    answers.append(Answer("They are separate forecasts", {"forecast": proposal.names("forecast")}))
    text = (
        f"{draft.table.name}: {quoted_list(names, 12)} add up to 1, or nearly, so they look like the classes "
        "of one forecast. Which is the probability of YES?"
    )
    return draft.question("which-classes", text, answers, *members)


def summing_sets(draft: Draft, columns: Sequence[Column]) -> list[list[Column]]:
    """The sets that add up to 1, of columns that stand side by side or share a stem. Where they overlap, the best."""
    if len(columns) < 2 or draft.table.rows < 2:
        return []
    rows = np.unique(np.linspace(0, draft.table.rows - 1, _ROWS, dtype=int))
    sample = np.column_stack([draft.values(column)[rows] for column in columns])
    is_rounded = np.allclose(sample, sample.round(2), rtol=0, atol=1e-9, equal_nan=True)
    groups = [[columns.index(column) for column in group] for group in stem_groups(columns)]
    for start in range(len(columns) - 1):  # of the runs from each column, the one whose sum is nearest to 1
        gaps = np.abs(np.nan_to_num(sample[:, start:].cumsum(axis=1)[:, 1:] - 1, nan=1)).sum(axis=0)
        groups.append(list(range(start, start + 2 + int(gaps.argmin()))))
    fits = [(_rows_adding_up(sample[:, group], is_rounded=is_rounded), group) for group in groups]
    found: list[list[int]] = []
    for count, group in sorted(fits, key=lambda fit: (-fit[0], -len(fit[1]))):
        if count and not any(set(group) & set(other) for other in found):
            found.append(group)
    return [[columns[at] for at in group] for group in found]


def _rows_adding_up(rows: np.ndarray, *, is_rounded: bool) -> int:
    """How many rows add up to 1, if at least two do, most of the filled ones, and a fifth of all. Otherwise 0."""
    filled = rows[~np.isnan(rows).any(axis=1)]
    sums = filled.sum(axis=1)
    slack = min(0.005 * rows.shape[1], 0.03) if is_rounded else 0.0005 * rows.shape[1]
    count = int(np.count_nonzero(np.abs(sums - 1) <= slack + 1e-9))
    if count >= 2 and 2 * count > len(filled) and 5 * count >= len(rows):
        return count
    # Prices with a margin stay near 1 while their columns vary. Rivals rise and fall together.
    is_near = len(filled) >= _FEWEST_STEADY and ((sums > 0.85) & (sums < 1.3)).all()
    return int(is_near and sums.std() < 0.5 * filled.std(axis=0).min())


def _yes_class(names: Sequence[str], outcome_values: set[str], plan: Plan) -> str | None:
    """Of two class columns, the one whose name says that it is YES."""
    if len(names) != 2:
        return None
    labels = (_own_words(names[0], names[1]), _own_words(names[1], names[0]))
    if plan.yes or plan.no:
        # With outcomes 1 and 2, or died and survived, proba_1 is just the second class.
        spelled = {" ".join(words(value)): value for value in outcome_values}
        if not set(labels) <= set(spelled):
            return None
        yes = [spelled[label] in map(fold_value, plan.yes) for label in labels]
        return names[yes.index(True)] if sum(yes) == 1 else None
    if labels in _NAMED_PAIRS:
        return names[0]
    if labels[::-1] in _NAMED_PAIRS:
        return names[1]
    return None


def _own_words(name: str, other: str) -> str:
    """The words of a name that the other lacks: "yes", for p_yes beside p_no."""
    shared = words(other)
    return " ".join(word for word in words(name) if word not in shared)
