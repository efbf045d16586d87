"""What the baselines are called, and which one a typed word or number stands for."""

from typing import get_args

from brierboard.common.text import find_name, fold
from brierboard.plan import parse_share
from brierboard.plan.values import CombiningMethod

TRAINING = "Training rate"
HISTORY = "History"
BY_CATEGORY = "History by category"
HINDSIGHT = "Hindsight rate"
EQUAL = "Equal chances"
KEYWORDS = {
    "equal": EQUAL,
    "training": TRAINING,
    "history": HISTORY,
    "history-by-category": BY_CATEGORY,
    "hindsight": HINDSIGHT,
}


def constant_name(p: float) -> str:
    return f"Always {abs(p) * 100:.12g}%"


def crowd_name(method: str) -> str:
    return f"Crowd ({method})"


def is_crowd_name(name: str) -> bool:
    return name in map(crowd_name, get_args(CombiningMethod))


def as_constant(text: str) -> float | None:
    """The probability in `0.02`, `2%` or `Always 2%`, if the text is one."""
    try:
        p = parse_share(fold(text).removeprefix("always "))
    except ValueError:
        return None
    return float(abs(p)) if 0 <= p <= 1 else None


def baseline_name(wanted: str) -> str | None:
    """The baseline that a keyword, a probability or a baseline's own name stands for."""
    wanted = wanted.removesuffix(" (baseline)")
    if (p := as_constant(wanted)) is not None:
        return constant_name(p)
    return KEYWORDS.get(fold(wanted).replace("_", "-")) or find_name(wanted, KEYWORDS.values())
