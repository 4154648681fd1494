"""The page as a file: what it carries, what it keeps back, and how its command behaves."""

import base64
import html
import json
import re
import shlex
import zlib

import numpy as np
import pandas as pd
import pytest

import mltrees
from mltrees.draw.labels import Labels
from mltrees.learn.options import Options
from mltrees.report import arithmetic, packing, page
from mltrees.report.choices import positions_data


def unpack(text):
    return json.loads(zlib.decompress(base64.b64decode(text)))


def packs_of(path):
    found = re.findall(r'id="packed-(\w+)">([^<]*)<', path.read_text("utf-8"))
    return {name: unpack(text) for name, text in found}


def all_text(path):
    """All that can be read from the file, however deeply it is packed."""
    packs = packs_of(path)
    workings = [unpack(pack["html"]) for tree in packs["arithmetic"] for pack in tree]
    bare = re.sub(r"[A-Za-z0-9+/]{200,}", "", path.read_text("utf-8"))
    return bare + json.dumps([packs["report"], packs["table"], workings])


def patients(path):
    """A table whose tree needs only `dose`. The last patient is alone in their class."""
    lines = [
        f"{n // 2 * 2},ward{n % 7}x,{70000.125 + n * 37 % 41},{'ab'[n > 19]}" for n in range(40)
    ]
    path.write_text("\n".join(["dose,ward,income,y", *lines, "40,ward9x,98765.25,c"]))
    return path


def test_it_says_that_it_holds_rows(run, tmp_path):
    result = run("report", "golf", "-o", "golf.html")
    assert "the page holds 14 rows of the data; --no-rows" in result.stderr
    assert "This file holds 14 data rows." in (tmp_path / "golf.html").read_text("utf-8")


def test_no_rows_keeps_back_the_values_that_the_tree_does_not_test(run, tmp_path):
    data = patients(tmp_path / "patients.csv")
    run("report", data, "--keep", "dose", "--splits", "binary", "-o", "open.html")
    result = run("report", data, "--keep", "dose", "--no-rows", "-o", "shut.html")
    for secret in "ward9x", "98765", "70005.125":
        assert secret in all_text(tmp_path / "open.html")
        assert secret not in all_text(tmp_path / "shut.html")
    assert "holds no data rows" in all_text(tmp_path / "shut.html")
    assert "the page holds" not in result.stderr
    assert packs_of(tmp_path / "shut.html")["report"]["positions"] is None


def students(key, repeats=1):
    """120 students' results, which neither their key nor their group explains."""
    random = np.random.default_rng(0)
    results = random.choice(["pass", "fail"], 120, p=[0.8, 0.2])
    frame = pd.DataFrame({"key": map(key, range(120)), "group": ["a", "b"] * 60, "y": results})
    return pd.concat([frame] * repeats)


@pytest.mark.parametrize(
    ("data", "keywords"),
    [
        (students("s{}@example.org".format), {}),
        (students("s{}@example.org".format), {"prune": "cost-complexity", "alpha": 1}),
        (students("s{}@example.org".format), {"splits": "binary", "min_gain": 0.9}),
        (students("s{}@example.org".format, repeats=3), {}),
        (students(lambda n: 5_000_000 + n), {}),
    ],
    ids=["tested", "pruned away", "a loser's subset", "repeated", "numbered"],
)
def test_no_rows_refuses_a_page_that_would_single_out_rows(tmp_path, data, keywords):
    path = tmp_path / "page.html"
    with pytest.raises(mltrees.InputError, match=r"single out rows by values of 'key'.*--ignore"):
        mltrees.write_report(data, path, rows=False, keep="key", **keywords)
    assert not path.exists()
    mltrees.write_report(data, path, rows=False, ignore="key", cv=2, **keywords)
    assert "example.org" not in all_text(path)


def test_its_command_names_no_absolute_path_and_makes_the_same_page(run, tmp_path):
    data = patients(tmp_path / "my patients.csv")
    options = ["--preset", "c45", "--no-raise", "--na", "x y", "--keep", "dose", "--test", data]
    run("report", data, *options, "-o", tmp_path / "page.html")
    first = (tmp_path / "page.html").read_text("utf-8")
    assert tmp_path.name not in all_text(tmp_path / "page.html")

    (tmp_path / "page.html").unlink()
    run(*shlex.split(html.unescape(re.search("<pre>(.*)</pre>", first)[1]))[1:])
    assert (tmp_path / "page.html").read_text("utf-8") == first


def test_the_explain_commands_speak_of_the_same_trees(run, tmp_path):
    run("report", "house-votes", "--preset", "c45", "--cv", 2, "-o", "page.html")
    report = packs_of(tmp_path / "page.html")["report"]
    for tree, command in zip(report["trees"], report["commands"], strict=True):
        facts = json.loads(run(*shlex.split(command)[1:], "--node", 7, "--json").stdout)
        assert facts["node_count"] == len(tree["labels"])
        assert facts["nodes"][0]["counts"] == tree["counts"][6]


def test_no_command_is_given_for_a_tree_grown_on_what_a_hold_out_left(run, tmp_path):
    run("report", "iris", "--prune", "greedy", "--cv", 2, "-o", "page.html")
    commands = packs_of(tmp_path / "page.html")["report"]["commands"]
    assert commands == ["mltrees explain iris --prune greedy", None]


@pytest.mark.parametrize("missing", ["fractional", "by-class", "mode", "value", "drop"])
def test_the_rows_at_each_leaf_add_up_to_its_counts(missing):
    fit = mltrees.build("house-votes", missing=missing, prune="pessimistic", raise_=True).fit
    (found,) = unpack(packing.packed_rows(fit, [fit.tree])[1])["atLeaves"]
    counts = np.zeros_like(fit.tree.statistics)
    np.add.at(counts, (found["nodes"], fit.data.labels[found["rows"]]), found["weights"])
    assert counts == pytest.approx(fit.tree.statistics * fit.tree.is_leaf[:, None], rel=1e-3)


def test_rows_and_arithmetic_give_way_to_the_budget(run, tmp_path, monkeypatch):
    monkeypatch.setattr(packing, "MAX_BYTES", 3_000)
    monkeypatch.setattr(arithmetic, "MAX_SEARCHES", 120)
    run("report", "car", "--cv", 2, "-o", "page.html")
    packs = packs_of(tmp_path / "page.html")
    count = len(packs["table"]["labels"])
    assert 0 < count < 1728
    assert f"holds the first {count:,} data rows" in all_text(tmp_path / "page.html")

    weights = mltrees.build("car").flat.weights
    worked = [node for pack in packs["arithmetic"][0] for node in pack["nodes"]]
    assert 20 <= len(worked) < 120
    assert weights[worked].min() >= np.delete(weights, worked).max()


@pytest.mark.parametrize(
    ("name", "keywords"),
    [
        ("restaurant", {}),
        ("weather", {"criterion": "gain-ratio", "gain_guard": True, "no_reuse": True}),
        ("golf", {"preset": "cart", "max_depth": 2}),
        ("iris", {"min_gain": 0.2, "min_leaf": 5}),
    ],
)
def test_the_first_best_choice_at_every_position_gives_the_learners_tree(name, keywords):
    tree = mltrees.build(name, **keywords).flat
    positions = positions_data(mltrees.load(name), Options.of(**keywords), Labels(tree, None))
    reached = [positions[0]]
    for index, position in enumerate(reached):
        best = next((choice for choice in position["choices"] if choice["right"]), None)
        assert position["counts"] == tree.statistics[index].tolist()
        assert (best["attribute"] if best else -1) == tree.splits.attribute[index]
        reached += [positions[place] for place in best["children"]] if best else []
    assert len(reached) == len(tree)


@pytest.mark.parametrize("name", ["iris", "restaurant", "weather"])
def test_every_node_of_a_c45_tree_is_judged_right(name):
    fit = mltrees.build(name, preset="c45").fit
    positions = positions_data(fit.data, fit.options, Labels(fit.grown, None))
    reached = [positions[0]]
    for position, attribute in zip(reached, fit.grown.splits.attribute, strict=True):
        own = [choice for choice in position["choices"] if choice["attribute"] == attribute]
        assert own[0]["right"] if own else position["mayBeLeaf"]
        reached += [positions[place] for choice in own for place in choice["children"]]


def test_colours_can_be_chosen(run, tmp_path):
    run("report", "golf", "--colours", "No=red", "--cv", 2, "-o", "page.html")
    assert packs_of(tmp_path / "page.html")["report"]["target"]["colours"][1] == "#ff0000"
    assert "--colours No=red" in all_text(tmp_path / "page.html")


def test_a_dataframe_makes_a_page(tmp_path):
    frame = pd.DataFrame({"a": [1, 2, 3, 4], "y": ["p", "p", "q", "q"]})
    mltrees.write_report(frame, tmp_path / "page.html", test=frame, keep="a")
    assert "mltrees report DATA" in all_text(tmp_path / "page.html")
    assert "Accuracy 1.0000" in all_text(tmp_path / "page.html")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "page.txt"], "end its name in one of .html"),
        (["-o", "nowhere/page.html"], "there is no folder"),
        (["-o", "page.html", "--cv", 3, "--test", "golf"], "choose one"),
        (["-o", "page.html", "--cv", 1], "--cv must be"),
        (["-o", "page.html", "--valid", "golf"], "--valid needs"),
    ],
)
def test_bad_options_get_a_message_and_no_file(run, tmp_path, arguments, message):
    result = run("report", "golf", *arguments)
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert message in result.stderr


def test_too_large_a_tree_is_refused(run, monkeypatch):
    monkeypatch.setattr(page, "MAX_NODES", 7)
    assert "has 8 nodes, and a page takes at most 7" in run("report", "golf", "-o", "a.html").stderr
