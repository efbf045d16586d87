"""A saved summary says what the engine said, in the terminal, in Python and on the pages."""

import io
import json
import zipfile

import numpy as np
import pytest

from both_ways import assert_same, awkward, everything
from brierboard import InputError, evaluate, summarise
from brierboard.evaluation.sharing import stored
from brierboard.loading.inputs import gather
from headless import open_app, text_of, tour
from support import ROOT, analysis_of, briers, refusal, run, score_of, simulated

CHOICES = {"forecast": ["a", "b"], "weight": "weight", "group": "site", "reference": "30%"}
SAMPLE = ROOT / "tests" / "formats" / "summary-1.brierboard"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("summary")
    awkward(5, 1200).to_parquet(folder / "records.parquet")
    with summarise(folder / "records.parquet", **CHOICES) as summary:
        summary.save(folder / "summary.brierboard", by=["kind", "age:range"], records=True)
    return folder / "summary.brierboard"


@pytest.mark.parametrize("later", [{}, {"threshold": 0.2, "cost_miss": 3, "cost_false_alarm": 1}])
def test_it_gives_what_the_records_give(saved, later):
    whole = analysis_of(saved.with_name("records.parquet"), **CHOICES, **later)
    for by in ("seen:month", ("kind", "age:range")):
        assert_same(everything(analysis_of(saved, **later), by, bins=10), everything(whole, by, bins=10))


def test_it_lists_no_more_mistakes_than_it_can_vouch_for(saved):
    whole = evaluate(saved.with_name("records.parquet"), **CHOICES).mistakes(None)
    assert len(whole) > stored.WORST_KEPT
    assert evaluate(saved).mistakes(None).id.tolist() == whole.id[: stored.WORST_KEPT].tolist()


def test_what_it_lacks_is_refused(saved):
    assert "made with other choices" in refusal(saved, where="kind = x")
    assert "without other files" in refusal(saved, saved.with_name("records.parquet"))
    for ask in (lambda it: it.ledger(), lambda it: it.segments("age"), lambda it: it.reliability(bins=4)):
        with pytest.raises(InputError, match="summary"):
            ask(evaluate(saved))


def test_a_long_tally_is_shortened_and_the_scores_stay_exact(tmp_path, monkeypatch):
    monkeypatch.setattr(stored, "_MOST_CELLS", 100)
    table = simulated(np.random.default_rng(0), decimals=12)
    table.to_parquet(tmp_path / "a.parquet")
    assert run("score a.parquet --engine duckdb --save a.brierboard", tmp_path).exit_code == 0
    opened = evaluate(tmp_path / "a.brierboard")
    assert briers(opened)["a"] == pytest.approx(((table.a - table.outcome) ** 2).mean(), abs=1e-14)
    assert score_of(opened, "a").auc == pytest.approx(score_of(evaluate(table), "a").auc, abs=1e-4)
    assert "5 decimals" in opened.findings.set_index("code").message["rounded-tally"].iloc[0]


@pytest.mark.parametrize(
    ("sample", "worst"),
    [
        ("summary-1", ["T2", "two-classifiers.csv:3"]),
        ("summary-2", ["(unnamed 2)", ""]),
        ("summary-2-records", ["T2", "two-classifiers.csv:3"]),
    ],
)
def test_the_stored_samples_open(sample, worst):
    """Each is of cases/two-classifiers.csv, against 50%: (0.2² + 0.6² + 0.3² + 0.2²) / 4."""
    opened = evaluate(SAMPLE.with_stem(sample))
    assert briers(opened) == pytest.approx({"cautious": 0.1325, "bold": 0.2457})
    assert score_of(opened, "cautious").skill == pytest.approx(0.47)
    assert opened.mistakes(1).loc[0, ["id", "source"]].tolist() == worst


@pytest.mark.parametrize(
    ("member", "content", "said"),
    [
        ("sums.json", "{}", "damaged summary"),
        ("tallies/0.parquet", "PAR1", "damaged summary"),
        ("brierboard.json", json.dumps({"format": "summary-3"}), "upgrade"),
    ],
)
def test_damage_and_newer_versions(tmp_path, member, content, said):
    stream = io.BytesIO()
    with zipfile.ZipFile(SAMPLE) as old, zipfile.ZipFile(stream, "w") as new:
        for name in old.namelist():
            new.writestr(name, content if name == member else old.read(name))
    (tmp_path / "bad.brierboard").write_bytes(stream.getvalue())
    assert said in refusal(tmp_path / "bad.brierboard")


@pytest.mark.slow
def test_every_page_opens_without_the_records():
    texts = tour(*gather([SAMPLE.with_stem("summary-2")], None, {}))
    assert "for (unnamed 2), and it was" in texts["mistakes"]


@pytest.mark.slow
def test_every_page_opens_or_says_why_not(saved):
    texts = tour(*gather([saved], None, {}))
    wanted = {
        "upload": "Brier score, where lower is better: a 0.",
        "compare": "Findings",
        "reliability": "Validation table",
        "records": "a summary holds only the worst",
        "mistakes": "More mistakes than it promised?",
        "segments": "Each segment in figures",
        "decisions": "Set the criteria",
        "ledger": "Repeat it",
    }
    assert [page for page, part in wanted.items() if part not in texts[page]] == []


def test_a_table_takes_the_place_of_a_summary(saved):
    app, space = open_app(*gather([saved], None, {}))
    space.add(gather([ROOT / "tests" / "cases" / "two-classifiers.csv"], None, {})[0])
    assert "cautious 0.1325" in text_of(app.run())
