"""What the server does once, before its first visitor, so that no page has to wait for it."""

import gc
from importlib import import_module

_NEEDED_BY_MOST_PAGES = (
    "brierboard.ui.shell.frame",
    "brierboard.views.charts.catalogue",
    "scipy.special",
    "scipy.optimize",
)


def warm_up() -> None:
    for module in _NEEDED_BY_MOST_PAGES:
        import_module(module)
    # Streamlit collects garbage after every run. Walking the libraries' objects would add a fifth of a second to each.
    gc.freeze()
