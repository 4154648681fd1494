"""How a table was read and what is in it."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from mltrees._util.arrays import Floats
from mltrees._util.messages import listing, plural
from mltrees._util.terminal import WIDTH, aligned, width, wrap
from mltrees._util.text import spell_word
from mltrees.data.dataset import Dataset
from mltrees.data.dates import Scale, spell_on
from mltrees.data.schema import Attribute

MAX_LISTED = 30


@dataclass(frozen=True)
class AttributeSummary:
    """A categorical attribute has each value's number of rows, and a numeric one its range.

    `gaps` counts its missing values.
    """

    name: str
    type: str
    gaps: int
    distinct: int
    values: dict[str, int] | None = None
    low: float | None = None
    median: float | None = None
    high: float | None = None
    scale: Scale = "number"

    @property
    def contents(self) -> str:
        """The values or the range, in words."""
        if self.values is not None:
            return _counted(self.values)
        if self.low is None or self.median is None or self.high is None:
            return "no values"
        median = float(f"{self.median:.12g}")
        low, middle, high = (spell_on(self.scale, n) for n in (self.low, median, self.high))
        return f"{low} to {high}, median {middle}, {self.distinct:,} different"


@dataclass(frozen=True)
class Summary:
    """What `describe` finds. `read_as` has the format, encoding, delimiter and so on."""

    name: str
    read_as: dict[str, str]
    rows: int
    target: str
    classes: dict[str, int]
    attributes: list[AttributeSummary]
    left_out: list[str]
    parts: dict[str, str]
    notes: list[str]
    target_range: AttributeSummary | None = None  # For regression, in place of the classes

    @property
    def gaps(self) -> int:
        return sum(attribute.gaps for attribute in self.attributes)

    def to_dict(self) -> dict[str, Any]:
        """As plain data, for JSON."""
        return asdict(self) | {"gaps": self.gaps}

    def __str__(self) -> str:
        sizes = (
            plural(self.rows, "row"),
            plural(len(self.attributes), "attribute"),
            "a numeric target"
            if self.target_range
            else plural(len(self.classes), "class", "classes"),
            plural(self.gaps, "missing value"),
        )
        outcomes = self.target_range.contents if self.target_range else _counted(self.classes)
        facts = {
            **self.read_as,
            "target": f"{spell_word(self.target)}: {outcomes}",
            "left out": listing(map(spell_word, self.left_out)),
            **{f"{part} part": source for part, source in self.parts.items()},
        }
        attributes = [
            (
                spell_word(a.name),
                a.type if a.scale == "number" else a.scale,
                f"{a.gaps:,}",
                a.contents,
            )
            for a in self.attributes
        ]
        return "\n".join(
            [
                f"{self.name}: {listing(sizes)}",
                _wrapped([(name, fact) for name, fact in facts.items() if fact]),
                "",
                _wrapped([("attribute", "type", "missing", "values (rows)"), *attributes]),
            ]
        )


def describe(data: Dataset) -> Summary:
    """How a table was read, and what is in each column. Print the result to see it.

    >>> from mltrees.data.loading import load
    >>> summary = describe(load("weather"))
    >>> summary.classes, summary.attributes[1].contents
    ({'yes': 9, 'no': 5}, '64 to 85, median 72, 12 different')
    """
    schema, origin = data.schema, data.origin
    used = {*schema.names, schema.target, *(schema.rules.counts if schema.rules else ())}
    order = ("format", "sheet", "encoding", "delimiter", "decimal", "header")
    return Summary(
        name=origin.name,
        read_as={key: origin.details[key] for key in order if key in origin.details},
        rows=len(data),
        target=schema.target,
        classes=_counts(data.labels.astype(float), schema.classes) if schema.classes else {},
        target_range=None if schema.classes else _summarised(Attribute(schema.target), data.labels),
        attributes=list(map(_summarised, schema.attributes, data.cells)),
        left_out=[name for name in schema.layout if name not in used],
        parts=dict(origin.parts),
        notes=list(origin.notes),
    )


def _summarised(attribute: Attribute, cells: Floats) -> AttributeSummary:
    known = np.sort(cells[~np.isnan(cells)])
    missing, distinct = len(cells) - len(known), len(np.unique(known))
    if attribute.values is not None:
        counts = _counts(known, attribute.values)
        kind = "ordinal" if attribute.is_ordered else "categorical"
        return AttributeSummary(attribute.name, kind, missing, distinct, counts)
    if not len(known):
        return AttributeSummary(attribute.name, "numeric", missing, distinct)
    median = known[(len(known) - 1) // 2] / 2 + known[len(known) // 2] / 2
    span = float(known[0]), float(median), float(known[-1])
    return AttributeSummary(
        attribute.name, "numeric", missing, distinct, None, *span, attribute.scale
    )


def _counts(codes: Floats, values: tuple[str, ...]) -> dict[str, int]:
    counts = np.bincount(codes[codes >= 0].astype(np.intp), minlength=len(values))
    return dict(zip(values, counts.tolist(), strict=True))


def _counted(counts: dict[str, int]) -> str:
    return listing((f"{spell_word(value)} ({n:,})" for value, n in counts.items()), MAX_LISTED)


def _wrapped(rows: list[tuple[str, ...]]) -> str:
    """Rows as a table, with the last column wrapped between its items."""
    *columns, _ = zip(*rows, strict=True)
    room = max(WIDTH - sum(max(map(width, column)) + 2 for column in columns), WIDTH // 3)
    # A value stays on the line of its count.
    unbroken = (row[-1].replace(" (", "\0(") for row in rows)
    lasts = ("\n".join(wrap(text, room)).replace("\0", " ") for text in unbroken)
    wrapped = [(*row[:-1], last) for row, last in zip(rows, lasts, strict=True)]
    return aligned(wrapped, left=range(len(rows[0])))
