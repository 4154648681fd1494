"""Telling a tree's form from its content, and making a usable tree of what was read."""

import re

from mltrees._util.messages import InputError
from mltrees.data.schema import Schema
from mltrees.formats import adult, dictionary, indented, json_model, text, weka
from mltrees.formats.json_model import Model
from mltrees.formats.lines import lines_of, quotation
from mltrees.tree.from_nodes import from_nodes
from mltrees.tree.tree import Tree

# How the rules, dot, mermaid, latex and python forms and SVG begin.
WRITTEN_ONLY = re.compile(r'if .* then class=|digraph\b.*\{|flowchart TD$|\\[a-z]+[{\[]|"""|<\?xml')
SURROGATE = re.compile("[\ud800-\udfff]")


def read_any(content: str, schema: Schema | None = None) -> Model:
    lines = weka.tree_in_report(lines_of(content))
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
        "give one in the text, tree, dict, json or adult form, or as Weka prints it, "
        "and put # before a title"
    )


def usable_tree(model: Model) -> Tree:
    """A leaf with no class, like Weka's `null`, says that no rows came: it becomes no branch."""
    for node in model.root.breadth_first():
        branches = [child for child in node.children if child.children or child.label is not None]
        if 0 < len(branches) < len(node.children):
            node.children = tuple(branches)
    tree = from_nodes(model.root, model.schema, model.unknown_goes_right)

    schema = tree.schema
    values = (value for attribute in schema.attributes for value in attribute.values or ())
    for word in (schema.target, *schema.classes, *schema.names, *schema.layout, *values):
        if SURROGATE.search(word):
            raise InputError(f"{quotation(word)} holds half of a character; mend its \\u escape")
    return tree
