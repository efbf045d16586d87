"""One doubt, worded for Python, the terminal and the page."""

import ast
import re

import pytest

from brierboard import InputError, evaluate
from brierboard.cli.doubts import refusal
from support import CASES, ROOT


def test_each_reader_gets_its_own_words(write):
    with pytest.raises(InputError) as caught:
        evaluate(write("id,outcome,p\n1,1,.9\n2,0,.2\n3,0,oops\n"))
    (doubt,) = caught.value.doubts
    assert (doubt.code, doubt.file, doubt.columns, doubt.lines) == ("bad-cell", "file.csv", ("p",), (4,))
    assert "skip_invalid=True" in str(caught.value)
    assert "--" not in str(caught.value)
    assert "--skip-invalid" in refusal(caught.value)
    assert "skip" not in caught.value.text


@pytest.mark.parametrize("code", ["bad-cell", "too-god"])
def test_only_a_known_doubt_can_be_accepted(code):
    with pytest.raises(InputError, match=code):
        evaluate(CASES / "two-classifiers.csv", accept=code)


@pytest.mark.parametrize("package", ["reading", "dataset", "intake", "ledger", "evaluation", "engine"])
def test_no_message_of_the_library_names_a_flag(package):
    for path in (ROOT / "dashboard" / "brierboard" / package).rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        texts = [str(node.value) for node in nodes if isinstance(node, ast.Constant) and node not in docstrings]
        assert [text for text in texts if re.search(r"(^|[ (])--[a-z]", text)] == [], path
