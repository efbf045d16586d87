"""Users' text stays text on a page."""

import pytest

from brierboard.ui.widgets import show


@pytest.mark.parametrize(
    "label",
    [
        "![x](http://a.invalid/x.png)",
        "*a*",
        "_a_",
        ":smile:",
        "www.a.invalid",
        "a@b.c",
        "1. a",
        "$x$",
        "a -> b",
        "a``b",
    ],
)
def test_a_label_that_markdown_would_change_becomes_a_code_span(label):
    fence = "```" if "``" in label else "`"
    assert show.literal(label) == f"{fence} {label} {fence}"
