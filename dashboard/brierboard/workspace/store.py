"""The server's workspaces, each under a random token. They live in memory only, bounded in size and age."""

import secrets
import threading
import time
from collections.abc import Callable

from brierboard.workspace.workspace import Work, Workspace

IDLE_SECONDS = 4 * 3600
MOST_WORKSPACES = 100
MOST_BYTES = 4 << 30
WITH_RESULTS = 10  # the rest keep their files and choices only


class Store:
    """Workspaces by token, each with the time of its last use."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._held: dict[str, tuple[Workspace, float]] = {}  # least recently used first

    def create(self, work: Work | None = None) -> str:
        """Make a workspace, and return its token."""
        token = secrets.token_urlsafe(16)
        with self._lock:
            self._held[token] = Workspace(work), self._clock()
        return token

    def get(self, token: str) -> Workspace | None:
        """The workspace, if it is still held. Only our own tokens are known, so nobody can choose one for another."""
        with self._lock:
            workspace, used = self._held.pop(token, (None, 0.0))
            if workspace is None or self._is_stale(used):
                return None
            self._held[token] = workspace, self._clock()
        return workspace

    def sweep(self) -> None:
        """Drop the workspaces that are past a limit, and free the results of all but the latest few."""
        with self._lock:
            self._drop_empty()
            resting = self._drop_loaded()
        for workspace in resting:
            workspace.forget_results()

    def _drop_empty(self) -> None:
        """Drop the oldest workspaces with no files. They count apart, so that passers-by push nobody's files out."""
        empty = [(token, used) for token, (workspace, used) in reversed(self._held.items()) if not workspace.size]
        for rank, (token, used) in enumerate(empty, 1):
            if rank > MOST_WORKSPACES or self._is_stale(used):
                del self._held[token]

    def _drop_loaded(self) -> list[Workspace]:
        """Drop the oldest workspaces with files. Returns those, and the others that should free their results."""
        loaded = [
            (token, workspace, used) for token, (workspace, used) in reversed(self._held.items()) if workspace.size
        ]
        resting = []
        bytes_kept = 0
        for rank, (token, workspace, used) in enumerate(loaded, 1):
            is_too_large = rank > 1 and bytes_kept + workspace.size > MOST_BYTES
            if is_too_large or rank > MOST_WORKSPACES or self._is_stale(used):
                del self._held[token]
                resting.append(workspace)
                continue
            bytes_kept += workspace.size
            if rank > WITH_RESULTS:
                resting.append(workspace)
        return resting

    def _is_stale(self, used: float) -> bool:
        return self._clock() - used > IDLE_SECONDS

    def sweep_forever(self) -> None:
        while True:
            time.sleep(60)
            self.sweep()


STORE = Store()
threading.Thread(target=STORE.sweep_forever, name="brierboard-sweeper", daemon=True).start()
