"""The dashboard in Chromium."""

import re

import numpy as np
from playwright.sync_api import expect
from pytest import approx

from brierboard import evaluate
from browser import PAGES, Visitor, serving
from class_files import FIVE_RECORDS
from support import CASES, DATA, briers, real, simulated

MARKUP = "<img src=http://a.invalid/x.png> ![x](http://a.invalid/y.png) *b* :smile:"
NAME = "<b>![](http://a.invalid)"


def test_upload_read_filter_and_reload(visitor, chromium, address, tmp_path):
    visitor.upload(CASES / "two-classifiers.csv")
    visitor.sees("cautious 0.1325 and bold 0.2457")
    expect(visitor.main.locator("table").first).to_contain_text("Hindsight rate")
    visitor.select("Reference", "Always 50%")
    visitor.go("Mistakes")
    visitor.sees("bold said 99% for T2")
    visitor.click(re.compile("Filter$"))
    visitor.select("Forecast$", "cautious")
    visitor.sees("cautious said 60% for T2")
    with visitor.running():
        visitor.page.reload()
    visitor.sees("cautious said 60% for T2")
    visitor.sees("reference: Always 50%")
    assert len(visitor.download("These mistakes", tmp_path).read_text().splitlines()) == 2
    Visitor(chromium, address + "mistakes").sees("There is nothing to show yet")


def test_a_cell_of_the_confusion_matrix_lists_its_records(visitor, write, tmp_path):
    visitor.upload(write(FIVE_RECORDS))
    visitor.go("Compare")
    count = visitor.main.locator("[class*=st-key-figure_confusion] .mark-text.role-mark text").filter(has_text="2")
    with visitor.running():
        count.click()
    visitor.sees('True class "b", predicted "a": 2 records')
    listed = visitor.download("These records", tmp_path).read_text().splitlines()[1:]
    assert [line.replace('"', "")[:2] for line in listed] == ["r3", "r5"]


def test_three_files_are_joined_and_a_question_is_answered(visitor, write):
    visitor.upload(write("id,outcome\na,died\nb,lived\nc,lived\n", "labels.csv"))
    visitor.upload(write("id,p\nb,0.2\na,0.9\n", "new.csv"), write("id,p\nc,0.1\na,0.6\nb,0.3\n", "old.csv"))
    visitor.sees("Which means YES?")
    visitor.select("Which value means YES", '"died" is YES')
    visitor.sees("new 0.0250 and old 0.1250")
    visitor.sees("2 of 3 ids are in all 3 files")
    visitor.upload(write(b"%PDF-1.4", "scan.pdf"))
    visitor.sees("scan.pdf is a PDF")
    visitor.sees("new 0.0250 and old 0.1250")


def test_clicks_lead_to_the_records(visitor):
    visitor.click("Support tickets")
    visitor.go("Reliability")
    with visitor.running():
        visitor.page.locator(".st-key-figure_diagram_0_10_width .mark-symbol.role-mark path").first.click()
    visitor.sees("logistic, 0% to 10%: ")
    visitor.go("Records")
    visitor.click("One forecast against another", role="tab")
    scatter = visitor.page.locator("[class*=st-key-figure_pair] .vega-embed")
    scatter.scroll_into_view_if_needed()
    box = scatter.bounding_box()
    with visitor.running():
        visitor.page.mouse.move(box["x"] + 80, box["y"] + 40)
        visitor.page.mouse.down()
        visitor.page.mouse.move(box["x"] + 200, box["y"] + 150, steps=3)
        visitor.page.mouse.up()
    visitor.sees("In your selection: ")
    visitor.go("Segments")
    visitor.click("Mistakes in chat")
    expect(visitor.answer).to_contain_text("mistake here: forest said")
    visitor.go("Decisions")
    visitor.click("false alarms")
    visitor.sees("False alarms: 210 records, 0 YES")


def test_markup_is_shown_as_typed_on_every_page_and_in_an_offline_report(visitor, chromium, write, tmp_path):
    rows = "".join(f"t{n},{'won' if n % 2 else MARKUP},0.{n + 1},0.5,{MARKUP}\n" for n in range(8))
    visitor.upload(write(f"id,outcome,{NAME},plain,{MARKUP}\n{rows}", "*a* :smile:.csv"))
    visitor.sees("<img src=http://a.invalid/x.png>")
    visitor.click("Score it")  # "won" is proposed as YES
    for page in PAGES:
        visitor.go(page)
        expect(visitor.page.locator("[data-testid=stApp] img")).to_have_count(0)
    visitor.go("Mistakes")
    visitor.sees(f"{NAME} said 20% for t1")
    visitor.sees(MARKUP)

    context = chromium.new_context(offline=True)
    page, requests = context.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    visitor.page.get_by_role("button", name="Report, save or share").click()
    with visitor.running():
        visitor.page.get_by_text("Records in the report").click()
    page.goto((path := visitor.download(re.compile("Report$"), tmp_path)).as_uri())
    expect(page.get_by_role("cell", name=MARKUP, exact=True).first).to_be_visible()
    expect(page.locator("svg text", has_text="<b>![](").first).to_be_visible()
    expect(page.locator("h1")).to_contain_text(NAME)
    assert (page.locator("img, script").count(), requests) == (0, [path.as_uri()])


def test_save_and_reopen(visitor, chromium, address, tmp_path):
    visitor.click("Market contracts")
    saved, other = visitor.hand_on("Save evaluation", tmp_path), Visitor(chromium, address)
    other.upload(saved)
    expect(other.answer).to_have_text(visitor.answer.inner_text())
    other.sees("549 of 600 records scored")


def test_predictit_from_upload_to_ledger(visitor, tmp_path):
    visitor.upload(real("predictit_vs_538_2018.csv"))
    visitor.click("Score it")
    visitor.go("Ledger")
    visitor.sees("17,500 rows were read, and make 111 records")
    assert briers(evaluate(visitor.download(re.compile("Ledger$"), tmp_path))) == approx(
        {"market": 0.09224865, "model": 0.09558822}
    )


def test_files_on_the_command_line_are_at_the_printed_address_only(chromium):
    with serving(DATA / "two-classifiers/two-classifiers.csv", "--reference", "50%") as (address, _):
        Visitor(chromium, address.replace("/?", "/compare?")).sees("cautious has skill +0.470")
        Visitor(chromium, address.split("?")[0]).sees("How good are your probability forecasts")


def test_a_new_constants_bar_lands_in_order(visitor):
    visitor.click("Support tickets")
    visitor.go("Compare")
    labels = visitor.main.locator(".st-key-figure_leaderboard .role-axis-label text").filter(has_text="Always")
    expect(labels).to_have_count(2)
    visitor.select("More constant baselines", "25%")
    expect(labels).to_have_count(3)
    top_down = sorted(labels.all(), key=lambda label: label.bounding_box()["y"])
    assert [label.text_content() for label in top_down] == ["Always 25%", "Always 50%", "Always 0%"]  # 26% are YES


def test_the_forecasts_to_draw_hold_across_pages(visitor, write):
    frame = simulated(np.random.default_rng(0), count=60)[["outcome", "a"]]
    frame = frame.assign(**{f"m{number}": (frame.a * 0.9**number).round(3) for number in range(1, 10)})
    visitor.upload(write(frame.to_csv(index=False)))
    visitor.go("Reliability")
    visitor.select("Forecasts to draw", "m9")
    for page in ("Records", "Reliability"):
        visitor.go(page)
        expect(visitor.main.locator(".st-key-drawn [data-tag]")).to_have_count(5)


def test_on_a_phone_an_example_opens_at_its_answer_and_a_finger_selects(chromium, address):
    phone = Visitor(chromium, address, width=390, height=700, has_touch=True, is_mobile=True)
    phone.click("Support tickets")
    expect(phone.answer).to_be_in_viewport()
    with phone.running():
        phone.page.goto(phone.page.url.replace("/?", "/records?"))
    phone.click("One forecast against another", role="tab")
    scatter = phone.page.locator("[class*=st-key-figure_pair] .vega-embed svg")
    scatter.scroll_into_view_if_needed()
    box = scatter.bounding_box()
    finger = phone.context.new_cdp_session(phone.page)
    path = [{"x": box["x"] + 70 + 20 * step, "y": box["y"] + 30 + 20 * step} for step in range(9)]
    with phone.running():
        finger.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": path[:1]})
        for point in path[1:]:
            finger.send("Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [point]})
        finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    phone.sees(re.compile(r"In your selection: \d{3} records"))
    phone.context.close()
