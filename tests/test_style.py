"""Habits that make code hard to read, and that ruff has no rule for."""

import ast

import pytest

from support import ROOT

pytestmark = pytest.mark.slow

SOURCES = sorted([*(ROOT / "dashboard").rglob("*.py"), *(ROOT / "pages").glob("*.py")])
MOST_POSITIONAL = 5


def is_conditional(node):
    return isinstance(node, ast.IfExp)


def repeats_by_a_condition(node):
    """`"text" * (a > b)`. Repeating by a count is fine, so a bare name passes only beside a list or a tuple."""
    if not (isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult)):
        return False
    is_words = isinstance(node.left, ast.JoinedStr) or (
        isinstance(node.left, ast.Constant) and isinstance(node.left.value, str) and len(node.left.value) > 1
    )
    is_sequence = isinstance(node.left, ast.List | ast.Tuple) or isinstance(getattr(node.left, "value", None), str)
    by_condition = (
        isinstance(node.right, ast.Compare | ast.BoolOp)
        or (isinstance(node.right, ast.UnaryOp) and isinstance(node.right.op, ast.Not))
        or ast.unparse(node.right).startswith(("bool(", "any(", "all(", "is_", "has_"))
    )
    return is_words or (by_condition and is_sequence)


def assigns_several(node):
    return isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Tuple) and isinstance(node.value, ast.Tuple)


def nests_conditionals(node):
    return is_conditional(node) and any(map(is_conditional, (node.test, node.body, node.orelse)))


def has_many_positional_arguments(node):
    return isinstance(node, ast.Call) and len(node.args) > MOST_POSITIONAL


HABITS = {
    repeats_by_a_condition: 'text = "more" * (a > b)',
    assigns_several: "a, b = 1, 2",
    nests_conditionals: "a if b else c if d else e",
    has_many_positional_arguments: "f(a, b, c, d, e, g)",
}


@pytest.mark.parametrize("habit", HABITS, ids=lambda habit: habit.__name__)
def test_the_source_is_free_of(habit):
    assert any(map(habit, ast.walk(ast.parse(HABITS[habit]))))
    found = [
        f"{path.relative_to(ROOT)}:{node.lineno}"
        for path in SOURCES
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if habit(node)
    ]
    assert not found, "\n".join(found)
