"""In a real browser: work outlives the server, tabs don't erase each other, and nobody sees another's."""

import re

import pytest
from playwright.sync_api import expect

from browser import Visitor, serving

# Wrong at c (0.49), d (0.64) and e (0.81).
WEEK = "id,outcome,p\na,1,0.9\nb,0,0.1\nc,0,0.7\nd,0,0.8\ne,0,0.9\n"


@pytest.fixture
def week(write):
    return write(WEEK, "week.csv")


def fixing(visitor):
    visitor.go("Mistakes")
    visitor.click("Fix labels", "tab")
    return visitor


def revisit(visitor, address):
    with visitor.running():
        visitor.page.goto(address)


def score_is(visitor, figure):
    visitor.go("Upload")
    visitor.sees(figure)


def test_work_outlives_a_killed_server_and_cleared_cookies(chromium, week, tmp_path):
    home = {"BRIERBOARD_HOME": str(tmp_path / "home")}
    with serving(variables=home) as (address, _):
        visitor = Visitor(chromium, address)
        assert "key" not in visitor.page.url
        assert [cookie["httpOnly"] for cookie in visitor.context.cookies() if cookie["name"] == "brierboard"] == [True]
        visitor.upload(week)
        visitor.select("Reference", "Hindsight rate")
        fixing(visitor).click("It was YES")
        visitor.click("Next record")
        visitor.click("It was YES")
    with serving(variables=home) as (address, _):
        visitor.context.clear_cookies()
        revisit(visitor, address)
        visitor.sees("week.csv")
        visitor.click("Open")
        score_is(visitor, "0.1120")
        visitor.sees("Hindsight rate")
        visitor.click("Undo")
        visitor.sees("0.2320")


def test_an_unrelated_file_and_next_weeks(visitor, week, write):
    visitor.upload(week)
    visitor.upload(write("obs,chance\n1,0.7\n0,0.1\n", "rain.csv"))
    expect(visitor.answer).to_contain_text("0.0500")
    visitor.open("Recent")
    with visitor.running():
        visitor.page.locator("[class*=st-key-recent_]", has_text="week.csv").get_by_role("button", name="Copy").click()
    visitor.upload(write("id,outcome,p\nf,1,0.8\n", "next.csv"))
    visitor.click("More records")
    expect(visitor.answer).to_contain_text("0.3333")
    visitor.click("Split by file", "link")
    visitor.sees("by file")


def test_two_tabs_correct_different_records(visitor, week):
    visitor.upload(week)
    fixing(visitor)
    other = visitor.context.new_page()
    other.goto(visitor.page.url)
    expect(other.get_by_role("button", name="It was YES")).to_be_visible()
    visitor.click("The label is right")
    visitor.click("Next record")
    visitor.click("It was YES")  # d
    other.get_by_role("button", name="It was YES").click()  # it still shows e
    expect(other.get_by_test_id("stMain")).to_contain_text("2 corrections")
    visitor.click("Next record")
    visitor.click("It was YES")  # c
    score_is(visitor, "0.0320")


def test_a_second_browser_sees_nothing_but_a_shared_copy(chromium, visitor, week):
    visitor.upload(week)
    stranger = Visitor(chromium, visitor.page.url)
    stranger.sees("no evaluation of yours")
    assert "week" not in stranger.page.content()
    visitor.page.get_by_role("button", name="Report, save or share").click()
    visitor.click("Share a copy")
    link = visitor.page.get_by_text(re.compile(r"\?share=")).inner_text()
    revisit(stranger, link)
    fixing(stranger).click("It was YES")
    score_is(stranger, "0.2320")
    visitor.click("Withdraw")
    expect(visitor.answer).to_contain_text("0.3920")
    revisit(stranger, link)
    stranger.sees("withdrawn")


@pytest.mark.parametrize("flags", [[], ["--keep-nothing"]])
def test_deleting_and_keeping_nothing(flags, chromium, week, tmp_path):
    home = tmp_path / "home"
    with serving(*flags, variables={"BRIERBOARD_HOME": str(home)}) as (address, _):
        visitor = Visitor(chromium, address)
        visitor.upload(week)
        visitor.open("Recent")
        visitor.click("Delete")
        assert [path.read_text() for path in home.glob("files/*")] == ([] if flags else [WEEK])
        visitor.click("Delete for good")
        visitor.sees("Nothing is kept on disk" if flags else "is deleted")
        assert (list(home.glob("files/*")), home.exists()) == ([], not flags)
