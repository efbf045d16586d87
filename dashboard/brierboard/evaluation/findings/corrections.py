"""That outcomes were corrected, and whom it helped."""

from collections.abc import Iterator

from brierboard.common.text import counted, listed, quoted, quoted_list, score_text
from brierboard.dataset.corrections import Corrections
from brierboard.errors import Doubt
from brierboard.evaluation.by_record.corrections import (
    Effect,
    brier_uncorrected,
    corrections_of,
    count_corrections,
    effects,
)
from brierboard.evaluation.results import Results

_CODE = "corrected-outcomes"
_MOST_FORECASTS = 4
_CAUTION = "Reviewing only a model's mistakes can only flatter it, so check some records that it got right too."


def corrected_outcomes(results: Results) -> Iterator[Doubt]:
    if (corrections := corrections_of(results)) is None:
        return
    found = [each for each in effects(results) if each.records]
    flattered = [each.name for each in found if each.is_flattered]
    sentences = [_what_changed(corrections), *(_effect(results, each) for each in found[:_MOST_FORECASTS])]
    if results.counts.questions is not None:
        sentences.append("A correction holds for every moment of its question.")
    if flattered:
        sentences.append(f"Every correction favours {quoted_list(flattered)}.")
    yield Doubt(_CODE, "warning" if flattered else "note", " ".join([*sentences, _CAUTION]))


def corrections_note(corrections: Corrections) -> Doubt:
    """The finding, for results that have no scores from before the corrections."""
    return Doubt(_CODE, "note", f"{_what_changed(corrections)} {_CAUTION}")


def _what_changed(corrections: Corrections) -> str:
    counts = count_corrections(corrections)
    text = f"{corrections.file} changes {counted(counts.changed, 'outcome')}"
    text += f" and makes {counted(counts.voided, 'record')} void." if counts.voided else "."
    if counts.idle:
        text += f" {counted(counts.idle, 'correction says', 'corrections say')} what the outcome already was."
    if corrections.skipped_lines:
        text += f" No correction was read from line {listed(corrections.skipped_lines)}."
    return text


def _effect(results: Results, effect: Effect) -> str:
    unit = "record" if results.counts.questions is None else "moment"
    before = score_text(brier_uncorrected(results, effect.name))
    after = score_text(results.totals(effect.name).brier)
    return (
        f"The Brier score of {quoted(effect.name)} goes from {before} to {after}; it had been wrong on "
        f"{effect.on_mistakes:,} of the {counted(effect.records, f'corrected {unit}')}."
    )
