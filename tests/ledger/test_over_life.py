"""Scores over each question's life, against a plain loop over the moments."""

import statistics
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from brierboard import InputError, evaluate
from brierboard.evaluation.findings import findings
from brierboard.views import sentences
from support import CASES, ROOT, briers, codes, refusal, results_of, run, run_json

START = pd.Timestamp("2025-03-01")
HOUR = pd.Timedelta(hours=1)
PEOPLE = ["ana", "ben", "cy"]
CLASSES = ["red", "green", "blue"]


def contest(seed, *, has_classes):
    """Questions and their entries, on a grid of six hours so that times often tie."""
    rng = np.random.default_rng(seed)
    questions = []
    for number in range(14):
        opened = START + 6 * HOUR * int(rng.integers(0, 12))
        deadline = opened + 6 * HOUR * int(rng.integers(2, 30))
        entries = []
        for person in PEOPLE:
            for slot in sorted(rng.choice(14, rng.integers(0 if number else 1, 5), replace=False)):
                time = opened + 6 * HOUR * int(slot - 3)
                until = time + 6 * HOUR * int(rng.integers(0, 9)) if rng.random() < 0.3 else None
                p = list(rng.dirichlet([2, 2, 2])) if has_classes else [round(rng.uniform(0.02, 0.98), 2)]
                entries.append({"person": person, "time": time, "until": until, "p": p})
        questions.append(
            {
                "id": f"q{number}",
                "opened": opened if rng.random() < 0.8 else None,
                "deadline": deadline,
                "resolved": deadline + 6 * HOUR * int(rng.integers(-8, 4)),
                "happened": number % (3 if has_classes else 2),
                "weight": int(rng.integers(1, 4)),
                "topic": f"t{number // 2}",
                "entries": entries,
            }
        )
    return questions


def written(questions, folder):
    def stamp(time):
        return time.strftime("%Y-%m-%d %H:%M") if time else ""

    rows = []
    for question in questions:
        for entry in question["entries"]:
            row = {name: question[name] for name in ("id", "weight", "topic")}
            row |= {name: stamp(question[name]) for name in ("opened", "deadline", "resolved")}
            row |= {"forecaster": entry["person"], "time": stamp(entry["time"]), "end": stamp(entry["until"])}
            if len(entry["p"]) == 1:
                row |= {"p": entry["p"][0], "outcome": question["happened"]}
            else:
                row |= {f"p_{name}": p for name, p in zip(CLASSES, entry["p"], strict=True)}
                row["outcome"] = CLASSES[question["happened"]]
            rows.append(row)
    path = folder / "contest.csv"
    pd.DataFrame(rows).sample(frac=1, random_state=0).to_csv(path, index=False)
    return path


def standing_at(question, moment):
    """What each person had said by then, and not withdrawn."""
    latest = {entry["person"]: entry for entry in question["entries"] if entry["time"] <= moment}
    return {name: entry["p"] for name, entry in latest.items() if not entry["until"] or entry["until"] > moment}


def crowds(said):
    columns = list(zip(*said, strict=True))
    geometric = [statistics.geometric_mean(np.clip(column, 0.001, 0.999)) for column in columns]
    total = sum(geometric)
    if len(columns) == 1:
        total += statistics.geometric_mean([1 - p for p in columns[0]])
    return {
        "Crowd (mean)": [statistics.mean(column) for column in columns],
        "Crowd (geometric)": [each / total for each in geometric],
    }


def error(p, happened):
    if len(p) == 1:
        return (p[0] - happened) ** 2
    return sum((each - (position == happened)) ** 2 for position, each in enumerate(p))


def by_plain_loop(questions, step, names, stand_in=None):
    """Each name's score, and the question of each scored moment."""
    sums = dict.fromkeys(names, 0.0)
    total = 0.0
    scored = []
    for question in filter(lambda each: each["entries"], questions):
        opened = question["opened"] or min(entry["time"] for entry in question["entries"])
        moments = []
        while (moment := question["deadline"] - (len(moments) + 1) * step) >= opened:
            moments.append(moment)
        for moment in moments:
            said = standing_at(question, moment)
            if not said or question["resolved"] <= moment:
                continue
            said |= crowds(said.values())
            if stand_in:
                said = dict.fromkeys(names, said[stand_in]) | said
            if all(name in said for name in names):
                weight = question["weight"] / len(moments)
                total += weight
                scored.append(question)
                for name in names:
                    sums[name] += weight * error(said[name], question["happened"])
    return {name: each / total for name, each in sums.items()}, scored


@pytest.mark.parametrize("has_classes", [False, True])
@pytest.mark.parametrize(("seed", "hours"), [(0, 24), (1, 6), (2, 7), (3, 12)])
@pytest.mark.parametrize("stand_in", [None, "Crowd (mean)"])
def test_scores_match_a_plain_loop(tmp_path, seed, hours, has_classes, stand_in):
    questions = contest(seed, has_classes=has_classes)
    names = ["ana", "ben", "Crowd (mean)", "Crowd (geometric)"]
    wanted, scored = by_plain_loop(questions, hours * HOUR, names, stand_in)
    got = evaluate(
        written(questions, tmp_path),
        every=f"{hours}h",
        until="end",
        weight="weight",
        group="topic" if seed % 2 else None,
        combine=["mean", "geometric"],
        only=names,
        reference="Crowd (mean)",
        missing="reference" if stand_in else None,
    )
    assert {name: got.scores.set_index("name").brier[name] for name in names} == pytest.approx(wanted)
    records = got.to_dict()["records"]
    assert records["scored"] == len(scored)
    assert records["questions"] == len({question["id"] for question in scored})
    assert records["groups"] == len({question["topic" if seed % 2 else "id"] for question in scored})


@pytest.mark.parametrize("has_classes", [False, True])
def test_the_ledger_and_a_saved_evaluation_give_the_same_scores(tmp_path, has_classes):
    questions = contest(5, has_classes=has_classes)
    written(questions, tmp_path)
    wanted, scored = by_plain_loop(questions, 12 * HOUR, [*PEOPLE, "Crowd (mean)"], "Crowd (mean)")
    rules = "--every 12h --until end --weight weight --combine mean --reference 'Crowd (mean)' --missing reference"
    first = run_json(f"score contest.csv {rules} --ledger ledger.csv --save all.brierboard", tmp_path)
    for again in (first, run_json("score ledger.csv", tmp_path), run_json("score all.brierboard", tmp_path)):
        assert {row["name"]: row["brier"] for row in again["scores"] if row["name"] in wanted} == pytest.approx(wanted)
        assert again["records"]["scored"] == len(scored)
        assert again["records"]["excluded"] == first["records"]["excluded"]
        assert again["records"]["groups"] == first["records"]["groups"]
    script = ROOT / "dashboard" / "brierboard" / "views" / "recompute.py"
    printed = subprocess.run(
        [sys.executable, script, tmp_path / "ledger.csv"], capture_output=True, text=True, check=True
    )
    header, *lines = (line.split("\t") for line in printed.stdout.splitlines())
    assert {line[0]: float(line[header.index("brier")]) for line in lines} == pytest.approx(wanted)


@pytest.mark.parametrize("has_classes", [False, True])
@pytest.mark.parametrize(
    "command",
    [
        "score --by topic",
        "reliability",
        "mistakes",
        "check --candidate ana --max-brier 2 --min-coverage 0.1",
        "report -o r.html",
    ],
)
@pytest.mark.slow
def test_commands_work_on_moments_and_crowds(tmp_path, command, has_classes):
    written(contest(6, has_classes=has_classes), tmp_path)
    result = run(
        f"{command} contest.csv --every 6h --until end --combine median --reference 'Crowd (median)'", tmp_path
    )
    assert (result.exit_code, result.stderr) == (0, "")
    assert "None" not in result.stdout


def test_counts_name_moments_and_questions():
    results = results_of(CASES / "early-yes.csv", every="1d")
    assert sentences.scored_count(results) == "6 of 8 moments scored, from 2 questions: 2 YES moments and 4 NO."
    assert sentences.basis(results).startswith("6 moments, 2 YES · 2 questions, every 1d")
    assert sentences.independence(results).startswith("The 6 moments fall into 2 questions, worth")


def edited(tmp_path, name, old, new):
    path = tmp_path / name
    path.write_text((CASES / name).read_text().replace(old, new))
    return path


@pytest.mark.parametrize(
    ("old", "new", "choices", "parts"),
    [
        (",deadline,", ",note,", {}, ["--every", "--deadline"]),
        ("0.2,2025-03-03,", "0.2,,", {}, ["updates.csv", "line 4", "deadline", "no deadline"]),
        ("q2,2025-03-01,", "q2,2025-03-09,", {}, ["line 4", '"opened"', "2025-03-09", "after the question's deadline"]),
        ("q2,2025-03-01,", "q2,soon,", {"opened": "opened"}, ["line 4", '"opened"', "soon"]),
        ("2025-03-05,2025", "9025-03-05,2025", {"every": "1h"}, ["updates.csv", "too many", "longer step"]),
        ("", "", {"every": "30d"}, ["no moment", "shorter step"]),
        ("", "", {"horizon": "1d"}, ["--every", "--horizon"]),
        ("", "", {"pick": "first"}, ["--every", "--pick"]),
    ],
)
def test_bad_input_is_refused_with_its_cause(tmp_path, old, new, choices, parts):
    message = refusal(edited(tmp_path, "updates.csv", old, new), **{"every": "1d", **choices})
    assert [part for part in parts if part not in message] == [], message


def test_an_opening_matters_only_over_a_life(tmp_path):
    path = edited(tmp_path, "updates.csv", "q2,2025-03-01,", "q2,2025-03-09,")
    assert briers(evaluate(path)) == pytest.approx({"p": (0.01 + 0.04) / 2})


def test_an_opening_is_not_guessed_where_it_may_be_the_forecast_time():
    frame = pd.DataFrame({"id": ["a", "b"], "opened": ["2025-03-01", "2025-03-02"], "p": [0.2, 0.7], "outcome": [0, 1]})
    assert not results_of(frame).plan.sources[0].opened


def test_a_withdrawal_before_its_forecast_is_a_bad_cell(tmp_path):
    path = edited(tmp_path, "withdrawn.csv", "2025-03-03", "2025-02-27")
    message = refusal(path, until="end")
    assert [part for part in ("withdrawn.csv", "line 2", '"end"', "2025-02-27", "before") if part not in message] == []
    assert evaluate(path, until="end", horizon="1d", skip_invalid=True).to_dict()["records"]["excluded"] == {
        "invalid": 1
    }


def test_a_withdrawal_is_never_guessed():
    assert briers(evaluate(CASES / "withdrawn.csv")) == pytest.approx({"p": (0.81 + 0.09 + 0.04) / 3})
    assert briers(evaluate(CASES / "withdrawn.csv", until="end")) == pytest.approx({"p": 0.09})


def test_withdrawals_are_kept_when_files_are_merged(tmp_path):
    rows = pd.read_csv(CASES / "withdrawn.csv").assign(forecaster="ana")
    rows[["id", "deadline", "outcome"]].to_csv(tmp_path / "questions.csv", index=False)
    rows.loc[[0, 2], ["id", "forecaster", "time", "end", "p"]].to_csv(tmp_path / "one.csv", index=False)
    rows.loc[[1], ["id", "forecaster", "time", "p"]].to_csv(tmp_path / "two.csv", index=False)
    assert briers(evaluate(*sorted(tmp_path.iterdir()), until="end", horizon="1d")) == pytest.approx({"ana": 0.065})


def test_a_forecast_given_twice_must_have_one_withdrawal(tmp_path):
    path = edited(tmp_path, "withdrawn.csv", "b,", "a,2025-03-01,,0.1,2025-03-10,yes\nb,")
    assert "until 2025-03-03" in refusal(path, until="end")


def test_options_are_withdrawn_together():
    rows = pd.DataFrame(
        {
            "id": ["a"] * 3 + ["b"] * 3,
            "option": CLASSES * 2,
            "p": [0.5, 0.3, 0.2] * 2,
            "time": "2025-03-01",
            "end": ["2025-03-02"] * 3 + [""] * 3,
            "deadline": "2025-03-05",
            "outcome": ["red"] * 3 + ["blue"] * 3,
        }
    )
    assert briers(evaluate(rows, option="option", until="end")) == pytest.approx({"p": 0.25 + 0.09 + 0.64})
    rows.loc[1, "end"] = "2025-03-03"
    with pytest.raises(InputError, match="other options"):
        evaluate(rows, option="option", until="end")


def test_metaculus_has_openings_and_withdrawals(tmp_path):
    (tmp_path / "question_data.csv").write_text(
        "Question ID,Question Title,Question Type,Resolution,Open Time,Scheduled Close Time,Resolution Known Time\n"
        "1,Rain?,binary,yes,2025-03-01 00:00,2025-03-05 00:00,2025-03-06 00:00\n"
        "2,Snow?,binary,no,2025-03-01 00:00,2025-03-05 00:00,2025-03-06 00:00\n"
    )
    (tmp_path / "forecast_data.csv").write_text(
        "Question ID,Forecaster Username,Start Time,End Time,Probability Yes\n"
        "1,ana,2025-03-02 00:00,2025-03-03 00:00,0.6\n"
        "1,ana,2025-03-03 00:00,,0.9\n"
        "2,ana,2025-03-01 00:00,2025-03-01 12:00,0.5\n"
    )
    files = sorted(tmp_path.iterdir())
    assert briers(evaluate(*files, accept="expired-forecasts")) == pytest.approx({"ana": 0.01})
    over_life = evaluate(*files, every="1d")
    assert briers(over_life) == pytest.approx({"ana": (0.16 + 0.01 + 0.01 + 0.25) / 4})
    assert over_life.to_dict()["records"]["excluded"] == {"late": 4}


@pytest.mark.parametrize(("year", "step"), [("2025", "6h"), ("2026", "1d")])
def test_updates_bring_an_offer_that_works(tmp_path, year, step):
    path = edited(tmp_path, "updates.csv", "2025-03-05", f"{year}-03-05")
    [offer] = [each for each in findings(results_of(path, horizon="1d")) if each.code == "updates"]
    assert offer.answers[0].changes["every"] == step
    assert "updates" not in codes(evaluate(path, **{"horizon": "1d", **offer.answers[0].changes}))


def test_forecasts_made_once_bring_no_offer():
    assert "updates" not in codes(evaluate(CASES / "withdrawn.csv"))


def test_the_standings_bring_the_offer_too(tmp_path):
    written(contest(6, has_classes=False), tmp_path)
    assert "updates" in {each["code"] for each in run_json("standings contest.csv", tmp_path)["findings"]}


def test_the_limit_on_moments_counts_every_class(write):
    """Five years have 43,824 hours. Four questions of 100 classes then give 17.5 million probabilities."""
    header = ",".join(f"p_c{number}" for number in range(100))
    rows = [f"q{number},2020-01-01,2024-12-31,c{number},{','.join(['0.01'] * 100)}" for number in range(4)]
    message = refusal(write("\n".join([f"id,time,deadline,outcome,{header}", *rows])), every="1h")
    assert [part for part in ["17,529,600 probabilities", "15,000,000", "--every 1d"] if part not in message] == []
