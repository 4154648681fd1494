"""Decision trees for learning and teaching.

>>> import mltrees
>>> tree = mltrees.build("golf", criterion="gini")
>>> print(tree.root.children[0])
<Node 2 outlook=Sunny: windy?>
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mltrees._util.messages import InputError
    from mltrees.data.dataset import Dataset
    from mltrees.data.loading import load
    from mltrees.measure.curves import curve
    from mltrees.measure.evaluation import evaluate
    from mltrees.measure.tuning import tune
    from mltrees.model import DecisionTree, build, load_tree
    from mltrees.report.page import write_report
    from mltrees.teach.check.marking import check, check_all
    from mltrees.teach.exercise.exercise import exercise
    from mltrees.textbook import (
        entropy,
        gain_ratio,
        gini,
        gini_gain,
        information_gain,
        split_information,
    )
    from mltrees.tree.node import Node

# Each name is imported on first use, so that `mltrees --help` need not wait for pandas.
_HOMES = {
    "Dataset": "data.dataset",
    "DecisionTree": "model",
    "InputError": "_util.messages",
    "Node": "tree.node",
    "build": "model",
    "check": "teach.check.marking",
    "check_all": "teach.check.marking",
    "curve": "measure.curves",
    "entropy": "textbook",
    "evaluate": "measure.evaluation",
    "exercise": "teach.exercise.exercise",
    "gain_ratio": "textbook",
    "gini": "textbook",
    "gini_gain": "textbook",
    "information_gain": "textbook",
    "load": "data.loading",
    "load_tree": "model",
    "split_information": "textbook",
    "tune": "measure.tuning",
    "write_report": "report.page",
}

__all__ = [
    "Dataset",
    "DecisionTree",
    "InputError",
    "Node",
    "build",
    "check",
    "check_all",
    "curve",
    "entropy",
    "evaluate",
    "exercise",
    "gain_ratio",
    "gini",
    "gini_gain",
    "information_gain",
    "load",
    "load_tree",
    "split_information",
    "tune",
    "write_report",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'mltrees' has no attribute {name!r}")
        return getattr(import_module(f"mltrees.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
