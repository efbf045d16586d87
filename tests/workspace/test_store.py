"""Work lasts: through restarts, crashes, other tabs, other servers and faults of the disk. Nobody sees another's."""

import os
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import numpy as np
import pytest
from pytest import approx

from brierboard import evaluate
from brierboard.errors import More
from brierboard.evaluation.by_record.correction_list import Correction
from brierboard.reading.formats.saved import save
from brierboard.workspace import adding
from brierboard.workspace.library import Library
from brierboard.workspace.store import LOCAL
from brierboard.workspace.workspace import Workspace
from support import ROOT
from workspaces import place, shown, text

WEEK = "id,outcome,p\na,1,0.9\nb,0,0.2\nc,0,0.7\nd,1,0.4\n"
BRIER = (0.01 + 0.04 + 0.49 + 0.36) / 4


def started(folder, owner=LOCAL, content=WEEK, name="week.csv"):
    space = Workspace(library=folder if isinstance(folder, Library) else Library(folder), owner=owner)
    space.add([text(name, content)])
    return space


def another_tab(space, library=None, owner=None):
    other = Workspace(library=library or space.library, owner=owner or space.owner)
    other.open(space.id)
    return other


def names(space):
    return [entry.name for entry in space.library.recent(space.owner, 10)]


def test_steps_outlive_a_restart_and_can_be_undone_and_redone(tmp_path):
    space = started(tmp_path / "home")
    space.choose(reference="50%")
    space.correct("c", Correction("c", "1", "misread"))
    space.choose(confirmed_labels=More(["d"]))
    again = another_tab(space, Library(tmp_path / "home"))
    assert shown(again) == approx({"p": BRIER - (0.49 - 0.09) / 4})
    assert (again.choices.reference, again.choices.confirmed_labels) == ("50%", ("d",))
    again.move(-1)
    again.move(-1)
    assert (shown(again), again.choices.reference) == (approx({"p": BRIER}), "50%")
    again.move(1)
    again.choose(threshold=0.3)
    assert (again.choices.confirmed_labels, again.step.can_redo) == ((), False)
    assert (tmp_path / "home").stat().st_mode & 0o777 == 0o700
    assert len(list((tmp_path / "home/files").iterdir())) == 2  # the file and the corrections, each once


def test_marks_are_in_a_saved_evaluation_but_not_in_its_report(write, tmp_path):
    space = started(None, content=WEEK.replace("d,", "zqd,"))
    space.choose(confirmed_labels=["zqd"])
    result = evaluate(write(save(space.work.files, space.attempt.analysis.plan), "kept.brierboard"))
    assert result.plan.confirmed_labels == ("zqd",)
    result.report(tmp_path / "report.html")
    assert "zqd" not in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize("servers", [1, 2])
def test_two_tabs_correct_in_turn_and_all_stands(servers, tmp_path):
    one = started(tmp_path)
    two = another_tab(one, Library(tmp_path) if servers == 2 else None)
    one.correct("c", Correction("c", "1", ""))
    two.correct("d", Correction("d", "0", ""))
    one.correct("a", Correction("a", "0", ""))
    two.catch_up()
    assert shown(two) == approx({"p": (0.81 + 0.04 + 0.09 + 0.16) / 4})


def test_a_button_that_was_drawn_for_an_earlier_step_undoes_nobodys_change(tmp_path):
    one = started(tmp_path)
    one.add([text("next.csv", WEEK.replace("\n", "\nx").removesuffix("x"))])
    press = one.offer(adding.places(one.attempt)["More records"][1])
    another_tab(one).choose(threshold=0.3)
    press()
    assert (one.choices.threshold, one.notice.refused) == (0.3, True)


def test_an_unrelated_file_starts_a_new_evaluation_and_a_copy_takes_next_weeks(tmp_path):
    space = started(tmp_path)
    space.choose(reference="50%")
    first = space.id
    space.add([text("rain.csv", "obs,chance\n1,0.7\n0,0.1\n")])
    assert (names(space), shown(space)) == (["rain.csv", "week.csv"], approx({"chance": 0.05}))
    space.copy(first)
    space.add([text("next.csv", "id,outcome,p\ne,1,0.5\n")])
    place(space, "More records")
    assert (shown(space), space.choices.reference) == (approx({"p": (4 * BRIER + 0.25) / 5}), "50%")
    space.open(first)
    assert shown(space) == approx({"p": BRIER})


def test_another_owner_can_neither_open_nor_change_nor_delete(tmp_path):
    mine = started(tmp_path, "me")
    theirs = another_tab(mine, owner="them")
    assert (theirs.work.files, names(theirs), theirs.notice.refused) == ((), [], True)
    theirs.rename(mine.id, "theirs now")
    theirs.copy(mine.id)
    theirs.accept(mine.id)
    theirs.delete(mine.id)
    assert (names(theirs), names(mine)) == ([], ["week.csv"])


def test_a_link_gives_a_copy_as_it_stood_until_it_is_withdrawn(tmp_path):
    mine = started(tmp_path, "me")
    mine.share()
    [link] = mine.links()
    mine.choose(threshold=0.3)
    theirs = Workspace(library=mine.library, owner="them")
    theirs.accept(link.id)
    theirs.correct("c", Correction("c", "1", ""))
    mine.catch_up()
    assert (theirs.choices.threshold, shown(mine)) == (0.5, approx({"p": BRIER}))
    mine.withdraw(link.id)
    late = Workspace(library=mine.library, owner="late")
    late.accept(link.id)
    assert (late.work.files, late.notice.refused) == ((), True)


def test_deleting_removes_the_files_that_nothing_else_uses(tmp_path):
    space = started(tmp_path, name="zqname.csv")
    first = space.id
    space.share()
    space.copy(first)
    space.delete(first)
    assert len(list((tmp_path / "files").iterdir())) == 1
    space.delete(space.id)
    assert list((tmp_path / "files").iterdir()) == []
    assert b"zqname" not in (tmp_path / "store.sqlite").read_bytes()


def test_an_upload_past_the_quota_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("BRIERBOARD_QUOTA_GB", "60e-9")
    space = started(tmp_path)
    space.add([text("rain.csv", "obs,chance\n1,0.7\n0,0.1\n")])
    assert ("Recent" in space.notice.text, names(space)) == (True, ["week.csv"])


@pytest.mark.parametrize("fault", ["query_only = ON", "max_page_count = 1"])
def test_work_goes_on_when_the_disk_is_read_only_or_full(fault, tmp_path):
    space = started(tmp_path)
    space.library.disk.database.execute(f"PRAGMA {fault}")
    space.choose(event="x" * 20_000)
    space.choose(threshold=0.3)
    space.move(-1)
    assert (len(space.choices.event), space.choices.threshold) == (20_000, 0.5)
    assert "not being kept" in space.warning
    assert shown(another_tab(space, Library(tmp_path))) == approx({"p": BRIER})


def test_a_folder_that_cannot_be_made(write):
    space = started(write("a file") / "home")
    assert ("not being kept" in space.warning, shown(space)) == (True, approx({"p": BRIER}))


def test_a_damaged_file_is_set_aside_and_dropping_it_again_mends_the_evaluation(tmp_path):
    space = started(tmp_path)
    [kept] = (tmp_path / "files").iterdir()
    other = started(tmp_path, content=WEEK.replace("0.9", "1"))
    kept.write_text("scribbles")
    again = another_tab(space, Library(tmp_path))
    assert "week.csv" in again.notice.text
    assert [path.read_text() for path in tmp_path.glob("files/*damaged*")] == ["scribbles"]
    assert shown(another_tab(other, again.library)) == approx({"p": BRIER - 0.01 / 4})
    again.add([text("week.csv", WEEK)])
    assert shown(another_tab(space, again.library)) == approx({"p": BRIER})


@pytest.mark.parametrize(("page", "survivors"), [(0, []), (2, ["week.csv"])])
def test_a_damaged_database_is_set_aside_and_what_can_be_read_is_kept(page, survivors, tmp_path):
    started(tmp_path).library.disk.database.close()
    data = bytearray((tmp_path / "store.sqlite").read_bytes())
    data[4096 * page : 4096 * (page + 1)] = b"x" * 4096  # the header, or an index
    (tmp_path / "store.sqlite").write_bytes(data)
    space = Workspace(library=Library(tmp_path))
    assert ("set aside" in space.warning, names(space)) == (True, survivors)
    assert [path.read_bytes() for path in tmp_path.glob("*damaged*")] == [data]


def test_a_newer_store_is_left_untouched(tmp_path):
    with closing(sqlite3.connect(tmp_path / "store.sqlite")) as database:
        database.execute("PRAGMA user_version = 2")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert "newer" in started(tmp_path).warning
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_version_1_of_the_store_opens(tmp_path):
    """The sample is never rewritten. Its steps are the file, a reference, and the correction of c."""
    space = Workspace(library=Library(shutil.copytree(ROOT / "tests/formats/store-1", tmp_path / "home")))
    [entry] = space.library.recent(LOCAL, 10)
    space.open(entry.id)
    assert (entry.name, shown(space)) == ("First week", approx({"p": BRIER - 0.1}))
    space.move(-1)
    assert (shown(space), space.choices.reference) == (approx({"p": BRIER}), "50%")


STEPPING = """
import itertools, pathlib, sys
from brierboard.plan import Plan
from brierboard.reading.source_file import SourceFile
from brierboard.workspace.library import Library
from brierboard.workspace.workspace import Work, Workspace
space = Workspace(library=Library(pathlib.Path(sys.argv[1])))
for step in itertools.count(1):
    space.set(Work((SourceFile("a.csv", f"outcome,p\\n1,{step}e-6\\n".encode()),), Plan(seed=step)))
    print(space.id, step, flush=True)
"""


@pytest.mark.slow
def test_a_kill_at_any_moment_leaves_the_last_step_or_the_one_in_hand(tmp_path):
    environment = os.environ | {"PYTHONPATH": str(ROOT / "dashboard")}
    for delay in np.random.default_rng(0).uniform(0, 0.2, 6):
        with subprocess.Popen([sys.executable, "-c", STEPPING, tmp_path], env=environment, stdout=-1) as process:
            first = process.stdout.readline()
            time.sleep(delay)
            process.kill()
            evaluation, done = (first + process.stdout.read()).decode().splitlines()[-1].split()
        space = Workspace(library=Library(tmp_path))
        space.open(evaluation)
        assert (space.warning, space.choices.seed - int(done) in (0, 1)) == (None, True)
        assert shown(space) == approx({"p": (1 - space.choices.seed * 1e-6) ** 2}, abs=1e-9)


def test_turning_recalibration_off_brings_back_the_view_and_the_criteria():
    space = started(None, content="truth,p_a,p_b,p_c\na,0.5,0.3,0.2\nb,0.2,0.5,0.3\nc,0.4,0.3,0.3\n")
    space.choose(candidate="p", max_brier=1.2)
    before = space.choices
    space.choose(yes=["a"], max_brier=None, recalibrate="platt")
    space.choose(recalibrate="isotonic", threshold=0.3)
    space.stop_recalibrating()
    assert space.choices == before.changed(threshold=0.3)
