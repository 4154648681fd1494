"""Slow, recursive pruning, written from the rules alone: the second opinion on the fast kind."""

import math
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from mltrees.tree.splits import conditions_of
from tests.oracles.learner import Row, class_weights, meets, rows_of, unit_of, weigh


@dataclass
class Subtree:
    """`number` is that of the grown node whose test this carries."""

    number: int
    label: str
    counts: dict
    conditions: list
    children: list

    @property
    def weight(self):
        return sum(self.counts.values())

    def as_leaf(self):
        return replace(self, conditions=[], children=[])

    def nodes(self):
        nodes = [self]
        for node in nodes:
            nodes.extend(node.children)
        return nodes


def branch_of(row, conditions):
    value = row.values[conditions[0].attribute]
    return next((i for i, condition in enumerate(conditions) if meets(value, condition)), None)


def share_out(row, guide, parts):
    for part, weight in zip(parts, guide if any(guide) else [1] * len(guide), strict=True):
        if weight:
            part.append(replace(row, weight=row.weight * weight / (sum(guide) or len(guide))))


def estimate(n, e, confidence):
    if n < 1e-6:
        return 0
    if e < 1:
        base = n * (1 - confidence ** (1 / n))
        return e + base + e * (estimate(n, 1, confidence) - 1 - base)
    if e + 0.5 >= n:
        return e + max(n - e, 0)
    z, f = NormalDist().inv_cdf(1 - confidence), (e + 0.5) / n
    root = math.sqrt(f / n - f * f / n + z * z / (4 * n * n))
    return n * (f + z * z / (2 * n) + z * root) / (1 + z * z / n)


def in_rows(data):
    rows = [row for row in rows_of(data) if row.weight]
    unit = unit_of(rows)
    return [Row(row.values, row.label, row.weight / unit) for row in rows], unit


class PlainPruner:
    def __init__(self, tree, data, options, valid):
        self.options, self.schema = options, tree.schema
        (self.rows, self.unit), (self.valid, _) = in_rows(data), in_rows(valid)
        self.tests = tree.splits
        self.root = self.copy(tree.root)
        self.order = []

    def copy(self, node):
        """A subset is listed in full, since raising brings back values that had been sent away."""
        conditions = [] if node.is_leaf else conditions_of(self.schema, self.tests, node.number - 1)
        counts = {label: weight / self.unit for label, weight in node.counts.items()}
        return Subtree(
            node.number, node.label, counts, conditions, [*map(self.copy, node.children)]
        )

    def divide_training(self, node, rows):
        name, parts, missing = node.conditions[0].attribute, [[] for _ in node.children], []
        mode = self.mode(name, rows) if self.options.missing == "mode" else None
        for row in rows:
            filled = replace(row, values={name: mode}) if row.values[name] is None else row
            branch = branch_of(filled, node.conditions)
            (missing if branch is None else parts[branch]).append(row)
        known = [list(part) for part in parts]
        for row in missing:
            own = [class_weights(part)[row.label] for part in known]
            by_class = self.options.missing == "by-class" and any(own)
            share_out(row, own if by_class else [*map(weigh, known)], parts)
        return parts

    def mode(self, name, rows):
        values = self.schema.attributes[self.schema.names.index(name)].values
        seen = sorted({row.values[name] for row in rows} - {None}, key=values and values.index)
        return self.first_best(seen, lambda v: weigh(r for r in rows if r.values[name] == v))

    def first_best(self, choices, score):
        top = max(map(score, choices), default=0)
        return next((c for c in choices if score(c) >= top - self.options.tolerance), None)

    def divide_valid(self, node, rows):
        parts = [[] for _ in node.children]
        for row in rows:
            branch = branch_of(row, node.conditions)
            if branch is None:
                share_out(row, [child.weight for child in node.children], parts)
            else:
                parts[branch].append(row)
        return parts

    def refilled(self, node, rows, parent_label=None):
        counts = class_weights(rows)
        label = self.first_best(self.schema.classes, counts.__getitem__) if rows else parent_label
        parts = self.divide_training(node, rows) if node.children else []
        children = [self.refilled(c, p, label) for c, p in zip(node.children, parts, strict=True)]
        return Subtree(node.number, label, dict(counts), node.conditions, children)

    def right(self, node, valid):
        if not node.children:
            return weigh(row for row in valid if row.label == node.label)
        return sum(map(self.right, node.children, self.divide_valid(node, valid)))

    def errors(self, node):
        if node.children:
            return sum(map(self.errors, node.children))
        wrong = node.weight - max(node.counts.values(), default=0)
        return estimate(node.weight, wrong, self.options.confidence)

    def greedy(self):
        """Score the whole tree with each node in turn as a leaf, at every step."""

        def score(node):
            children, node.children = node.children, []
            right = self.right(self.root, self.valid)
            node.children = children
            return right

        while inner := [node for node in self.root.nodes() if node.children]:
            scores = [score(node) for node in inner]
            if max(scores) < self.right(self.root, self.valid) - 1e-9:
                break
            best = next(n for n, s in zip(inner, scores, strict=True) if s >= max(scores) - 1e-9)
            best.children = []
            self.order.append(best.number)
        return self.root

    def from_the_leaves(self, node, rows, valid):
        if not node.children:
            return node
        parts = self.divide_training(node, rows), self.divide_valid(node, valid)
        node = replace(node, children=[*map(self.from_the_leaves, node.children, *parts)])
        if self.options.prune == "pessimistic":
            cost, slack = self.errors, 0.1 + 1e-6
            heaviest = max(child.weight for child in node.children)
            rivals = [child for child in node.children if child.weight > heaviest - 1e-6][-1:]
        else:
            cost, slack, rivals = lambda tree: -self.right(tree, valid), 1e-9, node.children
        tried = [self.refilled(c, rows, node.label) for c in rivals if self.options.raise_]
        branch = self.first_best(tried, lambda tree: -cost(tree))
        if all(cost(node.as_leaf()) <= cost(other) + slack for other in [node, *tried]):
            return node.as_leaf()
        if branch and cost(branch) <= cost(node) + slack:
            return self.from_the_leaves(branch, rows, valid)
        return node

    def after(self, step):
        """The tree once this step too has been taken."""

        def taken(node, rows):
            if node.number == step.node:
                heirs = [child for child in node.children if child.number == step.raised]
                return self.refilled(heirs[0], rows) if heirs else node.as_leaf()
            parts = self.divide_training(node, rows) if node.children else []
            return replace(node, children=[*map(taken, node.children, parts)])

        self.root = taken(self.root, self.rows)
        return self.root

    def pruned(self):
        if self.options.prune == "greedy":
            return self.greedy()
        return self.from_the_leaves(self.root, self.rows, self.valid)


def awkward_rows(data, seed):
    """Other rows for the same schema: values mixed anew, more missing, a class never seen."""
    random = np.random.default_rng(seed)
    rows = data.take(random.integers(0, len(data), 30))
    cells = np.where(
        random.random(rows.cells.shape) < 0.2, random.permuted(rows.cells, axis=1), rows.cells
    )
    cells[random.random(cells.shape) < random.choice([0, 0.15])] = np.nan
    classes = (*data.schema.classes, "unheard of")
    labels = np.where(random.random(30) < 0.15, random.integers(0, len(classes), 30), rows.labels)
    return replace(rows, schema=replace(data.schema, classes=classes), cells=cells, labels=labels)
