"""The words of a question sheet and of its solution."""

from mltrees.learn.fit import Fit
from mltrees.teach.exercise.finding import Problem
from mltrees.teach.explain.document import Block, Paragraph, Picture, Section, Steps, Table
from mltrees.teach.explain.explanation import ROUNDING, Explanation
from mltrees.teach.explain.formulas import figure
from mltrees.teach.explain.terms import place, series
from mltrees.tree.conditions import Equals
from mltrees.tree.node import Node

# By criterion: what a set of rows is measured by, and what a split is.
MEASURES = {
    "entropy": ("entropy", "information gain"),
    "gini": ("Gini index", "Gini gain"),
    "gain-ratio": ("entropy", "gain ratio"),
}

ENTROPY = (
    "Entropy is measured in bits: take logarithms to base 2. A split's information gain is the "
    "entropy of the rows, less the entropy of each branch weighted by its share of the rows."
)
DEFINITIONS = {
    "entropy": ENTROPY,
    "gini": "The Gini index is 1 less the square of each class's share. A split's Gini gain is the "
    "index of the rows, less the index of each branch weighted by its share of the rows.",
    "gain-ratio": f"{ENTROPY} Its gain ratio is that gain over its split information, which is the "
    "entropy of the branches' shares. Every attribute competes, however small its gain.",
}


def sheet(problem: Problem, number: int, fit: Fit) -> Section:
    criterion = fit.options.criterion
    theme, (impurity, score) = problem.theme, MEASURES[criterion]
    story = theme.story.format(rows=len(problem.rows))
    header = ["Row", *theme.attributes, theme.target]
    lines = [[str(at), *row] for at, row in enumerate(problem.rows, 1)]
    case, _ = _hardest_case(problem, fit)
    questions = [
        f"Work out the {impurity} of {theme.target} over the whole table.",
        f"Work out the {score} of each attribute. Which one goes at the root?",
        f"Grow the rest of the tree, and draw it. At each node, split on the attribute with the "
        f"highest {score} among that node's rows, with a branch for each value. Stop where all the "
        "rows have one class.",
        f"What does your tree predict for {series([str(condition) for condition in case])}?",
    ]
    advice = "Show your working, to four decimal places."
    blocks: list[Block] = [
        Paragraph(f"{story} Grow a decision tree that predicts {theme.target}."),
        Table(header, lines, words=range(1, len(header))),
        Section(
            "Questions", [Steps(questions), Paragraph(advice), Paragraph(DEFINITIONS[criterion])]
        ),
    ]
    return Section(f"Exercise {number}", blocks)


def solution(problem: Problem, number: int, fit: Fit, command: str) -> Section:
    """The answers, for marking at a glance, and then the working at every split."""
    nodes = fit.tree.root.breadth_first()
    working = Explanation(fit, [node.number for node in nodes if node.children])
    root = working.nodes[0]
    impurity, score = MEASURES[fit.options.criterion]
    scores = [f"{c.attribute} {figure(c.score or 0)}" for c in root.working.candidates]
    exact = f"{root.working.mix.exact} = " if root.working.mix.exact else ""
    _, leaf = _hardest_case(problem, fit)
    answers = [
        f"The {impurity} is {exact}{figure(root.working.mix.impurity)}.",
        f"By {score}: {series(scores)}. So {root.attribute} goes at the root.",
        "The tree is below. Every split wins clearly, so no other tree is right.",
        f"{leaf.label}: the case has {place(leaf.conditions)}, so it ends at node {leaf.number}.",
    ]
    blocks: list[Block] = [
        Paragraph(f"This is exercise {number} of: {command}"),
        Section("Answers", [Steps(answers), Picture(fit.tree), Paragraph(ROUNDING)]),
        *working.sections(),
    ]
    return Section(f"Solution to exercise {number}", blocks)


def _hardest_case(problem: Problem, fit: Fit) -> tuple[list[Equals], Node]:
    """The first of the cases that go deepest into the tree, and its leaf."""
    routes = []
    for values in problem.cases:
        case, node = list(map(Equals, problem.theme.attributes, values)), fit.tree.root
        while node.children:
            node = next(child for child in node.children if child.condition in case)
        if node.depth == fit.tree.depth:
            return case, node
        routes.append((case, node))
    return max(routes, key=lambda route: route[1].depth)
