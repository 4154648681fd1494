"""The words for a node: its rows, the choice among its attributes, and what became of it."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from mltrees._util.formulas import amount, figure, joined
from mltrees._util.text import spell_number, spell_word
from mltrees.data.schema import Attribute
from mltrees.learn.competition import GUARD_SLACK
from mltrees.teach.document.blocks import Block, Equation, Paragraph, Section, Table
from mltrees.teach.explain.facts import Candidate, Counts, NodeFacts, Working
from mltrees.teach.explain.pruning_wording import step_blocks
from mltrees.teach.explain.split_wording import candidate_section
from mltrees.teach.explain.terms import Terms, names, place, rows
from mltrees.tree.conditions import AtMost, OneOf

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
    is_mixed = len(terms.labels_in(mix.counts)) > 1 or bool(mix.squared_error)
    if is_mixed and working.rows and len(terms.schema.attributes) <= MAX_COLUMNS_SHOWN:
        blocks.append(_rows_table(terms, working))
    if mix.squared_error:
        blocks += terms.mean_equations(
            mix, [(float(row.label), row.weight) for row in working.rows]
        )
    if is_mixed and not terms.criterion.whole_table:
        blocks.append(terms.impurity_equation(mix))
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
    weight = terms.weight(counts)
    if not weight:
        return Paragraph("No training row comes here.")
    counted = f": {terms.counted(counts)}." if terms.schema.classes else "."
    if row_count is None or amount(weight) == amount(row_count):
        return Paragraph(f"{rows(weight)}{counted}")
    return Paragraph(f"{rows(row_count)}, of weight {amount(weight)}{counted}")


def _rows_table(terms: Terms, working: Working) -> Table:
    weighted = any(row.weight != 1 for row in working.rows)
    header = ["Row", *map(spell_word, [*terms.schema.names, terms.schema.target])]
    lines = [
        [
            str(row.number),
            *map(_cell, terms.schema.attributes, row.cells),
            _cell(Attribute(terms.schema.target), row.label),
        ]
        + [amount(row.weight)] * weighted
        for row in working.rows
    ]
    kinds = [
        *(attribute.is_numeric for attribute in terms.schema.attributes),
        terms.schema.is_regression,
    ]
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
    if node.collapsed and terms.options.max_leaves:
        other = ", or else --collapse removed it" * terms.options.collapse
        yield Paragraph(
            f"Splits are made best first, and --max-leaves had no room for this one{other}."
        )
    elif node.collapsed:
        counts = node.working.mix.counts
        errors = rows(terms.weight(counts) - max(counts))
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
            amount(terms.weight(child.counts)),
            *[terms.counted(child.counts)]
            * (0 < len(terms.labels_in(node.counts)) <= MAX_CLASSES_SHOWN),
            "split again" if child.label is None else f"leaf: {spell_word(child.label)}",
        ]
        for child in node.children
    ]
    header = ["Branch", "Node", "Rows", *["Classes"] * (len(lines[0]) > 4), ""]
    yield Table(header, lines, words=(0, 3, 4))
    if _has_absent_values(node):
        is_ordered = terms.schema.attributes[
            terms.schema.names.index(str(node.attribute))
        ].is_ordered
        where = "keep their places in the order" if is_ordered else "go with the second branch"
        yield Paragraph(f"Values that no row had here {where}.")


def _has_absent_values(node: NodeFacts) -> bool:
    """Whether a subset of the tree lists more values than the working did."""
    split = next(c.split for c in node.working.candidates if c.attribute == node.attribute)
    worked, listed = split.branches[-1].condition if split else None, node.children[-1].condition
    if isinstance(worked, OneOf) and isinstance(listed, OneOf):
        return not set(listed.values) <= set(worked.values)
    return False


def _leaf(terms: Terms, node: NodeFacts) -> str:
    leaf = f"Leaf: {spell_word(node.label)}"
    counts = tuple(terms.training.target.for_scoring(np.array(node.counts)).tolist())
    if terms.schema.is_regression:
        return f"{leaf}, the mean of {'its rows' if any(counts) else 'its parent'}."
    if not any(counts):
        return f"{leaf}, the majority class of its parent."
    if len(terms.labels_in(counts)) == 1:
        return f"{leaf}."
    least = max(counts) - terms.options.tolerance * terms.unit
    tied = [name for name, n in zip(terms.schema.classes, counts, strict=True) if n >= least]
    if len(tied) > 1:
        return f"{leaf}. {names(tied)} tie for the majority, and a tie goes to the first class."
    return (
        f"{leaf}, the majority class, with {amount(max(counts))} of {amount(terms.weight(counts))}."
    )


MAX_COMPARED = 60
"""In a brief working. A full one compares every attribute."""

REMARKS = {
    None: "",
    "one-value": "one value here",
    "one-class": "known rows all alike",
    "no-reuse": "used above",
    "min-leaf": "too few rows",
    "cut-penalty": "gain not above 0",
    "root": "--root names another",
    "max-features": "not drawn",
    "gain-guard": "gain below average",
    "min-gain": "gains too little",
}


def ranking(working: Working) -> list[Candidate]:
    """The winner, then the others by score, then those that are barred, by gain."""

    def rank(candidate: Candidate) -> tuple[bool, bool, float]:
        gain = candidate.split.gain if candidate.split else -math.inf
        is_winner = candidate.attribute in working.best[:1]
        return not is_winner, candidate.score is None, -(candidate.score or gain)

    return sorted(working.candidates, key=rank)


def compare(terms: Terms, working: Working, is_brief: bool) -> Iterator[Block]:
    """The attributes' scores side by side, the rules that barred any, and the winner."""
    compared: Sequence[Candidate] = working.candidates
    attribute_count = len(terms.schema.attributes)
    if is_brief and attribute_count > MAX_COMPARED:
        compared = ranking(working)[:MAX_COMPARED]
    by_ratio = terms.criterion.is_ratio
    header = ["Attribute", *terms.score_headings, *["Split information", "Gain ratio"] * by_ratio]
    lines = []
    for candidate in compared:
        name, figures = spell_word(candidate.attribute), [""] * (len(header) - 1)
        if split := candidate.split:
            figures = terms.score_cells(split.after, split.gain)
            figures += [
                figure(x) for x in (split.split_information, split.gain_ratio) if x is not None
            ]
            if isinstance(first := split.branches[0].condition, AtMost | OneOf):
                name = str(first)
        remark = REMARKS[candidate.barred]
        if candidate.attribute in working.best:
            remark = "best" if candidate.attribute == working.best[0] else "tied"
        lines.append([name, *figures, remark])
    marked = [at for at, line in enumerate(lines) if line[-1] == "best"]
    if len(compared) < attribute_count:
        yield Paragraph(f"The best {len(compared)} of {attribute_count:,}:")
    yield Table([*header, ""], lines, words=(0, len(header)), marked=marked)
    yield from _rules(terms, working)
    yield Paragraph(_winner(terms, working) if working.best else why_stopped(terms, working), True)


def _rules(terms: Terms, working: Working) -> Iterator[Block]:
    """The rules that kept attributes out."""
    options, bars = terms.options, {candidate.barred for candidate in working.candidates}
    if "min-leaf" in bars:
        text = (
            "A split needs two branches with at least "
            f"{terms.limit(terms.training.in_whole_rows(options.min_leaf))} each"
        )
        text += " (--min-leaf)."
        if options.c45_rules and any(a.is_numeric for a in terms.schema.attributes):
            text += " C4.5 also asks of a threshold a tenth of the rows per class, up to 25,"
            text += " and neighbours over 0.00001 apart."
        yield Paragraph(text)
    if "min-gain" in bars:
        least = spell_number(options.min_gain or 0)
        yield Paragraph(f"A split must gain more than {least} (--min-gain).")
    if working.average_gain is not None:
        gains = [c.split.gain for c in working.candidates if c.split and c.in_average]
        mean = ["(", *joined("+", ([figure(gain)] for gain in gains)), ")", "/", str(len(gains))]
        has_all = len(working.candidates) == len(terms.schema.attributes)
        steps = [mean] if has_all and 1 < len(gains) <= MAX_COMPARED else []
        yield Equation("Average gain", [*steps, *terms.result(working.average_gain)])
        text = f"An attribute competes only if its gain is at least this, less {GUARD_SLACK}."
        if apart := [
            c.attribute
            for c in working.candidates
            if c.split and not c.in_average and c.barred != "cut-penalty"
        ]:
            text += f" The average leaves out what has too many values: {names(apart)}."
        yield Paragraph(text)


def _winner(terms: Terms, working: Working) -> str:
    winner = spell_word(working.best[0])
    scores = {c.attribute: c.score for c in working.candidates if c.score is not None}
    best = scores.pop(working.best[0])
    unit = working.mix.impurity if terms.schema.is_regression else 1
    tolerance = terms.options.tolerance * unit
    if len(working.best) > 1:
        text = (
            f"{names(working.best)} tie for the highest {terms.score}, {terms.figure(best)}. "
            f"A tie goes to the first column, so {winner} wins."
        )
    elif any(candidate.barred == "root" for candidate in working.candidates):
        text = f"{winner} wins whatever its {terms.score}, since --root names it."
    elif not scores:
        text = f"{winner} wins: no other attribute is in the running."
    else:
        least = max(scores.values()) - tolerance
        second = next(name for name, score in scores.items() if score >= least)
        places = next(n for n in range(4, 330) if figure(best, n) != figure(scores[second], n))
        text = (
            f"{winner} wins with the highest {terms.score}, {figure(best, places)}; "
            f"next is {spell_word(second)} with {figure(scores[second], places)}."
        )
    if best <= tolerance:
        text += " The split gains nothing, but is made since later splits may gain."
    return text


def why_stopped(terms: Terms, working: Working) -> str:
    options, bars = terms.options, {candidate.barred for candidate in working.candidates}
    if working.stop == "empty":
        reason = "There is nothing to split"
    elif working.stop == "pure" and terms.schema.is_regression:
        reason = "The target has only one value"
    elif working.stop == "pure" and len(terms.labels_in(working.mix.counts)) == 1:
        reason = "There is only one class"
    elif working.stop == "pure":
        reason = f"Less than {terms.limit(1)} lies outside the majority class"
    elif working.stop == "min-split":
        reason = (
            f"A node needs {terms.limit(terms.training.in_whole_rows(options.min_split))} to be "
            "split (--min-split)"
        )
    elif working.stop == "max-depth":
        reason = f"The depth is {options.max_depth}, which is the limit (--max-depth)"
    elif bars <= {"one-value"}:
        reason = "No attribute has two values among these rows"
    elif "gain-guard" in bars:
        reason = "The guard lets no attribute compete"
    else:
        reason = "No attribute has a split that is allowed"
    return f"{reason}, so growing stops."
