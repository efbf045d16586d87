"""Starting the dashboard, and driving it in Chromium. The benchmarks use this too."""

import contextlib
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

ROOT = Path(__file__).resolve().parent.parent
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PAGES = ["Compare", "Reliability", "Records", "Mistakes", "Segments", "Decisions", "Ledger"]
expect.set_options(timeout=60_000)


@contextlib.contextmanager
def serving(
    *arguments,
    command=(sys.executable, "-m", "brierboard"),
    folder=ROOT / "dashboard",
    port=None,
    variables=None,
    **options,
):
    """Yields the address that the server prints, and its process."""
    if port is None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
    words = [*command, "app", *map(str, arguments), "--port", str(port), "--no-browser"]
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    home = tempfile.TemporaryDirectory()
    environment |= {"BRIERBOARD_HOME": home.name, **(variables or {})}
    with (
        home,
        subprocess.Popen(words, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True, **options) as process,
    ):
        try:
            yield re.search(r"http://\S+", process.stdout.readline())[0], process
        finally:
            process.kill()


class Visitor:
    """One browser with its own cookies, which counts finished runs and notes every request to another host."""

    def __init__(self, browser, address, width=1366, height=900, scheme="light", **options):
        self.context = browser.new_context(viewport={"width": width, "height": height}, color_scheme=scheme, **options)
        self.page = self.context.new_page()
        self.page.set_default_timeout(30_000)
        self.runs = self.received = 0
        self.outside, self.script_errors = [], []
        self.page.on("websocket", lambda each: each.on("framereceived", self._frame))
        self.page.on("request", self._request)
        self.page.on("pageerror", lambda error: self.script_errors.append(error.message))
        with self.running():
            self.page.goto(address)

    def _frame(self, payload):
        self.received += len(payload)
        message = ForwardMsg.FromString(payload)
        self.runs += message.WhichOneof("type") == "script_finished" and message.script_finished == 0

    def _request(self, request):
        if urlsplit(request.url).hostname not in ("127.0.0.1", None):
            self.outside.append(request.url)

    @contextlib.contextmanager
    def running(self):
        """Wait for the run that the block sets off."""
        before = self.runs
        yield
        for _ in range(9_000):
            if self.runs > before:
                break
            self.page.wait_for_timeout(20)
        assert self.runs > before, "no run finished"
        expect(self.page.locator("[data-stale=true]")).to_have_count(0)
        assert not self.page.get_by_test_id("stException").count(), "the page raised an exception"

    def upload(self, *paths, which=0):
        with self.running():
            self.page.locator("input[type=file]").nth(which).set_input_files([str(path) for path in paths])

    def go(self, name):
        with self.running():
            self.page.get_by_test_id("stTopNavLink").filter(has_text=name).last.click()

    def click(self, name, role="button"):
        with self.running():
            self.page.get_by_role(role, name=name).first.click()

    def open(self, label):
        with self.running():
            self.page.locator("summary").filter(has_text=label).first.click()

    def select(self, label, option):
        with self.running():
            box = self.page.get_by_role("combobox", name=re.compile(label)).first
            box.click()
            box.press_sequentially(option)  # a long list holds only the options in view
            self.page.get_by_role("option", name=option, exact=True).click()
        self.page.keyboard.press("Escape")

    def pick(self, answer):
        """Select one of the answers on the column sheet."""
        with self.running():
            self.page.get_by_role("radiogroup").get_by_text(answer).first.click()

    def type(self, label, text):
        with self.running():
            field = self.page.get_by_role("textbox", name=label).first
            field.fill(text)
            field.press("Enter")

    def start_typing(self, label, text):
        """Type into a box, and stay in it."""
        self.page.get_by_role("textbox", name=label).first.fill(text)

    def download(self, name, folder, **click):
        with self.page.expect_download() as event:
            self.page.get_by_role("button", name=name).first.click(**click)
        path = folder / event.value.suggested_filename
        event.value.save_as(path)
        expect(self.page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
        return path

    def hand_on(self, name, folder, **click):
        """Download from the sidebar's menu."""
        self.page.get_by_role("button", name="Report, save or share").click()
        path = self.download(name, folder, **click)
        self.page.keyboard.press("Escape")
        return path

    @property
    def main(self):
        return self.page.get_by_test_id("stMain")

    @property
    def answer(self):
        return self.main.locator("h1").first

    def sees(self, text):
        expect(self.main).to_contain_text(text)
