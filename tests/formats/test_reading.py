"""Trees as people type them, and trees that cannot be read."""

import json
import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path
from random import Random

import numpy as np
import pytest

from mltrees._util.messages import InputError
from mltrees.formats.reading import read_any
from mltrees.formats.registry import read_tree, write_tree
from mltrees.tree.routing import predict
from tests.formats.samples import census, income, reread, summary, weather

SMALL = "1; 2 sky=Sun; 4 wind=Low -> Yes; 5 wind=High -> No; 3 sky=Rain -> No"
J48 = "sky = Sun\n|   wind = Low: Yes (2.0)\n|   wind = High: No (3.0/1.0)\nsky = Rain: No (4.5)\n"
LEAVES = "\n2 class=a\n3 class=b"


@pytest.mark.parametrize(
    "text",
    [
        "1 if sky=Sun then node 2 elseif sky=Rain then node 3\n"
        "2 if wind=Low then node 4 elseif wind=High then node 5\n"
        "3 class=No\n4 class=Yes\n5 class=No",
        "```text\r\n# mine\r\n5. Class = No\r\n\r\n4) CLASS: 'Yes'  # pure\r\n"
        "Node 2: IF wind == \u201cLow\u201d THEN Node 4 ELSE IF wind == High THEN Node 5\r\n"
        "1\tif (sky = Sun), then go to node 2;\r\n   elif (sky = Rain) then 3.\r\n3 class=No",
        "{'sky': {'Sun': {'wind': {'Low': 'Yes', 'High': 'No'}}, 'Rain': 'No'}}",
        '```python\ntree = {"sky": {\n  np.str_("Sun"): {wind: {Low: Yes, High: No}},  # ok\n'
        "  \u2018Rain\u2019: \u201cNo\u201d,\n}}\n```",
        J48,
        f"Options: -U\n\nJ48 unpruned tree\n------------------\n\n{J48}\nNumber of Leaves  : \t3\n",
        "Id3\n\n\nsky = Sun\n|  wind = Low: Yes\n|  wind = High: No\nsky = Rain: No\n\n=== Error",
        "sky\n  Sun: wind\n    Low: Yes\n    High: No\n  Rain: No",
        "sky?\n\tSun\n\t\twind?\n\t\t\tLow\n\t\t\t\tYes\n\t\t\tHigh\n\t\t\t\t-> No\n\tRain\n\t\tNo",
        "sky\n|\n|-- sky=Sun: wind?\n|   |-- = Low -> Yes\n|   `-- = High => No\n+-- Rain → No",
        "sky=Sun:\n    wind=Low:Yes\n    wind=High->No\nsky=Rain: class=No [0+,4-]",
        "- sky = Sun\n  - wind = Low\n    - class: Yes\n  - wind = High: No\n- sky = Rain: No",
        "sky\n├─ Sun\n│  └─ wind\n│     ├─ Low: Yes\n│     └─ High: No\n└─ Rain: No",
    ],
)
def test_one_tree_typed_in_many_ways(text):
    assert summary(text) == SMALL


@pytest.mark.parametrize(
    ("text", "read"),
    [
        (
            "7 class=a\n0 if x>2 then node 9 elseif x≤2 then node 7\n9 class=b",
            "0; 9 x>2 -> b; 7 x<=2 -> a",
        ),
        ("1 if x<=2 then node 2 else node 3" + LEAVES, "1; 2 x<=2 -> a; 3 x>2 -> b"),
        (
            "1 if x<2 then node 2 elseif x>=2 then node 3" + LEAVES,
            "1; 2 x<2 -> a; 3 x>=2 -> b",
        ),
        (
            "1 if age=<=30 then node 2 elseif age=>40 then node 3\n2 class=>50K\n3 class=Don't go",
            '1; 2 age="<=30" -> >50K; 3 age=">40" -> Don\'t go',
        ),
        (
            "1 if age <= 30 then node 2 elseif age=31...40 then node 3" + LEAVES,
            '1; 2 age="<=30" -> a; 3 age=31...40 -> b',
        ),
        (
            "1 if my car IN [ 3 speed, 'a,b' ] then node 2 elseif my car∈{?} then node 3" + LEAVES,
            '1; 2 "my car" in {"3 speed","a,b"} -> a; 3 "my car" in {?} -> b',
        ),
        ("x=p\n  >50K\nx=q\n  <=50K", "1; 2 x=p -> >50K; 3 x=q -> <=50K"),
        ("vote\n  y: a\n  n: b", "1; 2 vote=y -> a; 3 vote=n -> b"),
        ("age\n  <=30: a\n  > 30: b", "1; 2 age<=30 -> a; 3 age>30 -> b"),
        ("10 x?\n  30 x=p: a\n  20 x=q: b", "10; 30 x=p -> a; 20 x=q -> b"),
        ("3 speed = y: a\n3 speed = n: b", '1; 2 "3 speed"=y -> a; 3 "3 speed"=n -> b'),
        ("#legs <= 2: a (1.0)\n#legs > 2: b (1.0)", '1; 2 "#legs"<=2 -> a; 3 "#legs">2 -> b'),
        (
            "at = 12:30\n|  x = <0: a\nat = 1: null",
            '1; 2 at="12:30"; 4 x="<0" -> a; 3 at=1 -> None',
        ),
        (
            "|--- x <= 2.45\n|   |--- class: 0\n|--- x >  2.45\n|   |--- class: 1",
            "1; 2 x<=2.45 -> 0; 3 x>2.45 -> 1",
        ),
        (
            "{0: {True: np.int64(1), -2.5: np.False_, None: None, 3: {}}}",
            "1; 2 0=True -> 1; 3 0=-2.5 -> False; 4 0=? -> None; 5 0=3 -> None",
        ),
        (
            "Line1: N1:null:age: young :n2:adult, old:n3\nn3:n1:LEAF <=50K\nn2:n1:leaf:>50k:100",
            "1; 2 age in {young} -> >50k; 3 age in {adult,old} -> <=50K",
        ),
    ],
)
def test_numbers_and_spelling_are_the_writers_own(text, read):
    assert summary(text) == read


@pytest.mark.parametrize(
    "text",
    [
        "1 class=Yes",
        "Yes",
        "'Yes'",
        "tree = np.str_('Yes')",
        ": Yes (14.0/5.0)",
        "n1:NULL:leaf:Yes",
    ],
)
def test_a_lone_leaf(text):
    assert summary(text) == "1 -> Yes"


def test_the_schema_tells_what_is_left_for_else():
    schema = weather().schema
    text = "1 if WINDY=true then node 2 else node 3" + LEAVES
    assert summary(text, schema) == "1; 2 WINDY=true -> a; 3 WINDY=False -> b"
    assert summary("outlook = Foggy: a\noutlook != Foggy: b", schema).endswith(
        '3 outlook in {Rainy,"Very hot"} -> b'
    )


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("x in {p,q}: a\nx = p: b", "node 1 sends the value 'p' down two branches"),
        ("x <= 1: a\nx > 2: b", "node 1 .* the same finite threshold"),
        ("1 class=?", "node 1 has neither a class nor branches"),
        (r'1 class="\ud800"', ".* holds half of a character"),
    ],
)
def test_a_tree_that_is_merely_wrong_is_read_but_cannot_predict(text, fault):
    assert read_any(text).root.number == 1
    with pytest.raises(InputError, match=f"^f: {fault}"):
        read_tree(text, "f")


def test_a_null_leaf_becomes_no_branch():
    tree, _ = read_tree('x = p: a\nx = q: null\nx = r: "null"', "f")
    assert write_tree(tree, "dict") == "{'x': {'p': 'a', 'r': 'null'}}\n"


def test_counts_given_only_at_the_leaves_are_added_up():
    tree, _ = read_tree("x=p\n  y=p: a [a 2]\n  y=q: b [b 3]\nx=q: a [a 4]", "f")
    assert tree.statistics.tolist() == [[6, 3], [2, 3], [4, 0], [2, 0], [0, 3]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n# nothing\n", ": there is no tree in it"),
        ("sky,play\nSun,Yes\n", "line 1: 'sky,play' does not begin a tree"),
        ("1 if x=p then node 2\n\n2 if y=p then node 1", "line 1: node 1 lies below itself"),
        ("1 class=a\n2 class=b\n3 if x=p then 3 elif x=q then 2", "line 3: node 3 lies below it"),
        ("1 if x=p then node 4" + LEAVES, "line 1: node 1 leads to node 4, which is missing"),
        ("1 if x=p then node 2" + LEAVES, "line 3: node 3 cannot be reached"),
        ("1 if x=p then node 2\n2 class=a\n2 class=b", "line 3: node 2 is also at line 2"),
        ("1 if x=p then 2 elif x=q then 2\n2 class=a", "line 1: .* so does another branch"),
        ("1 if x=p then node 2 elseif y=p then node 3" + LEAVES, "line 3: cannot read 'y=p'"),
        ("{'x': {'p': 'a', 'p': 'b'}}", "line 1: .* the root has this branch already"),
        ("{'x': {'p': 'a', 'q': {'y': {'r': 'b',", "line 1: .* a brace is never closed"),
        ("1 if x<=low then node 2 else node 3" + LEAVES, "line 1: 'low' after <= is not a number"),
        ("1 if x<=1e999 then node 2 else node 3" + LEAVES, "line 1: '1e999' after <= is not a"),
        ("1 if x then node 2\n2 class=a", "line 1: "),
        ("1 if x=p node 2\n2 class=a", "line 1: cannot read 'if x=p node 2'"),
        ("1 if x=p then node 2 elseif\n2 class=a", "line 1: cannot read 'elseif'"),
        ("1 if x=p then node 2\nclass=a", "line 1: node 1 leads to node 2, which is missing"),
        ("x = p\n|  y = q", "line 2: 'y = q' leads nowhere"),
        ("x = p", "line 1: 'x = p' leads nowhere"),
        ("x <= {}: a\nx > 2: b", "line 1: "),
        ("x <= 1: a\nx > 1\n  y <= {1, 2}: a\n  y > 1: b", "line 3: .* <= needs one number"),
        ("x = p: a\nx = q", "line 2: 'x = q' leads nowhere"),
        ("1 x?\n  2 x=p: y?\n  3 x=q: a", "line 2: .* leads nowhere"),
        ("x = p\n  q: a\n  r: b", "line 2: cannot read 'q: a'"),
        ("{'x': 'a', 'y': 'b'}", "line 1: .* does not begin a tree"),
        ("{'x': {'p': " * 500 + "1" + "}}" * 500, "line 1: brackets may be nested at most"),
        (
            "n1:NULL:x:p:n2:q:n3\nn2:n1:leaf:a\nn3:n2:leaf:b",
            "line 3: node 3 names the wrong parent",
        ),
        ("n1:NULL:x:p:n2", "line 1: 'n1:NULL:x:p:n2' does not begin"),
    ],
    ids=lambda value: value[:30],
)
def test_what_cannot_be_read_is_refused_with_its_line(text, message):
    with pytest.raises(InputError, match=rf"^answer\.txt(, )?{message}"):
        read_tree(text, "answer.txt")


@pytest.mark.parametrize("form", ["dot", "latex", "python", "sql"])
def test_a_format_that_is_only_written_is_not_misread(form):
    with pytest.raises(InputError, match="is only written"):
        summary(write_tree(weather(), form))


def test_a_dictionary_is_never_run(tmp_path):
    trap = tmp_path / "ran"
    with pytest.raises(InputError):
        summary(f"{{'x': {{'p': open({str(trap)!r}, 'w')}}}}")
    assert not trap.exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 3', "version 3 of the format.*upgrade mltrees"),
        ('"version": 1', '"version": true', '"version" must be a whole number'),
        ('"cut": 60.0', '"cut": NaN', "holds NaN, which is not a number"),
        ('"cut": 60.0', '"cut": 1e999', 'entry 5 of "nodes": "cut" must be a finite number'),
        ('"cut": 60.0', '"cut": ' + "9" * 5000, "a number that is too long"),
        ('"cut": 60.0', '"cut": ' + "[" * 1_000_000, "nested too deeply"),
        ('"<=50K": 9', '"<=50K": -9', '"counts" must be an object of weights from 0'),
        ('"<=50K": 9', '"rich": 9', "node 3 names the unknown class 'rich'"),
        ("[7, 8]", "[7]", '"children" must be a list of 2 nodes'),
        ("[7, 8]", "[7, 1]", "node 8 cannot be reached|lies below itself"),
        ("[7, 8]", "[7, 99]", "leads to node 99, which is missing"),
        ('["BSc", null]', '["PhD"]', "'school' has no value 'PhD'"),
        ('["none", "HS", "BSc"]', '["HS", "HS"]', "has 'HS' 2 times"),
        ('["id", "age", ', '["id", ', '"layout" must be empty, or'),
        ("\n  ]\n}", "", "line 22: the JSON is damaged or cut short"),
    ],
    ids=lambda value: value[:30],
)
def test_a_damaged_model(old, new, message):
    model = write_tree(income(), "json")
    assert old in model
    with pytest.raises(InputError, match=message):
        read_tree(model.replace(old, new), "model.json")


def test_a_model_may_be_reformatted_and_have_keys_added():
    model = write_tree(income(), "json")
    edited = json.dumps(json.loads(model) | {"comment": "mine"}, sort_keys=True, indent=4)
    edited = "```json\n// saved\n" + edited.replace('"version": 1', '"version": 1.0') + "\n```"
    assert write_tree(read_tree(edited, "model.json")[0], "json") == model


def test_a_small_file_cannot_ask_for_a_huge_table():
    branches = ", ".join(f"{number}: {number}" for number in range(8000))
    with pytest.raises(InputError, match="8,001 nodes and 8,000 classes is too large"):
        read_tree(f"{{'x': {{{branches}}}}}", "f")


SPLINTERS = [
    *"\n\r\t\0 \"'\\:,=<>?#|-(){}[]01239\u201c\u2028\u0663\ud800",
    *[
        "else ",
        " then node ",
        "null",
        "true",
        "-1",
        "1e999",
        "9" * 400,
        "leaf",
        " in {",
        "np.str_(",
    ],
]


def damaged(text, random):
    for _ in range(random.randint(1, 3)):
        pieces = text.splitlines(keepends=True) if random.random() < 0.3 else list(text)
        pieces.append("")
        start = random.randrange(len(pieces))
        end = start + random.choice([0, 1, 1, 2, 5, len(pieces)])
        pieces[start:end] = [random.choice(["", random.choice(pieces), random.choice(SPLINTERS)])]
        text = "".join(pieces)
    return text


SAMPLES = {
    "text": write_tree(income(), "text"),
    "tree": write_tree(income(), "tree"),
    "json": write_tree(income(), "json", {"seed": 1}),
    "dict": write_tree(weather(), "dict"),
    "adult": write_tree(census(), "adult"),
    "weka": f"J48 pruned tree\n------\n{J48}Number of Leaves : 3",
    "typed": "sky\n|\n|-- Sun\n|    wind\n|      <= 1 -> a\n|      > 1\n|        b\n|-- Rain: b",
}


def use_or_refuse(text):
    """Whether the text was read. If so, the tree must work."""
    with suppress(InputError):
        tree, _ = read_tree(text, "damaged")
        predict(tree, np.full((len(tree.schema.attributes), 1), np.nan))
        for form in "tree", "json", "rules":
            write_tree(tree, form).encode()
        return True
    return False


@pytest.mark.parametrize("form", SAMPLES)
def test_damage_gives_a_working_tree_or_our_own_error(form):
    random = Random(form)
    assert {use_or_refuse(damaged(SAMPLES[form], random)) for _ in range(1000)} == {True, False}


def test_any_value_anywhere_in_a_model_gives_a_working_tree_or_our_own_error():
    model = json.loads(SAMPLES["json"])
    outcomes = set()
    containers = [model]
    for container in containers:
        for key in list(container) if isinstance(container, dict) else range(len(container)):
            right = container[key]
            containers += [right] if isinstance(right, dict | list) else []
            for container[key] in None, True, -1, 0.5, 10**400, "age", [], [[]], {}, [1], {"a": []}:
                outcomes.add(use_or_refuse(json.dumps(model)))
            container[key] = right
    assert outcomes == {True, False}


WEKA = Path("/usr/share/java/weka.jar")


@pytest.mark.skipif(not (WEKA.exists() and shutil.which("java")), reason="Weka is not installed")
@pytest.mark.parametrize(("learner", "unseen"), [("J48", "a"), ("Id3", "None")])
def test_what_weka_really_prints(learner, unseen, tmp_path):
    table = tmp_path / "table.arff"
    table.write_text(
        "@relation r\n@attribute 'the x' {'p q',<0,r}\n@attribute y {a,b}\n@data\n"
        + "'p q',a\n" * 3
        + "<0,b\n" * 2
    )
    command = ["java", "-cp", WEKA, f"weka.classifiers.trees.{learner}", "-t", table, "-no-cv"]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert summary(report) == (
        f'1; 2 "the x"="p q" -> a; 3 "the x"="<0" -> b; 4 "the x"=r -> {unseen}'
    )


@pytest.mark.parametrize(("first", "second"), [("|   ", "| "), ("|", "|\t")])
def test_wekas_bars_give_the_depth_however_they_are_spaced(first, second):
    typed = "a = p\n{}b = r: Yes\n{}b = s: No\na = q: No"
    uneven, _ = read_tree(typed.format(first, second), "typed")
    even, _ = read_tree(typed.format("|   ", "|   "), "typed")
    assert uneven.depth == 2
    assert write_tree(uneven, "text") == write_tree(even, "text")


def test_a_threshold_may_have_a_decimal_comma_unless_it_could_mark_thousands():
    typed = "x <= {0}: a\nx > {0}: b"
    thresholds = [
        read_tree(typed.format(threshold), "typed")[0].splits.threshold[0]
        for threshold in ("77,5", "-0,125")
    ]
    assert thresholds == [77.5, -0.125]
    with pytest.raises(InputError, match="'1,500' after <= is not a number"):
        read_tree(typed.format("1,500"), "typed")


@pytest.mark.parametrize("title", ["Decision tree:", "Name: A Student", "My answer"])
@pytest.mark.parametrize(
    "tree", [J48, "{'sky': {'Sun': {'wind': {'Low': 'Yes', 'High': 'No'}}, 'Rain': 'No'}}"]
)
def test_a_title_and_a_footer_are_passed_over(title, tree):
    assert summary(f"{title}\n{tree}\nAccuracy: 1.0\nDone") == SMALL


def test_our_rules_are_read_back():
    for tree in weather(), income():
        assert write_tree(reread(tree, "rules"), "text") == write_tree(tree, "text")


def test_with_no_table_an_else_takes_every_other_value():
    tree, _ = read_tree("if sky == 'Sun':\n  return 'a'\nelse:\n  return 'b'", "f")
    assert predict(tree, np.array([[0.0, -1.0]])).tolist() == [0, 1]


@pytest.mark.parametrize("bound", ["1", "0", "-2.45", "1e-07", "2020-01-02"])
def test_a_strict_sign_stays_strict(bound):
    tree, _ = read_tree(f"x < {bound}: a\nx >= {bound}: b", "f")
    again = reread(tree, "json")
    for form in "text", "tree", "rules":
        assert f"x<{bound}" in write_tree(again, form)
        assert f"x>={bound}" in write_tree(again, form)
    assert f"#60; {bound}" in write_tree(again, "mermaid")
    for form in "dot", "latex":
        assert not re.search(r"≤|\\leq", write_tree(again, form))
    assert predict(again, np.array([[again.root.children[0].condition.bound]])).tolist() == [1]
