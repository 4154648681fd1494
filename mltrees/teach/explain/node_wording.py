"""The words for a node: its rows, its attributes' working, and what became of it."""

from collections.abc import Iterator

from mltrees._util.text import spell_word
from mltrees.data.schema import Attribute
from mltrees.teach.explain.choice_wording import compare, ranking, why_stopped
from mltrees.teach.explain.document import Block, Paragraph, Section, Table
from mltrees.teach.explain.facts import Candidate, Counts, NodeFacts, Working
from mltrees.teach.explain.formulas import amount, impurity_equation
from mltrees.teach.explain.pruning_wording import step_blocks
from mltrees.teach.explain.split_wording import candidate_section
from mltrees.teach.explain.terms import Terms, names, place, present, rows
from mltrees.tree.conditions import OneOf

MAX_COLUMNS_SHOWN = 10
MAX_CLASSES_SHOWN = 6
MAX_UNFOLDED = 6


def node_section(terms: Terms, node: NodeFacts, most_worked: int | None = None) -> Section:
    """All about a node. With `most_worked`, only so many of its best attributes are worked."""
    blocks: list[Block] = []
    working = node.working
    if node.moved:
        blocks += [_rows_here(terms, node.counts), Paragraph(_moved(node))]
    if working.mix.weight or not node.moved:
        blocks += working_blocks(terms, working, most_worked)
    ending = list(_ending(terms, node))
    if working.candidates and ending:
        blocks.append(Section("Outcome", ending))
    else:
        blocks += ending
    return Section(f"Node {node.number}: {place(node.path)}", blocks)


def working_blocks(terms: Terms, working: Working, most_worked: int | None = None) -> list[Block]:
    """From some rows to the attribute that wins there, or to the reason why none does."""
    mix = working.mix
    blocks: list[Block] = [_rows_here(terms, mix.counts, working.row_count)]
    is_mixed = len(present(mix.counts)) > 1
    if is_mixed and working.rows and len(terms.schema.attributes) <= MAX_COLUMNS_SHOWN:
        blocks.append(_rows_table(terms, working))
    if is_mixed:
        blocks.append(impurity_equation(terms.impurity, mix, terms.is_gini))
    if not working.candidates:
        return [*blocks, Paragraph(why_stopped(terms, working))]

    ranked = ranking(working)
    worked = {candidate.attribute for candidate in ranked[:most_worked]}
    major = worked if len(worked) <= MAX_UNFOLDED else working.best[:1]
    blocks += [
        candidate_section(terms, candidate, mix, minor=candidate.attribute not in major)
        for candidate in working.candidates
        if candidate.attribute in worked and (candidate.split or _has_trials(candidate))
    ]
    comparison = list(compare(terms, working, is_brief=most_worked is not None))
    if any(candidate.split for candidate in ranked[len(worked) :]):
        comparison.insert(0, Paragraph("The other attributes are worked in the same way."))
    return [*blocks, Section("Comparing the attributes", comparison)]


def _has_trials(candidate: Candidate) -> bool:
    return bool(candidate.trials and candidate.trials.shown)


def _rows_here(terms: Terms, counts: Counts, row_count: int | None = None) -> Paragraph:
    weight = sum(counts)
    if not weight:
        return Paragraph("No training row comes here.")
    if row_count is None or amount(weight) == amount(row_count):
        return Paragraph(f"{rows(weight)}: {terms.tally(counts)}.")
    return Paragraph(f"{rows(row_count)}, of weight {amount(weight)}: {terms.tally(counts)}.")


def _rows_table(terms: Terms, working: Working) -> Table:
    weighted = any(row.weight != 1 for row in working.rows)
    header = ["Row", *map(spell_word, [*terms.schema.names, terms.schema.target])]
    lines = [
        [str(row.number), *map(_cell, terms.schema.attributes, row.cells), spell_word(row.label)]
        + [amount(row.weight)] * weighted
        for row in working.rows
    ]
    kinds = [*(attribute.is_numeric for attribute in terms.schema.attributes), False]
    words = [at for at, is_numeric in enumerate(kinds, 1) if not is_numeric]
    return Table([*header, *["Weight"] * weighted], lines, words)


def _cell(attribute: Attribute, cell: str | float | None) -> str:
    return attribute.spell(cell) if isinstance(cell, float) else spell_word(cell)


def _moved(node: NodeFacts) -> str:
    origin = (
        f"Pruning raised this node from where it was grown: node {node.grown_number} of the grown "
        f"tree, under {place(node.grown_path)}."
    )
    if not node.working.mix.weight:
        return f"{origin} It was a leaf since no row came there."
    return f"{origin} It has not been searched again. The working is on the rows that it had there."


def _ending(terms: Terms, node: NodeFacts) -> Iterator[Block]:
    if node.collapsed:
        counts = node.working.mix.counts
        errors = rows(sum(counts) - max(counts))
        yield Paragraph(
            f"A leaf here gets {errors} wrong, and the subtree grown from this split gets no fewer "
            "wrong. So it was collapsed into a leaf (--collapse)."
        )
    for step in node.steps:
        yield from step_blocks(terms, step)
    if not node.children:
        yield Paragraph(_leaf(terms, node), strong=True)
        return
    lines = [
        [
            str(child.condition),
            str(child.number),
            amount(sum(child.counts)),
            *[terms.tally(child.counts)] * (len(present(node.counts)) <= MAX_CLASSES_SHOWN),
            "split again" if child.label is None else f"leaf: {spell_word(child.label)}",
        ]
        for child in node.children
    ]
    header = ["Branch", "Node", "Rows", *["Classes"] * (len(lines[0]) > 4), ""]
    yield Table(header, lines, words=(0, 3, 4))
    if _has_absent_values(node):
        yield Paragraph("Values that no row had here go with the second branch.")


def _has_absent_values(node: NodeFacts) -> bool:
    """Whether a subset of the tree lists more values than the working did."""
    split = next(c.split for c in node.working.candidates if c.attribute == node.attribute)
    worked, listed = split.branches[-1].condition if split else None, node.children[-1].condition
    if isinstance(worked, OneOf) and isinstance(listed, OneOf):
        return not set(listed.values) <= set(worked.values)
    return False


def _leaf(terms: Terms, node: NodeFacts) -> str:
    leaf, counts = f"Leaf: {spell_word(node.label)}", node.counts
    if not any(counts):
        return f"{leaf}, the majority class of its parent."
    if len(present(counts)) == 1:
        return f"{leaf}."
    least = max(counts) - terms.options.tolerance * terms.unit
    tied = [name for name, n in zip(terms.schema.classes, counts, strict=True) if n >= least]
    if len(tied) > 1:
        return f"{leaf}. {names(tied)} tie for the majority, and a tie goes to the first class."
    return f"{leaf}, the majority class, with {amount(max(counts))} of {amount(sum(counts))}."
