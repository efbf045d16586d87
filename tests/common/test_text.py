"""Labels for names."""

from hypothesis import given
from hypothesis import strategies as st

from brierboard.common.text import quoted, quoted_list, short_name, short_names

START = "gradient_boosting_with_all_features_"
END = "_trained_on_the_whole_of_last_year_final"


def test_short_names_stay_and_long_ones_are_cut_in_the_middle():
    assert short_names(["a", "abcdefghijklmnop"], 9) == {"a": "a", "abcdefghijklmnop": "abcd…mnop"}


def test_a_label_keeps_the_part_that_differs():
    labels = short_names([f"{START}depth{depth}{END}" for depth in (3, 12)], 24)
    assert list(labels.values()) == ["gradient…depth3…", "gradient…depth12…"]


def test_names_that_differ_in_two_places_keep_both():
    names = [f"{START}{rate}_with_early_stopping_and_depth_{depth}{END}" for rate in "AB" for depth in "XY"]
    kept = ["".join(filter(str.isupper, label)) for label in short_names(names, 24).values()]
    assert kept == ["AX", "AY", "BX", "BY"]


def test_names_that_differ_only_in_spacing_are_numbered():
    assert short_names(["a b", "a  b"]) == {"a b": "a b", "a  b": "a b #2"}


PIECES = st.sampled_from(["a", "b", " ", "…", " #2", START, END])


@given(st.lists(st.lists(PIECES, max_size=7).map("".join), max_size=12, unique=True), st.integers(20, 60))
def test_labels_are_short_and_distinct(names, length):
    labels = short_names(names, length)
    assert len(set(labels.values())) == len(names)
    assert all(len(label) <= length for label in labels.values())
    assert labels == {name: short_name(name, names, length) for name in names}


def test_a_quoted_name_is_whole_and_a_list_never_repeats_one():
    assert quoted(START + END) == f'"{START}{END}"'
    first, second = quoted_list([START * 9 + middle + END * 9 for middle in "XY"]).split(" and ")
    assert ("X" in first, "Y" in second) == (True, True)
