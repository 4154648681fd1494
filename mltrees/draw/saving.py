"""Saving a result as files. matplotlib is slow to import, so it waits until a plot is wanted."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from mltrees._util.files import PLOT_SUFFIXES, PathLike, check_outputs, write_files

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def save_result(
    paths: Sequence[PathLike],
    sources: Iterable[PathLike],
    plot: Callable[[], "Figure"],
    **texts: Callable[[], str],
) -> None:
    """Write each file as its extension says: the plot, or one of the `texts`, such as `csv`."""
    check_outputs(paths, (), [*(f".{kind}" for kind in texts), *PLOT_SUFFIXES])
    figure = cache(plot)

    def content(path: Path) -> str | bytes:
        if text := texts.get(path.suffix.lower().removeprefix(".")):
            return text()
        from mltrees.draw.plots import figure_bytes

        return figure_bytes(figure(), path)

    write_files({path: content(path) for path in map(Path, paths)}, sources)
