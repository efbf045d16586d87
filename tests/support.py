"""What the tests share: where things are, and a way to run the command line."""

import contextlib
import json
import os
import shlex
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from brierboard import InputError, evaluate
from brierboard.cli import doubts
from brierboard.cli.main import main
from brierboard.loading.inputs import gather
from brierboard.loading.pipeline import Pipeline

ROOT = Path(__file__).resolve().parent.parent
CASES = ROOT / "tests" / "cases"
DATA = ROOT / "data"
# Other people's files with published answers. They are not ours to ship, so they are read in place.
REAL = Path(os.environ.get("BRIERBOARD_REAL_DATA", ROOT.parent / "shared" / "data"))


def real(name):
    if not REAL.is_dir():
        pytest.skip("the folder of real files is absent; set BRIERBOARD_REAL_DATA to use them")
    return REAL / name


def run(command, folder=CASES):
    words = shlex.split(command) if isinstance(command, str) else [str(word) for word in command]
    words = [str(real(word.removeprefix("real/"))) if word.startswith("real/") else word for word in words]
    with contextlib.chdir(folder):
        return CliRunner().invoke(main, words, catch_exceptions=False, prog_name="brierboard")


def run_json(command, folder=CASES):
    result = run(f"{command} --json", folder)
    assert (result.exit_code, result.stderr) == (0, "")
    return strict_json(result.stdout)


def strict_json(text):
    return json.loads(text, parse_constant=lambda word: pytest.fail(f"{word} is not JSON"))


def briers(evaluation):
    """Each forecast's Brier score, by name."""
    scores = evaluation.scores
    return dict(scores.loc[scores.kind == "forecast", ["name", "brier"]].values)


def codes(evaluation):
    return set(evaluation.findings.code)


def simulated(rng, count=400, decimals=2):
    """Two forecasts with ties, and weights, groups and a category."""
    truth = rng.beta(1.5, 2.5, count)
    noisy = {name: (truth + rng.normal(0, noise, count)).clip(0.01, 0.99) for name, noise in (("a", 0.08), ("b", 0.13))}
    return pd.DataFrame(
        {
            "id": [f"r{number}" for number in range(count)],
            "outcome": (rng.random(count) < truth).astype(int),
            **{name: p.round(decimals) for name, p in noisy.items()},
            "weight": rng.uniform(0.2, 3, count).round(2),
            "site": [f"s{number}" for number in rng.integers(0, 30, count)],
            "kind": rng.choice(["x", "y", "z"], count),
        }
    )


def score_of(evaluation, name):
    return evaluation.scores.set_index("name").loc[name]


def refusal(*files, **choices):
    """The refusal, as the terminal words it."""
    with pytest.raises(InputError) as caught:
        evaluate(*files, **choices)
    return doubts.refusal(caught.value)


def analysis_of(*files, plan=None, **choices):
    return Pipeline().run(*gather(files, plan, choices))


def results_of(*files, **choices):
    return analysis_of(*files, **choices).results
