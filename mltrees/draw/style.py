"""The options of a tree's figure."""

from collections.abc import Mapping, Set
from dataclasses import dataclass
from numbers import Integral
from typing import TYPE_CHECKING, TypedDict

from mltrees._util.messages import InputError
from mltrees.draw.palette import Colours

if TYPE_CHECKING:
    from mltrees.data.dataset import Dataset

LEAST_DPI, MAX_DPI = 30, 1200


class Drawing(TypedDict, total=False):
    """The keywords that set a `Style`.

    `highlight` is a row as the user names it: its values by attribute, the same written as
    `"outlook=Sunny,windy=True"`, or its number. The caller turns it into node numbers.
    """

    plain: bool
    left_to_right: bool | None
    show_depth: int | None
    all_nodes: bool
    merge_leaves: bool | None
    scores: bool
    show_counts: bool
    show_probabilities: bool
    colours: Colours | None
    highlight: Mapping[str, object] | str | int
    legend: bool
    font: str | None
    dpi: int


@dataclass(frozen=True)
class Style:
    """How a tree is drawn.

    Attributes:
        plain: Black and white, as in a textbook.
        left_to_right: Put the root at the left. None means at the top, unless more of the
            tree fits on the page from the left.
        show_depth: Draw everything down to this depth, the root's being 0, and fold the rest.
        all_nodes: Fold and round nothing. Without this or `show_depth`, the figure is folded to
            fit a page.
        merge_leaves: Let sibling leaves of one class share a box. None means only where the tree
            would not otherwise fit the page.
        scores: Show each node's impurity and each split's gain, by `criterion`.
        show_counts: Give each class's count in every box.
        show_probabilities: Give each class's probability in the leaves.
        colours: The classes' colours, by name or in order.
        highlight: The numbers of the nodes that one row visits. They are never folded away.
        legend: Say under the tree what the colours and marks mean.
        font: A font family. None means Arial, or else Helvetica.
        dpi: Pixels an inch, for PNG.
        criterion: What the tree was grown by.
        rows: What it was grown on, if that is at hand.
    """

    plain: bool = False
    left_to_right: bool | None = None
    show_depth: int | None = None
    all_nodes: bool = False
    merge_leaves: bool | None = None
    scores: bool = False
    show_counts: bool = False
    show_probabilities: bool = False
    colours: Colours | None = None
    highlight: Set[int] = frozenset()
    legend: bool = True
    font: str | None = None
    dpi: int = 300
    criterion: str = "entropy"
    rows: "Dataset | None" = None

    def __post_init__(self) -> None:
        depth = self.show_depth
        if depth is not None and not (isinstance(depth, Integral) and int(depth) >= 0):
            raise InputError(f"--show-depth must be a whole number, 0 or more, not {depth!r}")
        if depth is not None and self.all_nodes:
            raise InputError("--all draws every level and --show-depth only some; give one of them")
        if not (isinstance(self.dpi, Integral) and LEAST_DPI <= self.dpi <= MAX_DPI):
            raise InputError(
                f"--dpi must be a whole number from {LEAST_DPI} to {MAX_DPI}, not {self.dpi!r}"
            )
        font = self.font
        if font is not None and not (isinstance(font, str) and _is_font_name(font)):
            raise InputError(f"--font takes a family's name, such as 'DejaVu Sans', not {font!r}")

    @property
    def fits_page(self) -> bool:
        """Whether the page decides how much is drawn."""
        return not self.all_nodes and self.show_depth is None


def _is_font_name(name: str) -> bool:
    """The name goes into SVG and LaTeX as it is, so it may hold none of their syntax."""
    return bool(name.strip()) and all(letter.isalnum() or letter in " .+-" for letter in name)
