"""Follow-up and prevalence at a million records, as whole processes beside a score with weights. Linux only."""

from pathlib import Path

import files
from processes import MILLION, make_files_apart, measure, print_ratios, score


def commands() -> dict[str, list[str | Path]]:
    cohort = files.cohort(MILLION)
    return {
        "weights": score(cohort, "--weight", "weight", "--follow-up="),
        "follow-up": score(cohort, "--follow-up", "years", "--within", "5"),
        "prevalence": score(cohort, "--prevalence", "0.02", "--follow-up="),
    }


def main() -> None:
    make_files_apart(commands)
    print_ratios(measure(commands()), ("follow-up", "weights"), ("prevalence", "weights"))


if __name__ == "__main__":
    main()
