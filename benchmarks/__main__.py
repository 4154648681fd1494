import logging
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import click

from benchmarks import fitting, predicting, processes, scaling, tuning

PARTS: dict[str, Callable[[Path], Iterator[list[str]]]] = {
    "fitting": lambda scratch: fitting.rows(fitting.CASES, scratch),
    "million": lambda scratch: fitting.rows(fitting.LARGE_CASES, scratch),
    "predicting": predicting.rows,
    "processes": processes.rows,
    "scaling": scaling.rows,
    "tune": lambda scratch: tuning.speed_rows(),
}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option(
    "--arff",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Compare tune's trees with C4.5's and C5.0's on this folder of ARFF files.",
)
@click.option("--seed", default=0, help="Deals the folds of that comparison.")
def main(parts: tuple[str, ...], arff: Path | None, seed: int) -> None:
    """Time mltrees beside the peers that are installed, and print Markdown tables."""
    logging.getLogger("mltrees").setLevel(logging.ERROR)
    wanted = {part: PARTS[part] for part in parts or ([] if arff else PARTS)}
    if arff:
        wanted["tune's trees"] = partial(tuning.accuracy_rows, arff, seed)
    for part, rows_of in wanted.items():
        with tempfile.TemporaryDirectory() as scratch:
            rows = rows_of(Path(scratch))
            heading = next(rows)
            click.echo(f"\n## {part}\n\n| {' | '.join(heading)} |\n{'|---' * len(heading)}|")
            for row in rows:
                click.echo(f"| {' | '.join(row)} |")


main()
