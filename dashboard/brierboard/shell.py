"""Quoting the words of a command for the shell that it will be typed in."""

import os
import re
import shlex
from typing import Literal

Shell = Literal["posix", "cmd", "powershell"]
SHELLS: dict[Shell, str] = {"posix": "bash or zsh", "powershell": "PowerShell", "cmd": "cmd.exe"}

_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_PLAIN_ON_WINDOWS = re.compile(r"--[a-z-]+=?|\w[\w./:+-]*")
_POWERSHELL_QUOTE = re.compile("['\u2018-\u201b]")  # it takes curly quotes for straight ones
_CMD_VARIABLE = re.compile(r"%\w.*%")


def local_shell() -> Shell:
    """The shell that most likely started us. On Windows, only cmd.exe sets PROMPT."""
    if os.name != "nt":
        return "posix"
    return "cmd" if "PROMPT" in os.environ else "powershell"


def can_pass(word: str, shell: Shell) -> bool:
    """Whether the quoted word arrives unchanged in every version of the shell, at its prompt and in a script."""
    if _CONTROL.search(word):
        return False
    if shell == "posix":
        return True
    if shell == "cmd":
        return '"' not in word and "%" not in word  # a batch file needs %% where the prompt needs %
    # Windows PowerShell 5 wraps a word in double quotes, and escapes nothing.
    return '"' not in word and not word.endswith("\\")


def quote(word: str, shell: Shell) -> str:
    """The word as it is typed at the shell's prompt."""
    if shell == "posix":
        return shlex.quote(word)
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    if shell == "powershell":
        return "'" + _POWERSHELL_QUOTE.sub(r"\g<0>\g<0>", word) + "'"
    if _CMD_VARIABLE.search(word):  # quotes don't stop %NAME% from being replaced; a caret outside them does
        return "^%".join(_in_double_quotes(part) if part else "" for part in word.split("%"))
    return _in_double_quotes(word)


def _in_double_quotes(word: str) -> str:
    """A Windows program halves the backslashes before a quote, and reads two quotes as one."""
    escaped = re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""')
    return f'"{escaped}"'
