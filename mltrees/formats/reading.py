"""Telling a tree's format from its content, and making a usable tree of what was read."""

import re
from collections.abc import Sequence
from dataclasses import replace

from mltrees._util.messages import InputError
from mltrees.data.numbers import number_in
from mltrees.data.schema import Schema
from mltrees.formats import adult, dictionary, indented, json_model, text
from mltrees.formats.json_model import Model
from mltrees.formats.lines import Line, lines_of, quotation
from mltrees.tree.from_nodes import from_nodes
from mltrees.tree.node import Node
from mltrees.tree.tree import Tree

# How the rules, dot, mermaid, latex and python formats and SVG begin.
WRITTEN_ONLY = re.compile(r'if .* then class=|digraph\b.*\{|flowchart TD$|\\[a-z]+[{\[]|"""|<\?xml')
SURROGATE = re.compile("[\ud800-\udfff]")


def read_any(content: str, schema: Schema | None = None) -> Model:
    lines = _without_wekas_report(lines_of(content))
    if not lines:
        raise InputError("there is no tree in it; write one with `mltrees build DATA -o FILE`")
    if not WRITTEN_ONLY.match(lines[0].text):
        if json_model.recognises(lines):
            return json_model.read(lines)
        if dictionary.recognises(lines):
            return Model(dictionary.read(lines))
        if adult.recognises(lines):
            return Model(adult.read(lines), unknown_goes_right=True)
        if text.recognises(lines):
            return Model(text.read(lines, schema))
        if indented.recognises(lines):
            return Model(indented.read(lines, schema))
    raise lines[0].error(
        f"{quotation(lines[0].text)} does not begin a tree that can be read; "
        "give one in the text, tree, dict, json or adult format, or as Weka prints it, "
        "and put # before a title"
    )


def _take_amounts(nodes: list[Node]) -> None:
    """Leaves that are all numbers make a regression tree, if any has a fraction or a spread."""
    numbers = {node: number_in(node.label or "") for node in nodes if node.is_leaf}
    has_fraction = any(number and number % 1 for number in numbers.values())
    if None not in numbers.values() and (has_fraction or "sd" in nodes[0].counts):
        for node in nodes:
            figures, node.counts = node.counts, {}
            node.value = numbers.get(node, figures.get("mean"))
            node.rows, node.spread = figures.get("rows", 0), figures.get("sd")


def usable_tree(model: Model) -> Tree:
    """A leaf with no class, like Weka's `null`, says that no rows came: it becomes no branch."""
    for node in model.root.breadth_first():
        branches = [child for child in node.children if child.children or child.label is not None]
        if 0 < len(branches) < len(node.children):
            node.children = tuple(branches)
    if model.schema is None:
        _take_amounts(model.root.breadth_first())
    tree = from_nodes(model.root, model.schema, model.unknown_goes_right)
    tree = replace(tree, class_weights=model.class_weights, threshold_slack=model.threshold_slack)

    schema = tree.schema
    values = (value for attribute in schema.attributes for value in attribute.values or ())
    for word in (schema.target, *schema.classes, *schema.names, *schema.layout, *values):
        if SURROGATE.search(word):
            raise InputError(f"{quotation(word)} holds half of a character; fix its \\u escape")
    return tree


HEADING = re.compile(r"\s*(?:J48 (?:un)?pruned tree|Id3)")
UNDERLINE = re.compile(r"\s*-{5,}")
AFTERWORD = re.compile(r"\s*(?:Number of Leaves\s*:|Size of the tree\s*:|Time taken to |=== )")


def _without_wekas_report(lines: Sequence[Line]) -> list[Line]:
    """The lines between Weka's heading and its statistics; all of them, if there are neither."""
    start = next((n + 1 for n, line in enumerate(lines) if HEADING.fullmatch(line.text)), 0)
    tree = []
    for line in lines[start:]:
        if AFTERWORD.match(line.text):
            break
        if not UNDERLINE.fullmatch(line.text):
            tree.append(line)
    return tree
