"""Which columns with no role are noted as possible forecasts."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brierboard import evaluate
from brierboard.evaluation.findings import findings
from brierboard.loading.pipeline import Pipeline
from brierboard.plan.model import Plan
from brierboard.reading.source_file import SourceFile
from support import briers, results_of


def notes(*files, **choices):
    findings = evaluate(*files, **choices).findings
    return " ".join(findings.message[findings.code == "ignored-column"])


@pytest.mark.parametrize("cell", ["80c", "80¢", "80 cents", "4/5", "3 / 10"])
def test_cents_and_ratios_are_noted(cell, write):
    assert '"b"' in notes(write(f"outcome,a,b\n1,.8,{cell}\n0,.3,{cell}\n"))


@pytest.mark.parametrize(("header", "cell"), [("date", "3/14"), ("temp", "20c"), ("seat", "12C"), ("b", "2024/25")])
def test_their_lookalikes_are_not(header, cell, write):
    assert not notes(write(f"outcome,a,{header}\n1,.8,{cell}\n0,.3,{cell}\n"))


def test_a_score_that_spans_the_percents_is(write):
    rows = "".join(f"{row % 2},.4,{row * 37 % 100}\n" for row in range(60))
    assert '"score"' in notes(write(f"outcome,a,score\n{rows}"))


SPELLINGS = {
    "plain": lambda percent: f"{percent / 100}",
    "sign": lambda percent: f"{percent}%",
    "no sign": lambda percent: f"{percent}",
    "tensor": lambda percent: f"tensor({percent / 100:.4f})",
    "on a device": lambda percent: f"\"tensor([{percent / 100}], device='cuda:0')\"",
    "list": lambda percent: f"[{percent / 100}]",
    "numpy": lambda percent: f"np.float64({percent / 100})",
    "about": lambda percent: f"~{percent}%",
    "words": lambda percent: f"{percent} percent",
}
OUTCOMES = [1, 0, 1, 0, 0, 1]
percents = st.lists(st.integers(11, 99), min_size=6, max_size=6, unique=True).filter(lambda row: row != sorted(row))


def csv(columns):
    rows = zip(*columns.values(), strict=True)
    return "\n".join([",".join(columns), *(",".join(map(str, row)) for row in rows)]) + "\n"


def beside_a_forecast(header, cells):
    return {"id": list("abcdef"), "outcome": OUTCOMES, "a": [0.8, 0.3, 0.6, 0.1, 0.35, 0.7], header: cells}


@given(
    values=percents,
    spelling=st.sampled_from(sorted(SPELLINGS)),
    header=st.sampled_from(["Ben", "model_b", "prob_b", ""]),
    own=st.dictionaries(st.sampled_from(["age", "n_visits", "rank"]), percents, max_size=2),
)
def test_a_forecast_in_any_spelling_is_scored_or_noted_and_nothing_else_is(values, spelling, header, own):
    columns = beside_a_forecast(header, [SPELLINGS[spelling](value) for value in values]) | own
    found = Pipeline().read([SourceFile("file.csv", csv(columns).encode())], Plan()).detection
    noted = {name for doubt in found.doubts if doubt.code == "ignored-column" for name in doubt.columns}
    assert noted | set(found.files[0].names("forecast")) == {"a", list(found.tables[0].columns)[3]}


@pytest.mark.parametrize(
    ("header", "spelling"),
    [("Ben", "no sign"), ("Ben", "tensor"), ("Ben", "on a device"), ("Ben", "list"), ("Ben", "numpy"), ("", "plain")],
)
def test_the_remedy_scores_the_column(header, spelling, write):
    path = write(csv(beside_a_forecast(header, [SPELLINGS[spelling](value) for value in (90, 20, 70, 10, 20, 70)])))
    [note] = [each for each in findings(results_of(path)) if each.code == "ignored-column"]
    scored = briers(evaluate(path, **note.answers[0].changes))
    assert scored[note.columns[0]] == pytest.approx((0.01 + 0.04 + 0.09 + 0.01 + 0.04 + 0.09) / 6)


def test_a_list_of_two_numbers_is_the_chances_of_no_and_yes(write):
    path = write('outcome,b\n1,"[0.3, 0.7]"\n0,"[0.6, 0.4]"\n')
    assert evaluate(path).scores.brier[0] == pytest.approx((0.09 + 0.16) / 2)
