"""What `check` accepts, and what it says of each kind of fault."""

import collections
import subprocess

import numpy as np
import pandas as pd
import pytest

import mltrees
from mltrees import InputError, check
from mltrees.data.frames import to_frame
from tests.cli.test_commands import GOLF
from tests.learn.test_peers import EXAMPLES, WEKA, needs_weka

WEATHER = """\
outlook = sunny
|   humidity {left}: yes
|   humidity {right}: no
outlook = overcast: yes
outlook = rain
|   windy = true: no
|   windy = false: yes
"""


def table(text):
    """Rows parted by slashes, the first holding the names."""
    names, *rows = (row.split() for row in text.split("/"))
    frame = pd.DataFrame(rows, columns=names).replace("?", None)
    return frame.astype({name: float for name in names if name.startswith("x")})


def faults(*arguments, **keywords):
    return [(fault.node, fault.kind) for fault in check(*arguments, **keywords).faults]


@pytest.mark.parametrize("form", ["text", "tree", "dict", "json"])
def test_the_learners_tree_is_right_in_each_format(form):
    assert check("car", mltrees.build("car").format(form))


def test_a_tree_may_be_an_object_a_dictionary_or_a_file(tmp_path):
    tree = mltrees.build("golf")
    tree.save(tmp_path / "a=b.txt")
    nested = collections.defaultdict(dict)
    nested["Outlook"] = {
        "overcast": np.str_("yes"),
        "SUNNY": {"Windy": {True: "no", np.False_: "yes"}},
        "rainy": collections.OrderedDict(humidity={"high": "No", "normal": "Yes"}),
    }
    for written in (tree, tree.root, nested, tmp_path / "a=b.txt", str(tmp_path / "a=b.txt")):
        assert check("golf", written)
    with pytest.raises(InputError, match="int is not a tree"):
        check("golf", 5)
    with pytest.raises(InputError, match="check_all"):
        check("golf", tmp_path)


def test_the_adult_model_is_right_and_a_value_on_neither_side_goes_right():
    settings = {"preset": "cart", "no_reuse": True, "min_split": 5}
    data = mltrees.load("adult-prepared")
    model = mltrees.build(data, **settings).format("adult")
    assert check(data, model, **settings).nodes > 1100
    assert check(data, model.replace("Never-married,Not-married:n3", "Not-married:n3"), **settings)


def test_spacing_and_the_spelling_of_numbers_do_not_matter():
    data = table("credit_rating size y / very-good 1 0 / poor 1 1 / very-good 2 0")
    assert check(data, {"Credit Rating": {"Very Good": 0.0, "POOR": 1.0}})


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        ("<= 70", "> 70", []),
        ("< 77.5", "> 77.5", []),
        ("<= 70", ">= 85", []),
        ("< 85", ">= 85", []),
        ("<= 85", "> 85", [(2, "wrong cut")]),
        ("< 70", "> 70", [(2, "missing branch")]),
        ("<= 70", ">= 70", [(2, "overlapping branches")]),
    ],
)
def test_a_threshold_is_judged_by_how_it_divides_the_rows(left, right, expected):
    text = WEATHER.format(left=left, right=right)
    assert faults("weather", text)[:1] == expected


def test_one_slip_is_one_fault():
    assert faults("golf", GOLF.replace("5 class=No", "5 class=Yes")) == [(5, "wrong class")]
    lopped = GOLF.replace(" elseif windy=False then node 6", "").replace("6 class=Yes\n", "")
    assert faults("golf", lopped) == [(2, "missing branch")]
    pure = "30 if windy=True then node 9 else node 10\n9 class=Yes\n10 class=Yes"
    overgrown = GOLF.replace("node 3", "node 30").replace("3 class=Yes", pure)
    assert faults("golf", overgrown) == [(30, "needless split")]


def test_a_wrong_root_is_shown_beside_the_best_and_the_rest_is_judged_on_its_own_rows():
    high = {"outlook": {"Sunny": "No", "Overcast": "Yes", "Rainy": "No"}}
    normal = {"windy": {True: "Yes", False: "Yes"}}
    verdict = check("golf", {"humidity": {"High": high, "Normal": normal}}, max_depth=2)
    (fault,) = verdict.faults
    assert (fault.node, fault.path, fault.counts) == (1, (), {"Yes": 9, "No": 5})
    assert fault.chosen == ("humidity", pytest.approx(0.1518, abs=1e-4), None)
    assert fault.best == ("outlook", pytest.approx(0.2467, abs=1e-4), None)


def test_stopping_early_shows_the_path_and_the_split_that_was_due():
    tree = {"outlook": {"Sunny": "Yes", "Overcast": "Yes", "Rainy": "No"}}
    first, _ = check("golf", tree).faults
    assert (first.kind, first.path, first.best.split) == (
        "stops early",
        ("outlook=Sunny",),
        "windy",
    )
    for limit in ({"max_depth": 1}, {"min_split": 6}, {"min_leaf": 3}):
        assert check("golf", tree, **limit)
        assert faults("golf", GOLF, **limit) == [(2, "needless split"), (4, "needless split")]


def test_where_nothing_gains_the_tree_may_stop_or_go_on():
    xor = table("a b y / f f no / f t yes / t f yes / t t no")
    full = {"b": {"f": {"a": {"f": "no", "t": "yes"}}, "t": {"a": {"f": "yes", "t": "no"}}}}
    assert all(check(xor, tree) for tree in (full, "class=no", "class=yes"))
    assert faults(xor, full, min_gain=0) == [(1, "needless split")]


def test_one_occupied_branch_is_right_only_where_nothing_divides_and_not_on_a_used_attribute():
    data = table("a b y / p u yes / p u no / q u no / q v no / q v no")
    for empty in ({}, {"v": "no"}, {"v": None}, {"v": "anything"}):
        assert check(data, {"a": {"p": {"b": {"u": "no"} | empty}, "q": "no"}})
    assert faults(data, {"a": {"p": {"a": {"p": "no"}}, "q": "no"}}) == [(2, "reused attribute")]
    below_empty = {"a": {"p": {"b": {"u": "no", "v": {"a": {"p": "no"}}}}, "q": "no"}}
    assert faults(data, below_empty) == [(5, "needless split")]


def test_a_number_may_be_tested_again_unless_reuse_is_forbidden():
    data = table("x y / 1 a / 2 b / 3 a")
    tree = mltrees.build(data)
    assert faults(data, tree, no_reuse=True) == [(3, "reused attribute")]


def test_tied_thresholds_with_different_ratios_let_either_attribute_win():
    # The splits at 1.5 and 2.5 both gain 0.1281, with ratios 0.2165 and 0.1300; c has 0.1711.
    data = table("x c y / 1 r b / 2 q b / 2 q a / 3 r c / 3 p b / 4 r a / 4 r b")
    settings = {"criterion": "gain-ratio", "max_depth": 1}
    assert check(data, "x <= 1.5: b\nx > 1.5: b", **settings)
    assert check(data, {"c": {"p": "b", "q": "b", "r": "b"}}, **settings)
    (fault,) = check(data, "x <= 2.5: b\nx > 2.5: b", **settings).faults
    assert (fault.kind, fault.best.split) == ("wrong cut", "x<=1.5")


@pytest.mark.parametrize(
    ("data", "tree", "keywords", "hint"),
    [
        ("golf", "outlook in {Sunny,Rainy}: No\noutlook=Overcast: Yes", {}, "--splits binary"),
        ("golf", GOLF, {"preset": "cart"}, "--splits multiway"),
        ("x y / 1 a / 2 b / 3 a", {"x": {1: "a", 2: "b", 3: "a"}}, {}, "--preset id3"),
        ("x y / 1 a / 2 a / 3 b", "x <= 2: a\nx > 2: b", {"preset": "id3"}, "without --preset id3"),
        ("c y / p a / q b / ? b", {"c": {"p": "a", "q": "b", "?": "b"}}, {}, "--missing value"),
    ],
)
def test_the_wrong_kind_of_split_hints_at_the_option_for_it(data, tree, keywords, hint):
    fault = check(table(data) if "/" in data else data, tree, **keywords).faults[0]
    assert (fault.node, fault.kind) == (1, "wrong kind of split")
    assert hint in fault.reason


def test_another_kind_of_split_is_right_if_it_divides_the_rows_alike():
    data = table("x y / 0 a / 1 b")
    assert check(data, {"x": {0: "a", 1: "b"}})
    assert check(data, "x < 0.5: a\nx >= 0.5: b", preset="id3")
    assert check(table("age y / <=30 a / >30 b"), "age <= 30: a\nage > 30: b")


def test_a_subset_that_beats_the_learners_guess_among_many_values_is_right():
    random = np.random.default_rng(1)
    rows = {
        "c": random.choice(list("abcdefghijklmn"), 300),
        "y": random.choice(list("ABCDEF"), 300),
    }
    counts = pd.crosstab(rows["c"], rows["y"])
    masks = (np.arange(1, 1 << 13)[:, None] >> np.arange(14) & 1).astype(bool)
    sides = masks @ counts.to_numpy(), ~masks @ counts.to_numpy()
    best = masks[sum((side**2).sum(axis=1) / side.sum(axis=1) for side in sides).argmax()]
    text = "\n".join(
        f"c in {{{','.join(counts.index[side])}}}: {counts[side].sum().idxmax()}"
        for side in (best, ~best)
    )
    settings = {"preset": "cart", "max_depth": 1}
    guess = mltrees.build(pd.DataFrame(rows), **settings)
    assert {*guess.root.children[0].condition.values} not in [
        {*counts.index[s]} for s in (best, ~best)
    ]
    assert check(pd.DataFrame(rows), text, **settings)
    assert check(pd.DataFrame(rows), guess, **settings)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("windy", "gust", "node 2 tests 'gust', but the attributes of golf are outlook, temp"),
        ("Rainy", "Wet", "the values of outlook in golf are Sunny, Overcast, Rainy"),
        (
            "5 class=No",
            "5 class=Stay",
            "node 5 names the class 'Stay', but the classes of golf are Yes",
        ),
        ("windy=False", "humidity=High", "cannot read 'humidity=High'"),
        (
            "=Normal then node 7 elseif humidity=High",
            "<=7 then node 7 elseif humidity>7",
            "the threshold",
        ),
    ],
)
def test_names_that_are_not_the_datas_are_bad_input(old, new, message):
    with pytest.raises(InputError, match=message):
        check("golf", GOLF.replace(old, new))


def test_a_deep_chain_is_judged_and_its_faults_stay_readable():
    data = pd.DataFrame({"x": range(1100), "y": ["a", "b"] * 550})
    head, _, tail = mltrees.build(data).format().rpartition("class=")
    verdict = check(data, f"{head}class={'a' if 'b' in tail else 'b'}")
    (fault,) = verdict.faults
    assert len(fault.path) == 1099
    assert "1,091 more" in str(verdict)


def test_hundreds_of_faults_fit_on_a_page():
    verdict = check("car", mltrees.build("car", splits="binary", criterion="gini"), no_reuse=True)
    lines = str(verdict).splitlines()
    assert len(verdict.faults) > 70
    assert len(lines) < 80
    assert max(map(len, verdict.text(details=True).splitlines())) <= 100
    assert verdict.text(details=True).count("\nNode ") == len(verdict.faults)


@pytest.mark.parametrize(
    "settings",
    [
        {"preset": "c45"},
        {"preset": "c45", "raise_": False},
        {"prune": "greedy"},
        {"prune": "bottom-up", "raise_": True},
        {"preset": "cart", "prune": "cost-complexity"},
    ],
)
def test_pruning_too_little_or_too_much_is_wrong(settings):
    data = mltrees.load("house-votes")
    tree = mltrees.build(data, **settings)
    assert check(data, tree, **settings)
    unpruned = check(data, tree.fit.grown.root, **settings)
    assert {fault.kind for fault in unpruned.faults} == {"wrong pruning"}
    (stump,) = check(data, "class=democrat", **settings).faults
    assert "pruning keeps a split here, on physician-fee-freeze" in stump.reason


def test_a_tie_may_be_broken_otherwise_in_a_pruned_tree():
    frame = to_frame(mltrees.load("house-votes"))
    frame.insert(len(frame.columns) - 1, "twin", frame["physician-fee-freeze"])
    text = mltrees.build(frame, preset="c45").format().replace("physician-fee-freeze", "twin")
    assert check(frame, text, preset="c45")


def test_a_tie_may_be_broken_otherwise_in_a_part_that_was_pruned_away():
    """`a` and `b` tie. The validation row keeps a split on `a`, and prunes one on `b`."""
    data = table("a b y / p p no / p p no / q q yes")
    settings = {"prune": "greedy", "valid": table("a b y / q p yes")}
    assert mltrees.build(data, **settings).root.attribute == "a"
    assert check(data, "class=no", **settings)


def test_a_pruning_fault_admits_to_hidden_ties_only_where_there_are_some():
    tied = table("a b y / p p no / p p no / q q yes")
    (fault,) = check(tied, "class=no", prune="greedy", valid=tied).faults
    assert "Ties in the pruned parts could change this, though 20 random ways" in fault.reason
    (fault,) = check("golf", "class=Yes", prune="greedy", valid="golf").faults
    assert fault.reason == "It is a leaf, but pruning keeps a split here, on outlook."


def test_under_c45_close_numbers_are_kept_together_as_j48_keeps_them():
    rows = pd.DataFrame({"x": [1.0] * 3 + [1.000001] * 3, "y": list("aaabbb")})
    apart = "x <= 1: a\nx > 1: b"
    assert check(rows, "class=a", preset="c45")
    assert not check(rows, apart, preset="c45")
    assert check(rows, apart, preset="c45", c45_rules=False)


def test_a_dictionarys_keys_may_be_the_sides_of_a_threshold():
    def tree(left, right):
        sunny, rain = (
            {"humidity": {left: "yes", right: "no"}},
            {"windy": {True: "no", False: "yes"}},
        )
        return {"outlook": {"sunny": sunny, "overcast": "yes", "rain": rain}}

    assert check("weather", tree("<=75", "> 75"))
    assert check("weather", tree("<85", "≥85"))
    assert faults("weather", tree("<=85", ">85"))[0] == (2, "wrong cut")


def test_none_without_quotation_marks_is_the_category_of_that_name():
    assert check("restaurant", {"Patrons": {None: "No", "Some": "Yes", "Full": "No"}}, max_depth=1)


def test_going_on_past_a_stop_is_one_slip_however_far_it_goes():
    assert faults("car", mltrees.build("car"), max_depth=0) == [(1, "needless split")]
    data = table("a b y / p p no / p q no / q p no")
    assert faults(data, "a=p\n b=p: no\n b=q: no\na=q: no") == [(1, "needless split")]


def test_a_wrong_split_under_c45_shows_the_ratios():
    (fault,) = check("golf", "windy=True: No\nwindy=False: Yes", preset="c45").faults
    assert (fault.kind, fault.best.split) == ("wrong attribute", "outlook")
    assert fault.best.gain_ratio == pytest.approx(0.1564, abs=1e-4)


def test_wekas_rounding_of_a_threshold_is_allowed_for():
    data = table("x y / 0.1 a / 0.1 a / 0.12345641 a / 0.5 b / 0.6 b / 0.7 b")
    assert check(data, "x <= 0.123456: a\nx > 0.123456: b", preset="c45")
    assert faults(data, "x <= 0.123456: a\nx > 0.123456: b")[0] == (1, "wrong cut")


@needs_weka
@pytest.mark.parametrize("name", ["labor", "soybean"])  # J48 raises subtrees in both.
def test_what_j48_prints_is_right(name):
    path = EXAMPLES / f"{name}.arff"
    command = ["java", "-cp", WEKA, "weka.classifiers.trees.J48", "-t", path, "-no-cv"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert check(path, printed, preset="c45")
    assert not check(path, printed, preset="c45", raise_=False)


@needs_weka
def test_j48s_tree_is_right_where_its_tolerance_for_close_numbers_matters():
    path = EXAMPLES / "glass.arff"
    command = ["java", "-cp", WEKA, "weka.classifiers.trees.J48", "-t", path, "-no-cv"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert check(path, printed, preset="c45")


@needs_weka
def test_a_raised_test_may_meet_values_that_it_has_no_branch_for():
    data = mltrees.load(EXAMPLES / "credit-g.arff")
    settings = {"empty_branches": "drop", "prune": "bottom-up", "raise_": True}
    assert check(data, mltrees.build(data, **settings).format(), **settings)
