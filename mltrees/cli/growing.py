"""The growing and pruning options, shared by every command that grows a tree."""

import click

from mltrees.cli.options import Decorator, option_group
from mltrees.learn.options import CHOICES, Options, flag


def _choice(name: str, text: str, *aliases: str) -> Decorator:
    default = getattr(Options, name)
    return click.option(
        flag(name),
        type=click.Choice([*CHOICES[name], *aliases], case_sensitive=False),
        help=f"{text}  [default: {default}]" if default else text,
    )


def _number(name: str, kind: type, text: str, metavar: str = "N") -> Decorator:
    default = getattr(Options, name)
    shown = text if default is None else f"{text}  [default: {default}]"
    return click.option(flag(name), type=kind, metavar=metavar, help=shown)


def _switch(name: str, text: str) -> Decorator:
    return click.option(f"{flag(name)}/--no-{flag(name)[2:]}", name, default=None, help=text)


criterion_option = _choice(
    "criterion", "What a split is scored by; gain and id3 mean entropy.", "gain", "id3"
)

growing_options = option_group(
    "growing",
    _choice("preset", "A named set of the options below; those that you give win."),
    criterion_option,
    _choice("splits", "A categorical attribute gets one branch a value, or two subsets."),
    _choice("numeric", "A numeric attribute is cut where it scores best, or at its median."),
    _choice("missing", "What happens to a row with a gap."),
    click.option("--no-reuse", is_flag=True, default=None, help="Test an attribute once a path."),
    _number("min_split", float, "A node with fewer rows is a leaf."),
    _number("min_leaf", float, "A split needs two branches with this many known rows."),
    _number("max_depth", int, "Stop at this depth; the root is at 0."),
    _number("min_gain", float, "A split must gain more than this.", "X"),
    _choice("empty_branches", "A value with no rows gets a leaf of its parent's class, or none."),
    _switch("cut_penalty", "Charge a cut for the number of cuts tried, as C4.5 does."),
    _switch("gain_guard", "Gain ratio picks only among attributes of at least average gain."),
    _switch("collapse", "Merge subtrees that do not lower the training error."),
    _switch("c45_rules", "Follow C4.5's details: cuts at data values, its tolerances and limits."),
    _choice("prune", "How to prune the grown tree."),
    _switch("raise_", "While pruning, also try a child in its parent's place."),
    _number("confidence", float, "For pessimistic pruning; lower prunes more.", "X"),
    _number("alpha", float, "For cost-complexity pruning; else found by cross-validation.", "X"),
    _number("seed", int, "For whatever is sampled: validation rows and folds."),
)

valid_option = click.option(
    "--valid", metavar="DATA", help="Validation rows for greedy and bottom-up pruning."
)
