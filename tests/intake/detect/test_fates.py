"""No column vanishes: each has a role, is the user's own, or is noted as a forecast that was not read."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from brierboard import InputError, evaluate
from brierboard.loading.pipeline import Pipeline
from brierboard.plan import Plan
from brierboard.reading.source_file import SourceFile
from support import briers, codes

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


def understood(content):
    return Pipeline().read([SourceFile("file.csv", content)], Plan()).understanding


def beside_a_forecast(header, cells):
    return {"id": list("abcdef"), "outcome": OUTCOMES, "a": [0.8, 0.3, 0.6, 0.1, 0.35, 0.7], header: cells}


@given(
    values=percents,
    spelling=st.sampled_from(sorted(SPELLINGS)),
    header=st.sampled_from(["Ben", "model_b", "prob_b", "key_model", ""]),
    own=st.dictionaries(st.sampled_from(["age", "n_visits", "rank"]), percents, max_size=2),
)
def test_a_forecast_in_any_spelling_is_scored_or_noted_and_nothing_else_is(values, spelling, header, own):
    columns = beside_a_forecast(header, [SPELLINGS[spelling](value) for value in values]) | own
    found = understood(csv(columns).encode())
    table = found.drafts[0].table
    fates = found.drafts[0].fates
    name = list(table.columns)[3]
    assert list(fates) == list(table.columns)
    assert fates[name].kind == "unread" or fates[name].detail == "forecast"
    assert all(fates[other].kind == "own" for other in own)
    if fates[name].kind == "unread":
        assert any(note.code == "ignored-column" and f'"{name}"' in note.text for note in found.notes)


@pytest.mark.parametrize(
    ("header", "spelling"),
    [("Ben", "no sign"), ("Ben", "tensor"), ("Ben", "on a device"), ("Ben", "list"), ("Ben", "numpy"), ("", "plain")],
)
def test_the_remedy_scores_the_column(header, spelling, write):
    path = write(csv(beside_a_forecast(header, [SPELLINGS[spelling](value) for value in (90, 20, 70, 10, 20, 70)])))
    [draft] = understood(path.read_bytes()).drafts
    name = list(draft.table.columns)[3]
    remedy = draft.fates[name].remedy
    assert briers(evaluate(path, **remedy.changes))[name] == approx((0.01 + 0.04 + 0.09 + 0.01 + 0.04 + 0.09) / 6)


def test_a_list_of_two_numbers_is_never_read_as_one(write):
    path = write(csv(beside_a_forecast("b", ['"[0.3, 0.7]"'] * 6)))
    assert "ignored-column" in codes(evaluate(path))
    with pytest.raises(InputError, match="is not a probability"):
        evaluate(path, forecast="b")


def test_among_many_rows_only_what_tracks_the_outcome_is_noted(rng):
    truth = rng.uniform(0.05, 0.95, 500)
    frame = pd.DataFrame(
        {
            "outcome": (rng.random(500) < truth).astype(int),
            "p": truth,
            "Ben": np.clip(100 * truth + rng.normal(0, 15, 500), 0, 100).round(),
            "shelf": rng.integers(0, 100, 500),
            "age": (20 + 60 * truth).round(),
            "stars": rng.integers(1, 6, 500),
        }
    )
    found = evaluate(frame).findings
    [message] = found.message[found.code == "ignored-column"]
    assert 'no % sign: "Ben".' in message
