"""The seven result pages in Chromium, as the records grow. An argument sets the number of rounds."""

import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

import files

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from browser import CHROMIUM, PAGES, Visitor, serving

SIZES = [(10_000, 5), (1_000_000, 5)]
DRAWN = """!document.querySelector('[data-testid=stSkeleton]')
  && [...document.querySelectorAll('[data-testid=stVegaLiteChart]')].every(each => each.querySelector('.role-mark'))"""


def timed(visitor: Visitor, action: Callable[..., None], *arguments: str | Path) -> float:
    """From the click until the run has finished and every chart is drawn."""
    start = time.perf_counter()
    action(*arguments)
    visitor.page.wait_for_function(DRAWN)
    return time.perf_counter() - start


def tour(browser: Browser, address: str, path: Path) -> dict[str, float]:
    visitor = Visitor(browser, address)
    upload = timed(visitor, visitor.upload, path) + timed(visitor, visitor.select, "Reference", "Always 50%")
    before = visitor.received
    first = {page: timed(visitor, visitor.go, page) for page in PAGES}
    sent = visitor.received - before
    again = sum(timed(visitor, visitor.go, page) for page in PAGES)
    visitor.select("Filter on", "segment")
    filtered = 0.0
    for number, page in enumerate(PAGES):  # a new filter on each page, so that none finds work already done
        visitor.go(page)
        visitor.page.get_by_role("combobox", name="Keep these values").click()
        filtered += timed(visitor, visitor.click, f"region {number + 2}", "option")
        visitor.page.keyboard.press("Escape")
    visitor.context.close()
    return first | {
        "upload": upload,
        "first visits": sum(first.values()),
        "return visits": again,
        "filters": filtered,
        "MB": sent / 1e6,
    }


def main(count: int) -> None:
    with serving() as (address, _), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        tour(browser, address, files.wide(100))  # the server's imports are no part of any size's cost
        rounds = [{size: tour(browser, address, files.wide(*size)) for size in SIZES} for _ in range(count)]
    median = {size: {key: statistics.median(r[size][key] for r in rounds) for key in rounds[0][size]} for size in SIZES}
    for (records, forecasts), figures in median.items():
        print(f"{records:,} by {forecasts}:", ", ".join(f"{key} {value:.2f}" for key, value in figures.items()))
    usual = median[SIZES[0]]
    print(
        "First visits at 10,000 / Ledger's:", ", ".join(f"{page} {usual[page] / usual['Ledger']:.2f}" for page in PAGES)
    )
    large = median[SIZES[1]]
    print("1 million / 10,000:", ", ".join(f"{key} {large[key] / usual[key]:.2f}" for key in usual))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 9)
