"""Paths, DataFrames, plans and saved evaluations to the files and choices that the pipeline takes."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from brierboard.errors import InputError
from brierboard.evaluation.pipeline import SIDE_FILES
from brierboard.plan import Plan
from brierboard.reading.saved import is_plan, is_saved, read_plan, reopen
from brierboard.reading.source_file import SourceFile
from brierboard.reading.typed import frame_as_parquet


def gather(inputs: Sequence[Any], plan: Any, choices: Mapping[str, Any]) -> tuple[list[SourceFile], Plan]:
    """`choices` override `plan`, which overrides a plan or saved evaluation among the inputs."""
    files, found, folder = _unpack(list(_open_all(inputs)))
    if isinstance(plan, Plan):
        found, folder = plan, Path()
    elif plan is not None:
        found, folder = read_plan(SourceFile.open(Path(plan), Path(plan).name)), Path(plan).parent
    changes = dict(choices)
    for role, word in SIDE_FILES.items():
        planned = getattr(found, role)
        among_files = [file for file in files if planned and file.name in (planned, Path(planned).name)]
        if role in choices:
            files, given = [file for file in files if file not in among_files], choices[role]
        elif among_files:
            changes[role], given = among_files[0].name, None
        else:
            given = folder / planned if planned and folder is not None else None
        if isinstance(given, pd.DataFrame) or given:
            name = f"{word} table" if isinstance(given, pd.DataFrame) else Path(given).name
            files.append(_open(given, f"{word}/{name}" if any(file.name == name for file in files) else name))
            changes[role] = files[-1].name
    return files, found.changed(**changes)


def _unpack(opened: list[SourceFile]) -> tuple[list[SourceFile], Plan, Path | None]:
    """The folder is where the plan's own files are looked for. A saved evaluation never reaches outside itself."""
    carriers = [file for file in opened if is_saved(file) or is_plan(file)]
    files = [file for file in opened if file not in carriers]
    if len(carriers) > 1:
        raise InputError(f"{carriers[0].name} and {carriers[1].name} each hold a plan. Give one of them.")
    if not carriers:
        return files, Plan(), None
    if is_plan(carriers[0]):
        return files, read_plan(carriers[0]), Path(os.fsdecode(carriers[0].content)).parent
    inner, plan = reopen(carriers[0])
    return [*(file for file in inner if all(file.name != newer.name for newer in files)), *files], plan, None


def _open_all(inputs: Sequence[Any]) -> Iterator[SourceFile]:
    """A file goes by its name, or by as much of its path as tells it from the others."""
    inputs = [each for given in inputs for each in (given if isinstance(given, list | tuple) else [given])]
    paths = [Path(each).absolute() for each in inputs if isinstance(each, str | os.PathLike)]
    frames = 0
    for each in inputs:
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
    if isinstance(given, pd.DataFrame):
        return SourceFile(name, frame_as_parquet(given))
    if isinstance(given, str | os.PathLike):
        return SourceFile.open(Path(given).expanduser(), name)
    raise InputError(f"A {type(given).__name__} can't be evaluated. Give a path, or a pandas DataFrame.")
