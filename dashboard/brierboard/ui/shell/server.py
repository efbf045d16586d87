"""Starting the dashboard from the command line.

The user's own Streamlit settings files are meant for their other apps, and are not read. A STREAMLIT_* environment
variable is taken as a request.
"""

import os
import socket
import threading
import time
import webbrowser
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from brierboard.errors import InputError
from brierboard.plan import Plan
from brierboard.reading.source_file import SourceFile
from brierboard.ui.shell.owners import KEEP_NOTHING, KEY, library
from brierboard.workspace.attempt import Work
from brierboard.workspace.library import Opened
from brierboard.workspace.places import ROOT
from brierboard.workspace.store import LOCAL

_LOOPBACK = "127.0.0.1"
_USUAL_PORTS = range(8501, 8601)
_LOOPBACK_WITHIN = {"0.0.0.0": _LOOPBACK, "::": "::1"}  # a browser can't go to "every interface"


class Site(NamedTuple):
    """Where the dashboard answers. The address holds the key."""

    address: str
    port: int


def serve_files(
    files: Sequence[SourceFile], choices: Plan, *, port: int | None, open_browser: bool, keep_nothing: bool
) -> None:
    """Serve the dashboard, with any files as a new evaluation, and print its address."""
    if keep_nothing:
        os.environ[KEEP_NOTHING] = "1"
    library()
    opening = f"&w={open_evaluation(files, choices)}" if files or choices != Plan() else ""

    def announce(site: Site) -> None:
        print(f"Brierboard is at {site.address}{opening}\nPress Ctrl+C to stop it.", flush=True)
        if open_browser:
            webbrowser.open(site.address + opening)

    serve(port, announce)


def serve(port: int | None, when_ready: Callable[[Site], None]) -> None:
    """Serve the dashboard until it is stopped. `when_ready` runs in a thread of its own, once the server answers."""
    from brierboard.ui.streamlit_internals import run_server

    interface = _asked_for("ADDRESS") or _LOOPBACK
    host = _LOOPBACK_WITHIN.get(interface, interface)
    port = _free_port(interface, port or _port_asked_for())
    site = Site(f"{_address(host, port)}?key={KEY}", port)
    allowed_hosts = _asked_for("ALLOWED_HOSTS").split() or ["localhost", _LOOPBACK]
    flags = [
        f"--server.port={port}",
        *(f"--server.allowedHosts={name}" for name in dict.fromkeys([*allowed_hosts, host])),
        "--server.headless=true",
        "--logger.hideWelcomeMessage=true",
        "--logger.level=warning",
    ]
    threading.Thread(target=_once_listening, args=(host, site, when_ready), daemon=True).start()
    run_server(ROOT / "streamlit_app.py", flags)


def _asked_for(setting: str) -> str:
    """One of Streamlit's server settings, as the environment gives it. It is empty if it is not set."""
    return os.environ.get(f"STREAMLIT_SERVER_{setting}", "").strip()


def _port_asked_for() -> int | None:
    asked = _asked_for("PORT")
    if not asked:
        return None
    if not asked.isdecimal() or int(asked) > 65_535:
        raise InputError(
            f'STREAMLIT_SERVER_PORT is "{asked}", which is no port. Unset it, or choose one.', choices=["port"]
        )
    return int(asked)


def _address(host: str, port: int) -> str:
    """Where a browser on this machine finds the dashboard."""
    scheme = "https" if _asked_for("SSL_CERT_FILE") else "http"
    name = f"[{host}]" if ":" in host else host
    folder = _asked_for("BASE_URL_PATH").strip("/")
    return f"{scheme}://{name}:{port}/{folder}".rstrip("/") + "/"


def _free_port(interface: str, wanted: int | None) -> int:
    """The port that is wanted, or else the first free one of the usual ports."""
    if not _can_listen(interface, 0):
        raise InputError(f"This machine has no address {interface}. Correct STREAMLIT_SERVER_ADDRESS, or unset it.")
    candidates = [wanted] if wanted else _USUAL_PORTS
    for port in candidates:
        if _can_listen(interface, port):
            return port
    raise InputError(f"Port {candidates[0]} can't be used: it is taken, or reserved. Choose another.", choices=["port"])


def _can_listen(interface: str, port: int) -> bool:
    family = socket.AF_INET6 if ":" in interface else socket.AF_INET
    try:
        socket.create_server((interface, port), family=family).close()
    except OSError:
        return False
    return True


def open_evaluation(files: Sequence[SourceFile], choices: Plan) -> str:
    """The id of a new evaluation for the person at this machine. It has copies of the files, which may change."""
    held = tuple(SourceFile(file.name, file.read()) for file in files)
    opened = Opened(as_given={(file.name, file.sha256) for file in held if _share_a_folder(files)})
    store = library().stores[-1]
    if not store.has_room(held):
        raise InputError(f"The kept files may take {store.quota / 1e9:g} GB. First delete an evaluation under Recent.")
    library().write(opened, LOCAL, Work(held, choices))
    return opened.id


def _share_a_folder(files: Sequence[SourceFile]) -> bool:
    """Whether one folder on disk holds all of these files, under the names that they go by."""
    paths = [file.content for file in files if isinstance(file.content, Path) and file.content.name == file.name]
    return len(paths) == len(files) and len({path.parent for path in paths}) == 1


def _once_listening(host: str, site: Site, when_ready: Callable[[Site], None]) -> None:
    while not _answers((host, site.port)):
        time.sleep(0.1)
    when_ready(site)


def _answers(listener: tuple[str, int]) -> bool:
    try:
        socket.create_connection(listener).close()
    except OSError:
        return False
    return True
