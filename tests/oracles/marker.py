"""Which nodes of a tree are really wrong, by trying every tie-break of the plain learner."""

import itertools

from mltrees.tree.conditions import Above, AtMost, Equals, OneOf
from mltrees.tree.node import Node
from tests.oracles.learner import PlainLearner, class_weights, first, meets, weigh


def division(conditions, rows):
    """How a test groups the rows that it has a branch for, whatever the order of its branches."""
    name = conditions[0].attribute
    groups = [{row.values[name] for row in rows if meets(row.values[name], c)} for c in conditions]
    return name, frozenset(frozenset(group) for group in groups if group)


def errors(rows):
    return weigh(rows) - max(class_weights(rows).values(), default=0)


class PlainMarker(PlainLearner):
    def ties(self, choose):
        """Everything that `choose` could pick."""
        seen = []
        self.pick = lambda tied: seen.extend(tied) or tied[0]
        found = choose()
        self.pick = first
        return seen if found else []

    def right_splits(self, rows, used):
        allowed = [
            a for a in self.schema.attributes if not (self.options.no_reuse and a.name in used)
        ]
        ways = {a: tied for a in allowed if (tied := self.ties(lambda a=a: self.search(rows, a)))}
        for attribute, tied in ways.items():
            options = self.options  # Only the first was charged any penalty.
            if options.cut_penalty if attribute.is_numeric else options.subset_penalty:
                for split in tied:
                    split.gain = tied[0].gain

        # Tied splits of one attribute and one split information win or lose together.
        def kind(split):
            return split.conditions[0].attribute, round(split.information, 9)

        winners = set()
        for found in itertools.product(*({kind(s): s for s in w}.values() for w in ways.values())):
            found = dict(zip(ways, found, strict=True))
            winners.update(map(kind, self.ties(lambda found=found: self.choose(found))))
        return [split for tied in ways.values() for split in tied if kind(split) in winners], ways

    def must_stop(self, rows, depth):
        options = self.options
        return (
            errors(rows) < (self.tolerance if options.c45_rules else 1 - self.tolerance)
            or weigh(rows) < options.min_split - self.tolerance
            or (options.max_depth is not None and depth >= options.max_depth)
        )

    def may_be_leaf(self, rows, depth, used):
        if self.must_stop(rows, depth):
            return True
        splits, _ = self.right_splits(rows, used)
        if all(split.gain <= self.tolerance for split in splits):
            return True
        return self.options.collapse and any(
            sum(map(errors, split.parts)) >= errors(rows) - 0.001
            and all(
                self.may_be_leaf(part, depth + 1, used | {split.conditions[0].attribute})
                for part in split.parts
            )
            for split in splits
        )

    def parts(self, conditions, rows):
        """The rows of each branch; None if some rows have no branch or nothing is known."""
        name = conditions[0].attribute
        cells = [(row.values[name], row) for row in rows]
        counted = [c for c, _ in cells if c is not None or self.options.missing == "value"]
        if not counted or not all(any(meets(cell, c) for c in conditions) for cell in counted):
            return None
        if self.options.missing == "mode":
            (attribute,) = (a for a in self.schema.attributes if a.name == name)
            order = [value for value in attribute.values or sorted(counted) if value in counted]
            mode = self.best(order, lambda v: weigh(r for c, r in cells if c == v), pick=first)
            cells = [(mode if cell is None else cell, row) for cell, row in cells]
        return self.partition(conditions, cells)[2]

    def visit(self, root):
        """Each node with its rows, its depth and the attributes above it."""
        visits = [(root, self.rows, 0, frozenset())]
        for node, rows, depth, used in visits:
            if node.children and rows:
                parts = self.parts([child.condition for child in node.children], rows)
                for child, part in zip(node.children, parts or (), strict=False):
                    visits.append((child, part, depth + 1, used | {node.attribute}))
        return visits

    def is_right(self, node, rows, depth, used):
        if not rows:
            return node.is_leaf
        if node.is_leaf:
            weights = class_weights(rows)
            is_commonest = weights[node.label] >= max(weights.values()) - self.tolerance
            return is_commonest and self.may_be_leaf(rows, depth, used)
        conditions = [child.condition for child in node.children]
        if self.must_stop(rows, depth) or self.parts(conditions, rows) is None:
            return False
        splits, ways = self.right_splits(rows, used)
        own = division(conditions, rows)
        if len(own[1]) > 1:
            return own in [division(split.conditions, rows) for split in splits]
        is_threshold = any(isinstance(condition, AtMost | Above) for condition in conditions)
        is_multiway = self.options.splits == "multiway" and not is_threshold
        if node.attribute in used and (self.options.no_reuse or is_multiway):
            return False
        if is_multiway and any(len(group) > 1 for group in own[1]):
            return False
        gains_nothing = all(split.gain <= self.tolerance for split in splits)
        return not ways or (gains_nothing and self.options.min_gain is None)

    def wrong_nodes(self, root):
        """The wrong nodes, those that were judged at all, and whether one should have collapsed."""
        visits = self.visit(root)
        wrong = {visit[0].number for visit in visits if not self.is_right(*visit)}
        for node, rows, depth, _ in visits:  # Going on past a stop is one slip, however far.
            if self.must_stop(rows, depth):
                wrong -= {child.number for child in node.children if child.children}
        errors_at = {node: errors(rows) for node, rows, _, _ in visits}
        uncollapsed = {
            node.number
            for node, own in errors_at.items()
            if self.options.collapse
            and node.children
            and sum(errors_at.get(leaf, 0) for leaf in node.leaves) >= own - 0.001
        }
        return wrong, {node.number for node in errors_at}, uncollapsed

    def mutate(self, root, random):
        """Change one node at random. The change may well be harmless."""
        node, rows, depth, used = random.choice(self.visit(root))
        change = random.choice(["label", "leaf", "branch", "split", "split", "split", "split"])
        if change == "label":
            random.choice(node.leaves).label = random.choice(self.schema.classes)
        elif change == "leaf":
            node.children = []
        elif change == "branch" and len(node.children) > 1:
            random.choice(node.children).parent = None
        else:
            conditions = self.any_test(random)
            parts = self.parts(conditions, rows)
            if rows and parts is None:
                return
            above = used | {conditions[0].attribute}
            node.children = []
            for condition, part in zip(conditions, parts or [[]] * len(conditions), strict=True):
                child = self.grow(part, depth + 1, above, node.label)
                child.condition, child.parent = condition, node

    def any_test(self, random):
        attribute = random.choice(self.schema.attributes)
        name, missing = attribute.name, [None] * (self.options.missing == "value")
        if attribute.is_numeric:
            threshold = random.choice([row.values[name] or 0.0 for row in self.rows])
            return [
                AtMost(name, threshold),
                Above(name, threshold),
                *(Equals(name, None) for _ in missing),
            ]
        values = [*attribute.values, *missing]
        if (self.options.splits == "binary") == (random.random() < 0.15) or len(values) < 2:
            return [Equals(name, value) for value in values]
        random.shuffle(values)
        size = random.randrange(1, len(values))
        return [OneOf(name, tuple(values[:size])), OneOf(name, tuple(values[size:]))]


def shuffled(root, random):
    """A copy with its branches in any order, and its nodes numbered in any order."""
    nodes = root.breadth_first()
    numbers = random.sample(range(1, 3 * len(nodes) + 1), len(nodes))
    twins = {
        node: Node(number, node.condition, node.label)
        for node, number in zip(nodes, numbers, strict=True)
    }
    for node, twin in twins.items():
        twin.children = [twins[child] for child in random.sample(node.children, len(node.children))]
    return twins[root]


def as_text(root, random):
    """The text format, with its lines in any order."""
    lines = [
        f"{node.number} if "
        + " elseif ".join(f"{child.condition} then node {child.number}" for child in node.children)
        if node.children
        else f"{node.number} class={node.label}"
        for node in root.breadth_first()
    ]
    return "\n".join(random.sample(lines, len(lines))) + "\n"
