"""The words for pruning: its rule, its steps, and the figures that decided each."""

from collections.abc import Iterator, Sequence

from mltrees._util.formulas import amount, figure, joined
from mltrees._util.messages import plural
from mltrees._util.text import spell_number, spell_word
from mltrees.learn.fit import NEED_VALIDATION
from mltrees.teach.document.blocks import Block, Equation, Paragraph, Section, Table
from mltrees.teach.explain.facts import PruningFacts, StepFacts
from mltrees.teach.explain.terms import Terms, place
from mltrees.tree.conditions import Merged

MAX_CONDITIONS = 3

MEASURES = {
    "greedy": "validation rows right",
    "bottom-up": "validation rows right",
    "pre": "validation rows right",
    "chi-square": "each split's chi-square and p-value",
    "pessimistic": "estimated errors",
    "cost-complexity": "cost",
}

FIGURES = {"chi-square": ("Chi-square", "p"), "pre": ("Split", "Leaf")}


def _measure(terms: Terms) -> str:
    is_numeric = terms.schema.is_regression and terms.options.prune in NEED_VALIDATION
    return "validation squared errors" if is_numeric else MEASURES[terms.options.prune]


def pruning_section(terms: Terms, pruning: PruningFacts, steps: Sequence[StepFacts]) -> Section:
    """The rule, and a table of these steps."""
    blocks: list[Block] = [Paragraph(_rule(terms, pruning))]
    if not pruning.step_count:
        return Section("Pruning", [*blocks, Paragraph("No subtree met this rule, so none went.")])

    text = (
        f"{plural(pruning.step_count, 'step')} took the tree from {pruning.grown_nodes:,} nodes to "
        f"{pruning.nodes:,}. In this table nodes have their numbers in the grown tree, and the "
        f"figures are {'costs' if pruning.alpha is not None else _measure(terms)}."
    )
    if len(steps) < pruning.step_count:
        text += f" The first {len(steps)} steps are listed; --all lists every one."
    extra = "Child raised" if terms.options.raise_ else "Alpha"
    has_extra = terms.options.raise_ or pruning.alpha is not None
    header = [
        "Step",
        "Node",
        "Path",
        *FIGURES.get(terms.options.prune, ("Subtree", "Leaf")),
        *[extra] * has_extra,
        "Outcome",
    ]
    lines = []
    for step in steps:
        third = step.as_branch if terms.options.raise_ else step.alpha
        figures = [step.as_subtree, step.as_leaf, *[third] * has_extra]
        outcome = "leaf" if step.raised is None else f"{step.raised} raised"
        where = [str(step.step), str(step.grown_number), _short(step.grown_path)]
        lines.append([*where, *(_figure(terms, number) for number in figures), outcome])
    table = Table(header, lines, words=(2, len(header) - 1))
    return Section("Pruning", [*blocks, Paragraph(text), table])


def _short(path: Sequence[Merged]) -> str:
    more = len(path) - MAX_CONDITIONS
    return f"{place(path[:MAX_CONDITIONS])} and {more} more" if more > 1 else place(path)


def step_blocks(terms: Terms, step: StepFacts) -> Iterator[Block]:
    """Why one subtree went."""
    test = f"the test on {spell_word(step.attribute)} (node {step.grown_number} of the grown tree)"
    if step.raised_attribute is None:
        deed = f"replaced {test}, and all below it, by a leaf"
    else:
        heir = f"{spell_word(step.raised_attribute)} (node {step.raised})"
        deed = f"removed {test}, and raised its child's test on {heir}"
    if terms.options.prune == "chi-square":
        yield Paragraph(
            f"Step {step.step} of pruning {deed}. Its chi-square is {figure(step.as_subtree)}, "
            "with "
            f"p = {figure(step.as_leaf)}, which is above {terms.options.significance}."
        )
        return
    kept = "this one split" if terms.options.prune == "pre" else "the subtree"
    figures = [
        f"{_figure(terms, step.as_subtree)} with {kept}",
        f"{_figure(terms, step.as_leaf)} with a leaf",
    ]
    if step.as_branch is not None:
        figures.append(f"{_figure(terms, step.as_branch)} with a child raised")
    measure = _measure(terms).capitalize()
    yield Paragraph(
        f"Step {step.step} of pruning {deed}. "
        f"{measure}: {', '.join(figures)}. {_reason(terms, step)}"
    )
    if step.estimates:
        yield from _estimates(step)


def _estimates(step: StepFacts) -> Iterator[Block]:
    lines = [
        [
            f"{'leaf' if at else 'as a leaf, node'} {estimate.grown_number}",
            amount(estimate.rows),
            amount(estimate.errors),
            figure(estimate.expected / estimate.rows),
            figure(estimate.expected),
        ]
        for at, estimate in enumerate(step.estimates)
    ]
    header = ["In the grown tree", "Rows", "Errors", "Upper limit of error rate", "Rows x limit"]
    yield Table(header, [*lines[1:], lines[0]], total=True)
    parts = joined("+", ([line[-1]] for line in lines[1:]))
    yield Equation("Estimated errors of the subtree", [parts, [figure(step.as_subtree)]])


def _reason(terms: Terms, step: StepFacts) -> str:
    if step.alpha is not None:
        return f"The cost added for each leaf saved is {_figure(terms, step.alpha)}, within alpha."
    if terms.options.prune == "pessimistic":
        return "The smaller tree is taken unless it is worse by more than 0.1."
    return "The smaller tree is taken unless it is worse."


def _figure(terms: Terms, number: float | None) -> str:
    if number is None:
        return "-"
    return figure(number) if terms.options.prune == "pessimistic" else amount(number)


def _rule(terms: Terms, pruning: PruningFacts) -> str:
    options, checks = terms.options, plural(pruning.validation_rows or 0, "validation row")
    fit = "fit" if terms.schema.is_regression else "accuracy"
    if options.prune == "pre":
        return f"Pre-pruning makes a split only if that alone improves the {fit} on {checks}."
    if options.prune == "chi-square":
        return (
            "Chi-square pruning goes from the leaves to the root. A node with only leaves below it "
            "becomes a leaf if chance could explain its split: if p is above "
            f"{options.significance}."
        )
    if options.prune == "greedy":
        return (
            f"Greedy pruning makes a leaf of the node where that does most for the {fit} on "
            f"{checks}, and repeats this until every choice would lower it."
        )
    if options.prune == "bottom-up":
        return (
            "Bottom-up pruning goes from the leaves to the root, and makes a leaf wherever that "
            f"does not lower the {fit} on {checks}."
        ) + " Each child is also tried in its parent's place." * options.raise_
    if options.prune == "pessimistic":
        return (
            "Pessimistic pruning goes from the leaves to the root. A leaf's estimated errors are "
            "its rows times an upper limit on its error rate, at confidence "
            f"{spell_number(options.confidence)}, and a subtree's are the sum over its leaves. A "
            "subtree becomes a leaf unless that adds more than 0.1 estimated errors."
        ) + " The child with most rows is also tried in its parent's place." * options.raise_
    chosen = "" if options.alpha is not None else ", which cross-validation chose"
    costs = "mean errors" if options.prune_cost == "error" else "impurities"
    return (
        f"In cost-complexity pruning, a subtree's cost is the sum of its leaves' {costs}, each "
        "times its share of all rows. The weakest link is the subtree that, as a leaf, adds least "
        "cost for each leaf saved. Weakest links go while that figure is within "
        f"alpha = {spell_number(pruning.alpha or 0)}{chosen}."
    )
