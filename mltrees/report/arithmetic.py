"""The working of `explain`, for as many of a tree's heaviest nodes as there is room and time."""

from typing import Any

import numpy as np

from mltrees._util.arrays import Ints
from mltrees._util.progress import tracked
from mltrees.learn.fit import Fit
from mltrees.report.packing import pack
from mltrees.report.privacy import FEWEST_ROWS_SEARCHED
from mltrees.teach.document.as_html import fragment
from mltrees.teach.document.blocks import Section
from mltrees.teach.explain.facts import NodeFacts
from mltrees.teach.explain.node_wording import node_section
from mltrees.teach.explain.split_wording import candidate_section
from mltrees.teach.explain.terms import Terms
from mltrees.teach.explain.tree_facts import TreeFacts

MAX_NODES = 1_200
MAX_SEARCHES = 12_000
"""Attributes times nodes. These, and not a clock, bound the time, so that a page can be remade."""

NODES_A_PACK = 16
"""The page unpacks only what a click needs."""

WORKED_IN_THE_FIRST_PACK, WORKED_LATER = 20, 3
"""How many of a node's best attributes are worked out, where not every node has room."""


def arithmetic_data(fit: Fit, room: int, share: float, private: bool) -> list[dict[str, Any]]:
    """Packs of HTML, each with the nodes that it covers, within so many bytes and part of the time.

    Every attribute's table at a node would give away a row that is alone in its class there. So a
    `private` page works out only the winner, and nothing where a search had few rows.
    """
    numbers = (_heaviest(fit, share * MAX_SEARCHES) + 1).tolist()
    first = 1 if private else WORKED_IN_THE_FIRST_PACK
    later = min(first, WORKED_LATER) if len(numbers) < len(fit.tree) else first
    tree_facts = TreeFacts(fit, show_rows=False)  # The page has its own table of rows.
    terms = Terms(tree_facts.training)
    most_tried = [first] * NODES_A_PACK + [later] * len(numbers[NODES_A_PACK:])
    facts = [
        node
        for node in tree_facts.nodes(numbers, most_tried=most_tried)
        if not (private and node.working.candidates)
        or node.working.row_count >= FEWEST_ROWS_SEARCHED
    ]
    packs = []
    for start in tracked("Writing", range(0, len(facts), NODES_A_PACK)):
        some = facts[start : start + NODES_A_PACK]
        worked = later if start else first
        html = pack([_html(terms, node, worked) for node in some])
        if (room := room - len(html)) < 0:
            break
        is_whole = worked >= len(fit.data.schema.attributes)
        packs.append({"nodes": [node.number - 1 for node in some], "html": html, "whole": is_whole})
    return packs


def _html(terms: Terms, node: NodeFacts, worked: int) -> str:
    """The winner's working and the outcome first, since the panel is small; then its rivals'."""
    working = node.working
    shown = [candidate for candidate in working.candidates if candidate.split]
    rivals = [candidate for candidate in shown if candidate.attribute not in working.best[:1]]
    rivals.sort(key=lambda rival: (rival.score is None, -(rival.score or 0)))
    folded = [candidate_section(terms, rival, working.mix, True) for rival in rivals[: worked - 1]]
    ending = [Section("The other attributes", folded)] if folded else []
    return fragment([*node_section(terms, node, len(working.best[:1])).blocks, *ending], level=4)


def _heaviest(fit: Fit, searches: float) -> Ints:
    """The root, and as many more nodes as take so many searches. A pure node counts as one."""
    order = np.argsort(-fit.tree.weights.round(6), kind="stable")
    is_mixed = fit.tree.target.errors(fit.tree.statistics[order].T) > 0
    costs = np.where(is_mixed, len(fit.data.schema.attributes), 1)
    return order[: np.clip(costs.cumsum().searchsorted(searches, "right"), 1, MAX_NODES)]
