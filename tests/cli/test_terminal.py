"""What each command prints, as paragraphs and tables."""

import re

from support import run


def test_users_text_is_no_markup_or_control_code_in_the_terminal(write, tmp_path):
    write("id,outcome,[red]a[/b] :smile:\n\x1b[2Jx,0,0.9\ny,1,0.8\n")
    printed = run("mistakes file.csv", tmp_path).stdout
    assert "[red]a[/b] :smile:" in printed
    assert "\ufffd[2Jx" in printed


def test_a_blank_in_the_users_numbers_stays_blank_among_the_mistakes(write, tmp_path):
    write("id,outcome,p,size\nr1,1,0.1,\nr2,0,0.8,1250\nr3,1,0.9,30\nr4,0,0.2,40\n")
    assert run("report file.csv -o report.html --records", tmp_path).exit_code == 0
    in_terminal = re.search(r"r1 .*", run("mistakes file.csv", tmp_path).stdout)[0]
    in_report = re.search(r">r1<.*?</tr>", (tmp_path / "report.html").read_text("utf-8"), re.DOTALL)[0]
    for row in (in_terminal, in_report):
        assert "Miss" in row
        assert "undefined" not in row
