"""A quick start. At a million records, importing everything would take as long as the work itself."""

import atexit
import gc
import os
import sys
import threading
from contextlib import suppress
from importlib import import_module
from importlib.util import LazyLoader, find_spec, module_from_spec

_OBJECTS_BETWEEN_COLLECTIONS = 100_000
_SECONDS_TO_WAIT = 0.00003
# SciPy imports these on its way to the functions that we use, which need none of them.
_NEVER_USED = ("numpy.f2py", "numpy.testing", "numpy.polynomial", "scipy.spatial")


def tune_the_process() -> None:
    """Settings that suit a program, and that a library must not force on its caller."""
    # Nearly every object made is a library's and lives to the end, so collections would only walk them in vain.
    gc.disable()  # `import_meanwhile` turns it on again
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    # Our matrices are small, and OpenBLAS's idle threads spin while the imports go on.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Pydantic would search every installed package for plugins, which get to see what it validates.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    if sys.platform == "linux":  # Arrow's own allocator holds on to the text that its threads read, once we free it
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")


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


def import_meanwhile(*modules: str) -> None:
    """Import on another thread what will be needed soon. Arrow reads the files without the interpreter lock."""
    for name in _NEVER_USED:
        put_off(name)

    def load() -> None:
        with suppress(Exception):  # the real use reports it
            for module in modules:
                import_module(module)
        sys.setswitchinterval(usual_wait)
        if not gc.isenabled():
            gc.freeze()  # or the first collection would walk all that was imported
            gc.enable()

    # After each of its many calls into Arrow, the reading would otherwise wait 5 ms to get the lock back.
    usual_wait = sys.getswitchinterval()
    sys.setswitchinterval(_SECONDS_TO_WAIT)
    threading.Thread(target=load).start()


def put_off(name: str) -> None:
    """Have a submodule load only when something in it is asked for."""
    if name in sys.modules or (spec := find_spec(name)) is None or spec.loader is None:
        return
    spec.loader = LazyLoader(spec.loader)
    module = sys.modules[name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    package, _, child = name.rpartition(".")
    setattr(sys.modules[package], child, module)
