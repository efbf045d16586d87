import os
import shutil
import string
import subprocess

import pandas as pd
import pytest

from brierboard.views import sheet
from brierboard.views.sheet import Sheet
from brierboard.views.table_export import as_latex, as_markdown, latex_text, markdown_text
from brierboard.views.tables.validation import validation_file
from support import DATA, results_of

TABLE = Sheet.of({"Forecast": ["[a|b]\nc-d (e)"], "Intercept": sheet.worded(["-0.10 (-0.30 to 0.10)"])})


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        ("a|b\r\nc", r"a\|b c"),
        (r"a\|b", r"a\\\|b"),
        ("![x](http://y)", r"\!\[x\](http\://y)"),
        ("<b>&amp;", "&lt;b&gt;&amp;amp;"),
        ("*a* _b_ `c` ~d~ $e$", r"\*a\* \_b\_ \`c\` \~d\~ \$e\$"),
        ("www.example.org", r"www\.example.org"),
        ("0.80 (0.70 to 0.89)", "0.80 (0.70 to 0.89)"),
    ],
)
def test_markdown_finds_nothing_to_format(text, escaped):
    assert markdown_text(text) == escaped


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        ("&%$#_{}", r"\&\%\$\#\_\{\}"),
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("~^<>|", r"\textasciitilde{}\textasciicircum{}\textless{}\textgreater{}\textbar{}"),
        ("a---b\n\nc", "a-{}-{}-b c"),
        ("*[1]", "{*}{[}1{]}"),
    ],
)
def test_latex_finds_nothing_to_run(text, escaped):
    assert latex_text(text) == escaped


def test_a_markdown_table():
    assert as_markdown(TABLE, "A *note*.").splitlines() == [
        "| Forecast | Intercept |",
        "| :--- | ---: |",
        r"| \[a\|b\] c-d (e) | -0.10 (-0.30 to 0.10) |",
        "",
        r"A \*note\*.",
    ]


def test_latex_puts_an_interval_under_its_figure_and_leaves_a_name_whole():
    text = as_latex(TABLE, "95% of it")
    assert r"\caption{95\% of it}" in text
    assert r"\textbf{{[}a\textbar{}b{]} c-d (e)}" in text
    assert r"$-$0.10\par($-$0.30 to 0.10)" in text
    assert not text.startswith("%")


def test_latex_names_the_engine_for_letters_that_pdflatex_lacks():
    first = as_latex(TABLE, "Łódź, β, ą").splitlines()[0]
    assert first.startswith("% Compile with lualatex or xelatex")
    assert first.endswith(" ąβ")


def compile_log(table, folder):
    if not shutil.which("pdflatex"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no pdflatex on the PATH")
    (folder / "paper.tex").write_text(
        rf"\documentclass{{article}}\begin{{document}}Text. {table}\end{{document}}", "utf-8"
    )
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "paper.tex"], cwd=folder, capture_output=True, input=b"", check=False
    )
    assert done.returncode == 0, done.stdout[-800:]
    return done.stdout.decode(errors="replace")


@pytest.mark.slow
@pytest.mark.parametrize("by", [None, "hospital", ("sex", "hospital"), "risk_simple:range"])
def test_the_validation_table_compiles_and_fits_a_plain_article(by, tmp_path):
    frame = pd.read_csv(DATA / "cohort" / "cohort.csv").assign(**{f'"new" {string.punctuation}': 0.001, "W" * 90: 0.3})
    names = [name for name in frame if frame[name].dtype == float and name != "years"]
    results = results_of(frame, plan=DATA / "cohort" / "plan.toml", forecast=names, percent=False)
    log = compile_log(validation_file(results, ".tex", by=by).decode(), tmp_path)
    assert "Overfull" not in log
    assert "too large" not in log


@pytest.mark.slow
def test_every_letter_that_gets_no_comment_compiles(tmp_path):
    letters = [letter for letter in map(chr, range(33, 0x2300)) if not as_latex(TABLE, letter).startswith("%")]
    assert set("éñüßøł€") <= set(letters)
    compile_log(latex_text(" ".join(letters)), tmp_path)
