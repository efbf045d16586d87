"""Writes flags.md from the plan's own descriptions. Run it after changing a flag."""

import re
from pathlib import Path

import click

from brierboard.cli.commands import COMMANDS
from brierboard.plan.topics import TOPICS

PAGE = Path(__file__).with_name("flags.md")
OPENING = """# Flags

<!-- Written by make_flags.py. Change the plan's descriptions, and run that. -->

Every command takes these flags. In Python and in a [plan file](formats.md), write the same name with underscores;
`--class` is `classes`. A flag marked \\* may be repeated. You can write a probability as `0.01` or `1%`. To turn a
guess off, give an empty column name, as in `--time=`.
"""


def page() -> str:
    command = COMMANDS["score"]
    context = click.Context(command)
    records = {param.name: param.get_help_record(context) for param in command.params}
    sections = [OPENING]
    for topic, names in TOPICS.items():
        rows = [_row(*record) for name in names if (record := records[name])]
        sections.append("\n".join([f"## {topic}\n", "| Flag | Meaning |", "|---|---|", *rows, ""]))
    return "\n".join(sections)


def _row(flag: str, meaning: str) -> str:
    typed = flag.removesuffix("*").replace("|", "\\|")
    star = "\\*" if flag.endswith("*") else ""
    return f"| `{typed}`{star} | {re.sub(r'--[a-z-]+', lambda found: f'`{found[0]}`', meaning)} |"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
