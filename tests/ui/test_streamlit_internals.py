"""These fail when a new Streamlit moves what we reach into."""

import ast
import inspect
from types import SimpleNamespace

from streamlit import net_util
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import ScriptRunContext
from streamlit.runtime.uploaded_file_manager import UploadedFileRec
from streamlit.web.server import server_util

from brierboard.ui import streamlit_internals
from support import ROOT


def test_an_uploads_bytes_are_forgotten(monkeypatch):
    assert {"uploaded_file_mgr", "session_id"} <= set(inspect.signature(ScriptRunContext).parameters)
    store = MemoryUploadedFileManager("/upload")
    records = [UploadedFileRec(name, f"{name}.csv", "text/csv", b"y,p") for name in ("taken", "other")]
    for record in records:
        store.add_file("visitor", record)
    context = SimpleNamespace(uploaded_file_mgr=store, session_id="visitor")
    monkeypatch.setattr(streamlit_internals, "get_script_run_ctx", lambda: context)
    streamlit_internals.forget_uploads([records[0]])
    assert store.get_files("visitor", ["taken", "other"]) == records[1:]


def test_the_address_lookups_that_streamlit_calls_are_the_ones_turned_off(monkeypatch):
    check = inspect.getsource(server_util.is_url_from_allowed_origins)
    for name in ("get_external_ip", "get_internal_ip"):
        assert f"net_util.{name}" in check
        monkeypatch.setattr(net_util, name, lambda: "looked up")
    streamlit_internals.turn_off_address_lookup()
    assert (net_util.get_external_ip(), net_util.get_internal_ip()) == (None, None)


def imported_names(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_no_other_file_imports_from_inside_streamlit():
    sources = [ROOT / "streamlit_app.py", *ROOT.glob("pages/*.py"), *ROOT.glob("dashboard/**/*.py")]
    reaching_in = {path.name for path in sources for name in imported_names(path) if name.startswith("streamlit.")}
    assert reaching_in == {"streamlit_internals.py"}
