"""The words for one attribute at a node: what it tried, its table, and its score."""

from collections.abc import Iterator

from mltrees._util.formulas import Atom, Log, Square, amount, figure, joined, precise, share
from mltrees._util.messages import plural
from mltrees._util.text import spell_word
from mltrees.learn.criteria import ENTROPY
from mltrees.learn.pruning.chi_square import ChiSquare
from mltrees.teach.document.blocks import Block, Equation, Paragraph, Section, Table
from mltrees.teach.explain.facts import Branch, Candidate, ClassMix, SplitFacts, Trial, Trials
from mltrees.teach.explain.terms import Terms, amounts, rows, series
from mltrees.tree.conditions import AtMost

MAX_BRANCH_FORMULAS = 16
MAX_CLASSES_IN_TRIALS = 4
LONGEST_NAME = 48

MEDIAN = (
    "The threshold is at the median of the values here, or just below it if that is the largest."
)


def candidate_section(terms: Terms, candidate: Candidate, node: ClassMix, minor: bool) -> Section:
    blocks: list[Block] = []
    if candidate.split and any(candidate.split.gaps):
        blocks += _missing(terms, candidate.split, spell_word(candidate.attribute))
    if candidate.trials and candidate.trials.shown:
        blocks += _trials(terms, candidate.trials, terms.labels_in(node.counts))
    if split := candidate.split:
        if not candidate.trials and isinstance(split.branches[0].condition, AtMost):
            blocks.append(Paragraph(MEDIAN))
        if len(split.branches) > 2 and isinstance(split.branches[0].condition, AtMost):
            blocks.append(Paragraph(terms.missing.explanation))
        if terms.missing.is_by_class:
            blocks += _shares_by_class(terms, split)
        blocks.append(_table(terms, split, terms.labels_in(node.counts)))
        if split.chi_square:
            blocks += _chi_square(terms, split, split.chi_square, node)
        else:
            blocks += _impurities(terms, split)
            blocks += _scores(terms, split, candidate.trials, node)
    return Section(f"Split on {spell_word(candidate.attribute)}", blocks, minor)


def _trials(terms: Terms, trials: Trials, labels: list[int]) -> Iterator[Block]:
    is_threshold = isinstance(trials.shown[0].condition, AtMost)
    if trials.count == trials.allowed == 1 and not is_threshold:
        return
    yield Paragraph(_about_thresholds(terms, trials) if is_threshold else _about_subsets(trials))
    if trials.count == trials.allowed == 1:
        return

    by_class = 0 < len(labels) <= MAX_CLASSES_IN_TRIALS
    key = f" ({', '.join(terms.classes(labels))})" if by_class else ""
    by_ratio = is_threshold and terms.criterion.is_ratio
    headings = [*terms.score_headings, *["Gain ratio"] * by_ratio]

    def scores(trial: Trial) -> list[str]:
        cells = [
            *terms.score_cells(trial.after, trial.gain),
            *[figure(trial.gain_ratio or 0)] * by_ratio,
        ]
        return cells if trial.allowed else [""] * len(cells)

    lines = [
        [
            str(trial.condition),
            *(
                ", ".join(amounts(side, labels)) if by_class else amount(terms.weight(side))
                for side in (trial.inside, trial.outside)
            ),
            *scores(trial),
            "best" if trial.chosen else "" if trial.allowed else "too few rows",
        ]
        for trial in trials.shown
    ]
    kind, *sides = (
        ("Threshold", "Left", "Right") if is_threshold else ("Subset", "Inside", "Outside")
    )
    header = [kind, *(side + key for side in sides), *headings]
    marked = [at for at, trial in enumerate(trials.shown) if trial.chosen]
    yield Table([*header, ""], lines, words=(0, len(header)), marked=marked)
    if marked and by_ratio and terms.options.threshold_by == "ratio":
        yield Paragraph("The threshold is chosen by its gain ratio (--threshold-by ratio).")
    elif marked and terms.criterion.is_ratio:
        yield Paragraph(f"The {kind.lower()} is chosen by gain, and only then is its ratio taken.")
    if trials.tied:
        rule = "the lowest threshold" if is_threshold else "the first that the search tries"
        yield Paragraph(f"{trials.tied + 1:,} of them tie for the best; {rule} wins.")


def _about_thresholds(terms: Terms, trials: Trials) -> str:
    where = "midway between neighbouring values"
    if terms.options.c45_rules:
        where += ", moved down to the nearest value in the whole table"
    if trials.count == trials.allowed == 1:
        return f"There is one threshold, {where}."
    return f"A threshold lies {where}. {_how_many(trials, 'threshold')}"


def _about_subsets(trials: Trials) -> str:
    if trials.ordered_by is None:
        return f"The values are divided in two. {_how_many(trials, 'way')}"
    order = (
        "their means"
        if trials.ordered_by == "the mean"
        else f"their share of {spell_word(trials.ordered_by)}"
    )
    doubt = "" if trials.is_exhaustive else " This search is not exhaustive, and may miss the best."
    return (
        "The subsets are too many to list. The search puts the values in order, and tries each "
        f"place to divide that order.{doubt} Here is its choice, with the best places in the order "
        f"of {order}:"
    )


def _how_many(trials: Trials, noun: str) -> str:
    text = f"There {'is' if trials.count == 1 else 'are'} {plural(trials.count, noun)}"
    if trials.allowed < trials.count:
        text += f", {trials.allowed or 'none'} with enough rows on each side"
    return text + (":" if len(trials.shown) == trials.count else f"; the best {len(trials.shown)}:")


def _missing(terms: Terms, split: SplitFacts, name: str) -> Iterator[Block]:
    counted = f" ({terms.counted(split.gaps)})" if terms.schema.classes else ""
    found = f"{name} is missing in {rows(terms.weight(split.gaps))}{counted}."
    taker = max(split.branches, key=lambda branch: terms.weight(branch.received)).condition
    yield Paragraph(f"{found} {terms.missing.explanation.format(branch=taker)}")
    if split.known_share < 1 and split.split_information is not None:
        yield Paragraph("In the split information, the missing values count as one more part.")


def _shares_by_class(terms: Terms, split: SplitFacts) -> Iterator[Block]:
    for label in terms.labels_in(split.gaps):
        parts = [
            f"{amount(branch.received[label] / split.gaps[label])} to {branch.condition}"
            for branch in split.branches
            if branch.received[label]
        ]
        yield Paragraph(f"A row of class {terms.classes([label])[0]} gives {series(parts)}.")


def _table(terms: Terms, split: SplitFacts, labels: list[int]) -> Table:
    is_shared, is_impurity = split.known_share < 1, not split.chi_square

    def cells(branch: Branch) -> list[str]:
        return [
            f"{amount(branch.known[label])} + {amount(branch.received[label])}"
            if branch.received[label] and not is_shared
            else amount(branch.mix.counts[label])
            for label in labels
        ]

    def ending(mix: ClassMix) -> list[str]:
        part = ["/".join(share(mix.weight, split.before.weight))] if is_shared else []
        figures = [mix.mean, mix.squared_error] * terms.schema.is_regression + [
            mix.impurity
        ] * is_impurity
        return [
            amount(mix.weight),
            *(terms.figure(x or 0) if mix.weight else "-" for x in figures),
            *part,
        ]

    lines = [[str(b.condition), *cells(b), *ending(b.mix)] for b in split.branches]
    total = ["Known" if is_shared else "All", *amounts(split.before.counts, labels)]
    header = [
        "Branch",
        *terms.classes(labels),
        "Rows",
        *["Mean", "Squared error"] * terms.schema.is_regression,
        *[terms.impurity] * is_impurity,
        *["Share"] * is_shared,
    ]
    return Table(header, [*lines, total + ending(split.before)], total=True)


def _chi_square(
    terms: Terms, split: SplitFacts, test: ChiSquare, node: ClassMix
) -> Iterator[Block]:
    whole, labels = split.before, terms.labels_in(split.before.counts)
    filled = [branch for branch in split.branches if branch.mix.weight]
    expected = [[b.mix.weight * whole.counts[c] / whole.weight for c in labels] for b in filled]
    yield Paragraph("If the class did not depend on the branch, these counts would be expected:")
    lines = [
        [str(b.condition), *map(amount, line)] for b, line in zip(filled, expected, strict=True)
    ]
    yield Table(["Branch", *terms.classes(labels)], lines)
    cells: list[list[Atom]] = [
        [Square(precise(branch.mix.counts[label] - count)), "/", precise(count)]
        for branch, line in zip(filled, expected, strict=True)
        for label, count in zip(labels, line, strict=True)
    ]
    total = joined("+", cells)
    if terms.unit != 1:
        total = ["(", *total, ")", "/", precise(terms.unit)]
    yield Equation("Chi-square", [total, *terms.result(test.statistic)])
    degrees = plural(test.degrees_of_freedom, "degree")
    yield Paragraph(f"With {degrees} of freedom, chance alone gives so much with p = {test.p:.4g}.")
    if split.known_share < 1:
        scaled: list[Atom] = [share(whole.weight, node.weight), "*", figure(test.statistic)]
        yield Equation("Score", [scaled, *terms.result(split.gain)])


def _impurities(terms: Terms, split: SplitFacts) -> Iterator[Block]:
    if split.known_share < 1:
        yield terms.impurity_equation(split.before, "known rows")
    filled = [(at, branch) for at, branch in enumerate(split.branches, 1) if branch.mix.weight]
    is_long = any(len(str(branch.condition)) > LONGEST_NAME for _, branch in filled)
    for at, branch in filled[:MAX_BRANCH_FORMULAS]:
        name = f"branch {at}" if is_long else branch.condition
        yield terms.impurity_equation(branch.mix, name)
    if len(filled) > MAX_BRANCH_FORMULAS:
        yield Paragraph("The other branches are worked in the same way.")


def _scores(
    terms: Terms, split: SplitFacts, trials: Trials | None, node: ClassMix
) -> Iterator[Equation]:
    filled = [branch.mix for branch in split.branches if branch.mix.weight]
    is_exact = split.exact_after is not None

    def value(mix: ClassMix) -> Atom:
        return terms.fraction(mix.impurity, mix.exact if is_exact else None)

    parts: list[list[Atom]] = [
        [share(mix.weight, split.before.weight), "*", value(mix)] for mix in filled
    ]
    yield Equation(
        terms.weighted, [joined("+", parts), *terms.result(split.after, split.exact_after)]
    )

    gain = [value(split.before), "-", terms.fraction(split.after, split.exact_after)]
    if split.known_share < 1:
        gain = [share(split.before.weight, node.weight), "*", "(", *gain, ")"]
    if trials and split.penalty is not None:
        rows = node.weight / terms.unit
        bits: Atom
        if isinstance(split.branches[0].condition, AtMost):
            choices, bits = plural(trials.allowed, "threshold"), Log(str(trials.allowed))
        elif trials.ordered_by is None:
            choices, bits = plural(trials.count, "subset"), Log(str(trials.count))
        else:  # The subsets are too many to write their number out.
            choices = f"the subsets of {trials.count + 1:,} values"
            bits = figure(split.penalty * rows)
        charge = [bits, "/", amount(rows)]
        yield Equation(f"Penalty for {choices}", [charge, *terms.result(split.penalty)])
        gain += ["-", figure(split.penalty)]
    yield Equation("Gain", [gain, *terms.result(split.gain, split.exact_gain)])

    if split.split_information is not None and split.gain_ratio is not None:
        weights = [mix.weight for mix in filled]
        if split.known_share < 1:
            weights.append(terms.weight(split.gaps))
        information = [ENTROPY.formula(weights), *terms.result(split.split_information)]
        yield Equation("Split information", information)
        quotient = [figure(split.gain), "/", figure(split.split_information)]
        yield Equation("Gain ratio", [quotient, *terms.result(split.gain_ratio)])
