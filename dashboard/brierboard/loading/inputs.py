"""Paths, DataFrames, plans and saved evaluations to the files and choices that the pipeline takes."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from brierboard.errors import InputError
from brierboard.loading.tables import SIDE_FILES
from brierboard.plan import Plan
from brierboard.reading.formats.frames import FrameFile, frame_of_columns, is_column, is_frame
from brierboard.reading.formats.saved import is_plan, is_saved, read_plan, reopen
from brierboard.reading.source_file import SourceFile


@dataclass(frozen=True)
class Base:
    """The plan, or the saved evaluation, on disk that the choices started from."""

    kind: Literal["plan", "saved"]
    path: Path


@dataclass(frozen=True, kw_only=True)
class Inputs:
    """What an evaluation is made from, and where on disk it came from."""

    files: list[SourceFile]
    choices: Plan
    paths: tuple[Path, ...] = ()  # every file that was given, and every file that a plan names
    base: Base | None = None


@dataclass(frozen=True)
class _Start:
    """A plan as it was given, before other choices override it."""

    plan: Plan
    folder: Path | None = None  # where its files are looked for; a saved evaluation never reaches outside itself
    base: Base | None = None

    def paths(self) -> Iterator[Path]:
        """Its own file, and those that it names, whether or not they are used."""
        if self.base:
            yield self.base.path
        if self.folder is not None:
            names = [getattr(self.plan, role) for role in SIDE_FILES] + [source.file for source in self.plan.sources]
            yield from (self.folder / name for name in names if name)


def open_inputs(given: Sequence[Any], plan: Any, choices: Mapping[str, Any]) -> Inputs:
    """Open paths and tables. `choices` override `plan`, which overrides a plan or saved evaluation among the rest."""
    opened = list(_open_all(given))
    files, carried = _unpack(opened)
    start = carried if plan is None else _start_from(plan)
    changes = dict(choices)
    beside = []
    for role in SIDE_FILES:
        planned = getattr(start.plan, role)
        among_files = [file for file in files if planned and file.name in (planned, Path(planned).name)]
        if role in choices:
            files = [file for file in files if file not in among_files]
            wanted = choices[role]
        elif among_files:
            changes[role] = among_files[0].name
            continue
        else:
            wanted = start.folder / planned if planned and start.folder is not None else None
        wanted = frame_of_columns(wanted) if isinstance(wanted, Mapping) else wanted
        if is_frame(wanted) or wanted:
            file = _open_side_file(wanted, role, files)
            files.append(file)
            beside.append(file)
            changes[role] = file.name
    paths = [*filter(None, map(_path_of, [*opened, *beside])), *carried.paths(), *start.paths()]
    return Inputs(files=files, choices=start.plan.changed(**changes), paths=tuple(paths), base=start.base)


def gather(given: Sequence[Any], plan: Any, choices: Mapping[str, Any]) -> tuple[list[SourceFile], Plan]:
    """Just the files and choices of `open_inputs`, for a caller that writes nothing."""
    inputs = open_inputs(given, plan, choices)
    return inputs.files, inputs.choices


def _unpack(opened: list[SourceFile]) -> tuple[list[SourceFile], _Start]:
    """The files to score, a saved evaluation's among them, and the plan that came with them."""
    carriers = [file for file in opened if is_saved(file) or is_plan(file)]
    files = [file for file in opened if file not in carriers]
    if len(carriers) > 1:
        raise InputError(f"{carriers[0].name} and {carriers[1].name} each hold a plan. Give one of them.")
    if not carriers:
        return files, _Start(Plan())
    if is_plan(carriers[0]):
        return files, _start_in(carriers[0])
    held, plan = reopen(carriers[0])
    newer = {file.name for file in files}
    path = _path_of(carriers[0])
    start = _Start(plan, base=Base("saved", path) if path else None)
    return [*(file for file in held if file.name not in newer), *files], start


def _start_from(plan: Plan | str | os.PathLike[str]) -> _Start:
    if isinstance(plan, Plan):
        return _Start(plan, folder=Path.cwd())
    return _start_in(_open(plan, Path(plan).name))


def _start_in(file: SourceFile) -> _Start:
    """The plan in a file. One from a pipe has no folder of its own."""
    if path := _path_of(file):
        return _Start(read_plan(file), folder=path.parent, base=Base("plan", path))
    return _Start(read_plan(file), folder=Path.cwd())


def _path_of(file: SourceFile) -> Path | None:
    """Where a file is on disk. Only such a file has a stamp."""
    return file.content if file.stamp and isinstance(file.content, Path) else None


def _open_side_file(given: Any, role: str, others: Sequence[SourceFile]) -> SourceFile:
    """A training or calibration file, under a name that no other file has."""
    word = SIDE_FILES[role]
    name = f"{word} table" if is_frame(given) else Path(given).name
    if getattr(getattr(given, "index", None), "inferred_type", None) == "integer" and given.index.name is None:
        given = given.reset_index(drop=True)  # another frame's row numbers may be the same, and mean other records
    is_taken = any(file.name == name for file in others)
    return _open(given, f"{word}/{name}" if is_taken else name)


def _open_all(inputs: Sequence[Any]) -> Iterator[SourceFile]:
    """A file goes by its name, or by as much of its path as tells it from the others."""
    inputs = [each for given in inputs for each in (given if isinstance(given, list | tuple) else [given])]
    paths = [Path(each).absolute() for each in inputs if isinstance(each, str | os.PathLike)]
    frames = 0
    for each in inputs:
        if isinstance(each, Mapping) and each and all(map(is_column, each.values())):
            each = frame_of_columns(each)
        if isinstance(each, Mapping):
            yield from (_open(value, str(name)) for name, value in each.items())
        elif isinstance(each, str | os.PathLike):
            yield _open(each, _short_name(Path(each).absolute(), paths))
        else:
            frames += 1
            yield _open(each, "table" if len(inputs) == 1 else f"table {frames}")


def _short_name(path: Path, paths: Sequence[Path]) -> str:
    if paths.count(path) > 1:
        raise InputError(f"{path.name} is given twice. Name it once.")
    depth = 1
    while sum(other.parts[-depth:] == path.parts[-depth:] for other in paths) > 1:
        depth += 1
    return "/".join(path.parts[-depth:]).encode(errors="replace").decode()


def _open(given: Any, name: str) -> SourceFile:
    if is_frame(given):
        return FrameFile(name, given)
    if isinstance(given, str | os.PathLike):
        return SourceFile.open(Path(given).expanduser(), name)
    raise InputError(
        f"A {type(given).__name__} can't be evaluated. Give a path, or a pandas, Polars or Arrow table. For "
        "arrays, use compare."
    )
