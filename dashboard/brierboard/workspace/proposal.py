"""Our best reading of work that has open doubts: the visitor's pick for each, or else its likeliest answer."""

from contextlib import suppress
from dataclasses import dataclass, replace

from brierboard.common.caching import memo
from brierboard.errors import Answer, Doubt, InputError
from brierboard.loading.likeliest import answered, likeliest
from brierboard.loading.pipeline import Pipeline
from brierboard.plan import Plan
from brierboard.workspace.attempt import Attempt, Work, try_work


@dataclass(frozen=True, eq=False)
class Proposal:
    """Some work, its questions, and how far it gets with their answers. With no question, that is its own attempt."""

    work: Work
    questions: tuple[tuple[Doubt, Answer | None], ...]
    attempt: Attempt


@memo(1)
def propose(attempt: Attempt, pipeline: Pipeline) -> Proposal:
    work = attempt.work
    asked: dict[str, tuple[Doubt, Answer]] = {}

    def next_pick() -> tuple[Doubt, Answer] | None:
        offered = ((doubt, answer) for doubt in attempt.doubts if doubt.text not in asked for answer in doubt.answers)
        return next(((doubt, answer) for doubt, answer in offered if work.picks.get(doubt.text) == answer.label), None)

    def left_to_us() -> list[Doubt]:
        """None while a pick is due, since it may change what else is in doubt."""
        return [] if next_pick() else [each for each in attempt.doubts if each.text not in {*work.picks, *asked}]

    def evaluate(choices: Plan) -> None:
        nonlocal attempt
        attempt = try_work(replace(work, choices=choices), pipeline)
        if doubts := left_to_us():
            raise InputError.of(*doubts)

    while True:
        asked |= {each[0].text: each for each in likeliest(attempt.work.choices, left_to_us(), evaluate).proposed}
        if (pick := next_pick()) is None:
            unsettled = [(doubt, None) for doubt in attempt.doubts if doubt.text not in asked]
            return Proposal(work, (*asked.values(), *unsettled), attempt)
        asked[pick[0].text] = pick
        with suppress(InputError):
            evaluate(answered(attempt.work.choices, *pick))
