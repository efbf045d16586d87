"""Make the synthetic support tickets, and really train three classifiers on them. Needs scikit-learn."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

FOLDER = Path(__file__).parent / "tickets"
TRAINING, HELD_OUT, STILL_OPEN = 4_000, 3_000, 40

# Each phrase adds to the log-odds of escalation. Chat has its own way of saying the same things.
PROBLEMS = {
    "billing": [
        ("I was charged twice for the same order", "u billed me 2x", 1.6),
        ("my refund has not arrived after three weeks", "still no money back", 1.1),
        ("I need a copy of last month's invoice", "need old receipt", -1.6),
        ("I would like to switch to yearly billing", "can i pay annually", -1.9),
    ],
    "account": [
        ("someone else has signed in to my account", "think i got hacked", 2.4),
        ("the reset link says that it has expired", "pw link dead", -0.4),
        ("I want to change my display name", "how 2 edit nickname", -2.2),
        ("our whole team is locked out", "nobody here can get in", 2.0),
    ],
    "app": [
        ("all of my saved projects have disappeared", "everything's gone", 2.6),
        ("the export stops halfway through", "download keeps dying", 0.4),
        ("the dark theme is hard to read", "night mode looks off", -1.8),
        ("it would help to sort the list by date", "pls add sorting", -2.4),
    ],
    "delivery": [
        ("the parcel arrived broken", "box came smashed", 0.9),
        ("tracking has not moved for five days", "pkg stuck", 0.2),
        ("I need to correct the delivery address", "wrong addr oops", -1.0),
        ("can the courier come in the evening", "later slot possible?", -1.9),
    ],
}
DETAILS = [
    ("This is the third time that I have written.", "3rd time asking", 1.3),
    ("We will cancel if this is not fixed today.", "fix asap or im out", 1.7),
    ("It is holding up our launch.", "kinda blocking us", 1.0),
    ("There is no hurry.", "no rush", -1.2),
    ("I have found a way around it for now.", "got a workaround", -0.9),
    ("A screenshot is attached.", "see pic", 0.0),
    ("It started on Monday.", "since mon", 0.1),
    ("", "", 0.0),
]
OPENINGS = ["Hello,", "Hi team,", "Good morning,", "Dear support,"]
CLOSINGS = ["Thank you.", "Please advise.", "Best regards.", ""]


def ticket(rng: np.random.Generator, channel: str) -> tuple[str, str, int]:
    topic = str(rng.choice(list(PROBLEMS)))
    problem, detail = PROBLEMS[topic][rng.integers(4)], DETAILS[rng.integers(len(DETAILS))]
    if channel == "chat":
        text = ", ".join(filter(None, [problem[1], detail[1]]))
    else:
        end = "?" if problem[0].startswith("can") else "."
        text = " ".join(filter(None, [rng.choice(OPENINGS), problem[0] + end, detail[0], rng.choice(CLOSINGS)]))
    return topic, text, int(rng.random() < expit(-1.9 + problem[2] + detail[2]))


def tickets(rng: np.random.Generator, count: int, first_id: int, first_day: str) -> pd.DataFrame:
    channels = rng.choice(["email", "web form", "chat"], count, p=[0.45, 0.33, 0.22])
    frame = pd.DataFrame([ticket(rng, channel) for channel in channels], columns=["topic", "text", "escalated"])
    days = np.datetime64(first_day) + np.sort(rng.integers(0, 181, count))
    ids = [f"T{number}" for number in range(first_id, first_id + count)]
    return frame.assign(id=ids, date=days, channel=channels)[["id", "date", "channel", "topic", "text", "escalated"]]


def main() -> None:
    rng = np.random.default_rng(7)
    train, test = tickets(rng, TRAINING, 10_001, "2025-01-01"), tickets(rng, HELD_OUT, 20_001, "2025-07-01")
    everything, no_chat = train, train[train.channel != "chat"]
    classifiers = {
        "logistic": (LogisticRegression(C=0.3, max_iter=1000), everything),
        "naive_bayes": (MultinomialNB(), everything),  # counts each word of a phrase as fresh evidence
        "forest": (RandomForestClassifier(200, min_samples_leaf=8, random_state=7), no_chat),
    }
    for name, (classifier, rows) in classifiers.items():
        model = make_pipeline(CountVectorizer(), classifier).fit(rows.text, rows.escalated)
        test[name] = model.predict_proba(test.text)[:, 1].clip(1e-6, 1 - 1e-6)
    test["escalated"] = test.escalated.map({1: "yes", 0: "no"})
    test.loc[test.index[-STILL_OPEN:], "escalated"] = "open"
    test.to_csv(FOLDER / "tickets.csv", index=False, float_format="%.6f")
    train.assign(escalated=train.escalated.map({1: "yes", 0: "no"}))[["id", "escalated"]].to_csv(
        FOLDER / "training.csv", index=False
    )


if __name__ == "__main__":
    main()
