"""The Upload page without a browser, and small files to drop on it."""

from streamlit.testing.v1 import AppTest

from brierboard.evaluation.scores import scores
from brierboard.reading.source_file import SourceFile
from brierboard.ui.widgets.keys import digest
from brierboard.workspace.workspace import Workspace
from support import ROOT

OUTCOMES = [1, 0, 1, 0]
PERCENTS = [90, 20, 70, 30]
FRACTIONS = [0.9, 0.2, 0.7, 0.3]
BRIER = (0.01 + 0.04 + 0.09 + 0.09) / 4


def csv(ids="abcd", **columns):
    rows = zip(ids, *columns.values(), strict=True)
    return "\n".join(",".join(map(str, row)) for row in [["id", *columns], *rows]) + "\n"


class Page:
    """The Upload page, with files put straight into its workspace."""

    def __init__(self):
        self.space = Workspace()
        self.app = AppTest.from_file(str(ROOT / "dashboard/app.py"), default_timeout=60)
        self.app.session_state["workspace"] = self.space
        self.app.run()

    def drop(self, name, text, role=None):
        self.space.add([SourceFile(name, text.encode())], role)
        self.app.run()

    def paste(self, text):
        self.app.text_area("pasted").set_value(text)
        self.click("Read this table")

    def click(self, label):
        next(button for button in self.app.button if label in button.label).click().run()

    @property
    def text(self):
        assert not self.app.exception
        return " ".join(each.proto.body for each in self.app.main.get("html"))

    def score(self):
        """Press the sheet's one button."""
        self.app.button("score_it").click().run()

    def open_sheet(self, tab=None):
        self.click("Columns")
        return self.tab(tab) if tab else self.app

    def tab(self, title):
        self.space.view["sheet_tab"] = title
        return self.app.run()

    def pick(self, part):
        """Select the first answer on the sheet whose label holds `part`."""
        offered = ((doubt, each) for doubt, _ in self.space.proposal.questions for each in doubt.answers)
        doubt, answer = next((doubt, each) for doubt, each in offered if part in each.label)
        self.app.radio(f"question_{digest(doubt.text)}").set_value(answer.label).run()

    @property
    def roles(self):
        """The role on show in each row, by its file and its first column."""
        return {
            each.key.removeprefix("role_"): each.value for each in self.app.selectbox if each.key.startswith("role_")
        }

    @property
    def in_force(self):
        return [each.label.strip("` ") for each in self.app.button if (each.key or "").startswith("filter_in_force")]

    @property
    def files(self):
        return [file.name for file in self.space.work.files]

    @property
    def briers(self):
        """Each forecast's score, or None while a question is open."""
        assert not self.app.exception
        if analysis := self.space.attempt.analysis:
            return {name: score.brier for name, score in scores(analysis).items() if score.kind == "forecast"}
        return None
