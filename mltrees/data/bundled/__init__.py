"""The list of bundled data sets. It needs no numpy, so that `mltrees datasets` is instant."""

from typing import NamedTuple


class Entry(NamedTuple):
    """What is known of a bundled set without reading it. `rows` has each part's size.

    A set for regression has no classes.
    """

    rows: dict[str, int]
    attributes: int
    classes: int
    credit: str


_ADULT = "Becker & Kohavi 1996"

SETS = {
    "golf": Entry({"train": 14}, 4, 2, "after Quinlan 1986"),
    "tennis": Entry({"train": 14}, 4, 2, "Quinlan 1986; Mitchell 1997"),
    "weather": Entry({"train": 14}, 4, 2, "Quinlan 1993"),
    "restaurant": Entry({"train": 12}, 10, 2, "Russell & Norvig"),
    "buys-computer": Entry({"train": 14}, 4, 2, "Han & Kamber"),
    "car": Entry({"train": 1728}, 6, 4, "Bohanec 1988"),
    "car3": Entry({"train": 1728}, 3, 4, "Bohanec 1988"),
    "breast-cancer": Entry({"train": 699}, 9, 2, "Wolberg 1990"),
    "house-votes": Entry({"train": 435}, 16, 2, "Congressional Voting Records 1987"),
    "adult": Entry({"train": 32_561, "test": 16_281}, 14, 2, _ADULT),
    "adult-prepared": Entry({"train": 30_162, "test": 15_060}, 11, 2, _ADULT),
    "adult-split": Entry({"train": 27_000, "valid": 3000, "test": 3000}, 14, 2, _ADULT),
    "letter": Entry({"train": 16_000, "test": 4000}, 16, 26, "Slate 1991"),
    "promoters": Entry({"train": 106}, 57, 2, "Harley, Reynolds & Noordewier 1987"),
    "iris": Entry({"train": 150}, 4, 3, "Fisher 1936"),
    "golf-hours": Entry({"train": 14}, 4, 0, "after Quinlan 1986 and Sayad"),
    "auto-mpg": Entry({"train": 398}, 7, 0, "Quinlan 1993"),
}
