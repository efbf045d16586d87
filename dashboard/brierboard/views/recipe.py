"""How to make a report again, as the report prints it."""

from dataclasses import dataclass
from typing import Protocol

from brierboard.plan import Plan
from brierboard.reading.source_file import SourceFile


class Evaluated(Protocol):
    """What an analysis, or some standings, were made from."""

    @property
    def plan(self) -> Plan: ...  # with every guess filled in

    @property
    def choices(self) -> Plan: ...  # as the user gave them

    @property
    def files(self) -> tuple[SourceFile, ...]: ...

    @property
    def engine(self) -> str | None: ...


@dataclass(frozen=True)
class Recipe:
    """The command that repeats a report, and the plan that it names, if it names one."""

    command: str
    plan: str | None = None  # as TOML
