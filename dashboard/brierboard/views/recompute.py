"""Recompute Brier scores from a Brierboard ledger, with nothing but Python's standard library.

    python recompute.py ledger.csv

It first checks itself on cases that can be done by hand. It reads the probabilities, outcomes and weights of the
scored rows, and ignores the ledger's own error columns. With classes the Brier score runs from 0 to 2, and ordered
classes also get the ranked probability score (RPS), from 0 to 1.
"""

import csv
import itertools
import math
import re
import sys
from collections.abc import Callable
from typing import NamedTuple


class Record(NamedTuple):
    """One forecast of one record: a probability and an outcome for each class, in order, or for YES alone."""

    probabilities: list[float]
    outcomes: list[int]
    weight: float = 1


ByForecast = dict[str, dict[str, Record]]  # then by id


def squared_error(record: Record) -> float:
    return math.fsum((p - y) ** 2 for p, y in zip(record.probabilities, record.outcomes, strict=True))


def ranked_error(record: Record) -> float:
    """The squared error of the running sums, over one less than the number of classes."""
    running = Record(list(itertools.accumulate(record.probabilities)), list(itertools.accumulate(record.outcomes)))
    return squared_error(running) / (len(record.outcomes) - 1)


def mean(error: Callable[[Record], float], records: list[Record]) -> float:
    return math.fsum(each.weight * error(each) for each in records) / math.fsum(each.weight for each in records)


def check_itself() -> None:
    four = [Record([0.2], [0]), Record([0.6], [0]), Record([0.7], [1]), Record([0.8], [1])]
    rare = [Record([0.01], [int(number == 0)]) for number in range(100)]
    three_classes = [Record([0.5, 0.3, 0.2], [1, 0, 0])]
    certain_and_wrong = [Record([1, 0, 0], [0, 0, 1])]
    known = [
        (squared_error, four, (0.04 + 0.36 + 0.09 + 0.04) / 4),
        (squared_error, rare, 0.0099),
        (squared_error, [Record([0.5], [1], weight=3), Record([0.1], [0])], (3 * 0.25 + 0.01) / 4),
        (squared_error, three_classes, 0.25 + 0.09 + 0.04),
        (squared_error, certain_and_wrong, 2),
        (ranked_error, three_classes, (0.25 + 0.04) / 2),
        (ranked_error, certain_and_wrong, 1),
    ]
    for error, records, answer in known:
        if not math.isclose(mean(error, records), answer):
            sys.exit(f"Self-check failed: got {mean(error, records)}, not {answer}.")


def read(path: str) -> tuple[str, ByForecast, ByForecast]:
    """The kind of outcome, each forecast's scored records, and the reference's on the same records."""
    kind = "binary"
    reference = ""
    forecasts: ByForecast = {}
    references: ByForecast = {}
    csv.field_size_limit(1 << 23)
    with open(path, newline="", encoding="utf-8-sig") as stream:  # noqa: PTH123
        for row in csv.DictReader(stream):
            if row["status"] == "scored":
                kind = row.get("outcome_kind", "binary")
                reference = plain(row["reference"])
                add(forecasts, row, "probability")
                if reference:
                    add(references, row, "reference_probability")
    if kind == "own" and reference in forecasts:  # it is scored on its own outcomes
        references = dict.fromkeys(forecasts, forecasts[reference])
    return kind, forecasts, references


def add(by_forecast: ByForecast, row: dict[str, str], column: str) -> None:
    """Add a row to its record. Only with classes do rows share one."""
    records = by_forecast.setdefault(plain(row["forecast"]), {})
    key = row["id"] if row.get("class") else str(len(records))
    record = records.setdefault(key, Record([], [], float(row["weight"])))
    record.probabilities.append(float(row[column]))
    record.outcomes.append(int(row["outcome"]))


def plain(text: str) -> str:
    """Without the apostrophe that keeps formulas inert."""
    return re.sub(r"^'(?='*[=+\-@\t\r])", "", text)


def figures(kind: str, records: list[Record], reference: list[Record]) -> dict[str, object]:
    """One forecast's line. Skill goes by the RPS where there is one."""
    has_classes = kind in ("classes", "ordered-classes")
    line: dict[str, object] = {"records": len(records)}
    if has_classes:
        line["brier_range"] = "0 to 2"
    else:
        line["yes"] = sum(each.outcomes[0] for each in records)
    errors = {"brier": squared_error}
    if kind == "ordered-classes":
        errors["rps"] = ranked_error
    for name, error in errors.items():
        score = mean(error, records)
        reference_score = mean(error, reference) if reference else None
        line |= {name: score, f"reference_{name}": reference_score}
    return line | {"skill": 1 - score / reference_score if reference_score else None}


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    check_itself()
    kind, forecasts, references = read(sys.argv[1])
    if kind not in ("binary", "classes", "ordered-classes", "own"):
        sys.exit(f'This script does not know the outcome kind "{kind}". Use the one that came with the ledger.')
    lines = [
        {"forecast": name, **figures(kind, list(records.values()), list(references.get(name, {}).values()))}
        for name, records in forecasts.items()
    ]
    out = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n")
    out.writerow(lines[0] if lines else ["forecast", "records", "yes", "brier", "reference_brier", "skill"])
    out.writerows(line.values() for line in lines)


if __name__ == "__main__":
    main()
