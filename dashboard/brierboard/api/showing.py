"""`Evaluation.show`: one dashboard in a child process, which ends when this process closes its pipe."""

import atexit
import json
import os
import subprocess
import sys
import webbrowser
from pathlib import Path

from brierboard.errors import InputError

_servers: dict[int | None, subprocess.Popen[bytes]] = {}


def show(saved: bytes, *, port: int | None, open_browser: bool) -> str:
    """Hand a saved evaluation to the dashboard, and return its address."""
    server = _server(port)
    assert server.stdin and server.stdout
    try:
        server.stdin.write(b"%d\n%b" % (len(saved), saved))
        server.stdin.flush()
    except BrokenPipeError:
        pass  # its reply says why
    reply = json.loads(server.stdout.readline() or "{}")
    if "address" not in reply:
        server.wait()
        raise InputError(reply.get("error", "The dashboard did not start. Run `brierboard` to see why."))
    _servers[reply["port"]] = server
    if open_browser:
        webbrowser.open(reply["address"])
    return str(reply["address"])


def _server(port: int | None) -> subprocess.Popen[bytes]:
    for wanted, running in _servers.items():
        if port in (None, wanted) and running.poll() is None:
            return running
    paths = os.pathsep.join(filter(None, [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")]))
    server = subprocess.Popen(
        [sys.executable, "-P", "-m", "brierboard.ui.shell.notebook", str(port or 0)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": paths},
        start_new_session=True,  # interrupting a notebook's cell must not stop it
    )
    atexit.register(server.communicate)
    return server
