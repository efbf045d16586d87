"""The rule for an overwhelming gap with own outcomes, where one model has fewer than 10 wrong answers. Seeded."""

import numpy as np

from brierboard.scoring.groups import Sample
from brierboard.scoring.pair_sums import ENOUGH_GROUPS, pair_sums
from brierboard.scoring.paired import compare
from brierboard.scoring.scored import Binary
from simulation import held_cell, holds, print_head, table_row

RUNS = 2_000
# Each model is what it says, and how often it is right. The first three pairs expect the same Brier score.
PAIRS = {
    "Equal: sure, against unsure and never wrong": ((1.0, 0.91), (0.7, 1.0)),
    "Equal: sure, against an even chance": ((1.0, 0.75), (0.5, 0.97)),
    "Equal: sure, against always doubting": ((1.0, 0.51), (0.3, 1.0)),
    "0.035 against 0.20": ((0.97, 0.964), (0.9, 0.7625)),
    "0.035 against 0.52": ((0.97, 0.964), (0.9, 0.3625)),
}
SHAPES = [(20, 1), (87, 1), (300, 1), (30, 10)]  # groups, and the records in each, which share their outcome


def one_run(models: tuple[tuple[float, float], ...], groups: int, size: int, rng: np.random.Generator) -> list[float]:
    """Whether the rule named a winner and, if so, whether its interval held."""
    group = np.repeat(np.arange(groups), size)
    a, b = (
        Binary(np.full(len(group), said), (rng.random(groups) < right)[group], whose=name)
        for name, (said, right) in zip("ab", models, strict=True)
    )
    expected_a, expected_b = (right * (1 - said) ** 2 + (1 - right) * said**2 for said, right in models)
    sums = pair_sums(a, b, Sample(len(group), None, group if size > 1 else None))
    found = compare(sums)
    is_named = found.verdict == "better" and sums.events.scarcest[1] < ENOUGH_GROUPS
    return [is_named, holds(found.interval if is_named else None, expected_a - expected_b)]


def main() -> None:
    rng = np.random.default_rng(0)
    print_head("Models", "Questions", "Winner named by the rule", "Interval held")
    for title, models in PAIRS.items():
        for groups, size in SHAPES:
            named, held = np.array([one_run(models, groups, size, rng) for _ in range(RUNS)]).T
            questions = f"{groups * size}" + (f" in {groups} groups" if size > 1 else "")
            print(table_row([title, questions, f"{100 * named.mean():.1f}", held_cell(held)], []))


if __name__ == "__main__":
    main()
