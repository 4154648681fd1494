"""What `tune` found, as text, a table, a plot and files."""

import shlex
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from mltrees._util.files import PathLike
from mltrees._util.terminal import aligned
from mltrees._util.text import spell_number, spell_ratio, spell_weight, to_csv
from mltrees.draw.saving import save_result
from mltrees.learn.options import as_arguments
from mltrees.measure.sweeps import score_name
from mltrees.model import DecisionTree

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

MAX_LINES = 30
"""A longer table is printed in part."""


@dataclass(frozen=True, eq=False, repr=False)
class Tuning:
    """The settings that were tried, and the tree of the one that was chosen.

    Attributes:
        tree: Grown with the chosen settings, on all the training rows.
        columns: A value for each setting: the options that vary; the `leaves` and `train` score of
            its tree on all the training rows; and its `cv` score, with the standard error `se`.
            Where it plays a part in the choice, `blend` is the tree's accuracy on blended rows.
        chosen: The position of the chosen one.
        method: How the rows were dealt, in words.
        rule: How the choice was made, in words.
        test_score: The tree's accuracy or RMSE on the test rows, if there are any.
        test_name: Which rows those were.
    """

    tree: DecisionTree
    columns: dict[str, list[Any]]
    chosen: int
    method: str
    rule: str
    test_score: float | None = None
    test_name: str = ""

    def __str__(self) -> str:
        shown, count = self._lines_shown(), len(self.columns["cv"])
        lines = [["", *(name.replace("_", "-") for name in self.columns)]]
        for at in shown:
            cells = (self._spell(name, values[at]) for name, values in self.columns.items())
            lines.append(["*" * (at == self.chosen), *cells])
        words = [at for at, name in enumerate(self.columns, 1) if self._is_words(name)]
        text = [f"{self.score_name[0].upper()}{self.score_name[1:]} by {self.method}", ""]
        text.append(aligned(lines, left=words))
        if len(shown) < count:
            text.append(f"({len(shown)} of {count:,} lines; a .csv file gets them all)")
        if "blend" in self.columns:
            text.append("(blend: on new rows, each mixed from two training rows of one class)")
        text += ["", f"Chose (*) {self.rule}: {self.tree.summary}"]
        text.append(f"Options for build: {self.arguments or 'none'}")
        if self.test_score is not None:
            score = self._spell("cv", self.test_score)
            text.append(f"Test {self.score_name}: {score}, on {self.test_name}")
        return "\n".join(text)

    __repr__ = __str__

    @property
    def score_name(self) -> str:
        is_weighted = self.tree.flat.class_weights is not None
        return "class-weighted " * is_weighted + score_name(self.tree.flat.schema)

    @property
    def score(self) -> float:
        """The chosen setting's cross-validated score. Having been chosen, it flatters a little."""
        return float(self.columns["cv"][self.chosen])

    @property
    def settings(self) -> dict[str, Any]:
        """The chosen values of the options that varied."""
        return {name: self.columns[name][self.chosen] for name in self._varied}

    @property
    def keywords(self) -> dict[str, Any]:
        """The growing options with which `build` gives `tree` from the same rows."""
        return self.tree.options.keywords() if self.tree.options else {}

    @property
    def arguments(self) -> str:
        """The same, as the command line takes them."""
        return shlex.join(word for pair in self.keywords.items() for word in as_arguments(*pair))

    @property
    def table(self) -> "pd.DataFrame":
        """The columns, and `chosen`."""
        import pandas as pd

        return pd.DataFrame(self._with_choice)

    def to_dict(self) -> dict[str, Any]:
        lines = zip(*self.columns.values(), strict=True)
        return {
            "method": self.method,
            "score": self.score_name,
            "table": [dict(zip(self.columns, line, strict=True)) for line in lines],
            "chosen": self.chosen,
            "rule": self.rule,
            "options": self.keywords,
            "test": self.test_score,
        }

    def to_csv(self) -> str:
        return to_csv([self._with_choice, *zip(*self._with_choice.values(), strict=True)])

    def plot(self) -> "Figure":
        """The training and cross-validated scores, as a matplotlib figure."""
        from mltrees.draw.tuning import tuning_plot

        return tuning_plot(self.columns, self._varied, self.chosen, self.score_name)

    def save(self, *paths: PathLike) -> None:
        """Write each file as its extension says: the model `.json`, the table `.csv`, or a plot."""
        model = partial(self.tree.format, "json")
        save_result(paths, self.tree.sources, self.plot, json=model, csv=self.to_csv)

    @property
    def _varied(self) -> list[str]:
        names = list(self.columns)
        return names[: names.index("leaves")]

    @property
    def _with_choice(self) -> dict[str, list[Any]]:
        return self.columns | {
            "chosen": [at == self.chosen for at in range(len(self.columns["cv"]))]
        }

    def _lines_shown(self) -> list[int]:
        """All the lines; or the first few, those about the choice, and some from all over."""
        count = len(self.columns["cv"])
        if count <= MAX_LINES:
            return list(range(count))
        near = np.arange(self.chosen - 3, self.chosen + 4).clip(0, count - 1)
        first = MAX_LINES // 3
        spread = np.linspace(first, count - 1, MAX_LINES - first - len(near)).round().astype(int)
        return sorted({*range(first), *near.tolist(), *spread.tolist()})

    def _is_words(self, name: str) -> bool:
        return isinstance(self.columns[name][0], str)

    def _spell(self, name: str, value: Any) -> str:
        if name in self._varied:
            return spell_number(value) if isinstance(value, float) else str(value)
        if name == "leaves":
            return spell_weight(round(value, 1))
        if name == "CP":
            return f"{value:.6f}"
        if self.tree.flat.schema.is_regression and name in ("train", "cv", "se"):
            places = 3 - int(np.floor(np.log10(max(self.columns["cv"]) or 1)))
            return f"{value:.{max(places, 0)}f}"
        return spell_ratio(value)
