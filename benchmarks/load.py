"""Ten visitors at once, thirty uploads in a row, and input past each limit under a memory cap. Linux only."""

import gzip
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import psutil
from playwright.sync_api import Browser, sync_playwright

import files

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from browser import CHROMIUM, Visitor, serving

RECORDS = 100_000
CAP = 2 << 30
CAPPED = (
    f"import resource; resource.setrlimit(resource.RLIMIT_DATA, ({CAP}, {CAP}))\n"
    "from brierboard.cli.main import main; main()"
)


def best_score(path: Path) -> str:
    table = pd.read_csv(path)
    return f"model_0 {((table.model_0 - table.outcome) ** 2).mean():.4f}"


def ten_visitors(browser: Browser, address: str) -> None:
    paths = [files.wide(RECORDS + seed, seed=seed) for seed in range(10)]
    visitors = [Visitor(browser, address.partition("?")[0]) for _ in paths]  # without the key, each is a stranger
    start = time.perf_counter()
    for visitor, path in zip(visitors, paths, strict=True):  # no waiting, so that the runs overlap
        visitor.page.locator("input[type=file]").first.set_input_files(path)
    for seed, (visitor, path) in enumerate(zip(visitors, paths, strict=True)):
        visitor.sees(best_score(path))
        visitor.sees(f"{RECORDS + seed:,} records scored")
    print(f"Ten visitors each saw their own file's count and score, within {time.perf_counter() - start:.0f} s.")
    for visitor in visitors:
        visitor.context.close()


def thirty_uploads(browser: Browser, address: str, server: int) -> None:
    visitor, megabytes = Visitor(browser, address), []
    for seed in range(30):
        content = files.wide(RECORDS + seed, seed=seed).read_bytes()
        with visitor.running():
            upload = {"name": "forecasts.csv", "mimeType": "text/csv", "buffer": content}
            visitor.page.locator("input[type=file]").first.set_input_files(upload)
        visitor.sees(f"{RECORDS + seed:,} records scored")
        visitor.go("Records")
        visitor.go("Upload")
        visitor.click("New evaluation")
        megabytes.append(psutil.Process(server).memory_info().rss / 1e6)
    print("Server memory after uploads 5, 10 ... 30, in MB:", *(f"{each:.0f}" for each in megabytes[4::5]))


def oversized() -> Iterator[tuple[str, bytes]]:
    header = b"id,model,outcome,p\n"
    yield "1 GB unpacked", gzip.compress(header) + gzip.compress(b"a,m,1,0.5\n" * 1_000_000) * 150
    yield "rows", b"outcome,p\n" + b"1,0.5\n" * 20_001_000
    yield "columns", b",".join(b"c%d" % n for n in range(2_001)) + (b"\n" + b",".join([b"0.5"] * 2_001)) * 20_000
    yield "forecasts", b"outcome," + b",".join(b"m%d" % n for n in range(501)) + (b"\n1" + b",0.7" * 501) * 100_000
    yield "record-by-forecast cells", header + b"".join(b"r%d,m%d,1,0.5\n" % (n, n % 500) for n in range(400_001))
    yield "1 MB cell", header + b"x" * 50_000_000 + b",m,1,0.5\n"


def refuse(name: str, path: Path) -> None:
    start = time.perf_counter()
    result = subprocess.run([sys.executable, "-c", CAPPED, "score", path], capture_output=True, text=True, check=False)
    assert result.returncode == 2, result.stderr
    assert "limit" in result.stderr, result.stderr
    print(f"{name}: {time.perf_counter() - start:.1f} s. {result.stderr.strip()}")


def limits() -> None:
    files.FOLDER.mkdir(exist_ok=True)
    path = files.FOLDER / "oversized.csv"
    for name, content in oversized():
        path.write_bytes(content)
        refuse(name, path)
    with path.open("wb") as stream:
        stream.truncate((1 << 30) + 1)
    refuse("1 GB", path)
    path.unlink()


def main() -> None:
    limits()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        with serving() as (address, _):
            ten_visitors(browser, address)
        with serving() as (address, server):
            thirty_uploads(browser, address, server.pid)


if __name__ == "__main__":
    main()
