"""Which scale a forecast seems to be on. None is ever taken unasked."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from brierboard.errors import Answer, Doubt
from brierboard.intake.cells.outcomes import class_spellings
from brierboard.intake.cells.probabilities import numbers_of, sample_rows
from brierboard.intake.cells.scales import TITLES, as_probabilities, is_valid, names_of, on_scale, scale_of
from brierboard.intake.detect.draft import Draft
from brierboard.intake.schema.class_headers import plain, sets_spelling
from brierboard.intake.schema.class_words import scale_said
from brierboard.plan import Plan
from brierboard.plan.values import split_scale
from brierboard.reading import vocabulary
from brierboard.reading.table import Column
from brierboard.text import fold, quoted, quoted_list

_MOST = 0.9  # of the cells, so that a few bad ones don't hide a scale


def holds_fractional_odds(column: Column) -> bool:
    cells = column.sample[:20].to_pylist()
    return 2 * sum(cell.count("/") == 1 and cell.replace("/", "").isdigit() for cell in cells) > len(cells)


def fits(column: Column, kind: str, plan: Plan) -> bool:
    """Whether most of a column's cells can be on this scale."""
    if not column.is_numeric and not (kind == "fractional-odds" and holds_fractional_odds(column)):
        return False
    read = on_scale(column, numbers_of(column, plan.na), kind, plan.na)
    return bool(np.count_nonzero(~np.isnan(read.values)) > np.count_nonzero(read.unreadable))


def likely_scales(column: Column, plan: Plan) -> list[str]:
    """The scales that one column's values allow, where they are not probabilities. Its header's comes first."""
    if holds_fractional_odds(column):
        return ["fractional-odds"]
    if not column.is_numeric:
        return []
    values = numbers_of(column, plan.na).values[sample_rows(column.rows)]
    values = values[~np.isnan(values)]
    if not len(values) or _mostly((values >= 0) & (values <= 1)):
        return []
    if _mostly(is_valid(values, "american-odds")):
        return ["american-odds"] if (values < 0).any() or scale_said(column.name) else []
    said = scale_said(column.name)
    kinds = [said] if said and _mostly(is_valid(values, said)) else []
    if _mostly(values <= 0):
        kinds.append("log")
    if (values < 0).any() and (values % 1 > 0).any():
        kinds.append("logit")
    if values.min() >= 0 and values.max() <= 10 and vocabulary.says_probability(column.name):
        kinds.append("out-of-10")
    if _mostly(values > 1) and np.median(values) < 10 and (values % 1 > 0).any():
        kinds.append("decimal-odds")
    return list(dict.fromkeys(kinds))


def likely_scale_of_rows(rows: np.ndarray) -> str:
    """The scale, or "percent", on which rows of classes add up. Any numbers can be logits."""
    for kind, total in (("percent", 100), ("out-of-10", 10)):
        if (rows >= 0).all() and _mostly(np.abs(rows.sum(axis=1) / total - 1) <= 0.05):
            return kind
    for kind, most in (("log", 1.05), ("american-odds", 1.6), ("decimal-odds", 1.6)):
        valid = rows[is_valid(rows, kind).all(axis=1)]
        sums = as_probabilities(valid, kind).sum(axis=1)
        if 2 * np.count_nonzero((sums >= 0.9) & (sums <= most)) > len(rows):
            return kind
    return "logit"


def _mostly(marks: np.ndarray) -> bool:
    return bool(np.count_nonzero(marks) >= _MOST * len(marks))


def scale_changes(kinds: Mapping[str, str], forecast_count: int, plan: Plan) -> dict[str, object]:
    """The changes that give these forecasts, by name, their scales."""
    if len(kinds) == forecast_count and len(set(kinds.values())) == 1:
        return {"scale": [*set(kinds.values())]}
    return {"scale": [*plan.scale, *(f"{name}={kind}" for name, kind in kinds.items())]}


def scale_answers(columns: Sequence[Column], drafts: Sequence[Draft], plan: Plan) -> list[Answer]:
    """An answer for each scale that all these forecast columns could be on."""
    count = sum(len(draft.get("forecast")) for draft in drafts)
    first, *others = [likely_scales(column, plan) for column in columns]
    return [
        Answer(f"They are {TITLES[kind]}", scale_changes({column.name: kind for column in columns}, count, plan))
        for kind in first
        if all(kind in kinds for kinds in others)
    ]


def unread_scale_answers(drafts: Sequence[Draft], plan: Plan) -> list[Answer]:
    """For files with no forecast: the columns that would be one on another scale."""
    by_kind: dict[str, dict[str, None]] = {}
    for draft in drafts:
        for column in draft.free():
            is_figures = column.is_numeric or holds_fractional_odds(column)
            if column.named and is_figures and not vocabulary.says_id(column.name):
                for kind in likely_scales(column, plan):
                    by_kind.setdefault(kind, {})[column.name] = None
    of_classes = _headed_class_columns(drafts)
    answers = []
    for kind, found in by_kind.items():
        # These are left to be guessed, so that the classes of one forecast are not taken for rivals.
        headed = [name for name in found if scale_said(name) or vocabulary.says_probability(name)]
        if len(headed) > 1:
            answers.append(Answer(f"{quoted_list(headed, 12)}, as {TITLES[kind]}", {"scale": [kind]}))
        # One class's logit means nothing without the others.
        for name in [name for name in found if kind != "logit" or name not in of_classes or len(headed) < 2][:3]:
            answers.append(Answer(f"{quoted(name)}, as {TITLES[kind]}", {"forecast": [name], "scale": [kind]}))
    return answers


def _headed_class_columns(drafts: Sequence[Draft]) -> set[str]:
    """The columns whose headers say a scale and spell an outcome, as `logit_0` and `logit_1` do."""
    keys = set(map(plain, class_spellings(column for draft in drafts for column in draft.get("outcome"))))
    sets = [each for draft in drafts for each in sets_spelling(draft.free(), keys) if scale_said(each.stem)]
    return {column.name for each in sets for column in each.columns.values()}


def ask_about_idle_scales(drafts: Sequence[Draft], plan: Plan) -> Iterator[Doubt]:
    """A question for each scale that names no forecast."""
    named = [typed for typed in plan.scale if split_scale(typed)[0]]
    if not named:
        return
    known = {name for draft in drafts for column in draft.get("forecast") for name in names_of(draft, column)}
    for typed in named:
        name, _ = split_scale(typed)
        if fold(name) not in known:
            yield Doubt(
                "no-such-column",
                "error",
                f"No forecast column, set of class columns or file is called {quoted(name)}. Check the name.",
                (Answer("Drop this scale", {"scale": [other for other in plan.scale if other != typed]}, typed={}),),
                choices=("scale",),
            )


def possible_scale(draft: Draft, column: Column, name: str, plan: Plan) -> Iterator[Doubt]:
    """A warning where `name`, a header or a stem, says a scale, but the values are read as probabilities."""
    said = scale_said(name)
    if said is None or scale_of(draft, column, plan):
        return
    summary = (
        f"The header {quoted(name)} suggests {TITLES[said]}, but its values lie from 0 to 1 and were read as "
        "probabilities. If they are not, name their scale."
    )
    remedy = Answer(f"They are {TITLES[said]}", {"scale": [*plan.scale, f"{name}={said}"]})
    yield Doubt("possible-scale", "warning", summary, (remedy,) if fits(column, said, plan) else (), choices=("scale",))
