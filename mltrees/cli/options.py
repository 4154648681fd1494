"""The options that commands share: for growing, reading, drawing and writing."""

import functools
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeAlias

import click

from mltrees.draw.style import Style
from mltrees.learn.options import CHOICES, Options, flag

Command: TypeAlias = Callable[..., Any]
Decorator: TypeAlias = Callable[[Command], Command]

MAIN = "Options"


class Headed(click.Command):
    """A command whose `--help` lists its main options, and then the others under headings."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {MAIN: []}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (record := parameter.get_help_record(ctx)):
                sections.setdefault(getattr(parameter, "heading", MAIN), []).append(record)
        for heading, records in sections.items():
            with formatter.section(heading):
                formatter.write_dl(records)


def _under(heading: str, option: Decorator) -> Decorator:
    def decorate(command: Command) -> Command:
        vars(vars(option(command))["__click_params__"][-1])["heading"] = heading
        return command

    return decorate


def option_group(keyword: str, *entries: Decorator | str) -> Decorator:
    """Declare options that reach the command as one dictionary, holding those that were given.

    Every option in the group must default to None, or to nothing if it can be repeated.
    A string is the heading in `--help` of the options after it.
    """
    options, heading = [], MAIN
    for entry in entries:
        if isinstance(entry, str):
            heading = entry
        else:
            options.append(_under(heading, entry))

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def gather(**arguments: Any) -> Any:
            values = {name: arguments.pop(name) for name in names}
            given = {name: value for name, value in values.items() if value not in (None, ())}
            return command(**arguments, **{keyword: given})

        declared: list[click.Parameter] = vars(gather).setdefault("__click_params__", [])
        already = len(declared)
        for option in reversed(options):
            option(gather)
        names = [str(parameter.name) for parameter in declared[already:]]
        return gather

    return decorate


def files_option(text: str, required: bool = False) -> Decorator:
    """A repeatable `-o FILE`, which reaches the command as `files`."""
    return click.option(
        "-o",
        "--output",
        "files",
        type=Path,
        multiple=True,
        required=required,
        metavar="FILE",
        help=f"{text} Can be repeated.",
    )


def file_option(text: str, required: bool = False) -> Decorator:
    """A single `-o FILE`, which reaches the command as `file`."""
    return click.option(
        "-o", "--output", "file", type=Path, required=required, metavar="FILE", help=text
    )


def format_option(formats: Iterable[str]) -> Decorator:
    """`--format`, which reaches the command as `form`."""
    text = "The format to print, or to write to a .txt file.  [default: text]"
    choice = click.Choice(list(formats), case_sensitive=False)
    return click.option("--format", "form", type=choice, help=text)


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")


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
    "criterion",
    "What a split is scored by; for a numeric target, squared-error unless you say.",
    "gain",
    "id3",
    "variance",
)

growing_options = option_group(
    "growing",
    _choice("preset", "A named set of the options below; those that you give win."),
    criterion_option,
    _number("max_depth", int, "Stop at this depth; the root is at 0."),
    _number(
        "min_leaf", float, "A split needs two branches with this many known rows; under 1, a share."
    ),
    _choice("prune", "How to prune the grown tree."),
    _number("seed", int, "For whatever is random: held-out rows, folds and attributes."),
    "Splitting",
    _choice("splits", "A categorical attribute gets one branch a value, or two subsets."),
    _choice("numeric", "A numeric attribute is split where it scores best, or at its median."),
    _choice("missing", "What happens to a row with a missing value."),
    click.option("--class-weight", metavar="WEIGHTS", help="'balanced', or such as 'Yes=5,No=1'."),
    "Stopping",
    _number("min_split", float, "Do not split a node with fewer rows; under 1, a share of all."),
    _number("max_leaves", int, "Make the best splits first, up to this many leaves."),
    _number("min_gain", float, "A split must gain more than this.", "X"),
    "Pruning",
    _number("confidence", float, "For pessimistic pruning; lower prunes more.", "X"),
    _number("alpha", float, "For cost-complexity pruning; else found by cross-validation.", "X"),
    _choice("prune_cost", "What cost-complexity pruning charges a leaf for; rpart's is error."),
    _number("significance", float, "For chi-square pruning; lower prunes more.", "X"),
    _switch("raise_", "While pruning, also try a child in its parent's place."),
    _switch("collapse", "Merge subtrees that do not lower the training error."),
    "Details of splitting",
    click.option("--no-reuse", is_flag=True, default=None, help="Test an attribute once a path."),
    click.option("--root", metavar="ATTRIBUTE", help="Make the first split on this attribute."),
    _number(
        "max_features",
        float,
        "Let only so many random attributes compete at a node; under 1, a share.",
    ),
    _choice("empty_branches", "A value with no rows gets a leaf of its parent's class, or none."),
    _choice("threshold_by", "Under gain ratio, what an attribute's threshold is chosen by."),
    _switch("cut_penalty", "Charge a threshold for the number of thresholds tried, as C4.5 does."),
    _switch("subset_penalty", "Charge a split into two subsets for the number of such splits."),
    _switch("gain_guard", "Gain ratio picks only among attributes of at least average gain."),
    _switch(
        "c45_rules", "Follow C4.5's details: splits at data values, its tolerances and limits."
    ),
)

valid_option = _under(
    "Pruning",
    click.option(
        "--valid", metavar="DATA", help="Validation rows for greedy, bottom-up and pre-pruning."
    ),
)

test_option = click.option(
    "--test", metavar="DATA|SHARE", help="Rows to score on, or a share of DATA to hold out: 0.3."
)

threshold_option = click.option(
    "--threshold",
    type=float,
    metavar="SHARE",
    help="Predict the --positive class wherever it has this share of the votes.",
)


def _columns(name: str, text: str) -> Decorator:
    return click.option(name, metavar="COLUMNS", multiple=True, help=text)


reading_options = option_group(
    "reading",
    click.option(
        "--target",
        metavar="COLUMN",
        help="The column to predict: a name, or a position from 1.  [default: last]",
    ),
    "Columns",
    click.option(
        "--task",
        type=click.Choice(["classification", "regression"], case_sensitive=False),
        help="Whether the target's numbers are classes or amounts.",
    ),
    _columns("--ignore", "Leave these columns out: names or positions, with commas between."),
    _columns("--keep", "Keep these columns, though they look like identifiers; or 'all'."),
    _columns("--categorical", "Read these columns' numbers as categories; or 'all'."),
    _columns("--ordinal", "Split these columns' values in order; give it as size=S,M,L."),
    click.option("--weights", metavar="COLUMN", help="This says how many rows a line stands for."),
    _columns("--counts", "One column for each class, which counts the line's rows of that class."),
    "Reading the file",
    click.option("--header/--no-header", default=None, help="Whether the first row holds names."),
    click.option(
        "--names", metavar="NAMES", help="Names for all the columns, with commas between."
    ),
    click.option(
        "--na", metavar="WORDS", multiple=True, help="More values that mean a missing value."
    ),
    click.option(
        "--delimiter", metavar="CHAR", help="The character between cells; also 'tab' or 'space'."
    ),
    click.option("--decimal", metavar="CHAR", help="The decimal mark: '.' or ','."),
    click.option(
        "--date-order",
        type=click.Choice(["dmy", "mdy", "ymd"], case_sensitive=False),
        help="The order of day, month and year in a date such as 01/02/03.",
    ),
    click.option(
        "--skip", metavar="LINES", multiple=True, help="Leave these lines of DATA out: 1-3,17."
    ),
    click.option("--encoding", metavar="NAME", help="The file's encoding, such as cp1252."),
    click.option("--sheet", metavar="SHEET", help="A workbook's sheet, by name or position."),
    click.option(
        "--keep-case", is_flag=True, default=None, help="Keep 'Yes' and 'yes' as different values."
    ),
)


colours_option = click.option(
    "--colours",
    "--colors",
    metavar="LIST",
    help='The classes\' colours: "Yes=green,No=#c00", or "red,blue" in their order.',
)

drawing_options = option_group(
    "drawing",
    "Drawing",
    click.option("--plain", is_flag=True, default=None, help="Draw in black and white."),
    click.option(
        "--left-to-right/--top-down",
        default=None,
        help="Which way to draw.  [default: top-down, unless more fits the other way]",
    ),
    click.option(
        "--show-depth", type=int, metavar="N", help="Draw down to this depth and fold the rest."
    ),
    click.option(
        "--all",
        "all_nodes",
        is_flag=True,
        default=None,
        help="Draw every node, not just what can be read on one page.",
    ),
    click.option(
        "--merge-leaves/--no-merge-leaves",
        default=None,
        help="Draw sibling leaves of one class as one.  [default: if the page is too small]",
    ),
    click.option("--scores", is_flag=True, default=None, help="Draw impurity and gain on nodes."),
    click.option("--show-counts", is_flag=True, default=None, help="Draw each class's count."),
    click.option(
        "--show-probabilities", is_flag=True, default=None, help="Draw the leaves' probabilities."
    ),
    colours_option,
    click.option(
        "--highlight",
        metavar="ROW",
        help='Draw one row\'s path in bold: its number, or "outlook=Sunny,windy=True".',
    ),
    click.option("--legend/--no-legend", default=None, help="Draw the legend.  [default: legend]"),
    click.option("--font", metavar="NAME", help="The figure's font.  [default: Arial]"),
    click.option(
        "--dpi", type=int, metavar="N", help=f"Pixels an inch in a PNG.  [default: {Style.dpi}]"
    ),
)
