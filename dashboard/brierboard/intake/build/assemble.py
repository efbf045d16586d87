"""The last step of intake: from tables whose roles are settled to a Dataset."""

from collections.abc import Iterator

from brierboard.dataset.dataset import Dataset
from brierboard.dataset.outcomes import Outcomes
from brierboard.dataset.records import Records
from brierboard.errors import refuse
from brierboard.intake.build.class_views import viewed
from brierboard.intake.build.own_outcomes import without_unscored
from brierboard.intake.build.record_outcomes import read_outcomes
from brierboard.intake.build.series import read_series
from brierboard.intake.checks.forecasters import forecaster_questions
from brierboard.intake.checks.late_forecasts import guard_questions
from brierboard.intake.checks.remarks import remarks
from brierboard.intake.detect.steps import Understanding
from brierboard.intake.detect.submissions import solution_questions
from brierboard.intake.exports.carried import read_carried, with_carried
from brierboard.intake.exports.ledger_kind import with_ledger_kind
from brierboard.intake.records.join import Holder, Join, Link, join
from brierboard.intake.records.record_columns import RecordColumn
from brierboard.plan import Plan
from brierboard.plan.roles import COLUMN_ROLES
from brierboard.reading.table import Column
from brierboard.text import fold


def read_dataset(understanding: Understanding, plan: Plan) -> Dataset:
    """Parse and join the files. Raises while a question about them is open."""
    refuse(understanding.questions)
    dataset = assemble(join(understanding.used), understanding, plan)
    return viewed(dataset, plan, has_options=any(draft.get("option") for draft in understanding.used))


def assemble(joined: Join, understanding: Understanding, plan: Plan) -> Dataset:
    plan = with_ledger_kind(understanding.used, plan)
    read = read_outcomes(joined, plan)
    series, unowned_faults = read_series(joined, read, plan)
    refuse(
        [*forecaster_questions(joined, series, plan), *guard_questions(joined, plan), *solution_questions(joined, plan)]
    )
    forecasts = {name: each.forecast for name, each in series.items()}
    notes = [*understanding.notes, *remarks(joined, read, series, plan)]
    if read.outcomes.kind == "own":
        forecasts, dropped = without_unscored(forecasts, read.outcomes.codes)
        notes += dropped
    carried = read_carried(joined, list(series), read.layout, plan)
    return Dataset(
        records=_records(joined, with_carried(read.outcomes, carried), plan),
        forecasts=forecasts,
        faults=(*read.outcomes.faults, *unowned_faults),
        notes=tuple(notes),
        carried=carried,
    )


def _records(joined: Join, outcomes: Outcomes, plan: Plan) -> Records:
    own: dict[str, str] = {}
    for link in joined.links:
        for column in _own_columns(link):
            own.setdefault(fold(column.name), column.name)
    times = {role: joined.in_role(role) for role in ("opened", "deadline", "resolved")}
    return Records(
        count=joined.count,
        keys=joined.keys,
        id_columns=tuple(column.name for column in joined.links[0].draft.get("id")),
        outcomes=outcomes,
        files=tuple(link.file for link in joined.links),
        columns={name: RecordColumn(joined, holders, plan) for name, holders in _holders_by_name(joined).items()},
        own=tuple(own.values()),
        roles={role: frozenset(column.name for _, column in joined.in_role(role)) for role in COLUMN_ROLES},
        times={role: RecordColumn(joined, holders, plan) for role, holders in times.items() if holders},
    )


def _holders_by_name(joined: Join) -> dict[str, tuple[Holder, ...]]:
    """For each header, the files that have it: spelled so, or else in another case or spacing."""
    alike: dict[str, dict[Link, Column]] = {}
    for link in joined.links:
        for name, column in link.table.columns.items():
            alike.setdefault(fold(name), {}).setdefault(link, column)
    names = dict.fromkeys(name for link in joined.links for name in link.table.columns)
    return {
        name: tuple((link, link.table.columns.get(name, column)) for link, column in alike[fold(name)].items())
        for name in names
    }


def _own_columns(link: Link) -> Iterator[Column]:
    """The user's columns that are neither a forecast nor the outcome nor the whole id."""
    draft = link.draft
    used = {column for role in ("outcome", "forecast", "model", "option") for column in draft.get(role)}
    if len(draft.get("id")) == 1:
        used.update(draft.get("id"))
    if draft.preset:
        used.update(filter(None, map(draft.table.find, draft.preset.machinery)))
    return (c for c in link.table.columns.values() if c.named and c not in used and len(c.sample))
