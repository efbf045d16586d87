"""An analysis of classes seen as YES and NO, for what needs one probability a record: reliability and thresholds."""

from dataclasses import replace

from brierboard.common.baseline_names import EQUAL, TRAINING, baseline_name
from brierboard.common.caching import memo
from brierboard.dataset.binary_views import against_the_rest, top_choice, training_against_the_rest
from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.in_memory.results import LedgerResults, require_records
from brierboard.evaluation.results import Results
from brierboard.ledger.build import build_ledger
from brierboard.plan import CRITERIA, Plan


@memo(4)
def binary_view(analysis: Analysis, yes: tuple[str, ...]) -> Analysis:
    """These classes against the rest or, with none, the top choice: just what `--yes` or `--top-choice` gives.

    An analysis that has no classes is its own view. The criteria are about the classes, and are left behind.
    """
    results = analysis.results
    if results.data.kind != "classes":
        return analysis
    changes = view_choices(results, yes)
    return Analysis(
        _view(require_records(results), yes),
        analysis.plan.changed(**changes),
        analysis.choices.changed(**changes),
        analysis.files,
    )


def view_choices(results: Results, yes: tuple[str, ...]) -> dict[str, object]:
    """The changes to the plan that give a view, with those of its rules dropped that the view can't have."""
    changes: dict[str, object] = {"yes": yes} if yes else {"top_choice": True, "train": None, "missing": None}
    changes |= dict.fromkeys(CRITERIA)
    reference = results.lineup.reference
    if reference in results.lineup.baselines:
        kept = baseline_name(str(reference))
        if kept == EQUAL and results.data.shares_classes:
            changes["reference"] = f"{max(len(yes), 1) / len(results.data.classes):.12g}"
        elif kept == EQUAL or (kept == TRAINING and not (yes and results.data.training)):
            changes |= {"reference": None, "missing": None}
    return changes


@memo(4)
def _view(results: LedgerResults, yes: tuple[str, ...]) -> Results:
    ledger = results.ledger
    plan: Plan = ledger.plan.changed(**view_choices(results, yes))
    dataset = against_the_rest(ledger.dataset, yes) if yes else top_choice(ledger.dataset)
    training = training_against_the_rest(ledger.training, yes) if ledger.training and yes else None
    return LedgerResults.of(build_ledger(replace(dataset, notes=()), plan, training))
