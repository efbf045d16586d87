"""Synthetic inputs that several test files share."""

import numpy as np
import pandas as pd

from brierboard.scoring.tally import Tally


def tally_of(p, y, w=None):
    return Tally.of(np.asarray(p, float), np.asarray(y) == 1, None if w is None else np.asarray(w, float))


START, HOUR = pd.Timestamp("2025-01-01 00:30"), pd.Timedelta(hours=1)


def market(rng, count=60):
    """Contracts with up to four prices each, on a coarse clock, so that many moments tie."""
    rows = []
    for number in range(count):
        deadline = START + 12 * HOUR * rng.integers(6, 30)
        shared = {
            "id": f"c{number}",
            "deadline": deadline,
            "resolved_at": deadline + 12 * HOUR * rng.integers(-3, 3),
            "outcome": rng.choice(["yes", "no", "void", "open"], p=[0.35, 0.5, 0.08, 0.07]),
            "category": rng.choice(["x", "y", "z"]),
        }
        for before in rng.choice(8, rng.integers(1, 5), replace=False):
            rows.append({**shared, "time": deadline - 12 * HOUR * before, "price": round(rng.uniform(0.05, 0.95), 2)})
    return pd.DataFrame(rows).sample(frac=1, random_state=0)


FILTERED = (
    "id,size,day,city,outcome,p\n007,9,2025-01-31 15:00,Oslo,1,0.9\n"
    "7,10,2025-02-01,oslo,0,0.2\nx,100,2024-12-31,Rome,0,0.4\n"
)


DEGENERATE = {
    "one record": ("outcome,p,q\n1,0.8,0.6\n", ""),
    "one class": ("outcome,p,q\n0,0.1,0.3\n0,0.2,0.3\n", ""),
    "one group": ("outcome,p,q,g\n1,0.8,0.6,a\n0,0.2,0.3,a\n", "--group g"),
    "identical": ("outcome,p,q\n1,0.8,0.8\n0,0.3,0.3\n", ""),
    "constant": ("outcome,p,q\n1,0.5,0.4\n0,0.5,0.4\n", ""),
    "perfect": ("outcome,p,q\n1,1,0\n0,0,1\n", "--forecast p --forecast q"),
    "zero weights": ("outcome,p,q,w\n1,0.8,0.6,0\n0,0.2,0.3,1\n0,0.6,0.1,0\n", "--weight w --by w"),
    "tiny": ("outcome,p,q\n1,1e-300,1e-200\n0,1e-310,0.5\n0,1e-20,1e-9\n", ""),
}
