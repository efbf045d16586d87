"""How good are your probability forecasts, really? These five names are the whole public interface."""

from brierboard.api import Evaluation, evaluate
from brierboard.errors import InputError
from brierboard.plan import Plan
from brierboard.scoring.brier import brier
from brierboard.version import __version__

__all__ = ["Evaluation", "InputError", "Plan", "__version__", "brier", "evaluate"]
