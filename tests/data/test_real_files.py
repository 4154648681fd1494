"""No row is lost on a guess, and new rows are read as the training rows were."""

import datetime
import io
import json
import re
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from anytree.exporter import JsonExporter
from hypothesis import given, settings
from hypothesis import strategies as st

import mltrees
from mltrees import InputError, build, load, load_tree
from mltrees.data.dataset import UNSEEN
from mltrees.data.loading import load_rows
from tests.data.samples import WEATHER, columns, joined, notes, saved

GOLF = "outlook,temperature,humidity,windy"
DATES = "when,y 2020-01-01,a 2020-02-01,a 2020-02-01,a 2021-01-01,b 2021-01-01,b 2021-02-01,b"
DATE_TREE = "1 if when<=2020-07-17 then node 2 elseif when>2020-07-17 then node 3"


def file(lines):
    """A file from its lines, with a blank between them and ~ for a blank within one."""
    return io.StringIO(lines.replace(" ", "\n").replace("~", " ") + "\n")


def column_of(cells, **reading):
    rows = "".join(f'"{cell}",{n % 2}\n' for n, cell in enumerate(cells))
    return load(io.StringIO(f"x,y\n{rows}"), **reading)


def workbook(rows, merged=(), percent=None):
    sheet = (book := openpyxl.Workbook()).active
    for row in rows:
        sheet.append(row)
    for cells in merged:
        sheet.merge_cells(cells)
    for cell in sheet[percent][1:] if percent else ():
        cell.number_format = "0%"
    book.save(content := io.BytesIO())
    return io.BytesIO(content.getvalue())


def reopened(tree, folder, name="model.json"):
    tree.save(folder / name)
    return load_tree(folder / name)


@pytest.mark.parametrize(
    ("lines", "rows"),
    [
        ("fever,cough,ill high,dry,measles" + " mild,wet,cold none,none,well" * 4, 9),
        ("grade,price,sold Good,10,y Poor,3,n Good,12,y Poor,2,n Average,7,y", 5),
        ("damage,age,payout Minor,3,low Major,5,mid Minor,2,low Major,7,mid Total,9,full", 5),
        ("#~of~rooms,area,sold 1,30,no 2,50,yes 3,70,yes #~exported", 3),
        ("2019,2020,2021,churn 2010,1990,2200,yes 1800,2500,2100,no 2300,1700,1950,yes", 3),
        ("fog,,,rare sun,1,u,a rain,2,v,b sun,3,u,a", 4),
        ("Saved,today, By,hand, ,, a,b,y 1,2,p 3,4,q", 2),
        ('n,text,y 1,"one,~two three,~four,~five six,,",p 1,"x  y",q', 2),
        ("a,b,y 0,0,0 0,1,0 1,0,0 1,1,0", 4),
        ("1.5,2.5,0 1.5,2.5,0" + " 3.5,7.5,1 4.5,8.5,2" * 9, 20),
        ("land,code,1990,1991,1992 Peru,PE,3.5,3.25,1 Chad,TD,6.5,6.25,2 Fiji,FJ,3,2.5,1", 3),
        ("rare,1,,,,,y sun,1,2,3,4,5,y fog,1,2,3,4,5,n", 3),
        ("a,b,y" + " 1,2,0 3,4,1" * 3 + " 12,18,3", 6),
        ("a,b,y" + " u,2,0 v,4,1" * 3 + " Total,18,3 Mean,3,0.5  Source:~a~survey,~2020", 6),
    ],
)
def test_a_row_is_skipped_only_on_proof(lines, rows):
    assert len(load(file(lines))) == rows


@pytest.mark.parametrize(
    ("lines", "message", "way_out"),
    [
        ("Sun,Hot,Stay Rain,Mild,Go Fog,Cool,Go Rain,Mild,Go", "--no-header", {"header": False}),
        ("income;ok 1.250;y 950;n 12.500;y 800;n", "line 2.*--decimal", {"decimal": ","}),
        ("day,ok 01/02/2020,y 03/04/2020,n", "line 2.*--date-order", {"date_order": "dmy"}),
        ("sky,play,comment a,y, b,n,wet a,y, b,n,", "mostly empty.*--target", {"target": "play"}),
        ("Label,sky,wind y,a,u n,b,v y,a,u", "'Label'.*--target", {"target": 1}),
        ("sky,won,game_id a,y,17 b,n,5 a,y,9", "identifies.*--target", {"target": "won"}),
        ("a,b,y 1,2,p 3,q 5,6,q", "--skip 3", {"skip": 3}),
        ('a,b,y 1,"u,p 2,"v",q 3,w,p 4,w,q', "line 2: a quote", {"skip": 2}),
        ("Go,Stay A,B,C Go,t,f,t Stay,f,t,t Go,t,t,f", "--names", {"names": "g,a,b,c"}),
    ],
)
def test_a_question_names_an_option_that_works(lines, message, way_out):
    with pytest.raises(InputError, match=message):
        load(file(lines))
    assert len(load(file(lines), **way_out)) >= 2


def test_skipped_lines_belong_to_the_training_file_only():
    result = mltrees.evaluate(file("x,y 1,a 2,b 3,b"), test=file("x,y 1,a 3,b"), skip="3")
    assert result.matrix.tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (f"{GOLF} Overcast,Hot,High,True ,,, Rainy,Hot,High,True  ,,,", "Yes Yes No"),
        (f"{GOLF} Foggy,Cold,Low,Maybe" + " Rainy,Hot,High,True" * 8, "Yes" + " No" * 8),
        (f"{GOLF} Rainy,Hot,High,True Light~rain,,,", "No Yes"),
        (f"{GOLF} Rainy,Hot,High,True {GOLF} Rainy,Hot,High,True", "No Yes No"),
        (",,, Light~rain,,, Rainy,Hot,High,True Rainy,Hot,High,True", "Yes Yes No No"),
        (f"New~days  {GOLF} Rainy,Hot,High,True Source:~a~diary", "No"),
    ],
)
def test_each_row_gets_a_prediction(lines, expected):
    assert build("golf").predict(file(lines)).tolist() == expected.split()


def test_a_title_that_may_be_a_row_is_predicted_with_a_note():
    rows = load_rows(
        file("New~days,,, Rainy,Hot,High,True Sunny,Hot,High,True"), load("golf").schema
    )
    assert (len(rows), "line 1, which may be a title" in notes(rows)) == (3, True)


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        ("$900 $1200 $15000", [900, 1200, 15000]),
        ("2.5kg 3kg n/a 4.5kg 7kg 8kg", [2.5, 3, 4.5, 7, 8]),
        ("5% 10% 5% 10%", None),
        ("3 1 2", None),
    ],
)
def test_classes_or_amounts(cells, labels):
    data = load(file("x,y " + " ".join(f"u,{cell}" for cell in cells.split())))
    assert (data.labels.tolist() if data.schema.is_regression else None) == labels


def test_whole_numbers_that_seldom_repeat_are_asked_about_unless_declared():
    rows = " ".join(f"{n % 2},{n * n}" for n in range(12))
    with pytest.raises(InputError, match="--task regression"):
        load(file(f"x,y {rows}"))
    assert load(file(f"@attribute~x~real @attribute~y~real @data {rows}")).schema.is_regression


def test_true_values_must_be_there():
    tree = build(file("x,y 1,0.5 2,7"))
    with pytest.raises(InputError, match="line 2: 'y' needs a number"):
        load_rows(file("x,y 1,NA 2,NA"), tree.flat.schema, labelled=True)
    with pytest.raises(InputError, match="no column 'Nonsense'"):
        load_rows(file("x,y 1,3"), tree.flat.schema, labelled=True, target="Nonsense")


def test_a_late_word_for_a_missing_value_in_a_large_file(monkeypatch):
    text = WEATHER + WEATHER.partition("\n")[2] * 30 + "NA,NA,null,TRUE,no\n"
    small = columns(load(io.StringIO(text)))
    monkeypatch.setattr("mltrees.data.readers.text.LARGE", 0)
    assert columns(load(io.StringIO(text))) == small
    assert [cells[-1] for cells in small.values()] == [None, None, None, "TRUE", "no"]


def test_a_long_frame_whose_equal_words_are_different_objects():
    words = ["sun", "".join("sun"), None, "fog", np.nan] * 500
    frame = pd.DataFrame({"x": pd.Series(words, dtype=object), "y": [*"aabbb"] * 500})
    assert columns(load(frame))["x"] == ["sun", "sun", None, "fog", None] * 500


def test_a_row_of_averages_gets_a_prediction():
    tree = build(file("x,y 1,a 9,b"))
    assert tree.predict(file("size,x Small,1 Large,3 Average,2")).tolist() == ["a"] * 3


@pytest.mark.parametrize(
    ("training", "reading", "new", "cells"),
    [
        ("x;r;y 1.250;2,5;a 950;3,5;b", {}, "x;r 1.250;2 12.500;3", [1250, 12500]),
        ("x,y 20,a 60,b -999,b", {"na": "-999"}, "x -999 7", [np.nan, 7]),
        ("x,y 13/01/1970,a 01/02/1970,b", {}, "x 02/01/1970 1970-01-03", [86400, 172800]),
        ("x,y light~rain,a heavy~rain,b light~rain,a", {}, "x heavy~rain light~rain", [1, 0]),
        ("x,y AA,a BB,b AA,a", {}, "x aa Aa AA", [UNSEEN, UNSEEN, 0]),
        ("x;y 1,5;a 2,25;b", {}, "x 1,5 2,250", [1.5, 2.25]),
        ("x,n,y m,1,a f,NA,b NA,3,a", {}, "x,n NA,1", [np.nan]),
    ],
)
def test_a_saved_model_reads_by_its_tables_rules(tmp_path, training, reading, new, cells):
    schema = reopened(build(file(training), **reading), tmp_path).flat.schema
    np.testing.assert_array_equal(load_rows(file(new), schema).cells[0], cells)


@pytest.mark.parametrize(
    ("training", "new", "message"),
    [
        ([f"{n} kg" for n in range(9)], "x 3~kg 500~g", "line 3: '500 g'.*in kg"),
        (["13/01/2020", "14/01/2020"], "x 01/13/2020", "line 2.*order dmy"),
    ],
)
def test_what_does_not_fit_the_rules_is_refused(training, new, message):
    with pytest.raises(InputError, match=message):
        build(column_of(training)).predict(file(new))


def test_a_model_is_version_2_only_if_version_1_would_misread_it():
    models = (
        build(file(lines)).format("json") for lines in ("x,y 1.5,a 2,b", "x;y 1,5;a 2;b", DATES)
    )
    assert [json.loads(model)["version"] for model in models] == [1, 2, 2]


def test_a_model_of_the_first_release_predicts_as_it_did():
    tree = load_tree(Path(__file__).with_name("model_of_release_0_1.json"))
    rows = "fee;day;code $12,5;2020-01-01;bb $13;2020-01-01;aa $85;2020-01-02;AA $13;2020-01-02;BB"
    assert tree.predict(file(rows)).tolist() == ["low", "high", "top", "low"]
    assert load_rows(file(rows), tree.flat.schema).cells[2].tolist() == [1, 0, 0, 1]


@pytest.mark.parametrize(
    ("name", "cells", "is_left_out"),
    [
        ("patient_id", "10234 877 11302 12950 20111 20560", True),
        ("PassengerId", "1 2 3 4 5 6", True),
        ("Instance", "1 2 3 4", True),
        ("Student", "Ann Bob Cy Dee Ed Fay", True),
        ("Cabin", "C8 C8 B5 B5 E1 A2 D7 F3 G6 T C9 B1 ? ? ? ? ? ? ? ? ? ?", True),
        ("Ticket", "A/5 1759 3101 1138 3734 PC17 3308 PP9 1746 STON 3499 CA2", True),
        ("ID", "10 12 10 12 10 12", False),
        ("NO", "12.5 80.1 15.2 95.7 11.9 70.3", False),
        ("NO", "12 80 15 95 11 70", False),
        ("hours", "1 2 3 4 5 6 7 8 9 10", False),
        ("colour", "red green blue", False),
    ],
)
def test_identifiers_go_by_evidence(name, cells, is_left_out):
    text = f"{name},k,y " + " ".join(f"{c},{n % 3},{n % 2}" for n, c in enumerate(cells.split()))
    expected = ["k"] if is_left_out else [name, "k"]
    assert load(file(text)).schema.names == expected
    assert load(pd.read_csv(file(text), na_values="?")).schema.names == expected
    assert load(file(text), keep=name).schema.names == [name, "k"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("125K 100K 70K 120K 95K", [125, 100, 70, 120, 95]),
        ("$10 0 $25", [10, 0, 25]),
        ("101-X 102-X 103-X 104-X 105-X", None),
        ("23 45 unknown 31", [23, 45, None, 31]),
        ("1.2.10 1.3.11", None),
        ("Y N y n", ["Y", "N", "Y", "N"]),
    ],
)
def test_numbers_and_codes(cells, expected):
    assert columns(column_of(cells.split()))["x"] == (expected or cells.split())


@pytest.mark.parametrize(
    ("lines", "classes"),
    [
        ("x,y a,1 b,1.0 a,0 b,0.0", ("0", "1")),
        ("x,y a,10 b,9 a,-1 a,9", ("-1", "9", "10")),
        ("x,y a,yes b,No a,maybe a,yes", ("maybe", "No", "yes")),
    ],
)
def test_classes_are_sorted(lines, classes):
    assert load(file(lines)).schema.classes == classes


@pytest.mark.parametrize(
    ("cell", "spelled"),
    [
        *(
            (cell, "2021-03-14")
            for cell in (
                *("2021/3/14", "14/03/2021", "3/14/21", "14.03.2021", "14-Mar-21", "14 March 2021"),
                *("Mar 14, 2021", "Sunday, March 14th, 2021", "2021年3月14日"),
            )
        ),
        ("2021-03", "2021-03-01"),
        ("3/14/2021 1:05 PM", "2021-03-14 13:05:00"),
        ("2021-03-14T13:05:00.5+01:00", "2021-03-14 12:05:00.5"),
        ("12:05 am", "00:05:00"),
    ],
)
def test_dates_and_times(cell, spelled):
    data = column_of([cell, "NA", cell])
    assert data.schema.attributes[0].spell(data.cells[0, 0]) == spelled


def test_dates_from_every_source_give_one_tree():
    frame = pd.read_csv(file(DATES), parse_dates=["when"])
    rows = [(when.to_pydatetime(), y) for when, y in frame.itertuples(index=False)]
    arff = '@relation r\n@attribute when date "ddMMyyyy"\n@attribute y {a,b}\n@data\n'
    arff += "".join(f"{when:%d%m%Y},{y}\n" for when, y in rows)
    sources = frame, pd.read_csv(file(DATES)), workbook([("when", "y"), *rows]), io.StringIO(arff)
    assert {str(build(source)).partition("\n")[0] for source in sources} == {DATE_TREE}


@pytest.mark.parametrize(
    "values",
    [
        [datetime.date(2020, 1, 1), datetime.date(2020, 1, 2)],
        [datetime.datetime(2020, 1, 1, 8), datetime.datetime(2020, 1, 1, 9, 0, 1)],
        [datetime.timedelta(hours=1), datetime.timedelta(days=3)],
        [datetime.time(8, 30), datetime.time(9)],
    ],
)
def test_trees_on_dates_are_written_and_read_back(tmp_path, values):
    frame = pd.DataFrame({"when": values, "y": ["a", "b"]})
    tree = build(frame)
    for form in ("json", "text", "tree"):
        again = load_tree(saved(tmp_path, tree.format(form), "tree.txt"))
        assert (str(again), again.predict(frame).tolist()) == (str(tree), ["a", "b"])
    exec(tree.format("python"), module := {})
    assert [module["predict"]({"when": value}) for value in values] == ["a", "b"]
    for text in (tree.explain(), tree.format("rules"), tree.format("mermaid")):
        assert re.search(r"2020-01-01|\d:\d\d:00", str(text))
        assert not re.search(r"15778\d{5}", str(text))


@pytest.mark.parametrize("word", ["Größe", "£5", "don\u2019t", "Tromsø", "café"])
def test_a_short_windows_file(word):
    content = f"city,y\n{word},a\nRome,b\nRome,b\n".encode("cp1252")
    assert load(io.BytesIO(content)).schema.attributes[0].values[0] == word


def test_an_old_chardet_gets_a_plain_message(monkeypatch):
    monkeypatch.setattr("chardet.__version__", "5.2.0")
    with pytest.raises(InputError, match="restart Python"):
        load(io.BytesIO("x,y\né,a\n".encode("cp1252")))


def test_merged_cells_and_headers():
    rows = [["Walks"], ["sky", "noon", None, "night", None, "y"], [None, *["t", "rh"] * 2]]
    rows += [["sun", 1, 2, 3, 4, "a"], [None, 5, 6, 7, 8, "b"], ["fog", 1, 2, 3, 4, "b"]]
    data = load(workbook(rows, ["A1:F1", "A2:A3", "B2:C2", "D2:E2", "F2:F3", "A4:A5"]))
    assert data.schema.layout == ("sky", "noon t", "noon rh", "night t", "night rh", "y")
    assert columns(data)["sky"] == ["sun", "sun", "fog"]


def test_a_formula_with_no_saved_value():
    rows = [["a", "twice", "y"], [1, "=A2*2", "p"], [3, "=A3*2", "q"]]
    with pytest.raises(InputError, match="row 2: the formula in 'twice' has no saved value"):
        load(workbook(rows))
    assert load(workbook(rows), ignore="twice").schema.names == ["a"]


def test_a_workbooks_numbers_are_not_parsed_again():
    assert columns(load(workbook([["x", "y"], [1.234, "a"], ["2,5", "b"]])))["x"] == [1.234, 2.5]


def test_percentages_in_a_workbook_and_in_text(tmp_path):
    rows, text = [["x", "y"], [0.07, "low"], [0.8, "high"]], "x,y 7%,low 80%,high"
    tree = reopened(build(workbook(rows, percent="A")), tmp_path)
    assert load_rows(file(text), tree.flat.schema).cells.tolist() == [[0.07, 0.8]]
    assert load_rows(workbook(rows, percent="A"), load(file(text)).schema).cells.tolist() == [
        [7, 80]
    ]


def test_arff_as_weka_reads_it():
    header = "@relation~r @attribute~x~real @attribute~s~{u~v,w} @attribute~y~{a,b} @data"
    data = load(file(f"{header} 1,,u,a ,2,v,b 3~w,a 4,u,b,{{0}} 5,v,a~{{2}} 6,w,b{{3}}"))
    assert columns(data) == {"x": [1, 2, 3, 4, 5, 6], "s": [*"uvwuvw"], "y": [*"ababab"]}
    assert data.weights.tolist() == [1, 1, 1, 0, 2, 3]


def test_comments_in_a_data_file_whose_names_are_prose(tmp_path):
    saved(tmp_path, "Counted in May.\n", "t.names")
    data = load(saved(tmp_path, "| 1,2\n1,a.|17\n2,b.|18\n3,a.|19\n", "t.data"))
    assert columns(data) == {"a1": [1, 2, 3], "class": ["a.", "b.", "a."]}


def test_c50_syntax_is_read_or_refused_by_name(tmp_path):
    names = "y.\nday: date.\nsize: [ordered] s, m.\ny: a, b.\n"
    saved(tmp_path, names, "t.names")
    path = saved(tmp_path, "1970/01/02,m,a\n1970/01/03,N/A,b\n", "t.data")
    np.testing.assert_array_equal(load(path).cells, [[86400, 172800], [1, np.nan]])
    assert load(path).schema.attributes[1].is_ordered
    saved(tmp_path, f"{names}late := day > 5.\n", "t.names")
    with pytest.raises(InputError, match=r"line 5 has C5\.0's syntax .* formula"):
        load(path)


@pytest.mark.parametrize(("library", "maker"), [("polars", "DataFrame"), ("pyarrow", "table")])
def test_other_frames_are_matched_by_name(library, maker):
    make = getattr(pytest.importorskip(library), maker)
    tree = build(make({"u": [1, 9], "v": ["k", None], "y": ["a", "b"]}))
    assert tree.predict(make({"v": ["k", "k"], "u": [9, 1]})).tolist() == ["b", "a"]


def test_a_frames_label_wins_over_a_position():
    frame = pd.DataFrame([[1, "u", "a"], [2, "v", "b"]])
    assert build(frame, target=frame.columns[-1]).classes == ("a", "b")
    frame.columns = pd.MultiIndex.from_tuples([("in", "x"), ("out", "y"), ("in", "z")])
    assert build(frame, target=("out", "y"), ignore=("in", "x")).classes == ("u", "v")


def test_a_frames_numbers():
    frame = pd.DataFrame({"x": ["1.5", " ", "20"], "y": ["a", "b", "b"]})
    assert columns(load(frame))["x"] == [1.5, None, 20]
    frame = pd.DataFrame({"x": np.array([0.1, 0.2, 0.3, 0.4], np.float32), "y": [*"aabb"]})
    assert str(build(frame).root.children[0].condition) == "x<=0.25"
    assert build(frame, preset="c45").predict(frame).tolist() == [*"aabb"]


@pytest.mark.parametrize(
    "classes", [[b"yes", b"no"], pd.cut([1, 9], [0, 5, 10]), pd.array([7, 3], "Int64")]
)
def test_predictions_are_the_targets_own_values(classes):
    frame = pd.DataFrame({"x": [1, 2], "y": classes})
    assert list(map(repr, build(frame).predict(frame).tolist())) == list(
        map(repr, frame["y"].tolist())
    )


def test_numbers_to_predict_are_not_copied():
    frame = pd.DataFrame(np.arange(6.0).reshape(2, 3).T.copy(order="F"), columns=["u", "v"])
    rows = load_rows(frame, load(frame.assign(y=[*"aab"])).schema)
    assert np.shares_memory(rows.cells, frame.to_numpy())


def test_nodes_are_a_copy_that_anytree_can_export():
    tree = build("golf")
    before = tree.format("json")
    exported = json.loads(JsonExporter().export(tree.root))
    assert exported["children"][0]["branch"] == "outlook=Sunny"
    tree.root.children[0].children = []
    assert tree.format("json") == before


def test_a_short_row_in_a_large_file_is_not_padded(monkeypatch):
    monkeypatch.setattr("mltrees.data.readers.text.LARGE", 0)
    text = WEATHER + WEATHER.partition("\n")[2] * 30 + '"sunny, mostly",70,1,TRUE,\n'
    assert "1 row with no 'play' (line 374)" in notes(load(io.StringIO(text)))
    with pytest.raises(InputError, match="line 375 has 4 values"):
        load(io.StringIO(text + "sunny,70,1,TRUE\n"))


NAMES = ["sky", "rain", "day", "play"]
rows = st.tuples(
    st.sampled_from(["sun", "light rain", "Total", "Average", "", "# 3"]),
    st.sampled_from([0.5, 12.25, 1250.75, -3.5, ""]),
    st.dates(datetime.date(2020, 1, 13), datetime.date(2020, 1, 28)),
    st.sampled_from(["yes", "no"]),
)
ANCHORS = [("sun", 0.5, datetime.date(2020, 1, 20), y) for y in ("yes", "no")]
WAYS = {
    "plain": lambda rows: io.StringIO(joined(map(str, row) for row in rows)),
    "titled": lambda rows: io.StringIO("Our walks\n\n" + WAYS["plain"](rows).read()),
    "utf-16": lambda rows: io.BytesIO(joined((map(str, r) for r in rows), "\t").encode("utf-16")),
    "german": lambda rows: io.StringIO(joined((map(in_german, row) for row in rows), ";")),
    "workbook": lambda rows: workbook([[None if c == "" else c for c in row] for row in rows]),
}


def in_german(cell):
    return f"{cell:%d.%m.%Y}" if isinstance(cell, datetime.date) else str(cell).replace(".", ",")


@settings(max_examples=40)
@given(st.lists(rows, max_size=12), st.lists(rows, min_size=1, max_size=8))
def test_saving_a_table_again_changes_neither_its_tree_nor_its_predictions(training, new):
    table = [NAMES, *training, *ANCHORS]
    tree = build(WAYS["plain"](table))
    alone = [
        tree.predict([{n: c or None for n, c in zip(NAMES, row, strict=True)}])[0] for row in new
    ]
    for save in WAYS.values():
        again = build(save(table))
        assert (str(again), len(again.fit.data)) == (str(tree), len(table) - 1)
        assert tree.predict(save([row[:-1] for row in [NAMES, *new]])).tolist() == alone
