"""The flags that every command takes, derived from the Plan."""

from brierboard import Plan
from brierboard.plan.topics import TOPICS
from support import CASES, run


def test_help_lists_only_flags_as_options():
    text = run("score --help").stdout
    assert text.count("FILES...") == 1
    assert "--json" in text
    assert "--outcome" in text


def test_every_flag_is_under_one_topic():
    listed = [name for names in TOPICS.values() for name in names]
    assert sorted(listed) == sorted(set(Plan.model_fields) - {"sources", "confirmed_labels"})


def test_a_flag_for_one_value_says_when_it_drops_another():
    assert (
        'only the last is used: "0.7"' in run("score two-classifiers.csv --threshold 0.6 --threshold 0.7", CASES).stderr
    )
    assert not run("score two-classifiers.csv --constant 0.6 --constant 0.7", CASES).stderr
