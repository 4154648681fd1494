"""The command class for a script that uses the library but has few of its options."""

import re
from collections.abc import Set
from typing import Any

import click

from mltrees._util.messages import notes_reworded
from mltrees.cli.shell import BadInput, Program

OPTION = re.compile(r"(?<!\S)--[a-z][a-z-]*")


class Script(Program):
    """A program whose errors and notes advise only options that it has.

    Use it as `@click.command(cls=Script)`.
    """

    def invoke(self, ctx: click.Context) -> Any:
        options = {name for param in self.params for name in (*param.opts, *param.secondary_opts)}
        try:
            with notes_reworded(lambda text: without_other_options(text, options)):
                return super().invoke(ctx)
        except BadInput as error:
            raise BadInput(without_other_options(error.message, options)) from error


def without_other_options(message: str, options: Set[str]) -> str:
    """A message of the form `cause; fix, or fix`, less the fixes that need other options.

    >>> without_other_options("'x' is not a number; fix it, or make it missing with --na", set())
    "'x' is not a number; fix it"
    >>> without_other_options("too deep; give --max-depth, or use --prune", {"--max-depth"})
    'too deep; give --max-depth'
    """
    cause, *clauses = message.split("; ")
    kept = (
        ", or ".join(fix for fix in clause.split(", or ") if set(OPTION.findall(fix)) <= options)
        for clause in clauses
    )
    return "; ".join([cause, *filter(None, kept)])
