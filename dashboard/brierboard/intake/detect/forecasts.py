"""Which columns are forecasts."""

from collections.abc import Iterator
from typing import Literal

from brierboard.common.caching import in_parallel
from brierboard.common.text import find_name, listed, quoted, quoted_list, stem
from brierboard.errors import Answer, Doubt, Placeholder
from brierboard.intake.cells.outcomes import classes, holds_known_values
from brierboard.intake.cells.possible_scales import fits, likely_scales
from brierboard.intake.cells.probabilities import headed_as_percent
from brierboard.intake.cells.scales import PLAIN, TITLES
from brierboard.intake.detect.classes.class_samples import may_be_class_column
from brierboard.intake.detect.draft import Draft, Proposal
from brierboard.intake.schema.class_headers import plain, sets_spelling
from brierboard.intake.schema.class_words import says_feature, scale_said
from brierboard.plan.values import split_scale
from brierboard.reading import vocabulary
from brierboard.reading.table import Column

_MOST_ANSWERS = 6
_MOST_TUNED = 10  # values of one parameter


def detect_forecasts(proposal: Proposal) -> Proposal:
    is_alone = len(proposal.drafts) == 1
    return proposal.each(
        lambda draft: (
            draft.given(forecast=like_forecasts(draft, is_alone=is_alone)) if draft.is_open("forecast") else draft
        )
    )


def check_forecasts(proposal: Proposal) -> Proposal:
    """Ask where no column looks like a forecast, or where only some that do are headed so."""
    if not proposal.columns("forecast"):
        return proposal.asking([_no_forecast(proposal)])
    return proposal.asking_each(_ask_about_unheaded)


def _may_be_tuned(draft: Draft, column: Column) -> bool:
    """Whether it has a few values in a file of resamples, as a tuning parameter does."""
    has_resamples = any(vocabulary.says_repeat(each.name) and not each.is_numeric for each in draft.free())
    return has_resamples and len(column.coded.values) <= min(_MOST_TUNED, column.rows / _MOST_TUNED)


def _ask_about_unheaded(draft: Draft, proposal: Proposal) -> Iterator[Doubt]:
    if draft.hints.forecast or draft.preset or draft.class_sets:
        return
    columns = draft.get("forecast")
    unheaded = [column for column in columns if not _is_like_forecast_header(draft, column)]
    if not any(vocabulary.says_probability(column.name) for column in columns) and not draft.other_classes:
        unheaded = [
            column
            for column in unheaded
            if says_feature(column.name.rstrip("0123456789"))
            or vocabulary.says_measure(column.name)
            or _may_be_tuned(draft, column)
        ]
    if 0 < len(unheaded) < len(columns):
        names = [column.name for column in unheaded]
        everything = proposal.names("forecast")
        answers = [
            Answer("No, they are other columns", {"forecast": [name for name in everything if name not in names]}),
            Answer("Yes, they are forecasts too", {"forecast": everything}),
        ]
        text = (
            f"{draft.table.name}: the values of {quoted_list(names, 12)} lie from 0 to 1, but unlike "
            f"{quoted(next(c.name for c in columns if c not in unheaded))} they are not headed as probabilities. "
            "Are they forecasts?"
        )
        yield draft.question("which-forecast", text, answers, *unheaded)


def _is_like_forecast_header(draft: Draft, column: Column) -> bool:
    name = column.name
    is_headed = vocabulary.says_probability(name) or vocabulary.may_say_probability(name) or bool(scale_said(name))
    is_headed = is_headed or (len(name) == 1 and not says_feature(name))  # q beside p
    return bool(is_headed or headed_as_percent(column) or _has_own_scale(draft, column) or column in draft.submitted)


def _has_own_scale(draft: Draft, column: Column) -> bool:
    names = (column.name, f"{stem(draft.table.name)} {column.name}")
    return any(find_name(split_scale(typed)[0], names) for typed in draft.hints.scale)


def like_forecasts(draft: Draft, *, is_alone: bool) -> list[Column]:
    """The free columns that look like forecasts. With none, the one column that comes near is taken."""
    free = [column for column in draft.free() if column.named and not vocabulary.says_id(column.name)]
    free = [column for column in free if column in draft.submitted or not named_otherwise(column.name)]
    grades = dict(zip(free, in_parallel(lambda column: _likeness(draft, column), free), strict=True))
    chosen = [column for column in free if grades[column] == "like"]
    near = [column for column in free if grades[column] == "near"]
    return near if not chosen and len(near) == 1 and (is_alone or not draft.get("outcome")) else chosen


def _likeness(draft: Draft, column: Column) -> Literal["like", "near"] | None:
    name = column.name
    scale = draft.scale(column)
    if scale not in PLAIN:
        if not fits(column, scale, draft.na):
            return None
        if scale_said(name) or vocabulary.says_probability(name) or _has_own_scale(draft, column):
            return "like"
        return None if vocabulary.says_measure(name) or holds_known_values(column) else "near"
    # It might be numeric once its missing and bad cells are set aside.
    if not (column.is_numeric or (len(column.sample) and (draft.na or vocabulary.says_probability(name)))):
        return None
    ranges = draft.ranges(column)
    if not ranges.filled or (ranges.ends == ranges.filled and not headed_as_percent(column)):
        return None
    is_marked = scale == "percent" and draft.stated_scale(
        column
    )  # then its ages and counts look like probabilities too
    is_headed = vocabulary.says_probability(name) or (is_marked and headed_as_percent(column))
    if (is_headed and ranges.mostly_to_100) or _has_own_scale(draft, column) or column in draft.submitted:
        return "like"
    if ranges.mostly_probabilities and not draft.hints.percent:
        return "near" if is_marked and not vocabulary.may_say_probability(name) else "like"
    return "near" if vocabulary.may_say_probability(name) and ranges.mostly_to_100 else None


def named_otherwise(name: str) -> str | None:
    """The reason why a header rules out a forecast."""
    if vocabulary.says_error(name):
        return "is named as an error or a loss"
    if vocabulary.says_weight(name):
        return "is named as a weight"
    return "is named as an outcome" if vocabulary.says_outcome(name) else None


def _no_forecast(proposal: Proposal) -> Doubt:
    """The question for when no column looks like a forecast. It offers those that could be one, each on its scale."""
    by_scale: dict[str, list[str]] = {}
    for draft in proposal.drafts:
        for column in draft.free():
            if column.named and may_be_class_column(column) and not vocabulary.says_id(column.name):
                for scale in _possible_scales(draft, column):
                    by_scale.setdefault(scale, []).append(column.name)
    scales = sorted(by_scale, key=lambda scale: not any(scale_said(name) == scale for name in by_scale[scale]))
    answers = [answer for scale in scales for answer in _as_forecasts(by_scale[scale], scale, proposal)]
    text = (
        f"No column of {listed([draft.table.name for draft in proposal.drafts])} looks like probabilities from 0 to 1. "
        "Name the forecast column, or add the file that has it."
    )
    name_it = Answer("Name the forecast column", typed={"forecast": Placeholder("COLUMN")})
    return Doubt("which-forecast", "question" if answers else "error", text, tuple(answers) or (name_it,))


def _possible_scales(draft: Draft, column: Column) -> list[str]:
    scales = likely_scales(column, draft.na)
    ranges = draft.ranges(column)
    if ranges.like_percent and ranges.mostly_to_100 and "logit" not in scales:
        return ["percent", *scales]
    return scales or (["probability"] if ranges.ends + ranges.between and not ranges.like_percent else [])


def _as_forecasts(names: list[str], scale: str, proposal: Proposal) -> Iterator[Answer]:
    """All these columns together, if they are headed as forecasts or are few, and then each by itself."""
    on_scale: dict[str, object] = (
        {"percent": True} if scale == "percent" else {} if scale in PLAIN else {"scale": [scale]}
    )
    words = "" if scale == "probability" else f", as {TITLES[scale]}"
    headed = [name for name in names if scale_said(name) or vocabulary.says_probability(name)]
    if len(headed) > 1 and scale not in PLAIN:  # left to be guessed, so that classes are not taken for rivals
        yield Answer(f"{quoted_list(headed, 12)}{words}", on_scale)
        outcomes = {
            plain(value) for column in proposal.columns("outcome") for value in classes(column.few_values or ())
        }
        if scale == "logit" and any(sets_spelling(draft.free(), outcomes) for draft in proposal.drafts):
            return  # one class's logit means nothing without the others
    names = sorted(names, key=vocabulary.says_measure)
    for name in names[:_MOST_ANSWERS]:
        yield Answer(f"It is {quoted(name)}{words}", {"forecast": [name], **on_scale})
    if scale == "percent" and 1 < len(names) <= 12:
        yield Answer(f"{quoted_list(names, 12)}{words}", {"forecast": names, **on_scale})
