"""The kinds of value that a plan holds, as people type them."""

import difflib
import os
import re
import unicodedata
from collections.abc import Iterable
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo

from brierboard.codes import FINDINGS

SCALES = (
    "logit", "log", "decimal-odds", "fractional-odds", "american-odds", "out-of-10", "percent", "probability", "of-no",
)  # fmt: skip
_FILE_FIELDS = ("file", "train", "calibration", "corrections")
_SECONDS = {
    **dict.fromkeys(["s", "sec", "second"], 1),
    **dict.fromkeys(["min", "minute"], 60),
    **dict.fromkeys(["h", "hour"], 3_600),
    **dict.fromkeys(["d", "day"], 86_400),
    **dict.fromkeys(["w", "week"], 604_800),
}


def parse_share(value: Any) -> Any:
    """A number from text. `1%`, `0,01` and 0.01 are the same."""
    if isinstance(value, bool):
        raise ValueError("it must be a number")
    if not isinstance(value, str):
        return value
    text = value.strip()
    try:
        if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):  # a thousand, or a decimal comma?
            raise ValueError(text)
        text = text.replace(",", ".")
        return float(f"{float(text[:-1]) / 100:.15g}") if text.endswith("%") else float(text)
    except ValueError:
        raise ValueError("it must be a number such as 5, 0.25 or 25%, with no thousands separator") from None


def horizon_seconds(horizon: str) -> float:
    match = re.fullmatch(r"(\d{1,6}(?:\.\d+)?) *([a-z]+?)s?", horizon.strip().lower())
    if match and match[2] in _SECONDS:
        return float(match[1]) * _SECONDS[match[2]]
    if horizon.strip() == "0":
        return 0.0
    raise ValueError("it must be a length of time such as 30min, 12h, 1d or 2w")


def _valid_horizon(horizon: str) -> str:
    horizon_seconds(horizon)
    return horizon


def _valid_step(step: str) -> str:
    if horizon_seconds(step) < 1:
        raise ValueError("it must be a second or more, such as 12h or 1d")
    return step


def _lower_case(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def split_scale(typed: str) -> tuple[str, str]:
    """The name, which may be blank, and the kind in `[NAME=]KIND`."""
    name, _, kind = typed.rpartition("=")
    return name.strip(), kind.strip().lower()


def _valid_scale(typed: str) -> str:
    if split_scale(typed)[1] not in SCALES:
        raise ValueError(f"it must be {', '.join(SCALES[:-1])} or {SCALES[-1]}, after NAME= for just one forecast")
    return typed


def _valid_code(code: str) -> str:
    if code not in FINDINGS:
        close = difflib.get_close_matches(code, FINDINGS, n=1, cutoff=0.8)
        raise ValueError(f"the nearest code is {close[0]}" if close else "only a doubt that offers it can be accepted")
    return code


def _as_text(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return str(value) if isinstance(value, int | float) or hasattr(value, "isoformat") else value


def _in_nfc(text: str, info: ValidationInfo) -> str:
    """As cells and headers are read. To most disks, a file's name in another form is another file."""
    return text if info.field_name in _FILE_FIELDS else unicodedata.normalize("NFC", text)


def _as_several(value: Any) -> Any:
    if value is None:
        return ()
    return tuple(value) if isinstance(value, Iterable) and not isinstance(value, str | dict) else (value,)


Text = Annotated[str, BeforeValidator(_as_text), AfterValidator(_in_nfc)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(_as_several)]
Scales = Annotated[tuple[Annotated[Text, AfterValidator(_valid_scale)], ...], BeforeValidator(_as_several)]
Codes = Annotated[tuple[Annotated[Text, AfterValidator(_valid_code)], ...], BeforeValidator(_as_several)]
Number = Annotated[float, BeforeValidator(parse_share), Field(allow_inf_nan=False)]
Share = Annotated[Number, Field(ge=0, le=1)]
Shares = Annotated[tuple[Share, ...], BeforeValidator(_as_several)]
Duration = Annotated[Text, AfterValidator(_valid_horizon)]
Step = Annotated[Text, AfterValidator(_valid_step)]
CombiningMethod = Literal["mean", "median", "geometric"]
Combination = Annotated[CombiningMethod, BeforeValidator(_lower_case)]
Combinations = Annotated[tuple[Combination, ...], BeforeValidator(_as_several)]
LineNumber = Annotated[int, Field(ge=1)]
Cost = Annotated[Number, Field(gt=0, le=1e15)]
