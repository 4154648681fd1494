"""A slow, recursive learner, written from the rules alone: the second opinion on the engine."""

import math
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from mltrees.tree.conditions import Above, AtMost, Equals, OneOf
from mltrees.tree.node import Node


@dataclass
class Row:
    values: dict
    label: str
    weight: float


@dataclass
class Candidate:
    conditions: list
    parts: list
    gain: float
    information: float


def rows_of(data):
    def value(attribute, cell):
        if math.isnan(cell):
            return None
        return float(cell) if attribute.is_numeric else attribute.values[int(cell)]

    attributes = data.schema.attributes
    return [
        Row(
            {a.name: value(a, cell) for a, cell in zip(attributes, cells, strict=True)},
            data.schema.classes[label] if data.schema.classes else float(label),
            float(weight),
        )
        for cells, label, weight in zip(data.cells.T, data.labels, data.row_weights, strict=True)
    ]


def weigh(rows):
    return sum(row.weight for row in rows)


def unit_of(rows):
    mean, light = weigh(rows) / len(rows), sum(row.weight < 1 for row in rows)
    return mean if mean < 1 - 1e-9 and light > len(rows) / 2 else 1


def class_weights(rows):
    weights = Counter()
    for row in rows:
        weights[row.label] += row.weight
    return weights


def entropy(weights):
    total = sum(weights)
    return -sum(w / total * math.log2(w / total) for w in weights if w > 0)


def gini(weights):
    total = sum(weights)
    return 1 - sum((w / total) ** 2 for w in weights) if total else 0


def error(weights):
    return 1 - max(weights) / sum(weights) if any(weights) else 0


def mean(rows):
    return sum(row.weight * row.label for row in rows) / weigh(rows)


def variance(rows):
    if len({row.label for row in rows}) < 2:
        return 0
    middle = mean(rows)
    return sum(row.weight * (row.label - middle) ** 2 for row in rows) / weigh(rows)


def chi_square(table):
    """Of a list of each branch's class weights."""
    totals = sum(table, Counter())
    cells = (
        (line[c], line.total() * n / totals.total()) for line in table for c, n in totals.items()
    )
    return sum((seen - expected) ** 2 / expected for seen, expected in cells if expected)


def meets(value, condition):
    if isinstance(condition, AtMost):
        return value is not None and value <= condition.threshold
    if isinstance(condition, Above):
        return value is not None and value > condition.threshold
    return value in condition.values


def halfway(low, high):
    return float((Decimal(repr(low)) + Decimal(repr(high))) / 2)


class PlainLearner:
    """`pick` breaks ties: it gets the tied choices in the documented order."""

    def __init__(self, data, options, pick=None):
        self.schema, self.options, self.pick = data.schema, options, pick or first
        self.tolerance = options.tolerance
        self.rows = rows_of(data)
        self.unit = unit_of(self.rows)
        for row in self.rows:
            row.weight /= self.unit
        pairs = (pair.split("=") for pair in (options.class_weight or "").split(",") if pair)
        self.class_weights = {label: float(weight) for label, weight in pairs}
        self.impurity = {"gini": gini, "error": error}.get(options.criterion, entropy)

    def votes(self, rows):
        return Counter(
            {c: w * self.class_weights.get(c, 1) for c, w in class_weights(rows).items()}
        )

    def size(self, rows):
        """The weight that scores go by."""
        return self.votes(rows).total() if self.class_weights else weigh(rows)

    def mix(self, rows):
        if self.schema.classes:
            return self.impurity(self.votes(rows).values())
        return variance(rows) ** (0.5 if self.options.criterion == "sdr" else 1)

    def tree(self):
        root = self.grow(self.rows, 0, set(), None)
        if self.options.collapse:
            self.collapse(root)
        for number, node in enumerate(root.breadth_first(), 1):
            node.number = number
            node.counts = {label: weight * self.unit for label, weight in node.counts.items()}
            node.rows *= self.unit
        return root

    def best(self, choices, score, pick=None):
        top = max(map(score, choices))
        return (pick or self.pick)([c for c in choices if score(c) >= top - self.tolerance])

    def node(self, rows, label):
        if self.schema.classes:
            return Node(0, label=label, counts=dict(class_weights(rows)))
        node = Node(0, label=str(label))
        node.value, node.rows, node.spread = label, weigh(rows), variance(rows) ** 0.5
        return node

    def grow(self, rows, depth, used, parent_label):
        if not rows:
            return self.node([], parent_label)
        options, weights = self.options, class_weights(rows)
        if self.schema.classes:
            label = self.best(self.schema.classes, self.votes(rows).__getitem__)
            outside = weigh(rows) - max(weights.values())
        else:
            label, outside = mean(rows), len(weights) - 1
        node = self.node(rows, label)
        if (
            outside < (self.tolerance if options.c45_rules else 1 - self.tolerance)
            or weigh(rows) < options.min_split - self.tolerance
            or depth == options.max_depth
        ):
            return node
        allowed = [a for a in self.schema.attributes if not (options.no_reuse and a.name in used)]
        split = self.choose({a: found for a in allowed if (found := self.search(rows, a))})
        if split:
            for condition, part in zip(split.conditions, split.parts, strict=True):
                child = self.grow(part, depth + 1, used | {condition.attribute}, label)
                child.condition, child.parent = condition, node
        return node

    def choose(self, found):
        options, splits = self.options, list(found.values())
        if options.gain_guard:
            ordinary = [
                a
                for a in self.schema.attributes
                if not options.c45_rules
                or a.is_numeric
                or len(a.values) < 0.3 * len(self.rows) - 1e-6
            ] or self.schema.attributes
            gains = [split.gain for a, split in found.items() if a in ordinary]
            splits = [s for s in splits if gains and s.gain >= sum(gains) / len(gains) - 0.001]
        if options.min_gain is not None:
            splits = [s for s in splits if s.gain > options.min_gain + self.tolerance]
        if not splits:
            return None
        if options.criterion == "gain-ratio":
            return self.best(splits, lambda s: s.gain / max(s.information, self.tolerance))
        return self.best(splits, lambda s: s.gain)

    def search(self, rows, attribute):
        """The attribute's best allowed split, or None."""
        options, name = self.options, attribute.name
        seen = {row.values[name] for row in rows}
        if attribute.is_numeric:
            order = sorted(seen - {None})
        else:
            order = [value for value in attribute.values if value in seen]
        cells = [(row.values[name], row) for row in rows]
        if options.missing == "mode" and order:
            mode = self.best(order, lambda v: weigh(r for c, r in cells if c == v), pick=first)
            cells = [(mode if cell is None else cell, row) for cell, row in cells]

        if self.knows_one_class(cells):
            return None

        least = options.min_leaf
        if attribute.is_numeric:
            tests = self.thresholds(name, order, cells)
            if options.c45_rules:
                known = weigh(row for cell, row in cells if cell is not None)
                least = max(least, min(25, 0.1 * known / len(self.schema.classes)))
        else:
            declared = list(attribute.values)
            if options.missing == "value" and any(row.values[name] is None for row in self.rows):
                declared.append(None)
            present = [value for value in declared if value in seen]
            if attribute.is_ordered:
                ends = [declared.index(value) + 1 for value in present[:-1]]
                sides = [(tuple(declared[:end]), tuple(declared[end:])) for end in ends]
                tests = [[OneOf(name, left), OneOf(name, right)] for left, right in sides]
            elif options.splits == "binary":
                tests = self.subsets(name, declared, present, cells)
            else:
                shown = declared if options.empty_branches == "keep" else present
                tests = [[Equals(name, value) for value in shown]]

        splits = [split for test in tests if (split := self.score(test, cells, least))]
        if not splits:
            return None
        is_charged, choices = attribute.is_numeric and options.cut_penalty, len(splits)
        if options.subset_penalty and not (attribute.is_numeric or attribute.is_ordered):
            is_charged, choices = len(present) > 2, 2 ** (len(present) - 1) - 1
        penalty = math.log2(choices) / self.size(rows) if is_charged else 0
        if attribute.is_numeric and options.threshold_by == "ratio":
            split = self.best(splits, lambda s: (s.gain - penalty) / s.information)
        else:
            split = self.best(splits, lambda s: s.gain)
        if is_charged:
            split.gain -= penalty
            if split.gain < self.tolerance:
                return None
        return split

    def knows_one_class(self, cells):
        known = [row for cell, row in cells if cell is not None]
        is_shared = self.options.missing in ("fractional", "by-class") and len(known) < len(cells)
        errors = weigh(known) - max(class_weights(known).values(), default=0)
        return is_shared and self.options.min_gain is None and errors < self.tolerance

    def thresholds(self, name, numbers, cells):
        options = self.options
        missing_branch = options.missing == "value" and any(cell is None for cell, _ in cells)
        if not numbers:
            return []
        thresholds = [halfway(low, high) for low, high in pairwise(numbers)]
        if options.numeric == "median":
            up_to = [weigh(r for c, r in cells if c is not None and c <= n) for n in numbers]
            half = up_to[-1] / 2
            middle = next(i for i, weight in enumerate(up_to) if weight >= half - self.tolerance)
            if middle == len(numbers) - 1:
                thresholds = thresholds[-1:] or numbers
            else:
                thresholds = [
                    thresholds[middle]
                    if up_to[middle] <= half + self.tolerance
                    else numbers[middle]
                ]
        else:
            thresholds += numbers[-1:] * missing_branch
            if options.c45_rules:
                everywhere = {row.values[name] for row in self.rows} - {None}
                thresholds = [
                    max(number for number in everywhere if number <= threshold)
                    for threshold in thresholds
                ]
        return [
            [AtMost(name, c), Above(name, c)] + [Equals(name, None)] * missing_branch
            for c in thresholds
        ]

    def subsets(self, name, declared, present, cells):
        """Every division in two: the prefixes by a class's share or the mean, then the rest."""
        if len(present) < 2:
            return []
        _, parts, _ = self.partition([Equals(name, value) for value in present], cells)
        table = dict(zip(present, map(self.votes, parts), strict=True))
        totals = sum(table.values(), Counter())
        if self.schema.classes:
            commonest = self.best(self.schema.classes, totals.__getitem__, pick=first)
            keys = [line[commonest] / line.total() for line in table.values()]
        else:
            keys = [mean(part) for part in parts]
        order = sorted(present, key=lambda value: round(keys[present.index(value)], 9))
        sides = [order[:size] for size in range(1, len(order))]
        for mask in range(1, 2 ** (len(present) - 1)):
            sides.append([value for bit, value in enumerate(present) if mask >> bit & 1])

        tests = []
        for side in sides:
            one = [value for value in present if (value in side) == (present[0] in side)]
            other = [value for value in present if value not in one]
            weights = [weigh(r for c, r in cells if c in group) for group in (one, other)]
            left = one if weights[0] <= weights[1] + self.tolerance else other
            right = [value for value in declared if value not in left]
            tests.append([OneOf(name, tuple(left)), OneOf(name, tuple(right))])
        return tests

    def partition(self, conditions, cells):
        """Each branch's known rows; its rows for scoring; and its rows for growing on."""
        known = [[row for cell, row in cells if meets(cell, c)] for c in conditions]
        missing = [row for cell, row in cells if not any(meets(cell, c) for c in conditions)]
        parts = [list(part) for part in known]
        for row in missing:
            guide = [weigh(part) for part in known]
            own_class = [class_weights(part)[row.label] for part in known]
            if self.options.missing == "by-class" and any(own_class):
                guide = own_class
            for part, weight in zip(parts, guide, strict=True):
                if weight:
                    part.append(Row(row.values, row.label, row.weight * weight / sum(guide)))
        return known, parts if self.options.missing == "by-class" else known, parts

    def score(self, conditions, cells, least):
        known, scored, parts = self.partition(conditions, cells)
        if sum(weigh(part) >= max(least - self.tolerance, self.tolerance) for part in known) < 2:
            return None
        together = [row for part in scored for row in part]
        total, size = self.size([row for _, row in cells]), self.size(together)
        fall = self.mix(together) - sum(self.size(part) * self.mix(part) for part in scored) / size
        if self.options.criterion == "chi-square":
            fall = chi_square([self.votes(part) for part in scored])
        gain = size / total * fall
        information = entropy([*map(self.size, scored), max(total - size, 0)])
        return Candidate(conditions, parts, gain, information)

    def collapse(self, node):
        def errors(node):
            votes = [w * self.class_weights.get(c, 1) for c, w in node.counts.items()]
            return sum(votes) - max(votes, default=0)

        if sum(map(errors, node.leaves)) >= errors(node) - 0.001:
            node.children = []
        for child in node.children:
            self.collapse(child)


def first(tied):
    return tied[0]
