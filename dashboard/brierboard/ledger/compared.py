"""Who takes part: the forecasts compared, the reference, and the baselines that the plan names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from brierboard.common import limits
from brierboard.common.baseline_names import TRAINING, baseline_name
from brierboard.common.text import find_name, quoted, quoted_list
from brierboard.dataset.dataset import Dataset, Training
from brierboard.dataset.forecast import Forecast
from brierboard.errors import Doubt, NothingToScore
from brierboard.ledger.baselines import Baseline, check_baseline, unknown_name
from brierboard.plan import Plan


@dataclass(frozen=True, kw_only=True)
class ComparedForecasts:
    """The forecasts to compare, and what they are measured against. At most one kind of reference is set."""

    forecasts: list[Forecast]
    reference_forecast: str | None
    reference_baseline: str | None
    named_baselines: list[str]
    notes: tuple[Doubt, ...]

    def reference_among(self, baselines: Mapping[str, Baseline]) -> str | None:
        """The name that the reference is shown under."""
        shown = (name for name, baseline in baselines.items() if baseline.name == self.reference_baseline)
        return self.reference_forecast or next(shown, None)


def choose_forecasts(
    dataset: Dataset, plan: Plan, training: Training | None, unfiltered: np.ndarray
) -> ComparedForecasts:
    """Raises for a name that stands for nothing."""
    wanted = plan.reference or _default_reference(dataset, plan, training)
    reference_forecast = _forecast(wanted, dataset, plan) if wanted else None
    reference_baseline = None
    if wanted and not reference_forecast:
        reference_baseline = _baseline(wanted, "reference", dataset, plan, training)
    rivals = [
        _baseline(text, choice, dataset, plan, training)
        for choice in ("beats", "not_worse_than")
        for text in getattr(plan, choice)
        if not _forecast(text, dataset, plan)
    ]
    chosen = _chosen(dataset, plan, reference_forecast)
    empty = [each.name for each in chosen if each.name != reference_forecast and _is_empty(each, dataset, unfiltered)]
    if len(empty) == len(chosen):
        raise NothingToScore(
            f"Nothing to score in {dataset.records.file_names}: {quoted_list(empty)} has no value on any record that "
            "counts."
        )
    cells = int(dataset.records.outcomes.sizes.sum())  # a class's probability counts as a cell
    limits.check_compared(len(chosen) - len(empty), cells, [file.name for file in dataset.records.files])
    return ComparedForecasts(
        forecasts=[each for each in chosen if each.name not in empty],
        reference_forecast=reference_forecast,
        reference_baseline=reference_baseline,
        named_baselines=[*rivals, *filter(None, [reference_baseline])],
        notes=tuple(map(empty_note, empty)),
    )


def head_to_head_choices(dataset: Dataset, plan: Plan, names: Sequence[str]) -> dict[str, Any]:
    """The changes to the plan that score these forecasts on all the records that they both answered.

    A third forecast would take away those that it lacks, so it stops being a rival, and the last name replaces it as
    the reference.
    """

    def is_third(wanted: str | None) -> bool:
        return bool(wanted) and _forecast(str(wanted), dataset, plan) not in (None, *names)

    choices: dict[str, Any] = {"only": list(names)}
    if is_third(plan.reference or _default_reference(dataset, plan, None)):
        choices["reference"] = names[-1]
    if plan.missing == "reference":
        choices["missing"] = "exclude"
    for field in ("beats", "not_worse_than"):
        if any(map(is_third, rivals := getattr(plan, field))):
            choices[field] = [rival for rival in rivals if not is_third(rival)]
    return choices


def _default_reference(dataset: Dataset, plan: Plan, training: Training | None) -> str | None:
    if training or plan.train_rate is not None:
        return TRAINING
    return dataset.imported.reference if dataset.imported else None


def _forecast(wanted: str, dataset: Dataset, plan: Plan) -> str | None:
    """The forecast that a name stands for, if any. A recalibrated one goes by its original's name here."""
    plain = wanted.removesuffix(f" ({plan.recalibrate})") if plan.recalibrate else wanted
    return find_name(wanted, dataset.forecasts) or find_name(plain, dataset.forecasts)


def _baseline(wanted: str, choice: str, dataset: Dataset, plan: Plan, training: Training | None) -> str:
    """The baseline that a name stands for. `choice` is the plan's field that holds the name."""
    name = baseline_name(wanted)
    imported = dataset.imported
    if imported and imported.reference_values is not None and imported.reference in (wanted, name):
        return str(imported.reference)
    if name is None:
        raise unknown_name(wanted, choice, dataset.forecasts)
    check_baseline(name, choice, dataset.records, plan, training)
    return name


def _chosen(dataset: Dataset, plan: Plan, reference: str | None) -> list[Forecast]:
    """All the forecasts, or those that `only` names, the rivals that the criteria name, and the reference."""
    names = {reference, *(_forecast(rival, dataset, plan) for rival in (*plan.beats, *plan.not_worse_than))}
    for wanted in plan.only:
        if (name := _forecast(wanted, dataset, plan)) is None:
            choice = "candidate" if wanted == plan.candidate else "only"
            raise unknown_name(wanted, choice, dataset.forecasts, [other for other in plan.only if other != wanted])
        names.add(name)
    return [dataset.forecasts[name] for name in dataset.forecasts if not plan.only or name in names]


def _is_empty(forecast: Forecast, dataset: Dataset, unfiltered: np.ndarray) -> bool:
    """Whether it has no cell on any record that passes the filters. In a ledger it was late throughout, and stays."""
    if dataset.imported or not unfiltered.any():
        return False
    touched = (forecast.record, *(fault.records for fault in forecast.faults))
    is_filtered = not unfiltered.all()
    return not any(unfiltered[records].any() if is_filtered else len(records) for records in touched)


def empty_note(name: str) -> Doubt:
    return Doubt(
        "empty-forecast", "note", f"{quoted(name)} has no value on any record, and is left out.", forecast=name
    )
