"""Prints a tree as some student's program might, with each habit drawn at random."""

import json
from functools import partial
from pprint import pformat

from mltrees.tree.conditions import AtMost, Equals, OneOf

BEFORE = [
    "",
    "Decision tree:\n",
    "Name: Student 17\nloading data...\n\n",
    "=== ID3 ===\nRoot entropy = 0.94\n",
]
AFTER = [
    "",
    "\nAccuracy: 0.93\n",
    "\nTest results:\n  1: actual {0}, predicted {0}\n",
    "\nPrediction: {0}\n",
]


def printed(root, random):
    """`root` has conditions of one value or thresholds, or two sets of values at each node."""
    nodes = [node for node in root.breadth_first() if node.children]
    layouts = [branch_a_line, attribute_a_line, nested, rule_list, code]
    if all(len(node.children) == 2 for node in nodes) and not any(
        isinstance(node.children[0].condition, Equals) for node in nodes
    ):
        layouts += [questions, records]
    text = random.choice(layouts)(root, Habits(random))
    return f"{random.choice(BEFORE)}{text}\n{random.choice(AFTER).format(root.leaves[0].label)}"


class Habits:
    def __init__(self, random):
        self.pick = pick = random.choice
        self.step = pick(["  ", "    ", "\t", "|   ", "| ", "│   ", "-- "])
        self.equals = pick(["=", " = ", " == ", " is "])
        self.arrow = pick([": ", " -> ", " => ", " : ", " → "])
        self.quote = pick(["{}", "{}", "'{}'", '"{}"'])
        self.case = pick([str, str, str.lower, str.upper])
        self.leaf = pick(
            ["{}", "class={}", "Leaf: {}", "predict {}", "['{}']", "[{} 3]", "{} (4.0/1.0)"]
        )
        self.score = pick(["", "", " (gain 0.25)", " [entropy=0.97, samples=5]", " [3 2]"])
        self.leaf_below = pick([True, False])

    def word(self, text):
        return self.quote.format(self.case(text))

    def branch(self, condition):
        if isinstance(condition, Equals):
            return self.word(condition.value)
        if isinstance(condition, OneOf):
            return "in {" + ", ".join(map(self.word, condition.values)) + "}"
        return f"{condition.sign} {condition.spelled}"

    def test(self, condition):
        sign = self.equals if isinstance(condition, Equals) else " "
        return f"{self.case(condition.attribute)}{sign}{self.branch(condition)}"

    def line(self, depth, text, node):
        """A branch, with its leaf if it has one."""
        start = self.step * depth + text
        if node.children:
            return start + self.score
        between = "\n" + self.step * (depth + 1) if self.leaf_below else self.arrow
        return start + between + self.leaf.format(node.label)


def branch_a_line(root, habits):
    below = [(node, depth) for node, depth in root.depth_first() if depth]
    return "\n".join(habits.line(depth - 1, habits.test(n.condition), n) for n, depth in below)


def attribute_a_line(root, habits):
    heading, lines = habits.pick(["{}", "{}?", "[{}]", "Split on {}", "Attribute: {}"]), []
    for node, depth in root.depth_first():
        if depth:
            spell = habits.test if isinstance(node.condition, OneOf) else habits.branch
            lines.append(habits.line(2 * depth - 1, spell(node.condition), node))
        if node.children:
            lines.append(habits.step * 2 * depth + heading.format(node.attribute))
    return "\n".join(lines)


def nested(root, habits):
    def key(condition):
        if isinstance(condition, Equals):
            return condition.value
        return (
            str(condition) if isinstance(condition, OneOf) else condition.sign + condition.spelled
        )

    wrap = habits.pick([str, lambda label: [label], lambda label: {"label": label}])

    def plain(node):
        branches = {key(child.condition): plain(child) for child in node.children}
        return {node.attribute: branches} if branches else wrap(node.label)

    return habits.pick([repr, pformat, lambda tree: json.dumps(tree, indent=2)])(plain(root))


def rule_list(root, habits):
    form, joint = habits.pick(
        [
            ("IF {1} THEN {2}", " AND "),
            ("Rule {0}: {1} => {2}", " & "),
            ("{0}. if {1} then class={2}", " and "),
        ]
    )
    return "\n".join(
        form.format(number, joint.join(map(habits.test, leaf.conditions)), leaf.label)
        for number, leaf in enumerate(root.leaves, 1)
    )


def code(root, habits):
    opening, closing, more, leaf = habits.pick(
        [("{} {}:", None, "elif", 'return "{}"'), ("{} ({}) {{", "}", "else if", 'return "{}";')]
    )

    def lines(node, margin):
        if not node.children:
            yield margin + leaf.format(node.label)
        for place, child in enumerate(node.children):
            test = habits.test(child.condition)
            yield margin + opening.format(more if place else "if", test)
            yield from lines(child, margin + "    ")
            yield from [margin + closing] if closing else []

    return "\n".join(["def classify(row):", *lines(root, "    ")])


def questions(root, habits):
    sides = habits.pick([("yes", "no"), ("--> True", "--> False"), ("left", "right"), ("T", "F")])
    asked, inset = habits.pick(["{}?", "Is {}?", "Node: {}", "[{}]"]), habits.pick([0, 1])

    def lines(node, depth):
        yield "  " * depth + asked.format(habits.test(node.children[0].condition))
        for side, child in zip(sides, node.children, strict=True):
            margin = "  " * (depth + inset)
            if child.children:
                yield f"{margin}{side}:"
                yield from lines(child, depth + inset + 1)
            else:
                yield f"{margin}{side}: {habits.leaf.format(child.label)}"

    return "\n".join(lines(root, 0))


def records(root, habits):
    def plain(node):
        if not node.children:
            return {"label": node.label, "samples": 3}
        test, (left, right) = node.children[0].condition, map(plain, node.children)
        if isinstance(test, AtMost):
            return {
                "feature": test.attribute,
                "threshold": test.threshold,
                "left": left,
                "right": right,
            }
        return {"question": str(test), "true": left, "false": right}

    return habits.pick([repr, partial(pformat, width=500), json.dumps])(plain(root))
