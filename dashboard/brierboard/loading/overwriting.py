"""The rule that no output replaces an input, or another output."""

import os
from dataclasses import asdict, dataclass
from pathlib import Path

from brierboard.common.text import quoted_list
from brierboard.errors import InputError
from brierboard.loading.inputs import Inputs
from brierboard.plan import Plan
from brierboard.reading.formats.saved import read_plan, reopen
from brierboard.reading.source_file import SourceFile

_ADVICE = "Choose another name to write to."


@dataclass(frozen=True, kw_only=True)
class Outputs:
    """Where each kind of file is to be written, if at all."""

    ledger: Path | None = None
    plan: Path | None = None
    saved: Path | None = None
    mapping: Path | None = None
    report: Path | None = None
    table: Path | None = None


def protect(inputs: Inputs, outputs: Outputs, plan: Plan | None = None) -> None:
    """Refuse outputs that would replace an input or each other.

    The plan or saved evaluation in use may be updated in place, if nothing in it is lost. `plan` is the plan to be
    written; leave it out to refuse what can be known before the files are evaluated.
    """
    read = set(map(_identity, inputs.paths))
    written = set()
    for kind, path in asdict(outputs).items():
        if path is None or (identity := _identity(path)) is None:
            continue
        if identity in written:
            raise InputError(f"{path} is also another output. {_ADVICE}")
        written.add(identity)
        if identity not in read:
            continue
        base = inputs.base
        if base is None or kind != base.kind or identity != _identity(base.path):
            raise InputError(f"{path} is also an input. {_ADVICE}")
        old = SourceFile.open(base.path, path.name)
        lost = _lost_from_saved(old, inputs) if kind == "saved" else _lost_from_plan(old, plan or inputs.choices)
        if lost:
            raise InputError(f"{path} is also an input, and writing over it would lose {lost}. {_ADVICE}")


def _identity(path: Path) -> object:
    """What all paths to one file share, links included. None for a pipe or a device, which keeps nothing."""
    real = Path(os.path.realpath(path.expanduser()))
    try:
        status = real.stat()
    except OSError:
        return os.path.normcase(real)
    if not real.is_file():
        return None
    # Some network drives number no file.
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.normcase(real)


def _lost_from_saved(old: SourceFile, inputs: Inputs) -> str | None:
    kept = {file.sha256 for file in inputs.files}
    held, _ = reopen(old)
    dropped = [file.name for file in held if file.sha256 not in kept]
    return f"its copy of {quoted_list(dropped)}" if dropped else None


def _lost_from_plan(old: SourceFile, new: Plan) -> str | None:
    plan = read_plan(old)
    kept = {source.file for source in new.sources}
    if dropped := [source.file for source in plan.sources if source.file and source.file not in kept]:
        return f"its choices for {quoted_list(dropped)}"
    # Any # that we would not write again, in our own first line or in a value, belongs to a comment.
    heading, _, body = plan.to_toml().partition("\n")
    if old.read().replace(heading.encode(), b"", 1).count(b"#") > body.count("#"):
        return "its comments"
    return None
