"""How each bundled set is read, and which files its course hands out."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mltrees._util.text import MISSING
from mltrees.data import adult
from mltrees.data.arff import read_arff
from mltrees.data.bundled import SETS
from mltrees.data.table import Table
from mltrees.data.text import read_bytes, read_text

Handout = tuple[str, str | bytes]
"""A file's name and content."""


def stored(name: str) -> Path:
    """A file of `datasets/`, which is inside an installed package and beside a checked-out one."""
    package = Path(__file__).parents[1]
    inside = package / "datasets" / name
    return inside if inside.exists() else package.parent / "datasets" / name


def to_csv(table: Table, header: bool = True) -> str:
    """A table of words as CSV text."""
    columns = [
        np.array([*(c.words or ()), MISSING], object)[c.cells].tolist() for c in table.columns
    ]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows([table.names] if header else [])
    writer.writerows(zip(*columns, strict=True))
    return text.getvalue()


@dataclass(frozen=True)
class Adapter:
    """A set that is stored as an ARFF file and handed out as CSV, a file for each part."""

    name: str

    def read(self, part: str) -> Table:
        """The "train", "valid" or "test" part."""
        return _read_arff(f"{self.name}.arff")

    def handouts(self) -> Iterator[Handout]:
        parts = SETS[self.name].rows
        for part in parts:
            stem = self.name if len(parts) == 1 else f"{self.name}-{part}"
            yield f"{stem}.csv", to_csv(self.read(part))


class Letter(Adapter):
    def read(self, part: str) -> Table:
        return _read_arff("letter.arff.gz" if part == "train" else "letter-test.arff.gz")


@dataclass(frozen=True)
class Coded(Adapter):
    """A set that is also handed out with no header: as it is, and with its values as integers.

    A value's integer is its place in `codes`, or else in the declared order, counting from 1.
    """

    codes: Sequence[tuple[str, str]]

    def handouts(self) -> Iterator[Handout]:
        yield from super().handouts()
        table = self.read("train")
        yield f"{self.name}_original.csv", to_csv(table, header=False)
        key = []
        for position, column in enumerate(table.columns):
            words = list(column.words or ())
            order = dict(self.codes).get(column.name, "").split() or words
            table.columns[position] = column.reworded([str(order.index(w) + 1) for w in words])
            meanings = ", ".join(f"{code} = {word}" for code, word in enumerate(order, 1))
            key.append(f"column {position + 1}, {column.name}: {meanings}\n")
        yield f"{self.name}_processed.csv", to_csv(table, header=False)
        yield f"{self.name}_codes.txt", "".join(key)


class Car3(Coded):
    def read(self, part: str) -> Table:
        table = _read_arff("car.arff")
        del table.columns[:3]
        return table


class Adult(Adapter):
    def read(self, part: str) -> Table:
        path = stored("adult.test.gz" if part == "test" else "adult.train.gz")
        table = adult.read_adult(read_text(path, "utf-8"), self.name)
        table.files.append(path)
        return table

    def handouts(self) -> Iterator[Handout]:
        for name in ("adult.train", "adult.test"):
            yield name, read_bytes(stored(f"{name}.gz"))


class PreparedAdult(Adapter):
    def read(self, part: str) -> Table:
        return adult.prepare(Adult(self.name).read(part))


class SplitAdult(Adapter):
    def read(self, part: str) -> Table:
        return adult.split(Adult(self.name).read(part), part)

    def handouts(self) -> Iterator[Handout]:
        for part in SETS[self.name].rows:
            yield f"{part}.csv", to_csv(self.read(part)).replace(",", ", ")


_CAR_CODES = [("safety", "high med low")]
ADAPTERS: dict[str, Adapter] = {name: Adapter(name) for name in SETS} | {
    adapter.name: adapter
    for adapter in (
        Coded("golf", [("outlook", "Rainy Overcast Sunny"), ("humidity", "High Normal")]),
        Coded("car", _CAR_CODES),
        Car3("car3", _CAR_CODES),
        Adult("adult"),
        PreparedAdult("adult-prepared"),
        SplitAdult("adult-split"),
        Letter("letter"),
    )
}


def _read_arff(name: str) -> Table:
    table = read_arff(read_text(stored(name), "utf-8"), name, {})
    table.files.append(stored(name))
    return table
