"""Make the synthetic cohort: two models' five-year risks, for people who were followed for different times."""

from pathlib import Path

import numpy as np
import pandas as pd

FOLDER = Path(__file__).parent / "cohort"
PEOPLE = 3_000
WINDOW = 5
HOSPITALS = {"north": 0.0, "south": 0.0, "west": 0.6}  # log hazard ratios that neither model knows of


def risk(log_hazard: np.ndarray) -> np.ndarray:
    return (1 - np.exp(-WINDOW * np.exp(log_hazard))).clip(0.001, 0.999).round(3)


def main() -> None:
    rng = np.random.default_rng(3)
    sex = rng.choice(["female", "male"], PEOPLE)
    hospital = rng.choice(list(HOSPITALS), PEOPLE, p=[0.45, 0.4, 0.15])
    known = rng.normal(0, 0.9, PEOPLE)
    event = rng.exponential(np.exp(3 - known - np.array([HOSPITALS[each] for each in hospital])))
    last_contact = rng.uniform(0.5, 10, PEOPLE)
    columns = {
        "id": [f"P{number:04}" for number in range(1, PEOPLE + 1)],
        "sex": sex,
        "hospital": hospital,
        "years": np.minimum(event, last_contact).round(2),
        "event": (event <= last_contact).astype(int),
        "risk_simple": risk(known - 2.92),
        "risk_complex": risk(1.5 * (known + rng.normal(0, 0.4, PEOPLE)) - 3.2),
    }
    pd.DataFrame(columns).to_csv(FOLDER / "cohort.csv", index=False)


if __name__ == "__main__":
    main()
