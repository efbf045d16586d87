"""Doubts as the terminal writes them: each answer is the flags to type."""

from collections.abc import Mapping
from typing import Any

from brierboard.common.text import as_flags, flag_name
from brierboard.errors import Doubt, InputError, spelled_out


def with_flags(doubt: Doubt) -> str:
    return doubt.written(flag_name, flags_for)


def flags_for(changes: Mapping[str, Any]) -> str:
    return spelled_out(changes, flag_name, as_flags)


def refusal(error: InputError) -> str:
    return "\n\n".join(map(with_flags, error.doubts))
