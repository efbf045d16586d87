"""`standings`, and the Tournament that it returns."""

import html
from typing import Any, Unpack

import pandas as pd

from brierboard.api.evaluation import Files, PathLike, frame_of
from brierboard.evaluation.sharing import as_json
from brierboard.evaluation.standings import QuestionFacts, Standing, Standings
from brierboard.loading.inputs import open_inputs
from brierboard.loading.pipeline import Pipeline
from brierboard.plan import Plan
from brierboard.plan.keywords import Choices
from brierboard.views import standings as sentences
from brierboard.views.tables.standings import standings_table

_ROWS_SHOWN = 20


def standings(*files: Files, plan: Plan | PathLike | None = None, **choices: Unpack[Choices]) -> "Tournament":
    """Rank forecasters who answered different questions, allowing for difficulty and luck.

    It takes what `evaluate` takes. Everyone who is read takes part, whatever `only` says.
    """
    inputs = open_inputs(files, plan, choices)
    return Tournament(Pipeline().standings(inputs.files, inputs.choices))


class Tournament:
    """The results of `standings`. An undefined figure is NaN."""

    def __init__(self, found: Standings) -> None:
        self._found = found

    @property
    def verdict(self) -> str:
        """Who leads, and how sure that is."""
        return sentences.headline(self._found)

    @property
    def differ(self) -> bool:
        """Whether the forecasters differ by more than chance. If not, the verdict names no leader."""
        return self._found.differ

    @property
    def standings(self) -> pd.DataFrame:
        """A row for each forecaster, best first, and then the unranked."""
        return frame_of(Standing, self._found.rows).astype({"rank": "Int64"})

    @property
    def hardest(self) -> pd.DataFrame:
        """The questions on which an average forecaster would score worst."""
        return frame_of(QuestionFacts, self._found.hardest)

    @property
    def crowd_misses(self) -> pd.DataFrame:
        """The questions on which the crowd was most wrong."""
        return frame_of(QuestionFacts, self._found.crowd_misses)

    def to_dict(self) -> dict[str, Any]:
        """What `brierboard standings --json` prints."""
        return as_json.strict(as_json.standings_data(self._found))

    def __repr__(self) -> str:
        return f"{self.verdict}\n{self._leaders().to_string(index=False)}"

    def _repr_html_(self) -> str:
        return f"<p>{html.escape(self.verdict)}</p>{self._leaders().to_html(index=False)}"

    def _leaders(self) -> pd.DataFrame:
        sheet = standings_table(self._found, self._found.rows[:_ROWS_SHOWN])
        return pd.DataFrame(sheet.text_rows(), columns=sheet.table.column_names)
