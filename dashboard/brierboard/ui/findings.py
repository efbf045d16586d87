"""Findings on the page: a line by the answer, and the whole list further down."""

from collections.abc import Sequence
from itertools import groupby

from brierboard.errors import Finding
from brierboard.evaluation.findings import TITLES
from brierboard.ledger.model import Ledger
from brierboard.ui import controls, show
from brierboard.views import sentences

_MOST_OF_A_KIND = 3


def warning_line(ledger: Ledger, where: str) -> None:
    if cautions := sentences.cautions(ledger):
        show.callout("warning", "line", body=f"{cautions} The details are {where}.")


def listing(found: Sequence[Finding], key: str) -> None:
    """Findings of one kind share a box, so that many forecasts don't bury the rest."""
    for position, (code, alike) in enumerate(groupby(found, key=lambda finding: finding.code)):
        first, *others = each = list(alike)
        messages = [show.without_flags(finding.message) for finding in each]
        body, rest = "\n".join(messages[:_MOST_OF_A_KIND]), messages[_MOST_OF_A_KIND:]
        with show.callout(first.level, f"{key}_{position}", f"{first.level.capitalize()}: {TITLES[code]}", body):
            if rest and (drawer := controls.drawer(f"{len(rest):,} more", f"more_{key}_{code}")):
                with drawer:
                    show.bullets(rest)
            remedies = [remedy for finding in (first, *others[:2]) for remedy in finding.remedies]
            controls.answers(remedies, f"{key}_{position}")
