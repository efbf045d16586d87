"""The rules that only some kinds of outcome, or of sample, allow."""

from brierboard.common.baseline_names import BY_CATEGORY, EQUAL, HINDSIGHT, HISTORY, TRAINING, as_constant
from brierboard.common.text import quoted
from brierboard.dataset.binary_views import view_answers
from brierboard.dataset.outcomes import ClassOutcomes, Outcomes
from brierboard.errors import Answer, InputError, Placeholder
from brierboard.plan import Plan

# The choices that take one probability of YES for each record, and what each is called.
_NEED_YES_OR_NO = {
    "constant": "A constant baseline",
    "train_rate": "A typed training rate",
    "category": "History by category",
}
_SAMPLING = {"follow_up": "A follow-up", "prevalence": "A prevalence"}


def require_yes_or_no(outcomes: Outcomes, what: str, choice: str, *answers: Answer) -> None:
    """Raise if the outcomes are classes. `choice` is the plan's field that asks for `what`."""
    if isinstance(outcomes, ClassOutcomes):
        raise InputError(
            f"{what} needs a YES or NO outcome, and these records have classes. "
            "Score one class against the rest, or do without it.",
            *answers,
            *view_answers(outcomes.names if outcomes.are_shared else ()),
            Answer("Do without it", {choice: None}),
            choices=[choice, "yes"],
        )


def require_one_outcome(outcomes: Outcomes, what: str, choice: str) -> None:
    """Raise if each forecast has its own outcomes."""
    if outcomes.kind == "own":
        raise _not_allowed(f"{what} needs one outcome for each record, and here each forecast has its own.", choice)


def check_rules(outcomes: Outcomes, plan: Plan) -> None:
    """Raise for a rule that this kind of outcome does not allow."""
    for choice, what in _NEED_YES_OR_NO.items():
        if getattr(plan, choice) not in (None, ()):
            require_yes_or_no(outcomes, what, choice)
    if plan.recalibrate not in (None, "temperature"):
        temperature = Answer("Use temperature scaling", {"recalibrate": "temperature"})
        require_yes_or_no(outcomes, "A recalibration by this method", "recalibrate", temperature)
    if plan.category:
        require_one_outcome(outcomes, "History by category", "category")
    if plan.train:
        require_one_outcome(outcomes, "A training file", "train")
        _require_shared_classes(outcomes, "A training rate", "train")
    if plan.missing == "reference":
        require_one_outcome(outcomes, "Letting the reference stand in", "missing")


def check_sampling(outcomes: Outcomes, plan: Plan) -> None:
    """Raise where a follow-up or a prevalence is incomplete, or is beside something that would ignore it."""
    if not plan.follow_up and (plan.within or plan.competing):
        raise InputError(
            "A window, or a competing event, needs the column of follow-up times.",
            Answer("Name it", typed={"follow_up": Placeholder("COLUMN")}),
            Answer("Do without", {"within": None, "competing": None}),
        )
    for choice, what in _SAMPLING.items():
        if getattr(plan, choice):
            require_yes_or_no(outcomes, what, choice)
            require_one_outcome(outcomes, what, choice)
    if plan.follow_up and plan.within is None:
        raise InputError(
            f"A follow-up needs its window: by what time, in the unit of {quoted(plan.follow_up)}, do the forecasts "
            "say that the event will have happened?",
            Answer("Give that time", typed={"within": Placeholder("X")}),
        )
    if plan.every:
        require_population(plan, "Scoring over a question's life", "every")
    if plan.category:
        require_population(plan, "History by category", "category")
    if plan.follow_up and plan.train:
        raise InputError(
            "A training file's rate would count those who left early as NO. Type its risk by the end of the window.",
            Answer("Do without the file", {"train": None}),
            choices=["train_rate"],
        )


def require_population(plan: Plan, what: str, choice: str) -> None:
    """Raise if `what`, which takes outcomes as they come, is asked of a sample that is not the population."""
    if sampling := [each for each in _SAMPLING if getattr(plan, each)]:
        raise InputError(
            f"{what} can't be combined with {_SAMPLING[sampling[0]].lower()}.",
            Answer("Do without it", {choice: None}),
            choices=sampling,
        )


def check_baseline_kind(name: str, choice: str, outcomes: Outcomes) -> None:
    """Raise for a baseline that this kind of outcome does not have."""
    if name in (HISTORY, BY_CATEGORY):
        require_yes_or_no(outcomes, name, choice)
        require_one_outcome(outcomes, name, choice)
    elif name in (HINDSIGHT, TRAINING):
        _require_shared_classes(outcomes, f"The {name.lower()}", choice)
    elif as_constant(name) is not None and outcomes.kind == "classes":
        raise InputError(
            f"{name} is a probability of YES, and these records have classes. Use equal chances, "
            "or score one class against the rest.",
            Answer("Use equal chances", {choice: "equal"}),
            choices=[choice, "yes"],
        )
    elif name == EQUAL and outcomes.kind != "classes":
        raise _not_allowed(f"{EQUAL} is a baseline for classes. For YES and NO, name a probability.", choice)


def _require_shared_classes(outcomes: Outcomes, what: str, choice: str) -> None:
    if isinstance(outcomes, ClassOutcomes) and not outcomes.are_shared:
        raise _not_allowed(f"{what} needs classes that all the records share, and here each has its own.", choice)


def _not_allowed(reason: str, choice: str) -> InputError:
    return InputError(reason, Answer("Do without it", {choice: None}), choices=[choice])
