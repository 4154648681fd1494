"""The `mltrees` command. Each subcommand imports the library late, so that `--help` is instant."""

from importlib import import_module

import click

from mltrees.cli.shell import Program

COMMANDS = {
    **dict.fromkeys(("datasets", "export", "describe"), "tables"),
    **dict.fromkeys(("build", "show", "predict"), "trees"),
    **dict.fromkeys(("evaluate", "curve"), "measuring"),
    "tune": "tuning",
    **dict.fromkeys(("importance", "partition"), "inspecting"),
    **dict.fromkeys(("explain", "report"), "explaining"),
    **dict.fromkeys(("check", "exercise"), "marking"),
}
"""Each subcommand's module."""


class Commands(Program, click.Group):
    """Imports each subcommand when it is wanted."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"mltrees.cli.{COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, cmd_name)
        return command


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mltrees")
def main() -> None:
    """Grow, explain, check and draw decision trees.

    DATA is a bundled data set's name or a file; MODEL is a saved or hand-written tree.

    \b
    Example:
      mltrees build golf --criterion gini
    """
