import gc
import os

import pytest
from hypothesis import settings

# Two workers fill two cores, and OpenBLAS's idle threads would spin beside them.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# The same examples on every run and every machine, however slow it is.
settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=40)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="run the slow tests too")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--all"):
        return
    slow = {item for item in items if item.get_closest_marker("slow") or "chromium" in item.fixturenames}
    config.hook.pytest_deselected(items=list(slow))
    items[:] = [item for item in items if item not in slow]


def pytest_collection_finish():
    gc.freeze()  # the libraries' objects live to the end, so no collection need walk them


@pytest.fixture(scope="session", autouse=True)
def own_home(tmp_path_factory):
    """No test reaches the store of whoever runs it."""
    os.environ["BRIERBOARD_HOME"] = str(tmp_path_factory.mktemp("home"))


@pytest.fixture
def write(tmp_path):
    """Writes a file with exactly these bytes or this text, and gives its path."""

    def write(content, name="file.csv"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture(params=range(5))
def rng(request):
    import numpy as np  # after the setting above

    return np.random.default_rng(request.param)


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import sync_playwright

    from browser import CHROMIUM

    if not CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])


@pytest.fixture(scope="module")
def address():
    from browser import serving

    with serving() as (address, _):
        yield address.partition("?")[0]  # without the key, each browser is an owner of its own


@pytest.fixture
def visitor(chromium, address):
    """A browser at an empty workspace. It must reach no other host, and meet no script error."""
    from browser import Visitor

    visitor = Visitor(chromium, address)
    yield visitor
    visitor.context.close()
    assert (visitor.outside, visitor.script_errors) == ([], [])
