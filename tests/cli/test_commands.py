"""What the commands print and write."""

import re

from brierboard import Plan
from support import run


def test_a_long_table_has_every_row_in_line(write, tmp_path):
    write("outcome,p,shop\n" + "".join(f"1,0.8,shop {number}\n0,0.4,shop {number}\n" for number in range(600)))
    printed = run("score file.csv --forecast p --by shop", tmp_path).stdout
    rows = re.findall(r"^shop \d+ +2 +1 +0\.1000$", printed, re.MULTILINE)
    assert len(set(rows)) == 600
    assert len(set(map(len, rows))) == 1


def test_a_plan_on_another_drive_names_its_training_file_in_full(write, tmp_path, monkeypatch):
    def across_drives(*_):
        raise ValueError("path is on mount 'D:', start on mount 'C:'")

    write("id,outcome,p\na,1,0.8\nb,0,0.3\n")
    train = write("id,outcome\nx,1\ny,0\n", "train.csv")
    with monkeypatch.context() as patch:
        patch.setattr("os.path.relpath", across_drives)
        assert run("score file.csv --train train.csv --save-plan plan.toml", tmp_path).exit_code == 0
    assert Plan.from_toml((tmp_path / "plan.toml").read_text("utf-8")).train == train.as_posix()
    assert "Training rate" in run("score file.csv --plan plan.toml", tmp_path).stdout
