"""The choices that apply to every page."""

from brierboard.loading.inputs import gather
from brierboard.ui.frame import page_file
from headless import open_app, text_of
from support import CASES


def test_the_sidebar_applies_to_every_page():
    app, _ = open_app(*gather([CASES / "history.csv"], None, {}))
    app.selectbox("reference").select("Always 50%").run()
    app.selectbox("filter_column").select("category").run()
    app.multiselect("values_category").select("sport").run()
    text = text_of(app.switch_page(str(page_file("compare"))).run())
    assert "model 0.0650" in text
    assert "skill +0.740" in text
    assert "2 records, 0 YES" in text
    app.button("filter_0").click().run()
    assert "6 records, 3 YES" in text_of(app)
