"""Many classes, standings and moments, as whole processes beside their yardsticks. Linux only."""

import sys
from pathlib import Path

import files
from processes import BRIERBOARD, FLOOR, MILLION, make_files_apart, measure, print_ratios, score

READ_WITH_PANDAS = "import sys, pandas; pandas.read_csv(sys.argv[1])"


def commands() -> dict[str, list[str | Path]]:
    many_classes = files.classes(50_000, 1_000, models=1)
    return {
        "1,000 classes": score(many_classes),
        "Arrow reading them": [sys.executable, "-c", FLOOR, many_classes],
        "pandas reading them": [sys.executable, "-c", READ_WITH_PANDAS, many_classes],
        "standings 2M": [*BRIERBOARD, "standings", files.tournament(20_000, 5_000, 2 * MILLION), "--json"],
        "standings 200k": [*BRIERBOARD, "standings", files.tournament(2_000, 500, 200_000), "--json"],
        "score 2M": score(files.wide(2 * MILLION)),
        "1M moments": score(files.lives(10_000, 100), "--every", "1d"),
        "score 1M": score(files.wide(MILLION)),
    }


def main() -> None:
    make_files_apart(commands)
    runs = measure(commands())
    print_ratios(
        runs,
        ("1,000 classes", "Arrow reading them"),
        ("1,000 classes", "pandas reading them"),
        ("standings 2M", "score 2M"),
        ("standings 2M", "standings 200k"),
        ("1M moments", "score 1M"),
    )


if __name__ == "__main__":
    main()
