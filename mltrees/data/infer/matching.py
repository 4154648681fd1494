"""The plan for rows that an existing tree is to read: their columns matched to the tree's."""

from dataclasses import replace

from mltrees._util.messages import InputError, listing, plural
from mltrees.data.coding import Plan, codes_among
from mltrees.data.grid import Column, Grid
from mltrees.data.infer.columns import categories_of, notations_of
from mltrees.data.infer.heading import is_quantity
from mltrees.data.infer.roles import count_columns, names_of, positions_in, used_columns
from mltrees.data.infer.rows import unlabelled_rows
from mltrees.data.keywords import Columns, Reading, given_missing_words, given_names
from mltrees.data.limits import MAX_CLASSES
from mltrees.data.numbers import means_missing, number_in
from mltrees.data.schema import Attribute, Rules, Schema, default_names
from mltrees.data.words import find_names, find_values, position_of

HIDDEN_LABEL = -1
"""What some courses put in every row of a test file, in place of its class."""


def plan_rows(
    grid: Grid, schema: Schema, labelled: bool, reading: Reading, carry: Columns = ()
) -> Plan:
    """How to read rows by a schema's rules. Unless they are `labelled`, their classes may lack."""
    notes: list[str] = []
    used, names = _columns_and_names(grid, schema, reading, notes)
    remembered = schema.rules or Rules()
    missing_words = (*remembered.missing_words, *given_missing_words(reading))
    grid = grid.with_columns(grid.columns[position] for position in used)
    grid = grid.with_names(names).with_missing(missing_words)

    positions = _attribute_positions(grid, schema)
    counts = _count_positions(grid, schema, reading) if labelled else []
    target = None
    if len(counts) < 2:
        target = _target_position(grid, schema, positions + counts, labelled, reading)
    unlabelled = []
    if labelled and target is not None:
        unlabelled = unlabelled_rows(grid, grid.columns[target], notes)
        grid = grid.without_rows(unlabelled)
    if schema.is_regression:
        target = target if labelled else None
    elif target is not None:
        new = _new_classes(grid, grid.columns[target], schema, labelled, notes)
        if new is None:
            target = None
        elif new:
            schema = replace(
                schema, classes=(*schema.classes, *new), class_type="text", class_objects=()
            )

    pairs = zip(schema.attributes, positions, strict=True)
    numeric = {a.name: (grid.columns[position], a.scale) for a, position in pairs if a.is_numeric}
    if schema.is_regression and target is not None:
        numeric[schema.target] = grid.columns[target], "number"
    numeric |= {names[position]: (grid.columns[position], "number") for position in counts}
    notations = notations_of(grid, numeric, reading, remembered.notations)
    rules = Rules(notations, missing_words, remembered.keep_case, tuple(names[p] for p in counts))
    target = None if target is None else used[target]
    carried = {names[p]: used[p] for p in positions_in(grid, {"with": carry}, "with")}
    positions, counts = [used[p] for p in positions], [used[p] for p in counts]
    return Plan(schema, rules, positions, target, unlabelled, notes, counts, carried)


def _count_positions(grid: Grid, schema: Schema, reading: Reading) -> list[int]:
    """The columns that count rows: those given, else the training table's, if they are here."""
    known = schema.rules.counts if schema.rules else ()
    counts = count_columns(grid, reading)
    counts = counts or [p for p in find_names(known, grid.names) if p is not None]
    if len(counts) > 1 and None in find_values([grid.names[p] for p in counts], schema.classes):
        raise InputError(f"--counts names the tree's classes, which are {listing(schema.classes)}")
    return (
        counts if "weights" in reading or "counts" in reading or len(counts) == len(known) else []
    )


def _columns_and_names(
    grid: Grid, schema: Schema, reading: Reading, notes: list[str]
) -> tuple[list[int], list[str]]:
    """The columns that count, and their names: given, in the header, or else by position."""
    given = given_names(reading)
    if not given and not grid.has_header and (names := _names_by_position(grid, schema)):
        return list(range(len(names))), names  # Here an empty column may be one of the tree's.
    used = used_columns(grid, notes)
    grid = grid.with_columns(grid.columns[position] for position in used)
    if len(given) == len(used) + 1:  # The training file's names, and no target here.
        given.pop(given.index(schema.target) if schema.target in given else -1)
    if given:
        return used, names_of(grid, given)

    if grid.has_header:
        had_no_names = list(schema.layout) == default_names(len(schema.layout))
        is_strange = had_no_names and None in find_names(schema.names, grid.names)
        if is_strange and (names := _names_by_position(grid, schema)):
            notes.append(f"matched the columns of {grid.name} to the tree's by position")
            return used, names
        return used, names_of(grid)
    if names := _names_by_position(grid, schema):
        return used, names
    if schema.layout:
        raise InputError(
            f"{grid.name} has no header and {plural(len(used), 'column')}, but the tree was "
            f"grown on {len(schema.layout)}: {listing(schema.layout)}; "
            "add a header, or give --names"
        )
    names = default_names(len(used) + (f"a{len(used)}" in schema.names))
    return used, names[: len(used)]


def _names_by_position(grid: Grid, schema: Schema) -> list[str] | None:
    """The training table's names, less the target or the unused columns if those are missing."""
    attributes = {attribute.name: attribute for attribute in schema.attributes}
    known = attributes | {schema.target: Attribute(schema.target, schema.classes or None)}
    choices = [
        list(schema.layout),
        [name for name in schema.layout if name != schema.target],
        [name for name in schema.layout if name in known],
        [name for name in schema.layout if name in attributes],
    ]

    def misfits(names: list[str]) -> int:
        pairs = zip(grid.columns, names, strict=True)
        return sum(not _suits(column, known[name]) for column, name in pairs if name in known)

    choices = [names for names in choices if names and len(names) == len(grid.columns)]
    if len({tuple(names) for names in choices}) > 1:
        choices.sort(key=lambda names: (misfits(names), schema.target not in names))
    return choices[0] if choices else None


def _suits(column: Column, attribute: Attribute) -> bool:
    if attribute.values is None:
        return all(is_quantity(word) or means_missing(word) for word in column.words or ())
    found = find_values(column.worded.words or (), attribute.values)
    return 2 * found.count(None) <= len(found)


def _attribute_positions(grid: Grid, schema: Schema) -> list[int]:
    found = find_names(schema.names, grid.names)
    if lacking := [name for name, at in zip(schema.names, found, strict=True) if at is None]:
        raise InputError(
            f"{grid.name} lacks the tree's {'column' if len(lacking) == 1 else 'columns'} "
            f"{listing(map(repr, lacking))}; it has {listing(grid.names)}. "
            "Fix the header, or give --names (with --no-header if the first row is data)"
        )
    return [position for position in found if position is not None]


def _target_position(
    grid: Grid, schema: Schema, taken: list[int], labelled: bool, reading: Reading
) -> int | None:
    choices = [find_names([schema.target], grid.names)[0]] if schema.layout else []
    if "target" in reading and labelled and not schema.layout:
        choices += positions_in(grid, reading, "target")
    elif "target" in reading:
        choices.append(position_of(reading["target"], grid.names))
    elif labelled and not schema.layout:
        choices.append(position_of(grid.target or -1, grid.names))
    target = next((choice for choice in choices if choice not in (None, *taken)), None)
    if target is None and labelled:
        raise InputError(
            f"{grid.name} has no column {schema.target!r}, and its true values are needed "
            f"here; name it with --target. The columns are {listing(grid.names)}"
        )
    return target


def _new_classes(
    grid: Grid, target: Column, schema: Schema, labelled: bool, notes: list[str]
) -> list[str] | None:
    """The classes that the schema lacks; None if the column only hides the true ones."""
    worded = replace(target.worded, kind="open").in_order_of_appearance()
    words = categories_of(grid, worded, schema.rules is not None and schema.rules.keep_case, [])
    codes = codes_among(words, schema.classes, schema.rules)
    new = [word for word, code in zip(words, codes, strict=True) if code is None]
    if len(words) == len(new) == 1 and number_in(new[0]) == HIDDEN_LABEL:
        if labelled:
            raise InputError(f"{grid.name} hides its classes: each is -1; use a labelled file")
        return None
    if labelled and len(new) > MAX_CLASSES:
        raise InputError(
            f"{grid.name}: {target.name!r} has over {MAX_CLASSES:,} values that are not the "
            "tree's classes; name the right column with --target"
        )
    if labelled and new:
        notes.append(f"{grid.name} has classes that the tree lacks: {listing(new, 5)}")
    return new
