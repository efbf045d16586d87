"""Questions about the scale of each forecast, and about which way it runs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from brierboard.common.text import counted, listed, quoted, quoted_list, stem, words
from brierboard.dataset.outcomes import Outcome
from brierboard.errors import Answer, Doubt, InputError, More, Placeholder
from brierboard.intake.cells.possible_scales import fits, holds_fractional_odds, likely_scale_of_rows, likely_scales
from brierboard.intake.cells.probabilities import NOISE, headed_as_percent, numbers_of
from brierboard.intake.cells.scales import PLAIN, TITLES
from brierboard.intake.detect.classes.class_samples import is_probabilities, sample_of
from brierboard.intake.detect.draft import Draft, Proposal, distinct_names
from brierboard.intake.records.join import forecaster_rows
from brierboard.intake.schema.class_headers import ClassSet
from brierboard.intake.schema.class_words import scale_said, with_order
from brierboard.intake.schema.hints import named_scales
from brierboard.plan import Source
from brierboard.plan.values import split_scale
from brierboard.reading import vocabulary
from brierboard.reading.table import Column, Table


def ask_about_scales(proposal: Proposal) -> Proposal:
    proposal = proposal.asking(_idle_scales(proposal)).asking(_about_sets(proposal))
    for ask in (_about_percents, _about_parts, _about_mixed, _about_headers):
        proposal = proposal.asking_each(ask)
    return proposal


def _forecasts(draft: Draft) -> list[tuple[Column, ClassSet | None]]:
    """Each forecast's first column, with its set of classes if it has one."""
    if draft.class_sets:
        return [(each.first, each) for each in draft.class_sets]
    return [(column, None) for column in draft.get("forecast")]


def _name(draft: Draft, column: Column, each: ClassSet | None, proposal: Proposal) -> str:
    """A name for this forecast's scale that reaches no other."""
    header = each.stem if each and each.stem else column.name
    if not any(other.table.find(column.name) for other in proposal.drafts if other is not draft):
        return header
    file = stem(draft.table.name)
    return file if len(_forecasts(draft)) == 1 else f"{file} {header}"


def scale_answer(label: str, kinds: dict[str, str], proposal: Proposal) -> Answer:
    """The answer that gives the forecasts of these names their scales."""
    count = sum(len(_forecasts(draft)) for draft in proposal.drafts)
    if len(kinds) == count and len(set(kinds.values())) == 1 and (kind := min(kinds.values())) not in PLAIN:
        are_found_again = proposal.classes or proposal.plan.forecast or count == 1
        if are_found_again:
            return Answer(label, {"scale": More([kind])})
    percents = More(name for name, kind in kinds.items() if kind == "percent")
    others = More(f"{name}={kind}" for name, kind in kinds.items() if kind != "percent")
    are_headed = proposal.classes or proposal.plan.forecast or all(map(vocabulary.says_probability, kinds))
    if len(percents) == count and are_headed:
        return Answer(label, {"percent": True})
    return Answer(label, {key: names for key, names in (("percent_column", percents), ("scale", others)) if names})


def _idle_scales(proposal: Proposal) -> Iterator[Doubt]:
    """An error for each scale that names no forecast, or that its forecast can't have."""
    plan = proposal.plan
    for typed in plan.scale:
        name, kind = split_scale(typed)
        reached = [
            draft
            for draft in proposal.drafts
            for column, each in _forecasts(draft)
            for member in (each.columns.values() if each else [column])
            if named_scales(
                Source(scale=(typed,)), [draft.table.name, *draft.part_hints], [member.name, each.stem if each else ""]
            )
        ]
        drop = (Answer("Drop this scale", {"scale": [other for other in plan.scale if other != typed]}),)
        if not reached:
            text = f"No forecast column, set of class columns or file is called {quoted(name)}. Check the name."
            yield Doubt("no-such-column", "error", text, drop)
        elif kind == "of-no" and any(
            draft.class_sets or draft.get("option") or draft.get("predicted") for draft in reached
        ):
            yield Doubt("clashing-choices", "error", "Only a plain probability of YES or NO can be turned round.", drop)


def _about_sets(proposal: Proposal) -> Iterator[Doubt]:
    """One question for all the sets whose values are not probabilities, with one answer that settles them all."""
    sets = [(draft, each) for draft in proposal.drafts for each in draft.class_sets]
    doubtful = [(draft, each, kind) for draft, each in sets if (kind := _scale_of_rows(draft, each))]
    if not doubtful:
        return
    kinds = {_name(draft, each.first, each, proposal): kind for draft, each, kind in doubtful}
    titles = listed([TITLES[kind] for kind in dict.fromkeys(kinds.values())])
    answers = with_order(
        scale_answer(f"They are {titles}", kinds, proposal), [each.value for each in proposal.classes], proposal.plan
    )
    if set(kinds.values()) == {"logit"}:
        answers.append(Answer("They are on another scale", typed={"scale": Placeholder("KIND")}))
    draft, first, _ = doubtful[0]
    columns = [column for column in draft.table.columns.values() if column in first.columns.values()]
    text = (
        f"{draft.table.name}: {quoted_list([column.name for column in columns])} have a column for each class, "
        "but don't hold probabilities from 0 to 1."
    )
    if len(doubtful) > 1:
        text += f" The same goes for {quoted_list([each.stem or other.table.name for other, each, _ in doubtful[1:]])}."
    yield draft.question("which-scale", f"{text} Are they {titles}?", answers, *columns)


def _scale_of_rows(draft: Draft, each: ClassSet) -> str | None:
    if any(draft.stated_scale(each.first, each.stem, part) for part in draft.table.parts or [None]):
        return None
    if holds_fractional_odds(each.first):
        return "fractional-odds"
    rows = sample_of(draft, each)
    rows = rows[~np.isnan(rows).any(axis=1)]
    if not len(rows) or is_probabilities(rows):
        return None
    kind = likely_scale_of_rows(rows)
    return "logit" if kind == "log" and scale_said(each.stem) == "logit" else kind


def _about_percents(draft: Draft, proposal: Proposal) -> Iterator[Doubt]:
    """Ask whether forecasts are percents, where their header and their values disagree."""
    columns = [column for column, each in _forecasts(draft) if not each and not _is_split_by_part(draft, column)]
    columns = [column for column in columns if not draft.stated_scale(column, part=next(iter(draft.table.parts), None))]
    headed = [column for column in columns if headed_as_percent(column)]
    too_small = [c for c in headed if not _exceeds_one(draft, c) and not c.numbers.has_percent_signs]
    too_large = [c for c in columns if c not in headed and draft.ranges(c).may_be_percent]

    def ask(doubtful: list[Column], seen: str, denial: str) -> Doubt:
        def on_scale(kind: str) -> Answer:
            return scale_answer(
                f"They are {TITLES[kind]}", {_name(draft, c, None, proposal): kind for c in doubtful}, proposal
            )

        allowed = [likely_scales(column, draft.na) for column in doubtful]
        answers = [on_scale("percent"), Answer(denial, {"percent": False})]
        if doubtful is too_small:
            answers.reverse()
        answers += [on_scale(kind) for kind in allowed[0] if all(kind in own for own in allowed)]
        if others := [column for column in proposal.columns("forecast") if column not in doubtful]:
            answers.append(_without(doubtful, others, proposal))
        return draft.question("which-scale", f"{seen} Are these percents, from 0 to 100?", answers, *doubtful)

    if too_small:
        seen = (
            f"{draft.table.name}: the header of {quoted_list(distinct_names(too_small))} says percent, but no "
            "value is above 1."
        )
        yield ask(too_small, seen, denial="No, 0.5 means 50%, as a spreadsheet stores it")
    if too_large:
        first, *rest = too_large
        row = int(np.argmax(numbers_of(first, draft.na).values > 1 + NOISE))
        seen = f"{draft.table.where(row, first.name)} has {first.cell(row)}, and more values above 1."
        yield ask(
            too_large,
            seen + (f" So has {quoted_list(distinct_names(rest))}." if rest else ""),
            denial="No, they are errors",
        )


def _without(dropped: list[Column], others: list[Column], proposal: Proposal) -> Answer:
    """A flag reaches every file, so a column whose name another file's forecast has is dropped in its own source."""
    label = "It is no forecast"
    if set(distinct_names(dropped)).isdisjoint(distinct_names(others)):
        return Answer(label, {"ignore": More(distinct_names(dropped))})
    sources = [
        each.hints.model_copy(update={"forecast": tuple(c.name for c in each.get("forecast") if c in others)})
        for each in proposal.drafts
    ]
    return Answer(label, {"forecast": None, "sources": sources}, typed={})


def _exceeds_one(draft: Draft, column: Column) -> bool:
    return bool((numbers_of(column, draft.na).values > 1).any())


def _sizes_by_part(draft: Draft, column: Column) -> tuple[list[Table], list[Table]]:
    """The parts of a stack in which a column's bare numbers never pass 1, and those in which most do."""
    small, large = [], []
    for part in draft.table.parts:
        numbers = numbers_of(part.find(column.name) or column, draft.na)
        bare = numbers.values[~numbers.percent & (numbers.values > 0)]
        if len(bare) and bare.max() <= 1:
            small.append(part)
        elif len(bare) and np.median(bare) > 1:
            large.append(part)
    return small, large


def _is_split_by_part(draft: Draft, column: Column) -> bool:
    return all(_sizes_by_part(draft, column))


def _about_parts(draft: Draft, proposal: Proposal) -> Iterator[Doubt]:
    """Each part of a stack is read for itself, so one may be in percent where another is not."""
    for column, each in _forecasts(draft):
        small, large = _sizes_by_part(draft, column)
        scales = [{draft.scale(column, each, part) for part in parts} for parts in (small, large)]
        if small and large and scales[0] | scales[1] <= set(PLAIN) and scales != [{"probability"}, {"percent"}]:
            kinds = [f"{part.name}={kind}" for parts, kind in zip((small, large), PLAIN, strict=True) for part in parts]
            text = (
                f"{quoted(column.name)} never goes above 1 in {listed([part.name for part in small])}, but mostly "
                f"does in {listed([part.name for part in large])}. Are only those percents?"
            )
            yield draft.question(
                "mixed-scales", text, [Answer("Yes, each has its own scale", {"scale": More(kinds)})], column
            )
            return
        used = {draft.scale(column, each, part) for part in draft.table.parts}
        if each and len(used) > 1 and used - set(PLAIN):
            raise InputError(
                f"The parts of {draft.table.name} give the classes of {quoted(each.stem)} on different scales. "
                "Write them alike."
            )


def _about_mixed(draft: Draft, proposal: Proposal) -> Iterator[Doubt]:
    """Percents that never pass 1, and bare numbers among cells with a % sign. Each forecaster is taken alone."""
    for column, each in _forecasts(draft):
        scale = draft.scale(column)
        if each or scale not in PLAIN or headed_as_percent(column) or _is_split_by_part(draft, column):
            continue
        name = _name(draft, column, None, proposal)
        if numbers_of(column, draft.na).has_percent_signs and not draft.stated_scale(column):
            yield from islice(_about_bare_cells(draft, column, name), 1)
        elif scale == "percent":
            yield from islice(_about_small_percents(draft, column, name), 1)


def _about_small_percents(draft: Draft, column: Column, name: str) -> Iterator[Doubt]:
    numbers = numbers_of(column, draft.na)
    lists = forecaster_rows(draft)
    for rows in lists:
        values = numbers.values[rows]
        if numbers.percent[rows].any() or (values > 1).any():
            continue
        seen = f"{draft.table.name}: {quoted(column.name)} is marked as percents, but never goes above 1"
        if len(lists) == 1 or not _exceeds_one(draft, column):
            answer = Answer("It runs from 0 to 1", {"scale": More([f"{name}=probability"])})
            yield draft.question("mixed-scales", f"{seen}. Does it never say more than 1%?", [answer], column)
        elif np.count_nonzero(values % 1 > 0) > 1:
            who = quoted(draft.get("model")[0].cell(rows[0]))
            text = f"{seen} for {who}. Are those percents too? If not, write all the forecasts alike."
            yield draft.question("mixed-scales", text, [], column)


def _about_bare_cells(draft: Draft, column: Column, name: str) -> Iterator[Doubt]:
    numbers = numbers_of(column, draft.na)
    ends = np.cumsum([part.rows for part in draft.table.parts], dtype=int)[:-1]
    for own in forecaster_rows(draft):
        for rows in np.split(own, np.searchsorted(own, ends)):
            bare = rows[~numbers.percent[rows] & (numbers.values[rows] > 0)]
            if 0 < len(bare) < np.count_nonzero(numbers.percent[rows]):
                text = (
                    f"{draft.table.where(bare[0], column.name)}: most values have a % sign, but "
                    f"{counted(len(bare), 'lacks', 'lack')} one, as {column.cell(bare[0])} does. Are they percents too?"
                )
                yield draft.question(
                    "mixed-scales", text, [Answer("They are percents", {"percent_column": More([name])})], column
                )


def _about_headers(draft: Draft, proposal: Proposal) -> Iterator[Doubt]:
    """A header that names a scale, over values that would be read as probabilities."""
    for column, each in _forecasts(draft):
        header = each.stem if each else column.name
        said = scale_said(header)
        if (
            said
            and not draft.stated_scale(column, each.stem if each else "")
            and not numbers_of(column, draft.na).has_percent_signs
        ):
            kinds = {_name(draft, column, each, proposal): said}
            answers = (
                [scale_answer(f"They are {TITLES[said]}", kinds, proposal)] if fits(column, said, draft.na) else []
            )
            text = (
                f"{draft.table.name}: the header {quoted(header)} suggests {TITLES[said]}. Is that what it holds, "
                "and not probabilities?"
            )
            yield replace(draft.question("possible-scale", text, answers, column), choices=("scale",))


def ask_about_direction(proposal: Proposal) -> Proposal:
    """A header that names the NO class, as `.pred_No` does, heads a forecast of NO."""
    meanings = {value: meaning for draft in proposal.drafts for value, meaning in draft.meanings.items()}
    yes, no = ([words(value) for value in meanings if meanings[value] == side] for side in (Outcome.YES, Outcome.NO))

    def ask(draft: Draft, proposal: Proposal) -> Iterator[Doubt]:
        columns = [] if draft.get("predicted") else draft.get("forecast")
        stems_of_yes = [
            _stem_beside(column.name, yes) for column in columns
        ]  # p_0 beside p_1, with another sum, are rivals
        for column in columns:
            rest = _stem_beside(column.name, no)
            if rest is not None and rest not in stems_of_yes and "of-no" not in draft.stated_scales(column):
                turn = Answer(
                    "It is the probability of NO", {"scale": More([f"{_name(draft, column, None, proposal)}=of-no"])}
                )
                text = (
                    f"{draft.table.name}: {quoted(column.name)} is headed with the value that means NO. Is it the "
                    "probability of NO?"
                )
                yield draft.question("inverted", text, [turn], column)

    return proposal.asking_each(ask)


def _stem_beside(header: str, spellings: Sequence[list[str]]) -> str | None:
    """What is left of a header that ends in one of these classes, if that is nothing or speaks of a probability."""
    named = words(header)
    for spelling in filter(None, spellings):
        rest = " ".join(named[: -len(spelling)])
        if named[-len(spelling) :] == spelling and (
            not rest or vocabulary.says_probability(rest) or vocabulary.says_predicted(rest)
        ):
            return rest
    return None
