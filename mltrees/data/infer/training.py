"""The plan for a table to grow a tree on: its target, its attributes, and their types."""

from dataclasses import replace

import numpy as np

from mltrees._util.messages import InputError, listing, plural
from mltrees.data.coding import Plan, numbers_of
from mltrees.data.dates import scale_of_dates
from mltrees.data.grid import Column, Grid
from mltrees.data.infer.columns import (
    categories_of,
    missing_words_in,
    notations_of,
    scale_of,
)
from mltrees.data.infer.roles import (
    count_columns,
    find_roles,
    find_target,
    given_orders,
    names_of,
    positions_in,
    used_columns,
)
from mltrees.data.infer.rows import unlabelled_rows
from mltrees.data.keywords import Reading, given_missing_words, given_names, items_of
from mltrees.data.limits import MAX_CLASSES
from mltrees.data.numbers import number_in
from mltrees.data.schema import Attribute, Rules, Schema
from mltrees.data.words import find_values

MAX_NUMBERED_CLASSES = 20

CLASS_TYPE_NAMES = {str: "text", int: "integer", float: "floating", bool: "boolean"}


def plan_training(grid: Grid, reading: Reading) -> Plan:
    """How to read a table that no tree has seen."""
    notes: list[str] = []
    used = used_columns(grid, notes)
    grid = grid.with_columns(grid.columns[position] for position in used)
    given = given_names(reading)
    headings = given or (grid.names if grid.has_header else None)
    missing_words = (*given_missing_words(reading), *missing_words_in(grid))
    grid = grid.with_names(_names(grid, reading, notes)).with_missing(missing_words)

    counts = count_columns(grid, reading)
    target = None if "counts" in reading else find_target(grid, reading, notes)
    unlabelled = [] if target is None else unlabelled_rows(grid, grid.columns[target], notes)
    grid = grid.without_rows(unlabelled)
    roles = find_roles(grid, headings, target, reading, notes)
    positions = [position for position, role in enumerate(roles) if role == "attribute"]
    orders = given_orders(grid, reading)
    categorical = {*positions_in(grid, reading, "categorical"), *orders}
    for option in ("categorical", "ordinal"):
        if items_of(reading.get(option)) == ["all"]:
            categorical.discard(target)
    if target in orders and items_of(reading["ordinal"]) != ["all"]:
        raise InputError(f"--ordinal is for attributes, and {grid.names[target]!r} is the target")

    counted = tuple(grid.names[position] for position in counts)
    if target is None:
        name = "class" if "class" not in grid.names else " or ".join(counted)
        schema = Schema((), name, counted)
    elif target not in categorical and _is_regression(grid, grid.columns[target], reading):
        schema = Schema((), grid.names[target], ())
    else:
        schema = _target_schema(grid, grid.columns[target], reading, notes)
    columns = [grid.columns[position] for position in positions]
    scales = [
        None if p in categorical else scale_of(grid.columns[p], grid.from_text) for p in positions
    ]
    numeric = {c.name: (c, scale) for c, scale in zip(columns, scales, strict=True) if scale}
    for name in (*counted, schema.target) if schema.is_regression else counted:
        numeric[name] = grid.columns[grid.names.index(name)], "number"
    notations = notations_of(grid, numeric, reading, {})
    rules = Rules(notations, missing_words, "keep_case" in reading, counted)
    attributes = []
    for position, column, scale in zip(positions, columns, scales, strict=True):
        if scale is None:
            values = categories_of(grid, column, rules.keep_case, notes)
            if position in orders:
                values = _in_order(column, values, orders[position])
            is_ordered = position in orders or column.is_ordered
            attributes.append(Attribute(column.name, tuple(values), is_ordered=is_ordered))
            continue
        notation = rules.notations[column.name]
        if scale == "datetime" and column.words is not None:
            scale = scale_of_dates(numbers_of(column.words, scale, notation))
        if notation.unit and not notation.is_fraction:
            notes.append(
                f"read {column.name!r} as numbers of {notation.unit}; --categorical keeps the text"
            )
        attributes.append(Attribute(column.name, scale=scale))

    schema = replace(schema, attributes=tuple(attributes), layout=tuple(grid.names), rules=rules)
    target = None if target is None else used[target]
    positions, counts = [used[p] for p in positions], [used[p] for p in counts]
    return Plan(schema, rules, positions, target, unlabelled, notes, counts)


def _in_order(column: Column, values: list[str], order: list[str]) -> list[str]:
    """An ordinal column's values: in the order given, else as declared, else by their numbers."""
    if not order and column.kind == "declared":
        return values
    if not order and None not in map(number_in, values):
        return sorted(values, key=lambda value: number_in(value) or 0)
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


def _names(grid: Grid, reading: Reading, notes: list[str]) -> list[str]:
    if len(grid.columns) < 2:
        hint = "; if it has more, give --delimiter" if "delimiter" in grid.details else ""
        raise InputError(
            f"{grid.name} has {plural(len(grid.columns), 'column')}, "
            f"but a tree needs an attribute and a target{hint}"
        )
    names = names_of(grid, given_names(reading))
    if grid.details.get("header") == "none" and "names" not in reading:
        shown = names if len(names) < 5 else ["a1", "a2", "...", "class"]
        notes.append(
            f"{grid.name} has no header, so its columns are {listing(shown)}; give --names"
            + (
                " to name them"
                if "header" in reading
                else ", or --header if the first row has names"
            )
        )
    return names


def _target_schema(grid: Grid, target: Column, reading: Reading, notes: list[str]) -> Schema:
    """The part of a schema that concerns the target: its classes, sorted unless declared."""
    classes = categories_of(grid, target, "keep_case" in reading, notes)
    numbers = [number for name in classes if (number := number_in(name)) is not None]
    are_numbers = len(numbers) == len(classes)
    if target.kind != "declared":
        keys = numbers if are_numbers else [name.casefold() for name in classes]
        classes = [name for _, name in sorted(zip(keys, classes, strict=True))]
    if len(classes) > MAX_CLASSES:
        raise InputError(
            f"{grid.name}: the target {target.name!r} has {len(classes):,} different "
            f"values and the limit is {MAX_CLASSES:,}; pick another with --target"
        )
    if len(classes) == 1 < len(grid) and grid.from_text:
        notes.append(f"every row has the class {classes[0]!r}")

    objects = {} if grid.from_text else target.worded.objects
    values = tuple(objects.get(name, name) for name in classes)
    kinds = {CLASS_TYPE_NAMES.get(type(value)) for value in values}
    if len(kinds) == 1 and (class_type := kinds.pop()):
        return Schema((), target.name, tuple(classes), class_type=class_type)
    return Schema((), target.name, tuple(classes), class_objects=values)


def _is_regression(grid: Grid, target: Column, reading: Reading) -> bool:
    """Fractions are amounts, and a few whole numbers are classes. Many could be either."""
    if "task" in reading or scale_of(target, grid.from_text) != "number":
        return reading.get("task") == "regression"
    numbers = target.cells
    if target.words is not None:
        notations = notations_of(grid, {target.name: (target, "number")}, reading, {})
        numbers = numbers_of(target.words, "number", notations[target.name])
    if (numbers % 1 > 0).any():
        return True
    if (count := len(np.unique(numbers))) > MAX_NUMBERED_CLASSES:
        raise InputError(
            f"{grid.name}: the target {target.name!r} has {count:,} different whole numbers; give "
            "--task regression if they are amounts, or --task classification if they are classes"
        )
    return False
