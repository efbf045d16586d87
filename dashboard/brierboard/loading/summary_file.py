"""A saved summary: a zip of sums, tallies and the worst records. It holds data only; docs/formats.md defines it."""

import io
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet
from pydantic import BaseModel, ConfigDict, TypeAdapter

from brierboard.common import limits
from brierboard.common.caching import memo
from brierboard.dataset.outcomes import Outcome
from brierboard.dataset.status import Status
from brierboard.errors import Answer, Doubt, InputError, Severity
from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.overview import Counts, DataSummary, Lineup
from brierboard.evaluation.sharing.disclosure import Disclosure
from brierboard.evaluation.sharing.stored import StoredResults, stored
from brierboard.evaluation.summed import Listed, ListedRecord, SummedResults
from brierboard.evaluation.sums import Coverage, SegmentFigures, SegmentSums, Split
from brierboard.plan import Plan, ReadingChoices, Rules
from brierboard.reading.formats import saved
from brierboard.reading.open_file import open_zip
from brierboard.reading.source_file import SourceFile
from brierboard.scoring.own_intervals import Variances
from brierboard.scoring.pair_sums import PairSums
from brierboard.scoring.rounded_tally import ExactSums, RoundedTally
from brierboard.scoring.tally import Tally

_SUMS = "sums.json"
_STATUSES = {status.key: status for status in Status}
_SEGMENT_COLUMNS = ("records", "yes", "weight", "effective_groups")
_SETTING = ("event", "id_columns", "rows", "has_forecast_times", "has_resolution_times")


class _Part(BaseModel):
    """A part of sums.json. NaN and infinity are written as text."""

    model_config = ConfigDict(ser_json_inf_nan="strings", defer_build=True)


class _Segments(_Part):
    """One split, with a list of values for each figure."""

    by: str | tuple[str, str]
    names: list[str]
    parts: list[tuple[str, str]] | None
    ordered: bool
    columns: dict[str, list[float]]
    figures: dict[str, dict[str, list[float]]]


class _Note(_Part):
    """A finding, without its answers: none can be applied without the records."""

    code: str
    level: Severity
    summary: str
    forecast: str | None = None
    examples: str = ""

    @classmethod
    def of(cls, note: Doubt) -> "_Note":
        return cls(
            code=note.code, level=note.severity, summary=note.text, forecast=note.forecast, examples=note.examples
        )

    def doubt(self) -> Doubt:
        return Doubt(self.code, self.level, self.summary, forecast=self.forecast, examples=self.examples)


class _Sums(_Part):
    """All but the tallies."""

    statuses: dict[str, int]
    counts: dict[str, Any]
    lineup: Lineup
    setting: dict[str, Any]
    meanings: dict[str, str]
    notes: list[_Note]
    coverage: list[Coverage]
    rounded: dict[str, tuple[int, ExactSums]]
    pairs: list[tuple[str, str, PairSums]]
    variances: dict[str, Variances]
    observed_errors: dict[str, float | None]
    scatters: list[tuple[str, list[list[float]]]]
    bin_sizes: list[tuple[str, tuple[float, ...], list[float]]]
    segments: list[_Segments]
    own_columns: tuple[str, ...]
    wordiest: str | None
    records: dict[int, ListedRecord]  # from version 2, empty unless the user asked for them
    worst: dict[str, list[tuple[int, float, bool, float]]]


def summary_bytes(analysis: Analysis, by: Split | None, *, with_records: bool) -> bytes:
    """The file for an engine's analysis, with this split and those that suggest themselves."""
    results = analysis.results
    assert isinstance(results, SummedResults)
    disclosure = Disclosure.of(results, with_records=with_records)
    disclosure.check_named(by or ())
    splits = [*filter(None, [by]), *filter(disclosure.offers, results.splits())]
    kept = stored(results, dict.fromkeys(splits), disclosure)
    tallies = {_member(at): _tally_bytes(kept.tally(name)) for at, name in enumerate(kept.lineup.names)}
    members = {_SUMS: _sums_of(kept).model_dump_json().encode(), **tallies}
    return saved.save_summary(members, disclosure.shown_plan(analysis.plan))


def open_summary(files: Sequence[SourceFile], choices: Plan) -> Analysis:
    """Its analysis. Thresholds, costs and criteria may differ from the saved ones, and nothing else."""
    if len(files) > 1:
        name = next(file.name for file in files if saved.is_summary(file))
        raise InputError(f"{name} is a summary: a whole evaluation, without its records. Open it without other files.")
    results = _results_in(files[0])
    fixed = [*ReadingChoices.model_fields, *Rules.model_fields]
    if changed := {
        key: getattr(results.plan, key) for key in fixed if getattr(choices, key) != getattr(results.plan, key)
    }:
        raise InputError(
            f"{files[0].name} is a summary, whose sums were made with other choices. "
            "Score the records again to change those.",
            Answer("Use the summary's choices", changed, typed={}),
            choices=list(changed),
        )
    return Analysis(results, choices, choices, tuple(files))


@memo(1)
def _results_in(file: SourceFile) -> StoredResults:
    _, plan = saved.reopen(file)
    with open_zip(file.name, file.read()) as archive:
        try:
            sums = _Sums.model_validate_json(archive.read(_SUMS))
            tallies = {
                name: _tally_in(archive.read(_member(at)), sums.rounded.get(name))
                for at, name in enumerate(sums.lineup.names)
            }
            return _results_of(sums, tallies, plan)
        except (KeyError, TypeError, ValueError, OSError, pa.ArrowException):
            raise InputError(
                f"{file.name} is a damaged summary: a part is missing or unreadable. Save it again."
            ) from None


def _member(position: int) -> str:
    return f"tallies/{position}.parquet"


def _tally_bytes(tally: Tally) -> bytes:
    """Whole numbers pack far better, so a rounded tally counts its probabilities in halves of its last decimal."""
    columns = {"yes_count": tally.yes_count.astype(np.int64), "no_count": tally.no_count.astype(np.int64)}
    if isinstance(tally, RoundedTally):
        columns["half_steps"] = np.rint(tally.p * 2 * 10**tally.decimals).astype(np.int64)
    else:
        columns["p"] = tally.p
    if not (np.array_equal(tally.yes, tally.yes_count) and np.array_equal(tally.no, tally.no_count)):
        columns |= {"yes": tally.yes, "no": tally.no}
    encodings = {name: "DELTA_BINARY_PACKED" if name == "half_steps" else "BYTE_STREAM_SPLIT" for name in columns}
    stream = io.BytesIO()
    pyarrow.parquet.write_table(
        pa.table(columns), stream, compression="zstd", use_dictionary=False, column_encoding=encodings
    )
    return stream.getvalue()


def _tally_in(data: bytes, rounding: tuple[int, ExactSums] | None) -> Tally:
    file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
    if not 0 < file.metadata.num_rows * file.metadata.num_columns <= limits.ROWS:
        raise ValueError("no tally has this size")
    table = file.read()
    columns = {name: table[name].to_numpy().astype(float) for name in table.column_names}
    yes_count = columns["yes_count"]
    no_count = columns["no_count"]
    held = (columns.get("yes", yes_count), columns.get("no", no_count), yes_count, no_count)
    if rounding is None:
        return Tally(columns["p"], *held)
    decimals, exact = rounding
    return RoundedTally(columns["half_steps"] / (2 * 10**decimals), *held, exact, decimals)


def _sums_of(kept: StoredResults) -> _Sums:
    return _Sums(
        statuses={status.key: count for status, count in kept.counts.by_status.items()},
        counts={key: value for key, value in asdict(kept.counts).items() if key != "by_status"},
        lineup=kept.lineup,
        setting={key: getattr(kept.data, key) for key in _SETTING},
        meanings={value: meaning.name for value, meaning in kept.data.meanings.items()},
        notes=[_Note.of(note) for note in kept.notes],
        coverage=kept.coverages,
        rounded={name: (t.decimals, t.exact) for name, t in kept.tallies.items() if isinstance(t, RoundedTally)},
        pairs=[(a, b, sums) for (a, b), sums in kept.pairs.items()],
        variances=kept.own_variances,
        observed_errors=kept.observed_errors,
        scatters=[(name, scatter.tolist()) for (name, _), scatter in kept.scatters.items()],
        bin_sizes=[(name, edges, sizes.tolist()) for (name, edges), sizes in kept.sizes.items()],
        segments=[_segments_of(by, sums) for by, sums in kept.segments.items()],
        own_columns=kept.own_columns,
        wordiest=kept.wordiest,
        records=kept.listed_records,
        worst={
            name: list(zip(each.record.tolist(), each.p.tolist(), each.y.tolist(), each.w.tolist(), strict=True))
            for name, each in kept.worst_records.items()
        },
    )


def _segments_of(by: Any, sums: SegmentSums) -> _Segments:
    return _Segments(
        by=by,
        names=sums.names,
        parts=sums.parts,
        ordered=sums.ordered,
        columns={key: getattr(sums, key).tolist() for key in _SEGMENT_COLUMNS},
        figures={
            name: {key: values.tolist() for key, values in vars(figures).items() if values is not None}
            for name, figures in sums.figures.items()
        },
    )


def _results_of(sums: _Sums, tallies: dict[str, Tally], plan: Plan) -> StoredResults:
    by_status = {_STATUSES[key]: count for key, count in sums.statuses.items()}
    setting: dict[str, Any] = {key: sums.setting[key] for key in _SETTING}
    setting["id_columns"] = tuple(setting["id_columns"])
    return StoredResults(
        plan=plan,
        counts=TypeAdapter(Counts).validate_python({**sums.counts, "by_status": by_status}),
        lineup=sums.lineup,
        data=DataSummary(**setting, meanings={value: Outcome[name] for value, name in sums.meanings.items()}),
        notes=[note.doubt() for note in sums.notes],
        own_columns=sums.own_columns,
        wordiest=sums.wordiest,
        listed_records=sums.records,
        tallies=tallies,
        coverages=sums.coverage,
        worst_records={name: _listed(sums.worst[name]) for name in sums.lineup.forecasts},
        pairs={(a, b): pair for a, b, pair in sums.pairs},
        segments={each.by: _segment_sums(each) for each in sums.segments},
        own_variances=sums.variances,
        observed_errors=sums.observed_errors,
        scatters={(name, len(scatter)): np.array(scatter) for name, scatter in sums.scatters},
        sizes={(name, edges): np.array(sizes) for name, edges, sizes in sums.bin_sizes},
    )


def _listed(rows: Sequence[tuple[int, float, bool, float]]) -> Listed:
    table = np.array(rows, [("record", np.int64), ("p", float), ("y", bool), ("w", float)])
    return Listed(record=table["record"], p=table["p"], y=table["y"], w=table["w"])


def _segment_sums(kept: _Segments) -> SegmentSums:
    return SegmentSums(
        names=kept.names,
        parts=kept.parts,
        ordered=kept.ordered,
        records=np.array(kept.columns["records"], np.int64),
        yes=np.array(kept.columns["yes"], np.int64),
        weight=np.array(kept.columns["weight"]),
        effective_groups=np.array(kept.columns["effective_groups"]),
        figures={
            name: SegmentFigures(**{key: np.array(values) for key, values in figures.items()})
            for name, figures in kept.figures.items()
        },
    )
