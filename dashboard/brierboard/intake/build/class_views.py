"""The last step for classes: the view of YES and NO that the schema asks for, if any."""

from brierboard.common.text import fold_value
from brierboard.dataset.binary_views import against_the_rest, top_choice
from brierboard.dataset.dataset import Dataset
from brierboard.dataset.outcomes import ClassOutcomes, Outcomes
from brierboard.intake.schema.model import Schema


def viewed(dataset: Dataset, schema: Schema) -> Dataset:
    if schema.form == "classes" and schema.top_choice:
        return top_choice(dataset)
    yes = yes_classes(dataset.records.outcomes, schema)
    return against_the_rest(dataset, yes) if yes else dataset


def yes_classes(outcomes: Outcomes, schema: Schema) -> tuple[str, ...]:
    """The classes that are YES: those named so, or else all but those named NO."""
    no = {fold_value(value) for file in schema.files for value in file.words.no}
    if not isinstance(outcomes, ClassOutcomes) or not (schema.yes_classes or no):
        return ()
    return schema.yes_classes or tuple(name for name in outcomes.names if fold_value(name) not in no)
