"""The server's settings, on the loopback interface only."""

import http.client
import signal
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from brierboard.errors import InputError
from brierboard.ui.shell.server import serve
from browser import ROOT, Visitor, serving

pytestmark = pytest.mark.slow

LOOSE = """
[server]
baseUrlPath = "theirs"
enableCORS = false
enableXsrfProtection = false
allowedHosts = ["*"]
enableStaticServing = true
sslCertFile = "missing.pem"
sslKeyFile = "missing.key"
[browser]
gatherUsageStats = true
[theme]
base = "missing-theme.toml"
"""
HANDSHAKE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


def status(address, path, method="GET", **headers):
    parts = urlsplit(address)
    connection = http.client.HTTPConnection(parts.hostname, parts.port)
    try:
        connection.request(method, parts.path + path, headers=headers)
        return connection.getresponse().status
    finally:
        connection.close()


def test_the_users_settings_files_change_nothing(tmp_path, chromium):
    for folder in ("home", "work"):
        (tmp_path / folder / ".streamlit").mkdir(parents=True)
        (tmp_path / folder / ".streamlit/config.toml").write_text(LOOSE)
    variables = {"HOME": str(tmp_path / "home"), "PYTHONPATH": str(ROOT / "dashboard")}
    with serving(folder=tmp_path / "work", variables=variables) as (address, _):
        visitor = Visitor(chromium, address)
        visitor.sees("How good are your probability forecasts")
        visitor.context.close()
        assert visitor.outside == []
        assert status(address, "_stcore/stream", **HANDSHAKE) == 101
        assert status(address, "_stcore/stream", **HANDSHAKE, Origin="http://elsewhere.invalid") == 403
        assert status(address, "_stcore/stream", **HANDSHAKE, Host="elsewhere.invalid") == 403
        assert status(address, "_stcore/upload_file/session/file", "PUT") == 403  # it has no XSRF token


def test_the_printed_address_follows_the_environment_and_ctrl_c_is_quiet(chromium, tmp_path):
    variables = {"STREAMLIT_SERVER_BASE_URL_PATH": "/tools/brier", "STREAMLIT_SERVER_ALLOWED_HOSTS": "board.invalid"}
    with serving(variables=variables, stderr=subprocess.PIPE, preexec_fn=hear_ctrl_c) as (address, process):
        assert "/tools/brier/?key=" in address
        assert status(address, "_stcore/stream", **HANDSHAKE, Host="board.invalid") == 101
        visitor = Visitor(chromium, address)
        visitor.click("Two classifiers")
        assert visitor.hand_on("Save evaluation", tmp_path).read_bytes().startswith(b"PK")
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate()
        visitor.context.close()
    assert errors.strip() == ""
    assert process.returncode in (130, -signal.SIGINT)


def hear_ctrl_c():
    """A test run in the background would hand down a signal that is ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def test_a_port_that_is_no_number_is_refused(monkeypatch):
    monkeypatch.setenv("STREAMLIT_SERVER_PORT", "eighty")
    with pytest.raises(InputError, match='STREAMLIT_SERVER_PORT is "eighty"'):
        serve(port=None, when_ready=print)


def test_a_variable_that_streamlit_cannot_read_is_named(monkeypatch):
    monkeypatch.setenv("STREAMLIT_SERVER_ENABLE_CORS", "perhaps")
    words = [sys.executable, "-m", "brierboard", "app", "--no-browser"]
    result = subprocess.run(words, cwd=ROOT / "dashboard", capture_output=True, text=True, check=False)
    assert result.returncode == 2
    assert "STREAMLIT_SERVER_ENABLE_CORS" in result.stderr
