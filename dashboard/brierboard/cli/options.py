"""The flags that every command takes, derived from the Plan."""

import glob
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import click
from click.core import ParameterSource
from pydantic.fields import FieldInfo

from brierboard.loading.inputs import Inputs, open_inputs
from brierboard.plan import Plan
from brierboard.text import flag_name

_FIELDS = {name: field for name, field in Plan.model_fields.items() if field.description}


class PlanCommand(click.Command):
    """A command with FILEs and the plan's flags, which its help lists apart from its own."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.params += [click.Argument(["files"], nargs=-1, required=self.name != "app"), *_plan_options()]

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        own = []
        of_plan = []
        for param in self.get_params(ctx):
            if isinstance(param, click.Option) and (record := param.get_help_record(ctx)):
                if param.name == "plan" or param.name in _FIELDS:
                    of_plan.append(record)
                else:
                    own.append(record)
        with formatter.section("Options"):
            formatter.write_dl(own)
        with formatter.section("Plan (* may repeat)"):
            formatter.write_dl(of_plan)


def typed_inputs(values: dict[str, Any]) -> Inputs:
    """The files and choices on the command line. Only typed flags count, so the others leave a plan as it is."""
    context = click.get_current_context()
    typed = [name for name in _FIELDS if context.get_parameter_source(name) is ParameterSource.COMMANDLINE]
    files = [path for pattern in values["files"] for path in _matching(pattern)]
    return open_inputs(files, values["plan"], {name: values[name] for name in typed})


def _matching(pattern: str) -> list[str]:
    """The files that an argument stands for. Windows shells leave `*.csv` for the program to expand."""
    if os.name != "nt" or Path(pattern).exists():
        return [pattern]
    return sorted(glob.glob(pattern, recursive=True)) or [pattern]  # noqa: PTH207


def _plan_options() -> Iterator[click.Option]:
    yield click.Option(["--plan"], metavar="FILE", help="A saved plan. Other flags override it.")
    for name, field in _FIELDS.items():
        yield _option(name, field)


def _option(name: str, field: FieldInfo) -> click.Option:
    """The flag for one field of the plan: a switch, a choice among words, or a value."""
    flag = flag_name(name)
    kinds = [field.annotation, *get_args(field.annotation)]
    if bool in kinds:
        return click.Option([f"{flag}/{flag_name(f'no_{name}')}"], default=None, help=field.description)
    if words := [word for kind in kinds if get_origin(kind) is Literal for word in get_args(kind)]:
        return click.Option([flag], type=click.Choice(words, case_sensitive=False), help=field.description)
    repeats = field.default == ()
    metavar = str(field.json_schema_extra["metavar"]) if isinstance(field.json_schema_extra, dict) else "VALUE"
    description = field.description
    if isinstance(field.default, int | float):
        description = f"{description} Default: {field.default:g}."
    return click.Option([flag, name], multiple=repeats, metavar=f"{metavar}*" if repeats else metavar, help=description)
