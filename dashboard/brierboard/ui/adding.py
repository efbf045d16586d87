"""What an upload does to the work: it joins the files that are there, takes their place, or stands beside them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from brierboard.errors import InputError
from brierboard.intake.records.stacking import headers
from brierboard.loading.pipeline import Pipeline
from brierboard.loading.tables import SIDE_FILES
from brierboard.plan import Plan
from brierboard.reading.source_file import SourceFile
from brierboard.text import listed
from brierboard.ui import edits, given
from brierboard.ui.attempt import Attempt, Notice, Work, try_work
from brierboard.ui.carry_over import CELL_ANSWERS, Arrival, Carried

PASTED = "pasted.txt"
STACK = "Stack them"
_CORRECTIONS = "corrections.csv"


@dataclass(frozen=True, eq=False)
class Step:
    """The work that an action leads to, and what to say about it."""

    work: Work
    notice: Notice | None = None
    attempt: Attempt | None = None  # where the work has been tried already


def start_afresh(old: Work, new: Work) -> Step:
    """Close the old work. Undo is offered if it was the visitor's own."""
    if old.files and not old.example:
        return Step(new, Notice(f"Closed {old.title}.", {"Undo": old}))
    return Step(new)


def load_plan(old: Work, plan: Plan) -> Step:
    """Put a plan in place of the choices."""
    # A training or calibration file keeps its role, or it would be scored with the others.
    roles = {role: getattr(plan, role) or getattr(old.choices, role) for role in SIDE_FILES}
    return Step(replace(old, choices=plan.changed(**roles)), Notice("The plan is loaded.", {"Undo": old}))


def add_side_file(old: Work, file: SourceFile, role: str) -> Step:
    """Take a training, calibration or corrections file, in place of any earlier one."""
    earlier = getattr(old.choices, role)
    kept = tuple(each for each in old.files if each.name != earlier)
    if any(each.name == file.name for each in kept):
        file = replace(file, name=f"{SIDE_FILES[role]}-{file.name}")
    changes: dict[str, Any] = {role: file.name}
    if role == "train":
        changes["train_rate"] = None
    elif role == "calibration":
        changes["recalibrate"] = old.choices.recalibrate or "platt"
    sources = [source for source in old.choices.sources if source.file != earlier]
    choices = old.choices.changed(**changes, sources=sources)
    if role == "corrections":
        notice = Notice(f"The corrections in {file.name} are in use, in place of any before them.", {"Undo": old})
        return Step(Work((*kept, file), choices, old.example), notice)
    return Step(Work((*kept, file), choices), _shared_answers(file, role, old))


def with_corrections(old: Work, table: bytes | None) -> Work:
    """The work with this CSV table in place of its corrections file, or with none."""
    earlier = old.choices.corrections
    files = [file for file in old.files if file.name != earlier]
    if table:
        files = list(edits.distinctly_named([*files, SourceFile(_CORRECTIONS, table)]))
    sources = [source for source in old.choices.sources if source.file != earlier]
    choices = old.choices.changed(corrections=files[-1].name if table else None, sources=sources)
    return Work(tuple(files), choices, old.example)


def add_tables(
    present: Attempt, new: Sequence[SourceFile], plan: Plan | None, pipeline: Pipeline, pile: Work | None = None
) -> Step:
    """Take files to score, and any plan that came with them.

    `pile` is the stack that the last upload offered, so that parts which come one at a time can all be stacked at once.
    """
    old = present.work
    new = edits.distinctly_named(new)
    if not old.files:
        return Step(Work(tuple(new), plan or old.choices))
    if old.example or old.is_summary:
        return start_afresh(old, Work(tuple(new), plan or Plan()))
    if {file.name for file in new} & {file.name for file in old.files}:
        return _replace_namesakes(present, new, plan)
    if plan is None and _are_more_parts(present, new):
        grown = Work((*old.files, *new), old.choices.changed(skip_invalid=None))
        text = f"Added {Work(tuple(new)).title} to the stack. It is read like the other parts."
        return Step(grown, Notice(text, {"Undo": old, "Use it on its own": Work(tuple(new))}))
    step = _join_or_replace(present, new, plan, pipeline)
    has_replaced = old.files[0] not in step.work.files
    if plan is None and has_replaced and step.notice and (stack := _stacked(pile or old, new)):
        text = f"{step.notice.text} If {stack.title} are parts of one table, stack them."
        return replace(step, notice=Notice(text, {STACK: stack, **step.notice.offers}))
    return step


def _are_more_parts(present: Attempt, new: Sequence[SourceFile]) -> bool:
    """Whether the files were stacked, and each new table has the columns of one that is there."""
    choices = present.work.choices
    if not (choices.stack and present.reading and (alone := _arrival(present, new).alone)):
        return False
    known = [headers(table, choices).keys() for table in present.reading.tables]
    return all(headers(table, choices).keys() in known for table in alone.tables)


def _stacked(earlier: Work, new: Sequence[SourceFile]) -> Work | None:
    """The earlier files and the new as parts of one table, if they look like that."""
    if {file.name for file in new} & {file.name for file in earlier.files}:
        return None
    files = (*earlier.files, *new)
    choices = edits.without_part_column(earlier.choices).changed(stack=None, skip_invalid=None)
    try:
        offer = Pipeline().read(files, choices).offer
    except InputError:
        return None
    return Work(files, choices.changed(**offer.answers[0].changes)) if offer else None


def _replace_namesakes(present: Attempt, new: Sequence[SourceFile], plan: Plan | None) -> Step:
    """Each new file takes the place of the old one with its name."""
    old = present.work
    names = {file.name for file in new}
    kept = [file for file in old.files if file.name not in names]
    if present.dataset and present.dataset.records.keys is None and old.choices.corrections not in names:
        kept = [file for file in kept if file.name != old.choices.corrections]  # they go by lines, which may have moved
    carried = _carried(_arrival(present, new), kept, plan)
    copies = edits.distinctly_named([*old.files, *new])[len(old.files) :]
    both, _ = _joined(_arrival(present, copies), plan)
    replaced = listed([file.name for file in old.files if file.name in names])
    text = f"Replaced {replaced} with the new upload."
    return _take_place(old, (*kept, *new), carried, text=text, both=both)


def _join_or_replace(present: Attempt, new: Sequence[SourceFile], plan: Plan | None, pipeline: Pipeline) -> Step:
    """Join the new files with the old. If they can't be joined, but are complete, they take the old ones' place."""
    old = present.work
    title = Work(tuple(new)).title
    arrival = _arrival(present, new)
    joined, carried = _joined(arrival, plan)
    tried = try_work(joined, pipeline)
    offers = {"Undo": old}
    if len(new) == 1 and "correction" in new[0].name.lower():
        offers["Use it as corrections"] = add_side_file(old, new[0], "corrections").work
    if tried.error and (alone := _on_their_own(arrival, plan)):
        files, carried_alone = alone
        if tried.cannot_join and not _is_second_paste(new, old):
            text = f"{title} can't be joined with {old.title}, so it has taken its place."
            return _take_place(old, files, carried_alone, text=text, both=joined)
        offers["Use it on its own"] = Work(files, carried_alone.choices)
    return Step(joined, Notice(f"Added {title}.{_about_withdrawn(carried)}", offers), tried)


def _arrival(present: Attempt, new: Sequence[SourceFile]) -> Arrival:
    old = present.work
    return Arrival(new=new, old=old.files, choices=old.choices, reading=present.reading, dataset=present.dataset)


def _carried(arrival: Arrival, kept: Sequence[SourceFile], plan: Plan | None) -> Carried:
    """The plan that came with the new files, or else the old choices that still apply."""
    carried = Carried(plan) if plan else arrival.carried(kept)
    name = arrival.choices.corrections
    if carried.choices.corrections or not any(file.name == name for file in kept):
        return carried
    return replace(carried, choices=carried.choices.changed(corrections=name))


def _joined(arrival: Arrival, plan: Plan | None) -> tuple[Work, Carried]:
    """The work with the new files beside all the old ones."""
    carried = _carried(arrival, arrival.old, plan)
    choices = carried.choices if plan else carried.choices.changed(only=None)
    return Work((*arrival.old, *arrival.new), choices), carried


def _on_their_own(arrival: Arrival, plan: Plan | None) -> tuple[tuple[SourceFile, ...], Carried] | None:
    """The files and choices for scoring the new files without the old, or None if they don't seem complete."""
    if edits.same_columns(arrival.reading, arrival.alone):  # as next month's file has
        staying = edits.side_names(arrival.choices) - {arrival.choices.corrections}  # those were for the old records
        side = [file for file in arrival.old if file.name in staying]
        return (*arrival.new, *side), _carried(arrival, side, plan)
    if edits.stands_alone(arrival.alone):
        return tuple(arrival.new), Carried(plan or Plan())
    return None


def _take_place(old: Work, files: tuple[SourceFile, ...], carried: Carried, *, text: str, both: Work) -> Step:
    """Put `files` in place of the old work, and offer what else the visitor may have meant."""
    offers = {"Undo": old, "Keep both": both}
    if carried.withdrawn:
        offers["Use the same answers"] = Work(files, old.choices.changed(corrections=carried.choices.corrections))
    if old.choices.corrections and not carried.choices.corrections:
        text += " The corrections were for the earlier records, and are no longer in use."
    return Step(Work(files, carried.choices), Notice(text + _about_withdrawn(carried), offers))


def _is_second_paste(new: Sequence[SourceFile], old: Work) -> bool:
    return new[0].name.startswith("pasted (") and any(file.name == PASTED for file in old.files)


def _about_withdrawn(carried: Carried) -> str:
    if not carried.withdrawn:
        return ""
    answers = listed([f'"{label}"' for label in carried.withdrawn], 5)
    return f" What you said of the earlier data no longer applies: {answers}."


def _shared_answers(file: SourceFile, role: str, before: Work) -> Notice | None:
    """A notice of the answers that a training or calibration file takes over from the scored files, if any."""
    shared = before.choices.model_dump(include=set(CELL_ANSWERS) - {"event", "ignore", "stack"})
    in_percent = before.choices.percent or any(source.percent for source in before.choices.sources)
    if role == "calibration" and in_percent:
        shared["percent"] = True
    labels = [f'"{answer.label}"' for answer in given.removable(Plan(**shared))]
    if not labels:
        return None
    return Notice(f"{file.name} is read like the scored files, with {listed(labels)}.", {"Undo": before})
