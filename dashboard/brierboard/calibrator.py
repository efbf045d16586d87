"""`Calibrator`: a recalibration to fit on arrays, to keep as a file, and to apply to new probabilities."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from brierboard.common.output import write_file
from brierboard.common.text import listed
from brierboard.errors import InputError
from brierboard.evaluation.sharing.as_json import dumps
from brierboard.evaluation.sharing.mappings import StoredMapping, mappings_data, pick_mapping, read_mappings
from brierboard.reading.formats import arrays
from brierboard.reading.source_file import SourceFile
from brierboard.scoring.calibration.logistic import NoFit
from brierboard.scoring.calibration.recalibration import METHODS, fit_mapping


@dataclass(frozen=True, eq=False)
class Calibrator:
    """A mapping from a forecast's probabilities to recalibrated ones. Get one from `fit`, `load` or an Evaluation."""

    _stored: StoredMapping

    @classmethod
    def fit(
        cls,
        outcomes: ArrayLike,
        probabilities: ArrayLike,
        *,
        method: Literal["platt", "isotonic", "temperature"],
        classes: ArrayLike | None = None,
        weights: ArrayLike | None = None,
    ) -> Self:
        """Fit on records that the model was not trained on. The arrays are as for `compare`."""
        if method not in METHODS:
            raise InputError(f"method can't be {method!r}. Choose {listed(METHODS, last='or')}.")
        given = {"outcomes": outcomes, "probabilities": probabilities, "weights": weights}
        arrays.shared_index({name: values for name, values in given.items() if values is not None})
        happened = arrays.as_values("outcomes", outcomes)
        p = _checked(probabilities, allow_blanks=False)
        order = arrays.classes_of(happened, [0, 1] if classes is None and p.ndim == 1 else classes)
        numbers = arrays.class_numbers(happened, order)
        p = arrays.in_class_order("probabilities", probabilities, p, order)
        if len(order) > 2 and method != "temperature":
            raise InputError(f'{method} is for YES and NO. With {len(order)} classes, use method="temperature".')
        names = tuple(map(str, order)) if p.ndim == 2 else ()
        p = p[:, 1] if p.shape[1:] == (2,) else p
        try:
            mapping = fit_mapping(method, p, numbers, _weights(weights), p)
        except NoFit as reason:
            raise InputError(f"probabilities can't be recalibrated on these records: {reason}.") from None
        return cls(
            StoredMapping(mapping=mapping, fitted_on=len(p), classes=names, yes=names[1:] if p.ndim == 1 else ())
        )

    @classmethod
    def load(cls, path: str | os.PathLike[str], name: str | None = None) -> Self:
        """Read a mapping file. If it has several forecasts' mappings, `name` picks one."""
        file = SourceFile.open(Path(path).expanduser(), Path(path).name)
        return cls(pick_mapping(read_mappings(file), name))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the mapping as JSON, for `load` and for `brierboard apply`."""
        write_file(Path(path), [dumps(mappings_data([self._stored])).encode()])

    def apply(self, probabilities: ArrayLike) -> Any:
        """The recalibrated probabilities, in the shape that was given, and with its pandas labels. NaN stays NaN."""
        stored = self._stored
        p = _checked(np.atleast_1d(probabilities) if np.isscalar(probabilities) else probabilities, allow_blanks=True)
        classes = stored.classes or ("0", "1")
        if p.ndim == 2 or stored.is_of_classes:
            arrays.in_class_order("probabilities", probabilities, p, classes)
        if p.ndim == 1 and stored.names_no(str(getattr(probabilities, "name", ""))):
            new = 1 - stored.mapping(1 - p)
        elif p.ndim == 1 or stored.is_of_classes:
            new = stored.mapping(p)
        elif p.shape[1] > 2:
            raise InputError(f"This mapping is for {listed(stored.yes)} against the rest. Give that one probability.")
        else:
            places = arrays.class_places(probabilities, classes) or [0, 1]
            side = places[classes.index(stored.yes[0]) if stored.yes else 1]
            of_yes = stored.mapping(p[:, side])
            new = np.column_stack([1 - of_yes, of_yes] if side else [of_yes, 1 - of_yes])
        return _like(probabilities, new)

    def __repr__(self) -> str:
        method = self._stored.mapping.describe()["method"]
        of = f" for the chance of {listed(self._stored.yes, last='or')}" if self._stored.yes else ""
        return f"<Calibrator: {method}{of}, fitted on {self._stored.fitted_on:,} records>"


def _checked(probabilities: Any, *, allow_blanks: bool) -> np.ndarray:
    p = arrays.as_numbers("probabilities", probabilities, allow_blanks=allow_blanks)
    arrays.check_probabilities("probabilities", p)
    return p.astype(float).clip(0, 1)


def _weights(weights: Any) -> np.ndarray | None:
    if weights is None:
        return None
    w = arrays.as_numbers("weights", arrays.as_values("weights", weights)).astype(float)
    arrays.refuse_first("weights", w, (w < 0) | np.isinf(w), "is not a weight (0 or more)")
    if not w.any():
        raise InputError("weights are all 0. Give some record a weight.")
    return w


def _like(given: Any, new: np.ndarray) -> Any:
    if isinstance(given, pd.DataFrame):
        return pd.DataFrame(new, given.index, given.columns)
    if isinstance(given, pd.Series):
        return pd.Series(list(new) if new.ndim == 2 else new, given.index, name=given.name)
    return new if new.ndim == 2 else new.reshape(np.shape(given))[()]
