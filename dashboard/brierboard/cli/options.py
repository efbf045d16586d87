"""The flags that every command takes, derived from the Plan."""

from collections.abc import Iterator
from typing import Any, Literal, get_args, get_origin

import click
from click.core import ParameterSource

from brierboard.plan import Plan
from brierboard.text import flag_name

_FIELDS = {name: field for name, field in Plan.model_fields.items() if field.description}


class PlanCommand(click.Command):
    """A command with FILEs and the plan's flags, which its help lists apart from its own."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.params += [click.Argument(["files"], nargs=-1, required=self.name != "app"), *_plan_options()]

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = (param for param in self.get_params(ctx) if isinstance(param, click.Option))
        records = {option.name: record for option in options if (record := option.get_help_record(ctx))}
        for title, in_plan in (("Options", False), ("Plan (* may repeat)", True)):
            with formatter.section(title):
                formatter.write_dl([each for name, each in records.items() if (name in {"plan", *_FIELDS}) == in_plan])


def typed_choices(values: dict[str, Any]) -> dict[str, Any]:
    """Only the flags that were typed, so that the others leave a saved plan as it is."""
    context = click.get_current_context()
    typed = (name for name in _FIELDS if context.get_parameter_source(name) is ParameterSource.COMMANDLINE)
    return {name: values[name] for name in typed}


def _plan_options() -> Iterator[click.Option]:
    yield click.Option(["--plan"], metavar="FILE", help="A saved plan. Other flags override it.")
    for name, field in _FIELDS.items():
        kinds, flag = [field.annotation, *get_args(field.annotation)], flag_name(name)
        choices = [value for kind in kinds if get_origin(kind) is Literal for value in get_args(kind)]
        if bool in kinds:
            yield click.Option([f"{flag}/{flag_name(f'no_{name}')}"], default=None, help=field.description)
        elif choices:
            yield click.Option([flag], type=click.Choice(choices, case_sensitive=False), help=field.description)
        else:
            repeats, extra = field.default == (), field.json_schema_extra
            metavar = f"{extra['metavar']}{'*' * repeats}" if isinstance(extra, dict) else None
            default = f" Default: {field.default:g}." if isinstance(field.default, int | float) else ""
            yield click.Option([flag], multiple=repeats, metavar=metavar, help=f"{field.description}{default}")
