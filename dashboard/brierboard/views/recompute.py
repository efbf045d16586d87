"""Recompute Brier scores from a Brierboard ledger, with nothing but Python's standard library.

    python recompute.py ledger.csv

It first checks itself on cases that can be done by hand. It reads the probabilities, outcomes and weights of the
scored rows, and ignores the ledger's own error columns.
"""

import csv
import math
import re
import sys

Row = tuple[float, int, float]  # probability, outcome, weight


def brier(rows: list[Row]) -> float:
    return math.fsum(w * (p - y) ** 2 for p, y, w in rows) / math.fsum(w for _, _, w in rows)


def check_itself() -> None:
    known: list[tuple[list[Row], float]] = [
        ([(0.2, 0, 1), (0.6, 0, 1), (0.7, 1, 1), (0.8, 1, 1)], (0.04 + 0.36 + 0.09 + 0.04) / 4),
        ([(0.01, int(number == 0), 1) for number in range(100)], 0.0099),
        ([(0.5, 1, 3), (0.1, 0, 1)], (3 * 0.25 + 0.01) / 4),
    ]
    for rows, answer in known:
        if not math.isclose(brier(rows), answer):
            sys.exit(f"Self-check failed: got {brier(rows)}, not {answer}.")


def read(path: str) -> tuple[dict[str, list[Row]], dict[str, list[Row]]]:
    """Each forecast's scored rows, and the reference's on the same records."""
    forecasts: dict[str, list[Row]] = {}
    references: dict[str, list[Row]] = {}
    csv.field_size_limit(1 << 23)
    with open(path, newline="", encoding="utf-8-sig") as stream:  # noqa: PTH123
        for row in csv.DictReader(stream):
            if row["status"] == "scored":
                name = re.sub(r"^'(?='*[=+\-@\t\r])", "", row["forecast"])  # the apostrophe that keeps formulas inert
                y = int(row["outcome"])
                w = float(row["weight"])
                forecasts.setdefault(name, []).append((float(row["probability"]), y, w))
                if row["reference"]:
                    references.setdefault(name, []).append((float(row["reference_probability"]), y, w))
    return forecasts, references


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    check_itself()
    forecasts, references = read(sys.argv[1])
    out = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n")
    out.writerow(["forecast", "records", "yes", "brier", "reference_brier", "skill"])
    for name, rows in forecasts.items():
        reference = brier(references[name]) if name in references else None
        skill = 1 - brier(rows) / reference if reference else None
        out.writerow([name, len(rows), sum(y for _, y, _ in rows), brier(rows), reference, skill])


if __name__ == "__main__":
    main()
