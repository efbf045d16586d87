"""Matching and wording of users' text."""

import math
import re
import shlex
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath
from typing import Any

_LONGEST_QUOTE = 250  # a name is quoted whole, while a cell of prose is not
_MOST_WORDS_DROPPED = 40
# A word starts with the marks before it, and keeps the numbers after it. A Chinese or Japanese character is one.
_WORD_START = re.compile(r"(?<=[^\W_])(?=[\W_]+[^\W\d_]|[\u3040-\u9fff])|(?<=[a-z])(?=[A-Z])")
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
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


def printable(text: str) -> str:
    """Text without the codes that would control a terminal, or turn its writing around."""
    return _CONTROL.sub("\ufffd", text)


def shorten(text: str, length: int = 60) -> str:
    """One line of at most `length` characters, cut in the middle. For names that must differ, see `short_names`."""
    text = " ".join(text.split())
    return text if len(text) <= length else f"{text[: (length - 1) // 2]}…{text[-(length // 2) :]}"


def short_names(names: Iterable[str], length: int = 60, *, aim: int | None = None) -> dict[str, str]:
    """A label for each name, of at most `length` characters, and no two alike.

    A name longer than that, or than `aim`, loses the words that it shares with others. One that still does not fit
    loses its middle. Where two labels would be alike, each ends in its name's place in the list, such as `#2`.
    """
    lines = {name: " ".join(name.split()) for name in names}
    aim = min(aim or length, length)
    abridged = _without_common_words({line for line in lines.values() if len(line) > aim}, aim)
    labels = {name: shorten(abridged.get(line, line), length) for name, line in lines.items()}
    uses = Counter(labels.values())
    for place, (name, label) in enumerate(labels.items(), start=1):
        if uses[label] == 1 or label == name:
            continue
        number = f" #{place}"
        while (numbered := shorten(name, length - len(number)) + number) in uses:
            number += "'"
        labels[name] = numbered
        uses[numbered] = 1
    return labels


def short_name(name: str, among: Iterable[str], length: int = 60) -> str:
    """The label that `short_names` gives one of the names."""
    if shorten(name, length) == name:
        return name
    return short_names([*among, name], length)[name]


def name_words(name: str) -> list[str]:
    """A name in pieces that join up to it again: `trees_lr0.1_depth_4` has `trees`, `_lr0.1` and `_depth_4`."""
    return _WORD_START.split(name)


def _without_common_words(texts: Iterable[str], length: int) -> dict[str, str]:
    """The texts with `…` for their commonest words, until they fit. A word that tells two of them apart stays."""
    pieces = {text: name_words(text) for text in sorted(texts)}
    holders = Counter(word for each in pieces.values() for word in dict.fromkeys(reversed(each)))
    labels = {text: text for text in pieces}
    dropped: set[str] = set()
    for word, count in holders.most_common(_MOST_WORDS_DROPPED):
        if count < 2 or not any(len(label) > length and word in pieces[text] for text, label in labels.items()):
            continue
        without = {text: _marking_gaps(pieces[text], {*dropped, word}) for text in pieces}
        if len({label.replace("…", "") for label in without.values()} - {""}) == len(pieces):
            dropped.add(word)
            labels = without
    return labels


def _marking_gaps(pieces: Sequence[str], dropped: set[str]) -> str:
    return re.sub(r"…[… _/-]*", "…", "".join("…" if word in dropped else word for word in pieces))


def quoted(text: str) -> str:
    return f'"{shorten(text, _LONGEST_QUOTE)}"'


def listed(items: Sequence[object], most: int = 6, last: str = "and", total: int | None = None) -> str:
    """`a, b and c`, or `a, b and 7 more`. Give `total` where `items` holds only the first few."""
    shown = [str(item) for item in items[:most]]
    more = (len(items) if total is None else total) - len(shown)
    if more > 0:
        shown.append(f"{more:,} more")
    return f"{', '.join(shown[:-1])} {last} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def quoted_list(items: Sequence[str], most: int = 6, last: str = "and") -> str:
    labels = short_names(items[:most], _LONGEST_QUOTE)
    return listed([f'"{labels[item]}"' for item in items[:most]], most, last, len(items))


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def score_text(value: float | None) -> str:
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


def unique_names(names: Sequence[str]) -> list[str]:
    """`column 3` for a blank name, and `p (2)` for the second `p`."""
    taken: dict[str, None] = {}
    for position, name in enumerate(names, 1):
        stem = " ".join(name.split()) or f"column {position}"
        candidate = stem
        copy = 1
        while candidate in taken:
            copy += 1
            candidate = f"{stem} ({copy})"
        taken[candidate] = None
    return list(taken)


def flag_name(field: str) -> str:
    """A plan field as it is typed. `class` can't be a keyword in Python, so that field is `classes`."""
    return "--class" if field == "classes" else "--" + field.replace("_", "-")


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


def as_flags(choices: Mapping[str, Any]) -> str:
    """Plan fields as they are typed in a POSIX shell."""
    return shlex.join(word for field, choice in choices.items() for word in flag_words(field, choice))


def stem(name: str) -> str:
    """A file's name without its extension."""
    path = PurePath(name.removesuffix(".gz"))
    return unicodedata.normalize("NFC", str(path.with_suffix("")) if path.name else name)
