"""The flags that every command takes, derived from the Plan."""

from brierboard import Plan
from brierboard.plan.topics import TOPICS
from support import run


def test_help_lists_only_flags_as_options():
    text = run("score --help").stdout
    assert text.count("FILES...") == 1
    assert "--json" in text
    assert "--outcome" in text


def test_every_flag_is_under_one_topic():
    listed = [name for names in TOPICS.values() for name in names]
    assert sorted(listed) == sorted(set(Plan.model_fields) - {"sources"})
