"""Which columns name the record and the forecaster."""

from collections.abc import Iterator, Sequence

from brierboard.common.text import quoted, quoted_list
from brierboard.errors import Answer, Doubt, Placeholder
from brierboard.intake.cells.outcomes import holds_known_values
from brierboard.intake.detect.draft import Draft, Proposal, distinct_names
from brierboard.intake.records.join import forecaster_rows
from brierboard.intake.schema.binding import ColumnRoles
from brierboard.plan import Source
from brierboard.plan.model import Plan
from brierboard.reading import vocabulary
from brierboard.reading.table import Column, Table

_MOST_ANSWERS = 8
_NO_MODEL = Answer("No column names a forecaster", {"model": ""})


def detect_ids(proposal: Proposal) -> Proposal:
    """A column headed `id` or, with other tables to match, the one like an id that all share."""
    tables = [draft.table for draft in proposal.drafts]
    must_join = len(tables) > 1 and not proposal.plan.match_rows
    shared = [
        name
        for name in shared_names(proposal, () if must_join else proposal.beside)
        if not vocabulary.says_row_number(name)
    ]
    id_like = [name for name in shared if vocabulary.says_id(name)] if must_join or proposal.beside else []
    if must_join and not id_like:
        id_like = [name for name in shared if any(could_name_records(table.find(name)) for table in tables)]
    name = id_like[0] if len(id_like) == 1 and not all(table.find("id") for table in tables) else "id"

    def settle(draft: Draft) -> Draft:
        return (
            draft.given(id=[c for c in draft.free() if c is draft.table.find(name)]) if draft.is_open("id") else draft
        )

    return proposal.each(settle)


def shared_names(proposal: Proposal, others: Sequence[Table] = ()) -> list[str]:
    """The columns that could be a key, and that every table has."""
    first = proposal.drafts[0]
    tables = [*(draft.table for draft in proposal.drafts), *others]
    return [c.name for c in first.free() + first.get("id") if c.named and all(table.find(c.name) for table in tables)]


def could_name_records(column: Column | None) -> bool:
    if column is None or vocabulary.says_probability(column.name) or column.shows_fractions:
        return False
    return len(column.coded.values) == column.rows


def detect_forecasters(proposal: Proposal) -> Proposal:
    """Find the column that names the forecaster, and ask for the id that matches their rows."""
    for draft in proposal.drafts:
        if not (draft.get("forecast") and draft.is_open("model")):
            continue
        named = [column for column in draft.free() if _names_forecaster(draft, column)]
        varying = [column for column in named if len(column.coded.values) > 1]
        if len(varying) > 1:
            answers = [
                *(Answer(f"It is {quoted(column.name)}", {"model": column.name}) for column in varying),
                _NO_MODEL,
            ]
            text = (
                f"{draft.table.name}: which column names the forecaster, "
                f"{quoted_list(distinct_names(varying), last='or')}?"
            )
            proposal = proposal.asking([draft.question("which-forecaster", text, answers, *varying)])
        else:
            proposal = proposal.with_draft(draft.given(model=varying or (named[:1] if draft.get("id") else [])))
    return proposal.asking_each(_ask_for_id)


def _names_forecaster(draft: Draft, column: Column) -> bool:
    """With one row a record, a column such as `method` that varies is the record's own."""
    if not (vocabulary.says_model(column.name) and _is_text(column)):
        return False
    is_one_row_each = len(draft.get("id")) == 1 and could_name_records(draft.get("id")[0])
    return vocabulary.plainly_says_model(column.name) or not is_one_row_each or len(column.coded.values) == 1


def _ask_for_id(draft: Draft, proposal: Proposal) -> Iterator[Doubt]:
    if not draft.get("model") or draft.get("id") or proposal.plan.match_rows:
        return
    model = draft.get("model")[0]
    keys = repeating_keys(draft)
    answers = [Answer(f"It is {quoted(key.name)}", {"id": [key.name]}) for key in keys[:_MOST_ANSWERS]]
    lists = forecaster_rows(draft)
    outcomes = [tuple(column.coded.codes[rows].tobytes() for column in draft.get("outcome")) for rows in lists]
    is_even = len(set(map(len, lists))) == 1
    if is_even and len(set(outcomes)) == 1:
        answers.append(Answer("None: each forecaster lists the same records in the same order", {"match_rows": True}))
    elif not answers:
        answers.append(Answer("Add such a column, and name it", typed={"id": Placeholder("COLUMN")}))
    if not vocabulary.plainly_says_model(model.name):  # pooling real forecasters would give a wrong score
        answers.insert(len(answers) if keys or is_even else 0, _NO_MODEL)
    text = (
        f"{draft.table.name}: {quoted(model.name)} names the forecaster, so the forecasters' rows have to be matched. "
        "Which column names the record?"
    )
    yield draft.question("which-id", text, answers, model)


def ask_id_for_time_rule(file: ColumnRoles, hints: Source, plan: Plan) -> Iterator[Doubt]:
    """Ask for an id where a rule picks among a record's forecasts: it can't while each row is a record."""
    rule_picks = plan.horizon or plan.every or plan.pick == "first"
    if not rule_picks or file.get("id") or hints.id is not None or not file.get("time"):
        return
    if keys := [key for key in repeating_keys(file) if not key.is_dates]:
        answers = [Answer(f"It is {quoted(key.name)}", {"id": [key.name]}) for key in keys[:_MOST_ANSWERS]]
        text = (
            f"{file.table.name}: to pick one forecast for each record, its rows have to be matched. "
            "Which column names the record?"
        )
        yield Doubt(
            "which-id", "question", text, (*answers, Answer("Each row is a record", {"id": [""]})), file=file.table.name
        )


def repeating_keys(file: ColumnRoles) -> list[Column]:
    """The columns that could name a record that has several rows, the likeliest first."""
    free = [c for c in file.free() if c.named and not c.shows_fractions and not holds_known_values(c)]
    keys = [c for c in free if (_is_text(c) or _is_headed_as_key(c)) and len(c.coded.values) < c.rows]
    return sorted(keys, key=lambda key: (not _is_headed_as_key(key), key.is_dates, -len(key.coded.values)))


def _is_headed_as_key(column: Column) -> bool:
    return any(says(column.name) for says in (vocabulary.says_id, vocabulary.says_event, vocabulary.says_row_number))


def _is_text(column: Column) -> bool:
    return len(column.sample) > 0 and not column.is_numeric and not holds_known_values(column)
