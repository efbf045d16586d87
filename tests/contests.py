"""Small contests, as files and as standings."""

import numpy as np

from brierboard.loading.pipeline import Pipeline
from brierboard.plan import Plan
from brierboard.reading.source_file import SourceFile

# Squared errors: a 0.01 and 0.04, b 0.09 and 0.16, c 0.25 and 0.36, and 0.01 for the one who shares no question.
RING = """id,forecaster,probability,outcome
q1,=a,0.9,1
q2,=a,0.8,1
q2,b,0.7,1
q3,b,0.6,1
q3,c,0.5,1
q1,c,0.4,1
q4,alone,0.1,0
"""


def as_files(text):
    return (SourceFile("contest.csv", text.encode()),)


def standings_of(text, **choices):
    return Pipeline().standings(as_files(text), Plan(**choices))


def sparse_contest(people, kind="binary"):
    """Each answers 12 of 40 questions. p0 is always nearly right, and the others are vague."""
    rng = np.random.default_rng(5)
    headers = {"binary": "probability,outcome", "own": "confidence,correct", "classes": "p_x,p_y,p_z,outcome"}
    lines = [f"id,forecaster,{headers[kind]}"]
    for person in range(people):
        for question in rng.choice(40, 12, replace=False):
            right = round(rng.uniform(0.3, 0.6), 2) if person else 0.98
            if kind == "classes":
                shares = np.roll([right, (1 - right) / 2, (1 - right) / 2], question % 3)
                cells = ",".join([*(f"{share:.3f}" for share in shares), "xyz"[question % 3]])
            else:
                outcome = rng.integers(2) if kind == "own" else question % 2
                cells = f"{right if outcome else 1 - right:.2f},{outcome}"
            lines.append(f"q{question},p{person},{cells}")
    return "\n".join(lines) + "\n"
