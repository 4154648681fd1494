"""Helpers for declaring a group of options once and using it on many commands."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import click

Command: TypeAlias = Callable[..., Any]
Decorator: TypeAlias = Callable[[Command], Command]


def option_group(keyword: str, *options: Decorator) -> Decorator:
    """Declare options that reach the command as one dictionary, holding those that were given.

    Every option in the group must default to None, or to nothing if it can be repeated.
    """

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def gather(**arguments: Any) -> Any:
            values = {name: arguments.pop(name) for name in names}
            given = {name: value for name, value in values.items() if value not in (None, ())}
            return command(**arguments, **{keyword: given})

        declared: list[click.Parameter] = vars(gather).setdefault("__click_params__", [])
        already = len(declared)
        for option in reversed(options):
            option(gather)
        names = [str(parameter.name) for parameter in declared[already:]]
        return gather

    return decorate


def files_option(text: str) -> Decorator:
    """A repeatable `-o FILE`, which reaches the command as `files`."""
    return click.option(
        "-o",
        "--output",
        "files",
        type=Path,
        multiple=True,
        metavar="FILE",
        help=f"{text} Can be repeated.",
    )


def file_option(text: str, required: bool = False) -> Decorator:
    """A single `-o FILE`, which reaches the command as `file`."""
    return click.option(
        "-o", "--output", "file", type=Path, required=required, metavar="FILE", help=text
    )


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")
