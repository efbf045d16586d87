"""How well do the standings find the best forecasters, beside two simpler rankings? Seeded.

python benchmarks/simulation_standings.py
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit
from scipy.stats import spearmanr

from brierboard.scoring.arrays import runs
from brierboard.scoring.ranking.standings import Entries, Fit, fit_standings
from simulation import print_head, table_row

RUNS = 100
RUNS_AMONG_EQUALS = 500
MOMENTS = 8  # of a question, where it has several


@dataclass(frozen=True)
class Tournament:
    """Who answers what, in a synthetic contest."""

    title: str
    people: int = 100
    questions: int = 200
    fewest: int = 3  # answers from one person
    most: int = 150
    pickiness: float = 0.0  # how strongly each person leans to easy questions, or to hard ones
    skilled_answer_more: bool = False
    noise: tuple[float, float] = (0.2, 1.8)  # in the log odds, of the best and the worst forecaster
    overconfident: float = 0.0  # the share of people who triple their log odds
    has_moments: bool = False  # each answer stands for some of its question's moments, which form a group

    def draw(self, rng: np.random.Generator) -> tuple[Entries, np.ndarray]:
        """The answers, and each person's true score: what they would expect on all the questions, as those resolved."""
        log_odds = rng.normal(0, 2, self.questions)
        happened = rng.random(self.questions) < expit(log_odds)
        noise = np.sort(rng.uniform(*self.noise, self.people))
        boldness = np.where(rng.random(self.people) < self.overconfident, 3, 1)
        answers = np.exp(rng.uniform(np.log(self.fewest), np.log(self.most), self.people)).round()
        if self.skilled_answer_more:
            answers = np.sort(answers)[::-1]
        ease = (np.abs(log_odds) - np.abs(log_odds).mean()) / np.abs(log_odds).std()
        appeal = self.pickiness * rng.normal(size=(self.people, 1)) * ease + rng.gumbel(size=(self.people, len(ease)))
        who, question = np.nonzero((-appeal).argsort().argsort() < answers[:, None])
        said = expit(boldness[who] * (log_odds[question] + noise[who] * rng.normal(size=len(who))))
        errors, chances = np.polynomial.hermite_e.hermegauss(15)
        might_say = expit(boldness[:, None, None] * (log_odds[:, None] + noise[:, None, None] * errors))
        truth = ((might_say - happened[:, None]) ** 2).mean(axis=1) @ chances / chances.sum()
        return self._entries(who, question, (said - happened[question]) ** 2, rng), truth

    def _entries(self, who: np.ndarray, question: np.ndarray, loss: np.ndarray, rng: np.random.Generator) -> Entries:
        """With moments, each person has a habit of joining early or late."""
        moments = MOMENTS if self.has_moments else 1
        habit = rng.random(self.people)
        answer, moment = runs(1 + rng.binomial(moments - 1, habit[who]))
        group = np.arange(self.questions).repeat(moments)
        record = question[answer] * moments + moment
        return Entries(
            who=who[answer],
            record=record,
            loss=loss[answer],
            people=self.people,
            weight=np.ones(len(group)),
            group=group,
        )


TOURNAMENTS = [
    Tournament("All answer everything", fewest=200, most=200),
    Tournament("3 to 150 answers, at random"),
    Tournament("3 to 150, picking easy or hard", pickiness=1.5),
    Tournament("3 to 150, and the skilled answer more", skilled_answer_more=True),
    Tournament("The same, and picking", skilled_answer_more=True, pickiness=1.5),
    Tournament("3 to 150, nearly equal skill", noise=(0.8, 1.2)),
    Tournament("3 to 150, over each question's life", has_moments=True),
    Tournament("300 people, some overconfident, from 2 answers", people=300, fewest=2, overconfident=0.2),
    Tournament("8 people, 5 to 20 answers", people=8, questions=20, fewest=5, most=20),
]
FIFTEEN = Tournament("15 people, 5 to 60 answers", people=15, questions=80, fewest=5, most=60, noise=(1, 1))
EQUALS = [
    FIFTEEN,
    replace(FIFTEEN, title="The same, picking easy or hard", pickiness=1.5),
    replace(FIFTEEN, title="The same, over each question's life", has_moments=True),
    replace(FIFTEEN, title="4 people, who answer all of 20", people=4, questions=20, fewest=20, most=20),
]


def one_run(tournament: Tournament, rng: np.random.Generator) -> list[float]:
    entries, truth = tournament.draw(rng)
    fit = fit_standings(entries)
    who = entries.who
    raw = np.bincount(who, entries.loss) / np.bincount(who)
    on_question = np.bincount(entries.record, entries.loss) / np.maximum(np.bincount(entries.record), 1)
    peer = np.bincount(who, entries.loss - on_question[entries.record])
    correlations = [spearmanr(score, truth, nan_policy="omit").statistic for score in (raw, peer, fit.adjusted)]
    return [*correlations, share_held(fit, truth), fit.differ]


def share_held(fit: Fit, truth: np.ndarray) -> float:
    held = (np.abs(fit.adjusted - truth) <= fit.margin)[~np.isnan(fit.margin)]
    return float(held.mean()) if len(held) else np.nan


def main() -> None:
    print_head("Contest", "Raw score", "Summed peer score", "Standings", "Ranges held", "Found to differ")
    for seed, tournament in enumerate(TOURNAMENTS):
        rng = np.random.default_rng(seed)
        *correlations, held, differ = np.nanmean([one_run(tournament, rng) for _ in range(RUNS)], axis=0)
        print(table_row([tournament.title, *(f"{each:.2f}" for each in correlations)], [held, differ]))
    print()
    print_head("Equally good people", "Ranges held", "Leader named")
    for seed, tournament in enumerate(EQUALS):
        rng = np.random.default_rng(seed)
        drawn = (tournament.draw(rng) for _ in range(RUNS_AMONG_EQUALS))
        fits = [(fit_standings(entries), truth) for entries, truth in drawn]
        print(table_row([tournament.title], np.nanmean([[share_held(*each), each[0].differ] for each in fits], axis=0)))


if __name__ == "__main__":
    main()
