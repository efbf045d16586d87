"""Starting the dashboard from the command line."""

import socket
import threading
import time
import webbrowser
from collections.abc import Sequence

from brierboard.errors import InputError
from brierboard.plan import Plan
from brierboard.reading.source_file import SourceFile
from brierboard.ui.places import ROOT
from brierboard.ui.store import STORE
from brierboard.ui.workspace import Work

_HOST, _USUAL_PORTS = "127.0.0.1", range(8501, 8601)


def serve(files: Sequence[SourceFile], choices: Plan, *, port: int | None, open_browser: bool) -> None:
    from brierboard.ui.streamlit_internals import run_server

    if (free := next(filter(_is_free, [port] if port else _USUAL_PORTS), None)) is None:
        raise InputError(
            f"Port {port or _USUAL_PORTS[0]} can't be used: it is taken, or reserved. Choose another (--port)."
        )
    address = f"http://{_HOST}:{free}/"
    if files or choices != Plan():
        held = tuple(SourceFile(file.name, file.read()) for file in files)  # the files on disk may change
        address += f"?w={STORE.create(Work(held, choices))}"
    threading.Thread(target=_announce, args=(address, free, open_browser), daemon=True).start()
    settings = [f"--server.port={free}", "--server.headless=true", "--logger.hideWelcomeMessage=true"]
    run_server(ROOT / "streamlit_app.py", [*settings, "--logger.level=warning"])


def _is_free(port: int) -> bool:
    try:
        socket.create_server((_HOST, port)).close()
    except OSError:
        return False
    return True


def _announce(address: str, port: int, open_browser: bool) -> None:
    while True:
        with socket.socket() as probe:
            if probe.connect_ex((_HOST, port)) == 0:
                break
        time.sleep(0.1)
    print(f"Brierboard is at {address}\nPress Ctrl+C to stop it.", flush=True)
    if open_browser:
        webbrowser.open(address)
