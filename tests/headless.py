"""Driving the pages without a browser."""

import html

from streamlit.testing.v1 import AppTest

from brierboard.ui.shell.frame import PAGES, page_file
from brierboard.workspace.workspace import Work, Workspace
from support import ROOT

TABS = {
    "upload": ("rule_tab", ["Time", "Crowds", "Training and history", "Missing values"]),
    "compare": ("compare_tab", ["Every constant", "Why", "Head to head", "At the threshold"]),
    "records": ("records_tab", ["One forecast against another"]),
    "segments": ("segments_tab", ["Through time", "By horizon", "History"]),
    "decisions": ("decisions_tab", ["Recalibration", "Acceptance"]),
}
SHEET_TABS = ["Classes", "Rows", "Lines and cells"]
DRAWERS = ["sheet", "unmatched", "fragile", "bin_table", "other_thresholds", "checksums", "class_table"]
DRAWERS += ["side_by_side", "murphy", "rules"]
DRAWERS += [f"step_{status}" for status in ("scored", "void", "unresolved", "no-forecast", "no-outcome", "calibration")]


def open_app(files, plan):
    app = AppTest.from_file(str(ROOT / "dashboard/app.py"), default_timeout=120)
    space = app.session_state["workspace"] = Workspace(Work(tuple(files), plan))
    return app.run(), space


def text_of(app):
    assert [each.value for each in app.exception] == []
    return html.unescape(" ".join(each.proto.body for each in app.main.get("html")))


def tour(files, plan):
    """Each page's text, with every drawer open and every tab visited."""
    app, space = open_app(files, plan)
    space.view.update(dict.fromkeys(DRAWERS, True) | {"cell": "misses"})
    texts = {}
    for page in PAGES:
        texts[page] = text_of(app.switch_page(str(page_file(page))).run())
        key, titles = TABS.get(page, ("", []))
        for title in titles:
            space.view[key] = title
            texts[page] += text_of(app.run())
        for title in SHEET_TABS if page == "upload" else ():
            space.view["sheet_tab"] = title
            texts[page] += text_of(app.run())
        assert "<h1" in texts[page]
        assert not {"nan", "nan%", "inf"} & set(texts[page].lower().replace(".", " ").split())
    assert space.choices == plan
    return texts
