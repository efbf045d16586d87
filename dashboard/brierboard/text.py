"""Matching and wording of users' text."""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from brierboard.shell import Shell, local_shell, quote

_PLAIN_NUMBER = re.compile(r"([+-]?)(\d*)[.,]?(\d*)")


def fold(text: str) -> str:
    """The form in which two spellings of one name or value are equal."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def fold_value(text: str) -> str:
    """Like `fold`, and 1, 1.0, +1 and 1,00 are one value."""
    folded = fold(text).replace("−", "-")
    number = _PLAIN_NUMBER.fullmatch(folded)
    if not number or not (number[2] or number[3]):
        return re.sub(r"^(-?\d)\.?0*e[+-]?0+$", r"\1", folded)
    digits = f"{number[2].lstrip('0') or '0'}.{number[3].rstrip('0')}".rstrip(".")
    return f"-{digits}" if number[1] == "-" and digits != "0" else digits


def words(header: str) -> list[str]:
    """The words of a header, without accents: `Democrat_WinProb2` has democrat, win, prob and 2."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", header) if not unicodedata.combining(c))
    return re.findall(r"[^\W\d_]+|\d+|%", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", plain).casefold())


def find_name(wanted: str, names: Iterable[str]) -> str | None:
    """The name that `wanted` stands for: itself, else the first that differs only in case or spacing."""
    known = list(names)
    if wanted in known:
        return wanted
    folded = fold(wanted)
    return next((name for name in known if fold(name) == folded), None)


def shorten(text: str, length: int = 60) -> str:
    """From the middle, since names of models often differ only at the end."""
    text = " ".join(text.split())
    return text if len(text) <= length else f"{text[: (length - 1) // 2]}…{text[-(length // 2) :]}"


def quoted(text: str) -> str:
    return f'"{shorten(text)}"'


def listed(items: Sequence[object], most: int = 6, last: str = "and", total: int | None = None) -> str:
    """`a, b and c`, or `a, b and 7 more`. Give `total` where `items` holds only the first few."""
    shown = [str(item) for item in items[:most]]
    more = (len(items) if total is None else total) - len(shown)
    if more > 0:
        shown.append(f"{more:,} more")
    return f"{', '.join(shown[:-1])} {last} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def quoted_list(items: Sequence[str], most: int = 6, last: str = "and") -> str:
    return listed([quoted(item) for item in items[:most]], most, last, len(items))


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def figure(value: float | None) -> str:
    """A score with four decimals, or three significant digits where that takes more."""
    if value is None:
        return "undefined"
    return f"{value:.3g}" if 0 < abs(value) < 0.001 else f"{value:.4f}"


def percent(share: float | None) -> str:
    """Three significant digits, or as many as keep a share below 1 from reading 100%."""
    if share is None:
        return "undefined"
    if abs(share) >= 9.995:
        return f"{share:,.0%}"
    digits = math.ceil(-math.log10(1 - share)) + 1 if 0.9995 <= share < 1 else 3
    return f"{share * 100:.{digits}g}%"


def flag_name(field: str) -> str:
    return "--" + field.replace("_", "-")


def flag_words(field: str, choice: Any) -> list[str]:
    """The arguments that make one choice, before any quoting."""
    if choice is None:
        return []
    if isinstance(choice, bool):
        return [flag_name(field if choice else f"no_{field}")]
    if isinstance(choice, list | tuple):
        return [word for each in choice for word in flag_words(field, each)]
    value = str(choice).removesuffix(".0") if isinstance(choice, float) else str(choice)
    if not value or value.startswith("-"):  # PowerShell drops an empty argument, and a dash would start a flag
        return [f"{flag_name(field)}={value}"]
    return [flag_name(field), value]


def as_flags(choices: Mapping[str, Any], shell: Shell | None = None) -> str:
    """Plan fields as they are typed in a shell: by default, the one that we run in."""
    arguments = [word for field, choice in choices.items() for word in flag_words(field, choice)]
    return " ".join(quote(word, shell or local_shell()) for word in arguments)
