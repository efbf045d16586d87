"""Where a new file goes, and which choices it meets there."""

import pytest
from pytest import approx
from scipy.special import logit

from brierboard.loading.command import command
from brierboard.plan import Plan
from brierboard.workspace import adding, sheet_edits
from brierboard.workspace.workspace import Workspace
from upload_page import BRIER, FRACTIONS, OUTCOMES, PERCENTS, csv
from workspaces import holding, pick, place, scored, text

DAYS = ["01/02/2025", "03/04/2025", "05/06/2025", "07/08/2025"]


def fold(number, name=None, **columns):
    return text(name or f"fold{number}.csv", csv([f"{number}{letter}" for letter in "abcd"], **columns))


def table(name, ids="abcd", **columns):
    return text(name, csv(ids, **columns))


def count(space):
    return space.attempt.analysis.results.counts.scored


def test_files_that_complete_each_other_or_share_their_records_ask_nothing():
    space = holding(table("a.csv", p=FRACTIONS), table("labels.csv", outcome=OUTCOMES), table("b.csv", p=FRACTIONS))
    space.add([table("c.csv", outcome=OUTCOMES, q=FRACTIONS)])
    assert (space.choices, space.proposal.questions) == (Plan(), ())
    assert scored(space) == approx({"a": BRIER, "b": BRIER, "c": BRIER})


def test_a_file_with_other_outcomes_is_not_joined_on_ids_that_happen_to_match():
    space = holding(table("rain.csv", outcome=OUTCOMES, p=FRACTIONS))
    space.choose(outcome="outcome")
    space.add([table("loans.csv", label=OUTCOMES[::-1], q=FRACTIONS)])
    assert [file.name for file in space.work.files] == ["loans.csv"]


def test_files_that_come_while_one_waits_wait_with_it():
    space = holding(*(fold(number, "fold.csv", outcome=OUTCOMES, p=FRACTIONS) for number in range(4)))
    assert list(adding.places(space.attempt))[:2] == ["Another forecast", "More records"]
    place(space, "More records")
    assert [file.name for file in space.work.files] == ["fold.csv", "fold (2).csv", "fold (3).csv", "fold (4).csv"]
    assert (scored(space), count(space)) == (approx({"p": BRIER}), 16)


def test_the_same_file_again_changes_nothing():
    space = holding(table("may.csv", outcome=OUTCOMES, p=FRACTIONS))
    work = space.work
    space.add([table("may.csv", outcome=OUTCOMES, p=FRACTIONS)])
    assert (space.work, "already" in space.notice.text) == (work, True)


def test_folds_whose_ids_restart_are_stacked_and_can_be_taken_apart():
    space = holding(table("fold1.csv", outcome=OUTCOMES, p=FRACTIONS))
    space.add([table("fold2.csv", outcome=OUTCOMES[::-1], p=FRACTIONS[::-1])])
    place(space, "More records")
    scored(space)
    space.add([table("fold3.csv", outcome=OUTCOMES, p=FRACTIONS)])
    assert (scored(space), count(space)) == (approx({"p": BRIER}), 12)
    assert command(space.attempt.analysis).endswith("fold3.csv --id id --id file --stack")
    space.remove("fold3.csv")
    assert count(space) == 8
    space.remove("fold2.csv")
    assert (count(space), space.choices.stack) == (4, False)


@pytest.mark.parametrize(
    ("values", "scale"),
    [(PERCENTS, "p=percent"), (logit(FRACTIONS), "fold1=logit"), ([1 - p for p in FRACTIONS], "fold1 p=of-no")],
)
def test_more_records_are_read_like_the_first_whichever_parts_come_and_go(values, scale):
    space = holding(fold(1, outcome=OUTCOMES, p=values))
    space.choose(forecast=["p"], scale=[scale])
    space.add([fold(2, outcome=OUTCOMES, p=values)])
    place(space, "More records")
    space.add([fold(3, outcome=OUTCOMES, p=values)])
    for leaving, left in [("fold1.csv", 8), ("fold3.csv", 4)]:
        assert (space.proposal.questions, scored(space)) == ((), approx({"p": BRIER}))
        space.remove(leaving)
        assert count(space) == left
    assert scored(space) == approx({"p": BRIER})


def test_a_part_is_replaced_by_its_correction():
    space = holding(fold(1, outcome=OUTCOMES, p=FRACTIONS), fold(2, outcome=OUTCOMES, p=[0.5] * 4))
    place(space, "More records")
    space.add([fold(2, outcome=OUTCOMES, p=FRACTIONS)])
    place(space, "A replacement")
    assert (scored(space), count(space)) == (approx({"p": BRIER}), 8)


def test_files_that_give_their_forecasts_one_name_are_parts_of_one_forecast():
    space = holding(table("labels.csv", outcome=OUTCOMES), table("early.csv", "ab", p=FRACTIONS[:2]))
    space.add([table("late.csv", "cd", chance=FRACTIONS[2:])])
    space.edit(sheet_edits.rename, "late.csv", "chance", "early")
    assert (scored(space), count(space)) == (approx({"early": BRIER}), 4)


@pytest.mark.parametrize("answer", [{"percent": True}, {"percent_column": ["prob"]}, {"scale": ["may=percent"]}])
@pytest.mark.parametrize(
    ("name", "ids", "label"),
    [("may.csv", "abcd", "A replacement"), ("june.csv", "efgh", "A replacement"), ("june.csv", "abcd", None)],
)
def test_a_scale_stays_with_its_file_and_the_rules_stay_with_the_work(answer, name, ids, label):
    space = holding(table("may.csv", outcome=OUTCOMES, prob=PERCENTS))
    space.choose(**answer, reference="50%")
    space.add([table(name, ids, outcome=OUTCOMES, prob=FRACTIONS)])
    if label:
        place(space, label)
    assert (space.proposal.questions, space.choices.reference) == ((), "50%")
    assert list(scored(space).values()) == approx([BRIER] * (1 if label else 2))


def test_missing_marks_and_the_order_of_dates_stay_with_their_file():
    space = holding(table("may.csv", outcome=OUTCOMES, p=[0.9, 0.2, 0.7, -1], day=DAYS))
    space.choose(na=["-1"], date_order="dmy")
    space.add([table("rival.csv", q=[0.9, -1, 0.7, 0.3])])
    assert [(file.words.na, file.date_order) for file in space.attempt.reading.schema.files] == [
        (("-1",), "dmy"),
        ((), None),
    ]
    assert [doubt.file for doubt in space.attempt.doubts] == ["rival.csv"]


def test_what_was_waved_through_is_asked_again_once_a_file_is_added():
    space = holding(table("may.csv", outcome=OUTCOMES, logit=[0.9, 0.2, 0.7, "x"]))
    space.choose(forecast=["logit"], accept=["possible-scale"], skip_invalid=True)
    assert count(space) == 3
    space.add([table("rival.csv", q=FRACTIONS)])
    assert (space.choices.accept, space.choices.skip_invalid) == ((), False)


def test_a_third_file_is_never_matched_by_row_unasked():
    space = holding(text("truth.csv", "outcome\n1\n0\n1\n"), text("a.csv", "p\n0.9\n0.2\n0.7\n"))
    scored(space)
    space.add([text("b.csv", "q\n0.8\n0.1\n0.6\n")])
    assert space.attempt.error.has("cannot-join")


def test_a_replacement_with_the_same_columns_has_the_same_roles_and_names():
    space = holding(table("may.csv", fate=["won", "lost"] * 2, p=FRACTIONS, other=OUTCOMES))
    space.choose(outcome="fate", yes=["won"])
    space.edit(sheet_edits.rename, "may.csv", "p", "ours")
    space.add([table("june.csv", "efgh", fate=["won", "lost"] * 2, p=[0.6, 0.2] * 2, other=OUTCOMES)])
    place(space, "A replacement")
    assert (space.proposal.questions, scored(space)) == ((), approx({"ours": 0.1}))


def test_a_file_s_choices_leave_with_it():
    space = holding(table("a.csv", p=FRACTIONS), table("flipped.csv", outcome=[0, 1, 0, 1], round=[1, 1, 2, 2]))
    space.choose(yes=["0"], no=["1"], rows=["round = 1"], where=["round < 3"], ignore=["round"], threshold=0.4)
    space.remove("flipped.csv")
    assert space.choices == Plan(threshold=0.4)


def test_a_pick_that_is_not_yet_in_force_outlives_a_new_file():
    space = holding(table("may.csv", outcome=["lived", "died"] * 2, p=FRACTIONS[::-1]))
    pick(space, '"died" is YES')
    space.add([table("rival.csv", q=[0.2, 0.8] * 2)])
    assert scored(space) == approx({"may": BRIER, "rival": 0.04})


def test_a_plan_waits_for_files_that_come_one_at_a_time():
    plan = "yes = ['died']\n[[sources]]\nfile = 'a.csv'\n[[sources]]\nfile = 'b.csv'\npercent = true\n"
    space = holding(text("plan.toml", plan), table("a.csv", p=FRACTIONS))
    space.add([table("b.csv", outcome=["died", "lived"] * 2, prob=PERCENTS)])
    assert (space.proposal.questions, list(scored(space).values())) == ((), approx([BRIER, BRIER]))


def test_a_forecaster_who_says_only_0_or_1_is_not_proposed_as_the_outcome():
    space = holding(text("flares.csv", "a,sure,b,rlz\n0.9,1,0.6,1\n0.2,1,0.5,0\n0.3,0,0.5,0\n"))
    assert scored(space)["a"] == approx((0.01 + 0.04 + 0.09) / 3)


def test_a_hubs_files_for_different_models_and_rounds_are_not_proposed_as_one_stack():
    def rows(week, last, low, high):
        return f"week,output_type,output_type_id,{last}\n{week},pmf,low,{low}\n{week},pmf,high,{high}\n"

    space = Workspace()
    named = {"2024-01-06-a.csv": 1, "2024-01-13-a.csv": 2, "2024-01-13-b.csv": 2}
    files = [text(name, rows(week, "value", 0.8, 0.2)) for name, week in named.items()]
    space.add([*files, text("oracle.csv", rows(1, "oracle_value", 1, 0) + "2,pmf,low,1\n2,pmf,high,0\n")])
    assert set(scored(space)) == {"a", "b"}
