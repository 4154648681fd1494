"""A tree, its schema and its rows, packed as the page's script reads them. Nodes go by index."""

import base64
import json
import math
import zlib
from collections.abc import Container, Sequence
from typing import Any

import numpy as np

from mltrees._util.arrays import Floats
from mltrees.data.numbers import NO_NUMBER, PATTERNS
from mltrees.data.schema import Attribute, Notation, Schema
from mltrees.draw.labels import LINE_ROOM, Labels
from mltrees.draw.lettering import wrap
from mltrees.draw.outcomes import ClassOutcomes, NumberOutcomes, Outcomes
from mltrees.draw.palette import DEEP, shade, tint
from mltrees.learn.fit import Fit
from mltrees.learn.training import Training
from mltrees.tree.conditions import branch_label
from mltrees.tree.routing import Entries
from mltrees.tree.splits import MISSING_OUTCOME
from mltrees.tree.tree import Tree

SHADE_STEPS = 64


def pack(value: object) -> str:
    """JSON, deflated, in base 64. Besides being small, this can hold no `</script>`.

    >>> json.loads(zlib.decompress(base64.b64decode(pack(["</script>"]))))
    ['</script>']
    """
    text = json.dumps(value, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(zlib.compress(text.encode())).decode()


def with_nulls(numbers: Floats) -> list[float | None]:
    """The numbers with None for NaN and infinity, which JSON lacks."""
    return [number if math.isfinite(number) else None for number in numbers.tolist()]


def attributes_data(schema: Schema, labels: Labels, listed: Container[int]) -> list[dict[str, Any]]:
    """Each attribute's names, and how its cells are read. Only those `listed` have their values."""
    notations = schema.rules.notations if schema.rules else {}

    def reading(attribute: Attribute) -> dict[str, Any]:
        if not attribute.is_numeric or attribute.scale != "number":
            return {}
        own = notations.get(attribute.name, Notation())
        return {"decimal": own.decimal or ".", "unit": own.unit, "isFraction": own.is_fraction}

    return [
        {
            "name": attribute.name,
            "short": labels.names[attribute.name],
            "lines": labels.attribute(attribute.name),
            "isNumeric": attribute.is_numeric,
            "scale": attribute.scale,
            "values": attribute.values if at in listed else None,
            **reading(attribute),
        }
        for at, attribute in enumerate(schema.attributes)
    ]


def reading_data(schema: Schema) -> dict[str, Any]:
    """The reader's own rules, for what is typed into Predict."""
    words = NO_NUMBER.union(schema.rules.missing_words if schema.rules else ())
    return {
        "missingWords": sorted(word.lower() for word in words),
        "numberPatterns": {mark: pattern.pattern for mark, pattern in PATTERNS.items()},
    }


def target_data(outcomes: Outcomes) -> dict[str, Any]:
    """The target's words and colours, as a figure has them."""
    tree = outcomes.tree
    if isinstance(outcomes, NumberOutcomes):
        return {
            "name": tree.schema.target,
            "shades": [shade(share) for share in np.linspace(0, 1, SHADE_STEPS).tolist()],
            "shadeRange": outcomes.shade_range,
            "barRange": outcomes.bar_range,
            "colour": DEEP,
        }
    assert isinstance(outcomes, ClassOutcomes)
    return {
        "name": tree.schema.target,
        "classes": tree.schema.classes,
        "titles": [wrap(title, LINE_ROOM) for title in outcomes.titles],
        "colours": outcomes.colours,
        "fills": list(map(tint, outcomes.colours)),
        "classWeights": tree.class_weights,
    }


def tree_data(tree: Tree, labels: Labels) -> dict[str, Any]:
    """The tree's arrays. A node's `routes` start with the branch that a missing value takes."""
    splits = tree.splits
    outcomes = [len(attribute.values or range(2)) for attribute in tree.schema.attributes]
    tests = zip(splits.attribute.tolist(), splits.origin.tolist(), tree.is_leaf, strict=True)
    branches, edges = [""], [[""]]
    for node in tree.root.breadth_first():
        split = [child.condition for child in node.children if child.condition]
        branches += map(branch_label, split)
        edges += [labels.edge([condition], split) for condition in split]
    return {
        "branches": branches,
        "edges": [None if e == [branch] else e for e, branch in zip(edges, branches, strict=True)],
        "counts": tree.statistics.tolist(),
        "labels": tree.labels.tolist(),
        "attributes": splits.attribute.tolist(),
        "branchCounts": splits.branch_count.tolist(),
        "thresholds": with_nulls(tree.applied_splits.threshold),
        "routes": [
            []
            if is_leaf
            else splits.routes[at + np.r_[MISSING_OUTCOME, : outcomes[tested]]].tolist()
            for tested, at, is_leaf in tests
        ],
    }


MAX_BYTES = 1_500_000
MAX_CELLS = 600_000


def packed_rows(fit: Fit, trees: Sequence[Tree]) -> tuple[int, str]:
    """As many of the first rows as there is room for, and how many that is."""
    data, arrivals = fit.data, [_at_leaves(fit, tree) for tree in trees]
    count = min(len(data), 1 + MAX_CELLS // (len(data.cells) + 1))
    while True:
        table = {
            "columns": [with_nulls(column[:count]) for column in data.cells],
            "labels": data.labels[:count].tolist(),
            "atLeaves": [_plain(found.take(found.rows < count)) for found in arrivals],
        }
        if len(packed := pack(table)) <= MAX_BYTES or count == 1:
            return count, packed
        count = max(1, int(0.9 * count * MAX_BYTES / len(packed)))


def _plain(entries: Entries) -> dict[str, Any]:
    """Rows at nodes, in the order that packs best. The weights are only for showing."""
    rows, nodes, weights = entries.take(np.lexsort((entries.nodes, entries.rows)))
    rounded = [float(f"{weight:.4g}") for weight in weights.tolist()]
    return {"rows": rows.tolist(), "nodes": nodes.tolist(), "weights": rounded}


def _at_leaves(fit: Fit, tree: Tree) -> Entries:
    """Where the rows end, under the missing-value rule for training."""
    training, resting = Training(fit.data, fit.options), []
    entries = training.all_rows()
    while len(entries.rows):
        resting.append(entries.at(tree.is_leaf, renumber=False))
        going_on = entries.at(~tree.is_leaf, renumber=False)
        entries = training.divide(tree.splits, tree.first_child, going_on)
    rows, nodes, weights = Entries.joined(resting)
    return Entries(training.row_numbers[rows], nodes, weights * training.unit)
