"""Views need only `Results`. These are typed in by hand, and no ledger stands behind them."""

import numpy as np
import pyarrow as pa
import pytest

from brierboard.cli import printing, terminal
from brierboard.dataset.outcomes import Outcome
from brierboard.dataset.status import Status
from brierboard.evaluation import reliability
from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.overview import BaselineFacts, Counts, DataSummary, Lineup
from brierboard.evaluation.results import Results
from brierboard.evaluation.sums import Coverage, WrongCalls
from brierboard.plan import Plan
from brierboard.reading.source_file import SourceFile
from brierboard.scoring.groups import Sample
from brierboard.scoring.pair_sums import pair_sums
from brierboard.scoring.scored import Binary, Events
from brierboard.scoring.tally import Tally
from brierboard.views import sentences, tables
from brierboard.views.report import report

# 200 synthetic records. Of the first hundred, 20 are YES; of the second, 80.
HAPPENED = np.repeat([True, False, True, False], [20, 80, 80, 20])
SAID = {
    "sharp": np.repeat([0.2, 0.8], 100),  # 0.2 * 0.8² + 0.8 * 0.2² = 0.16
    "flat": np.full(200, 0.7),  # (0.3² + 0.7²) / 2 = 0.29
    "Hindsight rate": np.full(200, 0.5),  # 0.25
}


class HandMade(Results):
    def tally(self, name):
        return Tally.of(SAID[name], HAPPENED)

    def pair(self, a, b):
        return pair_sums(Binary(SAID[a], HAPPENED), Binary(SAID[b], HAPPENED), Sample(len(HAPPENED)))

    def coverage(self):
        return [
            Coverage(name=name, records=200, yes=100, brier=brier, reference_brier=None, skill=None, costs=0)
            for name, brier in (("flat", 0.29), ("sharp", 0.16))
        ]

    def wrong_calls(self, name, threshold, narrowing, top):
        loss = (SAID[name] - HAPPENED) ** 2
        wrong = np.flatnonzero((SAID[name] >= threshold) != HAPPENED)
        worst = wrong[np.argsort(-loss[wrong], kind="stable")][:top]
        return WrongCalls(
            total=len(wrong),
            record=worst,
            probability=SAID[name][worst],
            outcome=HAPPENED[worst],
            wrongness=loss[worst],
            squared_error=loss[worst],
            weighted_error=loss[worst],
        )

    def ids(self, records):
        return pa.array([f"case-{record}" for record in records])

    def own_cells(self, records, owners):
        return []

    def sources(self, records, owners):
        return [f"cases.csv:{record + 2}" for record in records]

    def bin_sizes(self, name, edges):
        pytest.fail("There are no weights or groups.")

    def variances(self, name):
        pytest.fail("There are no weights or groups.")

    def observed_error(self, name):
        pytest.fail("There are no weights or groups.")

    def group_scatter(self, name, model):
        pytest.fail("There are no weights or groups.")

    def segment_sums(self, by):
        pytest.fail("No split was chosen.")

    def within(self, part):
        pytest.fail("No split was chosen.")


@pytest.fixture
def analysis():
    plan = Plan()
    results = HandMade(
        plan=plan,
        counts=Counts(
            by_status={Status.VOID: 3, Status.SCORED: 200},
            yes=100,
            yes_with_weight=100,
            rate=0.5,
            groups=200,
            effective_groups=200,
            events=Events(yes=100, no=100),
        ),
        lineup=Lineup(
            read=("flat", "sharp"),
            forecasts=("flat", "sharp"),
            baselines={"Hindsight rate": BaselineFacts("Hindsight rate", "hindsight", 0.5)},
        ),
        data=DataSummary(event="it rained", meanings={"dry": Outcome.NO}, has_forecast_times=True),
    )
    return Analysis(results, plan, plan, (SourceFile("cases.csv", b""),))


def test_the_leaderboard(analysis):
    assert tables.leaderboard(analysis, brief=True).text_rows() == [
        ["sharp", "0.1600", "Forecast"],
        ["Hindsight rate", "0.2500", "Baseline, uses the answers"],
        ["flat", "0.2900", "Forecast"],
    ]


def test_the_verdict_leaves_out_what_needs_the_records(analysis):
    assert sentences.headline(analysis) == "sharp is better than flat."
    evidence = sentences.strength_of_evidence(analysis.results)
    assert evidence == "No group is set, so the intervals take the 200 records as independent."


def test_the_reliability_table(analysis):
    table = tables.bin_table(reliability.bins(analysis.results, "sharp", 2, "width")).table
    assert table["Records"].to_pylist() == [100, 100]
    assert table["YES"].to_pylist() == [20, 80]
    assert table["Mean forecast"].to_pylist() == pytest.approx([20, 80])
    assert table["YES rate"].to_pylist() == pytest.approx([20, 80])


def test_the_terminal(analysis, capsys):
    printing.show([*terminal.score_blocks(analysis, None), *terminal.mistake_blocks(analysis, 50)])
    text = capsys.readouterr().out
    assert text.startswith("sharp is better than flat.")
    assert "200 of 203 records scored: 100 YES and 100 NO. Not scored: 3 void." in text
    assert "The most confident 50 of 140 mistakes" in text  # sharp's 20 + 20, and flat's 100
    assert "cases.csv:2\n" in text.replace(" ", "")


def test_the_report(analysis):
    page = report(analysis, with_records=True)
    assert "<h1>sharp is better than flat.</h1>" in page
    assert '<td class="number">0.1600</td>' in page
    assert "<td>case-" in page
    assert "<svg" in page
    assert "Each record was forecast once." in page
    assert "The test period" not in page
    assert "Run this in the folder" not in page
