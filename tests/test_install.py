"""A wheel, unpacked outside the checkout, has all that the dashboard needs and nothing of a user's."""

import shutil
import subprocess
import sys
import zipfile

import pytest

from browser import Visitor, serving
from support import ROOT

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    source, target = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("site")
    shutil.copytree(ROOT, source, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".git", ".venv", "*cache*"))
    (source / "data" / "private.csv").write_text("outcome,p\n1,0.5\n")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel"], cwd=source, check=True)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        wheel.extractall(target)
    return target


def test_a_users_own_file_does_not_ship(installed):
    shipped = {path.name for path in installed.rglob("*")}
    assert {"tickets.csv", "report.html", "config.toml"} <= shipped
    assert "private.csv" not in shipped


def test_it_runs_with_its_theme_and_examples(installed, chromium):
    with serving(folder=installed) as (address, _):
        visitor = Visitor(chromium, address, scheme="dark")
        visitor.click("Two classifiers")
        visitor.sees("cautious 0.1325")
        background = visitor.page.get_by_test_id("stApp").evaluate("app => getComputedStyle(app).backgroundColor")
        assert (background, visitor.outside) == ("rgb(18, 22, 28)", [])


def test_a_page_from_another_site_is_turned_away_without_asking_the_internet():
    check = (
        "import socket, streamlit_app; from streamlit.web.server import server_util; "
        "socket.socket = socket.getaddrinfo = lambda *_, **__: exit('opened a socket'); "
        "print(server_util.is_url_from_allowed_origins('http://elsewhere.invalid'))"
    )
    result = subprocess.run([sys.executable, "-c", check], cwd=ROOT, capture_output=True, text=True, check=False)
    assert result.stdout == "False\n", result.stderr
