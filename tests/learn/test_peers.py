"""The presets against the programs that they stand for: Weka's J48 and scikit-learn."""

import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import mltrees
from mltrees.data.dataset import Dataset
from mltrees.data.schema import Attribute, Schema
from mltrees.learn.pruning.cost_complexity import weakest_links
from mltrees.measure.evaluation import evaluate
from mltrees.tree.conditions import AtMost, Equals

WEKA = Path("/usr/share/java/weka.jar")
EXAMPLES = Path("/usr/share/doc/weka/examples")

needs_weka = pytest.mark.skipif(
    not (shutil.which("java") and WEKA.exists() and (EXAMPLES / "iris.arff").exists()),
    reason="needs Java, and Debian's weka package with its example files",
)

# Nodes in J48's pruned and unpruned trees.
SIZES = {
    "weather.nominal": (8, 8),
    "weather.numeric": (8, 8),
    "vote": (11, 37),
    "labor": (5, 22),
    "soybean": (93, 175),
    "credit-g": (140, 466),
    "diabetes": (39, 43),
    "iris": (9, 9),
    "contact-lenses": (7, 7),
    "breast-cancer": (6, 179),
}

J48_LINE = re.compile(r"((?:\|   )*)(.+?) (=|<=|>) (.+?)(?:: (.+) \(([\d.]+)(?:/[\d.]+)?\))?")


def j48(path, *flags):
    """J48's branches: depth, attribute, test, value, and a leaf's class and weight."""
    command = ["java", "-XX:TieredStopAtLevel=1", "-cp", WEKA, "weka.classifiers.trees.J48"]
    command += ["-t", path, "-no-cv", "-v", *flags]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    branches = []
    for line in output.partition("---\n")[2].strip().partition("\n\n")[0].splitlines():
        bars, name, test, value, label, weight = J48_LINE.fullmatch(line).groups()
        value = value.strip() if test == "=" else pytest.approx(float(value), abs=1e-6)
        weight = weight and pytest.approx(float(weight), abs=0.0051)
        branches.append((len(bars) // 4 + 1, name, test, value, label, weight))
    return branches


def branches_of(tree):
    branches = []
    for node, depth in list(tree.root.depth_first())[1:]:
        condition = node.condition
        if isinstance(condition, Equals):
            test = ("=", condition.value)
        else:
            test = ("<=" if isinstance(condition, AtMost) else ">", condition.threshold)
        leaf = (node.label, node.weight) if node.is_leaf else (None, None)
        branches.append((depth, condition.attribute, *test, *leaf))
    return branches


def assert_same_as_j48(path, sizes):
    with ThreadPoolExecutor() as pool:
        peers = pool.submit(j48, path), pool.submit(j48, path, "-U")
        trees = [mltrees.build(path, preset="c45", prune=prune) for prune in (None, "none")]
    assert [branches_of(tree) for tree in trees] == [peer.result() for peer in peers]
    assert tuple(map(len, trees)) == sizes


@needs_weka
@pytest.mark.parametrize("name", SIZES)
def test_c45_gives_j48s_trees_on_wekas_examples(name):
    assert_same_as_j48(EXAMPLES / f"{name}.arff", SIZES[name])


@needs_weka
def test_c45_follows_j48s_tolerance_on_values():
    tree = mltrees.build(EXAMPLES / "glass.arff", preset="c45")
    assert (len(tree), branches_of(tree)) == (59, j48(EXAMPLES / "glass.arff"))


@needs_weka
@pytest.mark.parametrize(("weighting", "size"), [("one light row", 123), ("balanced", 153)])
def test_c45_counts_weights_as_j48_does(weighting, size, tmp_path):
    head, _, body = (EXAMPLES / "credit-g.arff").read_text().rpartition("@data\n")
    lines = body.split("\n")[:1000]
    weights = [0.01] + [1] * 999
    if weighting == "balanced":
        weights = [500 / (700 if line.endswith("good") else 300) for line in lines]
    path = tmp_path / "weighted.arff"
    path.write_text(f"{head}@data\n" + "".join(map("{},{{{}}}\n".format, lines, weights)))
    tree = mltrees.build(path, preset="c45")
    assert (len(tree), branches_of(tree)) == (size, j48(path))


@needs_weka
@pytest.mark.parametrize("name", ["labor", "soybean"])
def test_c45_gives_j48s_trees_without_raising_and_at_another_confidence(name):
    path = EXAMPLES / f"{name}.arff"
    tree = mltrees.build(path, preset="c45", raise_=False, confidence=0.125)
    assert branches_of(tree) == j48(path, "-S", "-C", "0.125")


def as_arff(data):
    columns = [*data.schema.attributes, Attribute(data.schema.target, data.schema.classes)]
    lines = ["@relation table"]
    for column in columns:
        kind = "numeric" if column.is_numeric else "{" + ",".join(column.values) + "}"
        lines.append(f"@attribute {column.name} {kind}")
    lines.append("@data")
    for row in np.vstack([data.cells, data.labels]).T.tolist():
        cells = (
            "?" if cell != cell else repr(cell) if column.is_numeric else column.values[int(cell)]
            for column, cell in zip(columns, row, strict=True)
        )
        lines.append(",".join(cells))
    return "\n".join(lines)


@needs_weka
def test_c45_gives_j48s_trees_on_adult(tmp_path):
    path = tmp_path / "adult.arff"
    path.write_text(as_arff(mltrees.load("adult")))
    assert_same_as_j48(path, (710, 7976))


@pytest.mark.parametrize(("name", "accuracy"), [("adult", "0.8585"), ("letter", "0.8753")])
def test_c45_is_as_accurate_as_j48(name, accuracy):
    assert f"accuracy    {accuracy}" in str(evaluate(name, preset="c45"))


def continuous(seed, classes):
    """Values that scikit-learn's 32-bit floats hold exactly, in too many rows for ties."""
    random = np.random.default_rng(seed)
    cells = np.array([random.permutation(4000) / 4096 for _ in range(5)])
    signal = cells[0] + cells[1] * cells[2] + random.normal(0, 0.25, 4000)
    labels = np.digitize(signal, np.quantile(signal, np.arange(1, classes) / classes))
    attributes = tuple(Attribute(f"x{index}") for index in range(5))
    data = Dataset(Schema(attributes, "y", tuple("abcd"[:classes])), cells, labels)
    return data, random.uniform(1, 3, 4000)


def assert_same_as_sklearn(tree, peer):
    order = [0]
    for node in order:
        if peer.children_left[node] >= 0:
            order += [peer.children_left[node], peer.children_right[node]]
    inner = ~tree.is_leaf
    assert inner.tolist() == (peer.feature[order] >= 0).tolist()
    assert tree.splits.attribute[inner].tolist() == peer.feature[order][inner].tolist()
    np.testing.assert_allclose(tree.splits.threshold[inner], peer.threshold[order][inner])
    np.testing.assert_allclose(tree.votes, peer.value[order, 0], atol=1e-12)


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize(("seed", "classes"), [(0, 2), (1, 3), (2, 4)])
def test_cart_and_its_pruning_agree_with_scikit_learn(seed, classes, criterion):
    classifier = pytest.importorskip("sklearn.tree").DecisionTreeClassifier
    data, weights = continuous(seed, classes)
    shared = {"criterion": criterion, "max_depth": 4}
    rows = (data.cells.T, data.labels, weights)

    tree = mltrees.build(data, sample_weight=weights, preset="cart", **shared)
    assert_same_as_sklearn(tree.flat, classifier(**shared).fit(*rows).tree_)

    alphas = classifier(**shared).cost_complexity_pruning_path(*rows).ccp_alphas
    steps = weakest_links(tree.flat, tree.options)
    np.testing.assert_allclose([step.alpha for step in steps], alphas[1:])

    for alpha in [0, *alphas[1::2] * 1.0001, 1]:
        pruning = {"preset": "cart", "prune": "cost-complexity", "alpha": alpha}
        pruned = mltrees.build(data, sample_weight=weights, **pruning, **shared)
        assert_same_as_sklearn(pruned.flat, classifier(ccp_alpha=alpha, **shared).fit(*rows).tree_)
