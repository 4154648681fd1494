"""The UCI Adult files, and the two course data sets that are made from them."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from mltrees._util.messages import InputError, plural
from mltrees.data.grid import Column, Grid, Row, grid_of
from mltrees.data.numbers import number_in
from mltrees.data.words import bare

NAMES = (
    *("age", "workclass", "fnlwgt", "education", "education-num", "marital-status", "occupation"),
    *("relationship", "race", "sex", "capital-gain", "capital-loss", "hours-per-week"),
    *("native-country", "income"),
)
NUMERIC = ("age", "fnlwgt", "education-num", "capital-gain", "capital-loss", "hours-per-week")
SPLIT_NAMES = (
    *("Age", "Work Class", "Fnlwgt", "Education", "Education Number", "Marital Status"),
    *("Occupation", "Relationship", "Race", "Sex", "Capital Gain", "Capital Loss"),
    *("Hour per Week", "Native Country", "Rich?"),
)
SPLIT_ROWS = {"train": slice(27_000), "valid": slice(-3000, None), "test": slice(3000)}

Rule = Callable[[str], str | None]
"""Gives a value's replacement, or None if there is none."""


def _groups(groups: dict[str, str], unchanged: str = "") -> Rule:
    members = groups | {value: value for value in unchanged.split()}
    renamed = {old.lower(): new for new, olds in members.items() for old in olds.split()}
    return lambda value: renamed.get(value.lower())


def _bands(bands: dict[str, Callable[[float], bool]]) -> Rule:
    def band(value: str) -> str | None:
        number = number_in(value, ".")
        if number is None or number < 0:
            return None
        return next((name for name, holds in bands.items() if holds(number)), None)

    return band


_AGE = _bands(
    {
        "young": lambda age: age <= 25,
        "adult": lambda age: 26 <= age <= 45,
        "senior": lambda age: 46 <= age <= 65,
        "old": lambda age: 66 <= age <= 90,
    }
)
_HOURS = _bands(
    {
        "part-time": lambda hours: hours < 40,
        "full-time": lambda hours: hours == 40,
        "over-time": lambda hours: hours > 40,
    }
)
_ANY_MONEY = _bands({"yes": lambda amount: amount > 0, "no": lambda amount: amount == 0})
_EMPLOYER = _groups(
    {
        "gov": "Federal-gov Local-gov State-gov",
        "Not-working": "Without-pay Never-worked",
        "Self-employed": "Self-emp-inc Self-emp-not-inc",
    },
    unchanged="Private",
)
_EDUCATION = _groups(
    {
        "BeforeHS": "Preschool 1st-4th 5th-6th 7th-8th 9th 10th 11th 12th",
        "AfterHS": "Prof-school Assoc-acdm Assoc-voc Some-college",
        "UGrD": "Bachelors",
        "GrD": "Masters Doctorate",
    },
    unchanged="HS-grad",
)
_MARITAL = _groups(
    {
        "Married": "Married-AF-spouse Married-civ-spouse",
        "Not-married": "Married-spouse-absent Separated Divorced Widowed",
    },
    unchanged="Never-married",
)
_OCCUPATION = _groups(
    {
        "Other": "Tech-support Adm-clerical Priv-house-serv Protective-serv Armed-Forces "
        "Other-service",
        "ManualWork": "Craft-repair Farming-fishing Handlers-cleaners Machine-op-inspct "
        "Transport-moving",
    },
    unchanged="Exec-managerial Prof-specialty Sales",
)

# The new column, the one that it is made from, and how.
PREPARATION: tuple[tuple[str, str, Rule], ...] = (
    ("age", "age", _AGE),
    ("type_employer", "workclass", _EMPLOYER),
    ("education", "education", _EDUCATION),
    ("marital", "marital-status", _MARITAL),
    ("occupation", "occupation", _OCCUPATION),
    ("race", "race", _groups({}, "White Black Asian-Pac-Islander Amer-Indian-Eskimo Other")),
    ("sex", "sex", _groups({}, "Male Female")),
    ("capital_gain", "capital-gain", _ANY_MONEY),
    ("capital_loss", "capital-loss", _ANY_MONEY),
    ("hr_per_week", "hours-per-week", _HOURS),
    (
        "country",
        "native-country",
        lambda c: "United-States" if bare(c) == "unitedstates" else "other",
    ),
    ("income", "income", _groups({}, "<=50K >50K")),
)


def read_adult(text: str, source: str) -> Grid:
    """The table in a UCI Adult file, training or test, or in any sample of one."""
    grid = grid_of(source, _rows(text, source), len(NAMES), text.count("\n"))
    columns = zip(grid.columns, NAMES, strict=True)
    *attributes, income = (
        replace(column.tidied(), name=name, kind="numeric" if name in NUMERIC else "categorical")
        for column, name in columns
    )
    labels = income.reworded([word.removesuffix(".") for word in income.words or ()])
    return grid.with_columns([*attributes, labels])


def prepare(grid: Grid) -> Grid:
    """Drop the incomplete rows and three of the columns, and group the values of the others."""
    grid = _complete_rows(grid)
    columns = {column.name: column for column in grid.columns}
    return grid.with_columns(
        replace(_regrouped(grid, columns[old], rule), name=new, kind="categorical")
        for new, old, rule in PREPARATION
    )


def split(grid: Grid, part: str) -> Grid:
    """A part of the complete rows, under longer names and with the classes 0 and 1."""
    grid = _complete_rows(grid)
    grid = grid.without_rows(np.delete(np.arange(len(grid)), SPLIT_ROWS[part]))
    *attributes, income = grid.columns
    rich = income.reworded([str(int(word == ">50K")) for word in income.words or ()])
    return grid.with_columns(map(Column.called, [*attributes, rich], SPLIT_NAMES))


def _rows(text: str, source: str) -> Iterator[Row]:
    for number, line in enumerate(text.split("\n"), 1):
        cells = line.split(",")
        if len(cells) == len(NAMES) and not (number == 1 and bare(cells[0]) == "age"):
            yield Row(number, cells)
        elif len(cells) != len(NAMES) and line.strip(", \t") and not line.startswith("|"):
            raise InputError(
                f"{source}, line {number} has {plural(len(cells), 'value')}, "
                f"but a row of the Adult data has {len(NAMES)}, with commas between"
            )


def _complete_rows(grid: Grid) -> Grid:
    is_incomplete = np.any([column.missing for column in grid.columns], axis=0)
    return grid.without_rows(np.flatnonzero(is_incomplete))


def _regrouped(grid: Grid, column: Column, rule: Rule) -> Column:
    words = column.words or ()
    groups = [rule(word) for word in words]
    if None in groups:
        word = words[groups.index(None)]
        raise grid.error(
            column.first_row(word),
            f"{word[:60]!r} is in none of the groups for {column.name}; "
            "fix it, or write ? to leave the row out",
        )
    return column.reworded(groups)
