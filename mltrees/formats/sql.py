"""The `sql` format: the rules as one query in standard SQL, over a table called `data`."""

from mltrees.data.schema import CLASS_TYPES
from mltrees.formats.rules import paths_to_leaves
from mltrees.tree.conditions import Between, Equals, Merged, OneOf
from mltrees.tree.node import Node
from mltrees.tree.tree import Tree

# The columns are named through the table, since SQLite takes a bare "name" that it cannot find
# for a string.
QUERY = """\
-- A decision tree exported by mltrees. A missing value must be NULL.
-- Where a missing or unseen value has no branch, {otherwise}.
SELECT data.*,
  CASE
{cases}  END AS predicted
FROM data;
"""


def write(tree: Tree) -> str:
    cases = []
    for leaf, path in paths_to_leaves(tree, last_is_else=tree.unknown_goes_right):
        premise = " AND ".join(_test(condition, tree.threshold_slack) for condition in path)
        label = _label(leaf, tree)
        cases.append(f"    WHEN {premise or '1 = 1'} THEN {label}  -- node {leaf.number}\n")
    otherwise = "it takes the last" if tree.unknown_goes_right else "the prediction is NULL"
    return QUERY.format(otherwise=otherwise, cases="".join(cases))


def _test(condition: Merged, slack: float) -> str:
    column = "data." + _quoted(condition.attribute, '"')
    if isinstance(condition, Equals | OneOf):
        return _membership(column, condition.values)
    if isinstance(condition, Between):
        return " AND ".join(_test(side, slack) for side in condition.sides)
    if condition.scale != "number":
        return f"{column} {condition.sign} {_quoted(condition.spelled)}"
    return f"{column} {condition.sign} {condition.spelled}" + f" + {slack}" * bool(slack)


def _membership(column: str, values: tuple[str | None, ...]) -> str:
    words = [_quoted(value) for value in values if value is not None]
    if not words:
        return f"{column} IS NULL" if values else "1 = 0"
    test = f"{column} = {words[0]}" if len(words) == 1 else f"{column} IN ({', '.join(words)})"
    return f"({test} OR {column} IS NULL)" if None in values else test


def _label(leaf: Node, tree: Tree) -> str:
    if leaf.value is not None:
        return repr(leaf.value)
    label = str(leaf.label)
    if tree.schema.class_type in ("integer", "floating"):
        return repr(CLASS_TYPES[tree.schema.class_type](label))
    return _quoted(label)


def _quoted(text: str, mark: str = "'") -> str:
    return mark + text.replace(mark, mark * 2) + mark
