"""The options that say how to read a table."""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias, TypedDict, cast

from mltrees._util.messages import InputError, check_keywords

Columns: TypeAlias = str | int | Sequence[str | int]
"""Names, or positions counted from 1: a list of them, or one string with commas between."""


class Reading(TypedDict, total=False):
    """The keywords of `load`. None means the default, which is to tell from the table."""

    target: str | int | None
    task: str | None
    ignore: Columns | None
    keep: Columns | None
    categorical: Columns | None
    ordinal: Columns | Mapping[str, Sequence[object]] | None
    weights: str | int | None
    counts: Columns | None
    header: bool | None
    names: str | Sequence[str] | None
    na: str | float | Sequence[str | float] | None
    delimiter: str | None
    decimal: str | None
    encoding: str | None
    sheet: str | int | None
    keep_case: bool | None
    skip: str | int | Sequence[str | int] | None
    date_order: str | None


FOR_TRAINING = ("task", "ignore", "keep", "categorical", "ordinal", "keep_case")
"""What a tree has settled, so that rows for it cannot say otherwise."""

DELIMITER_NAMES = {"tab": "\t", "space": " ", "comma": ",", "semicolon": ";", "\\t": "\t"}


def checked(keywords: Mapping[str, Any]) -> Reading:
    """The options that were given, if they can be used.

    >>> checked({"delimiter": "tab", "target": None})
    {'delimiter': '\\t'}
    """
    check_keywords(keywords, Reading.__annotations__, "reading")
    given = {name: value for name, value in keywords.items() if value is not None}
    for name in ("header", "keep_case"):
        if not isinstance(given.get(name, True), bool):
            raise InputError(f"{name} is True or False, not {given[name]!r}")
    if not isinstance(given.get("encoding", ""), str):
        raise InputError(f"--encoding is a name, such as cp1252, not {given['encoding']!r}")
    if not isinstance(given.get("target", ""), Hashable):
        raise InputError("--target is the name or position of a column of the table")
    if not isinstance(given.get("names", ""), Iterable):
        raise InputError(f"--names is a list of the columns' names, not {given['names']!r}")
    for name in ("target", "weights", "task"):
        if "counts" in given and given.get(name, "classification") != "classification":
            raise InputError(f"--counts gives the classes and their rows, so leave --{name} out")
    if not given.get("keep_case"):
        given.pop("keep_case", None)
    if given.get("decimal", ".") not in (".", ","):
        raise InputError(f"--decimal is '.' or ',', not {given['decimal']!r}")
    if given.get("task", "regression") not in ("classification", "regression"):
        raise InputError(f"--task is classification or regression, not {given['task']!r}")
    if given.get("date_order", "dmy") not in ("dmy", "mdy", "ymd"):
        raise InputError(f"--date-order is dmy, mdy or ymd, not {given['date_order']!r}")
    if "delimiter" in given:
        delimiter = DELIMITER_NAMES.get(str(given["delimiter"]), str(given["delimiter"]))
        if len(delimiter) != 1 or delimiter in '"\r\n':
            raise InputError(f"--delimiter is one character, 'tab' or 'space', not {delimiter!r}")
        given["delimiter"] = delimiter
    return cast(Reading, given)


def for_other_files(reading: Mapping[str, Any]) -> Reading:
    """A training table's options for its test rows, less line numbers and what a schema keeps."""
    own = ("skip", "weights", "counts", *FOR_TRAINING)
    return cast(Reading, {name: value for name, value in reading.items() if name not in own})


def refuse(reading: Reading, options: Iterable[str], subject: str) -> None:
    """Refuse any of these options, which would be ignored."""
    for option in options:
        if option in reading:
            flag = "--" + option.replace("_", "-")
            raise InputError(f"{flag} has no meaning for {subject}; leave it out")


def items_of(option: Any, whole: Sequence[object] = ()) -> list[Any]:
    """An option's items. A string is split at its commas unless it is one of `whole`.

    >>> items_of("a, b"), items_of(["a,b", 3], whole=["a,b"]), items_of(None)
    (['a', 'b'], ['a,b', 3], [])
    """
    if isinstance(option, str | tuple) and option in whole:
        return [option]
    if isinstance(option, str):
        return [item.strip() for item in option.split(",")]
    if hasattr(option, "__iter__"):
        return [item for part in option for item in items_of(part, whole)]
    return [] if option is None else [option]


def given_missing_words(reading: Reading) -> list[str]:
    """The words in --na."""
    return [str(word) for word in items_of(reading.get("na"))]


def given_names(reading: Reading) -> list[str]:
    """The names in --names. Those in a list are taken whole."""
    names = reading.get("names")
    if names is None or isinstance(names, str):
        return items_of(names)
    return [str(name) for name in names]


def skipped_lines(reading: Reading) -> list[range]:
    """The lines in --skip.

    >>> skipped_lines({"skip": "1-3,9"})
    [range(1, 4), range(9, 10)]
    """
    spans = []
    for item in items_of(reading.get("skip")):
        ends = re.fullmatch(r"([1-9][0-9]{0,8})(?:-([1-9][0-9]{0,8}))?", str(item))
        if not ends or int(ends[2] or ends[1]) < int(ends[1]):
            raise InputError(f"--skip takes line numbers from 1, such as 1-3,17, not {item!r}")
        spans.append(range(int(ends[1]), int(ends[2] or ends[1]) + 1))
    return spans
