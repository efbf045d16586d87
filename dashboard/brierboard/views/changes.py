"""What a new forecast fixed and broke, in sentences and tables."""

import numpy as np

from brierboard.common.text import counted, quoted, score_text
from brierboard.evaluation.analysis import score_of
from brierboard.evaluation.by_record.changes import ChangedRecords, Release, changes, changes_by_segment
from brierboard.evaluation.in_memory.results import LedgerAnalysis
from brierboard.evaluation.results import Results
from brierboard.evaluation.sums import Split
from brierboard.views import sheet
from brierboard.views.record_lists import outcome_words
from brierboard.views.sheet import Sheet
from brierboard.views.wording import wording


def headline(analysis: LedgerAnalysis, release: Release) -> str:
    counts = changes(analysis, release)
    new = quoted(release.new)
    old = quoted(release.old)
    if not analysis.results.counts.scored:
        return f"{new} and {old} have no scored record in common."
    if not counts.fixed and not counts.broken:
        return f"{new} and {old} get the same records right."
    return f"{new} fixed {counted(counts.fixed, 'record')} that {old} got wrong, and broke {counts.broken:,}."


def detail(analysis: LedgerAnalysis, release: Release) -> str:
    """What right means here, and the scores, which can move the other way from the counts."""
    results = analysis.results
    if not results.counts.scored:
        return ""
    counts = changes(analysis, release)
    right = wording(results).right.format(threshold=analysis.plan.threshold)
    score = "ranked probability score" if results.data.ordered else "Brier score"
    return (
        f"Both were right on {counted(counts.both_right, 'record')}, and both wrong on {counts.both_wrong:,}. "
        f"Right means {right}. The {score} went from {score_text(score_of(results, release.old))} "
        f"to {score_text(score_of(results, release.new))}; lower is better."
    )


def count_sheet(analysis: LedgerAnalysis, release: Release) -> Sheet:
    counts = changes(analysis, release)
    records = np.array([counts.fixed, counts.broken, counts.both_right, counts.both_wrong])
    return Sheet.of(
        {
            "Change": ["Fixed", "Broken", "Both right", "Both wrong"],
            "Records": sheet.counts(records),
            "Share": sheet.percents(records / max(records.sum(), 1)),
        }
    )


def segment_sheet(analysis: LedgerAnalysis, release: Release, by: Split) -> Sheet:
    """A row for each segment, with those that lost the most records first."""
    found = changes_by_segment(analysis, release, by)
    net = found.fixed - found.broken
    order = np.lexsort((-found.broken, net))
    return Sheet.of(
        {
            "Segment": [found.names[position] for position in order],
            "Records": sheet.counts(found.records[order]),
            "Fixed": sheet.counts(found.fixed[order]),
            "Broken": sheet.counts(found.broken[order]),
            "Net gain": sheet.counts(net[order]),
        }
    )


def list_heading(release: Release, found: ChangedRecords, *, fixed: bool = False) -> str:
    """What `record_sheet` lists. Where it lists nothing, a sentence that says so."""
    calls = found.calls
    did = f"{quoted(release.new)} {'fixed' if fixed else 'broke'}"
    if not calls.total:
        return f"{did} no record."
    if calls.is_cut_short:
        return f"The {'best' if fixed else 'worst'} {len(calls.record):,} of the {calls.total:,} records that {did}"
    return f"The {counted(calls.total, 'record')} that {did}"


def record_sheet(
    results: Results,
    found: ChangedRecords,
    *,
    with_text: bool = True,
    with_source: bool = False,
    all_cells: bool = False,
) -> Sheet:
    """A row for each changed record, with the user's wordiest column or `all_cells`.

    Without text, nothing is left that names or describes a record.
    """
    calls = found.calls
    own = results.own_cells(calls.record, calls.forecast) if with_text else []
    wordiest = results.wordiest_column() if own else None
    columns: list[tuple[str, object]] = [("Record", results.ids(calls.record) if with_text else None)]
    if calls.predicted is None:
        columns.append(("Outcome", outcome_words(calls.outcome)))
    elif with_text or results.data.shares_classes:
        columns += [("True class", calls.outcome), ("Now predicted", calls.predicted)]
    of_what = "" if calls.predicted is None else ", for the true class"
    columns += [
        (f"Old{of_what}", sheet.probabilities(found.old_probability)),
        (f"New{of_what}", sheet.probabilities(calls.probability)),
        (f"Change in {wording(results).squared_error.lower()}", sheet.scores(found.rise)),
        *((name, cells) for name, cells in own if name == wordiest),
        *((name, cells) for name, cells in own if name != wordiest and all_cells),
        ("Source", results.sources(calls.record, calls.forecast) if with_source else None),
    ]
    return Sheet.of(columns, undefined="")
