"""Files come and go, and nothing that the visitor has loaded or chosen is lost."""

import gc
import weakref

from pytest import approx

from brierboard.reading.source_file import SourceFile
from brierboard.workspace import sheet_edits
from brierboard.workspace.places import examples
from brierboard.workspace.workspace import Workspace
from support import CASES, ROOT
from workspaces import PAIR, case, holding, place, shown


def test_files_are_added_renamed_and_removed_one_at_a_time():
    space = holding("v1.csv")
    assert "Add the file that says what happened" in str(space.attempt.error)
    space = holding("v1.csv", "labels.csv", "v2.csv")
    assert shown(space) == approx({"v1": 0.078, "v2": 0.094})
    space.choose(reference="v2")
    space.edit(sheet_edits.rename, "v2.csv", space.attempt.dataset.forecasts["v2"].origins[0].key, "new")
    assert (list(shown(space)), space.attempt.analysis.results.lineup.reference) == (["v1", "new"], "new")
    space.remove("v1.csv")
    assert list(shown(space)) == ["new"]
    space.move(-1)
    assert shown(space) == approx({"v1": 0.078, "new": 0.094})


def test_an_unreadable_upload_changes_nothing():
    space = holding("two-classifiers.csv")
    work = space.work
    space.add([SourceFile("scan.csv", b"%PDF-1.4")])
    assert (space.work, space.notice.refused) == (work, True)


def test_an_upload_with_a_question_leaves_the_last_result_on_show():
    space = holding("two-classifiers.csv", SourceFile("rival.csv", b"id,prob\nT1,80\nT2,30\n"))
    assert space.attempt.error
    assert shown(space) == approx(PAIR)
    space.set(space.shown.work)
    assert space.attempt.error is None


def test_an_impossible_choice_is_refused_and_the_old_one_stays():
    space = holding("two-classifiers.csv")
    space.choose(threshold="30%")
    space.choose(threshold="lots")
    assert (space.choices.threshold, space.notice.refused) == (0.3, True)


def test_an_answer_about_one_file_does_not_reach_the_next():
    space = holding("labels.csv", SourceFile("a.csv", b"id,probability\n007,80\n7,20\nNA,60\n"))
    space.choose(percent=True)
    space.add([SourceFile("b.csv", b"id,chance\n007,0.8\n7,0.2\nNA,0.6\n")])
    assert shown(space)["b"] == approx(shown(space)["a"])


def test_a_plan_or_a_saved_evaluation_can_be_dropped_and_reaches_no_server_path():
    plan = SourceFile("plan.toml", f"reference = 'bold'\ntrain = '{CASES / 'train.csv'}'".encode())
    space = holding(plan, "two-classifiers.csv")
    assert "Add that file" in str(space.attempt.error)
    space.add([case("train.csv")])
    assert (space.attempt.analysis.results.lineup.reference, space.attempt.analysis.results.data.training.rate) == (
        "bold",
        0.3,
    )
    space.add([SourceFile("download", (ROOT / "tests/formats/saved-1.brierboard").read_bytes())])
    assert shown(space) == approx({"renamed": 0.055})


def test_an_upload_replaces_an_example_and_its_plan():
    space = Workspace()
    space.open_example(examples()[0])
    space.add([case("two-classifiers.csv")])
    assert (shown(space), space.attempt.analysis.results.lineup.reference) == (approx(PAIR), None)


def test_deleted_evaluations_are_freed():
    space, seen = Workspace(), []
    for number in range(6):
        if number:
            space.delete(space.id)
        space.add([SourceFile(f"{number}.csv", f"outcome,m{number}\n1,0.9\n0,0.2\n".encode())])
        seen.append(weakref.ref(space.attempt.analysis.files[0]))
    gc.collect()
    assert [each() is not None for each in seen] == [False] * 5 + [True]


def test_a_filter_reads_nothing_again_and_a_threshold_builds_no_ledger():
    space = holding("history.csv")
    first = space.attempt.analysis.results.ledger
    space.choose(threshold=0.2, cost_miss=2, cost_false_alarm=1)
    assert space.attempt.analysis.results.ledger is first
    space.choose(where=["category = sport"])
    assert space.attempt.analysis.results.ledger is not first
    assert space.attempt.analysis.results.ledger.dataset is first.dataset


def test_a_file_of_other_outcomes_can_become_the_training_file():
    space = holding("two-classifiers.csv", SourceFile("earlier.csv", b"id,outcome\nx,1\ny,0\nz,0\nw,0\n"))
    place(space, "Earlier outcomes")
    assert space.attempt.analysis.results.data.training.rate == 0.25
