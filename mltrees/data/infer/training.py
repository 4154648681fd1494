"""The plan for a table to grow a tree on: its target, its attributes, and their types."""

from dataclasses import replace

import numpy as np

from mltrees._util.messages import InputError, listing, plural
from mltrees.data.coding import Plan, numbers_of
from mltrees.data.dates import DAY, Scale, date_in
from mltrees.data.grid import Column, Grid
from mltrees.data.infer.columns import MANY, categories_of, missing_words_in, notations_of, scale_of
from mltrees.data.infer.naming import count_columns, given_orders, named, positions_in, used_columns
from mltrees.data.infer.roles import find_attributes, find_target
from mltrees.data.infer.rows import labelled_rows
from mltrees.data.keywords import Reading, given_missing_words, given_names
from mltrees.data.limits import MAX_CLASSES
from mltrees.data.numbers import number_in
from mltrees.data.schema import Attribute, Notation, Rules, Schema
from mltrees.data.words import find_values

MAX_NUMBERED_CLASSES = 20

CLASS_TYPE_NAMES = {str: "text", int: "integer", float: "floating", bool: "boolean"}


def plan_training(grid: Grid, reading: Reading, notes: list[str]) -> Plan:
    """How to read a table that no tree has seen."""
    grid = used_columns(grid, notes)
    headings = given_names(reading) or (grid.names if grid.has_header else None)
    missing_words = (*given_missing_words(reading), *missing_words_in(grid))
    grid = _named(grid, reading, notes).with_missing(missing_words)

    # What each column is for
    counts = count_columns(grid, reading)
    targets = [] if "counts" in reading else [find_target(grid, reading, notes)]
    grid = labelled_rows(grid, targets[0], notes) if targets else grid
    positions = find_attributes(grid, headings, targets + counts, reading, notes)
    orders = given_orders(grid, reading, positions)
    categorical = {*positions_in(grid, reading, "categorical", everything=positions), *orders}
    if reading.get("task") == "classification":
        categorical.update(targets)

    # Which of them hold numbers or dates, and how they write them
    scales = {
        position: None if position in categorical else scale_of(grid.columns[position], grid)
        for position in positions + targets
    }
    numbers = counts + targets * (reading.get("task") == "regression")
    scales |= dict.fromkeys(numbers, "number")
    scales |= {target: None for target in targets if scales[target] != "number"}
    numeric = [(grid.columns[position], scale) for position, scale in scales.items() if scale]
    notations = notations_of(grid, numeric, reading, {})

    target = grid.columns[targets[0]] if targets else None
    counted = tuple(grid.names[position] for position in counts)
    if target is None:
        schema = Schema((), "class" if "class" not in grid.names else "(class)", counted)
    elif targets[0] in numbers or _holds_amounts(grid, target, notations.get(target.name)):
        schema = Schema((), target.name, ())
    else:
        schema = _with_classes(grid, target, "keep_case" in reading, notes)
        notations.pop(target.name, None)
    rules = Rules(notations, missing_words, "keep_case" in reading, counted)
    attributes = tuple(
        _attribute(grid, grid.columns[p], scales[p], orders.get(p), rules, notes) for p in positions
    )
    schema = replace(schema, attributes=attributes, layout=tuple(grid.names), rules=rules)
    return Plan(grid.select(positions), schema, notations, target, grid.select(counts).columns)


def _named(grid: Grid, reading: Reading, notes: list[str]) -> Grid:
    if len(grid.columns) < 2:
        hint = "; if it has more, give --delimiter" if "delimiter" in grid.details else ""
        raise InputError(
            f"{grid.name} has {plural(len(grid.columns), 'column')}, "
            f"but a tree needs an attribute and a target{hint}"
        )
    grid = named(grid, given_names(reading))
    if grid.details.get("header") == "none" and "names" not in reading:
        shown = listing(grid.names if len(grid.names) < 5 else ["a1", "a2", "...", "class"])
        way = " to name them" if "header" in reading else ", or --header if the first row has names"
        notes.append(f"{grid.name} has no header, so its columns are {shown}; give --names{way}")
    return grid


def _attribute(
    grid: Grid,
    column: Column,
    scale: Scale | None,
    order: list[str] | None,
    rules: Rules,
    notes: list[str],
) -> Attribute:
    if scale is None:
        values = categories_of(grid, column, rules.keep_case, notes)
        values = values if order is None else _in_order(column, values, order)
        is_ordered = column.is_ordered or order is not None
        return Attribute(column.name, tuple(values), is_ordered=is_ordered)
    notation = rules.notations[column.name]
    if scale == "datetime" and column.words is not None:
        timed = (date_in(word, notation.date_order) or 0 for word in column.words if ":" in word)
        scale = "datetime" if any(seconds % DAY for seconds in timed) else "date"
    if notation.unit and not notation.is_fraction:
        notes.append(
            f"read {column.name!r} as numbers of {notation.unit}; --categorical keeps the text"
        )
    return Attribute(column.name, scale=scale)


def _in_order(column: Column, values: list[str], order: list[str]) -> list[str]:
    """An ordinal column's values: in the order given, else as declared, else by their numbers."""
    if not order and column.kind == "declared":
        return values
    if not order and None not in map(number_in, values):
        return _sorted(values)
    places = find_values(values, order)
    if None in places or len(set(places)) < len(values) or len(set(order)) < len(order):
        lacking = [value for value, place in zip(values, places, strict=True) if place is None]
        raise InputError(
            f"--ordinal needs each value of {column.name!r} once, from the lowest to the highest"
            + (f", and lacks {listing(lacking, 5)}" if order and lacking else "")
            + f"; put these in order: --ordinal '{column.name}={','.join(values[:30])}'"
        )
    spelled = dict(zip(places, values, strict=True))
    return [spelled.get(place, value) for place, value in enumerate(order)]


def _sorted(words: list[str]) -> list[str]:
    """By value if all are numbers, else by the alphabet."""
    are_numbers = None not in map(number_in, words)
    return sorted(words, key=lambda w: (number_in(w) if are_numbers else w.casefold(), w))


def _holds_amounts(grid: Grid, target: Column, notation: Notation | None) -> bool:
    """Fractions are amounts, and a few whole numbers are classes. Many may be either."""
    if notation is None:
        return False
    numbers = numbers_of(grid, target, "number", notation)
    if (numbers % 1).any():
        return True
    count = len(np.unique(numbers))
    seldom_repeat = 2 * count > len(numbers) and (count >= MANY or notation.unit)
    if count <= MAX_NUMBERED_CLASSES and not seldom_repeat:
        return False
    if notation.unit or target.kind == "numeric":
        return True
    raise InputError(
        f"{grid.name}: the target {target.name!r} has {count:,} different whole numbers; give "
        "--task regression if they are amounts, or --task classification if they are classes"
    )


def _with_classes(grid: Grid, target: Column, keep_case: bool, notes: list[str]) -> Schema:
    """The part of a schema that concerns the target: its classes, sorted unless declared."""
    classes = categories_of(grid, target, keep_case, notes)
    if len(classes) > MAX_CLASSES:
        raise InputError(
            f"{grid.name}: the target {target.name!r} has {len(classes):,} different "
            f"values and the limit is {MAX_CLASSES:,}; pick another with --target"
        )
    if len(classes) == 1 < len(grid) and grid.from_text:
        notes.append(f"every row has the class {classes[0]!r}")
    classes = classes if target.kind == "declared" else _sorted(classes)
    objects = {} if grid.from_text else target.worded.objects
    values = tuple(objects.get(name, name) for name in classes)
    kinds = {CLASS_TYPE_NAMES.get(type(value)) for value in values}
    if len(kinds) == 1 and (class_type := kinds.pop()):
        return Schema((), target.name, tuple(classes), class_type=class_type)
    return Schema((), target.name, tuple(classes), class_objects=values)
