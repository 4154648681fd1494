"""The `dict` format: the nested dictionary that most students' programs print.

{'windy': {'True': 'No', 'False': 'Yes'}}

It is parsed as Python, and never run.
"""

import ast
import re
import warnings
from collections.abc import Sequence

from mltrees._util.messages import InputError
from mltrees.formats.lines import Line, UnlinkedNode, link, quotation
from mltrees.formats.phrases import CURLY_QUOTED
from mltrees.tree.conditions import Equals
from mltrees.tree.node import Node
from mltrees.tree.tree import Tree

DEEPEST = 90
"""Each level takes two braces, and Python's parser gives up at 200."""

NAMED = r"\s*(?:\w+\s*=\s*)?"
OPENING = re.compile(NAMED + r"\{")
LONE_LEAF = re.compile(
    NAMED + r"""(?:['"].*['"]|-?[0-9.]+(?:e[+-][0-9]+)?|(?:np|numpy)\.\w+\(.*\))"""
)
STRINGS = re.compile(rf"""'(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?|({CURLY_QUOTED})""")


def write(tree: Tree) -> str:
    if tree.depth > DEEPEST:
        raise InputError(
            f"the dict format holds at most {DEEPEST} levels, since Python cannot read deeper "
            f"nesting, and this tree has {tree.depth:,}; use the text or json format"
        )
    return repr(_nested(tree.root)) + "\n"


def _nested(node: Node) -> object:
    branches = {}
    for child in node.children:
        if not isinstance(child.condition, Equals):
            raise InputError(
                f"the dict format holds only branches of one value each, and node {node.number} "
                f"has the branch {child.condition}; use the text or json format"
            )
        branches[child.condition.value] = _nested(child)
    if branches:
        return {node.attribute: branches}
    return node.label if node.value is None else node.value


def recognises(lines: Sequence[Line]) -> bool:
    first = lines[0].text
    return bool(OPENING.match(first) or (len(lines) == 1 and LONE_LEAF.fullmatch(first)))


def read(lines: Sequence[Line]) -> Node:
    """Nodes are numbered breadth first, as they would be in the text format."""
    unlinked = []
    subtrees = [_parse(lines)]
    for number, subtree in enumerate(subtrees, 1):
        branches = []
        for condition, child in _branches(subtree, lines):
            subtrees.append(child)
            branches.append((condition, len(subtrees)))
        label = None if isinstance(subtree, ast.Dict) else _word(subtree, lines)
        place = f"line {_line_at(subtree.lineno, lines).number}"
        unlinked.append(UnlinkedNode(Node(number, label=label), branches, place))
    return link(unlinked)


def _parse(lines: Sequence[Line]) -> ast.expr:
    code = "\n".join(STRINGS.sub(_straightened, line.text.strip()) for line in lines)
    try:
        with warnings.catch_warnings(action="ignore"):  # Of odd escapes, such as '\d'.
            statements = ast.parse(code).body
    except SyntaxError as error:
        raise _line_at(error.lineno or 1, lines).error(
            f"cannot read the dictionary ({error.msg}); check its braces, quotes and commas"
        ) from None
    except (ValueError, RecursionError, MemoryError):
        raise InputError("the dictionary is nested too deeply, or is not plain text") from None
    match statements:
        case [ast.Expr(value) | ast.Assign(_, value)]:
            return value
    raise _line_at(statements[-1].lineno, lines).error(
        "only the dictionary may be here; remove this"
    )


def _straightened(string: re.Match[str]) -> str:
    return repr(string[1][1:-1]) if string[1] else string[0]


def _branches(subtree: ast.expr, lines: Sequence[Line]) -> list[tuple[Equals, ast.expr]]:
    match subtree:
        case ast.Dict([key], [ast.Dict(keys, children)]) if key and keys and all(keys):
            attribute = str(_word(key, lines))
            conditions = [Equals(attribute, _word(value, lines)) for value in keys if value]
            return list(zip(conditions, children, strict=True))
        case ast.Dict([], []) | ast.Dict([_], [ast.Dict([], [])]):
            return []  # What some programs leave where no rows came: a leaf with no class.
        case ast.Dict():
            raise _line_at(subtree.lineno, lines).error(
                "a node must be one attribute and a dictionary of its branches, "
                "as in {'windy': {'True': 'No', 'False': 'Yes'}}"
            )
    return []


def _word(expression: ast.expr, lines: Sequence[Line]) -> str | None:
    """A name, value or class as text; None for a missing value or for no class."""
    match expression:
        case ast.Constant(None) | ast.Name("null" | "nan" | "NaN"):
            return None
        case ast.Constant(str(word)) | ast.Name(word):
            return word
        case ast.Constant(int(number) | float(number)) if number < 10**100:
            return str(number)
        case ast.UnaryOp(ast.USub(), ast.Constant(int() | float()) as positive):
            return f"-{_word(positive, lines)}"
        case ast.Attribute(ast.Name("np" | "numpy"), "True_" | "False_" as truth):
            return truth.removesuffix("_")
        case ast.Call(ast.Attribute(ast.Name("np" | "numpy"), scalar), [plain], []) if (
            scalar.startswith(("str", "int", "uint", "float", "bool"))
        ):
            return _word(plain, lines)
    line = _line_at(expression.lineno, lines)
    rest = line.text.strip().encode(errors="replace")[expression.col_offset :]
    raise line.error(
        f"expected a plain name, value or class at {quotation(rest.decode(errors='replace'))}; "
        "put it in quotes"
    )


def _line_at(parsed_line: int, lines: Sequence[Line]) -> Line:
    """The parser counts only the lines that it was given."""
    return lines[min(parsed_line, len(lines)) - 1]
