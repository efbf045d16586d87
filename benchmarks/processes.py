"""Whole processes, side by side: `score` against the usual script, and as the input grows. Linux only.

Give `binary`, `classes` or `floor` to run only `score` and that one rival.
"""

import json
import math
import multiprocessing
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import files

MILLION = 1_000_000
BRIERBOARD = [sys.executable, "-m", "brierboard"]
FLOOR = "import sys, pyarrow.csv; pyarrow.csv.read_csv(sys.argv[1])"
_FIGURES = ("seconds", "cpu_seconds", "megabytes")
HISTORY = ["--horizon", "1d", "--category", "category", "--reference", "history-by-category"]


@dataclass(frozen=True)
class Run:
    """What one process took, and what it printed."""

    seconds: float
    cpu_seconds: float
    megabytes: float
    printed: bytes


def run(words: list[str | Path]) -> Run:
    start = time.perf_counter()
    with subprocess.Popen(words, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, words
    return Run(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, printed)


def measure(commands: dict[str, list[str | Path]], rounds: int = 3) -> dict[str, Run]:
    """The commands take turns, so that a slow spell falls on all alike. Each gets its median."""
    turns = [{name: run(words) for name, words in commands.items()} for _ in range(rounds)]
    runs = {}
    for name in commands:
        medians = [statistics.median(getattr(turn[name], key) for turn in turns) for key in _FIGURES]
        runs[name] = Run(*medians, printed=turns[0][name].printed)
        print(
            f"{name}: {runs[name].seconds:.2f} s, {runs[name].cpu_seconds:.2f} s of CPU, {runs[name].megabytes:,.0f} MB"
        )
    return runs


def check_agreement(ours: Run, theirs: Run, figures: int) -> None:
    found, wanted = json.loads(ours.printed), json.loads(theirs.printed)
    scores = {score["name"]: score for score in found["scores"]}
    pairs = [(scores[name][key], value) for name, figures in wanted["scores"].items() for key, value in figures.items()]
    pairs += [(each["difference"], wanted["differences"][each["b"]]) for each in found["comparisons"]]
    assert len(pairs) == figures
    assert all(math.isclose(one, other, abs_tol=1e-9) for one, other in pairs), pairs


def print_ratios(runs: dict[str, Run], *pairs: tuple[str, str]) -> None:
    for top, bottom in pairs:
        in_cpu_time = runs[top].cpu_seconds / runs[bottom].cpu_seconds
        print(f"{top} / {bottom}: {runs[top].seconds / runs[bottom].seconds:.2f}, and {in_cpu_time:.2f} in CPU time")


def score(path: Path, *flags: str) -> list[str | Path]:
    return [*BRIERBOARD, "score", path, "--json", *flags]


def commands() -> dict[str, list[str | Path]]:
    script, one, ten = Path(__file__).with_name("usual_script.py"), files.wide(MILLION), files.wide(10 * MILLION)
    return {
        "score 1M": score(one),
        "script 1M": [sys.executable, script, one],
        "floor 1M": [sys.executable, "-c", FLOOR, one],
        "score 10M": score(ten),
        "floor 10M": [sys.executable, "-c", FLOOR, ten],
        "script 10M": [sys.executable, script, ten],
        "snapshots 1M": score(files.snapshots(MILLION), *HISTORY),
        "snapshots 10M": score(files.snapshots(10 * MILLION), *HISTORY),
        "report 1M": [*BRIERBOARD, "report", one, "-o", files.FOLDER / "report.html"],
        **{f"{count} forecasts": score(files.wide(100_000, count)) for count in (50, 100, 200)},
    }


def make_files_apart(make: Callable[[], object]) -> None:
    """A child's peak memory starts from its parent's, so the files are made in a process of their own."""
    process = multiprocessing.Process(target=make)
    process.start()
    process.join()
    assert process.exitcode == 0


def against_a_script(script: str, make_file: Callable[[], Path], figures: int) -> None:
    make_files_apart(make_file)
    rival = [sys.executable, "-Wignore", Path(__file__).with_name(script), make_file()]
    runs = measure({"score": score(make_file()), "script": rival}, rounds=15)
    check_agreement(runs["score"], runs["script"], figures)
    print_ratios(runs, ("script", "score"))


def against_the_floor() -> None:
    make_files_apart(partial(files.wide, 10 * MILLION))
    ten = files.wide(10 * MILLION)
    runs = measure({"score 10M": score(ten), "floor 10M": [sys.executable, "-c", FLOOR, ten]})
    print_ratios(runs, ("score 10M", "floor 10M"))


def main() -> None:
    make_files_apart(commands)
    short = {name: words for name, words in commands().items() if name.endswith(" 1M")}
    long = {name: words for name, words in commands().items() if name.endswith(" 10M")}
    runs = measure(short, rounds=9)  # a run of a second or two is at the mercy of the machine's other work
    runs |= measure({name: words for name, words in commands().items() if name not in short | long})
    runs |= measure(long, rounds=1)  # they are long enough to even out by themselves
    for size in ("1M", "10M"):
        check_agreement(runs[f"score {size}"], runs[f"script {size}"], figures=44)
    print("\nThe figures agree within 1e-9.")
    print_ratios(
        runs,
        ("script 1M", "score 1M"),
        ("score 1M", "floor 1M"),
        ("score 10M", "floor 10M"),
        ("score 10M", "score 1M"),
        ("script 10M", "score 10M"),
        ("snapshots 1M", "score 1M"),
        ("snapshots 10M", "snapshots 1M"),
        ("report 1M", "score 1M"),
        ("100 forecasts", "50 forecasts"),
        ("200 forecasts", "100 forecasts"),
    )
    print(f"peak memory, score 10M / script 10M: {runs['score 10M'].megabytes / runs['script 10M'].megabytes:.2f}")
    print(f"report: {(files.FOLDER / 'report.html').stat().st_size / 1e6:.2f} MB")


TRIALS = {
    "binary": partial(against_a_script, "usual_script.py", partial(files.wide, MILLION), figures=44),
    "classes": partial(against_a_script, "usual_script_classes.py", partial(files.classes, MILLION, 10, 2), figures=7),
    "floor": against_the_floor,
}

if __name__ == "__main__":
    if sys.argv[1:]:
        TRIALS[sys.argv[1]]()
    else:
        main()
