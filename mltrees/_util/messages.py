"""What mltrees tells its user besides results: errors and notes."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """A name, option or file cannot be used. The message gives the cause and the fix."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        if " --" in f" {message}":  # Tracebacks show this, and the command line does not.
            self.add_note("In Python, options are keywords: --max-depth 3 is max_depth=3.")


def check_keywords(given: Iterable[str], known: Collection[str], kind: str) -> None:
    """Refuse a keyword that is not one of these options."""
    for name in given:
        if name not in known:
            raise InputError(
                f"there is no option {name!r}; the {kind} options are {listing(known)}"
            )


def note(text: str) -> None:
    """Tell of a decision made on the user's behalf, through the `mltrees` logger.

    Like an error's message, the text starts in lower case and has no closing full stop.
    """
    import logging  # Late: `mltrees --help` has no use for it.

    logging.getLogger("mltrees").warning(text)


@contextmanager
def notes_reworded(reword: Callable[[str], str | None]) -> Iterator[None]:
    """Meanwhile, tell each note as `reword` gives it, or not at all if that is None."""
    import logging

    def keep(record: logging.LogRecord) -> bool:
        record.msg = reword(str(record.msg))
        return record.msg is not None

    logger = logging.getLogger("mltrees")
    logger.addFilter(keep)
    try:
        yield
    finally:
        logger.removeFilter(keep)


def plural(count: int, noun: str, nouns: str | None = None) -> str:
    """A count with its noun.

    >>> plural(1, "row"), plural(1728, "row"), plural(2, "leaf", "leaves")
    ('1 row', '1,728 rows', '2 leaves')
    """
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def listing(items: Iterable[object], most: int = 20) -> str:
    """Items for a message, cut short where they are many.

    >>> listing("abcde", most=3)
    'a, b, c and 2 more'
    """
    names = [str(item) for item in items]
    shown = ", ".join(names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"
