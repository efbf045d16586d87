"""Finding columns that add up to 1: the classes of one forecast, which must not be ranked as rivals."""

from support import real, run


def test_an_amount_is_not_taken_for_the_outcome_and_classes_are_told_apart():
    message = run(["score", real("tampere_pop_2003.csv")]).stderr
    assert "--outcome rain --ignore p48_cat0" in message
    assert '"p24_cat0", "p24_cat1" and "p24_cat2" add up to 1' in message
