"""Whatever is changed on the sheet, in whatever order, it shows the change and can be put back."""

import pytest

from brierboard.plan import Plan
from brierboard.ui.upload import pickers, rows
from brierboard.workspace import sheet_edits
from brierboard.workspace.workspace import Workspace
from workspaces import case

FILES = ["caret-grid.csv", "numbered-logits.csv", "late-that-day.csv", "fold1.csv fold2.csv", "v1.csv labels.csv"]


@pytest.mark.parametrize("names", FILES)
def test_a_column_has_the_role_that_it_was_given(names, rng):
    space = Workspace()
    space.add([case(name) for name in names.split()])
    for _ in range(6):
        shown = space.proposal.attempt
        file = shown.reading.detection.files[rng.integers(len(shown.reading.detection.files))]
        listed = rows.rows(file, shown, file.table.columns)
        row = listed[rng.integers(len(listed))]
        role = str(rng.choice(["outcome", "id", "model", "time", "ignore"] if len(row.columns) == 1 else ["ignore"]))
        space.edit(sheet_edits.set_scale, str(rng.choice(list(pickers.SCALES))))
        space.edit(sheet_edits.set_roles, [file.schema.name], row.columns, [role])
        after = next(each for each in space.attempt.reading.detection.files if each.schema.name == file.schema.name)
        [changed] = [each for each in rows.rows(after, space.attempt, row.columns) if row.columns[0] in each.columns]
        assert (space.notice, changed.role) == (None, role)
    space.edit(sheet_edits.reset)
    assert space.choices == Plan()
