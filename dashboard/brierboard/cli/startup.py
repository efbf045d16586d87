"""A quick start. At a million records, importing everything would take as long as the work itself."""

import atexit
import gc
import os
import sys
import threading
from contextlib import suppress
from importlib import import_module

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def tune_the_process() -> None:
    """Settings that suit a program, and that a library must not force on its caller."""
    # Nearly every object made is a library's and lives to the end, so collections would only walk them in vain.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    # Our matrices are small, and OpenBLAS's idle threads spin while the imports go on.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def start_arrow_without_pandas() -> None:
    """Arrow imports pandas at its first array, only to ask whether it was given a Series.

    It asks once, so pandas is hidden for that moment. Arrow still imports it for `to_pandas`.
    """
    if "pandas" in sys.modules:
        return
    import pyarrow as pa

    finder = _NoPandas()
    sys.meta_path.insert(0, finder)
    try:
        pa.array([])
    finally:
        sys.meta_path.remove(finder)


class _NoPandas:
    """An import finder for which pandas is not installed."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def import_the_solvers_meanwhile() -> None:
    """SciPy loads these on first use. Arrow reads the files without the interpreter lock, so there is time now."""

    def load() -> None:
        with suppress(Exception):  # the real use reports it
            import_module("scipy.optimize")

    threading.Thread(target=load).start()
