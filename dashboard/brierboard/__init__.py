"""How good are your probability forecasts, really? The names in `__all__` are the whole public interface."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from brierboard.version import __version__

if TYPE_CHECKING:
    from brierboard.api import Evaluation, evaluate
    from brierboard.calibrator import Calibrator
    from brierboard.comparing import compare
    from brierboard.errors import InputError
    from brierboard.plan import Plan
    from brierboard.scoring.brier import brier
    from brierboard.summary import Summary, summarise
    from brierboard.tournament import standings

__all__ = [
    "Calibrator", "Evaluation", "InputError", "Plan", "Summary", "__version__", "brier", "compare", "evaluate",
    "standings", "summarise",
]  # fmt: skip
_MODULES = {
    "Calibrator": "calibrator",
    "compare": "comparing",
    "Evaluation": "api",
    "evaluate": "api",
    "InputError": "errors",
    "Plan": "plan",
    "brier": "scoring.brier",
    "standings": "tournament",
    "Summary": "summary",
    "summarise": "summary",
}


def __getattr__(name: str) -> Any:
    """Import a name on first use, so that the command line is ready for Ctrl-C before the slow imports start."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *_MODULES]
