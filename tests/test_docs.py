"""The manual's examples, run as they are written."""

import contextlib
import doctest
import re
import runpy
import shutil

import pytest

from brierboard import Plan
from brierboard.common.text import flag_name
from support import DATA, ROOT, run

DOCUMENTS = [ROOT / "README.md", DATA / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: (\S+))?\n(.*?)^```", re.DOTALL | re.MULTILINE)
WITH_EXAMPLES = [path for path in DOCUMENTS if re.search("```(console|pycon)", path.read_text("utf-8"))]


def squeezed(text):
    return " ".join(text.split())


@pytest.mark.parametrize("document", WITH_EXAMPLES, ids=lambda path: str(path.relative_to(ROOT)))
def test_examples(document, tmp_path):
    shutil.copytree(DATA, tmp_path / "data")
    names = {}  # a page's Python blocks follow on from each other
    for language, name, body in BLOCK.findall(document.read_text("utf-8")):
        if name:
            (tmp_path / name).write_text(body, "utf-8")
        elif language == "console":
            for command, *shown in (part.splitlines() for part in body.split("$ brierboard ")[1:]):
                printed = squeezed(run(command, tmp_path).output)
                assert shown
                assert [line for line in shown if squeezed(line) not in printed] == [], printed
        elif language == "pycon":
            with contextlib.chdir(tmp_path):
                example = doctest.DocTestParser().get_doctest(body, names, "", "", 0)
                assert not doctest.DocTestRunner().run(example, clear_globs=False).failed
                names = example.globs


def test_links_lead_somewhere():
    links = [(path, target) for path in DOCUMENTS for target in re.findall(r"\]\(([^)#]+)", path.read_text("utf-8"))]
    assert len(links) > 10
    assert [target for path, target in links if not (path.parent / target).exists()] == []


def test_links_name_a_heading_that_is_there():
    def anchors(path):
        headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    links = [
        (path, *link) for path in DOCUMENTS for link in re.findall(r"\]\(([^)#]*)#([^)]+)", path.read_text("utf-8"))
    ]
    assert [link for path, *link in links if link[1] not in anchors(path.parent / (link[0] or path.name))] == []


def test_the_flag_reference_is_current():
    written = (ROOT / "docs/flags.md").read_text("utf-8")
    assert written == runpy.run_path(str(ROOT / "docs/make_flags.py"))["page"](), "Run docs/make_flags.py"
    assert [
        name
        for name in Plan.model_fields
        if name not in ("sources", "confirmed_labels") and f"| `{flag_name(name)}" not in written
    ] == []


@pytest.mark.parametrize(
    ("files", "score"),
    [
        ("wide.csv", "0.0467"),
        ("long.csv", "0.0650"),
        ("over-time.csv", "0.0500"),
        ("outcomes.csv one-forecast.csv", "0.0467"),
    ],
)
def test_the_templates_need_no_choices(files, score):
    assert score in run(f"score {files}", DATA / "templates").stdout


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [path.name for path in (ROOT / "docs").glob("*.md") if f"](docs/{path.name})" not in readme] == []
