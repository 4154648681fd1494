"""Run the four programs, and gather everything that the assignment's report asks for."""

from pathlib import Path

import click
from dtbuild import describe_root, train
from dtclassify import classify
from dtevaluate import evaluate
from preprocessing import preprocess

import mltrees
from mltrees._util.files import check_outputs, write_file
from mltrees._util.text import spell_ratio
from mltrees.cli.script import Script
from mltrees.data.bundled.adult import PREPARATION
from mltrees.draw.plots import class_bars, figure_bytes

ATTRIBUTES = [name for name, _, _ in PREPARATION[:-1]]

# Each model's name, minfreq and greatest depth
MODELS = [("stump", 2, 1), ("minfreq5", 5, None), ("minfreq10", 10, None), ("minfreq40", 40, None)]

METHOD = """\
The tree grows a level at a time. At each node, every attribute not yet tested on the path is
divided into two sets of values, and the division with the lowest weighted Gini index is taken; a
tie goes to the first attribute. With two classes the best division is always a prefix of the values
sorted by their share of one class, so an attribute with k values takes k - 1 trials. A node is a
leaf if it is pure, holds fewer than minfreq rows, or has no attribute left that divides its rows.

The nodes stand in arrays, in breadth-first order. Each has its attribute, the branch for each of
that attribute's values, its count of training rows in each class, and its majority class."""


def files_in(folder: Path) -> list[Path]:
    """Every file that is written."""
    names = ["summary.md", "train.csv", "test.csv", *(f"bars-{name}.png" for name in ATTRIBUTES)]
    names += [f"{name}.{kind}" for name, _, _ in MODELS for kind in ("model", "predictions")]
    return [folder / name for name in names]


def plot_attributes(folder: Path) -> list[str]:
    """Draw the bar plots, and return their part of the summary."""
    data = mltrees.load(folder / "train.csv", target=-1)
    for name in ATTRIBUTES:
        path = folder / f"bars-{name}.png"
        write_file(path, figure_bytes(class_bars(data, [name]), path))
    return [f"![{name}](bars-{name}.png)" for name in ATTRIBUTES]


def try_model(folder: Path, name: str, minfreq: int, max_depth: int | None) -> str:
    """Train, classify and evaluate; print the main figures, and return a part of the summary."""
    model, predictions = folder / f"{name}.model", folder / f"{name}.predictions"
    tree = train(folder / "train.csv", model, minfreq, max_depth)
    classify(model, folder / "test.csv", predictions)
    result = evaluate(predictions)
    ratios = map(spell_ratio, (result.accuracy, result.precision, result.recall, result.f1))
    click.echo(table_row(name, len(tree), *ratios))
    return (
        f"`{model.name}` has {tree.summary}. {describe_root(tree.root)}\n"
        f"On the test set (`{predictions.name}`):\n\n```\n{result}\n```"
    )


def table_row(name: str, *figures: object) -> str:
    return f"{name:<9}" + "".join(f"{figure:>11}" for figure in figures)


@click.command(cls=Script)
@click.argument("trainfile", type=click.Path(path_type=Path, exists=True))
@click.argument("testfile", type=click.Path(path_type=Path, exists=True))
@click.argument("folder", type=click.Path(path_type=Path, file_okay=False))
def main(trainfile: Path, testfile: Path, folder: Path) -> None:
    """From the UCI files, write the plots, models, predictions and summary.md into FOLDER."""
    folder.mkdir(parents=True, exist_ok=True)
    check_outputs(files_in(folder), [trainfile, testfile])
    prepared = [
        f"- `{name}`: {preprocess(source, folder / name)}"
        for source, name in ((trainfile, "train.csv"), (testfile, "test.csv"))
    ]
    plots = plot_attributes(folder)
    click.echo(table_row("model", "nodes", "accuracy", "precision", "recall", "F1"))
    stump, *trees = (try_model(folder, *model) for model in MODELS)
    summary = [
        "# Predicting income with a decision tree",
        *("## Q1. The classes over each attribute's values", "\n".join(plots)),
        *("## Q2. One split", stump),
        *("## Q3. The method", METHOD),
        *("## Q4. minfreq 5, 10 and 40", *trees),
        *("## Q5. The prepared files", "\n".join(prepared)),
    ]
    write_file(folder / "summary.md", "\n\n".join(summary) + "\n")
    click.echo(f"Wrote {len(files_in(folder))} files; start at {folder / 'summary.md'}.", err=True)


if __name__ == "__main__":
    main()
