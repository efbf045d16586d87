"""A visitor's work, how far it got, and what they are told about it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from brierboard.common.text import listed
from brierboard.dataset.dataset import Dataset
from brierboard.errors import Doubt, InputError, TooManyToCompare
from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.contenders import standings_come_first
from brierboard.evaluation.standings import Standings, standings_beside
from brierboard.loading.pipeline import Pipeline, Reading
from brierboard.plan import Plan
from brierboard.reading.formats.saved import is_summary
from brierboard.reading.source_file import SourceFile
from brierboard.workspace.places import Example


@dataclass(frozen=True, eq=False)
class Work:
    """Files, and the choices made for them."""

    files: tuple[SourceFile, ...] = ()
    choices: Plan = field(default_factory=Plan)
    example: Example | None = None
    picks: Mapping[str, str] = field(default_factory=dict)  # by a doubt's text, the label of an answer not yet in force
    waiting: tuple[SourceFile, ...] = ()  # uploads whose place is still to be chosen

    @cached_property
    def is_summary(self) -> bool:
        return any(map(is_summary, self.files))

    @property
    def title(self) -> str:
        return listed([file.name for file in self.files], 3)


@dataclass(eq=False)
class Attempt:
    """How far some work got. The stages from the one that gave `error` onwards are None."""

    work: Work
    reading: Reading | None = None
    dataset: Dataset | None = None
    analysis: Analysis | None = None
    error: InputError | None = None
    standings_alone: Standings | None = None  # in place of `analysis`, where there are too many to compare

    @property
    def has_results(self) -> bool:
        return bool(self.analysis or self.standings_alone)

    @cached_property
    def standings(self) -> Standings | None:
        """The standings, where forecasters answered different records or are too many to compare."""
        if self.analysis is None:
            return self.standings_alone
        try:
            return standings_beside(self.analysis.results)
        except InputError:  # about a forecast that is not compared, so it must not stop the other pages
            return None

    @property
    def opens_on_standings(self) -> bool:
        if self.standings is None:
            return False
        return self.analysis is None or standings_come_first(self.standings, self.analysis.results)

    @property
    def doubts(self) -> tuple[Doubt, ...]:
        return self.error.doubts if self.error else ()


@dataclass(frozen=True, eq=False)
class Notice:
    """What the last action did, and the other things that the visitor may have meant."""

    text: str
    offers: dict[str, Work] = field(default_factory=dict)  # by the label of each one's button
    refused: bool = False


def try_work(work: Work, pipeline: Pipeline) -> Attempt:
    """Take the work through as many stages as it can pass."""
    attempt = Attempt(work)
    if not work.files:
        return attempt
    try:
        if not work.is_summary:
            attempt.reading = pipeline.read(work.files, work.choices)
            attempt.dataset = pipeline.dataset(attempt.reading, work.choices)
        try:
            attempt.analysis = pipeline.run(work.files, work.choices)
        except TooManyToCompare:
            attempt.standings_alone = pipeline.standings(work.files, work.choices)
    except InputError as error:
        attempt.error = error.with_traceback(None)  # its frames would keep their arrays alive
    return attempt
