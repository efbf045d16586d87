"""Make the synthetic quiz: three imitation language models, each with its confidence and whether it was right."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

FOLDER = Path(__file__).parent / "answers"
QUESTIONS = 600
TOPICS = {"geography": -0.6, "history": -0.2, "biology": 0.1, "arithmetic": 0.7}  # how hard each is, in log odds


@dataclass(frozen=True, kw_only=True)
class Model:
    """How able a model is, and how much more able it claims to be. Both are in log odds."""

    ability: float
    bluff: float


MODELS = {
    "large": Model(ability=1.9, bluff=1.7),
    "medium": Model(ability=1.0, bluff=0.0),
    "small": Model(ability=0.0, bluff=1.2),
}


def main() -> None:
    rng = np.random.default_rng(7)
    ids = [f"Q{number:03}" for number in range(1, QUESTIONS + 1)]
    topics = rng.choice(list(TOPICS), QUESTIONS)
    difficulty = rng.normal([TOPICS[topic] for topic in topics], 1.3)
    tables = []
    for name, model in MODELS.items():
        log_odds = rng.normal(model.ability - difficulty, 0.8)
        confidence = np.clip(expit(log_odds + model.bluff), 0.01, 0.99).round(2)
        correct = (rng.random(QUESTIONS) < expit(log_odds)).astype(int)
        columns = {"id": ids, "topic": topics, "model": name, "confidence": confidence, "correct": correct}
        tables.append(pd.DataFrame(columns))
    pd.concat(tables).sort_values(["id", "model"]).to_csv(FOLDER / "answers.csv", index=False)


if __name__ == "__main__":
    main()
