"""The user's own columns, for the controls that filter and split by them."""

from brierboard.dataset.columns import UserColumn
from brierboard.dataset.dataset import Dataset
from brierboard.evaluation.in_memory.results import NeedsRecords
from brierboard.ui.session import workspace

_MOST_VALUES = 300


def shown_dataset() -> Dataset:
    """The dataset behind the results on show."""
    dataset = workspace().shown.dataset
    if dataset is None:  # only a summary gives results without one
        raise NeedsRecords
    return dataset


def few_values(column: UserColumn) -> list[str]:
    """The values to choose among, or none where there are too many."""
    contents = column.contents
    is_continuous = contents.is_dates or (contents.is_numeric and contents.few_values is None)
    if is_continuous or len(contents.sample.unique()) > _MOST_VALUES:
        return []
    values = column.labels(False).names
    if len(values) > _MOST_VALUES:
        return []
    if contents.is_numeric:
        return sorted(values.to_pylist(), key=lambda value: (len(value), value.lower()))  # 9 comes before 10
    return sorted(values.to_pylist(), key=str.lower)
