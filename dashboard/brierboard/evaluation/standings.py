"""Standings: forecasters who answered different questions, ranked with an allowance for difficulty and luck."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from brierboard.common.caching import memo
from brierboard.dataset.dataset import Dataset
from brierboard.dataset.status import Status
from brierboard.errors import Doubt
from brierboard.evaluation.in_memory import facts
from brierboard.evaluation.in_memory.results import has_records
from brierboard.evaluation.overview import DataSummary
from brierboard.evaluation.results import Results
from brierboard.evaluation.scores import is_uneven
from brierboard.evaluation.slicing.horizons import offer_to_average
from brierboard.ledger.contest import Answers, Contest, build_contest
from brierboard.ledger.model import group_numbers
from brierboard.plan import Plan
from brierboard.scoring.arrays import defined, distinct, largest, ratio
from brierboard.scoring.groups import Sample
from brierboard.scoring.ranking.standings import Entries, Fit, fit_standings

_QUESTIONS_LISTED = 20
_FEWEST_PEOPLE = 3
_TIME_CHOICES = {"horizon", "pick", "every"}
_CHOICES = {
    "where",
    "weight",
    "group",
    "ignore",
    "combine",
    "min_records",
    "skip_invalid",
    *_TIME_CHOICES,
}  # all that bear on them


@dataclass(frozen=True, kw_only=True)
class Standing:
    """One forecaster. Each field is a key of `standings` in the JSON. The unranked have only their raw figures."""

    name: str
    rank: int | None = None
    records: int  # their own
    brier: float | None  # on those
    unshrunk: float | None = None  # the score to expect on all the records
    adjusted: float | None = None  # that, pulled towards the mean as far as it may be luck
    low: float | None = None
    high: float | None = None
    questions: int  # the same as `records`, unless those are moments
    rps: float | None = None  # with ordered classes; the adjusted figures then go by it


@dataclass(frozen=True, kw_only=True)
class QuestionFacts:
    """How one question went."""

    id: str
    outcome: str
    forecasters: int
    difficulty: float | None  # the score to expect of an average forecaster
    crowd_score: float | None
    crowd_probability: float | None  # of YES, or of the class that happened; over its life, the mean
    text: str  # the wordiest of the user's cells


@dataclass(frozen=True, eq=False, kw_only=True)
class Standings:
    """A contest's outcome. It names no winner: that takes a head-to-head on shared records."""

    rows: list[Standing]  # best first, and then the unranked
    differ: bool  # whether these forecasters differ by more than chance; if not, nobody is said to lead
    crowds: list[Standing]  # where each would fall; they take no part in the fit
    hardest: list[QuestionFacts]
    crowd_misses: list[QuestionFacts]  # where the first crowd was most wrong
    counts: Mapping[Status, int]  # a record is scored if anyone answered it in time
    questions: int  # of the scored records
    skipped: int  # answers left out for a bad cell
    too_few: int  # forecasters who are unranked for having under `min_records`
    data: DataSummary
    plan: Plan
    notes: tuple[Doubt, ...]

    @property
    def ranked(self) -> list[Standing]:
        return [row for row in self.rows if row.rank is not None]

    @property
    def has_ranges(self) -> bool:
        """All who are ranked have a range, or none does."""
        return self.rows[0].low is not None


@memo()
def is_contest(dataset: Dataset) -> bool:
    """Whether several forecasters answered different records, so that standings say more than a common ranking."""
    people = list(dataset.people())
    if len(people) < _FEWEST_PEOPLE:
        return False
    answers = np.zeros(dataset.records.count, np.int32)
    for forecast in people:
        answers[forecast.record] += 1  # a repeated index adds once
    return bool(((answers > 0) & (answers < len(people))).any())


def standings_beside(results: Results) -> Standings | None:
    """The standings of the files that these results are of, where they are a contest or the crowd is in play."""
    if not has_records(results):
        return None
    dataset = results.ledger.dataset
    dataset = dataset.as_read or dataset
    wanted = is_contest(dataset) or (is_uneven(results) and len(dataset.forecasts) >= _FEWEST_PEOPLE)
    return standings(dataset, results.plan) if wanted else None


def standings(dataset: Dataset, plan: Plan) -> Standings:
    """Everyone read is in them, whichever forecasts the plan compares side by side."""
    used = plan.model_dump(include=_CHOICES, exclude_defaults=True)
    return replace(_remembered(dataset, Plan(**used)), plan=plan)


@memo(2)
def _remembered(dataset: Dataset, plan: Plan) -> Standings:
    contest = build_contest(dataset, plan)
    records = contest.dataset.records
    data = facts.data_summary_of(contest.dataset, list(dataset.people()))
    entries = _entries(contest)
    fit = fit_standings(entries)
    raw = [_raw(each, contest, ordered=data.ordered) for each in contest.people]
    has_enough = np.array([row.questions >= (plan.min_records or 0) for row in raw])
    is_fitted = ~np.isnan(fit.unshrunk)
    scored = np.flatnonzero(contest.eligibility.status == Status.SCORED)
    questions = _Questions(contest, entries, fit)
    return Standings(
        rows=_ranked(raw, fit, is_fitted & has_enough),
        differ=fit.differ,
        crowds=[_placed(each, contest, entries, fit, ordered=data.ordered) for each in contest.crowds],
        hardest=questions.worst_by(questions.difficulty),
        crowd_misses=questions.worst_by(questions.crowd_score),
        counts=contest.counts,
        questions=records.count_questions(scored),
        skipped=contest.skipped,
        too_few=int(np.count_nonzero(is_fitted & ~has_enough)),
        data=data,
        plan=plan,
        notes=(
            *contest.dataset.notes,
            *offer_to_average(contest.dataset, plan),
            *_stored_moments(dataset),
            *contest.doubts,
        ),
    )


def _stored_moments(dataset: Dataset) -> list[Doubt]:
    """A ledger that was written with `--every` has a record for each moment, and no longer tells its questions."""
    if dataset.imported is None or " @ " not in dataset.records.ids(np.array([0]))[0].as_py():
        return []
    summary = (
        "This ledger's records are moments in the lives of questions, and each is counted here as a question. "
        "For the right counts, take the standings from the original files, scored over time."
    )
    return [Doubt("ledger-of-moments", "warning", summary, choices=("every",))]


def _entries(contest: Contest) -> Entries:
    eligibility = contest.eligibility
    people = contest.people
    count = len(eligibility.status)
    return Entries(
        who=np.repeat(np.arange(len(people), dtype=np.int32), [len(each.records) for each in people]),
        record=np.concatenate([each.records for each in people]),
        loss=np.concatenate([each.scored.loss for each in people]),
        people=len(people),
        weight=np.ones(count) if eligibility.weight is None else eligibility.weight,
        group=np.arange(count) if eligibility.groups is None else group_numbers(eligibility.groups),
    )


def _raw(answers: Answers, contest: Contest, *, ordered: bool) -> Standing:
    weight = contest.eligibility.weight
    sample = Sample(len(answers.records), None if weight is None else weight[answers.records])
    return Standing(
        name=answers.name,
        records=len(answers.records),
        questions=contest.dataset.records.count_questions(answers.records),
        brier=sample.mean(answers.scored.squared_error),
        rps=sample.mean(answers.scored.loss) if ordered else None,
    )


def _ranked(raw: list[Standing], fit: Fit, is_ranked: np.ndarray) -> list[Standing]:
    """Best first, with a shared rank on a tie."""
    people = np.flatnonzero(is_ranked)
    values = fit.adjusted[people].round(10)
    order = np.argsort(values, kind="stable")
    ranks = np.searchsorted(values[order], values[order]) + 1
    ranked = [
        replace(
            raw[person],
            rank=int(rank),
            unshrunk=float(fit.unshrunk[person]),
            adjusted=float(fit.adjusted[person]),
            low=defined(fit.adjusted[person] - fit.margin[person]),
            high=defined(fit.adjusted[person] + fit.margin[person]),
        )
        for person, rank in zip(people[order], ranks, strict=True)
    ]
    return ranked + [raw[person] for person in np.flatnonzero(~is_ranked)]


def _placed(crowd: Answers, contest: Contest, entries: Entries, fit: Fit, *, ordered: bool) -> Standing:
    """A crowd answers every record in the fit, so its mean loss on those is its score on all of them."""
    fitted = ~np.isnan(fit.difficulty[crowd.records])
    sample = Sample(int(fitted.sum()), entries.weight[crowd.records][fitted])
    return replace(_raw(crowd, contest, ordered=ordered), unshrunk=sample.mean(crowd.scored.loss[fitted]))


class _Questions:
    """Each question's figures: over its life, the weighted means of its moments'."""

    def __init__(self, contest: Contest, entries: Entries, fit: Fit) -> None:
        records = contest.dataset.records
        self._questions = records.questions
        self._of_record = records.life.question if records.life else np.arange(records.count)
        self._weight = entries.weight
        pairs = distinct(self._of_record[entries.record].astype(np.int64) * entries.people + entries.who)
        self._forecasters = np.bincount(pairs // entries.people, minlength=self._questions.count)
        fitted = np.flatnonzero(~np.isnan(fit.difficulty))
        self.difficulty = self._means(fitted, fit.difficulty[fitted])
        self.crowd_score = self._crowd_probability = np.full(self._questions.count, np.nan)
        for crowd in contest.crowds[:1]:
            self.crowd_score = np.where(self._forecasters > 1, self._means(crowd.records, crowd.scored.loss), np.nan)
            self._crowd_probability = self._means(crowd.records, crowd.scored.given)

    def _means(self, records: np.ndarray, values: np.ndarray) -> np.ndarray:
        question = self._of_record[records]
        weight = self._weight[records]
        count = self._questions.count
        return ratio(np.bincount(question, weight * values, count), np.bincount(question, weight, count))

    def worst_by(self, figure: np.ndarray) -> list[QuestionFacts]:
        known = np.flatnonzero(~np.isnan(figure))
        chosen = known[largest(figure[known], _QUESTIONS_LISTED)]
        column = self._questions.wordiest_column()
        ids = self._questions.ids(chosen).to_pylist()
        outcomes = self._questions.outcomes.in_words(chosen).to_pylist()
        texts = column.text(chosen).to_pylist() if column else [""] * len(chosen)
        return [
            QuestionFacts(
                id=ids[at],
                outcome=outcomes[at],
                forecasters=int(self._forecasters[question]),
                difficulty=defined(self.difficulty[question]),
                crowd_score=defined(self.crowd_score[question]),
                crowd_probability=defined(self._crowd_probability[question]),
                text=texts[at],
            )
            for at, question in enumerate(chosen)
        ]
