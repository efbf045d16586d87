"""Keys for widgets whose state must not outlive the data that they showed."""

import hashlib

from brierboard.ui.session import workspace


def work_key() -> str:
    """A short digest of the files and choices on show. A file is hashed only once."""
    work = workspace().shown.work
    return digest([(file.name, file.sha256) for file in work.files], work.choices.model_dump_json())


def digest(*parts: object) -> str:
    """A short digest of plain values, which is safe in a key whatever text they hold."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:12]
