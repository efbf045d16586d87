"""Whether a file is follow-up data, in which a NO may only mean that someone left early."""

from collections.abc import Iterator

import numpy as np

from brierboard.common.text import quoted, words
from brierboard.errors import Answer, Doubt, Placeholder
from brierboard.intake.detect.draft import Draft, Proposal
from brierboard.reading.table import Column

_SPAN = {"time", "duration", "days", "weeks", "months", "years", "yrs", "tiempo", "dias", "meses"}
_FOLLOWED = {
    "follow",
    "followed",
    "followup",
    "fu",
    "fup",
    "survival",
    "surv",
    "os",
    "pfs",
    "dfs",
    "rfs",
}
_IN_ONE_WORD = {"futime", "survtime", "rfstime", "stime", "tte", "followup", "seguimiento"}
_ENDPOINT = {"status", "event", "death", "died", "dead", "censored", "censor", "cens", "fustat", "evento", "estado"}
_FILLER = {"up", "to", "of", "in", "last", "contact", "overall", "de"}
_LONGEST = 1e6  # beyond this, a number is a date or a timestamp


def ask_about_follow_up(proposal: Proposal) -> Proposal:
    plan = proposal.plan
    if plan.follow_up is not None or plan.own_outcomes or len(proposal.classes) > 2 or proposal.columns("option"):
        return proposal
    return proposal.asking_each(_ask)


def _ask(draft: Draft, proposal: Proposal) -> Iterator[Doubt]:
    outcome = {word for name in proposal.names("outcome") for word in words(name)}
    columns = [column for column in draft.free() if _says_follow_up(column.name, outcome) and _holds_spans(column)]
    if columns and not draft.preset:
        text = (
            f"{draft.table.name}: is {quoted(columns[0].name)} how long each record was followed? If so, a NO may be "
            "someone who left early, and a YES may have come after the time that the forecasts are for."
        )
        answers = [
            Answer(
                f"{quoted(column.name)} is the follow-up time",
                {"follow_up": column.name},
                typed={"follow_up": column.name, "within": proposal.plan.within or Placeholder("X")},
            )
            for column in columns
        ]
        answers.append(Answer("No, every outcome is final", {"follow_up": ""}))
        yield draft.question("follow-up", text, answers, *columns)


def _says_follow_up(header: str, outcome: set[str]) -> bool:
    """As `followup_years` and `days_to_death` do, or `time` beside an outcome such as `status`."""
    named = set(words(header))
    if not named <= _SPAN | _FOLLOWED | _IN_ONE_WORD | _ENDPOINT | _FILLER | outcome:
        return False
    is_to_an_end = named & (_FOLLOWED | {"to"}) or outcome & _ENDPOINT
    return bool(named & _IN_ONE_WORD or named >= {"follow", "up"} or (named & _SPAN and is_to_an_end))


def _holds_spans(column: Column) -> bool:
    """Plain numbers, and more than a flag's two."""
    is_varied = column.few_values is None or len(column.few_values) > 2
    return column.is_numeric and is_varied and not column.is_dates and np.nanmax(column.numbers.values) < _LONGEST
