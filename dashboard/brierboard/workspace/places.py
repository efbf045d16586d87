"""Where the dashboard's own files are, in a checkout or in an installed package."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from brierboard.loading.inputs import gather
from brierboard.plan import Plan
from brierboard.reading.source_file import SourceFile

_PACKAGE = Path(__file__).resolve().parents[1]
ROOT = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parents[1]
TEMPLATES = ROOT / "data" / "templates"
RECOMPUTE = _PACKAGE / "views" / "recompute.py"


def page_file(name: str) -> Path:
    return ROOT / "pages" / f"{name}.py"


@dataclass(frozen=True)
class Example:
    """Files that come with Brierboard, and what to look for in them."""

    folder: str
    title: str
    about: str
    look_for: str
    files: list[str]

    @property
    def plan(self) -> Plan:
        return self.open()[1]

    def open(self) -> tuple[list[SourceFile], Plan]:
        folder = ROOT / "data" / self.folder
        return gather([folder / name for name in self.files], folder / "plan.toml", {})


@cache
def examples() -> list[Example]:
    """The examples, in the order of `data/examples.toml`."""
    listing = tomllib.loads((ROOT / "data" / "examples.toml").read_text("utf-8"))
    return [Example(folder, **entry) for folder, entry in listing.items()]
