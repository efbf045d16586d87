"""Which records were taken to hang together, where nobody said."""

from collections.abc import Iterator

from brierboard.errors import Answer, Doubt, Placeholder
from brierboard.evaluation.results import Results

INDEPENDENT = Answer("The records are independent", {"group": ""})


def guessed_group(results: Results) -> Iterator[Doubt]:
    if by := results.data.guessed_group:
        text = (
            f"The {results.counts.scored:,} records seem to hang together, so they are grouped by {by}, and the "
            f"intervals rest on {results.counts.groups:,} groups. That can decide the verdict, but changes no score."
        )
        yield Doubt("guessed-group", "note", text, (INDEPENDENT,))


def unsettled_group(results: Results) -> Iterator[Doubt]:
    if results.needs_group:
        text = (
            "An engine can't tell whether records hang together, as repeated rows or one event's rows do, and that "
            "would name false winners. Name the column that groups them, or say that they are independent."
        )
        named = Answer("They are grouped by a column", typed={"group": Placeholder("COLUMN")})
        yield Doubt("no-group", "warning", text, (named, INDEPENDENT))
