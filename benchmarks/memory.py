"""Peak memory on small files that could take gigabytes, each under a cap of 1 GB. Linux only."""

import os
import subprocess
import sys
import time
from pathlib import Path

import files

CAP = 1 << 30
CAPPED = (
    f"import resource; resource.setrlimit(resource.RLIMIT_DATA, ({CAP}, {CAP}))\n"
    "from brierboard.cli.main import run; run()"
)


def quiz(longest: int) -> Path:
    """100,000 questions of two options, and one with `longest`."""
    path = files.FOLDER / f"quiz-{longest}.csv"
    with path.open("w") as stream:
        stream.write("id,option,outcome,p\n")
        for question in range(100_000):
            percent = 1 + question % 99
            is_first = question * 37 % 100 < percent
            stream.write(f"q{question},a,{is_first:d},{percent / 100}\n")
            stream.write(f"q{question},b,{not is_first:d},{(100 - percent) / 100}\n")
        stream.writelines(f"long,o{option},{option == 0:d},{1 / longest}\n" for option in range(longest))
    return path


def lives(deadline: str) -> Path:
    """200 questions of 100 classes, open from the start of 2025, and forecast twice after that."""
    path = files.FOLDER / f"lives-{deadline}.csv"
    with path.open("w") as stream:
        stream.write(f"id,opened,time,deadline,outcome,{','.join(f'p_c{number}' for number in range(100))}\n")
        for question in range(200):
            for day, top in ((2, question % 100), (9, question * 7 % 100)):
                row = ",".join("0.505" if number == top else "0.005" for number in range(100))
                stream.write(f"q{question},2025-01-01,2025-01-0{day},{deadline},c{question % 100},{row}\n")
    return path


def measure(title: str, path: Path, *flags: str) -> None:
    start = time.perf_counter()
    words = [sys.executable, "-c", CAPPED, "score", path, *flags]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr is not None
        message = process.stderr.readline().strip()
        _, status, usage = os.wait4(process.pid, 0)
    print(
        f"{title} ({path.stat().st_size / 1e6:.1f} MB): {time.perf_counter() - start:.1f} s, "
        f"{usage.ru_maxrss / 1024:,.0f} MB, exit {os.waitstatus_to_exitcode(status)}. {message}"
    )


def main() -> None:
    files.FOLDER.mkdir(exist_ok=True)
    measure("100,000 two-option questions, and one of 3", quiz(3), "--option", "option")
    measure("100,000 two-option questions, and one of 1,000", quiz(1_000), "--option", "option")
    measure("200 questions of 100 classes, hourly for 31 days", lives("2025-02-01"), "--every", "1h")
    measure("200 questions of 100 classes, hourly for a year", lives("2026-01-01"), "--every", "1h")


if __name__ == "__main__":
    main()
