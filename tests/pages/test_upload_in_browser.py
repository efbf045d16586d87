"""Dropping and pasting in Chromium, on a page that outlives its server."""

from urllib.parse import urlsplit

from playwright.sync_api import expect

from browser import Visitor, serving
from support import CASES

PERCENTS = "id,outcome,prob\na,1,90\nb,0,20\nc,1,70\nd,0,30\n"
FRACTIONS = "id,outcome,prob\na,1,0.8\nb,0,0.2\nc,1,0.8\nd,0,0.2\n"


def paste_box(visitor):
    visitor.page.get_by_role("button", name="Paste a table").click()
    return visitor.page.get_by_role("textbox", name="Copy the cells")


def paste(visitor, text):
    box = paste_box(visitor)
    expect(box).to_have_value("")
    box.fill(text)
    visitor.click("Read this table")


def test_files_and_pastes_are_taken_before_and_after_a_restart(chromium, write):
    with serving() as (address, _):
        dropping, pasting = Visitor(chromium, address), Visitor(chromium, address)
        dropping.upload(write(PERCENTS, "may.csv"))
        dropping.click("Score it")
        dropping.sees("Brier score of 0.0575")
        dropping.upload(write(FRACTIONS, "may.csv"))
        dropping.click("A replacement")
        dropping.sees("Brier score of 0.0400")
        paste(pasting, PERCENTS)
        pasting.click("Score it")
        paste(pasting, FRACTIONS)
        pasting.sees("pasted (2) 0.0400 and pasted 0.0575")
    for visitor in (dropping, pasting):
        expect(visitor.page.locator("input[type=file]").first).to_be_disabled()
    with serving(port=urlsplit(address).port):
        for visitor in (dropping, pasting):
            expect(visitor.page.locator("input[type=file]").first).to_be_enabled()
        dropping.upload(CASES / "two-classifiers.csv")
        dropping.sees("cautious 0.1325 and bold 0.2457")
        expect(dropping.main).not_to_contain_text("Add them again")
        paste(pasting, FRACTIONS)
        pasting.sees("Brier score of 0.0400")
    dropping.context.close()
    pasting.context.close()
