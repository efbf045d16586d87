"""The Decisions page's Acceptance tab, without a browser."""

from brierboard.loading.inputs import gather
from brierboard.ui.shell.frame import page_file
from headless import open_app, text_of
from support import CASES, ROOT, run


def test_a_failed_check_names_what_failed_and_shows_a_leak_s_evidence_beside_its_button(write):
    path = write("id,outcome,p\na,1,0.9\nb,0,0.2\nc,1,0.7\nd,0,0.3\n")
    train = write("id,outcome\na,1\nx,0\ny,0\n", "train.csv")
    app, space = open_app(*gather([path], None, {"max_brier": 0.01, "train": train}))
    space.view["decisions_tab"] = "Acceptance"
    text = text_of(app.switch_page(str(page_file("decisions"))).run())
    assert 'misses 2 of 2 criteria: "Brier score at most 0.01" and "No sign of a leak".' in text
    assert text.index("are in the training file</b><br>") < text.index("Set the criteria")
    text = text_of(app.button("answer_accept_train-overlap_0").click().run())
    assert (space.choices.accept, "misses 1 of 1" in text) == (("train-overlap",), True)


def test_the_note_on_coverage_is_whole_in_the_terminal(write):
    path = write("outcome,p\n" + "1,0.9\n0,0.2\n" * 1000 + "1,\nvoid,0.5\n,0.5\n")
    [line] = [
        each
        for each in run(["check", path, "--max-brier", "1"], CASES).stdout.splitlines()
        if each.startswith("FAILED") and "Share" in each
    ]
    assert line.rstrip().endswith("2,000 of 2,003 records scored.")


def test_a_summary_is_checked_with_its_table_and_its_command():
    app, space = open_app(*gather([ROOT / "tests/formats/summary-1.brierboard"], None, {}))
    space.choose(candidate="cautious", max_brier=0.2)
    space.view["decisions_tab"] = "Acceptance"
    text = text_of(app.switch_page(str(page_file("decisions"))).run())
    assert app.dataframe[0].value.iloc[0].tolist() == ["Passed", "Brier score at most", "0.2", "0.1325"]
    assert app.main.code[0].value.startswith("brierboard check")
    assert "needs every record" not in text
