"""Do the filters keep the records that the user meant?"""

from collections.abc import Iterator, Sequence

from brierboard.common.text import quoted
from brierboard.dataset.conditions import picked_by_result, scale_question
from brierboard.dataset.records import Records
from brierboard.errors import Doubt
from brierboard.evaluation.in_memory.results import LedgerResults


def doubtful_filters(results: LedgerResults) -> Iterator[Doubt]:
    records = results.ledger.records
    filters = results.plan.where
    conditions = {text: records.condition(text, filters) for text in filters}
    idle = [text for text, (column, condition) in conditions.items() if column.never_holds(condition)]
    return filter_findings(records, filters, idle)


def filter_findings(records: Records, filters: Sequence[str], idle: Sequence[str]) -> Iterator[Doubt]:
    """`idle` are the filters that name text which no cell holds."""
    for text in filters:
        column, condition = records.condition(text, filters)
        if column.roles & {"outcome", "forecast", "predicted"} or column.name in records.role_names("follow_up"):
            yield picked_by_result(text, condition.drop)
        if doubt := column.scale_doubt(condition):
            yield scale_question(text, column.name, condition, doubt)
        if text in idle:
            summary = (
                f"No cell of {quoted(column.name)} is {quoted(condition.value)}. Check the spelling. "
                "Each value, and each condition, needs a filter of its own."
            )
            yield Doubt("idle-filter", "warning", summary, (condition.drop,))
