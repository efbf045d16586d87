"""Where the command line starts. It imports little, so that it is ready for Ctrl-C before the slow imports."""

import atexit
import gc
import io
import os
import sys
from pathlib import Path
from typing import Any

import click

from brierboard.cli.endings import conventional_status, ending_at_once_on_ctrl_c
from brierboard.version import __version__


class _Commands(click.Group):
    """The commands, which are imported when first needed.

    Click would end with status 1 on Ctrl-C or a closed pipe, so both of its steps run under `conventional_status`.
    """

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_commands())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        self.commands = _commands()  # Click looks here for a name close to a mistyped one
        return self.commands.get(cmd_name)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with conventional_status():
            return super().parse_args(ctx, ["app", *args] if _opens_app(args) else args)

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")
        with conventional_status():
            return super().invoke(ctx)


def _commands() -> dict[str, click.Command]:
    from brierboard.cli.commands import COMMANDS

    return COMMANDS


def _opens_app(args: list[str]) -> bool:
    """`brierboard` and `brierboard FILE` open the dashboard; a mistyped command is still an error."""
    if not args:
        return True
    first = args[0]
    if first in ("--help", "-h", "--version") or first in _commands():
        return False
    return first.startswith("-") or "." in first or Path(first).exists()


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="brierboard")
def main() -> None:
    """How good are your probability forecasts, really? With no command, opens the dashboard."""


def _configure_process() -> None:
    """Documented settings that suit a program, and that our library must not force on its caller."""
    # Nearly every object is a library's and lives to the end, so frequent collections, or a last one, would be in vain.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are small, and its idle threads spin
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # it would search every installed package for them
    if sys.platform == "linux":  # Arrow's own allocator holds on to the text that its threads read, once we free it
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")


def run() -> None:
    """The `brierboard` program."""
    _configure_process()
    with conventional_status():
        with ending_at_once_on_ctrl_c():
            _commands()
        # On Windows, Click would expand $NAME, %NAME% and * in every argument, a quoted filter too.
        main(prog_name="brierboard", windows_expand_args=False)
