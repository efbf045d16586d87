"""Noticing a file with a row for each option, so that its options are never counted as records unasked."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.common.text import fold, fold_value, quoted, quoted_list
from brierboard.dataset.conditions import write_condition
from brierboard.errors import Answer, Doubt, Placeholder
from brierboard.intake.cells.outcomes import classes, holds_known_values, known_meanings
from brierboard.intake.detect.draft import Draft, Proposal
from brierboard.intake.detect.finish import hub_model
from brierboard.intake.exports.fatebook import multiple_choice_offer
from brierboard.intake.schema.class_words import says_option, with_order
from brierboard.plan import Plan
from brierboard.reading import vocabulary
from brierboard.reading.table import Coded, Column

if TYPE_CHECKING:
    import pandas as pd

_HUB_KIND = "output_type"
_HUB_OPTION = "output_type_id"
_ROWS = 20_000
_MOST_KEYS = 6


def ask_about_hub(proposal: Proposal) -> Proposal:
    return proposal.asking(_about_hub(proposal.drafts, proposal.plan))


def _about_hub(drafts: Sequence[Draft], plan: Plan) -> Iterator[Doubt]:
    """Offer every role at once for a forecast hub's files, which hold a probability for each class in `pmf` rows."""
    hubs = [draft for draft in drafts if all(map(draft.table.find, (_HUB_KIND, _HUB_OPTION, "value")))]
    if not hubs:
        return
    table = hubs[0].table
    kinds = [column for draft in drafts if (column := draft.table.find(_HUB_KIND))]
    is_mixed = any(len(column.coded.values) > 1 for column in kinds)
    changes: dict[str, Any] = {"rows": [*plan.rows, write_condition(_HUB_KIND, "=", "pmf")]} if is_mixed else {}
    if not any("pmf" in column.coded.values.to_pylist() for column in kinds):
        return
    if hubs[0].get("option") and is_mixed:
        text = f'{table.name} holds other kinds of row beside the probabilities of classes, whose {_HUB_KIND} is "pmf".'
        yield Doubt("option-rows", "question", text, (Answer("Read only the probabilities", changes),))
    if "option" in hubs[0].roles or hubs[0].hints.forecast or _is_keyed_by(hubs[0], table.find(_HUB_OPTION)):
        return
    cells = _hub_cells(hubs)
    changes |= {"option": _HUB_OPTION, "forecast": ["value"], "id": _hub_ids(cells, drafts)}
    for role, name in (("model", "model_id"), ("outcome", "oracle_value")):
        if any(draft.table.find(name) for draft in drafts):
            changes[role] = name
    names = list(cells[_HUB_OPTION].unique())
    label = 'Score the classes in the "pmf" rows' if is_mixed else "Score the classes"
    yield Doubt(
        "option-rows",
        "question",
        f"{table.name} looks like a forecast hub's file, with a row for each of the classes {quoted_list(names)}. "
        "Score each set of rows as one forecast?",
        (*with_order(Answer(label, changes), names, plan), _no_option()),
    )


def _hub_cells(hubs: Sequence[Draft]) -> "pd.DataFrame":
    """All the files' `pmf` rows, but for their values. A file's name stands in for a column of models."""
    import pandas as pd

    frames = []
    for draft in hubs:
        texts = {fold(name): column.text for name, column in draft.table.columns.items() if fold(name) != "value"}
        frames.append(
            pa.table(texts).to_pandas().assign(**{} if "model_id" in texts else {"model_id": hub_model(draft.table)})
        )
    cells = pd.concat(frames, join="inner")
    return cells[cells[_HUB_KIND] == "pmf"]


def _hub_ids(cells: "pd.DataFrame", drafts: Sequence[Draft]) -> list[str]:
    """The columns that say what was forecast: those that every file has, and any more that tell forecasts apart."""
    fixed = [name for name in ("model_id", _HUB_OPTION) if name in cells]
    tasks = [name for name in cells if name not in (*fixed, _HUB_KIND)]
    ids = [name for name in tasks if all(draft.table.find(name) for draft in drafts)]
    for name in tasks:
        if name not in ids and cells[name].nunique() > 1 and cells.duplicated([*fixed, *ids]).any():
            ids.append(name)
    return ids


def _is_keyed_by(draft: Draft, option: Column | None) -> bool:
    """Whether the user made each option a record."""
    return option in draft.get("id")


def _no_option() -> Answer:
    return Answer("No, each row is a record", {"option": ""})


def ask_about_options(proposal: Proposal) -> Proposal:
    return proposal.asking_each(lambda draft, _: multiple_choice_offer(draft)).asking(
        _about_options(proposal.drafts, proposal.plan)
    )


def _about_options(drafts: Sequence[Draft], plan: Plan) -> Iterator[Doubt]:
    """Ask where rows look like the options of one question, or where options have nothing to tie them together."""
    for draft in drafts:
        if draft.get("option") and not draft.get("id"):
            keys = [column.name for column in _keys(draft)]
            answers = [Answer(f"It is {quoted(name)}", {"id": [name]}) for name in keys]
            yield Doubt(
                "which-id",
                "question",
                f"{draft.table.name} has a row for each option, so they have to be matched. "
                "Which column names the record?",
                tuple(answers) or (Answer("Add such a column, and name it", typed={"id": Placeholder("COLUMN")}),),
            )
        elif draft.get("forecast") and not draft.get("option") and any(other.get("option") for other in drafts):
            yield Doubt(
                "option-rows",
                "error",
                f"{draft.table.name} has no column that names the option, but another file has. "
                "Give it one with the same header, or score the files apart.",
            )
        elif "option" not in draft.roles and draft.get("forecast") and not (draft.hints.forecast or draft.class_sets):
            yield from _offer(draft, drafts, plan)


def _keys(draft: Draft) -> list[Column]:
    """The columns that could name a record that has several rows."""
    free = [c for c in draft.free() if c.named and not c.shows_fractions and not holds_known_values(c)]
    free.sort(key=lambda column: not (vocabulary.says_id(column.name) or vocabulary.says_event(column.name)))
    return [column for column in free[: 2 * _MOST_KEYS] if _has_repeats(column)][:_MOST_KEYS]


def _first_codes(column: Column) -> np.ndarray:
    """A number for each value in the first rows, which spares a long file the coding of whole columns."""
    return Coded.of(column.run(0, _ROWS).combine_chunks()).codes


def _has_repeats(column: Column) -> bool:
    codes = _first_codes(column)
    return bool(codes.max() + 1 < len(codes))


def _offer(draft: Draft, drafts: Sequence[Draft], plan: Plan) -> Iterator[Doubt]:
    outcomes = [column for other in drafts for column in other.get("outcome")]
    for option in draft.free():
        is_named = not plan.yes and any(_holds_values_of(option, outcome) for outcome in outcomes)
        if not (says_option(option.name) or is_named) or vocabulary.says_predicted(option.name):
            continue
        choices = [[key] for key in _keys(draft) if key is not option]
        for key in [draft.get("id"), *choices] if draft.get("id") else choices:
            if _has_option_rows(draft, key, option, is_named=is_named):
                names = [column.name for column in key]
                changes = {"option": option.name} | ({} if key == draft.get("id") else {"id": names})
                answer = Answer("Yes, score each set of rows as one forecast", changes)
                yield Doubt(
                    "option-rows",
                    "question",
                    f"{draft.table.name} seems to have a row for each option in {quoted(option.name)}, and several "
                    f"for each {quoted_list(names)}. Are they the classes of one record?",
                    (*with_order(answer, option.coded.values[:20].to_pylist(), plan), _no_option()),
                )
                return


def _holds_values_of(option: Column, outcome: Column) -> bool:
    """Whether an outcome column holds names, most of which the other column has."""
    if holds_known_values(outcome) or option.is_numeric != outcome.is_numeric or option.shows_fractions:
        return False
    names = classes(map(fold_value, outcome.sample.to_pylist()))
    options = set(map(fold_value, pc.unique(option.run(0, _ROWS)).to_pylist()))
    if outcome.is_numeric and len(options) > 10 * len(names):  # any long run of numbers holds 0, 1 and 2
        return False
    return 2 * len(names & options) > len(names)


def _has_option_rows(draft: Draft, key: Sequence[Column], option: Column, *, is_named: bool) -> bool:
    """Whether most records have several rows, one an option, of which one happened or whose probabilities add up."""
    import pandas as pd

    parts = [*key, *draft.get("model"), *draft.get("time")]
    rows = pd.DataFrame({at: _first_codes(column) for at, column in enumerate(parts)})
    by = list(rows.columns)
    rows["option"] = _first_codes(option)
    rows["p"] = draft.values(draft.get("forecast")[0])[:_ROWS]
    rows["ones"] = known_meanings(draft.get("outcome")[0])[:_ROWS] == 1 if draft.get("outcome") else False
    sets = rows.groupby(by).agg(rows=("p", "size"), options=("option", "nunique"), p=("p", "sum"), ones=("ones", "sum"))
    is_set = (sets["rows"] > 1) & (sets["rows"] == sets["options"])
    adds_up = np.abs(sets["p"] - 1) <= 0.1
    has_one_winner = (sets["ones"] == 1).mean() > 0.9 and len(sets) > 4
    return bool((is_set & (adds_up | is_named | has_one_winner)).mean() > 0.5)
