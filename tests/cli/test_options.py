"""The flags that every command takes, derived from the Plan."""

from support import run


def test_help_lists_only_flags_as_options():
    text = run("score --help").stdout
    assert text.count("FILES...") == 1
    assert "--json" in text
    assert "--outcome" in text
