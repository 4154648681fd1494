"""What kind of exercise is wanted."""

from dataclasses import dataclass
from numbers import Integral
from typing import TypedDict, Unpack

from mltrees._util.messages import InputError, check_keywords, listing
from mltrees.learn.options import Options
from mltrees.teach.exercise.themes import THEMES

LIMITS = {"rows": (4, 24), "attributes": (2, 6), "depth": (1, 4), "count": (1, 999)}


class Wishes(TypedDict, total=False):
    """The keywords that shape an exercise. None means the default."""

    rows: int | None
    attributes: int | None
    depth: int | None
    criterion: str | None
    theme: str | None


@dataclass(frozen=True)
class Request:
    """Make one with `Request.of`, which checks the wishes."""

    rows: int
    attributes: int
    depth: int
    options: Options
    themes: tuple[str, ...]

    @classmethod
    def of(cls, **wishes: Unpack[Wishes]) -> "Request":
        check_keywords(wishes, [*Wishes.__annotations__, "count"], "exercise")
        depth = within_limits("depth", wishes.get("depth"), default=2)
        rows = within_limits("rows", wishes.get("rows"), default=4 + 4 * depth)
        attributes = within_limits("attributes", wishes.get("attributes"), max(4, depth + 1))
        if depth > attributes:
            raise InputError(
                f"a path tests each attribute once, so --depth {depth} needs --attributes {depth} "
                "or more"
            )
        theme = wishes.get("theme")
        if theme is not None and theme not in THEMES:
            raise InputError(f"there is no theme {theme!r}; choose {listing(THEMES)}")
        options = Options.of(criterion=wishes.get("criterion"))
        return cls(rows, attributes, depth, options, (theme,) if theme else tuple(THEMES))

    def __str__(self) -> str:
        """As the command line gives it."""
        return (
            f"--rows {self.rows} --attributes {self.attributes} --depth {self.depth} "
            f"--criterion {self.options.criterion}"
        ) + (f" --theme {self.themes[0]}" if len(self.themes) == 1 else "")


def within_limits(name: str, number: object, default: int) -> int:
    least, most = LIMITS[name]
    if number is None:
        return default
    if not isinstance(number, Integral) or not least <= int(number) <= most:
        raise InputError(f"--{name} must be a whole number from {least} to {most}, not {number!r}")
    return int(number)
