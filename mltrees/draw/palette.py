"""The colours that every figure, plot and page shares, as `#rrggbb`."""

import colorsys
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from mltrees._util.messages import InputError, listing

Colours: TypeAlias = Mapping[Any, str] | Sequence[str] | str
"""A user's colours: by class or in the classes' order, or as `Yes=green,No=#c00` or `red,blue`."""

# The first five differ plainly in lightness, so they survive grey print. Each later one was picked
# to lie far from all before it under simulated protanopia, deuteranopia and tritanopia.
COLOURS = (
    *("#2171b5", "#f0a030", "#7a1f4f", "#a8e6cf", "#d96a55", "#ffb4ff", "#2d3c00", "#d2e178"),
    *("#00b478", "#3c3ca5", "#a57896", "#784b3c", "#9696ff", "#0f6900", "#78b4d2", "#4b2d69"),
    *("#878700", "#f0d2a5", "#4b9678", "#f0a5a5", "#873c96", "#87c378", "#d23c5a", "#ff78c3"),
    *("#b41e78", "#d2b45a"),
)

INK = "#1a1a1a"
SOFT_INK = "#4d4d4d"
LINE = "#9aa0a6"
FAINT = "#d5d8dc"
PAPER = "#ffffff"

# From a low number to a high one. They darken steadily, and dark text can stand on them all.
SHADES = ("#fffbd6", "#cdebb4", "#86cfbd", "#5a9fd4")
DEEP = "#1c3f66"

GOLDEN_TURN = 0.381966


def colour(position: int) -> str:
    """The colour of the class, or the series, at this position.

    >>> colour(0), len({colour(position) for position in range(100)})
    ('#2171b5', 100)
    """
    if position < len(COLOURS):
        return COLOURS[position]
    lightness = (0.35, 0.55, 0.75)[position % 3]
    return _code(*colorsys.hls_to_rgb(position * GOLDEN_TURN % 1, lightness, 0.5))


def class_colours(classes: Sequence[str], chosen: Colours | None = None) -> list[str]:
    """Each class's colour. One that is not chosen takes the palette's.

    >>> class_colours(["No", "Yes"], "Yes=green"), class_colours(["No", "Yes"], "red,#00f")
    (['#2171b5', '#008000'], ['#ff0000', '#0000ff'])
    """
    colours = {name: colour(position) for position, name in enumerate(classes)}
    if isinstance(chosen, str):
        pairs = [item.strip().rpartition("=") for item in chosen.split(",")]
        by_name = {name.strip(): word for name, _, word in pairs}
        chosen = [word for *_, word in pairs] if set(by_name) == {""} else by_name
    if not isinstance(chosen, Mapping):
        chosen = dict(zip(classes, chosen or (), strict=False))
    for name, word in chosen.items():
        if str(name) not in colours:
            raise InputError(f"--colours names {name!r}, but the classes are {listing(classes)}")
        colours[str(name)] = _named(word)
    return list(colours.values())


def _named(word: str) -> str:
    from PIL import ImageColor

    try:
        return "#" + bytes(ImageColor.getrgb(str(word).strip())[:3]).hex()
    except ValueError:
        raise InputError(
            f"--colours takes names such as 'green' and codes such as '#c00', not {word!r}"
        ) from None


def shade(share: float) -> str:
    """The colour of a number that lies so far from the lowest to the highest.

    >>> shade(0), shade(0.5), shade(1)
    ('#fffbd6', '#aaddb8', '#5a9fd4')
    """
    place = min(max(share, 0), 1) * (len(SHADES) - 1)
    step = min(int(place), len(SHADES) - 2)
    pairs = zip(*(bytes.fromhex(code[1:]) for code in SHADES[step : step + 2]), strict=True)
    return _code(*((low + (high - low) * (place - step)) / 255 for low, high in pairs))


def tint(code: str, strength: float = 0.3) -> str:
    """The colour thinned with white, for dark text to stand on.

    >>> tint("#000000", 0.2)
    '#cccccc'
    """
    return _code(*(1 - strength * (1 - part / 255) for part in bytes.fromhex(code[1:])))


def _code(*parts: float) -> str:
    return "#" + bytes(round(255 * part) for part in parts).hex()
