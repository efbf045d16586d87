"""Findings on the page: a line by the answer, and the whole list further down."""

from collections.abc import Sequence
from itertools import groupby

from brierboard.codes import FINDINGS
from brierboard.errors import Doubt
from brierboard.evaluation.results import Results
from brierboard.ui.widgets import controls, show
from brierboard.views import sentences

_MOST_OF_A_KIND = 3


def warning_line(results: Results, where: str) -> None:
    """The warnings in one line, if there are any. `where` says where their details are."""
    if cautions := sentences.cautions(results):
        show.callout("warning", "line", body=f"{cautions} The details are {where}.")


def listing(found: Sequence[Doubt], key: str) -> None:
    """The findings in full. Those of one kind share a box, so that many forecasts don't bury the rest."""
    for position, (_, alike) in enumerate(groupby(found, key=lambda finding: finding.code)):
        _box(list(alike), key, position)


def _box(alike: Sequence[Doubt], key: str, position: int) -> None:
    """The first few findings of one kind, with their remedies, and a drawer for the rest."""
    first = alike[0]
    title = f"{first.severity.capitalize()}: {FINDINGS[first.code]}"
    messages = [finding.message for finding in alike]
    rest = messages[_MOST_OF_A_KIND:]
    with show.callout(first.severity, f"{key}_{position}", title, body="\n".join(messages[:_MOST_OF_A_KIND])):
        if rest and (drawer := controls.drawer(f"{len(rest):,} more", f"more_{key}_{first.code}")):
            with drawer:
                show.bullets(rest)
        remedies = [remedy for finding in alike[:_MOST_OF_A_KIND] for remedy in finding.answers]
        controls.answers(remedies, f"{key}_{position}")
