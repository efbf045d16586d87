"""How good are your probability forecasts, really? The names in `__all__` are the whole public interface."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from brierboard.version import __version__

if TYPE_CHECKING:
    from brierboard.api.comparing import compare
    from brierboard.api.evaluation import Evaluation, evaluate
    from brierboard.api.summary import Summary, summarise
    from brierboard.api.tournament import standings
    from brierboard.calibrator import Calibrator
    from brierboard.errors import InputError
    from brierboard.plan import Plan
    from brierboard.scoring.brier import brier

__all__ = [
    "Calibrator", "Evaluation", "InputError", "Plan", "Summary", "__version__", "brier", "compare", "evaluate",
    "standings", "summarise",
]  # fmt: skip
_MODULES = {
    "Calibrator": "calibrator",
    "compare": "api.comparing",
    "Evaluation": "api.evaluation",
    "evaluate": "api.evaluation",
    "InputError": "errors",
    "Plan": "plan",
    "brier": "scoring.brier",
    "standings": "api.tournament",
    "Summary": "api.summary",
    "summarise": "api.summary",
}


def __getattr__(name: str) -> Any:
    """Import a name on first use, so that the command line is ready for Ctrl-C before the slow imports start."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *_MODULES]
