"""The command that chooses a tree's settings: tune."""

import re
from pathlib import Path
from typing import Any

import click

from mltrees._util.files import TUNING_SUFFIXES, check_outputs
from mltrees.cli.options import (
    Headed,
    files_option,
    growing_options,
    json_option,
    reading_options,
    test_option,
)
from mltrees.cli.shell import announce, echo_result
from mltrees.learn.options import OVER, Growing


class Several(click.ParamType):  # type: ignore[type-arg]
    """One value of a type, or a list of them: `2,5,10`, `gini,entropy` or `1-15`."""

    def __init__(self, single: "click.ParamType[Any]") -> None:
        self.single, self.name = single, single.name

    def get_metavar(self, *arguments: Any, **keywords: Any) -> str | None:
        return self.single.get_metavar(*arguments, **keywords)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if ends := re.fullmatch(r"(\d{1,9})(?:-|\.\.)(\d{1,9})", value):
            return range(int(ends[1]), int(ends[2]) + 1)
        values = [self.single.convert(word.strip(), param, ctx) for word in value.split(",")]
        return values if len(values) > 1 else values[0]


@click.command(cls=Headed)
@click.argument("data")
@click.option(
    "--over",
    type=click.Choice(list(OVER), case_sensitive=False),
    help="Try the usual values of this. 'leaves' is rpart's printcp, and 'size' a learning curve.",
)
@click.option("--cv", type=int, metavar="K", help="The number of stratified folds.  [default: 10]")
@click.option(
    "--one-se", is_flag=True, help="Take the smallest tree within a standard error of the best."
)
@test_option
@json_option
@files_option("Write the model (.json), the table (.csv) or the plot (.png, .svg, .pdf).")
@growing_options
@reading_options
def tune(
    data: str,
    over: str | None,
    cv: int | None,
    one_se: bool,
    test: str | None,
    as_json: bool,
    files: tuple[Path, ...],
    growing: dict[str, Any],
    reading: dict[str, Any],
) -> None:
    """Choose a tree's settings by cross-validation.

    A growing option can take several values to try, as 1-15 or 2,5,10. With nothing to vary, this
    looks for the most accurate small tree. Test rows play no part in the choice.

    \b
    Examples:
      mltrees tune my.csv --test 0.3 -o tree.json
      mltrees tune iris --max-depth 1-8 --cv 5 -o depth.png
      mltrees tune auto-mpg --over leaves --one-se
    """
    from mltrees.measure import tuning

    check_outputs(files, (data, test), TUNING_SUFFIXES)
    result = tuning.tune(data, over=over, cv=cv, one_se=one_se, test=test, **reading, **growing)
    result.save(*files)
    echo_result(result, as_json)
    announce(*files)


for parameter in tune.params:
    if parameter.name in Growing.__annotations__ and parameter.type.name not in ("text", "boolean"):
        parameter.type = Several(parameter.type)
