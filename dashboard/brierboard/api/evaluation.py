"""`evaluate`, and the Evaluation that it returns."""

import html
import math
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any, Literal, Protocol, TypeAlias, Unpack

import pandas as pd
import pyarrow as pa
from numpy.typing import ArrayLike

from brierboard.api.showing import show
from brierboard.calibrator import Calibrator
from brierboard.common.output import write_file
from brierboard.common.text import find_name, quoted, quoted_list, unique_names
from brierboard.errors import InputError
from brierboard.evaluation.analysis import Analysis, ranked_forecasts
from brierboard.evaluation.by_record.changes import changes, find_release
from brierboard.evaluation.by_record.records import ledger_rows
from brierboard.evaluation.classes import by_class, confusion_matrix
from brierboard.evaluation.comparisons import comparisons
from brierboard.evaluation.decisions import Decision, decisions
from brierboard.evaluation.findings import findings
from brierboard.evaluation.in_memory.results import require_ledger_analysis, require_records
from brierboard.evaluation.mistakes import mistakes
from brierboard.evaluation.scores import Score, scores
from brierboard.evaluation.sharing import as_json
from brierboard.evaluation.sharing.mappings import mappings_of, pick_mapping
from brierboard.evaluation.slicing.segments import as_split
from brierboard.evaluation.slicing.weak_spots import rivals, usual_pair
from brierboard.evaluation.sums import Coverage, Narrowing
from brierboard.loading.command import report_page
from brierboard.loading.inputs import Inputs, open_inputs
from brierboard.loading.overwriting import Outputs, protect
from brierboard.loading.pipeline import Pipeline
from brierboard.plan import Plan
from brierboard.plan.keywords import Choices
from brierboard.reading.formats.frames import FrameFile
from brierboard.reading.formats.saved import save
from brierboard.views import sentences, tables
from brierboard.views.rules import meaning
from brierboard.views.wording import needs_yes_or_no

PathLike = str | os.PathLike[str]
By = str | Sequence[str]


class ArrowTable(Protocol):
    """A table that hands its data over by Arrow's stream interface, as those of Polars and PyArrow do."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


Input: TypeAlias = PathLike | pd.DataFrame | ArrowTable
Files: TypeAlias = Input | Sequence[Input] | Mapping[str, Input] | Mapping[str, ArrayLike]


def evaluate(*files: Files, plan: Plan | PathLike | None = None, **choices: Unpack[Choices]) -> "Evaluation":
    """Score the forecasts in paths, or in pandas, Polars or Arrow tables. A mapping names tables, or columns.

    Keywords are `Plan` fields, and override `plan`. Raises `InputError` for bad input, and where a wrong guess
    would give a wrong number.
    """
    inputs = open_inputs(files, plan, choices)
    return Evaluation(Pipeline().run(inputs.files, inputs.choices), inputs)


class Evaluation:
    """The results of `evaluate`. Each part is worked out when first asked for; an undefined figure is NaN."""

    def __init__(self, analysis: Analysis, inputs: Inputs) -> None:
        self._inputs = inputs
        self._analysis = analysis
        self._results = analysis.results

    @property
    def plan(self) -> Plan:
        """The plan that was used, with every guess filled in."""
        return self._analysis.plan

    @property
    def verdict(self) -> str:
        """The answer, in a sentence."""
        return sentences.headline(self._analysis)

    @property
    def reference(self) -> str | None:
        """The name of what skill is measured against, if there is one."""
        return self._results.lineup.reference

    @property
    def records(self) -> dict[str, Any]:
        """How many records were read and scored, and why the others were not."""
        return as_json.record_counts(self._results)

    @property
    def scores(self) -> pd.DataFrame:
        """Forecasts and baselines on the records that all share, best first."""
        return frame_of(Score, list(scores(self._analysis).values()))

    @property
    def coverage(self) -> pd.DataFrame:
        """Each forecast on all the records that it covers. This is no ranking."""
        return frame_of(Coverage, self._results.coverage())

    @property
    def comparisons(self) -> pd.DataFrame:
        """A row for each compared pair: the difference in Brier score or RPS, its interval, and the verdict."""
        rows = [as_json.comparison_data(each) for each in comparisons(self._results)]
        frame = pd.DataFrame(rows, columns=["a", "b", "difference", "low", "high", "p", "verdict", "borderline"])
        return frame.astype(dict.fromkeys(["low", "high", "p"], float))

    @property
    def decisions(self) -> pd.DataFrame:
        """Each forecast at the chosen threshold, and at those that the costs and the capacity imply."""
        if self._results.data.kind == "classes":
            raise InputError(needs_yes_or_no("A threshold"), choices=["yes", "top_choice"])
        return frame_of(Decision, decisions(self._analysis))

    @property
    def findings(self) -> pd.DataFrame:
        """Warnings and notes about the files and the scores, most serious first."""
        return pd.DataFrame(as_json.finding_data(self._results), columns=["code", "level", "forecast", "message"])

    @property
    def by_class(self) -> pd.DataFrame:
        """A row for each class and forecast. A forecast's rows add up to its Brier score, which runs from 0 to 2.

        It is empty unless the records share their classes.
        """
        rows = [
            (each["name"], each["records"], score["name"], score["brier"])
            for each in as_json.by_class_data(self._results)
            for score in each["scores"]
        ]
        return pd.DataFrame(rows, columns=["class", "records", "forecast", "brier"])

    def confusion(self, forecast: str | None = None) -> pd.DataFrame:
        """How many records had each true class, a row, and each top class, a column. By default, for the leader."""
        if by_class(self._results) is None:
            raise InputError(
                "A confusion matrix needs scored records that all have the same classes. "
                "For YES and NO, `decisions` has the hits, misses and false alarms."
            )
        matrix = confusion_matrix(require_records(self._results), _named(forecast, ranked_forecasts(self._results)))
        true = pd.Index(matrix.names, name="outcome")
        return pd.DataFrame(matrix.counts, index=true, columns=true.rename("predicted"), copy=True)

    def mistakes(self, top: int | None = 20) -> pd.DataFrame:
        """The most confident mistakes, worst first, each with its own columns. None gives all."""
        found = mistakes(self._analysis, Narrowing(), top)
        columns = as_json.call_columns(self._analysis, found)
        frame = next((file for file in self._analysis.files if isinstance(file, FrameFile)), None)
        if frame and any(source.id == (frame.index_id,) for source in self.plan.sources):
            columns["id"] = frame.typed(frame.index_id, self._results.ids(found.record)).to_pandas()
        own = self._results.own_cells(found.record, found.forecast)
        cells = [(frame.typed(name, each) if frame else each).to_pandas() for name, each in own]
        names = unique_names([*columns, *(name for name, _ in own)])
        return pd.DataFrame(dict(zip(names, [*columns.values(), *cells], strict=True)))

    def weak_spots(self, forecast: str | None = None, against: str | None = None) -> pd.DataFrame:
        """The segments where a forecast clearly loses to another. By default, the runner-up to the leader."""
        name, rival = usual_pair(self._results, forecast and _named(forecast, ranked_forecasts(self._results)))
        rival = _named(against or rival, rivals(self._results, of=name))
        return pd.DataFrame(
            as_json.weak_spot_data(require_records(self._results), name, rival), columns=as_json.WEAK_SPOT_KEYS
        )

    def horizons(self, horizons: Sequence[str] = ()) -> pd.DataFrame:
        """Each forecast's score at several distances from the deadline, such as "1d", on the records that all share."""
        return pd.DataFrame(
            as_json.horizon_data(require_records(self._results), [horizons] if isinstance(horizons, str) else horizons)
        )

    def calibrator(self, name: str | None = None) -> Calibrator:
        """The recalibration that `recalibrate=` fitted for this forecast or, by default, for the best of them."""
        copies = self._results.lineup.recalibrated
        if not copies:
            raise InputError("No recalibration was fitted. Evaluate with one.", choices=["recalibrate"])
        best = next(copies[each] for each in ranked_forecasts(self._results) if each in copies)
        return Calibrator(pick_mapping(mappings_of(require_records(self._results)), name or best))

    def changes(self, against: str) -> dict[str, int]:
        """How many records the plan's candidate fixed and broke, beside this older forecast."""
        analysis = require_ledger_analysis(self._analysis)
        return asdict(changes(analysis, find_release(analysis, against)))

    def changed_records(self, against: str, top: int | None = 20, *, fixed: bool = False) -> pd.DataFrame:
        """The records that the candidate broke, or fixed, with the largest change in error first. None gives all."""
        analysis = require_ledger_analysis(self._analysis)
        return pd.DataFrame(as_json.changed_columns(analysis, find_release(analysis, against), top, fixed=fixed))

    def calibration(self, by: By | None = None) -> pd.DataFrame:
        """Each forecast's slope, intercept and observed over expected, with intervals; `by` gives each segment's."""
        data = as_json.strict(as_json.reliability_data(self._analysis, 10, "width", as_split(by)))
        if not by:
            return pd.DataFrame(map(_calibration_row, data["forecasts"]))
        return pd.DataFrame(
            {"segment": segment["name"], "records": segment["records"], **_calibration_row(forecast)}
            for segment in data["segments"]
            for forecast in segment["forecasts"]
        )

    def reliability(self, bins: int = 10, binning: Literal["width", "count"] = "width") -> pd.DataFrame:
        """A row for each forecast and bin. With classes, the bins are of confidence in the top class."""
        return pd.DataFrame(as_json.bin_data(self._results, bins, binning))

    def segments(self, by: By) -> pd.DataFrame:
        """A row for each segment and forecast. `by` is a column, `COLUMN:month` or the like, or a list of two."""
        rows = []
        for segment in as_json.segment_data(self._results, as_split(by) or ""):
            counts = {key: value for key, value in segment.items() if key not in ("name", "scores")}
            for score in segment["scores"]:
                figures = {key: value for key, value in score.items() if key != "name"}
                rows.append({"segment": segment["name"], **counts, "forecast": score["name"], **figures})
        return pd.DataFrame(rows)

    def ledger(self) -> pd.DataFrame:
        """A row for each record and forecast, with its status and its squared error."""
        return pa.concat_tables(ledger_rows(require_records(self._results))).to_pandas()

    def check(self) -> dict[str, Any]:
        """The plan's acceptance criteria, as `brierboard check --json` gives them."""
        return as_json.strict(as_json.check_data(self._analysis))

    def to_dict(self, by: By | None = None) -> dict[str, Any]:
        """What `brierboard score --json` prints."""
        return as_json.strict(as_json.score_data(self._analysis, as_split(by)))

    def chart(self, name: str = "scores", *, forecast: str | None = None) -> Any:
        """An Altair chart: scores, differences, constants, decomposition, reliability, roc, errors, murphy or
        net-benefit. Classes add classes, confusion and class-reliability; they and own outcomes add accuracy.

        A reliability diagram or a confusion matrix is of one `forecast`: by default, the leader."""
        from brierboard.views.charts.catalogue import named_figure
        from brierboard.views.charts.export import as_altair

        chosen = forecast and _named(forecast, ranked_forecasts(self._results))
        return as_altair(named_figure(self._analysis, name, chosen), sentences.basis(self._results))

    def report(self, path: PathLike, *, by: By | None = None, records: bool = False) -> None:
        """Write one self-contained HTML page. Only with `records` does it hold the mistakes' ids and cells."""
        protect(self._inputs, Outputs(report=Path(path)))
        write_file(Path(path), [report_page(self._analysis, by=as_split(by), with_records=records).encode()])

    def save(self, path: PathLike) -> None:
        """Write the inputs, whole, and the plan as one file, which `evaluate` and the dashboard open again."""
        protect(self._inputs, Outputs(saved=Path(path)))
        write_file(Path(path), [save(self._analysis.files, self.plan)])

    def show(self, *, port: int | None = None, open_browser: bool = True) -> str:
        """Open this evaluation in the dashboard, without blocking, and return its address.

        The dashboard keeps a copy under Recent. Its server is used again by later calls, and ends with this process.
        """
        return show(self._to_show(), port=port, open_browser=open_browser)

    def _to_show(self) -> bytes:
        return save(self._analysis.files, self._analysis.choices)

    def __repr__(self) -> str:
        return f"{self._summary()}\n{self._leaderboard().to_string(index=False)}"

    def _repr_html_(self) -> str:
        """The diagram is a picture within the page, so the notebook fetches nothing."""
        from brierboard.views.charts.catalogue import named_figure
        from brierboard.views.charts.export import as_svg

        warnings = [each.message for each in findings(self._results) if each.severity == "warning"]
        parts = [f"<p>{html.escape(self._summary())}</p>"]
        parts += [f"<p><b>Warning:</b> {html.escape(message)}</p>" for message in warnings]
        parts.append(self._leaderboard().to_html(index=False))
        with suppress(InputError):  # there may be nothing to draw
            parts.append(as_svg(named_figure(self._analysis, "reliability"), sentences.basis(self._results)))
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'

    def _summary(self) -> str:
        analysis = self._analysis
        parts = (self.verdict, sentences.standing(analysis), meaning(analysis), sentences.record_count(self._results))
        return " ".join(parts)

    def _leaderboard(self) -> pd.DataFrame:
        if self._results.counts.scored:
            sheet = tables.leaderboard(self._analysis)
        else:
            sheet = tables.coverage_table(self._results)
        return pd.DataFrame(sheet.text_rows(), columns=sheet.table.column_names)


def _named(wanted: str | None, names: Sequence[str]) -> str:
    """The name that is meant, or with none the first."""
    if (name := names[0] if wanted is None else find_name(str(wanted), names)) is None:
        raise InputError(f"There is no forecast {quoted(str(wanted))}. Name {quoted_list(names, 20, 'or')}.")
    return name


def _calibration_row(forecast: dict[str, Any]) -> dict[str, Any]:
    """The single figures among what `reliability --json` gives for a forecast."""
    keys = [f"{figure}{end}" for figure in ("slope", "intercept", "observed_expected") for end in ("", "_low", "_high")]
    figures = {key: math.nan if forecast[key] is None else forecast[key] for key in [*keys, "ece"]}
    return {"forecast": forecast["name"], **figures}


def frame_of(kind: type, rows: list[Any]) -> pd.DataFrame:
    """A column for each field, even with no rows. A figure that is None becomes NaN."""
    frame = pd.DataFrame(map(asdict, rows), columns=[field.name for field in fields(kind)])
    return frame.astype({field.name: float for field in fields(kind) if field.type == float | None})
