"""Which columns with no role are noted as possible forecasts."""

import pytest

from brierboard import evaluate
from support import real


def notes(*files, **choices):
    findings = evaluate(*files, **choices).findings
    return " ".join(findings.message[findings.code == "ignored-column"])


@pytest.mark.parametrize("cell", ["80c", "80¢", "80 cents", "4/5", "3 / 10"])
def test_cents_and_ratios_are_noted(cell, write):
    assert '"b"' in notes(write(f"outcome,a,b\n1,.8,{cell}\n0,.3,{cell}\n"))


@pytest.mark.parametrize(("header", "cell"), [("date", "3/14"), ("temp", "20c"), ("seat", "12C"), ("b", "2024/25")])
def test_their_lookalikes_are_not(header, cell, write):
    assert not notes(write(f"outcome,a,{header}\n1,.8,{cell}\n0,.3,{cell}\n"))


def test_a_games_points_are_not_noted():
    assert "score1" not in notes(real("538_nfl_elo_games.csv"), outcome="result1", void="0.5")


def test_a_score_that_spans_the_percents_is(write):
    rows = "".join(f"{row % 2},.4,{row * 37 % 100}\n" for row in range(60))
    assert '"score"' in notes(write(f"outcome,a,score\n{rows}"))
