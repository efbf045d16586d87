"""Every choice that changes a number. Flags and `plan.toml` derive from it. Start at `sections.py`."""

from brierboard.plan.model import Plan, section_of
from brierboard.plan.sections import Criteria, Decisions, ReadingChoices, Rules, Source
from brierboard.plan.values import horizon_seconds, parse_share

__all__ = [
    "CRITERIA", "FILE_KEYS", "Criteria", "Decisions", "Plan", "ReadingChoices", "Rules", "Source", "horizon_seconds",
    "parse_share", "section_of",
]  # fmt: skip

# The choices that can be made for all files at once, or for each under `sources`.
FILE_KEYS = tuple(name for name in Source.model_fields if name in Plan.model_fields)
CRITERIA = tuple(name for name in Criteria.model_fields if name not in ("candidate", "margin"))
