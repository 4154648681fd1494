"""A tree gets the same verdict however it is printed."""

import shutil
import subprocess
from itertools import product
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, export_graphviz, export_text

import mltrees
from mltrees import InputError, check
from mltrees.data.frames import to_frame
from mltrees.formats.registry import read_tree
from mltrees.learn.options import Options
from tests.learn.test_peers import EXAMPLES, WEKA, needs_weka
from tests.oracles.learner import PlainLearner
from tests.oracles.marker import PlainMarker
from tests.teach.layouts import printed
from tests.teach.test_check import table

TENNIS = {
    "counts_for_leaves": """\
[9 Yes/5 No]
| Outlook = Sunny: [2 Yes/3 No]
| | Humidity = High: [0 Yes/3 No]
| | Humidity = Normal: [2 Yes/0 No]
| Outlook = Overcast: [4 Yes/0 No]
| Outlook = Rain: [3 Yes/2 No]
| | Wind = Weak: [3 Yes/0 No]
| | Wind = Strong: [0 Yes/2 No]
""",
    "counts_then_predictions": """\
Outlook = Sunny [3 2]
|\tHumidity = High [3 0]: No
|\tHumidity = Normal [0 2]: Yes
Outlook = Overcast [0 4]: Yes
Outlook = Rain [2 3]
|\tWind = Weak [0 3]: Yes
|\tWind = Strong [2 0]: No
<Test results>
1: actual No, predicted No
2: actual Yes, predicted Yes
2 of 2 right
""",
    "braces": """\
Outlook = Overcast: Yes {No=0, Yes=4}
Outlook = Rain
|   Wind = Strong: No {No=2, Yes=0}
|   Wind = Weak: Yes {No=0, Yes=3}
Outlook = Sunny
|   Humidity = High: No {No=3, Yes=0}
|   Humidity = Normal: Yes {No=0, Yes=2}
""",
    "chatter_and_arrays": """\
Name: Student 17
loading data...
My tree:
{'Outlook': {'Overcast': ['Yes'],
 'Rain': {'Wind': {'Strong': array(['No'], dtype=object), 'Weak': array(['Yes'], dtype=object)}},
 'Sunny': {'Humidity': {'High': ['No'], 'Normal': ['Yes']}}}}
Accuracy: 1.0
""",
    "if_else": """\
def classify(outlook, humidity, wind):
    if outlook == "Overcast":
        return "Yes"
    elif outlook == "Sunny":
        if humidity == "High":
            return "No"
        else:
            return "Yes"
    else:
        return "Yes" if wind == "Weak" else "No"
""",
    "misspelt": """\
{'Outlook': {'Overcast': 'Yes', 'Rainy': {'Wind': {'Strong': 'No', 'Week': 'Yes'}},
 'Sunny': {'Humidity': {'High': 'No', 'Normal': 'Yes'}}}}
""",
}
SUNNY = "Outlook = Sunny\n  Humidity = High: No\n  Humidity = Normal: Yes\n"
PLAIN = f"{SUNNY}Outlook = Overcast: Yes\nOutlook = Rain\n  Wind = Weak: Yes\n  Wind = Strong: No\n"


@pytest.mark.parametrize("name", TENNIS)
def test_what_students_print_is_right(name):
    assert check("tennis", TENNIS[name]).nodes == 8
    assert check("tennis", TENNIS[name])
    swapped = TENNIS[name].replace("High", "\0").replace("Normal", "High").replace("\0", "Normal")
    assert check("tennis", swapped).score == 0.75


def test_a_question_with_a_true_and_a_false_branch():
    text = (
        "Node: Outlook == Overcast\n  true branch:\n    Leaf -> Yes\n  false branch:\n"
        "    Node: Humidity == High (gain 0.18)\n      true branch:\n        Leaf -> No\n"
        "      false branch:\n        Leaf -> Yes"
    )
    assert check("tennis", text, splits="binary", max_depth=2)


def test_the_feedback_says_how_words_were_read():
    assert check("tennis", TENNIS["misspelt"]).notes == ("Read 'Rainy' as Rain, 'Week' as Weak.",)
    own = PLAIN.replace("Outlook", "sky").replace("Strong", "gale")
    with pytest.raises(InputError, match="tests 'sky'"):
        check("tennis", own)
    verdict = check("tennis", own, rename={"sky": "Outlook", "gale": "Strong"})
    assert "  8 Wind=Strong: No" in verdict.text(show_tree=True)
    assert verdict


@pytest.mark.parametrize(
    "text",
    [
        PLAIN + PLAIN,
        f"{PLAIN}\nAs rules:\nOutlook=Sunny and Humidity=High -> No\nOutlook=Overcast -> Yes",
        f"Gain(S, Outlook) = 0.247\nWind = 0.048\nBest attribute: Outlook\n{PLAIN}",
        f"{PLAIN}Outlook=Sunny, Humidity=High, Wind=Weak -> No\nPredictions:\n  No\n  Yes",
        "{'Wind': {'Weak': 'Yes', 'Strong': 'No'}}\n" + TENNIS["misspelt"],
        PLAIN.replace("  ", ""),
    ],
)
def test_the_tree_is_found_among_other_output(text):
    assert check("tennis", text)


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        (PLAIN + "\n" + PLAIN.replace("High: No", "High: Yes"), "different trees"),
        (PLAIN.replace("Normal: Yes", "Normal"), "leads nowhere"),
        (PLAIN.replace("High: No", "High: not Yes"), "cannot tell what 'not Yes' means"),
        (PLAIN.replace("High: No", "High: No -> Yes"), "two classes"),
        (PLAIN.replace("Overcast", "Rainy"), "both 'Rainy' and 'Rain'"),
        (TENNIS["misspelt"][:75], "never closed"),
        ("Accuracy: 1.0\nPrediction: Yes", "does not begin a tree"),
        ("Outlook = Sunny [2 3]\nOutlook = Overcast [4 0]\nOutlook = Rain [3 2]", "line 1"),
    ],
)
def test_what_is_in_doubt_needs_a_person(text, doubt):
    with pytest.raises(InputError, match=doubt):
        check("tennis", text)


def test_a_convention_may_confirm_a_tree_but_not_fail_one_that_its_opposite_makes_right():
    data, text = table("x y / 1 a / 2 b"), "x <= 1.5\n  left: {}\n  right: {}"
    assert "left or first branch" in check(data, text.format("a", "b")).notes[0]
    assert not check(data, text.format("a", "a"))
    with pytest.raises(InputError, match="right if read the other way"):
        check(data, text.format("b", "a"))


def test_a_threshold_rounded_from_a_best_one_is_right():
    data = table("x y / 0.131 a / 0.133 a / 0.137 b / 0.139 b / 0.2 b")
    text = "|--- x <= {0}\n|   |--- class: a\n|--- x >  {0}\n|   |--- class: b"
    assert all(check(data, text.format(each), preset="cart") for each in ("0.13", "0.14", "0.1"))
    assert not any(check(data, text.format(each)) for each in ("0.12", "0.132", "0.130"))
    with pytest.raises(InputError, match="read as not rounded"):
        check(table("x y / 1 a / 2 b / 3 b"), text.format("2"))


@pytest.mark.parametrize("seed", range(12))
def test_random_trees_in_random_layouts_get_the_plain_trees_verdict(seed):
    random = Random(seed)
    whole = mltrees.load(random.choice(["car", "weather", "tennis", "iris", "restaurant", "golf"]))
    data = whole.take(np.array(random.sample(range(len(whole)), min(len(whole), 30))))
    options = Options.of(splits=random.choice(["multiway", "binary"]))
    marker, roots = PlainMarker(data, options, pick=random.choice), []
    for _ in range(40):
        root = PlainLearner.tree(marker)
        for _ in range(random.choice([0, 0, 1, 2])):
            marker.mutate(root, random)
        # Rules and `elif` cannot tell three branches from two splits, so those go by the options.
        sizes = {len(node.children) for node in root.breadth_first()}
        is_printable = 1 not in sizes and (options.splits == "multiway" or max(sizes) == 2)
        roots += [root] * (bool(root.children) and is_printable)
    texts = [printed(root, random) for root in roots]
    plain, laid_out = (
        mltrees.check_all(data, each, **options.keywords()) for each in (roots, texts)
    )
    assert {verdict.status for verdict in plain} == {"right", "wrong"}
    for text, expected, verdict in zip(texts, plain, laid_out, strict=True):
        got, due = ((one.status, one.score, one.nodes) for one in (verdict, expected))
        assert got == due, f"{text}\n{verdict}\n{expected}"


# Real tools


def scikit_learns(frame, **settings):
    cells, target = frame.iloc[:, :-1], frame.iloc[:, -1]
    kind = DecisionTreeRegressor if target.dtype == float else DecisionTreeClassifier
    return kind(random_state=0, **settings).fit(cells, target)


@pytest.mark.parametrize("has_names", [True, False])
def test_export_text_in_all_its_options(has_names):
    frame = to_frame(mltrees.load("iris"))
    model, names = scikit_learns(frame), list(frame.columns[:-1]) if has_names else None
    for decimals, spacing, weights in product((1, 2, 5), (1, 3), (True, False)):
        settings = {"decimals": decimals, "spacing": spacing, "show_weights": weights}
        text = export_text(model, feature_names=names, **settings)
        assert check(frame, text, preset="cart").score == 1, text
        assert len(read_tree(text, "shown")[0]) == model.tree_.node_count
    with pytest.raises(InputError, match="cut short"):
        check(frame, export_text(model, max_depth=1), preset="cart")


@pytest.mark.parametrize("label", ["all", "root", "none"])
def test_export_graphviz_in_all_its_options(label):
    frame = to_frame(mltrees.load("iris"))
    model = scikit_learns(frame)
    for classes, flag, names in product((None, True, model.classes_), (True, False), (0, 1)):
        flags = ("special_characters", "node_ids", "proportion", "filled", "leaves_parallel")
        settings = dict.fromkeys(flags, flag) | {
            "feature_names": frame.columns[:-1] if names else None
        }
        text = export_graphviz(model, label=label, class_names=classes, **settings)
        assert check(frame, text, preset="cart").score == 1, text
        assert len(read_tree(text, "shown")[0]) == model.tree_.node_count


def test_one_hot_columns_and_numbered_classes():
    frame = to_frame(mltrees.load("tennis")).astype(str)
    cells, codes = pd.get_dummies(frame.iloc[:, :-1]), (frame.iloc[:, -1] == "Yes") * 1
    model = DecisionTreeClassifier(random_state=0).fit(cells, codes)
    for export in export_text, export_graphviz:
        assert check("tennis", export(model, feature_names=list(cells)), preset="cart")


def test_scikit_learns_regression():
    frame = to_frame(mltrees.load("iris")).iloc[:, :-1]
    model, settings = scikit_learns(frame, max_depth=3), {"task": "regression", "max_depth": 3}
    for text in export_text(model), export_graphviz(model), export_graphviz(model, label="none"):
        assert check(frame, text, **settings), text
        assert read_tree(text, "shown")[0].schema.is_regression


def test_matlabs_view():
    text = (
        "Decision tree for classification\n"
        "1  if x3<2.45 then node 2 elseif x3>=2.45 then node 3 else Iris-setosa\n"
        "2  class = Iris-setosa\n"
        "3  if x4<1.75 then node 4 elseif x4>=1.75 then node 5 else Iris-versicolor\n"
        "4  class = Iris-versicolor\n5  class = Iris-virginica\n"
    )
    assert check("iris", text, preset="cart", max_depth=2)
    sets = "1  if Outlook in {Rain Sunny} then node 2 elseif Outlook=Overcast then node 3 else Yes"
    assert check("tennis", f"{sets}\n2  class = No\n3  class = Yes", preset="cart", max_depth=1)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
@pytest.mark.parametrize(
    ("name", "task"), [("iris", None), ("tennis", None), ("iris", "regression")]
)
def test_what_rpart_really_prints(name, task, tmp_path):
    frame = to_frame(mltrees.load(name)).iloc[:, : -1 if task else None]
    frame.to_csv(tmp_path / "t.csv", index=False)
    script = (
        f"library(rpart); d <- read.csv('t.csv', stringsAsFactors=TRUE); "
        f"rpart({frame.columns[-1]} ~ ., d, minsplit=2, minbucket=1, cp=-1, maxdepth=3)"
    )
    text = subprocess.check_output(["Rscript", "-e", script], cwd=tmp_path, text=True)
    verdict = check(frame, text, preset="cart", max_depth=3, task=task)
    assert verdict, verdict
    assert len(read_tree(text, "shown")[0]) == verdict.nodes == 2 * text.count(" *\n") - 1


@needs_weka
@pytest.mark.parametrize(
    ("learner", "name"), [("SimpleCart", "weather.nominal"), ("SimpleCart", "iris")]
)
def test_what_wekas_cart_really_prints(learner, name):
    path = Path(EXAMPLES, f"{name}.arff")
    command = [
        "java",
        "-cp",
        WEKA,
        f"weka.classifiers.trees.{learner}",
        "-t",
        path,
        "-U",
        "-M",
        "1",
    ]
    text = subprocess.check_output([*command, "-no-cv"], text=True)
    verdict = check(path, text, preset="cart")
    assert f"Size of the Tree: {verdict.nodes}\n" in text
    assert verdict.score > 0.6


def test_an_ordered_attribute_that_is_tested_twice_is_two_nodes():
    rows = pd.DataFrame({"size": list("SSSMML"), "y": list("aaabbc")})
    order = {"size": ["S", "M", "L"]}
    code = "if size == 'S':\n  return 'a'\nelif size == 'M':\n  return 'b'\nelse:\n  return 'c'"
    for tree in mltrees.build(rows, ordinal=order).format("rules"), code:
        assert check(rows, tree, ordinal=order)
