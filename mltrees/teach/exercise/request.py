"""What kind of exercise is wanted, and what its table can be about."""

from dataclasses import dataclass, replace
from numbers import Integral
from typing import NamedTuple, TypedDict, Unpack

from mltrees._util.messages import InputError, check_keywords, listing
from mltrees.learn.criteria import CRITERIA
from mltrees.learn.options import Options


class Theme(NamedTuple):
    """Values stand in order from least to most in favour of the second class, so that a table can
    be made to agree with common sense. Every theme has two attributes of three values and four of
    two, which keeps all exercises of one size about equally long.

    For regression, `amount` is a number in place of the class, and the story that goes with it.
    """

    story: str
    target: str
    classes: tuple[str, ...]
    attributes: dict[str, tuple[str, ...]]
    amount: tuple[str, str]

    @property
    def for_regression(self) -> "Theme":
        target, story = self.amount
        return self._replace(story=story, target=target, classes=())


THEMES = {
    "hike": Theme(
        "A walker noted, on each of {rows} weekends, whether she went for a hike.",
        "Hike",
        ("No", "Yes"),
        {
            "Sky": ("Rainy", "Cloudy", "Sunny"),
            "Wind": ("Strong", "Light"),
            "Trail": ("Muddy", "Damp", "Dry"),
            "Company": ("Alone", "Friends"),
            "Legs": ("Tired", "Rested"),
            "Week": ("Busy", "Quiet"),
        },
        ("Miles", "A walker noted how many miles she hiked on each of {rows} weekends."),
    ),
    "loan": Theme(
        "A bank has decided on {rows} requests for a loan.",
        "Loan",
        ("Refused", "Granted"),
        {
            "Income": ("Low", "Medium", "High"),
            "Job": ("Temporary", "Permanent"),
            "Credit": ("Poor", "Fair", "Good"),
            "Debts": ("Large", "Small"),
            "Savings": ("Little", "Ample"),
            "Home": ("Rented", "Owned"),
        },
        ("Offer", "A bank has offered loans, in thousands, to {rows} customers."),
    ),
    "exam": Theme(
        "A tutor asked {rows} students how they had prepared for an exam.",
        "Result",
        ("Fail", "Pass"),
        {
            "Revision": ("Little", "Some", "Much"),
            "Homework": ("Skipped", "Done"),
            "Lectures": ("Few", "Half", "Most"),
            "Sleep": ("Poor", "Good"),
            "Start": ("Late", "Early"),
            "Notes": ("Patchy", "Complete"),
        },
        (
            "Mark",
            "A tutor asked {rows} students how they had prepared for a test marked out of 15.",
        ),
    ),
    "spam": Theme(
        "A reader has sorted {rows} emails, to train a spam filter.",
        "Spam",
        ("No", "Yes"),
        {
            "Sender": ("Friend", "Shop", "Stranger"),
            "Greeting": ("Personal", "Generic"),
            "Links": ("Few", "Several", "Many"),
            "Spelling": ("Good", "Poor"),
            "Tone": ("Calm", "Urgent"),
            "Subject": ("Plain", "Capitals"),
        },
        (
            "Reports",
            "A mail service counted how many readers reported each of {rows} emails as spam.",
        ),
    ),
    "plant": Theme(
        "A gardener kept {rows} basil plants in different ways, and noted which of them thrived.",
        "Thrives",
        ("No", "Yes"),
        {
            "Light": ("Dim", "Medium", "Bright"),
            "Soil": ("Poor", "Rich"),
            "Watering": ("Rare", "Uneven", "Regular"),
            "Pot": ("Cramped", "Roomy"),
            "Pests": ("Present", "Absent"),
            "Room": ("Cold", "Warm"),
        },
        (
            "Leaves",
            "A gardener kept {rows} basil plants in different ways, and counted their new leaves.",
        ),
    ),
    "flat": Theme(
        "A student has viewed {rows} flats, and put some of them on a shortlist.",
        "Shortlist",
        ("No", "Yes"),
        {
            "Rent": ("High", "Medium", "Low"),
            "Commute": ("Long", "Short"),
            "Size": ("Small", "Average", "Large"),
            "Street": ("Noisy", "Quiet"),
            "Kitchen": ("Worn", "Modern"),
            "Rooms": ("Dark", "Sunny"),
        },
        ("Rating", "A student has viewed {rows} flats, and rated each out of 15."),
    ),
}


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
        if CRITERIA[options.criterion].is_for_numbers:  # Its deepest leaves are not pure.
            options = replace(options, max_depth=depth)
        return cls(rows, attributes, depth, options, (theme,) if theme else tuple(THEMES))

    @property
    def is_regression(self) -> bool:
        return CRITERIA[self.options.criterion].is_for_numbers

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
