"""`explain` as its users meet it: the textbooks' figures, the reasons given, and the interfaces."""

import json
import pickle
import re

import numpy as np
import pandas as pd
import pytest

import mltrees
from mltrees import InputError
from mltrees.data.frames import to_frame


def prose(explanation):
    """The text, with every run of blanks and line ends as one blank."""
    return " ".join(str(explanation).split())


def explained(data, node=1, **options):
    return prose(mltrees.build(data, **options).explain(node))


def table(header, rows):
    return pd.DataFrame([row.split() for row in rows.split("/")], columns=header.split())


def quinlans_missing_value():
    frame = to_frame(mltrees.load("weather"))
    frame.loc[(frame.outlook == "overcast") & (frame.temperature == 72), "outlook"] = None
    return frame


def test_mitchells_entropy_and_gains():
    text = explained("tennis")
    assert "14 rows: 9 Yes, 5 No." in text
    assert "Entropy = -9/14 log2(9/14) - 5/14 log2(5/14) = 0.9403" in text
    assert "Outlook=Sunny 2 3 5 0.9710" in text
    assert "= 5/14 * 0.9710 + 4/14 * 0.0000 + 5/14 * 0.9710 = 0.6935" in text
    gains = r"Gain = \S+ - \S+ = (\S+)"
    assert re.findall(gains, text) == ["0.2467", "0.0292", "0.1518", "0.0481"]
    assert re.findall(gains, explained("tennis", 2)) == ["0.5710", "0.9710", "0.0200"]


def test_mitchells_thresholds():
    days = pd.DataFrame({"T": [40, 48, 60, 72, 80, 90], "Play": list("NNYYYN")})
    text = explained(days)
    assert "T<=54 2, 0 1, 3 0.5409 0.4591 best" in text
    assert "T<=85 2, 3 1, 0 0.8091 0.1909" in text


def test_witten_and_franks_gain_ratios():
    text = explained("tennis", criterion="gain-ratio")
    assert re.findall(r"Gain ratio = \S+ / (\S+) = (\S+)", text) == [
        ("1.5774", "0.1564"),
        ("1.5567", "0.0188"),
        ("1.0000", "0.1518"),
        ("0.9852", "0.0488"),
    ]
    days = to_frame(mltrees.load("tennis"))
    days.insert(0, "code", list("abcdefghijklmn"))
    text = explained(days, keep="code", criterion="gain-ratio")
    assert "code wins with the highest gain ratio, 0.2470" in text


def test_quinlans_unknown_outlook():
    text = explained(quinlans_missing_value(), criterion="gain-ratio")
    assert "Gain = 13/14 * (0.9612 - 0.7469) = 0.1990" in text
    assert "- 1/14 log2(1/14) = 1.8092" in text
    assert re.findall(r"outlook=\w+ \d \d \d \S+ (\d+/13)", text) == ["5/13", "3/13", "5/13"]


def test_han_and_kambers_subsets_with_exact_fractions():
    text = explained("buys-computer", preset="cart")
    assert "Gini = 1 - (9/14)^2 - (5/14)^2 = 45/98 = 0.4592" in text
    assert re.findall(r"Weighted Gini = [^=]+= (\S+) = (\S+)", text) == [
        ("5/14", "0.3571"),
        ("31/70", "0.4429"),
        ("18/49", "0.3673"),
        ("3/7", "0.4286"),
    ]
    assert "Gain = 45/98 - 5/14 = 5/49 = 0.1020" in text
    assert "There are 3 ways" in text


def test_tans_income():
    incomes = [60, 70, 75, 85, 90, 95, 100, 120, 125, 220]
    returns = pd.DataFrame({"income": incomes, "cheat": list("NNNYYYNNNN")})
    assert "income<=97.5 3, 3 4, 0 0.3000 0.1200 best" in explained(returns, criterion="gini")


def test_russell_and_norvigs_tie():
    tree = mltrees.build("restaurant")
    gains = {c.attribute: c.score for c in tree.explain(1).nodes[0].working.candidates}
    assert f"{tree.root.attribute} wins with the highest gain, 0.5409" in prose(tree.explain(1))
    assert gains["Type"] == pytest.approx(0, abs=1e-12)
    (full,) = (node for node in tree.root.children if node.children)
    explanation = tree.explain(full.number)
    assert len(explanation.nodes[0].working.best) == 5
    assert f"A tie goes to the first column, so {full.attribute} wins." in prose(explanation)


def test_zhous_watermelons():
    columns = {
        "色泽": "01102011102202120",
        "根蒂": "00000111122011100",
        "敲声": "01010000122001001",
        "纹理": "00000010102211021",
        "脐部": "00000111122200121",
        "触感": "00000110010100100",
        "好瓜": "是" * 8 + "否" * 9,
    }
    melons = pd.DataFrame({name: [f"v{x}" for x in cells] for name, cells in columns.items()})
    assert "= 0.9975" in explained(melons)
    assert "纹理 wins with the highest gain, 0.3806" in explained(melons)
    assert "根蒂, 脐部 and 触感 tie" in explained(melons, 2)


def test_a_missing_value_is_shared_by_its_class():
    colours = ["red"] * 2 + ["blue"] * 3 + ["green"] * 5 + [None] + ["red"] * 5 + ["blue"] * 3
    things = pd.DataFrame({"c": colours, "y": ["+"] * 11 + ["-"] * 8})
    text = explained(things, missing="by-class")
    assert "class + gives 0.2 to c=red, 0.3 to c=blue and 0.5 to c=green" in text
    assert "c=red 2 + 0.2 5 7.2" in text


XOR = table("a b y", "p p N / p q Y / q p Y / q q N")


@pytest.mark.parametrize(
    ("data", "node", "options", "words"),
    [
        ("tennis", 3, {}, "There is only one class, so growing stops. Leaf: Yes."),
        ("tennis", 2, {"max_depth": 1}, "(--max-depth), so growing stops. Leaf: No, the majority"),
        ("tennis", 2, {"min_split": 6}, "A node needs 6 rows to be split"),
        ("tennis", 2, {"min_leaf": 3}, "two branches with at least 3 rows each"),
        ("tennis", 1, {"min_gain": 0.3}, "must gain more than 0.3 (--min-gain). No attribute"),
        ("iris", 3, {"no_reuse": True}, "used above"),
        ("iris", 1, {"numeric": "median"}, "The threshold is at the median"),
        ("iris", 1, {}, "There are 42 thresholds; the best 5"),
        ("weather", 1, {"preset": "c45"}, "Penalty for 9 thresholds = log2(9) / 14 = 0.2264"),
        ("weather", 1, {"preset": "c45"}, "Average gain = (0.2467 + 0.0481) / 2 = 0.1474"),
        ("breast-cancer", 1, {"missing": "value"}, "the missing values are a third branch"),
        ("breast-cancer", 1, {"missing": "mode"}, "A missing value takes the commonest value"),
        ("breast-cancer", 1, {"missing": "drop"}, "grown on 683 rows"),
        (XOR, 1, {}, "The split gains nothing, but is made"),
        (table("a y", "p N / p Y"), 1, {}, "No attribute has two values among these rows"),
        (table("a y", "p N / p Y"), 1, {}, "Leaf: N. N and Y tie for the majority"),
        (table("a y", "p N / p N / p Y / q N"), 1, {"collapse": True}, "gets 1 row wrong, and"),
        (pd.DataFrame({"x": [1, 2, 3], "y": list("aba")}), 1, {}, "the lowest threshold wins"),
    ],
)
def test_reasons(data, node, options, words):
    assert words in explained(data, node, **options)


def test_an_empty_branch_and_a_nearly_pure_leaf_say_why():
    assert "No training row comes here" in explained("restaurant", "all")
    days = quinlans_missing_value()
    assert "Less than 1 row lies outside" in explained(days, "all", ignore="temperature")


def test_a_lead_too_small_for_four_places_gets_more():
    rows = table("a b y", "p p N / q q Y / p q N / q p N")
    text = explained(rows, sample_weight=[1, 1, 1, 1.00001])
    best, second = re.search(r"highest gain, (\S+); next is \w with (\S+)\.", text).groups()
    assert best > second
    assert best[:6] == second[:6]


def test_of_two_runners_up_that_tie_the_first_is_named():
    rows = table("w a b y", "p p p N / p p q N / p q p N / q q q Y / q q p Y / q p q Y")
    text = explained(rows, sample_weight=[1, 1 - 1e-11, 1, 1, 1, 1 + 1e-11])
    assert "next is a with" in text


def test_weights_are_shown_as_given():
    text = explained("tennis", sample_weight=[0] + [0.1] * 13)
    assert "13 rows, of weight 1.3: 0.9 Yes, 0.4 No." in text
    assert " 2 Sunny Hot High Strong No 0.1 3 Overcast" in text


def test_quinlans_pessimistic_estimates():
    votes = table("spend party", "/".join(["n D"] * 6 + ["y D"] * 9 + ["u R"]))
    text = explained(votes, None, prune="pessimistic")
    assert "Estimated errors: 3.2726 with the subtree, 2.4757 with a leaf." in text
    assert "leaf 2 6 0 0.2063 1.2378 leaf 3 9 0 0.1428 1.2848 leaf 4 1 0 0.7500 0.7500" in text
    assert "1 step took the tree from 4 nodes to 1" in text


@pytest.mark.parametrize("method", ["greedy", "bottom-up", "pessimistic", "cost-complexity"])
def test_every_step_of_pruning_is_listed(method):
    tree = mltrees.build("house-votes", prune=method, max_depth=4)
    explanation = tree.explain("all")
    steps = tree.fit.pruning.steps
    assert [each.grown_number for each in explanation.steps] == [step.node for step in steps]
    assert f"from {len(tree.fit.grown)} nodes to {len(tree)}" in prose(explanation)
    assert "and all below it, by a leaf" in prose(explanation)


def test_a_raised_test_is_worked_on_the_rows_that_chose_it():
    tree = mltrees.build("breast-cancer", prune="bottom-up", raise_=True)
    moved = [node for node in tree.explain("all").nodes if node.moved and node.children]
    node = next(node for node in moved if node.steps)
    assert node.working.mix.weight < sum(node.counts)
    text = prose(tree.explain(node.number))
    assert f"node {node.grown_number} of the grown tree" in text
    assert "It has not been searched again" in text
    assert f"raised its child's test on {node.attribute}" in text


def test_a_large_tree_gets_its_top_levels():
    tree = mltrees.build("car")
    assert [node.number for node in tree.explain().nodes] == list(range(1, 11))
    assert "10 of 408 nodes" in prose(tree.explain())
    assert "--node N" in prose(tree.explain())
    assert "--node" not in explained("tennis", None)
    assert [node.number for node in tree.explain([408, 2, 408]).nodes] == [408, 2]


def test_the_foot_of_a_long_chain():
    tree = mltrees.build(pd.DataFrame({"x": np.arange(1200), "y": ["a", "b"] * 600}))
    assert tree.depth == 1199
    assert f"Node {len(tree)}: x>1198.5" in prose(tree.explain(len(tree)))


@pytest.mark.parametrize("node", [0, 9, -1, 1.5, "root", [1, 99]])
def test_a_node_that_is_not_there(node):
    with pytest.raises(InputError, match="the tree has 8 nodes"):
        mltrees.build("golf").explain(node)


@pytest.mark.parametrize(
    ("data", "reading", "growing"),
    [
        ("golf", {"target": "windy"}, {"criterion": "gini"}),
        ("weather", {}, {"preset": "id3"}),
        ("house-votes", {}, {"prune": "greedy", "seed": 3}),
    ],
)
def test_a_saved_tree_takes_its_data(tmp_path, data, reading, growing):
    tree = mltrees.build(data, **reading, **growing)
    tree.save(tmp_path / "tree.json")
    for loaded in mltrees.load_tree(tmp_path / "tree.json"), pickle.loads(pickle.dumps(tree)):
        assert str(loaded.explain(data=data)) == str(tree.explain())
        with pytest.raises(InputError, match="data="):
            loaded.explain()


def test_other_rows_are_refused(tmp_path):
    tree = pickle.loads(pickle.dumps(mltrees.build(XOR)))
    for rows in XOR[:3], pd.concat([XOR, XOR]), XOR.replace("q", "r"), XOR.replace("Y", "Z"):
        with pytest.raises(InputError, match="do not give this tree"):
            tree.explain(data=rows)
    tree.save(tmp_path / "tree.txt")
    with pytest.raises(InputError, match="does not say how it was grown"):
        mltrees.load_tree(tmp_path / "tree.txt").explain(data=XOR)


def test_the_command_prints_what_python_does(run):
    expected = mltrees.build("golf", criterion="gini").explain([4, 2])
    words = "explain", "golf", "--criterion", "gini", "--node", 4, "--node", 2
    assert run(*words).stdout == f"{expected}\n"
    assert run(*words, "--format", "latex").stdout == expected.format("latex")
    assert json.loads(run(*words, "--json").stdout) == expected.to_dict()


def test_json_holds_the_facts(run):
    facts = json.loads(run("explain", "golf", "--criterion", "gini", "--json").stdout)
    root = facts["nodes"][0]["working"]
    assert (facts["classes"], root["mix"]["counts"]) == (["Yes", "No"], [9, 5])
    assert (root["mix"]["exact"], root["best"]) == ("45/98", ["outlook"])
    assert facts["nodes"][4]["path"] == ["outlook=Sunny", "windy=True"]


def test_files_go_by_their_extension(run, tmp_path):
    starts = {
        "a.md": "# The",
        "a.tex": "\\document",
        "a.html": "<!DOC",
        "a.json": "{",
        "a.txt": "The",
    }
    assert not run("explain", "golf", *(f"--output={name}" for name in starts)).stdout
    for name, start in starts.items():
        assert (tmp_path / name).read_text("utf-8").startswith(start)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--node 3000", "no node 3000"),
        ("--node 1 --all", "not both"),
        ("--json --format latex", "not both"),
        ("-o working.docx", "cannot tell from its extension"),
        ("-o rows.txt", "it is an input"),
    ],
)
def test_bad_usage(run, tmp_path, words, message):
    XOR.to_csv(tmp_path / "rows.txt", index=False)
    result = run("explain", "rows.txt", *words.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize("preset", ["cart", "c45"])
def test_the_overview_of_a_wide_table_works_out_just_the_best_attributes(preset):
    numbers = np.random.default_rng(0).normal(size=(60, 80))
    frame = pd.DataFrame(numbers).add_prefix("x").assign(y=np.where(numbers[:, 70] > 0, "a", "b"))
    tree = mltrees.build(frame, preset=preset)
    brief, full = tree.explain().nodes[0].working, tree.explain(node=1).nodes[0].working
    assert (len(brief.candidates), len(full.candidates), brief.best) == (60, 80, ("x70",))
    assert set(brief.candidates) <= set(full.candidates)
    left_out = set(full.candidates) - set(brief.candidates)
    assert max(c.score or 0 for c in left_out) <= min(c.score or 0 for c in brief.candidates)
    assert "The best 60 of 80:" in str(tree.explain())
