"""Every command, as text and as JSON, and the report, over classes, ordered classes and own outcomes."""

import html
import re

import numpy as np
import pandas as pd
import pytest

from support import run, strict_json

pytestmark = pytest.mark.slow

CLASSES = ["low", "mid", "high"]
ORDER = "--class low --class mid --class high --ordered"
OPTIONS = "options.csv --model model --option option --forecast p"
OWN = "own.csv --model model --forecast p --own-outcomes"
KINDS = {
    "classes": "wide.csv",
    "ordered": f"wide.csv {ORDER}",
    "per-record": OPTIONS,
    "own": OWN,
}
WITH_CLASSES = ("classes", "ordered", "per-record")
RULES = {
    "weights-and-groups": "--weight size --group team --reference flat",
    "one-forecast": "--only sharp",
    "baseline": "--reference {baseline} --cost-miss 3 --cost-false-alarm 1",
    "few-records": "--where 'team = t1'",
}
COMMANDS = ("score --by region", "reliability", "mistakes", "check --candidate sharp --max-brier 2 --beats {baseline}")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Synthetic files of 120 records and two forecasts, of which `flat` lacks the first 7."""
    rng = np.random.default_rng(3)
    sharp = rng.dirichlet([0.7] * 3, 120)
    said = {"sharp": sharp, "flat": (sharp + 2 * rng.dirichlet([3] * 3, 120)) / 3}
    happened = np.array([rng.choice(3, p=row) for row in sharp])
    records = pd.DataFrame(
        {
            "id": [f"r{number}" for number in range(120)],
            "outcome": np.array(CLASSES)[happened],
            "region": rng.choice(["north", "south"], 120),
            "team": [f"t{number // 4}" for number in range(120)],
            "size": rng.integers(2, 6, 120),
        }
    )
    wide = records.copy()
    options = []
    own = []
    for name, p in said.items():
        first = 7 if name == "flat" else 0
        wide[[f"{name}_{each}" for each in CLASSES]] = pd.DataFrame(p)[first:]
        is_right = (p.argmax(axis=1) == happened).astype(int)
        own.append(records.assign(model=name, p=p.max(axis=1), outcome=is_right)[first:])
        for column, each in enumerate(CLASSES):
            option = f"secret {each} " + records.team
            outcome = "secret " + records.outcome + " " + records.team
            options.append(records.assign(model=name, option=option, p=p[:, column], outcome=outcome)[first:])
    path = tmp_path_factory.mktemp("kinds")
    for name, frame in (("wide", wide), ("options", pd.concat(options)), ("own", pd.concat(own))):
        frame.to_csv(path / f"{name}.csv", index=False)
    return path


def typed(command, kind, rules):
    return f"{command} {KINDS[kind]} {rules}".format(baseline="equal" if kind in WITH_CLASSES else "50%")


def assert_worded_for(kind, text):
    assert not re.search(r"\b(None|nan)\b(?! of)", text)
    if kind in WITH_CLASSES:
        assert not re.search(r"YES (rate|records)|YES means that|\d YES|False alarm", text)


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("kind", KINDS)
def test_every_command(folder, kind, rules):
    for command in COMMANDS:
        text = run(typed(command, kind, RULES[rules]), folder)
        data = run(typed(f"{command} --json", kind, RULES[rules]), folder)
        assert (text.stderr, data.stderr) == ("", "")
        assert text.exit_code == data.exit_code == (0 if strict_json(data.stdout).get("passed", True) else 1)
        assert strict_json(data.stdout)["brier_range"] == ([0, 2] if kind in WITH_CLASSES else [0, 1])
        assert_worded_for(kind, text.stdout)
        if kind in WITH_CLASSES:
            assert re.search("0 to 2|Its scores run from 0 to 1", text.stdout)
        else:
            assert not re.search(r"\b(?<!\.)0 to 2\b(?!\.\d)", text.stdout)  # an interval may be 0.50 to 2.02


@pytest.mark.parametrize(
    ("kind", "rules", "expected"),
    [
        ("classes", "weights-and-groups", ["2 is the worst", "Confusion matrix of sharp", "class by class", "--yes"]),
        ("ordered", "baseline", ["K - 1 = 2", "Difference in RPS", "Which classes carry the error", "--yes"]),
        ("per-record", "one-forecast", ["each with its own classes", "an equal chance", "This shows the top choice"]),
        (
            "own",
            "baseline",
            ["the most accurate", "the best calibrated", "out flat would add the most", "share 7 more"],
        ),
    ],
)
def test_the_report(folder, tmp_path, kind, rules, expected):
    path = tmp_path / "report.html"
    result = run(f"{typed('report', kind, RULES[rules])} --by region --no-records -o '{path}'", folder)
    assert (result.exit_code, result.stderr) == (0, "")
    text = html.unescape(re.sub(r"<style.*?</style>|<[^>]+>", " ", path.read_text("utf-8"), flags=re.DOTALL))
    assert [words for words in expected if words not in text] == []
    assert "secret" not in text  # a record's own classes would give it away
    assert_worded_for(kind, text)


def test_forecasts_with_no_record_in_common(tmp_path):
    (tmp_path / "apart.csv").write_text(
        "outcome,a_x,a_y,a_z,b_x,b_y,b_z\nx,.5,.3,.2,,,\ny,,,,.2,.6,.2\nz,.1,.1,.8,,,\n"
    )
    for command in ("reliability", "mistakes", "report -o report.html"):
        assert run(f"{command} apart.csv", tmp_path).exit_code == 0
    text = " ".join(run("score apart.csv", tmp_path).stdout.split())
    assert "Brier score (0 to 2)" in text
    assert "a 2 0.2200" in text  # (0.38 + 0.06) / 2
