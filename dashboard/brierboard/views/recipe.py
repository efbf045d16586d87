"""How to make a report again, as the report prints it."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    """The command that repeats a report, and the plan that it names, if it names one."""

    commands: Mapping[str, str]  # by the shells that each is for
    plan: str | None = None  # as TOML
