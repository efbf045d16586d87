"""After a refusal: every doubt that can be known, and one whole command for the likeliest reading."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import click
from click.core import ParameterSource

from brierboard.cli.options import typed_choices
from brierboard.common.text import as_flags
from brierboard.errors import Doubt, InputError, More, TooManyToCompare
from brierboard.loading.inputs import Inputs
from brierboard.loading.likeliest import Likeliest, likeliest
from brierboard.loading.pipeline import Pipeline
from brierboard.plan import Plan


@contextmanager
def suggesting(inputs: Inputs, pipeline: Pipeline) -> Iterator[None]:
    """For a block that evaluates `inputs` with this pipeline."""

    def evaluate(choices: Plan) -> None:
        if click.get_current_context().info_name == "standings":
            pipeline.standings(inputs.files, choices)
        else:
            with suppress(TooManyToCompare):
                pipeline.run(inputs.files, choices)

    try:
        yield
    except InputError as error:
        found = likeliest(inputs.choices, error.doubts, evaluate)
        if not found.proposed:
            raise
        command = [] if found.unsettled else _command(found)
        raise InputError.of(*found.doubts, *command) from None


def _command(found: Likeliest) -> list[Doubt]:
    """None where an answer takes away something that a plan file says."""
    context = click.get_current_context()
    values = context.params
    choices = typed_choices(values)
    for _, answer in found.proposed:
        for key, value in answer.to_type.items():
            if value is None and key not in choices and values["plan"]:
                return []
            choices[key] = list(dict.fromkeys([*choices.get(key, ()), *value])) if isinstance(value, More) else value
    own = {
        max(param.opts, key=len).lstrip("-"): values[str(param.name)]
        for param in context.command.params
        if isinstance(param, click.Option)
        and param.name not in Plan.model_fields
        and context.get_parameter_source(str(param.name)) is ParameterSource.COMMANDLINE
    }
    command = f"brierboard {context.info_name} {shlex.join(values['files'])} {as_flags(choices | own)}"
    return [Doubt("likeliest", "note", f"With the first answer to each, the command is:\n  {command}")]
