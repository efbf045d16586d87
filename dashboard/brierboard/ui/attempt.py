"""A visitor's work, how far it got, and what they are told about it."""

from dataclasses import dataclass, field

from brierboard.dataset.dataset import Dataset
from brierboard.errors import InputError, JoinError
from brierboard.evaluation.analysis import Analysis
from brierboard.intake.guess_keys import JoinQuestion
from brierboard.loading.pipeline import Pipeline, Reading
from brierboard.plan import Plan
from brierboard.reading.source_file import SourceFile
from brierboard.text import listed
from brierboard.ui.places import Example


@dataclass(frozen=True, eq=False)
class Work:
    """Files, and the choices made for them."""

    files: tuple[SourceFile, ...] = ()
    choices: Plan = field(default_factory=Plan)
    example: Example | None = None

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

    @property
    def cannot_join(self) -> bool:
        questions = self.error.questions if self.error else ()
        return isinstance(self.error, JoinError) or any(isinstance(each, JoinQuestion) for each in questions)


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
        attempt.reading = pipeline.read(work.files, work.choices)
        attempt.dataset = pipeline.dataset(attempt.reading, work.choices)
        attempt.analysis = pipeline.run(work.files, work.choices)
    except InputError as error:
        attempt.error = error.with_traceback(None)  # its frames would keep their arrays alive
    return attempt
