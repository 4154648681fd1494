"""The learner as scikit-learn estimators. Nothing else in mltrees imports scikit-learn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from mltrees._util.arrays import Array, Floats
from mltrees._util.messages import InputError
from mltrees.data.dataset import Dataset
from mltrees.data.limits import MAX_CLASSES, MAX_TARGET
from mltrees.data.loading import load_rows
from mltrees.data.schema import Attribute, Notation, Rules, Schema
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

PLAIN_TYPES = {np.dtype(float), np.dtype(np.int64)}
"""Not float32, whose numbers are read as they were written: 0.1, and not 0.10000000149."""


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
    subset_penalty: bool | None = None
    gain_guard: bool | None = None
    collapse: bool | None = None
    c45_rules: bool | None = None
    prune: str | None = None
    raise_: bool | None = None
    confidence: float | None = None
    alpha: float | None = None
    prune_cost: str | None = None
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
    feature_names: Sequence[str] | None = None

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
        keywords = {name: value for name, value in self.get_params().items() if value is not None}
        keywords.pop("feature_names", None)
        table = self._table(X, y, keywords)
        valid = None
        if y_val is not None:
            valid = self._labelled(self._frame(X_val), y_val, _target_name(y, self._names))
        if isinstance(random_state := keywords.pop("random_state", None), Integral):
            keywords["seed"] = random_state
        elif random_state is not None:
            keywords["seed"] = check_random_state(random_state).randint(2**31)
        if share := keywords.pop("min_weight_fraction_leaf"):
            weights = compute_sample_weight(keywords.pop("class_weight", None), np.asarray(y))
            sample_weight = weights * np.asarray(1 if sample_weight is None else sample_weight)
            keywords["min_leaf"] = share
        if self.alpha is not None and self.prune is None:  # As scikit-learn's ccp_alpha does.
            keywords["prune"] = "cost-complexity"
        keywords["task"] = "regression" if isinstance(self, RegressorMixin) else "classification"
        try:
            tree = build(table, valid=valid, sample_weight=sample_weight, **keywords)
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

    @classmethod
    @cache
    def _get_param_names(cls) -> Any:
        # Searches and ensembles ask several times a fit, and reading a signature is slow.
        return super()._get_param_names()

    @property
    def _names(self) -> list[str]:
        """What the tree calls the columns."""
        count = self.n_features_in_
        names = getattr(self, "feature_names_in_", self.feature_names)
        if names is not None and len(names) != count:
            raise InputError(
                f"feature_names has {len(names):,} names, but X has {count:,} columns; to give "
                "an ensemble's trees fewer, set the tree's own max_features, not the ensemble's"
            )
        return [f"x{at}" for at in range(count)] if names is None else list(map(str, names))

    def _table(self, X: Any, y: ArrayLike, keywords: dict[str, Any]) -> Dataset | pd.DataFrame:
        """The training rows. The `keywords` get whatever `build` needs in order to read them."""
        if self.categorical is None and (cells := self._plain_numbers(X, reset=True)) is not None:
            names = self._names
            if all(names) and len(set(names)) == len(names):
                labels, classes = self._labels(y, cells.shape[1], reset=True)
                layout = (*names, _target_name(y, names))
                rules = Rules(dict.fromkeys(names if classes else layout, Notation()))
                schema = Schema(tuple(map(Attribute, names)), layout[-1], classes, layout)
                return Dataset(replace(schema, rules=rules), cells, labels)
        rows = self._frame(X, reset=True)
        keywords.update(target=-1, keep="all", categorical=self._categorical_among(rows.columns))
        return self._labelled(rows, y, _target_name(y, self._names), reset=True)

    def _labelled(
        self, rows: pd.DataFrame, y: ArrayLike, target: str, reset: bool = False
    ) -> pd.DataFrame:
        """The rows with their labels as the last column."""
        labels, classes = self._labels(y, len(rows), reset)
        column = pd.Categorical.from_codes(labels, pd.Index(classes)) if classes else labels
        return pd.concat([rows, pd.Series(column, rows.index, name=target)], axis=1)

    def _labels(self, y: ArrayLike, count: int, reset: bool) -> tuple[Array, tuple[str, ...]]:
        """The labels of so many rows as a Dataset holds them, and the classes' names."""
        labels = np.asarray(y)
        if labels.shape != (count,):
            labels = column_or_1d(labels, warn=True)
            check_consistent_length(range(count), labels)
        if pd.isna(labels).any():
            raise InputError("y contains NaN or None; leave out the rows that have no label")
        coded, classes = self._coded(labels)
        if reset and len(classes):
            self.classes_ = classes
        return coded, tuple(map(str, classes))

    def _coded(self, labels: Array) -> tuple[Array, Array]:
        raise NotImplementedError

    def _cells(self, X: Any) -> Floats:
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)
        schema = self.tree_.flat.schema
        if all(each.is_numeric and each.scale == "number" for each in schema.attributes):
            cells = self._plain_numbers(X)
            if cells is not None:
                return cells
        return load_rows(self._frame(X), schema).cells

    def _plain_numbers(self, X: Any, reset: bool = False) -> Floats | None:
        """`X` as a Dataset's cells, if it holds only numbers, and so needs no reading.

        On a small table, reading would take longer than growing the tree.
        """
        is_array = type(X) is np.ndarray
        types = [X.dtype] if is_array else X.dtypes.tolist() if isinstance(X, pd.DataFrame) else []
        if not (types and PLAIN_TYPES.issuperset(types) and X.ndim == 2 and X.size):
            return None
        cells: Floats = np.ascontiguousarray((X if is_array else X.to_numpy(float)).T, float)
        if np.isinf(cells).any():
            return None
        if (
            reset
            or not is_array
            or hasattr(self, "feature_names_in_")
            or len(cells) != self.n_features_in_
        ):
            validate_data(self, X, reset=reset, skip_check_array=True)
        return cells

    def _frame(self, X: Any, reset: bool = False) -> pd.DataFrame:
        """`X` under the tree's column names, if scikit-learn finds its shape and names right."""
        cells = X
        if not isinstance(X, pd.DataFrame):
            # Left to itself, numpy would turn a list's numbers into text to match the words.
            dtype = object if isinstance(X, list | tuple) else None
            cells = check_array(X, dtype=dtype, ensure_all_finite=False, input_name="X")
        validate_data(self, X if hasattr(X, "shape") else cells, reset=reset, skip_check_array=True)
        frame = pd.DataFrame(cells, copy=False)
        frame.columns = pd.Index(self._names)
        return frame

    def _categorical_among(self, names: "pd.Index[str]") -> Any:
        """`categorical` with names for positions, which `build` would count from 1."""
        chosen = np.atleast_1d(np.asarray(self.categorical))
        if chosen.dtype.kind not in "biu":
            is_unnamed = self.feature_names is None and not hasattr(self, "feature_names_in_")
            if is_unnamed and not set(chosen.tolist()) <= {*names, "all", None}:
                raise InputError(
                    f"categorical={self.categorical!r} names columns, but X has no names; an "
                    "ensemble passes none on to its trees, so give feature_names=X.columns too"
                )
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
        feature_names: The columns' names, for when `X` comes without any, as in an ensemble.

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

    def _coded(self, labels: Array) -> tuple[Array, Array]:
        codes, classes = pd.factorize(labels, sort=True)
        if pd.api.types.infer_dtype(classes) not in ("string", "integer", "boolean"):
            check_classification_targets(labels)  # It is slow, and those kinds always pass.
        if len(classes) > MAX_CLASSES:
            raise InputError(f"y has {len(classes):,} classes; the limit is {MAX_CLASSES:,}")
        return codes, classes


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

    def _coded(self, labels: Array) -> tuple[Array, Array]:
        numbers = labels
        if labels.dtype != float:
            numbers = check_array(labels, ensure_2d=False, dtype=float, input_name="y")
        if abs(numbers).max(initial=0) > MAX_TARGET:
            raise InputError(f"y contains infinity, or a number over {MAX_TARGET:g} in size")
        return numbers, np.empty(0)


def _target_name(y: ArrayLike, taken: list[str]) -> str:
    name = y.name if isinstance(y, pd.Series) and isinstance(y.name, str) and y.name else "class"
    while name in taken:
        name += "_"
    return name
