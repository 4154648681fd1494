"""Grow a binary Gini tree that tests no attribute twice on a path, and write its model file."""

from pathlib import Path

import click
from preprocessing import check_prepared

import mltrees
from mltrees._util.files import write_file
from mltrees.cli.script import Script


def train(
    trainfile: Path, modelfile: Path, minfreq: int, max_depth: int | None = None
) -> "mltrees.DecisionTree":
    check_prepared(trainfile)
    tree = mltrees.build(
        trainfile,
        target=-1,
        categorical="all",
        criterion="gini",
        splits="binary",
        no_reuse=True,
        min_split=minfreq,
        max_depth=max_depth,
    )
    write_file(modelfile, tree.format("adult"), [trainfile])
    return tree


def describe_root(root: "mltrees.Node") -> str:
    """The Gini index before the first split, and its branches' weighted mean after it."""

    def gini(node: "mltrees.Node") -> float:
        return mltrees.gini(list(node.counts.values()))

    if root.is_leaf:
        return f"The root is a leaf, with Gini {gini(root):.6f}."
    after = sum(child.weight / root.weight * gini(child) for child in root.children)
    return f"The root splits on {root.attribute}: Gini {gini(root):.6f} before, {after:.6f} after."


@click.command(cls=Script)
@click.argument("trainfile", type=click.Path(path_type=Path))
@click.argument("modelfile", type=click.Path(path_type=Path))
@click.argument("minfreq", type=click.IntRange(min=0))
@click.option("--max-depth", type=int, metavar="N", help="Stop at this depth; 1 splits the root.")
def main(trainfile: Path, modelfile: Path, minfreq: int, max_depth: int | None) -> None:
    """Grow a tree on the prepared TRAINFILE. A node with fewer than MINFREQ rows is a leaf."""
    tree = train(trainfile, modelfile, minfreq, max_depth)
    click.echo(describe_root(tree.root))
    click.echo(tree.summary, err=True)


if __name__ == "__main__":
    main()
