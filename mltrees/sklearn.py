"""The learner as scikit-learn estimators. Nothing else in mltrees imports scikit-learn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from mltrees._util.arrays import Floats
from mltrees._util.messages import InputError
from mltrees.data.loading import load_rows
from mltrees.model import build
from mltrees.tree import routing

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
    from sklearn.utils import check_random_state
    from sklearn.utils.class_weight import compute_sample_weight
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import (
        check_array,
        check_consistent_length,
        check_is_fitted,
        column_or_1d,
        validate_data,
    )
except ImportError as error:
    raise ImportError(
        "mltrees.sklearn needs scikit-learn 1.6 or later; "
        "install it with: python -m pip install --upgrade scikit-learn"
    ) from error


@dataclass(kw_only=True, eq=False, repr=False)
class _TreeEstimator(BaseEstimator):  # type: ignore[misc]
    """What the classifier and the regressor share. The parameters are `mltrees.build`'s."""

    preset: str | None = None
    criterion: str | None = None
    splits: str | None = None
    numeric: str | None = None
    missing: str | None = None
    no_reuse: bool | None = None
    min_split: float | None = None
    min_leaf: float | None = None
    max_depth: int | None = None
    min_gain: float | None = None
    empty_branches: str | None = None
    cut_penalty: bool | None = None
    gain_guard: bool | None = None
    collapse: bool | None = None
    c45_rules: bool | None = None
    prune: str | None = None
    raise_: bool | None = None
    confidence: float | None = None
    alpha: float | None = None
    seed: int | None = None
    max_leaves: int | None = None
    max_features: float | str | None = None
    root: str | None = None
    threshold_by: str | None = None
    significance: float | None = None
    class_weight: str | Mapping[Any, float] | None = None
    min_weight_fraction_leaf: float = 0
    random_state: Any = None
    categorical: str | Sequence[str] | Sequence[int] | None = None

    def fit(
        self,
        X: Any,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        X_val: Any = None,
        y_val: ArrayLike | None = None,
    ) -> Self:
        """Grow the tree, and prune it if asked.

        Greedy and bottom-up pruning use `X_val` and `y_val`, or else hold out a third of the rows.
        """
        if (X_val is None) != (y_val is None):
            raise InputError("X_val and y_val go together; give both or neither")
        rows = self._frame(X, reset=True)
        keywords = self.get_params() | {"categorical": self._categorical_among(rows.columns)}
        target = _target_name(y, rows.columns)
        valid = None if y_val is None else self._labelled(self._frame(X_val), y_val, target)
        table = self._labelled(rows, y, target)
        if (random_state := keywords.pop("random_state")) is not None:
            keywords["seed"] = check_random_state(random_state).randint(2**31)
        if share := keywords.pop("min_weight_fraction_leaf"):
            weights = compute_sample_weight(keywords.pop("class_weight"), np.asarray(y))
            sample_weight = weights * np.asarray(1 if sample_weight is None else sample_weight)
            keywords["min_leaf"] = share
        if self.alpha is not None and self.prune is None:  # As scikit-learn's ccp_alpha does.
            keywords["prune"] = "cost-complexity"
        keywords["task"] = "regression" if isinstance(self, RegressorMixin) else "classification"
        try:
            tree = build(
                table, target=-1, keep="all", valid=valid, sample_weight=sample_weight, **keywords
            )
        except InputError as error:
            if isinstance(error.__cause__, TypeError):  # scikit-learn's error for such a cell
                raise TypeError(f"the X argument must be of strings or numbers: {error}") from None
            raise
        # An ensemble would otherwise hold a copy of the table for each of its trees.
        self.tree_ = replace(tree, fit=None)
        return self

    @property
    def feature_importances_(self) -> Floats:
        """Each column's share of the impurity that the splits remove."""
        check_is_fitted(self)
        return self.tree_.feature_importances.to_numpy(copy=True)

    def __sklearn_is_fitted__(self) -> bool:
        # By default any name that ends in an underscore would count, and `raise_` does.
        return hasattr(self, "tree_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.categorical = True
        return tags

    def _labelled(self, rows: pd.DataFrame, y: ArrayLike, target: str) -> pd.DataFrame:
        """The rows with their labels as the last column."""
        labels = column_or_1d(np.asarray(y), warn=True)
        check_consistent_length(rows, labels)
        if pd.isna(labels).any():
            raise InputError("y contains NaN or None; leave out the rows that have no label")
        return pd.concat([rows, pd.Series(self._column(labels), rows.index, name=target)], axis=1)

    def _column(self, labels: NDArray[Any]) -> Any:
        raise NotImplementedError

    def _cells(self, X: Any) -> Floats:
        check_is_fitted(self)
        return load_rows(self._frame(X), self.tree_.flat.schema).cells

    def _frame(self, X: Any, reset: bool = False) -> pd.DataFrame:
        """`X` under the tree's column names, if scikit-learn finds its shape and names right."""
        cells = X
        if not isinstance(X, pd.DataFrame):
            # Left to itself, numpy would turn a list's numbers into text to match the words.
            dtype = object if isinstance(X, list | tuple) else None
            cells = check_array(X, dtype=dtype, ensure_all_finite=False, input_name="X")
        validate_data(self, X if hasattr(X, "shape") else cells, reset=reset, skip_check_array=True)
        numbered = [f"x{position}" for position in range(cells.shape[1])]
        frame = pd.DataFrame(cells, copy=False)
        frame.columns = pd.Index(getattr(self, "feature_names_in_", numbered))
        return frame

    def _categorical_among(self, names: "pd.Index[str]") -> Any:
        """`categorical` with names for positions, which `build` would count from 1."""
        chosen = np.atleast_1d(np.asarray(self.categorical))
        if chosen.dtype.kind not in "biu":
            return self.categorical
        try:
            return names[chosen].tolist()
        except IndexError:
            raise InputError(
                f"categorical={self.categorical!r} does not fit X, whose columns are "
                f"0 to {len(names) - 1}"
            ) from None


class TreeClassifier(ClassifierMixin, _TreeEstimator):  # type: ignore[misc]
    """A decision tree that takes text columns and missing values, with no encoder or imputer.

    The parameters are the growing and pruning keywords of `mltrees.build`, where None means
    the preset's value or else the default, and:

    Args:
        min_weight_fraction_leaf: In place of `min_leaf`, a share of the rows as `class_weight`
            weighs them. All the limits then count rows in that way.
        random_state: Draws a `seed`, so that each tree of an ensemble has its own.
        categorical: Columns of numbers to take as categories: names, positions counted
            from 0, a boolean mask, or "all".

    Attributes:
        tree_: The fitted `DecisionTree`, to print, draw or save. It holds no training rows.
        classes_: The labels, sorted. A tied vote goes to the first.
        n_features_in_: The number of columns.
        feature_names_in_: Their names, if `X` had any; else the tree calls them x0, x1, ...

    >>> X = pd.DataFrame({"sky": ["sun", "rain", "sun", None], "heat": [31, 12, 24, 9]})
    >>> model = TreeClassifier(criterion="gini").fit(X, [True, False, True, False])
    >>> model.predict(pd.DataFrame({"sky": ["sun"], "heat": [27]}))
    array([ True])
    >>> print(model.tree_)
    1 if heat<=18 then node 2 elseif heat>18 then node 3
    2 class=False
    3 class=True
    """

    def predict(self, X: Any) -> NDArray[Any]:
        """Each row's label. A row with a missing or unseen value goes down every branch."""
        cells = self._cells(X)
        return self.classes_.take(routing.predict(self.tree_.flat, cells))

    def predict_proba(self, X: Any) -> Floats:
        """Each row's share of the votes, with a column for each of `classes_`."""
        cells = self._cells(X)
        return routing.predict_proba(self.tree_.flat, cells)

    def _column(self, labels: NDArray[Any]) -> Any:
        codes, self.classes_ = pd.factorize(labels, sort=True)
        if pd.api.types.infer_dtype(self.classes_) != "string":  # It would sort every word.
            check_classification_targets(labels)
        return pd.Categorical.from_codes(codes, pd.Index([str(label) for label in self.classes_]))


class TreeRegressor(RegressorMixin, _TreeEstimator):  # type: ignore[misc]
    """A regression tree, with the parameters and attributes of `TreeClassifier` but no classes.

    >>> X = pd.DataFrame({"sky": ["sun", "rain", "sun", "rain"]})
    >>> TreeRegressor().fit(X, [30, 10, 34, 14]).predict(X[:2])
    array([32., 12.])
    """

    def predict(self, X: Any) -> Floats:
        """Each row's number. A row with a missing value gets a weighted mean of the branches'."""
        cells = self._cells(X)
        return routing.predict(self.tree_.flat, cells)

    def _column(self, labels: NDArray[Any]) -> Any:
        return check_array(labels, ensure_2d=False, dtype=float, input_name="y")


def _target_name(y: ArrayLike, taken: "pd.Index[str]") -> str:
    name = y.name if isinstance(y, pd.Series) and isinstance(y.name, str) and y.name else "class"
    while name in taken:
        name += "_"
    return name
