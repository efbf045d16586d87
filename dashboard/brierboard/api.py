"""`evaluate`, and the Evaluation that it returns."""

import html
import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any, Literal, Protocol, TypeAlias

import pandas as pd
import pyarrow as pa

from brierboard.errors import InputError
from brierboard.evaluation import as_json
from brierboard.evaluation.analysis import Analysis, ranked_forecasts
from brierboard.evaluation.changes import changes, find_release
from brierboard.evaluation.classes import by_class, confusion_matrix
from brierboard.evaluation.comparisons import comparisons
from brierboard.evaluation.decisions import Decision, decisions
from brierboard.evaluation.records import ledger_rows
from brierboard.evaluation.scores import Score, scores
from brierboard.evaluation.segments import as_split
from brierboard.evaluation.sums import Coverage
from brierboard.loading.command import report_page
from brierboard.loading.inputs import Inputs, open_inputs
from brierboard.loading.overwriting import Outputs, protect
from brierboard.loading.pipeline import Pipeline
from brierboard.output import write_file
from brierboard.plan import Plan
from brierboard.reading.saved import save
from brierboard.text import find_name, listed, quoted, quoted_list
from brierboard.views import sentences, tables
from brierboard.views.wording import needs_yes_or_no

PathLike = str | os.PathLike[str]
By = str | Sequence[str]


class ArrowTable(Protocol):
    """A table that hands its data over by Arrow's stream interface, as those of Polars and PyArrow do."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


Input: TypeAlias = PathLike | pd.DataFrame | ArrowTable


def evaluate(*files: Input | Mapping[str, Input], plan: Plan | PathLike | None = None, **choices: Any) -> "Evaluation":
    """Score the forecasts in paths, or in pandas, Polars or Arrow tables. A mapping gives each its name.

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
        if self._results.setting.kind == "classes":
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
        names = ranked_forecasts(self._results)
        name = names[0] if forecast is None else find_name(str(forecast), names)
        if name is None:
            raise InputError(f"There is no forecast {quoted(str(forecast))}. Name {quoted_list(names, 20, 'or')}.")
        matrix = confusion_matrix(self._results, name)
        true = pd.Index(matrix.names, name="outcome")
        return pd.DataFrame(matrix.counts, index=true, columns=true.rename("predicted"), copy=True)

    def mistakes(self, top: int | None = 20) -> pd.DataFrame:
        """The most confident mistakes, worst first. None gives all."""
        return pd.DataFrame(as_json.mistake_columns(self._analysis, top))

    def changes(self, against: str) -> dict[str, int]:
        """How many records the plan's candidate fixed and broke, beside this older forecast."""
        return asdict(changes(self._analysis, find_release(self._analysis, against)))

    def changed_records(self, against: str, top: int | None = 20, *, fixed: bool = False) -> pd.DataFrame:
        """The records that the candidate broke, or fixed, with the largest change in error first. None gives all."""
        release = find_release(self._analysis, against)
        return pd.DataFrame(as_json.changed_columns(self._analysis, release, top, fixed=fixed))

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
        return pa.concat_tables(ledger_rows(self._results)).to_pandas()

    def check(self) -> dict[str, Any]:
        """The plan's acceptance criteria, as `brierboard check --json` gives them."""
        return as_json.strict(as_json.check_data(self._analysis))

    def to_dict(self, by: By | None = None) -> dict[str, Any]:
        """What `brierboard score --json` prints."""
        return as_json.strict(as_json.score_data(self._analysis, as_split(by)))

    def chart(self, name: str = "scores") -> Any:
        """An Altair chart: scores, differences, constants, decomposition, reliability, roc, errors, murphy or
        net-benefit. Classes add classes, confusion and class-reliability; they and own outcomes add accuracy."""
        from brierboard.views.charts.catalogue import CHARTS
        from brierboard.views.charts.export import titled

        if name not in CHARTS:
            known = listed(list(CHARTS), most=len(CHARTS), last="or")
            raise InputError(f"There is no chart {quoted(name)}. Name {known}.")
        figure = CHARTS[name](self._analysis) if self._results.counts.scored else None
        if figure is None:
            raise InputError(f"There is nothing to draw in {quoted(name)}: it needs forecasts that share records.")
        return titled(figure, sentences.basis(self._results))

    def report(self, path: PathLike, *, by: By | None = None, records: bool = False) -> None:
        """Write one self-contained HTML page. Only with `records` does it hold the mistakes' ids and cells."""
        protect(self._inputs, Outputs(report=Path(path)))
        write_file(Path(path), [report_page(self._analysis, by=as_split(by), with_records=records).encode()])

    def save(self, path: PathLike) -> None:
        """Write the inputs, whole, and the plan as one file, which `evaluate` and the dashboard open again."""
        protect(self._inputs, Outputs(saved=Path(path)))
        write_file(Path(path), [save(self._analysis.files, self.plan)])

    def __repr__(self) -> str:
        return f"{self._summary()}\n{self._leaderboard().to_string(index=False)}"

    def _repr_html_(self) -> str:
        return f"<p>{html.escape(self._summary())}</p>{self._leaderboard().to_html(index=False)}"

    def _summary(self) -> str:
        return f"{self.verdict} {sentences.standing(self._analysis)} {sentences.record_count(self._results)}"

    def _leaderboard(self) -> pd.DataFrame:
        if self._results.counts.scored:
            sheet = tables.leaderboard(self._analysis)
        else:
            sheet = tables.coverage_table(self._results)
        return pd.DataFrame(sheet.text_rows(), columns=sheet.table.column_names)


def _calibration_row(forecast: dict[str, Any]) -> dict[str, Any]:
    """The single figures among what `reliability --json` gives for a forecast."""
    keys = [f"{figure}{end}" for figure in ("slope", "intercept", "observed_expected") for end in ("", "_low", "_high")]
    figures = {key: math.nan if forecast[key] is None else forecast[key] for key in [*keys, "ece"]}
    return {"forecast": forecast["name"], **figures}


def frame_of(kind: type, rows: list[Any]) -> pd.DataFrame:
    """A column for each field, even with no rows. A figure that is None becomes NaN."""
    frame = pd.DataFrame(map(asdict, rows), columns=[field.name for field in fields(kind)])
    return frame.astype({field.name: float for field in fields(kind) if field.type == float | None})
