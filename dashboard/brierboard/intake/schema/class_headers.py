"""Headers that share a stem and differ by the class: `old_billing`, `proba_0`, `B365H`, `probtie`."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from brierboard.common.text import fold_value, words
from brierboard.errors import Answer
from brierboard.reading.table import Column

_SEPARATORS = " _-.:=/()[]"
_LONGEST_HEADER = 200


@dataclass(frozen=True)
class ClassName:
    """A class as the outcomes spell it, and as the headers do."""

    value: str
    text: str

    @classmethod
    def parse(cls, typed: str, outcome_values: Collection[str] = ()) -> "ClassName":
        """From `VALUE[=TEXT]`. The sign in `>=10`, or in an outcome's own value, divides nothing."""
        parts = re.fullmatch(r"(.*[^<>!=])=(.+)", typed)
        if parts is None or fold_value(typed) in outcome_values:
            return cls(typed.strip(), typed.strip())
        return cls(parts[1].strip(), parts[2].strip())

    @property
    def typed(self) -> str:
        return self.value if self.text == self.value else f"{self.value}={self.text}"

    @property
    def key(self) -> str:
        return plain(self.text)


@dataclass(frozen=True, eq=False)
class ClassSet:
    """The columns of one forecast, by the key of each one's class."""

    before: str  # what each header has before the class
    after: str
    columns: dict[str, Column]

    @property
    def is_list(self) -> bool:
        """Whether these are the places of one list, as `p[0]` and `p[1]` are."""
        return self.before.endswith("[") and self.after == "]" and all(map(str.isdecimal, self.columns))

    @property
    def stem(self) -> str:
        if self.is_list:
            return self.before[:-1]
        return " ".join(filter(None, (self.before.strip(_SEPARATORS), self.after.strip(_SEPARATORS))))

    @property
    def first(self) -> Column:
        return next(iter(self.columns.values()))

    def class_in(self, header: str) -> str | None:
        """What stands in the place of the class, in a header that has this stem."""
        if not plain(header).startswith(plain(self.before)) or not plain(header).endswith(plain(self.after)):
            return None
        return header[len(self.before) : len(header) - len(self.after)] or None


def plain(text: str) -> str:
    """Text in lower case, with a space for each mark that joins words. Every character keeps its place."""
    return "".join(character.lower()[0] for character in re.sub(r"_|(?<=[^\W\d])[-.](?=[^\W\d])", " ", text))


def by_name(values: Iterable[str]) -> list[str]:
    """Classes in the order of their names: numbers by size, and then words."""

    def place(value: str) -> tuple[float, list[str]]:
        folded = fold_value(value)
        size = float(folded) if re.fullmatch(r"-?\d+(\.\d+)?", folded) else float("inf")
        return size, [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", folded)]

    return sorted(values, key=place)


def sets_spelling(columns: Sequence[Column], keys: Collection[str]) -> list[ClassSet]:
    """The sets of two or more columns that differ by these classes. Of sets that overlap, the largest is kept."""
    found: dict[tuple[str, str], ClassSet] = {}
    for column in columns:
        name = column.name
        header = plain(name)
        for start, end in _spans(name):
            key = header[start:end]
            if key not in keys and key[0].isdigit() and key[-1].isdigit():
                key = fold_value(key)  # p_01 and p_1.0
            if key in keys:
                each = found.setdefault((header[:start], header[end:]), ClassSet(name[:start], name[end:], {}))
                each.columns.setdefault(key, column)
    taken: set[Column] = set()
    kept = []
    for each in sorted(found.values(), key=lambda each: -len(each.columns)):
        if len(each.columns) > 1 and taken.isdisjoint(each.columns.values()):
            taken.update(each.columns.values())
            kept.append(each)
    return kept


def _spans(header: str) -> Iterator[tuple[int, int]]:
    """Where a class could stand: between words, or at the end of the last one. A number is never cut."""
    if place := re.search(r"\[(\d+)]$", header):
        yield place.span(1)
    if place or len(header) > _LONGEST_HEADER:
        return
    inner = range(1, len(header))
    edges = [0, *(at for at in inner if _is_edge(header[at - 1], header[at])), len(header)]
    for position, start in enumerate(edges):
        yield from ((start, end) for end in edges[position + 1 :])
    yield from ((at, len(header)) for at in inner if header[at - 1 : at + 1].isalpha())


def _is_edge(left: str, right: str) -> bool:
    if left.isalpha() and right.isalpha():
        return left.islower() and right.isupper()
    return not (left.isdigit() and right.isdigit())


def set_of(columns: Sequence[Column]) -> ClassSet:
    """These columns as a set, whose classes are what is left of their headers without the part that all share."""
    names = [column.name for column in columns]
    before = _common_start(names)
    if re.search(r"[\W_]", before):
        before = re.sub(r"[^\W_]+$", "", before)
    before = before.rstrip("0123456789")
    after = _common_start([name[len(before) :][::-1] for name in names])[::-1]
    after = re.sub(r"^[^\W_]+", "", after)
    texts = [name[len(before) : len(name) - len(after)] for name in names]
    return ClassSet(before, after, dict(zip(map(plain, texts), columns, strict=True)))


def _common_start(texts: Sequence[str]) -> str:
    first = min(texts)
    last = max(texts)
    return next((first[:at] for at, character in enumerate(first) if character != last[at]), first)


def shifted_answer(classes: Sequence[ClassName], outcomes: Collection[str]) -> Answer | None:
    """The match for outcomes that count from 0 where the headers count from 1, or the other way round."""
    if not outcomes or not all(text.isdecimal() for text in (*outcomes, *(each.value for each in classes))):
        return None
    if any(each.value != each.text for each in classes):  # the user has matched them already
        return None
    numbers = [int(each.value) for each in classes]
    start = min(numbers)
    if start > 1 or sorted(numbers) != list(range(start, start + len(numbers))):
        return None
    shift = -1 if start else 1
    if not set(map(int, outcomes)) <= {number + shift for number in numbers}:
        return None
    mapping = [f"{number + shift}={each.text}" for number, each in zip(numbers, classes, strict=True)]
    return Answer(f"The outcomes count from {start + shift}, and the headers from {start}", {"classes": mapping})


def stem_groups(columns: Sequence[Column]) -> list[list[Column]]:
    """The groups of columns whose headers differ in just one word, and then all of them."""
    groups: dict[tuple[str, ...], list[Column]] = {}
    for column in columns:
        named = words(column.name)
        for at in range(len(named)):
            groups.setdefault((*named[:at], "", *named[at + 1 :]), []).append(column)
    return [group for group in [*groups.values(), list(columns)] if len(group) > 1]
