"""The result of an acceptance check, as a sentence and a table."""

from brierboard.codes import FINDINGS
from brierboard.common.text import counted, quoted_list, score_text
from brierboard.evaluation.acceptance import Check, Criterion
from brierboard.evaluation.results import Results
from brierboard.views import sentences
from brierboard.views.sheet import Sheet
from brierboard.views.wording import wording

CRITERION_WORDS = {
    "max-brier": "Brier score at most",
    "min-skill": "Skill at least",
    "min-events": "YES records at least",
    "min-precision": "Precision at least",
    "min-recall": "Recall at least",
    "max-flagged": "Flagged at most",
    "beats": "Better than",
    "not-worse-than": "Not worse than",
    "not-getting-worse": "Not getting worse",
    "min-coverage": "Share scored at least",
    "no-leak": "Signs of a leak at most",
}


def criterion_words(results: Results, name: str) -> str:
    """A criterion's name in words, with the range of a Brier score that runs to 2."""
    return CRITERION_WORDS[name].replace("Brier score", wording(results).brier)


def check_headline(result: Check) -> str:
    """Whether the candidate passed, in a sentence."""
    count = len(result.criteria)
    if failed := [_demand(result.results, each) for each in result.criteria if not each.passed]:
        share = f"{len(failed)} of {counted(count, 'criterion', 'criteria')}"
        return f"Failed: {result.candidate} misses {share}: {quoted_list(failed, len(failed))}."
    return f"Passed: {result.candidate} meets {'its criterion' if count == 1 else 'every criterion'}."


def _demand(results: Results, each: Criterion) -> str:
    """What a criterion asks for, such as "Skill at least 0.2"."""
    if each.name == "no-leak":
        return "No sign of a leak"
    limit = "" if each.name == "not-getting-worse" else _criterion_limit(each)
    return f"{criterion_words(results, each.name)} {each.rival or limit}".strip()


def check_table(result: Check) -> Sheet:
    """Each criterion, with its limit and the candidate's figure."""
    rows = result.criteria
    results = result.results
    notes = [_criterion_note(results, each) for each in rows]
    return Sheet.of(
        {
            "Result": ["Passed" if each.passed else "FAILED" for each in rows],
            "Criterion": [f"{criterion_words(results, each.name)} {each.rival or ''}".strip() for each in rows],
            "Limit": [_criterion_limit(each) for each in rows],
            "Figure": [_criterion_figure(each) for each in rows],
            "Note": notes if any(notes) else None,
        }
    )


def _criterion_limit(each: Criterion) -> str:
    """A limit as it was typed. That of a decline is worked out from the records, so it is rounded as its figure is."""
    if each.name != "not-getting-worse":
        return f"{each.limit:.10g}"
    return score_text(None if each.value is None else each.limit)


def _criterion_figure(each: Criterion) -> str:
    """The candidate's figure, with more digits where rounding would make a failure look like the limit."""
    if each.name in ("min-events", "no-leak"):
        return f"{each.value:,}"
    hides_the_gap = each.value is not None and not each.passed and score_text(each.value) == score_text(each.limit)
    return f"{each.value:.12g}" if hides_the_gap else score_text(each.value)


def _criterion_note(results: Results, each: Criterion) -> str:
    if each.name == "not-getting-worse":
        return _steadiness_note(each)
    if each.leaks:
        first, *others = dict.fromkeys(FINDINGS[leak.code] for leak in each.leaks)
        return f"{first}, and {len(others)} more." if others else f"{first}."
    if each.name == "min-coverage" and not each.passed:
        return f"{results.counts.scored:,} of {counted(results.counts.total, 'record')} scored."
    if each.comparison is None:
        return "An undefined figure never passes." if each.value is None else ""
    if each.comparison.verdict == "too-little-evidence":
        return f"Too little evidence: {sentences.shortage(results, each.comparison)}."
    return f"{sentences.verdict_words(each.comparison)}. {wording(results).upper_end}"


def _steadiness_note(each: Criterion) -> str:
    undated = f"{counted(each.undated, 'record has', 'records have')} no time. " if each.undated else ""
    if each.value is not None:
        return f"{undated}The figure is the recent rise in excess error."
    if undated:
        return f"{undated}It can't be told, so it fails."
    return "Too little evidence: early and late each need 10 records or groups."
