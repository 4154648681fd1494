"""The `json` format: the saved model, which holds all that a tree knows.

Users keep these files, so every later release must open version 1. A key may be added without
a new version only if a reader that ignores it still predicts the same. Version 2 is version 1
with what cannot be ignored: a numeric target, dates, rules for reading, class weights or a slack on
thresholds. Other models are still version 1.
"""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple, NoReturn, get_args

from mltrees._util.messages import InputError, listing, plural
from mltrees._util.text import spell_json, spell_number
from mltrees.data.dates import DATE_ORDERS, Scale
from mltrees.data.limits import MAX_TARGET
from mltrees.data.schema import CLASS_TYPES, Attribute, Notation, Rules, Schema
from mltrees.formats.lines import Line, UnlinkedNode, link, quotation
from mltrees.tree.conditions import Above, AtMost, Condition, Equals, OneOf
from mltrees.tree.node import Node
from mltrees.tree.splits import conditions_of
from mltrees.tree.tree import Tree

FORMAT = "mltrees-model"
VERSION = 2
SIGNATURE = re.compile(rf'[{{,]\s*"format"\s*:\s*"{FORMAT}"')

HEAVIEST = 1e300
"""The largest weight; sums of such weights are still finite."""

KINDS = {
    str: "a string",
    int: "a whole number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}


class Model(NamedTuple):
    """What a written tree holds. Only a saved model has a schema and options."""

    root: Node
    schema: Schema | None = None
    unknown_goes_right: bool = False
    options: dict[str, Any] | None = None
    class_weights: tuple[float, ...] | None = None
    threshold_slack: float = 0


def write(tree: Tree, options: dict[str, Any] | None = None) -> str:
    schema = tree.schema
    fields = {
        "format": spell_json(FORMAT),
        "version": spell_json(_version(tree)),
        "target": spell_json(schema.target),
        "classes": spell_json(schema.classes),
        "class_type": spell_json(schema.class_type),
        "attributes": _one_a_line(_attribute_record(a, schema.rules) for a in schema.attributes),
        "layout": spell_json(schema.layout),
        "reading": schema.rules and spell_json(_rules_record(schema.rules, schema.target)),
        "options": spell_json(options),
        "unknown_goes_right": spell_json(tree.unknown_goes_right),
        "class_weights": tree.class_weights and spell_json(tree.class_weights),
        "threshold_slack": tree.threshold_slack and spell_json(tree.threshold_slack),
        "nodes": _one_a_line(_node_records(tree)),
    }
    lines = (f'  "{key}": {text}' for key, text in fields.items() if text)
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _version(tree: Tree) -> int:
    """The oldest version whose readers predict as this one does."""
    schema, rules = tree.schema, tree.schema.rules or Rules()
    if schema.is_regression or tree.class_weights or tree.threshold_slack:
        return VERSION
    is_plain = set(rules.notations.values()) <= {Notation(), Notation(decimal=".")}
    is_plain &= not (schema.has_dates or rules.missing_words or rules.keep_case)
    return 1 if is_plain else VERSION


def _attribute_record(attribute: Attribute, rules: Rules | None) -> dict[str, Any]:
    record: dict[str, Any] = {"name": attribute.name, "values": attribute.values}
    if attribute.scale != "number":
        record["scale"] = attribute.scale
    if attribute.is_ordered:
        record["ordered"] = True
    return record | _notation_record(rules.notations.get(attribute.name) if rules else None)


def _notation_record(notation: Notation | None) -> dict[str, Any]:
    return {key: part for key, part in asdict(notation or Notation()).items() if part}


def _rules_record(rules: Rules, target: str) -> dict[str, Any]:
    record = {"missing_words": rules.missing_words, "keep_case": rules.keep_case}
    record |= {"counts": rules.counts} if rules.counts else {}
    return record | _notation_record(rules.notations.get(target))  # A numeric target has one.


def _one_a_line(records: Iterable[dict[str, Any]]) -> str:
    return "[" + ",".join(f"\n    {spell_json(record)}" for record in records) + "\n  ]"


def _node_records(tree: Tree) -> Iterator[dict[str, Any]]:
    for node in tree.root.breadth_first():
        counts = {name: _plainest(weight) for name, weight in node.counts.items()}
        record: dict[str, Any] = {"id": node.number, "class": node.label, "counts": counts}
        if node.value is not None:
            figures = {"value": node.value, "rows": _plainest(node.rows), "sd": node.spread}
            record = {"id": node.number, **figures}
        if not node.is_leaf:
            # The nodes' own subsets leave out values that cannot get there; a model keeps them.
            record |= _test_record(conditions_of(tree.schema, tree.splits, node.number - 1))
            record["children"] = [child.number for child in node.children]
        yield record


def _test_record(branches: list[Condition]) -> dict[str, Any]:
    match branches[0]:
        case AtMost(name, threshold):
            return {"attribute": name, "cut": threshold}
        case OneOf(name):
            sides = [branch.values for branch in branches if isinstance(branch, OneOf)]
            return {"attribute": name, "subsets": sides}
    values = [branch.value for branch in branches if isinstance(branch, Equals)]
    return {"attribute": branches[0].attribute, "values": values}


def recognises(lines: Sequence[Line]) -> bool:
    return lines[0].text.lstrip().startswith("{") and bool(SIGNATURE.search(_joined(lines)))


def read(lines: Sequence[Line]) -> Model:
    top = Record(_parse(lines), "the model")
    version = top.get("version", int)
    if version > VERSION:
        raise InputError(
            f"this model is in version {version} of the format, and this mltrees reads only "
            f"up to version {VERSION}; upgrade mltrees"
        )
    if version < 1:
        top.refuse("version", "1 or more")
    options = None if top.fields.get("options") is None else top.get("options", dict)
    if any(isinstance(value, list | dict) for value in (options or {}).values()):
        top.refuse("options", "an object of single values")
    schema = _read_schema(top)
    unlinked = [_read_node(record, schema) for record in top.records("nodes")]
    if not unlinked:
        top.refuse("nodes", "a list of one node or more")
    weights = tuple(top.get("class_weights", list)) if "class_weights" in top.fields else None
    if weights is not None and not (
        len(weights) == len(schema.classes)
        and all(_is_within(w, 1e-300, HEAVIEST) for w in weights)
    ):
        top.refuse("class_weights", "a weight above 0 for each class")
    slack = top.number("threshold_slack", 0, 1) if "threshold_slack" in top.fields else 0
    return Model(
        link(unlinked), schema, top.get("unknown_goes_right", bool), options, weights, slack
    )


def _joined(lines: Sequence[Line]) -> str:
    return "\n".join(line.text for line in lines)


def _parse(lines: Sequence[Line]) -> object:
    try:
        return json.loads(_joined(lines), parse_float=_read_number, parse_constant=_refuse_constant)
    except json.JSONDecodeError as error:
        line = lines[error.lineno - 1]
        fault = f"line {line.number}: the JSON is damaged or cut short ({error.msg})"
    except InputError as error:
        fault = str(error)
    except (ValueError, RecursionError):
        fault = "the JSON has a number that is too long, or is nested too deeply"
    raise InputError(f"{fault}; save the model again")


def _read_number(text: str) -> float:
    """To JSON, 1.0 and 1 are one number, and other programs may save either."""
    return _plainest(float(text))


def _plainest(number: float) -> float:
    return int(number) if number.is_integer() and abs(number) < 1e15 else number


def _refuse_constant(name: str) -> NoReturn:
    raise InputError(f"the model holds {name}, which is not a number")


class Record:
    """A JSON object whose fields are checked as they are taken."""

    def __init__(self, fields: object, place: str) -> None:
        if not isinstance(fields, dict):
            raise InputError(f"{place} must be an object; save the model again")
        self.fields: dict[str, Any] = fields
        self.place = place

    def refuse(self, key: str, wanted: str) -> NoReturn:
        raise InputError(f'{self.place}: "{key}" must be {wanted}; save the model again')

    def get(self, key: str, kind: type) -> Any:
        if type(self.fields.get(key)) is not kind:  # Not isinstance, to which True is an int.
            self.refuse(key, KINDS[kind])
        return self.fields[key]

    def choice(self, key: str, choices: Sequence[Any]) -> Any:
        """One of the choices; the first, if the key is left out."""
        if self.fields.get(key, choices[0]) not in choices:
            self.refuse(key, f"one of {listing(map(spell_json, choices))}")
        return self.fields.get(key, choices[0])

    def number(self, key: str, low: float, high: float) -> float:
        if not _is_within(self.fields.get(key), low, high):
            self.refuse(key, f"a number from {low} to {high}")
        return float(self.fields[key])

    def items(self, key: str, kind: type) -> tuple[Any, ...]:
        if any(type(item) is not kind for item in self.get(key, list)):
            self.refuse(key, f"a list in which each item is {KINDS[kind]}")
        return tuple(self.fields[key])

    def records(self, key: str) -> list["Record"]:
        entries = enumerate(self.get(key, list), 1)
        return [Record(entry, f'entry {n} of "{key}"') for n, entry in entries]

    def distinct(self, key: str, names: Iterable[str]) -> None:
        for name, count in Counter(names).items():
            if count > 1:
                self.refuse(key, f"free of repeats, but has {quotation(name)} {count} times")


def _read_schema(top: Record) -> Schema:
    attributes, notations = [], {}
    for record in top.records("attributes"):
        values = None if record.fields.get("values") is None else record.items("values", str)
        record.distinct("values", values or ())
        name = record.get("name", str)
        kind = record.choice("scale", get_args(Scale)), record.choice("ordered", (False, True))
        attributes.append(Attribute(name, values, *kind))
        if values is None:
            notations[name] = _read_notation(record)
    rules = None
    if top.fields.get("reading") is not None:
        reading = Record(top.fields["reading"], '"reading"')
        if not top.get("classes", list):
            notations[top.get("target", str)] = _read_notation(reading)
        counts = reading.items("counts", str) if "counts" in reading.fields else ()
        rules = Rules(
            notations, reading.items("missing_words", str), reading.get("keep_case", bool), counts
        )
    classes, layout = top.items("classes", str), top.items("layout", str)
    class_type = top.get("class_type", str)
    schema = Schema(tuple(attributes), top.get("target", str), classes, layout, class_type, rules)
    try:
        list(map(CLASS_TYPES[class_type], classes))
    except (KeyError, ValueError):
        top.refuse("class_type", f"one of {listing(CLASS_TYPES)}, and suit every class")
    top.distinct("attributes", schema.names)
    top.distinct("classes", classes)
    if layout and (absent := set(schema.names).difference(layout)):
        top.refuse("layout", f"empty, or list every attribute, but lacks {quotation(min(absent))}")
    return schema


def _read_notation(record: Record) -> Notation:
    return Notation(
        record.choice("decimal", (None, ".", ",")),
        record.get("unit", str) if "unit" in record.fields else "",
        record.choice("is_fraction", (False, True)),
        record.choice("date_order", (None, *DATE_ORDERS)),
    )


def _read_node(record: Record, schema: Schema) -> UnlinkedNode[Condition]:
    node = Node(record.get("id", int))
    if schema.is_regression:
        node.value, node.spread = (
            record.number("value", -MAX_TARGET, MAX_TARGET),
            record.number("sd", 0, MAX_TARGET),
        )
        node.label, node.rows = spell_number(node.value), record.number("rows", 0, MAX_TARGET)
    else:
        counts, node.label = record.get("counts", dict), record.get("class", str)
        if not all(_is_within(weight, 0, HEAVIEST) for weight in counts.values()):
            record.refuse("counts", f"an object of weights from 0 to {HEAVIEST}")
        node.counts = {name: float(weight) for name, weight in counts.items()}
    if record.fields.keys().isdisjoint(("attribute", "children")):
        return UnlinkedNode(node, (), record.place)
    children = record.items("children", int)
    conditions = _read_test(record, len(children))
    if len(conditions) != len(children):
        record.refuse("children", f"a list of {plural(len(conditions), 'node')}, one a branch")
    return UnlinkedNode(node, list(zip(conditions, children, strict=True)), record.place)


def _read_test(record: Record, branch_count: int) -> list[Condition]:
    name = record.get("attribute", str)
    if "cut" in record.fields:
        if not _is_within(record.fields["cut"], -sys.float_info.max, sys.float_info.max):
            record.refuse("cut", "a finite number")
        threshold = float(record.fields["cut"])
        sides: list[Condition] = [AtMost(name, threshold), Above(name, threshold)]
        return [*sides, Equals(name, None)] if branch_count == 3 else sides
    key = "subsets" if "subsets" in record.fields else "values"
    groups = record.items(key, list) if key == "subsets" else [record.get(key, list)]
    if not all(isinstance(value, str | None) for group in groups for value in group):
        record.refuse(key, "made of strings, with null for a missing value")
    if key == "subsets":
        return [OneOf(name, tuple(group)) for group in groups]
    return [Equals(name, value) for value in groups[0]]


def _is_within(value: Any, low: float, high: float) -> bool:
    return type(value) in (int, float) and bool(low <= value <= high)
