"""Following a refusal's answers, as someone does who presses the page's buttons."""

from brierboard import InputError, evaluate
from brierboard.plan import Plan


def clicked(files, *labels, **choices):
    """The evaluation after pressing, for each label in turn, the first answer whose own label holds it."""
    plan = Plan(**choices)
    for label in labels:
        offered = answers(files, plan)
        matching = [answer for answer in offered if label in answer.label and answer.changes]
        assert matching, [answer.label for answer in offered]
        plan = plan.changed(**matching[0].changes)
    return evaluate(*files, plan=plan)


def answers(files, plan):
    try:
        evaluate(*files, plan=plan)
    except InputError as error:
        return [answer for question in error.doubts for answer in question.answers]
    raise AssertionError("nothing was asked")
