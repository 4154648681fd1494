"""Dates and times as people write them, to and from a number of seconds.

A date counts from 1970, in UTC if it has a time zone. A time of day or a duration counts from zero.
"""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mltrees._util.arrays import Floats
from mltrees._util.text import spell_number

Scale: TypeAlias = Literal["number", "date", "datetime", "time"]
"""What a column's numbers stand for. A "date" is a whole day."""

DATE_ORDERS = ("dmy", "mdy", "ymd")
EPOCH = datetime(1970, 1, 1)
DAY = 86_400
LAST_SHORT_YEAR = 2068
"""POSIX reads the year 68 as 2068, and 69 as 1969."""

MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
MONTHS = {
    name[:length]: number
    for number, name in enumerate(MONTH_NAMES.split(), 1)
    for length in (3, 4, None)
}

CLOCK = (
    r"(?P<h>\d{1,6}):(?P<min>[0-5]\d)(?::(?P<s>[0-5]\d(?:[.,]\d+)?))?(?:\s?(?P<half>[ap])\.?m\.?)?"
)
ZONE = r"\s?(?:z|utc|gmt)?(?:(?P<sign>[+-])(?P<zone_h>\d\d):?(?P<zone_min>\d\d)?)?"
TIME = re.compile(rf"(?:(?P<days>-?\d{{1,7}}) days?,? \+?)?{CLOCK}", re.IGNORECASE)
WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
MONTH, NTH, YEAR = r"(?P<m>[a-z]{3,9})\.?", r"(?P<d>\d\d?)(?:st|nd|rd|th|\.)?", r"(?P<y>\d{4}|\d\d)"
DATES = [
    re.compile(rf"{WEEKDAY}{day}(?:(?:t|,? +){CLOCK}{ZONE})?", re.IGNORECASE)
    for day in (
        r"(?P<y>\d{4})[-/.年](?P<m>\d\d?)[-/.月](?P<d>\d\d?)日?",
        r"(?P<first>\d\d?)[-/](?P<second>\d\d?)[-/](?P<third>\d{4}|\d\d)",
        r"(?P<first>\d\d?)\.(?P<second>\d\d?)\.(?P<third>\d{4})",
        r"(?P<first>\d\d)\.(?P<second>\d\d)\.(?P<third>\d\d)",  # 1.2.10 is likelier a version.
        rf"{NTH}[-/ ]?{MONTH},?[-/ ]?{YEAR}",
        rf"{MONTH}[-/ ]{NTH},?[-/ ]{YEAR}",
        rf"(?P<y>\d{{4}})[-/ ]{MONTH}[-/ ]{NTH}",
        rf"{MONTH}[- ](?P<y>\d{{4}})",
        r"(?P<y>(?:19|20)\d\d)[-/](?P<m>\d\d)",
        r"(?P<m>\d\d)/(?P<y>(?:19|20)\d\d)",
    )
]
ISO_LINES = re.compile(r"(?:\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?\n)*+")


def date_in(word: str, order: str | None = None) -> float | None:
    """The date that a word spells. Without an `order`, only if it can be read in just one way.

    >>> date_in("2 Jan 1970"), date_in("1/2/70", "dmy"), date_in("1/2/70"), date_in("1/1/70")
    (86400.0, 2678400.0, None, 0.0)
    """
    for pattern in DATES:
        if match := pattern.fullmatch(word):
            parts = match.groupdict()
            orders = [order] if order else DATE_ORDERS[:2]
            readings = {_seconds(parts, order) for order in orders} - {None}
            return readings.pop() if len(readings) == 1 else None
    return None


def is_date(word: str) -> bool:
    return any(date_in(word, order) is not None for order in DATE_ORDERS)


def time_in(word: str) -> float | None:
    """The time of day or the duration that a word spells.

    >>> time_in("1:05 PM"), time_in("2 days 00:00:01")
    (47100.0, 172801.0)
    """
    match = TIME.fullmatch(word)
    return int(match["days"] or 0) * DAY + _clock(match.groupdict()) if match else None


def dates_in(words: Sequence[str], order: str | None) -> Floats:
    """Each word's date, or NaN."""
    if ISO_LINES.fullmatch("\n".join(words) + "\n"):
        with suppress(ValueError):
            return seconds_of(np.array(words, "datetime64[us]"))
    return np.array([date_in(word, order) for word in words], float)


def seconds_of(values: NDArray[Any]) -> Floats:
    """numpy's dates or durations as numbers, with NaN for NaT."""
    microseconds = values.astype(f"{values.dtype.kind}8[us]").view(np.int64)
    return np.where(np.isnat(values), np.nan, microseconds / 1e6)


def scale_of_dates(seconds: Floats) -> Scale:
    return "datetime" if (seconds % DAY > 0).any() else "date"


def spell_on(scale: Scale, number: float) -> str:
    """A number as its scale writes it. Among whole days, noon divides as its own day does.

    >>> spell_on("date", 43_200), spell_on("datetime", 43_200), spell_on("time", 90_000.5)
    ('1970-01-01', '1970-01-01 12:00:00', '1 day 01:00:00.5')
    """
    if scale == "number":
        return spell_number(number)
    if scale == "date":
        return str(np.datetime64(math.floor(number / DAY), "D"))
    microseconds = round(number * 1e6)
    day, clock = str(np.datetime64(microseconds, "us")).split("T")
    clock = clock.rstrip("0").removesuffix(".")
    if scale == "datetime":
        return f"{day} {clock}"
    days = microseconds // (DAY * 10**6)
    return f"{days} {'day' if days == 1 else 'days'} {clock}" if days else clock


def read_spelled(text: str) -> tuple[float, Scale] | None:
    """The number and the scale of a date or time: `spell_on` in reverse."""
    if (seconds := time_in(text)) is not None:
        return seconds, "time"
    if (seconds := date_in(text)) is not None:
        return seconds, "datetime" if ":" in text else "date"
    return None


def _seconds(parts: dict[str, Any], order: str) -> float | None:
    if "first" in parts:
        numbers = parts["first"], parts["second"], parts["third"]
        parts = parts | dict(zip(order, numbers, strict=True))
    month = int(parts["m"]) if parts["m"].isdecimal() else MONTHS.get(parts["m"].lower(), 0)
    year = int(parts["y"])
    if len(parts["y"]) <= 2:
        year = LAST_SHORT_YEAR - (LAST_SHORT_YEAR - year) % 100
    try:
        day = datetime(year, month, int(parts.get("d", 1)))
    except ValueError:
        return None
    zone = timedelta(hours=int(parts["zone_h"] or 0), minutes=int(parts["zone_min"] or 0))
    return (day - EPOCH + (zone if parts["sign"] == "-" else -zone)).total_seconds() + _clock(parts)


def _clock(parts: dict[str, Any]) -> float:
    hours = int(parts["h"] or 0)
    if parts["half"]:
        hours = hours % 12 + 12 * (parts["half"].lower() == "p")
    return hours * 3600 + int(parts["min"] or 0) * 60 + float((parts["s"] or "0").replace(",", "."))
