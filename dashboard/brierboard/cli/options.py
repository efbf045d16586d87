"""The flags that every command takes, derived from the Plan."""

from collections import Counter
from functools import cache
from typing import Any, Literal, get_args, get_origin

import click
from click.core import ParameterSource
from pydantic.fields import FieldInfo

from brierboard.common.text import flag_name, printable, quoted
from brierboard.plan import Plan
from brierboard.plan.topics import TOPICS

_FIELDS = {name: field for name, field in Plan.model_fields.items() if field.description}


class PlanCommand(click.Command):
    """A command with FILEs and the plan's flags, which its help lists by topic."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.params += [click.Argument(["files"], nargs=-1, required=self.name != "app"), *_plan_options()]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """A flag that takes one value keeps the last of several, as is usual, but not in silence."""
        values, _, given = self.make_parser(ctx).parse_args(list(args))
        for param, count in Counter(given).items():
            if count > 1 and isinstance(param, click.Option) and not (param.multiple or param.is_flag):
                used = quoted(str(values[str(param.name)]))
                click.echo(
                    printable(f"Warning: {param.opts[0]} takes one value, so only the last is used: {used}."), err=True
                )
        return super().parse_args(ctx, args)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [param for param in self.get_params(ctx) if isinstance(param, click.Option)]
        records = {param.name: record for param in options if (record := param.get_help_record(ctx))}
        with formatter.section("Options"):
            formatter.write_dl([record for name, record in records.items() if name not in _FIELDS])
        for topic, names in TOPICS.items():
            with formatter.section(topic):
                formatter.write_dl([records[name] for name in names])
        formatter.write_paragraph()
        formatter.write_text("A flag marked * may be repeated.")


def typed_choices(values: dict[str, Any]) -> dict[str, Any]:
    """The choices on the command line. Only typed flags count, so the others leave a plan as it is."""
    context = click.get_current_context()
    return {name: values[name] for name in _FIELDS if context.get_parameter_source(name) is ParameterSource.COMMANDLINE}


@cache
def _plan_options() -> tuple[click.Option, ...]:
    plan = click.Option(["--plan"], metavar="FILE", help="A saved plan. Other flags override it.")
    return (plan, *(_option(name, field) for name, field in _FIELDS.items()))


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
