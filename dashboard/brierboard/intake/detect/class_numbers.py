"""Class columns that are numbered, beside outcomes that are named, or numbered from another start."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from brierboard.errors import Answer, Doubt
from brierboard.intake.cells.outcomes import folded_values
from brierboard.intake.cells.probabilities import sample_rows, scaled_values
from brierboard.intake.detect.draft import Draft
from brierboard.intake.schema.class_headers import ClassName, by_name, set_of
from brierboard.plan import Plan
from brierboard.reading.table import Column
from brierboard.text import fold_value, listed, quoted, quoted_list


def shifted_answer(classes: Sequence[ClassName], outcomes: Collection[str]) -> Answer | None:
    """The match for outcomes that count from 0 where the headers count from 1, or the other way round."""
    if not outcomes or not all(text.isdecimal() for text in (*outcomes, *(each.value for each in classes))):
        return None
    if any(each.value != each.text for each in classes):  # the user has matched them already
        return None
    numbers = [int(each.value) for each in classes]
    start = min(numbers)
    if start > 1 or sorted(numbers) != list(range(start, start + len(numbers))):
        return None
    shift = -1 if start else 1
    if not set(map(int, outcomes)) <= {number + shift for number in numbers}:
        return None
    mapping = [f"{number + shift}={each.text}" for number, each in zip(numbers, classes, strict=True)]
    return Answer(f"The outcomes count from {start + shift}, and the headers from {start}", {"classes": mapping})


def shift_warning(draft: Draft, plan: Plan) -> Iterator[Doubt]:
    """For a user who was offered the shift, and left out the outcomes that did not fit instead."""
    if not draft.classes or len(draft.get("outcome")) != 1:
        return
    column = draft.get("outcome")[0]
    numbers = {value for value in folded_values(column) if value.isdecimal()}
    strays = numbers - {each.value for each in draft.classes}
    if strays and (shifted := shifted_answer(draft.classes, numbers)):
        summary = (
            f"{quoted(column.name)} holds {quoted_list(sorted(strays))}, which no column forecasts, and one class "
            "never happens. If every outcome is off by one, these scores are wrong: match the classes, and leave "
            "none out."
        )
        void = [value for value in plan.void if fold_value(value) not in strays]
        remedy = Answer(shifted.label, {**shifted.changes, "void": void}, typed=shifted.changes)
        yield Doubt("off-by-one", "warning", summary, (remedy,))


def numbered_answers(draft: Draft, columns: Sequence[Column], outcomes: Sequence[str], plan: Plan) -> list[Answer]:
    """Matches of outcomes to columns such as `LABEL_0`: in sorted order, and by agreement. The likelier is first."""
    by_text = set_of(columns).columns
    if len(columns) < 3 or len(by_text) != len(outcomes) or not all(text.isdecimal() for text in by_text):
        return []
    texts = by_name(by_text)
    ordered = [by_text[text] for text in texts]
    values = by_name(outcomes) if all(value.lstrip("-").isdecimal() for value in outcomes) else sorted(outcomes)

    def answer(how: str, places: Sequence[int]) -> Answer:
        pairs = sorted(zip(places, values, strict=True))
        shown = listed([f"{quoted(ordered[at].name)} is {quoted(value)}" for at, value in pairs], 12)
        return Answer(f"{how}: {shown}", {"classes": [f"{value}={texts[at]}" for at, value in pairs]})

    in_order = answer("In sorted order, as scikit-learn has them", range(len(values)))
    if len(draft.get("outcome")) != 1:
        return [in_order]
    from scipy.optimize import linear_sum_assignment  # slow to import, and seldom needed

    hits = _hits(draft, ordered, values, plan)
    _, places = linear_sum_assignment(hits, maximize=True)
    gain = hits[np.arange(len(values)), places].sum() - hits.trace()
    if not gain:
        return [in_order]
    agreeing = answer("By best agreement with the outcomes, which can flatter the score", places.tolist())
    is_beyond_chance = gain > 2 * np.sqrt(hits.sum())
    return [agreeing, in_order] if is_beyond_chance else [in_order, agreeing]


def _hits(draft: Draft, columns: Sequence[Column], values: Sequence[str], plan: Plan) -> np.ndarray:
    """For each outcome, how often each column is the highest, in a sample of the rows."""
    rows = sample_rows(draft.table.rows)
    outcome = draft.get("outcome")[0]
    positions = {fold_value(value): at for at, value in enumerate(values)}
    happened = np.array([positions.get(value, -1) for value in folded_values(outcome)])[outcome.coded.codes[rows]]
    p = np.column_stack([scaled_values(draft, column, plan)[rows] for column in columns])
    usable = (happened >= 0) & ~np.isnan(p).any(axis=1)
    hits = np.zeros((len(values), len(columns)), int)
    np.add.at(hits, (happened[usable], p[usable].argmax(axis=1)), 1)
    return hits
