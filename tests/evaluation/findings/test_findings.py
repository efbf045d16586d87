"""Findings that the worked cases don't reach: each is raised, and its remedy settles it."""

import re

import numpy as np
import pandas as pd
import pytest

from brierboard import evaluate
from brierboard.codes import FINDINGS, QUESTIONS
from brierboard.evaluation.findings import findings
from support import (
    ROOT,
    analysis_of,
    codes,
    simulated,
)

START = np.datetime64("2024-01-01")


def dated(count=600):
    days = START + np.arange(count)
    return (
        simulated(np.random.default_rng(0), count)
        .drop(columns="site")
        .assign(time=days, deadline=days + 5, resolved_at=days + 5)
    )


def one_is_later():
    rows = dated(100).drop(columns=["a", "b"]).assign(probability=0.4)
    late = rows.assign(model="late", time=rows.deadline - pd.Timedelta(hours=3))
    return pd.concat([rows.assign(model="early"), rows.assign(model="late"), late])


def shared_events():
    frame = simulated(np.random.default_rng(0))
    return frame.assign(storm=frame.site, outcome=frame.site.str[1:].astype(int) % 2).drop(columns="site")


RAISED = {
    "too-good": (dated().assign(a=lambda rows: 0.1 + 0.8 * rows.outcome), {}),
    "worse-than-constant": (dated().assign(a=0.9), {}),
    "rate-shift": (dated(), {"train_rate": 0.1}),
    "same-day": (dated().assign(time=lambda rows: rows.resolved_at), {}),
    "undated-resolution": (dated().assign(resolved_at=lambda rows: rows.resolved_at.where(rows.index > 3)), {}),
    "mixed-scales": (dated().assign(a=lambda rows: rows.a * 100), {"forecast": ["a", "b"], "percent": True}),
    "empty-forecast": (dated().assign(b=lambda rows: rows.b.where(rows.kind == "x")), {"where": "kind = y"}),
}


REMEDIED = {
    "before-train-cutoff": (dated(), {"train_cutoff": "2024-02-01"}),
    "early-resolution": (dated().assign(deadline=lambda rows: rows.deadline + pd.Timedelta(days=30)), {}),
    "uneven-timing": (one_is_later(), {}),
    "no-id": (dated().rename(columns={"id": "ticket id"}), {"time": "time"}),
    "guessed-group": (shared_events(), {}),
    "filter-on-result": (dated(), {"where": "a > 0.3"}),
    "easy-reference": (dated(), {"reference": "95%"}),
    "no-reference": (dated(), {}),
    "uneven-coverage": (dated().assign(c=lambda rows: rows.a.where(rows.index < 300)), {}),
}


@pytest.mark.parametrize("code", RAISED)
def test_raised(code):
    frame, choices = RAISED[code]
    assert code in codes(evaluate(frame, **choices, accept=QUESTIONS))


@pytest.mark.parametrize("code", REMEDIED)
def test_raised_and_remedied_in_one_step(code):
    frame, choices = REMEDIED[code]
    [finding] = [each for each in findings(analysis_of(frame, **choices, accept=code).results) if each.code == code]
    assert code not in codes(evaluate(frame, **choices | dict(finding.answers[0].changes)))


def test_the_file_that_those_start_from_is_sound():
    assert codes(evaluate(dated(), train_rate=0.375, train_cutoff="2023-12-31")) == set()


def test_a_sound_file_has_no_warning(rng):
    result = evaluate(simulated(rng, 2000), reference="37%")
    assert list(result.findings.query("level == 'warning'").code) == []
    assert "no-reference" not in codes(result)


def test_warnings_come_before_notes_and_the_worst_first():
    result = evaluate(dated().assign(a=lambda rows: 1 - rows.a), group="", accept="inverted")
    assert list(result.findings.code) == ["inverted", "worse-than-constant", "no-reference"]


def test_the_manual_explains_every_code():
    explained = set(
        re.findall(r"`([a-z][a-z-]+)`", (ROOT / "docs/method.md").read_text("utf-8").split("## Findings")[1])
    )
    assert explained == set(FINDINGS)
