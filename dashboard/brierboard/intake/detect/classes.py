"""Finding the sets of columns that each forecast several classes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from brierboard import limits
from brierboard.dataset.outcomes import Outcome
from brierboard.errors import Answer, Doubt, InputError
from brierboard.intake.cells.outcomes import holds_known_values, stated_meanings
from brierboard.intake.cells.scales import ODDS, scale_of
from brierboard.intake.detect.class_samples import adds_up, is_probabilities, may_be_class_column, sample_of
from brierboard.intake.detect.draft import Draft
from brierboard.intake.detect.scale_questions import likely_scale_of_rows
from brierboard.intake.schema import class_words
from brierboard.intake.schema.class_headers import ClassName, ClassSet, by_name, plain, sets_spelling
from brierboard.plan import Plan
from brierboard.reading import vocabulary
from brierboard.reading.table import Column
from brierboard.text import fold_value, quoted, quoted_list

_MOST_SPELLINGS = 3 * limits.COLUMNS  # with more, an outcome column holds amounts or ids


def guess_classes(drafts: Sequence[Draft], plan: Plan) -> list[Doubt]:
    """Give the files their classes and their sets of class columns, if they have any."""
    holders = [draft for draft in drafts if not draft.preset]
    if plan.yes_above is not None or plan.own_outcomes or any(draft.get("predicted") for draft in drafts):
        return []
    if any(draft.get("option") for draft in drafts):
        _set_classes(drafts, given_classes(drafts, plan))
        return []
    given = given_classes(drafts, plan)
    wanted = given or _outcome_classes(drafts, plan)
    keys = {each.key for each in wanted}
    for draft in holders:
        draft.class_sets = _sets(draft, keys, plan, is_given=bool(given)) if len(keys) > 1 else []
    classes = given or _with_unseen_classes(holders, wanted, plan)
    if not given:
        _drop_unlikely(holders, len(wanted), plan)
        if len(wanted) == 2 and len(classes) > 2 and _may_be_an_event(drafts, plan):
            for draft in holders:
                draft.class_sets = []
        spelled = {key for draft in holders for each in draft.class_sets for key in each.columns}
        classes = [each for each in classes if each.key in spelled]
    if not any(draft.class_sets for draft in holders):
        is_binary = not given or (plan.forecast and not plan.ordered)
        return [] if is_binary else [_no_columns(drafts, given)]
    _set_classes(drafts, classes)
    questions = [question for draft in holders for question in _ask_about_gaps(draft, plan)]
    for draft in holders:
        draft.roles["forecast"] = [column for each in draft.class_sets for column in each.columns.values()]
    return questions


def given_classes(drafts: Sequence[Draft], plan: Plan) -> list[ClassName]:
    """Those of `--class`, or else those that a saved plan found."""
    typed = plan.classes or next((draft.source.class_names for draft in drafts if draft.source.class_names), ())
    values = _spellings(drafts) if any("=" in each for each in typed) else {}
    classes = [ClassName.parse(each, values) for each in typed]
    for spellings in ([fold_value(each.value) for each in classes], [each.key for each in classes]):
        if len(set(spellings)) < len(classes):
            raise InputError(
                f"The classes {quoted_list(typed, 12)} name one twice. Give each once.", choices=["classes"]
            )
    if len(classes) == 1:
        raise InputError(
            f"{quoted(typed[0])} is the only class. Name them all, or score it against the rest.",
            Answer("Score it against the rest", {"classes": None, "yes": [classes[0].value]}),
            choices=["classes"],
        )
    return classes


def _set_classes(drafts: Sequence[Draft], classes: Sequence[ClassName]) -> None:
    limits.check(drafts[0].table.name, len(classes), limits.CLASSES, "classes", "Merge the rarest classes.")
    for draft in drafts:
        draft.classes = tuple(classes)


def _spellings(drafts: Sequence[Draft]) -> dict[str, str]:
    """The outcomes' values as first spelled, by their folded form."""
    spelled: dict[str, str] = {}
    for draft in drafts:
        for column in draft.get("outcome"):
            if len(column.coded.values) <= _MOST_SPELLINGS:
                for value in column.coded.values.to_pylist():
                    spelled.setdefault(fold_value(value), value)
    return spelled


def _outcome_classes(drafts: Sequence[Draft], plan: Plan) -> list[ClassName]:
    """The classes that the outcomes show."""
    if one_hot := next((draft.outcome_set for draft in drafts if draft.outcome_set), None):
        names = [one_hot.class_in(column.name) or "" for column in one_hot.columns.values()]
    else:
        spelled = _spellings(drafts)
        stated = stated_meanings(spelled, plan)
        happened = [value for value in spelled if stated.get(value, Outcome.YES) <= Outcome.YES]
        if len(happened) < 2:
            happened = _spelled_by_headers(drafts, list(spelled), plan) or happened
        names = [value if value.lstrip("-").isdigit() else spelled[value] for value in happened]
    return [ClassName(name, name) for name in names]


def _spelled_by_headers(drafts: Sequence[Draft], values: list[str], plan: Plan) -> list[str]:
    """The outcomes that one set has three or more columns for. "open" and "pending" are then classes."""
    unscored = {"", *map(fold_value, (*plan.void, *plan.na))}
    by_key = {plain(value): value for value in values if value not in unscored}
    if len(by_key) < 3:
        return []
    sets = (each for draft in drafts for each in sets_spelling(_candidates(draft), by_key))
    return next(([by_key[key] for key in each.columns] for each in sets if len(each.columns) > 2), [])


def _candidates(draft: Draft) -> list[Column]:
    return draft.get("forecast") if "forecast" in draft.roles else [c for c in draft.free() if c.named]


def _sets(draft: Draft, keys: set[str], plan: Plan, *, is_given: bool) -> list[ClassSet]:
    """The sets that spell every class or, with none, those that spell most."""
    found = sets_spelling(_candidates(draft), keys)
    if "forecast" in draft.roles:
        has_scale = any(scale_of(draft, column, plan) for column in draft.get("forecast"))
        return found if is_given or has_scale or (len(keys) > 2 and not (plan.no or plan.others)) else []
    found = [each for each in found if not class_words.says_feature(each.stem)]
    for each in found:
        limits.check(draft.table.name, len(each.columns), limits.CLASSES, "classes", "Merge the rarest classes.")
    found = [each for each in found if any(map(may_be_class_column, each.columns.values()))]
    widest = max((len(each.columns) for each in found), default=0)
    if widest < len(keys) and not is_given and 2 * widest <= len(keys) and widest < 3:
        return []
    # A set that lacks a class is asked about, if it holds probabilities. `HS` and `AS` are only shots.
    return [
        each
        for each in found
        if len(each.columns) == widest or (2 * len(each.columns) > widest and _seems_forecast(draft, each, plan))
    ]


def _seems_forecast(draft: Draft, each: ClassSet, plan: Plan) -> bool:
    return not plan.scale and is_probabilities(sample_of(draft, list(each.columns.values()), plan))


def _with_unseen_classes(drafts: Sequence[Draft], seen: list[ClassName], plan: Plan) -> list[ClassName]:
    """Add to each set its columns for classes that never happened. Returns all the classes, in order."""
    classes = {each.key: each for each in seen}
    for draft in drafts:
        taken = {column for each in draft.class_sets for column in each.columns.values()}
        spare = [column for column in _candidates(draft) if column not in taken]
        for each in draft.class_sets:
            for text, column in _unseen(draft, each, spare, plan).items():
                each.columns[plain(text)] = column
                classes.setdefault(plain(text), ClassName(text, text))
                spare.remove(column)
    by_value = {each.value: each for each in classes.values()}
    return [by_value[value] for value in by_name(by_value)]


def _unseen(draft: Draft, each: ClassSet, spare: Sequence[Column], plan: Plan) -> dict[str, Column]:
    """The spare columns that have this set's stem and seem to be further classes of it, by their class."""
    alike = {text: column for column in spare if (text := each.class_in(column.name)) and column.is_numeric}
    if all(key.isdigit() for key in each.columns) and any(text.isdigit() for text in alike):
        alike = {text: column for text, column in alike.items() if text.isdigit()}
    if not alike:
        return {}
    members = list(each.columns.values())
    if is_probabilities(rows := sample_of(draft, members, plan)) and not scale_of(draft, members[0], plan):
        left = 1.02 - rows.sum(axis=1)
        fitting = {
            text: column
            for text, column in alike.items()
            if is_probabilities(values := sample_of(draft, [column], plan))
            and not class_words.says_summary(text)
            and np.mean(values[:, 0] > left) < 0.1
        }
        if adds_up(sample_of(draft, [*members, *fitting.values()], plan)):
            return fitting if each.stem or not adds_up(rows) else {}
    # Sums can't tell, so the header has to.
    is_set_apart = not (each.before[-1:].isalnum() or each.after[:1].isalnum())
    return {
        text: column
        for text, column in alike.items()
        if (text.isdigit() and all(key.isdigit() for key in each.columns))
        or (each.stem and is_set_apart and text.isalpha() and not class_words.says_summary(text))
    }


def _drop_unlikely(drafts: Sequence[Draft], outcome_count: int, plan: Plan) -> None:
    """Drop the sets that are more likely rivals, or no forecasts at all."""
    for draft in drafts:
        draft.class_sets = [each for each in draft.class_sets if _is_likely(draft, each, outcome_count, plan)]
        in_sets = {column for each in draft.class_sets for column in each.columns.values()}
        if not in_sets.issuperset(draft.get("forecast")):
            draft.class_sets = []


def _may_be_an_event(drafts: Sequence[Draft], plan: Plan) -> bool:
    """Whether an outcome of 0 and 1 may be YES and NO, such as `rain`, and not two classes of several."""
    columns = [column for draft in drafts for column in draft.get("outcome")]
    if not all(map(holds_known_values, columns)):
        return False
    if not any(vocabulary.says_outcome(column.name) or vocabulary.says_label(column.name) for column in columns):
        return True
    for draft in drafts:
        in_sets = {column for each in draft.class_sets for column in each.columns.values()}
        others = [c for c in _candidates(draft) if c not in in_sets and vocabulary.says_probability(c.name)]
        if any(_holds_chances(draft, column, plan) for column in others):
            return True
    return False


def _is_likely(draft: Draft, each: ClassSet, outcome_count: int, plan: Plan) -> bool:
    columns = list(each.columns.values())
    rows = sample_of(draft, columns, plan)
    kind = scale_of(draft, columns[0], plan)
    is_numbered_models = vocabulary.says_model(each.stem) and all(key.isdigit() for key in each.columns)
    if len(columns) == 2 and outcome_count == 2:  # these stay binary, but a softmax or a margin needs both
        return kind in ("logit", *ODDS) and not is_numbered_models
    if not kind and is_probabilities(rows) and np.isin(rows[~np.isnan(rows)], (0, 1)).all():
        return False
    if adds_up(rows):
        return len(columns) > 2
    if len(columns) < 3 or is_numbered_models:
        return False
    if kind or (outcome_count > 2 and is_probabilities(rows)):
        return True
    others = [column for column in _candidates(draft) if column.is_numeric and column not in set(columns)]
    has_probabilities = any(_holds_chances(draft, column, plan) for column in others)
    if outcome_count == 2 or plan.yes or plan.no:
        return not has_probabilities and not is_probabilities(rows) and not _seems_percent_rivals(rows)
    is_plain = class_words.scale_said(each.stem) or likely_scale_of_rows(_filled(rows)) != "logit"
    has_better = any(adds_up(sample_of(draft, list(other.columns.values()), plan)) for other in draft.class_sets)
    return bool(is_plain or not has_better or (rows < 0).any())


def _seems_percent_rivals(rows: np.ndarray) -> bool:
    return not (rows < 0).any() and likely_scale_of_rows(_filled(rows)) == "logit"


def _holds_chances(draft: Draft, column: Column, plan: Plan) -> bool:
    values = sample_of(draft, [column], plan)
    return is_probabilities(values) and bool(((values > 0) & (values < 1)).any())


def _filled(rows: np.ndarray) -> np.ndarray:
    return rows[~np.isnan(rows).any(axis=1)]


def _ask_about_gaps(draft: Draft, plan: Plan) -> Iterator[Doubt]:
    """Put each set's columns in the order of the classes, and ask about a set that lacks one."""
    whole = []
    for each in draft.class_sets:
        if lacking := [name.value for name in draft.classes if name.key not in each.columns]:
            names = [column.name for column in each.columns.values()]
            yield Doubt(
                "missing-class",
                "error",
                f"{draft.table.name}: {quoted_list(names)} forecast classes, but have no column for "
                f"{quoted_list(lacking, last='or')}. Add it, with 0 for a class that is ruled out.",
                (Answer("Leave this forecast out", {"ignore": [*plan.ignore, *names]}),),
            )
        else:
            whole.append(replace(each, columns={name.key: each.columns[name.key] for name in draft.classes}))
    in_sets = {column for each in draft.class_sets for column in each.columns.values()}
    if stray := [column.name for column in draft.get("forecast") if column not in in_sets]:
        yield Doubt(
            "missing-class",
            "error",
            f"{draft.table.name}: {quoted_list(stray)} is named as a forecast, but is no part of a set with a column "
            "for each class. Name every column of a set, or none.",
        )
    draft.class_sets = whole


def _no_columns(drafts: Sequence[Draft], classes: Sequence[ClassName]) -> Doubt:
    headers = [name for draft in drafts for name in draft.table.columns]
    return Doubt(
        "which-classes",
        "error",
        f"No set of columns spells the classes {quoted_list([each.text for each in classes], 12)}: there is only "
        f"{quoted_list(headers, 12)}. Say how the headers spell each, or which column names the "
        "class on each row.",
        (Answer("Guess the classes instead", {"classes": None, "ordered": None}),),
        choices=("classes", "option"),
    )
