"""Spreading columns over the cores. numpy lets other threads run while it sorts and sums."""

import os
from collections.abc import Callable, Sequence
from typing import TypeVar

Part = TypeVar("Part")
Result = TypeVar("Result")

THREADS = min(os.cpu_count() or 1, 4)
"""More would mostly wait for the interpreter lock."""


def map_threads(
    work: Callable[[Part], Result], parts: Sequence[Part], is_large: bool
) -> list[Result]:
    """The result for each part, in order. Only a large job repays the threads' cost."""
    if not is_large or min(THREADS, len(parts)) < 2:
        return [work(part) for part in parts]

    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(work, parts))
