"""The `python` format: a module with a `predict` function, which needs nothing installed.

The tree is written as tables and not as nested `if`s, which Python allows only 100 deep.
"""

from datetime import timedelta

from mltrees._util.arrays import TOLERANCE
from mltrees.data.dates import EPOCH
from mltrees.tree.conditions import AtMost, Equals, OneOf
from mltrees.tree.node import Node
from mltrees.tree.tree import Tree

MODULE = '''\
"""A decision tree exported by mltrees. Call predict(row)."""
{imports}
# node: (attribute, threshold, the child for each outcome, each child's share of any other row)
TESTS = {{{tests}
}}

{predicting}

def leaves_reached(row):
    """Each leaf's part of a row. A missing value, or one with no branch, goes down every branch."""
    reached, waiting = {{}}, [(1, 1.0)]
    while waiting:
        node, weight = waiting.pop()
        if node not in TESTS:
            reached[node] = weight
            continue
        attribute, threshold, children, shares = TESTS[node]
        child = children.get(outcome(row[attribute], threshold, children))
        if child:
            waiting.append((child, weight))
        else:
            waiting += [(child, weight * share) for child, share in shares.items()]
    return reached


def outcome(value, threshold, children):
    """The value as text, or its side of the threshold, or None for a missing value."""
    text = "" if value is None else str(value)
    if threshold is None and value is not None and text in children:
        return text
    if text in ("", "?", "nan", "<NA>", "NaT"):
        return None
    if threshold is None:
        return text.removesuffix(".0")  # Tables often turn the category 2 into 2.0.
    return "<=" if {at_most} else ">"
{helpers}'''

PREDICTING_CLASSES = '''\
CLASSES = {classes!r}

# node: (class, the share of each class among its training rows)
LEAVES = {{{leaves}
}}


def predict(row):
    """The class of one row, given as a mapping from attribute names to values."""
    votes = dict.fromkeys(CLASSES, 0.0)
    for node, weight in leaves_reached(row).items():
        if weight == 1:
            return LEAVES[node][0]
        for name, share in LEAVES[node][1].items():
            votes[name] += weight * share
    return next(name for name in CLASSES if votes[name] >= max(votes.values()) - {tolerance})
'''

PREDICTING_NUMBERS = '''\
# node: the mean of its training rows
LEAVES = {{{leaves}
}}


def predict(row):
    """The number for one row, given as a mapping from attribute names to values."""
    return sum(weight * LEAVES[node] for node, weight in leaves_reached(row).items())
'''

DATE_HELPERS = '''

def like(threshold, value):
    """A number, date or time as the threshold's type. Give dates as objects or as ISO text."""
    if isinstance(threshold, float):
        return float(value){slack}
    if isinstance(threshold, datetime.timedelta):
        if isinstance(value, datetime.timedelta):
            return value
        clock = datetime.time.fromisoformat(str(value))
        return datetime.datetime.combine(datetime.date.min, clock) - datetime.datetime.min
    moment = datetime.datetime.fromisoformat(str(value))
    if moment.tzinfo:
        moment = moment.astimezone(datetime.timezone.utc).replace(tzinfo=None)
    return moment if isinstance(threshold, datetime.datetime) else moment.date()
'''


def write(tree: Tree) -> str:
    classes, shares = tree.schema.classes, tree.shares.tolist()
    tests, leaves = [], []
    for node in tree.root.breadth_first():
        if node.is_leaf:
            votes = zip(classes, tree.votes[node.number - 1].tolist(), strict=False)
            leaf = node.label, {name: vote for name, vote in votes if vote}
            leaves.append(f"\n    {node.number}: {leaf if classes else node.value!r},")
            continue
        numbers = [child.number for child in node.children]
        sharing = {number: shares[number - 1] for number in numbers if shares[number - 1]}
        test = *_test(node), {numbers[-1]: 1.0} if tree.unknown_goes_right else sharing
        tests.append(f"\n    {node.number}: {test!r},")
    has_dates = tree.schema.has_dates
    predicting = PREDICTING_CLASSES if classes else PREDICTING_NUMBERS
    slack = f" - {tree.threshold_slack}" * bool(tree.threshold_slack)
    return MODULE.format(
        imports="\nimport datetime\n" if has_dates else "",
        tests="".join(tests),
        predicting=predicting.format(classes=classes, leaves="".join(leaves), tolerance=TOLERANCE),
        at_most=f"{'like(threshold, value)' if has_dates else f'float(value){slack}'} <= threshold",
        helpers=DATE_HELPERS.format(slack=slack) if has_dates else "",
    )


def _threshold(side: AtMost) -> object:
    if side.scale == "number":
        return side.threshold
    # A timedelta is too coarse for the float just below a bound.
    elapsed = timedelta(seconds=side.bound) - timedelta.resolution * side.is_strict
    if side.scale == "time":
        return elapsed
    return EPOCH + elapsed if side.scale == "datetime" else (EPOCH + elapsed).date()


def _test(node: Node) -> tuple[str | None, object, dict[str | None, int]]:
    threshold: object = None
    children: dict[str | None, int] = {}
    for child in node.children:
        match child.condition:
            case Equals() | OneOf():
                children |= dict.fromkeys(child.condition.values, child.number)
            case AtMost():
                threshold, children["<="] = _threshold(child.condition), child.number
            case _:
                children[">"] = child.number
    return node.attribute, threshold, children
