"""Which forecast is the new one and which the old, where nobody said."""

from brierboard.common.text import find_name, words
from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.by_record.changes import Release

_NEW_WORDS = {"new", "candidate", "challenger", "after"}
_OLD_WORDS = {"old", "baseline", "champion", "current", "production", "prod", "before"}


def planned_release(analysis: Analysis) -> Release | None:
    """The plan's candidate against a forecast that the plan compares it with, or else the two that there are."""
    forecasts = analysis.results.lineup.forecasts
    if len(forecasts) == 2 or (analysis.plan.candidate and _rivals(analysis, _candidate(analysis))):
        return likely_release(analysis)
    return None


def likely_release(analysis: Analysis) -> Release:
    """Going by the plan, then by the names, and then by the files' order. It takes two forecasts or more."""
    forecasts = analysis.results.lineup.forecasts
    new = _candidate(analysis)
    others = [name for name in forecasts if name != new]
    not_new = [name for name in others if not _NEW_WORDS & set(words(name))]
    old = (_rivals(analysis, new) or _named(others, _OLD_WORDS) or not_new or others)[0]
    others = [name for name in forecasts if name != old]
    return Release(new or (_named(others, _NEW_WORDS) or others)[-1], old)


def _candidate(analysis: Analysis) -> str | None:
    wanted = analysis.plan.candidate
    return find_name(wanted, analysis.results.lineup.forecasts) if wanted else None


def _rivals(analysis: Analysis, new: str | None) -> list[str]:
    """The other forecasts that the criteria or the reference name."""
    plan = analysis.plan
    lineup = analysis.results.lineup
    named = filter(None, [*plan.not_worse_than, *plan.beats, lineup.reference])
    return [found for name in named if (found := find_name(name, lineup.forecasts)) and found != new]


def _named(names: list[str], telling: set[str]) -> list[str]:
    return [name for name in names if telling & set(words(name))]
