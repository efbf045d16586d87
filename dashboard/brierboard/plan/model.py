"""The Plan: its sections as one flat set of choices, and `plan.toml`."""

import difflib
import re
import tomllib
from dataclasses import replace
from typing import Any

import tomli_w
from pydantic import ValidationError

from brierboard.common.text import quoted
from brierboard.errors import Doubt, InputError, More
from brierboard.plan.sections import Criteria, Decisions, ReadingChoices, Rules, Section, Source

FORMAT = 1


class Plan(Criteria, Decisions, Rules, ReadingChoices):
    """Column roles and scoring rules. Each field is a command-line flag's name, with underscores."""

    def __init__(self, /, **choices: Any) -> None:
        try:
            super().__init__(**choices)
        except ValidationError as error:
            raise InputError.of(*dict.fromkeys(map(_explain, error.errors()))) from None

    def changed(self, **choices: Any) -> "Plan":
        """A copy with these fields replaced. None puts a field back to its default, and `More` adds to it."""
        choices = {
            key: tuple(dict.fromkeys([*getattr(self, key), *new])) if isinstance(new, More) else new
            for key, new in choices.items()
        }
        merged = {**self.model_dump(exclude_defaults=True), **choices}
        return Plan(**{key: value for key, value in merged.items() if value is not None or key not in _FIELDS})

    def to_toml(self) -> str:
        body = tomli_w.dumps({"format": FORMAT, **self.model_dump(exclude_defaults=True)})
        return f"# A Brierboard plan. Each key is a command-line flag's name, with underscores.\n{body}"

    @classmethod
    def from_toml(cls, text: str, name: str = "The plan") -> "Plan":
        try:
            choices = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"{name} is not valid TOML: {error}. Correct that line; text needs quotes.") from None
        version = choices.pop("format", FORMAT)
        if str(version) != str(FORMAT):
            raise InputError(
                f"{name} has format version {version}, and this Brierboard reads version {FORMAT}. "
                "If a newer Brierboard wrote it, upgrade."
            )
        try:
            return cls(**choices)
        except InputError as error:
            raise InputError.of(*(replace(each, text=f"{name}: {each.text}") for each in error.doubts)) from None


_FIELDS = frozenset(Plan.model_fields)


def section_of(plan: Plan, section: type[Section]) -> dict[str, Any]:
    """The plan's choices in one section, without those that are at their default."""
    return plan.model_dump(include=set(section.model_fields), exclude_defaults=True)


def _explain(problem: Any) -> Doubt:
    """One of pydantic's errors, in the user's terms."""
    path = [part for part in problem["loc"] if isinstance(part, str)]
    in_source = path[0] == "sources" and len(path) > 1
    key = path[1] if in_source else path[0]
    if problem["type"] == "extra_forbidden":
        return Doubt("bad-choice", "error", _unknown_key(key, in_source=in_source))
    if key == "sources":
        return Doubt(
            "bad-choice", "error", "sources is a list of tables. Start each with [[sources]], in double brackets."
        )
    given = str(problem["input"])
    reason = problem["msg"].removeprefix("Value error, ").replace("Input should", "it must")
    if problem.get("ctx", {}).get("le") == 1 and re.fullmatch(r"\d\d?(\.\d+)?", given):
        reason += f". For a percent, write {given.removesuffix('.0')}%"
    name = key if in_source else key.replace("_", " ").capitalize()
    return Doubt(
        "bad-choice", "error", f"{name} can't be {quoted(given)}: {reason}.", choices=() if in_source else (key,)
    )


def _unknown_key(key: str, *, in_source: bool) -> str:
    if in_source and key in _FIELDS:
        return f"{quoted(key)} is no key of a source. Move it above the first [[sources]]."
    close = difflib.get_close_matches(key, Source.model_fields if in_source else _FIELDS, n=1)
    remedy = f'Did you mean "{close[0]}"?' if close else "Remove it."
    return f"{quoted(key)} is not a known key. {remedy}"
