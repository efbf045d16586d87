"""Take the manual's pictures from seeded example data. It needs Chromium, and the `dev` and `duckdb` extras.

`python docs/make_pictures.py` takes them all, and `python docs/make_pictures.py markets` takes just that one.
"""

import io
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import duckdb
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from brierboard import summarise

DOCS = Path(__file__).resolve().parent
ANSWERS = DOCS.parent / "data" / "answers"
COHORT = DOCS.parent / "data" / "cohort"
sys.path.insert(0, str(DOCS.parent / "tests"))

from browser import CHROMIUM, Visitor, serving  # noqa: E402

WIDTH = 1366
HEIGHT = 768
DRAWING_MS = 2_500  # the browser draws the charts after the server has finished

# Five million synthetic records. Hashes stand in for random numbers, so that every run gives the same ones.
LOG = """
    select hash(range, 1) % 1000 < 1000 * chance as outcome,
        chance + hash(range, 2) % 50 / 1000 as model_new, chance / 2 + hash(range, 3) % 200 / 1000 as model_old
    from (select range, round(0.75 * pow(hash(range) % 1000 / 1000, 2), 3) as chance from range(5000000))
"""


def sheet(visitor: Visitor) -> None:
    visitor.page.set_viewport_size({"width": WIDTH, "height": 1080})
    visitor.upload(DOCS.parent / "tests" / "cases" / "features-in-range.csv")


def compare(visitor: Visitor) -> None:
    visitor.click("Support tickets")
    visitor.go("Compare")


def mistakes(visitor: Visitor) -> None:
    visitor.click("Support tickets")
    visitor.go("Mistakes")


def language_models(visitor: Visitor) -> None:
    visitor.upload(ANSWERS / "answers.csv", ANSWERS / "plan.toml")
    visitor.go("Reliability")


def risk_models(visitor: Visitor) -> None:
    visitor.upload(COHORT / "cohort.csv", COHORT / "plan.toml")
    visitor.go("Reliability")


def standings(visitor: Visitor) -> None:
    visitor.click("A tournament")
    visitor.go("Standings")


def markets(visitor: Visitor) -> None:
    visitor.click("Market contracts")
    visitor.go("Compare")


def release(visitor: Visitor) -> None:
    visitor.click("Support tickets")
    visitor.go("Mistakes")
    visitor.click("What changed", role="tab")
    visitor.select("Old forecast", "naive_bayes")


def engines(visitor: Visitor) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "log.brierboard"
        with summarise(duckdb.sql(LOG), reference="25%", group="") as summary:
            summary.save(path)
        visitor.upload(path)
        visitor.go("Compare")


SCENES: dict[str, Callable[[Visitor], None]] = {
    "sheet": sheet,
    "compare": compare,
    "mistakes": mistakes,
    "language-models": language_models,
    "risk-models": risk_models,
    "standings": standings,
    "markets": markets,
    "release": release,
    "engines": engines,
}


def save_picture(visitor: Visitor, path: Path) -> None:
    """What the window shows, in 256 colours to keep the file small."""
    expect(visitor.page.get_by_test_id("stSkeleton")).to_have_count(0)
    visitor.page.mouse.move(0, 0)  # away from anything with a tooltip
    visitor.page.wait_for_timeout(DRAWING_MS)
    picture = Image.open(io.BytesIO(visitor.page.screenshot())).convert("RGB")
    picture.quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(path, optimize=True)


def main(names: list[str]) -> None:
    with serving() as (address, _), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        for name in names:
            visitor = Visitor(browser, address, width=WIDTH, height=HEIGHT)
            SCENES[name](visitor)
            save_picture(visitor, DOCS / f"{name}.png")
            visitor.context.close()
            print(f"Wrote {name}.png")


if __name__ == "__main__":
    main(sys.argv[1:] or list(SCENES))
