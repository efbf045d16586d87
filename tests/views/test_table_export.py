import pytest

from brierboard.views import sheet
from brierboard.views.sheet import Sheet
from brierboard.views.table_export import as_latex, as_markdown, latex_text, markdown_text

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
    lines = as_latex(TABLE, "95% of it").splitlines()
    assert r"\caption{95\% of it}" in lines
    first = lines.index(r"{[}a\textbar{}b{]} c-d (e) & $-$0.10 \\")
    assert lines[first + 1] == r" & ($-$0.30 to 0.10) \\"
