"""How well do the standings find the best forecasters, beside two simpler rankings? Seeded.

python benchmarks/simulation_standings.py
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit
from scipy.stats import spearmanr

from brierboard.scoring.standings import Entries, fit_standings
from simulation import print_head, table_row

RUNS = 200
PEOPLE = 100
QUESTIONS = 200


@dataclass(frozen=True)
class Tournament:
    """Who answers what, in a synthetic contest."""

    title: str
    fewest: int = 3  # answers from one person
    most: int = 150
    pickiness: float = 0.0  # how strongly each person leans to easy questions, or to hard ones
    skilled_answer_more: bool = False
    noise: tuple[float, float] = (0.2, 1.8)  # in the log odds, of the best and the worst forecaster

    def draw(self, rng: np.random.Generator) -> tuple[Entries, np.ndarray]:
        """The answers, and each person's true score: what they would expect on all the questions, as those resolved."""
        log_odds = rng.normal(0, 2, QUESTIONS)
        happened = rng.random(QUESTIONS) < expit(log_odds)
        noise = np.sort(rng.uniform(*self.noise, PEOPLE))
        answers = np.exp(rng.uniform(np.log(self.fewest), np.log(self.most), PEOPLE)).round()
        if self.skilled_answer_more:
            answers = np.sort(answers)[::-1]
        ease = (np.abs(log_odds) - np.abs(log_odds).mean()) / np.abs(log_odds).std()
        appeal = self.pickiness * rng.normal(size=(PEOPLE, 1)) * ease + rng.gumbel(size=(PEOPLE, QUESTIONS))
        who, record = np.nonzero((-appeal).argsort().argsort() < answers[:, None])
        loss = (expit(log_odds[record] + noise[who] * rng.normal(size=len(who))) - happened[record]) ** 2
        errors, chances = np.polynomial.hermite_e.hermegauss(15)
        possible = (expit(log_odds[:, None] + noise[:, None, None] * errors) - happened[:, None]) ** 2
        entries = Entries(
            who=who, record=record, loss=loss, people=PEOPLE, weight=np.ones(QUESTIONS), group=np.arange(QUESTIONS)
        )
        return entries, possible.mean(axis=1) @ chances / chances.sum()


TOURNAMENTS = [
    Tournament("All answer everything", fewest=QUESTIONS, most=QUESTIONS),
    Tournament("3 to 150 answers, at random"),
    Tournament("3 to 150, picking easy or hard", pickiness=1.5),
    Tournament("30 to 150, picking easy or hard", fewest=30, pickiness=1.5),
    Tournament("3 to 150, and the skilled answer more", skilled_answer_more=True),
    Tournament("3 to 150, nearly equal skill", noise=(0.8, 1.2)),
]


def one_run(tournament: Tournament, rng: np.random.Generator) -> list[float]:
    entries, truth = tournament.draw(rng)
    fit = fit_standings(entries)
    who = entries.who
    raw = np.bincount(who, entries.loss) / np.bincount(who)
    on_question = np.bincount(entries.record, entries.loss) / np.maximum(np.bincount(entries.record), 1)
    peer = np.bincount(who, entries.loss - on_question[entries.record])
    ours = fit.adjusted if fit.spread else fit.unshrunk
    correlations = [spearmanr(score, truth, nan_policy="omit").statistic for score in (raw, peer, ours)]
    held = np.mean(np.abs(fit.adjusted - truth) <= fit.margin) if fit.spread else np.nan
    return [*correlations, held]


def main() -> None:
    print_head("Contest", "Raw score", "Summed peer score", "Standings", "Intervals held")
    for seed, tournament in enumerate(TOURNAMENTS):
        rng = np.random.default_rng(seed)
        *correlations, held = np.nanmean([one_run(tournament, rng) for _ in range(RUNS)], axis=0)
        print(table_row([tournament.title, *(f"{each:.2f}" for each in correlations)], [held]))


if __name__ == "__main__":
    main()
