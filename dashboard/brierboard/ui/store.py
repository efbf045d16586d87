"""The server's workspaces, each under a random token. They live in memory only, bounded in size and age."""

import secrets
import threading
import time
from collections.abc import Callable

from brierboard.ui.workspace import Work, Workspace

IDLE_SECONDS = 4 * 3600
MOST_WORKSPACES = 100
MOST_BYTES = 4 << 30
WITH_RESULTS = 10  # the rest keep their files and choices only


class Store:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._held: dict[str, tuple[Workspace, float]] = {}  # least recently used first

    def create(self, work: Work | None = None) -> str:
        token = secrets.token_urlsafe(16)
        with self._lock:
            self._held[token] = Workspace(work), self._clock()
        return token

    def get(self, token: str) -> Workspace | None:
        """Only tokens that we made are known, so nobody can choose another visitor's address for them."""
        with self._lock:
            workspace, used = self._held.pop(token, (None, 0.0))
            if workspace is None or self._clock() - used > IDLE_SECONDS:
                return None
            self._held[token] = workspace, self._clock()
        return workspace

    def sweep(self) -> None:
        """Empty workspaces are counted apart, so that passers-by push nobody's files out."""
        counts, size, resting = {True: 0, False: 0}, 0, []
        with self._lock:
            for token, (workspace, used) in reversed(list(self._held.items())):
                has_files = workspace.size > 0
                counts[has_files] += 1
                size += workspace.size
                too_large = has_files and counts[True] > 1 and size > MOST_BYTES
                if too_large or counts[has_files] > MOST_WORKSPACES or self._clock() - used > IDLE_SECONDS:
                    del self._held[token]
                    size -= workspace.size
                    resting.append(workspace)
                elif has_files and counts[True] > WITH_RESULTS:
                    resting.append(workspace)
        for workspace in resting:
            workspace.forget_results()

    def sweep_forever(self) -> None:
        while True:
            time.sleep(60)
            self.sweep()


STORE = Store()
threading.Thread(target=STORE.sweep_forever, name="brierboard-sweeper", daemon=True).start()
