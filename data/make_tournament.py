"""Make the synthetic tournament: its questions, and the forecasts of people who choose among them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import ndtr

FOLDER = Path(__file__).parent / "tournament"
QUESTIONS = 120
PEOPLE = 40
START = pd.Timestamp("2025-01-06 09:00")
TOPICS = {
    "weather": "Will storm {} close the harbour?",
    "economy": "Will price report {} beat the one before?",
    "sport": "Will the home side win match {}?",
    "science": "Will launch {} keep its date?",
}
TASTES = {"easy": 1.6, "any": 0.0, "hard": -1.6}  # how strongly a person is drawn to lopsided questions


@dataclass(frozen=True, kw_only=True)
class Question:
    """It is YES if its measure, a standard normal, ends above its level. A level far from 0 makes it easy."""

    id: str
    text: str
    topic: str
    opened: pd.Timestamp
    deadline: pd.Timestamp
    measure: float
    level: float


def make_question(rng: np.random.Generator, number: int) -> Question:
    topic = str(rng.choice(list(TOPICS)))
    opened = START + pd.Timedelta(days=2 * number)
    return Question(
        id=f"Q{number:03}",
        text=TOPICS[topic].format(number),
        topic=topic,
        opened=opened,
        deadline=opened + pd.Timedelta(days=int(rng.integers(10, 29))),
        measure=rng.normal(),
        level=rng.uniform(-1.8, 1.8),
    )


def updates(rng: np.random.Generator, question: Question, noise: float) -> list[tuple[pd.Timestamp, float]]:
    """One person's calibrated forecasts: one soon after the opening, and up to two sharper ones later."""
    shares_of_life = np.sort([rng.uniform(0, 0.2), *rng.uniform(0.25, 0.95, rng.integers(0, 3))])
    error = rng.normal()
    made = []
    for share in shares_of_life:
        blur = noise * (1 - 0.4 * share)
        trust = 1 / (1 + blur**2)
        p = ndtr((trust * (question.measure + blur * error) - question.level) / np.sqrt(1 - trust))
        time = question.opened + share * (question.deadline - question.opened)
        made.append((time, round(float(np.clip(p, 0.01, 0.99)), 2)))
    return made


def main() -> None:
    rng = np.random.default_rng(13)
    questions = [make_question(rng, number) for number in range(1, QUESTIONS + 1)]
    ease = np.abs([question.level for question in questions])
    forecasts = []
    for number in range(1, PEOPLE + 1):
        taste = str(rng.choice(list(TASTES)))
        noise = rng.lognormal(0, 0.8)  # true skill: less is better
        count = round(np.exp(rng.uniform(np.log(4), np.log(110))))
        appeal = np.exp(TASTES[taste] * ease)
        for at in rng.choice(QUESTIONS, count, replace=False, p=appeal / appeal.sum()):
            made = updates(rng, questions[at], noise)
            forecasts += [(questions[at].id, f"{taste}_{number:02}", time, p) for time, p in made]
    asked = [
        {
            "id": each.id,
            "question": each.text,
            "topic": each.topic,
            "opened": each.opened,
            "deadline": each.deadline,
            "resolved_at": each.deadline + pd.Timedelta(hours=6),
            "outcome": "yes" if each.measure > each.level else "no",
        }
        for each in questions
    ]
    tables = {
        "questions": pd.DataFrame(asked),
        "forecasts": pd.DataFrame(sorted(forecasts), columns=["id", "forecaster", "time", "probability"]),
    }
    for name, table in tables.items():
        table.to_csv(FOLDER / f"{name}.csv", index=False, date_format="%Y-%m-%d %H:%M")


if __name__ == "__main__":
    main()
