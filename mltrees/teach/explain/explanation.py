"""An explanation: which nodes it covers, and its formats."""

import json
from collections.abc import Iterable, Iterator
from numbers import Integral
from pathlib import Path
from typing import Any, Literal, TypeAlias

from mltrees._util.files import PathLike, write_files
from mltrees._util.formulas import amount
from mltrees._util.messages import InputError, plural
from mltrees._util.progress import tracked
from mltrees._util.text import spell_word
from mltrees.data.dataset import files_of
from mltrees.formats.registry import DOCUMENT_EXTENSIONS, format_of
from mltrees.learn.fit import Fit
from mltrees.learn.options import as_arguments
from mltrees.teach.document import Typeset
from mltrees.teach.document.blocks import Block, Paragraph, Picture, Section
from mltrees.teach.explain.facts import plain
from mltrees.teach.explain.node_wording import MAX_COMPARED, node_section
from mltrees.teach.explain.pruning_wording import pruning_section
from mltrees.teach.explain.terms import Terms, series
from mltrees.teach.explain.tree_facts import TreeFacts

Nodes: TypeAlias = int | Iterable[int] | Literal["all"] | None

# A tree within both of these limits is small, and is explained in full.
MAX_NODES = 40
MAX_SPLITS = 60

# What is shown of a large one.
TOP_NODES = 12
WORKED_AT_THE_ROOT = 6
WORKED_BELOW = 1
FIRST_STEPS = 12

ROUNDING = "Figures are rounded only to print, so a last digit may differ from yours."


class Explanation(Typeset):
    """The worked arithmetic of a tree. It prints as text, and Jupyter shows it typeset.

    >>> import mltrees
    >>> (root,) = mltrees.build("tennis").explain(node=1).nodes
    >>> round(root.working.mix.impurity, 4), root.working.best
    (0.9403, ('Outlook',))

    Attributes:
        nodes: The facts of each node that is explained.
        steps: The steps of pruning that are listed.
    """

    def __init__(self, fit: Fit, node: Nodes = None, sources: tuple[Path, ...] = ()) -> None:
        self._fit = fit
        self._sources = sources + files_of(fit.data, fit.valid)
        is_all = isinstance(node, str) and node == "all"
        self._is_overview = node is None or is_all
        self._is_brief = node is None and not _is_small(fit)
        if node is None or is_all:
            numbers = list(range(1, (_top_levels(fit) if self._is_brief else len(fit.tree)) + 1))
        else:
            numbers = _checked(node, len(fit.tree))

        tree_facts = TreeFacts(fit)
        self._terms = Terms(tree_facts.training)
        self.nodes = tree_facts.nodes(numbers, MAX_COMPARED if self._is_brief else None)
        steps = range(len(fit.pruning.steps) if self._is_overview else 0)
        self.steps = [
            tree_facts.history.step(at)
            for at in (steps[:FIRST_STEPS] if len(steps) > MAX_NODES and not is_all else steps)
        ]
        self._pruning = tree_facts.pruning()

    def format(self, form: str = "text") -> str:
        """The explanation as text, markdown, latex, html or json."""
        if form == "json":
            return json.dumps(self.to_dict(), indent=2, ensure_ascii=False, allow_nan=False) + "\n"
        return super().format(form)

    def save(self, *paths: PathLike, form: str | None = None) -> None:
        """Write it to each file, in the format that its extension names, or else in `form`."""
        formats = {path: format_of(path, form, DOCUMENT_EXTENSIONS) for path in map(Path, paths)}
        write_files({path: self.format(kind) for path, kind in formats.items()}, self._sources)

    def to_dict(self) -> dict[str, Any]:
        """The facts as plain data. Counts are in the order of `classes`."""
        schema = self._fit.data.schema
        return {
            "options": self._fit.options.keywords(),
            "criterion": self._fit.options.criterion,
            "attributes": schema.names,
            "classes": list(schema.classes),
            "node_count": len(self._fit.tree),
            "nodes": plain(self.nodes),
            "pruning": self._pruning and plain(self._pruning) | {"steps": plain(self.steps)},
        }

    def document(self) -> Section:
        """Its wording, in no format."""
        name = spell_word(Path(self._fit.data.origin.name).name)
        opening: list[Block] = [self._setting()]
        if self._is_overview and _is_small(self._fit):
            opening.append(Picture(self._fit.tree))
        return Section(f"The working for {name}", [*opening, *self.sections()])

    def sections(self) -> Iterator[Block]:
        """A section for each node, and what follows them."""
        for node in tracked("Wording", self.nodes):
            most_worked = WORKED_BELOW if node.depth else WORKED_AT_THE_ROOT
            yield node_section(self._terms, node, most_worked if self._is_brief else None)
        if self._pruning and self._is_overview:
            yield pruning_section(self._terms, self._pruning, self.steps)
        if self._is_brief:
            text = (
                f"This covers {len(self.nodes):,} of {plural(len(self._fit.tree), 'node')}, "
                "and may work out only their best attributes. For any node in full, give "
                "--node N (in Python, node=N); for everything, --all (node='all')."
            )
            yield Section("To see more", [Paragraph(text)])

    def _setting(self) -> Paragraph:
        data, options = self._fit.data, self._fit.options
        flags = " ".join(_spelled(name, value) for name, value in options.keywords().items())
        text = (
            f"The tree predicts {spell_word(data.schema.target)}, and has "
            f"{plural(len(self._fit.tree), 'node')}. It was grown on {plural(len(data), 'row')}"
            f"{f' with {flags}' if flags else ''}."
        )
        if self._fit.valid is not None or self._terms.missing.drops_rows:
            text += " Row numbers count those rows alone."
        if weights := self._terms.training.class_weights:
            times = [
                f"{spell_word(c)} by {amount(w)}"
                for c, w in zip(data.schema.classes, weights, strict=True)
            ]
            text += f" Scores and votes multiply the rows of {series(times)}."
        return Paragraph(f"{text} {ROUNDING}")


def _spelled(name: str, value: object) -> str:
    """An option as it is given on the command line, to be kept on one line."""
    return "\N{NO-BREAK SPACE}".join(as_arguments(name, value))


def _is_small(fit: Fit) -> bool:
    splits = int((~fit.tree.is_leaf).sum() or 1) * len(fit.data.schema.attributes)
    return len(fit.tree) <= MAX_NODES and splits <= MAX_SPLITS


def _top_levels(fit: Fit) -> int:
    """How many nodes are in the whole levels that an overview has room for."""
    return max(int(level.stop) for level in fit.tree.levels if level.stop <= TOP_NODES)


def _checked(node: Any, count: int) -> list[int]:
    numbers = list(node) if isinstance(node, Iterable) and not isinstance(node, str) else [node]
    for number in numbers:
        if not isinstance(number, Integral) or not 1 <= int(number) <= count:
            raise InputError(
                f"there is no node {number!r}: the tree has {plural(count, 'node')}, numbered from "
                "1 as `build` prints them with the same options"
            )
    return list(dict.fromkeys(map(int, numbers)))
