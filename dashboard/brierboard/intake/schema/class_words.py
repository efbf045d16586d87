"""What headers and values say about classes, options and scales."""

from collections.abc import Sequence

from brierboard.common.text import fold, words
from brierboard.errors import Answer
from brierboard.plan.model import Plan

_OPTION = {"option", "choice", "alternative", "answer", "class", "category", "opcion", "clase"}
_OPTION_FILLER = {"multiple", "name", "label", "id", "text"}
_FEATURE = {"feature", "feat", "f", "x", "emb", "embedding", "pixel", "dim", "pc", "count", "n", "shap", "weight", "w"}
_SUMMARY = {"max", "min", "mean", "sum", "std", "top", "entropy", "margin", "pred", "predicted", "conf", "confidence"}
_SUMMARY |= {"true", "correct", "loss", "id", "label", "temperature", "latency", "time"}
_ANSWERER = {"llm", "lm", "chatbot", "agent", "student", "participant", "respondent", "subject"}
_ORDERS = (
    ("h", "d", "a"),
    ("home", "draw", "away"),
    ("1", "x", "2"),
    ("very low", "low", "moderate", "medium", "mid", "high", "very high"),
    ("large decrease", "decrease", "stable", "increase", "large increase"),
    ("below", "near", "normal", "above"),
)


def says_option(header: str) -> bool:
    named = set(words(header)) - _OPTION_FILLER
    return bool(named) and named <= _OPTION


def says_feature(stem: str) -> bool:
    """Whether numbered columns with this stem are a model's inputs."""
    return bool(words(stem)) and _FEATURE.issuperset(words(stem))


def says_summary(text: str) -> bool:
    """`max` in `p_max`, which is no class."""
    return not _SUMMARY.isdisjoint(words(text))


def says_answerer(header: str) -> bool:
    return not _ANSWERER.isdisjoint(words(header))


def scale_said(header: str) -> str | None:
    """The scale that a header names. Plain `odds` are taken for decimal ones."""
    named = set(words(header))
    if named & {"logit", "logits", "logodds"} or {"log", "odds"} <= named:
        return "logit"
    if named & {"logprob", "logprobs", "logp"} or (named & {"log", "ln"} and "loss" not in named):
        return "log"
    if named & {"moneyline", "american"}:
        return "american-odds"
    if named & {"odds", "cuota", "cuotas"}:
        return "fractional-odds" if "fractional" in named else "decimal-odds"
    return None


def usual_order(names: Sequence[str]) -> list[str] | None:
    """The classes in the order that their names suggest. It is offered, and never taken unasked."""
    plain = {name: fold(name.replace("_", " ")) for name in names}
    for order in _ORDERS:
        if set(plain.values()) <= set(order):
            return sorted(names, key=lambda name: order.index(plain[name]))
    return None


def with_order(answer: Answer, names: Sequence[str], plan: Plan) -> list[Answer]:
    """An answer, and then one that also orders the classes where their names suggest an order."""
    order = None if plan.classes or len(names) < 3 else usual_order(names)
    if order is None:
        return [answer]
    changes = {**answer.changes, "classes": order, "ordered": True}
    return [answer, Answer(f"{answer.label}, and the order is {', '.join(order)}", changes)]
