"""The words for the choice at a node: which attribute won, or why none did."""

import math
from collections.abc import Iterator, Sequence

from mltrees._util.text import spell_number, spell_word
from mltrees.learn.engine.candidates import GUARD_SLACK
from mltrees.teach.explain.document import Block, Equation, Paragraph, Table
from mltrees.teach.explain.facts import Candidate, Working
from mltrees.teach.explain.formulas import figure, joined, result
from mltrees.teach.explain.terms import Terms, names, present
from mltrees.tree.conditions import AtMost, OneOf

MAX_COMPARED = 60
"""In a brief working. A full one compares every attribute."""

REMARKS = {
    None: "",
    "one-value": "one value here",
    "no-reuse": "used above",
    "min-leaf": "too few rows",
    "cut-penalty": "gain not above 0",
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
    by_ratio = terms.options.criterion == "gain-ratio"
    header = ["Attribute", terms.weighted, "Gain", *["Split information", "Gain ratio"] * by_ratio]
    lines = []
    for candidate in compared:
        name, figures = spell_word(candidate.attribute), [""] * (len(header) - 1)
        if split := candidate.split:
            scores = split.after, split.gain, split.split_information, split.gain_ratio
            figures = [figure(score) for score in scores if score is not None]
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
        text = f"A split needs two branches with at least {terms.limit(options.min_leaf)} each"
        text += " (--min-leaf)."
        if options.c45_rules and any(a.is_numeric for a in terms.schema.attributes):
            text += " C4.5 may ask more of a threshold: a tenth of the rows per class, up to 25."
        yield Paragraph(text)
    if "min-gain" in bars:
        least = spell_number(options.min_gain or 0)
        yield Paragraph(f"A split must gain more than {least} (--min-gain).")
    if working.average_gain is not None:
        gains = [c.split.gain for c in working.candidates if c.split and c.in_average]
        mean = ["(", *joined("+", ([figure(gain)] for gain in gains)), ")", "/", str(len(gains))]
        has_all = len(working.candidates) == len(terms.schema.attributes)
        steps = [mean] if has_all and 1 < len(gains) <= MAX_COMPARED else []
        yield Equation("Average gain", [*steps, *result(working.average_gain)])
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
    if len(working.best) > 1:
        text = (
            f"{names(working.best)} tie for the highest {terms.score}, {figure(best)}. "
            f"A tie goes to the first column, so {winner} wins."
        )
    elif not scores:
        text = f"{winner} wins: no other attribute is in the running."
    else:
        second = max(scores, key=scores.__getitem__)
        places = next(n for n in range(4, 12) if figure(best, n) != figure(scores[second], n))
        text = (
            f"{winner} wins with the highest {terms.score}, {figure(best, places)}; "
            f"next is {spell_word(second)} with {figure(scores[second], places)}."
        )
    if best <= terms.options.tolerance:
        text += " The split gains nothing, but is made since later splits may gain."
    return text


def why_stopped(terms: Terms, working: Working) -> str:
    options, bars = terms.options, {candidate.barred for candidate in working.candidates}
    if working.stop == "empty":
        reason = "There is nothing to split"
    elif working.stop == "pure" and len(present(working.mix.counts)) == 1:
        reason = "There is only one class"
    elif working.stop == "pure":
        reason = f"Less than {terms.limit(1)} lies outside the majority class"
    elif working.stop == "min-split":
        reason = f"A node needs {terms.limit(options.min_split)} to be split (--min-split)"
    elif working.stop == "max-depth":
        reason = f"The depth is {options.max_depth}, which is the limit (--max-depth)"
    elif bars <= {"one-value"}:
        reason = "No attribute has two values among these rows"
    elif "gain-guard" in bars:
        reason = "The guard lets no attribute compete"
    else:
        reason = "No attribute has a split that is allowed"
    return f"{reason}, so growing stops."
