"""Progress bars for slow work. They stay off until the command line turns them on."""

import sys
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import TypeVar

PATIENCE = 1.5
"""Seconds of work before a bar appears."""

STEPS = 1000

Item = TypeVar("Item")

bars_wanted = ContextVar("bars_wanted", default=False)


@contextmanager
def progress(label: str, total: float) -> Iterator[Callable[[float], None]]:
    """Track a job of size `total`; call the yielded function with the size of each finished part.

    Only the outermost job shows, so cross-validation has one bar and not one for each tree.
    """
    if not bars_wanted.get() or total <= 0:
        yield lambda amount: None
        return

    import click

    started, done, bar = time.monotonic(), 0.0, None
    with ExitStack() as stack:
        stack.callback(bars_wanted.reset, bars_wanted.set(False))

        def advance(amount: float) -> None:
            nonlocal done, bar
            done += amount
            if bar is None and time.monotonic() - started >= PATIENCE:
                bar = click.progressbar(length=STEPS, label=label, file=sys.stderr)
                stack.enter_context(bar)
            if bar is not None:
                bar.update(min(round(STEPS * done / total), STEPS) - bar.pos)

        yield advance
        if bar is not None:
            advance(total)


def tracked(label: str, items: Collection[Item]) -> Iterator[Item]:
    """The items, with `progress` through them."""
    with progress(label, len(items)) as advance:
        for item in items:
            yield item
            advance(1)
