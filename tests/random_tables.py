"""Hypothesis strategies: small awkward tables, and every mix of growing options."""

from dataclasses import replace

import numpy as np
from hypothesis import strategies as st

from mltrees.data.dataset import Dataset
from mltrees.data.schema import Attribute, Schema
from mltrees.learn.criteria import CRITERIA
from mltrees.learn.options import CHOICES, Options

NUMBERS = [-1.1, 0, 0.1, 0.2, 1, 1.2, 2, 3, 7, 40]

PRUNINGS = [
    {"prune": "greedy"},
    {"prune": "bottom-up"},
    {"prune": "bottom-up", "raise_": True},
    {"prune": "pessimistic"},
    {"prune": "pessimistic", "raise_": True},
    {"prune": "cost-complexity", "alpha": 0.02},
]


@st.composite
def tables(draw, missing=True, weights=False, most_rows=40, numbers=False, ordered=False):
    """Mixed types, missing and unused values, duplicate rows, many ties, up to five classes."""
    random = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    row_count = int(random.integers(1, most_rows + 1))
    attributes, cells = [], []
    for index in range(random.integers(1, 5)):
        size = int(random.integers(1, 7))
        if random.random() < 0.5:
            attributes.append(Attribute(f"x{index}"))
            column = random.choice(random.choice(NUMBERS, size + 2), row_count)
        else:
            is_ordered = ordered and random.random() < 0.3
            attributes.append(Attribute(f"c{index}", tuple("pqrstu"[:size]), is_ordered=is_ordered))
            column = random.integers(0, size, row_count).astype(float)
        if missing:
            column[random.random(row_count) < random.choice([0, 0, 0, 0.1, 0.1, 0.4, 1])] = np.nan
        cells.append(column)
    classes = tuple("ABCDE"[: random.choice([1, 2, 2, 2, 2, 3, 3, 4, 5])])
    labels = random.integers(0, len(classes), row_count)
    weighted = weights and random.random() < 0.3
    row_weights = (
        random.choice([0.5, 1, 1, 2, 3.5], row_count) / random.choice([1, 1, 8])
        if weighted
        else None
    )
    if numbers:
        classes, labels = (), random.choice(random.choice(NUMBERS, 4), row_count)
    schema = Schema(tuple(attributes), "class", classes)
    return Dataset(schema, np.array(cells), labels, row_weights)


@st.composite
def growing_options(draw, numbers=False):
    """Any meaningful mix of the options that shape an unpruned tree."""
    random = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))

    def pick(*choices):
        return choices[random.integers(len(choices))]

    names = ("splits", "missing", "empty_branches")
    chosen = {name: pick(*CHOICES[name]) for name in names}
    chosen["criterion"] = pick(*(c for c in CRITERIA if CRITERIA[c].is_for_numbers == numbers))
    chosen |= {
        "numeric": pick("threshold", "threshold", "median"),
        "no_reuse": pick(False, False, True),
        "min_split": pick(2, 2, 2, 0, 5),
        "min_leaf": pick(1, 1, 1, 0, 2, 3),
        "max_depth": pick(None, None, None, None, 0, 2, 3),
        "min_gain": pick(None, None, None, 0, 0.05),
        "collapse": pick(False, False, False, True),
        "c45_rules": pick(False, False, False, True),
    }
    if chosen["criterion"] == "gain-ratio":
        chosen["gain_guard"] = pick(False, True)
        if chosen["numeric"] == "threshold":
            chosen["threshold_by"] = pick("gain", "gain", "ratio")
    if numbers:
        chosen |= {"collapse": False, "c45_rules": False}
        chosen["missing"] = pick("fractional", "value", "mode")
    if chosen["criterion"] in ("entropy", "gain-ratio") and chosen["numeric"] == "threshold":
        chosen["cut_penalty"] = pick(False, False, True)
    if chosen["criterion"] in ("entropy", "gain-ratio") and chosen["splits"] == "binary":
        chosen["subset_penalty"] = pick(False, True)
    return Options.of(**chosen)


@st.composite
def problems(draw, most_rows=40):
    """A table and options that suit it, for classes or for numbers."""
    numbers = draw(st.integers(0, 2)) == 0
    data = draw(tables(weights=True, most_rows=most_rows, numbers=numbers, ordered=True))
    class_weight = None if numbers else draw(st.sampled_from([None, None, "A=2.5"]))
    return data, replace(draw(growing_options(numbers)), class_weight=class_weight)
