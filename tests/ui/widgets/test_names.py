"""Long names that differ only in the middle stay distinct on the pages."""

import html
import re

import pyarrow as pa
from streamlit.testing.v1 import AppTest

from brierboard.reading.source_file import SourceFile
from brierboard.ui.shell.frame import PAGES, page_file
from brierboard.workspace.workspace import Work, Workspace
from support import ROOT

NAMES = [f"gradient_boosting_with_all_features_depth_{depth}_trained_on_the_whole_of_last_year" for depth in (3, 8)]


def test_tables_legends_and_lists_tell_them_apart_and_each_is_shown_whole():
    rows = "".join(f"r{n},{n % 2},{0.2 + 0.6 * (n % 2):.1f},0.{n % 9 + 1}\n" for n in range(40))
    file = SourceFile("long.csv", f"id,outcome,{','.join(NAMES)}\n{rows}".encode())
    app = AppTest.from_file(str(ROOT / "dashboard/app.py"), default_timeout=120)
    app.session_state["workspace"] = Workspace(Work((file,)))
    app.run()
    shown = {"table": [], "legend": [], "list": []}
    for page in PAGES:
        app.switch_page(str(page_file(page))).run()
        assert not app.exception
        markup = " ".join(each.proto.body for each in app.main.get("html"))
        if page == "compare":
            text = html.unescape(re.sub("<[^>]*>", " ", markup))
            assert "names are short for gradient_boosting_with_all_features_" in text
        shown["legend"] += re.findall(r"</i>([^<]*)</span>", markup)
        shown["list"] += [option for widget in (*app.selectbox, *app.multiselect) for option in widget.options]
        for table in app.dataframe:
            data = table.proto.arrow_data.data or table.proto.lazy_data.initial_chunk.data
            shown["table"] += pa.ipc.open_stream(data).read_all().to_pydict().get("Forecast", [])
    for place, labels in shown.items():
        depths = {"".join(re.findall(r"\d", label)) for label in labels if label.startswith("depth")}
        assert depths == {"3", "8"}, place
