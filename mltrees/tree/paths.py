"""Why each row got its class."""

from mltrees._util.arrays import Floats
from mltrees._util.text import spell_word
from mltrees.tree.routing import arrivals
from mltrees.tree.tree import Tree

MAX_LEAVES = 5


def describe_paths(tree: Tree, cells: Floats) -> list[str]:
    """For each row, the conditions on its way to its leaf; for a shared row, its main leaves."""
    reached: list[list[tuple[float, int]]] = [[] for _ in range(cells.shape[1])]
    for entries in arrivals(tree, cells):
        for row, leaf, weight in zip(*(column.tolist() for column in entries), strict=True):
            reached[row].append((-weight, leaf))
    for leaves in reached:
        leaves.sort()

    nodes = tree.root.breadth_first()
    paths = {}
    for leaf in {leaf for leaves in reached for _, leaf in leaves[:MAX_LEAVES]}:
        way = " and ".join(map(str, nodes[leaf].conditions)) or "always"
        paths[leaf] = f"{way}: node {leaf + 1} says {spell_word(nodes[leaf].label)}"

    def describe(leaves: list[tuple[float, int]]) -> str:
        if len(leaves) == 1:
            return paths[leaves[0][1]]
        main = [f"{-weight:.0%} {paths[leaf]}" for weight, leaf in leaves[:MAX_LEAVES]]
        others = len(leaves) - len(main)
        return "; ".join([*main, f"and {others:,} lighter"] if others else main)

    return [describe(leaves) for leaves in reached]
