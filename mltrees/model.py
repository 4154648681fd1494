"""The tree as its users hold it: a thin front over the rest of the package."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mltrees._util.arrays import TOLERANCE, Floats
from mltrees._util.files import PathLike, write_files
from mltrees._util.messages import InputError, check_keywords, listing, plural
from mltrees.data.dataset import UNSEEN, Dataset, files_of, weighted
from mltrees.data.keywords import Reading
from mltrees.data.loading import Source, load_rows
from mltrees.data.readers.text import read_text
from mltrees.draw.style import Drawing, Style
from mltrees.formats import registry
from mltrees.formats.registry import read_tree, write_tree
from mltrees.learn.criteria import CRITERIA
from mltrees.learn.fit import Building, Fit, Inputs, fit
from mltrees.learn.options import Growing, Options
from mltrees.tree import routing
from mltrees.tree.decisions import Decision
from mltrees.tree.routing import describe_paths
from mltrees.tree.tree import Tree

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from mltrees.teach.explain.explanation import Explanation, Nodes
    from mltrees.tree.node import Node


@dataclass(frozen=True, eq=False, repr=False)
class DecisionTree:
    """A decision tree, as `mltrees.build` and `mltrees.load_tree` give it.

    >>> import mltrees
    >>> tree = mltrees.build("golf", criterion="gini")
    >>> tree
    <DecisionTree: 8 nodes, 5 leaves, depth 2>
    >>> tree.root.attribute, tree.root.counts
    ('outlook', {'Yes': 9.0, 'No': 5.0})

    Attributes:
        flat: The tree as arrays.
        options: How it was grown; None if it was read from a format that does not say.
        fit: Its training rows and the record of its pruning. A loaded or unpickled tree has none.
        sources: The files that it came from, which `save` will not write over.
    """

    flat: Tree
    options: Options | None = None
    fit: Fit | None = None
    sources: tuple[Path, ...] = ()

    def __len__(self) -> int:
        """The number of nodes."""
        return len(self.flat)

    def __str__(self) -> str:
        return self.format().rstrip("\n")

    def __repr__(self) -> str:
        return f"<DecisionTree: {self.summary}>"

    def __reduce__(self) -> tuple[Any, ...]:
        # People share pickles, so the training rows stay behind.
        return type(self), (self.flat, self.options)

    def _repr_svg_(self) -> str:
        """The picture that Jupyter shows."""
        return self.picture().decode()

    @cached_property
    def root(self) -> "Node":
        """The root, as an anytree node. The nodes are a copy: changing them changes no tree."""
        return replace(self.flat).root

    @property
    def classes(self) -> tuple[object, ...]:
        """The classes: text, or whatever values a DataFrame had."""
        return tuple(self.flat.schema.class_values)

    @property
    def depth(self) -> int:
        """The number of tests on the longest path."""
        return self.flat.depth

    @property
    def summary(self) -> str:
        """Its size, in words."""
        leaves = plural(int(self.flat.is_leaf.sum()), "leaf", "leaves")
        return f"{plural(len(self), 'node')}, {leaves}, depth {self.depth:,}"

    @property
    def feature_importances(self) -> "pd.Series[float]":
        """Each attribute's share of the impurity that the splits remove, by the tree's criterion.

        >>> import mltrees
        >>> mltrees.build("golf").feature_importances.round(2).to_dict()
        {'outlook': 0.26, 'temperature': 0.0, 'humidity': 0.37, 'windy': 0.37}
        """
        import pandas as pd

        return pd.Series(self._importances(), name="importance", dtype=float)

    def _importances(self) -> dict[str, float]:
        """The same without pandas, which is slow to import."""
        if not self.flat.statistics.any():
            raise InputError(
                "importances need the nodes' counts, which this tree's format left out"
            )
        tree = self.flat
        scored = tree.target.for_scoring(tree.statistics.T)
        costs = CRITERIA[self._criterion].weighted_impurity(scored, tree.target.weight(scored))
        removed, inner = (costs - tree.sums_over_children(costs)).clip(0), ~tree.is_leaf
        totals = np.bincount(tree.splits.attribute[inner], removed[inner], len(tree.schema.names))
        shares = totals / totals.sum() if totals.sum() > TOLERANCE * costs[0] else totals * 0.0
        return dict(zip(tree.schema.names, shares.tolist(), strict=True))

    def predict(
        self,
        rows: Source,
        *,
        positive: object = None,
        threshold: float | None = None,
        **reading: Unpack[Reading],
    ) -> NDArray[Any]:
        """The class or the number of each row, in order. Columns are matched by name.

        A row with a missing or unseen value goes down every branch, and the leaves vote.
        With a `threshold`, the `positive` class wins just where it has that share of the votes.

        >>> import mltrees
        >>> day = {"outlook": "Rainy", "humidity": "High", "windy": None, "temperature": "Hot"}
        >>> mltrees.build("golf").predict([day]).tolist()
        ['No']
        """
        if decision := Decision.of(self.flat.schema.classes, positive, threshold):
            labels = decision.winners(routing.predict_proba(self.flat, self._cells(rows, reading)))
        elif positive is not None:
            raise InputError("--positive changes no prediction without --threshold")
        else:
            labels = routing.predict(self.flat, self._cells(rows, reading))
        if self.flat.schema.is_regression:
            return labels
        is_text = self.flat.schema.class_type == "text"
        return (np.fromiter(self.classes, object) if is_text else np.array(self.classes))[labels]

    def predict_proba(self, rows: Source, **reading: Unpack[Reading]) -> "pd.DataFrame":
        """Each row's share of votes for each class; a column a class."""
        import pandas as pd

        if self.flat.schema.is_regression:
            raise InputError(
                "a regression tree predicts a number, and has no classes to share votes"
            )
        shares = routing.predict_proba(self.flat, self._cells(rows, reading))
        index = rows.index if isinstance(rows, pd.DataFrame) else None
        return pd.DataFrame(shares, index=index, columns=list(self.classes), copy=False)

    def leaves(self, rows: Source, **reading: Unpack[Reading]) -> "pd.Series[int]":
        """Each row's leaf, by its node number; missing for a row that is shared among several.

        >>> import mltrees
        >>> mltrees.build("golf").leaves("golf").tolist()[:4]
        [8, 8, 3, 6]
        """
        import pandas as pd

        leaves = routing.leaves(self.flat, self._cells(rows, reading))
        numbers = pd.arrays.IntegerArray(leaves + 1, leaves == routing.SHARED)
        return pd.Series(
            numbers, rows.index if isinstance(rows, pd.DataFrame) else None, name="node"
        )

    def score(self, rows: Source, y: Any = None, **reading: Unpack[Reading]) -> float:
        """The accuracy or, for regression, R² on rows that hold their labels or have them in `y`.

        >>> import mltrees
        >>> mltrees.build("iris", max_depth=2).score("iris")
        0.96
        """
        data = load_rows(rows, self.flat.schema, labelled=y is None, **reading)
        data = data if y is None else _with_labels(data, y)
        predictions = routing.predict(self.flat, data.cells)
        return self.flat.target.score(data.labels, predictions, data.row_weights)

    def rules(self) -> "pd.DataFrame":
        """A row for each leaf, by node number: its rule, prediction, support and accuracy or sd."""
        from mltrees.formats.rules import to_frame

        return to_frame(self.flat)

    def plot_importances(self) -> "Figure":
        """`feature_importances` as a matplotlib figure."""
        from mltrees.draw.tree_plots import importance_plot

        return importance_plot(self._importances())

    def plot_partition(
        self,
        rows: "Source | None" = None,
        *,
        x: str | None = None,
        y: str | None = None,
        **reading: Unpack[Reading],
    ) -> "Figure":
        """The tree's regions over two attributes, by default the first two that it tests.

        The dots are these labelled `rows`, or else the training rows if the tree holds them.
        """
        from mltrees.draw.tree_plots import partition_plot

        data = self.fit.data if self.fit else None
        if rows is not None:
            data = load_rows(rows, self.flat.schema, labelled=True, **reading)
        return partition_plot(self.flat, data, x, y)

    def why(self, rows: Source, **reading: Unpack[Reading]) -> list[str]:
        """Each row's path to its leaf, in words.

        >>> import mltrees
        >>> mltrees.build("golf").why("golf")[0]
        'outlook=Rainy and humidity=High: node 8 says No'
        """
        return describe_paths(self.flat, self._cells(rows, reading))

    def explain(
        self,
        node: "Nodes" = None,
        *,
        data: "Source | None" = None,
        valid: "Source | None" = None,
        sample_weight: ArrayLike | None = None,
        **reading: Unpack[Reading],
    ) -> "Explanation":
        """The worked arithmetic at a node, at several, or at "all"; by default, the top levels.

        A loaded or unpickled tree holds no rows, so give it the `data` that it was grown on,
        and its `valid` and `sample_weight` if it had any.

        >>> import mltrees
        >>> print(mltrees.build("tennis").explain(node=1))  # doctest: +ELLIPSIS
        The working for tennis
        ...
        Entropy = -9/14 log2(9/14) - 5/14 log2(5/14) = 0.9403
        ...
        """
        from mltrees.teach.explain.explanation import Explanation

        fitted = self.fit
        if fitted is None or data is not None:
            fitted = _grown_again(self.flat, self.options, data, valid, sample_weight, reading)
        return Explanation(fitted, node, self.sources)

    def format(self, form: str = "text", **drawing: Unpack[Drawing]) -> str:
        """The tree as text, tree, rules, dict, json, adult, mermaid, python, sql, dot or latex."""
        return registry.write_tree(self.flat, form, self._keywords, self._style(drawing))

    def picture(self, kind: str = "svg", **drawing: Unpack[Drawing]) -> bytes:
        """The tree drawn as svg, png or pdf."""
        if kind not in registry.PICTURES:
            raise InputError(f"a picture is one of {listing(registry.PICTURES)}, not {kind!r}")
        return registry.as_bytes(self.flat, kind, self._keywords, self._style(drawing))

    def save(self, *paths: PathLike, form: str | None = None, **drawing: Unpack[Drawing]) -> None:
        """Write the tree to each file, in the format that its extension names.

        `.json` is the saved model. `form` decides for `.txt` and for extensions that name none.
        """
        formats = {Path(path): registry.format_of(Path(path), form) for path in paths}
        style = self._style(drawing)
        contents = {
            path: registry.as_bytes(self.flat, kind, self._keywords, style)
            for path, kind in formats.items()
        }
        write_files(contents, self.sources)

    @property
    def _criterion(self) -> str:
        return (self.options or Options.for_target(self.flat.schema.is_regression, {})).criterion

    @property
    def _keywords(self) -> dict[str, Any] | None:
        return self.options.keywords() if self.options else None

    def _cells(self, rows: Source, reading: Reading) -> Floats:
        return load_rows(rows, self.flat.schema, **reading).cells

    def _style(self, drawing: Drawing) -> Style:
        check_keywords(drawing, Drawing.__annotations__, "drawing")
        settings: dict[str, Any] = dict(drawing)
        rows = self.fit.data if self.fit else None
        if (row := settings.pop("highlight", None)) is not None:
            from mltrees.draw.highlight import nodes_visited

            settings["highlight"] = nodes_visited(self.flat, row, rows)
        return Style(**settings, criterion=self._criterion, rows=rows)


def build(
    data: Source,
    y: Any = None,
    *,
    valid: "Source | None" = None,
    sample_weight: ArrayLike | None = None,
    **keywords: Unpack[Building],
) -> DecisionTree:
    """Grow a decision tree, and prune it if asked.

    Args:
        data: A Dataset, or whatever `load` takes: a bundled set's name, a path or a DataFrame.
        y: The rows' labels, in order, if `data` is a table in memory that lacks them.
        valid: Validation rows for `prune="greedy"` or `"bottom-up"`.
        sample_weight: How much each row counts.
        keywords: The command line's reading and growing options, such as `target="play"`,
            `criterion="gain-ratio"` or `max_depth=3`. `--raise` is spelled `raise_`.

    >>> print(build("iris", preset="cart", max_depth=1).root.children[0].counts)
    {'Iris-setosa': 50.0}
    """
    if y is not None:
        if keywords.get("target") is not None:
            raise InputError("y and target= both give the target; choose one")
        from mltrees.data.readers.memory import with_labels

        data, keywords["target"] = with_labels(data, y), -1
    inputs = Inputs.read(data, keywords)
    table = inputs.data if sample_weight is None else weighted(inputs.data, sample_weight)
    rows = inputs.pruning_rows(valid)
    fitted = fit(table, inputs.options, rows)
    return DecisionTree(fitted.tree, inputs.options, fitted, files_of(table, rows))


def load_tree(path: PathLike) -> DecisionTree:
    """Read a saved or hand-written tree. Its format is told from its content, and is never run."""
    tree, keywords = read_tree(read_text(path), str(path))
    if keywords is None:
        return DecisionTree(tree, sources=(Path(path),))
    try:
        known = {key: keywords[key] for key in keywords if key in Growing.__annotations__}
        return DecisionTree(tree, Options.of(**known), sources=(Path(path),))
    except InputError as error:
        raise InputError(f"{path}, in its options: {error}") from None


def _with_labels(data: Dataset, y: Any) -> Dataset:
    """The rows with these labels, which are read as a table's would be."""
    from mltrees.data.readers.memory import column_of_labels

    target = data.schema.target
    column = column_of_labels(y, len(data)).to_frame(target)
    if column[target].isna().any():
        raise InputError("y has missing values; leave out the rows that have no label")
    labels = load_rows(column, replace(data.schema, attributes=(), layout=(target,)), labelled=True)
    return replace(data, labels=labels.labels)


def _grown_again(
    tree: Tree,
    options: Options | None,
    data: "Source | None",
    valid: "Source | None",
    sample_weight: ArrayLike | None,
    reading: Reading,
) -> Fit:
    """A saved tree holds no rows. This is the fit of its user's, if it ends in just that tree."""
    if options is None:
        raise InputError(
            "this tree's format does not say how it was grown; explain the tree that "
            "mltrees.build gives, or ask mltrees.check whether this one is right"
        )
    if data is None:
        raise InputError("a loaded tree holds no rows; give those it was grown on, as data=")
    rows = load_rows(data, tree.schema, labelled=True, inherited=reading)
    checks = (
        None if valid is None else load_rows(valid, tree.schema, labelled=True, inherited=reading)
    )
    if rows.schema == tree.schema and not _has_unseen_values(rows):
        again = build(rows, valid=checks, sample_weight=sample_weight, **options.keywords())
        is_same = again.format() == write_tree(tree)
        if again.fit and is_same and np.allclose(again.flat.statistics, tree.statistics, atol=0):
            return again.fit
    raise InputError(
        "these rows do not give this tree; give the data that it was grown on, "
        "with its valid= and sample_weight= if it had any"
    )


def _has_unseen_values(rows: Dataset) -> bool:
    is_categorical = [not attribute.is_numeric for attribute in rows.schema.attributes]
    return bool((rows.cells[is_categorical] == UNSEEN).any())
