"""What keeping the work on disk costs in Chromium, and whether Recent slows down as it grows.

python benchmarks/kept_work.py [CHECKOUT]

The rival is this dashboard with --keep-nothing or, if its folder is given, that of another checkout.
"""

import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

import files
from brierboard.reading.source_file import SourceFile
from brierboard.workspace.library import Library
from brierboard.workspace.workspace import Work, Workspace
from dashboard_pages import CHROMIUM, PAGES, Visitor, serving, timed

ROUNDS = 5
MILLION = 1_000_000


def visit(browser: Browser, address: str, path: Path) -> dict[str, float]:
    visitor = Visitor(browser, address)
    seconds = {"drop": timed(visitor, visitor.upload, path)}
    seconds["click"] = timed(visitor, visitor.select, "Reference", "Always 50%")
    seconds["pages"] = sum(timed(visitor, visitor.go, page) for page in PAGES)
    visitor.context.close()
    return seconds


def against_the_rival(browser: Browser, home: Path) -> None:
    rival = serving(folder=Path(sys.argv[1]) / "dashboard") if sys.argv[1:] else serving("--keep-nothing")
    with serving(variables={"BRIERBOARD_HOME": str(home)}) as (ours, _), rival as (theirs, _):
        # The first round warms the servers up. Each has a new file, so that none is in the store already.
        paths = [files.wide(100), *(files.wide(MILLION, seed=seed) for seed in range(ROUNDS))]
        rounds = [(visit(browser, ours, path), visit(browser, theirs, path)) for path in paths][1:]
    for key in rounds[0][0]:
        kept, other = (statistics.median(each[side][key] for each in rounds) for side in (0, 1))
        print(f"{key}: {kept:.2f} s, against {other:.2f} s: {kept / other:.2f}")
    stored = sum(path.stat().st_size for path in home.rglob("*") if path.is_file())
    print(f"the store / the files dropped: {stored / sum(path.stat().st_size for path in paths):.3f}")


def fill(home: Path, evaluations: int) -> None:
    library = Library(home)
    for number in range(evaluations):
        Workspace(Work((SourceFile(f"week-{number}.csv", b"id,outcome,p\n%d,1,0.5\n" % number),)), library=library)


def opening_recent(browser: Browser, address: str) -> float:
    start = time.perf_counter()
    visitor = Visitor(browser, address)
    visitor.sees("week-")
    seconds = time.perf_counter() - start
    visitor.context.close()
    return seconds


def recent(browser: Browser, folder: Path) -> None:
    with ExitStack() as servers:
        addresses = []
        for count in (5, 500):
            fill(folder / str(count), count)
            addresses.append(servers.enter_context(serving(variables={"BRIERBOARD_HOME": str(folder / str(count))}))[0])
        rounds = [[opening_recent(browser, address) for address in addresses] for _ in range(ROUNDS + 1)][1:]
    few, many = map(statistics.median, zip(*rounds, strict=True))
    print(f"Recent: {many:.2f} s with 500, against {few:.2f} s with 5: {many / few:.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=CHROMIUM)
        against_the_rival(chromium, Path(scratch) / "kept")
        recent(chromium, Path(scratch))
