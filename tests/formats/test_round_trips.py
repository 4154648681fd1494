"""What is written can be read back, or run, and predicts the same."""

import re
from string import punctuation

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mltrees._util.messages import InputError
from mltrees.formats.registry import MODULES, read_tree, write_tree
from mltrees.learn.grow import grow
from mltrees.learn.training import Training
from mltrees.tree.conditions import Above, AtMost, Equals, OneOf
from mltrees.tree.from_nodes import from_nodes
from mltrees.tree.routing import arrivals, predict, predict_proba
from tests.formats.samples import census, chain, node, reread
from tests.random_tables import growing_options, tables

PLAIN_WORDS = [
    *["3 speed", "Don't", "<none>", "<=50K", "R&D", '5" disk', "new\\", "\\N"],
    *["50%_a", "$$$", "=1+1", "then", "node", "class", "leaf", "if", "in", "else", "null", "NULL"],
    *["a then node 2", "-", "--", "a-", "1", "1.0", "é编", "#", "# a", "{a}", "[a 1]", "(3.0)"],
    *["'a'", '"', "\u201ca\u201d", "a?", "Id3", "format", "direction TB", "```", "leaf x", "nan"],
]
WORDS_THAT_NEED_QUOTING = [
    *["a,b", "12:30", "C:\\new\\", "a: b", "?", "", " a", "a ", "a\nb", "a\r", "a\u2028b"],
    *["\x00\x1b\x7f\x85", "a\tb", '"format": "mltrees-model"'],
]
AWKWARD_WORDS = PLAIN_WORDS + WORDS_THAT_NEED_QUOTING


def random_rows(schema, count=60):
    """Cells with missing values and unseen values among them."""
    random = np.random.default_rng(0)
    columns = [
        random.choice([-2, 0, 0.1, 0.15, 0.6, 1.1, 2, 2.5, 5, 50], count)
        if attribute.is_numeric
        else random.integers(-1, len(attribute.values), count).astype(float)
        for attribute in schema.attributes
    ]
    cells = np.array(columns)
    cells[random.random(cells.shape) < 0.1] = np.nan
    return cells


def as_words(schema, cells):
    def word(attribute, cell):
        if np.isnan(cell):
            return None
        return cell if attribute.is_numeric else (*attribute.values, "unseen")[int(cell)]

    return [
        {a.name: word(a, cell) for a, cell in zip(schema.attributes, row, strict=True)}
        for row in cells.T.tolist()
    ]


def classes_for(tree, rows):
    def cell(attribute, word):
        if word is None or attribute.is_numeric:
            return np.nan if word is None else word
        return attribute.values.index(word) if word in attribute.values else -1

    cells = [[cell(a, row[a.name]) for row in rows] for a in tree.schema.attributes]
    cells = np.array(cells, float).reshape(-1, len(rows))
    return [tree.schema.classes[label] for label in predict(tree, cells)]


def exported(tree):
    module = {}
    exec(write_tree(tree, "python"), module)
    return module["predict"]


@settings(max_examples=150)
@given(tables(weights=True), growing_options())
def test_json_restores_everything(data, options):
    tree = grow(Training(data, options))
    again, keywords = read_tree(write_tree(tree, "json", options.keywords()), "saved")
    assert (again.schema, keywords) == (tree.schema, options.keywords())
    assert np.array_equal(again.statistics, tree.statistics)
    assert np.array_equal(again.labels, tree.labels)
    cells = random_rows(tree.schema)
    assert np.array_equal(predict_proba(again, cells), predict_proba(tree, cells))
    assert np.array_equal(predict(again, cells), predict(tree, cells))


@settings(max_examples=200)
@given(tables(), growing_options())
def test_other_formats_predict_every_row_that_has_its_own_branches(data, options):
    tree = grow(Training(data, options))
    cells = np.hstack([data.cells, random_rows(tree.schema)])
    rows = as_words(tree.schema, cells)
    # A row has its own branches if it reaches one leaf even when no branch is known to be empty.
    uncounted = type(tree)(tree.schema, tree.splits, tree.statistics * 0, tree.labels)
    rows = [rows[r] for at in arrivals(uncounted, cells) for r in at.rows[at.weights == 1]]
    conditions = [each.condition for each in tree.root.descendants]
    formats = ["text", "tree"]
    if all(isinstance(condition, Equals) for condition in conditions):
        formats.append("dict")
    if all(isinstance(condition, OneOf) for condition in conditions):
        formats.append("adult")
    for form in formats:
        again = reread(tree, form)
        assert not rows or classes_for(again, rows) == classes_for(tree, rows)
        assert len(again) == len(tree)


@settings(max_examples=150)
@given(tables(weights=True), growing_options())
def test_exported_python_predicts_every_row(data, options):
    tree = grow(Training(data, options))
    rows = as_words(tree.schema, random_rows(tree.schema))
    assert list(map(exported(tree), rows)) == classes_for(tree, rows)


def test_exported_python_keeps_the_adult_rule():
    assert exported(reread(census(), "adult"))({"age": "adult", "sex": "X"}) == ">50K"


def test_exported_python_takes_values_as_files_and_tables_give_them():
    text = "1 if doors=2 then node 2 elseif doors=4 then node 3\n2 class=a\n"
    text += "3 if x<=1 then node 4 else node 5\n4 class=b\n5 class=c"
    classify = exported(read_tree(text, "typed")[0])
    assert [classify({"doors": doors, "x": "1.5"}) for doors in ("4", 4, 4.0)] == ["c"] * 3
    assert [classify({"doors": 4, "x": missing}) for missing in ("", "?", np.nan, None)] == [
        "b"
    ] * 4


def word_tree(word, kind=Equals):
    """The word as an attribute, a value and a class."""
    values = [word, "other"] if kind is Equals else [(word,), ("other", "more")]
    leaves = [
        node(kind(word or "x", value), label, {label: 2})
        for value, label in zip(values, (word, "other"), strict=True)
    ]
    return from_nodes(node(None, word, {word: 2, "other": 2}, *leaves))


def assert_survives(word):
    lone_leaf = from_nodes(node(None, word, {word: 2}))
    for tree in word_tree(word), word_tree(word, OneOf), lone_leaf:
        for form in "text", "tree", "json":
            assert write_tree(reread(tree, form), form) == write_tree(tree, form)
        assert exported(tree)({word or "x": word}) == word
    for tree in word_tree(word), lone_leaf:
        assert write_tree(reread(tree, "dict"), "text") == write_tree(tree, "text")
    assert len(write_tree(word_tree(word), "rules").splitlines()) == 2


@pytest.mark.parametrize("word", [*AWKWARD_WORDS, *punctuation])
def test_awkward_words_survive(word):
    assert_survives(word)


@pytest.mark.parametrize("form", ["text", "tree", "dict"])
def test_a_class_with_a_fraction_stays_a_class(form):
    assert reread(from_nodes(node(None, "0.5", {"0.5": 2})), form).schema.classes == ("0.5",)


@given(
    st.text("ab1 \\\"'?:,=<>-#[]{}()|\n\u201c\u201d\u2018\u2019", max_size=6) | st.text(max_size=4)
)
def test_any_word_survives(word):
    assert_survives(word)


def test_adult_holds_a_word_or_refuses_it():
    for word in PLAIN_WORDS:
        tree = word_tree(word, OneOf)
        assert write_tree(reread(tree, "adult"), "text") == write_tree(tree, "text")
    for word in WORDS_THAT_NEED_QUOTING:
        with pytest.raises(InputError, match="the adult format cannot hold"):
            write_tree(word_tree(word, OneOf), "adult")


@pytest.mark.parametrize("word", [*AWKWARD_WORDS, *punctuation, '"a"', "a, b", "> 5"])
def test_mermaid_is_read_back_with_no_table(word):
    sides = node(AtMost("x", -1.5), word, {word: 2}), node(Above("x", -1.5), "b", {"b": 2})
    by_threshold = from_nodes(node(None, word, {word: 2, "b": 2}, *sides))
    for tree in word_tree(word), word_tree(word, OneOf), by_threshold:
        assert write_tree(reread(tree, "mermaid"), "text") == write_tree(tree, "text")


def test_mermaid_labels_hold_nothing_that_it_could_act_on():
    for word in PLAIN_WORDS:
        chart = write_tree(word_tree(word), "mermaid")
        label = re.fullmatch(r'    n1\["((?:[^\W_]|[ .-]|#\d+;)+)"\]', chart.split("\n")[1])[1]
        assert re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label) == word
        assert "direction TB" not in chart


@pytest.mark.parametrize(
    "threshold", [5e-324, 1e-9, -0.0, 16777216.5, 1.35e308, -1.7976931348623157e308]
)
@pytest.mark.parametrize("form", ["text", "tree", "json"])
def test_thresholds_come_back_exactly(threshold, form):
    tree = chain(1, lambda _: (AtMost("x", threshold), Above("x", threshold)))
    assert reread(tree, form).splits.threshold[0] == threshold


@pytest.mark.parametrize("form", [form for form in MODULES if form not in ("dict", "adult")])
def test_a_chain_of_3000_thresholds(form):
    tree = chain(3000, lambda level: (AtMost("x", level), Above("x", level)))
    written = write_tree(tree, form)
    if form in ("text", "tree", "json"):
        assert write_tree(read_tree(written, "saved")[0], form) == written
    elif form == "python":
        assert exported(tree)({"x": 2997.5}) == "a"
    else:
        assert written.count("\n") == {"rules": 3001, "mermaid": 12002, "sql": 3007}[form]


def test_deep_categorical_chains():
    def deep(depth):
        return chain(depth, lambda level: (Equals(f"c{level}", "p"), Equals(f"c{level}", "q")))

    assert reread(deep(3000), "adult").depth == 3000
    assert reread(deep(90), "dict").depth == 90
    with pytest.raises(InputError, match="at most 90 levels"):
        write_tree(deep(91), "dict")
