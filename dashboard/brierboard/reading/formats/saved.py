"""A saved evaluation: a zip of the inputs, the plan and a list of contents. It holds data only."""

import io
import json
import zipfile
from collections.abc import Mapping, Sequence

from brierboard.codes import QUESTIONS
from brierboard.common import limits
from brierboard.errors import InputError
from brierboard.plan import Plan
from brierboard.reading.formats.frames import FrameFile
from brierboard.reading.open_file import ZIP, open_zip
from brierboard.reading.source_file import SourceFile, as_utf8

FORMAT = 2
SUMMARY_FORMAT = "summary-2"
SUFFIX = ".brierboard"
_CONTENTS = "brierboard.json"
_PLAN = "plan.toml"


def save(files: Sequence[SourceFile], plan: Plan) -> bytes:
    limits.check_size("The saved evaluation", sum(file.size for file in files) + (1 << 20))
    listing = [{"name": file.name, "member": f"inputs/{at}", "sha256": file.sha256} for at, file in enumerate(files)]
    members = {
        _CONTENTS: json.dumps({"format": FORMAT, "files": listing}, indent=1).encode(),
        _PLAN: plan.to_toml().encode(),
        **{entry["member"]: file.read() for entry, file in zip(listing, files, strict=True)},
    }
    return _zipped(members)


def save_summary(members: Mapping[str, bytes], plan: Plan) -> bytes:
    """A summary has sums in place of the inputs. `loading/summary_file.py` writes and reads those."""
    return _zipped(
        {_CONTENTS: json.dumps({"format": SUMMARY_FORMAT}).encode(), _PLAN: plan.to_toml().encode(), **members}
    )


def _zipped(members: Mapping[str, bytes]) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for member, data in members.items():  # a bare ZipInfo has a fixed date, so equal work gives equal bytes
            archive.writestr(zipfile.ZipInfo(member), data, zipfile.ZIP_DEFLATED, compresslevel=1)
    return stream.getvalue()


def is_saved(file: SourceFile) -> bool:
    if isinstance(file, FrameFile):
        return False
    start = file.read(64)
    return file.name.lower().endswith(SUFFIX) or (start.startswith(ZIP) and _CONTENTS.encode() in start)


def is_summary(file: SourceFile) -> bool:
    """Among files that are to be scored: a summary is the one saved file that stands for itself."""
    return is_saved(file) and reopen(file)[0] == [file]


def reopen(saved: SourceFile) -> tuple[list[SourceFile], Plan]:
    """The files to score, and the plan."""
    damaged = f"{saved.name} is a damaged saved evaluation: %s. Save it again, or use the original files."
    with open_zip(saved.name, saved.read()) as archive:
        try:
            contents = json.loads(archive.read(_CONTENTS))
            version = contents["format"]
            listing = contents.get("files")
            if version in ("summary-1", SUMMARY_FORMAT):
                choices = read_plan(SourceFile(f"The plan in {saved.name}", archive.read(_PLAN)))
                if version == "summary-1":  # with no group, its verdicts took the records as independent
                    choices = choices.changed(group=choices.group or "")
                return [saved], choices
            if version in (1, FORMAT):
                files = [SourceFile(str(entry["name"]), archive.read(entry["member"])) for entry in listing]
                changed = [f.name for f, entry in zip(files, listing, strict=True) if f.sha256 != entry["sha256"]]
                plan = SourceFile(f"The plan in {saved.name}", archive.read(_PLAN))
        except (KeyError, TypeError, ValueError):
            raise InputError(damaged % "a part is missing or unreadable") from None
    if version not in (1, FORMAT):
        known = SUMMARY_FORMAT if str(version).startswith("summary") else FORMAT
        raise InputError(
            f"{saved.name} has format version {version}, and this Brierboard reads version {known}. "
            "If a newer Brierboard wrote it, upgrade."
        )
    if changed:
        raise InputError(damaged % f"{changed[0]} does not match its checksum")
    return files, read_plan(plan) if version == FORMAT else _from_version_1(read_plan(plan))


def _from_version_1(plan: Plan) -> Plan:
    """What is now asked was then a warning beside the scores, and no guessed group chose the records to set aside."""
    sets_aside = plan.recalibrate and not plan.calibration
    return plan.changed(accept=QUESTIONS, group=plan.group or "" if sets_aside else plan.group)


def is_plan(file: SourceFile) -> bool:
    return file.name.lower().endswith(".toml")


def read_plan(file: SourceFile) -> Plan:
    limits.check(file.name, file.size, 4 << 20, "bytes a plan", "Check that it is a plan.")
    return Plan.from_toml(as_utf8(file.name, file.read()).decode(), file.name)
