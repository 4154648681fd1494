import logging
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import click

from benchmarks import fitting, predicting, processes, scaling

PARTS: dict[str, Callable[[Path], Iterator[list[str]]]] = {
    "fitting": lambda scratch: fitting.rows(fitting.CASES, scratch),
    "million": lambda scratch: fitting.rows(fitting.LARGE_CASES, scratch),
    "predicting": predicting.rows,
    "processes": processes.rows,
    "scaling": scaling.rows,
}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(parts: tuple[str, ...]) -> None:
    """Time mltrees beside the peers that are installed, and print Markdown tables."""
    logging.getLogger("mltrees").setLevel(logging.ERROR)
    for part in parts or PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            rows = PARTS[part](Path(scratch))
            heading = next(rows)
            click.echo(f"\n## {part}\n\n| {' | '.join(heading)} |\n{'|---' * len(heading)}|")
            for row in rows:
                click.echo(f"| {' | '.join(row)} |")


main()
