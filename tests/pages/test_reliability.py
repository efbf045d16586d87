"""The Reliability page, without a browser."""

import numpy as np

from brierboard.loading.inputs import gather
from brierboard.ui.shell.frame import page_file
from headless import open_app, text_of
from support import simulated


def on_reliability(frame, **choices):
    app, space = open_app(*gather([frame], None, choices))
    return app.switch_page(str(page_file("reliability"))).run(), space


def test_weights_and_groups_get_a_band_and_the_basis_is_said_once():
    app, space = on_reliability(
        simulated(np.random.default_rng(0)).assign(site=np.arange(400) % 80), weight="weight", group="site"
    )
    space.view["side_by_side"] = True
    text = text_of(app.run())
    assert "with a 95% band at each point" in text
    assert "ROC curves" in text
    assert text.count("weighted by weight ·") == 1


def test_the_table_splits_by_a_subgroup_and_shows_its_other_columns_on_request():
    app, _ = on_reliability(simulated(np.random.default_rng(0)).drop(columns="weight"))
    app.selectbox(key="validation_by").set_value("kind").run()
    assert set(app.dataframe[0].value.Subgroup) == {"All records", "kind: x", "kind: y", "kind: z"}
    assert "YES" not in app.dataframe[0].proto.column_order
    next(button for button in app.button if button.label == "Show all 9 columns").click().run()
    assert "YES" in app.dataframe[0].proto.column_order
