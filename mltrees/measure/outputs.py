"""The kinds of file that measurements are saved as."""

from collections.abc import Sequence
from pathlib import Path

from mltrees.files import PathLike, check_outputs
from mltrees.messages import InputError, listing

PLOT_SUFFIXES = (".png", ".svg", ".pdf")
CURVE_SUFFIXES = (".csv", *PLOT_SUFFIXES)


def check_destinations(
    paths: Sequence[PathLike], suffixes: Sequence[str], *inputs: PathLike | None
) -> None:
    """Refuse files that cannot be written. Call it before any slow work."""
    check_outputs(paths, filter(None, inputs))
    for path in paths:
        if Path(path).suffix.lower() not in suffixes:
            raise InputError(f"cannot write {path}; end its name in one of {listing(suffixes)}")
