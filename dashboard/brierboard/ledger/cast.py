"""Who takes part: the forecasts compared, the reference, and the baselines that the plan names."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from brierboard.errors import Finding, NothingToScore
from brierboard.intake.entries import Entries
from brierboard.intake.series import Series, check_compared
from brierboard.intake.side_files import Training
from brierboard.ledger.baselines import TRAINING, Baseline, baseline_name, check_baseline, unknown_name
from brierboard.ledger.carried import Carried
from brierboard.plan import Plan
from brierboard.text import find_name, listed, quoted, quoted_list


@dataclass(frozen=True)
class Cast:
    compared: list[Series]
    reference_forecast: str | None
    reference_baseline: str | None
    named_baselines: list[str]
    notes: tuple[Finding, ...]

    def reference_among(self, baselines: Mapping[str, Baseline]) -> str | None:
        """The name that the reference is shown under."""
        shown = (name for name, baseline in baselines.items() if baseline.name == self.reference_baseline)
        return self.reference_forecast or next(shown, None)


def choose_cast(
    entries: Entries, plan: Plan, unfiltered: np.ndarray, training: Training | None, carried: Carried | None
) -> Cast:
    def baseline(wanted: str, choice: str) -> str:
        name = baseline_name(wanted)
        if carried and carried.baseline and carried.baseline.name in (wanted, name):
            return carried.baseline.name
        if name is None:
            raise unknown_name(wanted, choice, entries.forecasts)
        check_baseline(name, choice, entries, plan, training)
        return name

    default = TRAINING if training or plan.train_rate is not None else carried.reference if carried else None
    wanted = plan.reference or default
    reference_forecast = _forecast(wanted, entries, plan) if wanted else None
    reference_baseline = baseline(wanted, "reference") if wanted and not reference_forecast else None
    rivals = [(choice, text) for choice in ("beats", "not_worse_than") for text in getattr(plan, choice)]
    named = [baseline(text, choice) for choice, text in rivals if not _forecast(text, entries, plan)]
    compared, empty = _compared(entries, plan, unfiltered, reference_forecast, keep_empty=carried is not None)
    files = [link.table.name for link in entries.joined.links]
    check_compared(len(compared), entries.count, files[0] if len(files) == 1 else "This set of files")
    notes = tuple(
        Finding("empty-forecast", "note", f"{quoted(name)} has no value on any record, and is left out.", name)
        for name in empty
    )
    return Cast(compared, reference_forecast, reference_baseline, [*named, *filter(None, [reference_baseline])], notes)


def _forecast(wanted: str, entries: Entries, plan: Plan) -> str | None:
    """A recalibrated forecast goes by its original's name here."""
    plain = wanted.removesuffix(f" ({plan.recalibrate})") if plan.recalibrate else wanted
    return find_name(wanted, entries.forecasts) or find_name(plain, entries.forecasts)


def _compared(
    entries: Entries, plan: Plan, unfiltered: np.ndarray, reference: str | None, *, keep_empty: bool
) -> tuple[list[Series], list[str]]:
    """The forecasts to compare, and the names of those left out for having no value.

    In a ledger, a forecast with no value was late throughout, and stays.
    """
    for wanted in plan.only:
        if not _forecast(wanted, entries, plan):
            raise unknown_name(wanted, "only", entries.forecasts, [name for name in plan.only if name != wanted])
    chosen = {reference, *(_forecast(wanted, entries, plan) for wanted in plan.only)}
    compared, empty = [], []
    for name, series in entries.forecasts.items():
        if not plan.only or name in chosen:
            touched = (unfiltered[each].any() for each in (series.record, *(f.records for f in series.faults)))
            if keep_empty or name == reference or not unfiltered.any() or any(touched):
                compared.append(series)
            else:
                empty.append(name)
    if not compared:
        files = listed([link.table.name for link in entries.joined.links])
        raise NothingToScore(
            f"Nothing to score in {files}: {quoted_list(empty)} has no value on any record that counts."
        )
    return compared, empty
