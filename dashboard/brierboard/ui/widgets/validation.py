"""The Reliability page's validation table, overall or by a subgroup, with its downloads."""

from functools import partial

import streamlit as st

from brierboard.errors import InputError
from brierboard.evaluation.in_memory.results import has_records
from brierboard.evaluation.results import Results
from brierboard.evaluation.slicing.splits import usable_splits
from brierboard.ui.shell import frame
from brierboard.ui.widgets import controls, show
from brierboard.views.charts.subgroups import by_subgroup
from brierboard.views.tables import split_label
from brierboard.views.tables.validation import COUNTS, TABLE_FORMATS, validation_file, validation_note, validation_table


def draw(results: Results, names: list[str]) -> None:
    """The table that a paper would report for these forecasts."""
    show.section("Validation table")
    controls_row = show.row()
    with controls_row:
        by = _subgroups_picker(results)
    try:
        sheet = validation_table(results, names, by)
    except InputError as error:
        frame.questions(error, "validation")
        return
    stem = show.file_stem("validation", f"by {split_label(by)}" if by else "")
    with controls_row, st.popover("Download", icon=":material/download:"):
        for extension, label in TABLE_FORMATS.items():
            make = partial(validation_file, results, extension, names, by)
            show.download(label, f"{stem}.{extension}", make, key="validation", type="tertiary")
    figures_first = sorted(sheet.table.column_names, key=lambda heading: heading in COUNTS)
    show.table(sheet, "Each forecast's figures, with 95% intervals", main=figures_first)
    show.quiet(validation_note(results))
    if by:
        name = controls.one_of("Figure for", "subgroup_figure", names) if len(names) > 1 else names[0]
        try:
            show.figure(results, by_subgroup(results, name, by), "subgroups")
        except InputError as error:
            show.quiet(error.text)


def _subgroups_picker(results: Results) -> str | None:
    """The column that the visitor splits the table by, if any."""
    if not has_records(results) or not (offered := usable_splits(results)):
        return None
    chosen: str = controls.one_of("Subgroups by", "validation_by", ["", *offered], format_func=_describe)
    return chosen or None


def _describe(split: str) -> str:
    return split_label(split) if split else "None"
