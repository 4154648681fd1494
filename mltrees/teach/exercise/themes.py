"""What the tables are about.

Values stand in order from least to most in favour of the second class, so that a table can be made
to agree with common sense. Every theme has two attributes of three values and four of two, which
keeps all exercises of one size about equally long.
"""

from typing import NamedTuple


class Theme(NamedTuple):
    story: str
    target: str
    classes: tuple[str, str]
    attributes: dict[str, tuple[str, ...]]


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
    ),
}
