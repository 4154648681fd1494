"""The plan for rows that an existing tree is to read: their columns matched to the tree's."""

from dataclasses import replace

from mltrees._util.messages import InputError, listing, plural
from mltrees.data.coding import Plan, codes_among
from mltrees.data.grid import Column, Grid
from mltrees.data.infer.columns import categories_of, is_quantity, notations_of
from mltrees.data.infer.naming import count_columns, named, positions_in, used_columns
from mltrees.data.infer.rows import labelled_rows
from mltrees.data.keywords import Columns, Reading, given_missing_words, given_names
from mltrees.data.limits import MAX_CLASSES
from mltrees.data.numbers import means_missing, number_in
from mltrees.data.schema import Attribute, Rules, Schema, default_names
from mltrees.data.words import find_names, find_values, position_of

HIDDEN_LABEL = -1
"""What some courses put in every row of a test file, in place of its class."""


def plan_rows(
    grid: Grid, schema: Schema, labelled: bool, reading: Reading, carry: Columns, notes: list[str]
) -> Plan:
    """How to read rows by a schema's rules. Unless they are `labelled`, their target may lack."""
    rules, grid = schema.rules or Rules(), _named(grid, schema, given_names(reading), notes)
    carried = grid.select(positions_in(grid, {"with": carry}, "with")).columns
    grid = grid.with_missing([*rules.missing_words, *given_missing_words(reading)])

    positions = _attribute_positions(grid, schema)
    counts = _count_positions(grid, schema, reading) if labelled else []
    found = _target_position(grid, schema, positions + counts, labelled, reading)
    target = None
    if labelled and len(counts) < 2:
        if found is None:
            raise InputError(
                f"{grid.name} has no column {schema.target!r}, and its true values are needed "
                f"here; name it with --target. The columns are {listing(grid.names)}"
            )
        grid = labelled_rows(grid, found, notes)
    if found is not None and len(counts) < 2 and (labelled or schema.classes):
        target = grid.columns[found].called(schema.target)
        if schema.classes:
            schema = _with_new_classes(grid, target, schema, labelled, notes)

    counted, grid = grid.select(counts).columns, named(grid.select(positions), schema.names)
    amounts = [*counted, target] if target and schema.is_regression else counted
    pairs = zip(grid.columns, schema.attributes, strict=True)
    numeric = [(column, attribute.scale) for column, attribute in pairs if attribute.is_numeric]
    numeric += [(column, "number") for column in amounts]
    notations = notations_of(grid, numeric, reading, rules.notations)
    return Plan(grid, schema, notations, target, counted, carried)


def _named(grid: Grid, schema: Schema, given: list[str], notes: list[str]) -> Grid:
    """The columns that count, with their names: given, in the header, or else by position."""
    if not given and not grid.has_header and (names := _names_by_position(grid, schema)):
        return named(grid, names)  # Here an empty column may be one of the tree's.
    grid = used_columns(grid, notes)
    width = len(grid.columns)
    if len(given) == width + 1:  # The training file's names, and no target here.
        given.pop(given.index(schema.target) if schema.target in given else -1)
    had_names = list(schema.layout) != default_names(len(schema.layout))
    if given or (
        grid.has_header and (had_names or None not in find_names(schema.names, grid.names))
    ):
        return named(grid, given)

    names = _names_by_position(grid, schema)
    if names and grid.has_header:
        notes.append(f"matched the columns of {grid.name} to the tree's by position")
    if names or grid.has_header:
        return named(grid, names)
    if schema.layout:
        raise InputError(
            f"{grid.name} has no header and {plural(width, 'column')}, but the tree was "
            f"grown on {len(schema.layout)}: {listing(schema.layout)}; "
            "add a header, or give --names"
        )
    return named(grid, default_names(width + (f"a{width}" in schema.names))[:width])


def _names_by_position(grid: Grid, schema: Schema) -> list[str]:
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
    return choices[0] if choices else []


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


def _count_positions(grid: Grid, schema: Schema, reading: Reading) -> list[int]:
    """The columns that count rows: those given, else the training table's, if they are here."""
    known = find_names(schema.rules.counts if schema.rules else (), grid.names)
    counts = count_columns(grid, reading) or [
        p for p in known if p is not None and None not in known
    ]
    if len(counts) > 1 and None in find_values(grid.select(counts).names, schema.classes):
        raise InputError(f"--counts names the tree's classes, which are {listing(schema.classes)}")
    return counts


def _target_position(
    grid: Grid, schema: Schema, taken: list[int], labelled: bool, reading: Reading
) -> int | None:
    """By the target's name, else by --target. A hand-written tree takes the last column."""
    choices = find_names([schema.target], grid.names) if schema.layout else []
    if "target" in reading:
        if position_of(reading["target"], schema.layout) is None and labelled:
            positions_in(grid, reading, "target")  # It is refused if it names nothing.
        choices.append(position_of(reading["target"], grid.names))
    elif labelled and not schema.layout:
        choices.append(position_of(grid.target or -1, grid.names))
    return next((choice for choice in choices if choice not in (None, *taken)), None)


def _with_new_classes(
    grid: Grid, target: Column, schema: Schema, labelled: bool, notes: list[str]
) -> Schema:
    """With the classes that these rows have and the schema lacks."""
    worded = replace(target.worded, kind="open").in_order_of_appearance()
    words = categories_of(grid, worded, schema.rules is not None and schema.rules.keep_case, [])
    codes = codes_among(words, schema.classes, schema.rules)
    new = [word for word, code in zip(words, codes, strict=True) if code is None]
    is_hidden = len(words) == len(new) == 1 and number_in(new[0]) == HIDDEN_LABEL
    if labelled and is_hidden:
        raise InputError(f"{grid.name} hides its classes: each is -1; use a labelled file")
    if is_hidden or not new:
        return schema
    if labelled and len(new) > MAX_CLASSES:
        raise InputError(
            f"{grid.name}: {target.name!r} has over {MAX_CLASSES:,} values that are not the "
            "tree's classes; name the right column with --target"
        )
    if labelled:
        notes.append(f"{grid.name} has classes that the tree lacks: {listing(new, 5)}")
    return replace(schema, classes=(*schema.classes, *new), class_type="text", class_objects=())
