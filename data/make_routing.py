"""Make the synthetic messages, and really train two classifiers to route them to a team. Needs scikit-learn."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

FOLDER = Path(__file__).parent / "routing"
TRAINING = 3_000
HELD_OUT = 1_500

# How often each team gets a message, the team that it is most easily taken for, and what its messages say.
TEAMS = {
    "billing": (0.30, "returns", [
        "I was charged twice for the same order.",
        "The invoice shows the wrong amount.",
        "My card was declined at the checkout.",
        "The discount was not taken off.",
        "There is a fee that I don't recognise.",
    ]),
    "delivery": (0.27, "returns", [
        "Tracking has not moved for five days.",
        "The courier left the parcel in the rain.",
        "It says delivered, but nothing came.",
        "I need to correct the delivery address.",
        "Only one of my two boxes arrived.",
    ]),
    "returns": (0.18, "billing", [
        "I would like to send the jacket back.",
        "My refund has not arrived after three weeks.",
        "The return label will not print.",
        "Can I swap these for a larger size?",
        "The lamp was broken when I unpacked it.",
    ]),
    "account": (0.15, "app", [
        "The reset link says that it has expired.",
        "Someone else has signed in as me.",
        "I want to change my email address.",
        "Please delete my details.",
        "The sign-in code never reaches my phone.",
    ]),
    "app": (0.10, "account", [
        "The app closes when I open my basket.",
        "Search finds nothing since the update.",
        "The pictures do not load.",
        "The page freezes on the last step.",
        "My saved lists have disappeared.",
    ]),
}  # fmt: skip
CLOSINGS = ["Thank you.", "Please advise.", "This is urgent.", ""]


def message(rng: np.random.Generator, team: str, channel: str) -> str:
    """A sentence or two, each about the team's own work, its neighbour's, or anything."""
    _, neighbour, _ = TEAMS[team]
    sentences = []
    for _ in range(1 if channel == "chat" else 2):
        about = rng.choice([team, neighbour, rng.choice(list(TEAMS))], p=[0.76, 0.16, 0.08])
        sentences.append(str(rng.choice(TEAMS[about][2])))
    return " ".join([*dict.fromkeys(sentences), rng.choice(CLOSINGS)]).strip()


def messages(rng: np.random.Generator, count: int) -> pd.DataFrame:
    teams = rng.choice(list(TEAMS), count, p=[share for share, _, _ in TEAMS.values()])
    channels = rng.choice(["email", "web form", "chat"], count, p=[0.45, 0.3, 0.25])
    return pd.DataFrame(
        {
            "id": [f"M{number}" for number in range(1_001, 1_001 + count)],
            "channel": channels,
            "text": [message(rng, team, channel) for team, channel in zip(teams, channels, strict=True)],
            "label": teams,
        }
    )


def main() -> None:
    rng = np.random.default_rng(5)
    train = messages(rng, TRAINING)
    test = messages(rng, HELD_OUT)
    classifiers = {
        "logistic": LogisticRegression(C=0.1, max_iter=1000),
        "naive_bayes": MultinomialNB(),  # counts each word of a sentence as fresh evidence
    }
    for name, classifier in classifiers.items():
        model = make_pipeline(CountVectorizer(), classifier).fit(train.text, train.label)
        said = pd.DataFrame(model.predict_proba(test.text).clip(1e-6, 1 - 4e-6), columns=model.classes_)
        test = test.join(said[list(TEAMS)].add_prefix(f"{name}_"))
    test.to_csv(FOLDER / "messages.csv", index=False, float_format="%.6f")


if __name__ == "__main__":
    main()
