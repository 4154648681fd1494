"""How each bundled set is read, and which files its course hands out."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from mltrees._util.files import PathLike, write_files
from mltrees._util.messages import InputError, listing
from mltrees._util.text import MISSING
from mltrees.data.bundled import SETS, adult
from mltrees.data.grid import Grid
from mltrees.data.readers.arff import read_arff
from mltrees.data.readers.text import read_bytes, read_text

Handout = tuple[str, str | bytes]
"""A file's name and content."""


def stored(name: str) -> Path:
    """A file of `datasets/`, which is inside an installed package and beside a checked-out one."""
    package = Path(__file__).parents[2]
    inside = package / "datasets" / name
    return inside if inside.exists() else package.parent / "datasets" / name


def to_csv(grid: Grid, header: bool = True) -> str:
    """A table of words as CSV text."""
    columns = [
        np.array([*(c.words or ()), MISSING], object)[c.cells].tolist() for c in grid.columns
    ]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows([grid.names] if header else [])
    writer.writerows(zip(*columns, strict=True))
    return text.getvalue()


@dataclass(frozen=True)
class Adapter:
    """A set that is stored as an ARFF file and handed out as CSV, a file for each part."""

    name: str

    def read(self, part: str) -> Grid:
        """The "train", "valid" or "test" part."""
        return _read_arff(f"{self.name}.arff")

    def handouts(self) -> Iterator[Handout]:
        parts = SETS[self.name].rows
        for part in parts:
            stem = self.name if len(parts) == 1 else f"{self.name}-{part}"
            yield f"{stem}.csv", to_csv(self.read(part))


class Letter(Adapter):
    def read(self, part: str) -> Grid:
        return _read_arff("letter.arff.gz" if part == "train" else "letter-test.arff.gz")


@dataclass(frozen=True)
class Coded(Adapter):
    """A set that is also handed out with no header: as it is, and with its values as integers.

    A value's integer is its place in `codes`, or else in the declared order, counting from 1.
    """

    codes: Sequence[tuple[str, str]]

    def handouts(self) -> Iterator[Handout]:
        yield from super().handouts()
        grid = self.read("train")
        yield f"{self.name}_original.csv", to_csv(grid, header=False)
        coded, key = [], []
        for position, column in enumerate(grid.columns, 1):
            words = list(column.words or ())
            order = dict(self.codes).get(column.name, "").split() or words
            coded.append(column.reworded([str(order.index(word) + 1) for word in words]))
            meanings = ", ".join(f"{code} = {word}" for code, word in enumerate(order, 1))
            key.append(f"column {position}, {column.name}: {meanings}\n")
        yield f"{self.name}_processed.csv", to_csv(grid.with_columns(coded), header=False)
        yield f"{self.name}_codes.txt", "".join(key)


class Car3(Coded):
    def read(self, part: str) -> Grid:
        grid = _read_arff("car.arff")
        return grid.with_columns(grid.columns[3:])


class Adult(Adapter):
    def read(self, part: str) -> Grid:
        path = stored("adult.test.gz" if part == "test" else "adult.train.gz")
        return replace(adult.read_adult(read_text(path, "utf-8"), self.name), files=(path,))

    def handouts(self) -> Iterator[Handout]:
        for name in ("adult.train", "adult.test"):
            yield name, read_bytes(stored(f"{name}.gz"))


class PreparedAdult(Adapter):
    def read(self, part: str) -> Grid:
        return adult.prepare(Adult(self.name).read(part))


class SplitAdult(Adapter):
    def read(self, part: str) -> Grid:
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


def read_bundled(source: str) -> Grid:
    """A set by its name, or one of its parts as NAME:PART."""
    name, _, part = source.partition(":")
    parts = SETS[name].rows
    if part and part not in parts:
        raise InputError(f"{name} has no part {part!r}; it has {listing(parts)}")
    grid = ADAPTERS[name].read(part or "train")
    others = [other for other in parts if other != "train"] if part in ("", "train") else []
    note = f"{source} is the bundled set; for the file, write ./{source}"
    return replace(
        grid,
        name=source,
        bundled=True,
        from_text=False,
        is_declared=True,
        target=grid.names[-1],
        parts={other: f"{name}:{other}" for other in others},
        details={"format": "bundled set"},
        notes=(note,) if Path(source).is_file() else (),
    )


def export(name: str, folder: PathLike, force: bool = False) -> list[Path]:
    """Write the files into a folder, making it if need be, and return their paths.

    A file that is there with other content is replaced only with `force`.
    """
    if name not in ADAPTERS:
        raise InputError(f"there is no bundled set {name!r}; they are {listing(ADAPTERS)}")
    contents = {
        Path(folder, file): content.encode() if isinstance(content, str) else content
        for file, content in ADAPTERS[name].handouts()
    }
    changed = [p for p, content in contents.items() if p.is_file() and p.read_bytes() != content]
    if changed and not force:
        raise InputError(
            f"will not write over {listing(changed)}, whose content differs; "
            "choose another folder, or add --force"
        )
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from error
    write_files(contents)
    return list(contents)


def _read_arff(name: str) -> Grid:
    return replace(read_arff(read_text(stored(name), "utf-8"), name, {}), files=(stored(name),))
