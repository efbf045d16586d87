"""From tables and the user's choices to a plan with every role filled in, or to the questions that stand between."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from brierboard.errors import Answer, Doubt
from brierboard.intake.detect.class_questions import ask_about_class_choices, ask_about_class_scales
from brierboard.intake.detect.classes import guess_classes
from brierboard.intake.detect.draft import Draft, clashing_roles, start_drafts
from brierboard.intake.detect.fates import fate_notes, settle_fates
from brierboard.intake.detect.forecasts import guess_forecasts
from brierboard.intake.detect.keys import guess_ids, guess_model, guess_outcome
from brierboard.intake.detect.options import ask_about_hub, ask_about_options
from brierboard.intake.detect.outcome_sets import columns_spelling, guess_outcome_sets
from brierboard.intake.detect.scale_questions import ask_about_idle_scales
from brierboard.intake.detect.submissions import name_solution, tell_submissions_apart
from brierboard.intake.detect.time_columns import guess_times, note_open_times
from brierboard.intake.exports import fatebook
from brierboard.intake.exports.ledger_kind import is_ledger_of_classes, settle_ledger_classes
from brierboard.intake.schema import presets
from brierboard.plan import ROLES, Plan, Source
from brierboard.reading.table import Table
from brierboard.text import counted, listed


@dataclass(frozen=True, eq=False)
class Understanding:
    """What we made of the files: a draft of each, the questions still open, and notes for the user."""

    drafts: tuple[Draft, ...]
    questions: tuple[Doubt, ...]
    notes: tuple[Doubt, ...]

    @property
    def used(self) -> list[Draft]:
        return [draft for draft in self.drafts if not draft.source.skip]

    def complete(self, plan: Plan) -> Plan:
        """The plan with each role under its file, and with the rules that a known layout brings."""
        sources = [Source(file=d.table.name, skip=True) if d.source.skip else d.finished() for d in self.drafts]
        changes: dict[str, Any] = {**dict.fromkeys(ROLES), "sources": sources}
        for draft in self.used:
            if draft.preset:
                changes |= _preset_rules(draft.preset, draft.table, plan)
        changes["missing"] = plan.missing or self._default_missing()
        # A stored plan still has the filter that left out the options which are now asked for.
        outdated = [f"{column.name} =" for draft in self.used if draft.preset for column in draft.get("option")]
        filters = [text for text in (*self.preset_filters, *plan.where) if text not in outdated]
        return plan.changed(**changes, where=list(dict.fromkeys(filters)))

    def _default_missing(self) -> str:
        """The rule for missing forecasts: a ledger that filled some with the reference does so again."""
        ledgers = [draft.table for draft in self.used if draft.preset is presets.LEDGER]
        if any(presets.filled_rows(table).any() for table in ledgers):
            return "reference"
        return "exclude"

    @property
    def preset_filters(self) -> list[str]:
        """The conditions that keep only the yes-or-no questions of a known download."""
        filters = []
        for draft in self.used:
            if draft.preset and draft.preset.yes_or_no:
                name, value = draft.preset.yes_or_no
                if (column := draft.table.find(name)) and column not in draft.get("option"):
                    filters.append(f"{name} = {value}".rstrip())
        return filters


def _preset_rules(preset: presets.Preset, table: Table, plan: Plan) -> dict[str, str]:
    """The column for each rule that a known layout brings, unless the user set the rule or the column is blank."""
    rules = {}
    for rule, name in preset.rules.items():
        column = table.find(name)
        if getattr(plan, rule) is None and column and len(column.sample):
            rules[rule] = column.name
    return rules


def understand(tables: Sequence[Table], plan: Plan, beside: Sequence[Table] = ()) -> Understanding:
    """Work out each column's role: take what was given, then guess the rest."""
    plan = name_solution(tables, plan)
    drafts, questions = start_drafts([fatebook.without_tags(table, plan) for table in tables], plan)
    used = [draft for draft in drafts if not draft.source.skip]
    tell_submissions_apart(used, plan)
    questions += [question for draft in used for question in clashing_roles(draft)]
    if not questions and not used:
        questions.append(Doubt("bad-input", "error", "There is no file to score. Add one."))
    if questions:
        return Understanding(tuple(drafts), tuple(questions), notes=())
    if len(used) > 1 and (ledgers := [draft.table.name for draft in used if draft.preset is presets.LEDGER]):
        text = f"{ledgers[0]} is a ledger: a whole evaluation, with rules of its own. Open it without other files."
        return Understanding(tuple(drafts), (Doubt("cannot-join", "error", text),), ())
    if questions := [*ask_about_hub(used, plan)] or guess_outcome_sets(used, plan):
        return Understanding(tuple(drafts), tuple(questions), notes=())
    about_outcome = list(guess_outcome(used))
    questions += about_outcome
    questions += guess_ids(used, beside)
    guess_times(used)
    about_classes = [] if about_outcome else _settle_classes(used, plan)
    waits_for_outcome = bool(about_outcome) and _may_hold_classes(used)  # before a guess takes the class columns
    about_forecasts = guess_forecasts(used, plan)
    for draft in used:
        questions += fatebook.offer_question(draft)
        if draft.get("forecast"):
            questions += guess_model(draft)
    if about_classes:
        about_forecasts = about_classes
    elif not about_outcome:
        about_forecasts = list(ask_about_options(used, plan)) or about_forecasts
        about_forecasts += ask_about_class_scales(used, plan)
        about_forecasts = about_forecasts or [*ask_about_class_choices(used, plan), *ask_about_idle_scales(used, plan)]
    elif waits_for_outcome:
        about_forecasts = []
    note_open_times(used)
    settle_fates(used, plan)
    notes = (*fate_notes(used), *_reading_notes(drafts, plan))
    return Understanding(tuple(drafts), (*questions, *about_forecasts), notes)


def _settle_classes(drafts: Sequence[Draft], plan: Plan) -> list[Doubt]:
    """A ledger says what its classes are. Those of other files are guessed."""
    if is_ledger_of_classes(drafts[0]):
        return list(settle_ledger_classes(drafts[0], plan))
    return guess_classes(drafts, plan)


def _may_hold_classes(drafts: Sequence[Draft]) -> bool:
    """Whether what the forecasts are depends on which column is the outcome, so that they can't be asked about yet."""
    return any(columns_spelling(column, drafts) for draft in drafts for column in draft.free())


def _line_notes(table: Table) -> Iterator[Doubt]:
    """The lines that were left out, each with its reason, and whatever else the reader did."""
    by_reason: dict[str, list[int]] = {}
    for line, reason in table.left_out:
        by_reason.setdefault(reason, []).append(line)
    if by_reason:
        parts = [f"{table.place} {listed(lines, 10)} ({reason})" for reason, lines in by_reason.items()]
        summary = (
            f"{table.name}: {counted(len(table.left_out), table.place)} left out: {'; '.join(parts)}. "
            "Check that none is a record."
        )
        yield Doubt("skipped-lines", "note", summary, file=table.name, lines=table.skipped[:10])
    yield from table.remarks


def _reading_notes(drafts: Sequence[Draft], plan: Plan) -> Iterator[Doubt]:
    """Notes on the files, lines and weights that were not used."""
    for draft in drafts:
        table = draft.table
        if draft.source.skip:
            yield Doubt("unused-file", "note", f"{table.name} holds no forecasts or outcomes, and was not used.")
        else:
            for each in (*table.parts, table):
                yield from _line_notes(each)
        yield from fatebook.offer_note(draft)
        if draft.preset is presets.METACULUS_QUESTIONS and table.find("Question Weight") and not plan.weight:
            yield Doubt(
                "unused-weights",
                "note",
                'Every question counts the same: "Question Weight" is used only if you ask.',
                (Answer("Use the question weights", {"weight": "Question Weight"}),),
            )
