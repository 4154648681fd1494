"""Finding the trees in a text, whatever printed them. Nothing in it is ever run.

Only the saved model and the Adult model file have readers of their own, and with no table our own
`mermaid` is first put into the `text` format. All else goes one way:

1. `outline` (or `graphs`) cuts the text into `tokens`, and finds how deep each line lies.
2. `phrases` finds what each line says, in the words of a `vocabulary`.
3. `search` finds the lines that fit together in an `assembly`, or in one of the `rule_lists`.
4. `drafts` turns those into nodes with conditions.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple

from mltrees._util.messages import InputError
from mltrees._util.progress import progress
from mltrees._util.text import PLAIN_WORD
from mltrees.data.numbers import number_in
from mltrees.formats import adult, json_model, mermaid
from mltrees.formats.drafts import Finisher
from mltrees.formats.graphs import graph_in
from mltrees.formats.json_model import Model
from mltrees.formats.lines import Line, numbered_lines, quotation
from mltrees.formats.outline import indented, outline
from mltrees.formats.rule_lists import Chooser, tree_of
from mltrees.formats.search import Piece, search
from mltrees.formats.tokens import masked
from mltrees.formats.vocabulary import Convention, Vocabulary
from mltrees.tree.from_nodes import from_nodes
from mltrees.tree.node import Node
from mltrees.tree.tree import Tree

SURROGATE = re.compile("[\ud800-\udfff]")

# Our figures round thresholds and fold nodes away, and our Python and SQL are for machines.
WRITTEN_ONLY = re.compile(
    r'\s*graph \[bb=|\\begin\{forest|(?:"""|-- )A decision tree exported by mltrees'
)
CUT_SHORT = ("truncated branch of depth", 'label="(...)"', "label=<(...)>")

PLAIN = PLAIN_WORD.pattern
OUR_NAMES = re.compile(
    rf"(?<![\w.+-])({PLAIN})\?|\b(?:if|elseif|and) ({PLAIN})(?:[=<>]| in )|class=({PLAIN})"
    r"|(?:\[|, )(rows|mean|sd) (?=[^()]*\]$)"
    r"|^[|\s]*+(?!(?:el)?if |else |not )(\w[\w ]{0,80}?) (?:=|<=|>) [^:=]+: \S+(?: \([\d./]+\))?$"
)

# rpart prints `2) x< 2.45 50 0 setosa (1.0 0.0) *`: a split, three figures with no names, and a
# star at a leaf.
RPART = re.compile(
    r"(?P<number>\s*\d+\) )(?P<split>.+?) \d+ +[\d.e+-]+ +"
    r"(?:(?P<label>.+?) \([\d. e+-]+\)|(?P<mean>[\d.e+-]+))(?P<star> \*)?"
)
TAG = re.compile(r"</\w+>|<([^<>]*?)/?>")
WEKA_SUBSET = re.compile(r"=\((.*?\)(?:\|\(.*?\))*)(?=:|$)")
"""As in SimpleCart's `outlook!=(sunny)|(rainy)`."""


class NoTree(InputError):
    """Nothing in a text looks like a tree."""


class Reading(NamedTuple):
    """A tree that was found, and how it was printed: see `Finisher`."""

    model: Model
    line: int = 1
    assumed: frozenset[Convention] = frozenset()
    thresholds: Sequence[Decimal] = ()
    is_one_hot: bool = False


class Found(NamedTuple):
    """The trees in a text, and the errors in what looked like other trees."""

    trees: list[Reading]
    damage: list[InputError]


@dataclass(frozen=True)
class Reader:
    """Reads trees, with what is known of their table and their algorithm.

    Attributes:
        choose: Picks among the trees that give one list of rules.
    """

    vocabulary: Vocabulary | None = None
    choose: Chooser | None = None

    def read(self, content: str) -> Found:
        """At least one tree, or an InputError."""
        if not (lines := numbered_lines(content)):
            raise NoTree("there is no tree in it; write one with `mltrees build DATA -o FILE`")
        if json_model.recognises(lines):
            return Found([Reading(json_model.read(lines))], [])
        if own := adult.lines_in(lines):
            return Found([Reading(Model(adult.read(own), unknown_goes_right=True))], [])
        if any(WRITTEN_ONLY.match(line.text) for line in lines[:100]):
            raise NoTree("this format is only written; give the tree as text, tree or json")
        for line in lines:
            if any(mark in line.text for mark in CUT_SHORT):
                raise line.error("the tree is cut short here; print it with a larger max_depth")

        lines = lines if self.vocabulary else mermaid.as_text(lines)
        lines = [line._replace(text=_with_names(line.text)) for line in lines]
        vocabulary = self.vocabulary or _own_vocabulary(lines)
        damage = []
        # With no table, a key such as 'leaf' may be a name or a keyword, so both are tried.
        for is_literal in (True, False) if vocabulary.is_open else (False,):
            found = self._find(lines, vocabulary, is_literal)
            if found.trees:
                return found
            damage += found.damage
        if damage:
            raise damage[0]
        raise NoTree(
            f"line {lines[0].number}: {quotation(lines[0].text)} does not begin a tree that can "
            "be read, and none follows"
        )

    def _find(self, lines: Sequence[Line], vocabulary: Vocabulary, is_literal: bool) -> Found:
        with progress("Reading the tree", 3) as advance:
            rows = graph_in(lines) or indented(lines, vocabulary)
            advance(1)
            entries = outline(rows, vocabulary, is_literal)
            advance(1)
            pieces = list(search(entries, vocabulary, is_literal))
            advance(1)
        trees, rule_lists = Found([], []), Found([], [])
        for piece in pieces:
            if isinstance(piece, InputError):
                trees.damage.append(piece)
                continue
            found = trees if piece.assembly else rule_lists
            try:
                found.trees.append(self._finished(piece, vocabulary))
            except InputError as error:
                found.damage.append(error)
        # Beside a tree, what looks like rules is the same tree again, or its predictions.
        sizes = [
            max((r.model.root.size for r in each.trees), default=0) for each in (trees, rule_lists)
        ]
        if trees.trees and sizes[1] > sizes[0]:
            trees.damage.append(InputError(f"line {rule_lists.trees[0].line}: its rules say more"))
        return trees if trees.trees else Found(rule_lists.trees, trees.damage + rule_lists.damage)

    def _finished(self, piece: Piece, vocabulary: Vocabulary) -> Reading:
        finisher = Finisher(vocabulary, piece.assembly.assumed if piece.assembly else set())
        if piece.assembly:
            root = finisher.tree(piece.assembly.root)
        else:
            root = tree_of(list(map(finisher.rule, piece.statements)), self.choose, vocabulary)
        return Reading(
            Model(root, unknown_goes_right=finisher.has_other),
            piece.statements[0].line.number,
            frozenset(finisher.assumed),
            finisher.thresholds,
            finisher.is_one_hot,
        )


def _with_names(text: str) -> str:
    """A line of XML, rpart or Weka's SimpleCart, with its parts marked as others mark them."""
    if re.match(r"\s*</?[^\W\d][^<>]*>", text):
        return TAG.sub(lambda tag: f"{tag[1]} " if tag[1] else "", text)
    if ")" not in text:
        return text
    if not (parts := RPART.fullmatch(text)):
        return WEKA_SUBSET.sub(lambda listed: f"={{{listed[1][:-1].replace(')|(', ',')}}}", text)
    leaf = f": {parts['label'] or parts['mean']}" if parts["star"] else ""
    split = re.sub(r"^([^<>=]+)=(.*,.*)", r"\1={\2}", parts["split"])
    return leaf if split == "root" and leaf else f"{parts['number']}{split}{leaf}"


def _own_vocabulary(lines: Sequence[Line]) -> Vocabulary:
    """With no table, a keyword is a name if it stands where Weka or our own formats put one."""
    found = (OUR_NAMES.finditer(masked(line.text.lstrip("│├└─ "))) for line in lines)
    return Vocabulary(names={name[name.lastindex or 0] for names in found for name in names})


def read_any(content: str) -> Model:
    """The one tree in a text for which there is no table. A part of a tree must not pass for it."""
    (first, *others), damage = Reader().read(content)
    if damage:
        raise damage[0]
    for other in others:
        if _names_in(other.model.root) != _names_in(first.model.root):
            raise InputError(
                f"line {other.line}: this looks like another tree than that on line {first.line}; "
                "leave just one in the file"
            )
    if first.model.schema is None:
        _take_amounts(first.model.root.breadth_first(), content)
    return first.model


def _names_in(root: Node) -> list[str]:
    return [node.name for node in root.breadth_first()]


def _take_amounts(nodes: list[Node], content: str) -> None:
    """Leaves that are all numbers make a regression tree, if any has a fraction or a spread."""
    if "class=" in content or repr(str(nodes[-1].label)) in content:
        return  # They are called classes, or quoted as text.
    numbers = {node: number_in(node.label) for node in nodes if node.is_leaf and node.label}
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
    tree = from_nodes(model.root, model.schema, model.unknown_goes_right)
    tree = replace(tree, class_weights=model.class_weights, threshold_slack=model.threshold_slack)

    schema = tree.schema
    values = (value for attribute in schema.attributes for value in attribute.values or ())
    for word in (schema.target, *schema.classes, *schema.names, *schema.layout, *values):
        if SURROGATE.search(word):
            raise InputError(f"{quotation(word)} holds half of a character; fix its \\u escape")
    return tree
