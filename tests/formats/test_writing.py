"""The exact text of each format."""

import json
from pathlib import Path

import numpy as np
import pytest
from anytree import RenderTree

import mltrees
from mltrees._util.messages import InputError
from mltrees.formats.registry import EXTENSIONS, MODULES, read_tree, write_tree
from mltrees.tree.conditions import Above, AtMost, Equals, OneOf, merge_conditions
from mltrees.tree.from_nodes import from_nodes
from mltrees.tree.routing import predict, predict_proba
from tests.formats.samples import census, income, node, reread, weather

FIRST_MODEL = Path(__file__).with_name("model_version_1.json")


def test_text():
    assert write_tree(income(), "text") == (
        "1 if school in {BSc,?} then node 2 elseif school in {none,HS} then node 3\n"
        "2 if age<=30.5 then node 4 elseif age>30.5 then node 5 elseif age=? then node 6\n"
        '3 class="<=50K"\n'
        '4 class="<=50K"\n'
        "5 if age<=60 then node 7 elseif age>60 then node 8\n"
        '6 class=">50K"\n'
        '7 class=">50K"\n'
        '8 class="<=50K"\n'
    )


def test_tree():
    assert write_tree(weather(), "tree") == (
        "1 outlook? [Yes 7, No 3]\n"
        "├── 2 outlook=Rainy: windy? [Yes 3, No 3]\n"
        "│   ├── 5 windy=True: class=No [No 2]\n"
        "│   └── 6 windy=False: class=Yes [Yes 3, No 1]\n"
        "├── 3 outlook=Foggy: class=Yes [no rows]\n"
        '└── 4 outlook="Very hot": class=Yes [Yes 4]\n'
    )


def test_a_tree_without_counts_looks_as_anytree_draws_it():
    tree = census()
    assert write_tree(tree, "tree") == RenderTree(tree.root).by_attr() + "\n"


def test_rules():
    assert write_tree(income(), "rules").splitlines() == [
        'if school in {BSc,?} and age<=30.5 then class="<=50K"'
        "  (node 4, support 2, accuracy 100.0%)",
        'if school in {BSc,?} and 30.5<age<=60 then class=">50K"'
        "  (node 7, support 3.33, accuracy 90.0%)",
        'if school in {BSc,?} and age>60 then class="<=50K"  (node 8, support 2, accuracy 100.0%)',
        'if school in {BSc,?} and age=? then class=">50K"  (node 6, support 1, accuracy 100.0%)',
        'if school in {none,HS} then class="<=50K"  (node 3, support 9, accuracy 100.0%)',
    ]
    assert "Foggy then class=Yes  (node 3, support 0)\n" in write_tree(weather(), "rules")
    assert 'if age=adult and sex=M then class=">50K"  (node 6)\n' in write_tree(census(), "rules")
    assert write_tree(from_nodes(node(None, "a")), "rules") == "if true then class=a  (node 1)\n"


@pytest.mark.parametrize(
    ("path", "merged"),
    [
        ([AtMost("x", 5), AtMost("x", 3), AtMost("x", 4)], "x<=3"),
        ([Above("x", 1), AtMost("y", 0), Above("x", 2)], "x>2 y<=0"),
        ([AtMost("x", 9), Above("x", 1), AtMost("x", 5), Above("x", 2)], "2<x<=5"),
        ([OneOf("c", ("p", "q", "r")), OneOf("c", ("q", "r", "s"))], "c in {q,r}"),
        ([Above("x", 1), Equals("x", None)], "x>1 x=?"),
    ],
)
def test_merging(path, merged):
    assert " ".join(map(str, merge_conditions(path))) == merged


def test_dict():
    assert write_tree(weather(), "dict") == (
        "{'outlook': {'Rainy': {'windy': {'True': 'No', 'False': 'Yes'}}, "
        "'Foggy': 'Yes', 'Very hot': 'Yes'}}\n"
    )


def test_adult_lists_every_value_and_the_attributes_used_so_far():
    assert write_tree(census(), "adult") == (
        "n1:NULL:age:young:n2:adult,old:n3:100\n"
        "n2:n1:leaf:<=50K\n"
        "n3:n1:sex:F:n4:M:n5:101\n"
        "n4:n3:leaf:<=50K\n"
        "n5:n3:age:adult:n6:young,old:n7:101\n"
        "n6:n5:leaf:>50K\n"
        "n7:n5:leaf:<=50K\n"
    )


def test_the_adult_rule_sends_unknown_values_right_and_is_saved_in_json():
    tree = reread(reread(census(), "adult"), "json")
    assert tree.schema.names == ["age", "sex"]
    adults_of_unknown_sex = np.array([[1, 1], [-1, np.nan]])
    assert predict_proba(tree, adults_of_unknown_sex).tolist() == [[0, 1], [0, 1]]


def test_mermaid():
    assert write_tree(income(), "mermaid").splitlines()[:10] == [
        "flowchart TD",
        '    n1["school"]',
        '    n2["age"]',
        '    n1 -->|"BSc, #63;"| n2',
        '    n3(["#60;#61;50K"])',
        '    n1 -->|"none, HS"| n3',
        '    n4(["#60;#61;50K"])',
        '    n2 -->|"≤ 30.5"| n4',
        '    n5["age"]',
        '    n2 -->|"#62; 30.5"| n5',
    ]


def test_json_is_still_written_as_version_1_was():
    written = write_tree(income(), "json", {"splits": "binary", "missing": "value"})
    assert written == FIRST_MODEL.read_text()
    assert len(json.loads(written)["nodes"]) == 8


def test_a_model_saved_by_the_first_release_opens():
    tree, options = read_tree(FIRST_MODEL.read_text(), "model")
    assert options == {"splits": "binary", "missing": "value"}
    assert tree.schema == income().schema
    ages, schools = [45, 70, np.nan, 45, 45], [2, 2, 2, np.nan, 0]
    assert predict(tree, np.array([ages, schools])).tolist() == [1, 0, 1, 1, 0]


def test_a_model_saved_in_version_2_opens(tmp_path):
    tree = mltrees.load_tree(FIRST_MODEL.with_name("model_version_2.json"))
    rows = tmp_path / "rows.csv"
    rows.write_text("size;day;price\nS;02/01/2024;1,50 €\nL;20/01/2024;9,00 €\n", "utf-8")
    assert tree.predict(rows).tolist() == [1.5, 30.5]
    texts = tree.format("json"), tree.sources[0].read_text("utf-8")
    again, saved = (json.loads(text, parse_float=lambda n: round(float(n), 9)) for text in texts)
    assert again == saved


@pytest.mark.parametrize(
    ("tree", "form", "reason"),
    [
        (income, "dict", r"node 1 has the branch school in \{BSc,\?\}"),
        (income, "adult", "node 2 splits the numeric attribute age"),
        (weather, "adult", "node 1 splits outlook 3 ways; add --splits binary"),
        (weather, "yaml", "no format 'yaml'; choose text, tree"),
    ],
)
def test_refusals_give_the_reason(tree, form, reason):
    with pytest.raises(InputError, match=reason):
        write_tree(tree(), form)


@pytest.mark.parametrize("form", MODULES)
def test_every_format_has_an_extension_and_writes_a_lone_leaf(form):
    assert form in EXTENSIONS.values()
    written = write_tree(from_nodes(node(None, "Yes", {"Yes": 2})), form)
    assert "Yes" in written
    assert written.endswith("\n")


@pytest.mark.parametrize(
    ("before", "bound"),
    [
        ("2020-01-04", "2020-01-05"),
        ("09:29:59", "09:30:00"),
        ("2020-01-05T09:29:59", "2020-01-05T09:30:00"),
    ],
)
@pytest.mark.parametrize(("left", "right", "at_bound"), [("<", ">=", "late"), ("<=", ">", "early")])
def test_python_keeps_the_sign_before_a_date(before, bound, left, right, at_bound):
    tree, _ = read_tree(f'day {left} "{bound}": early\nday {right} "{bound}": late\n', "tree")
    module = {}
    exec(write_tree(tree, "python"), module)
    assert [module["predict"]({"day": day}) for day in (before, bound)] == ["early", at_bound]
