"""Telling a tree's form from its content, and making a usable tree of what was read."""

from mltrees.data.schema import Schema
from mltrees.formats import json_model, text
from mltrees.formats.json_model import Model
from mltrees.formats.lines import lines_of
from mltrees.messages import InputError
from mltrees.tree.from_nodes import from_nodes
from mltrees.tree.tree import Tree


def read_any(content: str, schema: Schema | None = None) -> Model:
    if json_model.recognises(content):
        return json_model.read(content)
    lines = lines_of(content)
    if not lines:
        raise InputError("there is no tree in it, only blank lines and comments")
    return Model(text.read(lines, schema))


def usable_tree(model: Model) -> Tree:
    return from_nodes(model.root, model.schema, model.unknown_goes_right)
