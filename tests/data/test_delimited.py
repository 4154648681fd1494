"""Delimited files and workbooks, as people save them."""

import gzip
import io
import re
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mltrees._util.messages import InputError
from mltrees.data.limits import LIMITS
from mltrees.data.loading import as_categorical, load, load_rows
from mltrees.data.readers import bulk
from tests.data.samples import ROWS, WEATHER, columns, joined, notes, saved

HEADER, BODY = WEATHER.split("\n", 1)
CLEAN = {
    name: [float(cell) for cell in cells] if name in ("temperature", "rain") else cells
    for name, *cells in zip(*ROWS, strict=True)
}


@pytest.fixture(params=["small", "large"])
def read(request, tmp_path, monkeypatch):
    """Load text, once as a small file is read and once as a large one is."""
    if request.param == "large":
        monkeypatch.setattr("mltrees.data.readers.text.LARGE", 0)
        monkeypatch.setattr(bulk, "MEASUREMENTS", 8)
        monkeypatch.setattr(bulk, "PART", 100)
        monkeypatch.setattr(bulk, "PART_PER_COLUMN", 0)
    return lambda content, **reading: load(saved(tmp_path, content), **reading)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


TYPED_ROWS = [ROWS[0], *([o, int(t), float(r), w == "TRUE", p] for o, t, r, w, p in ROWS[1:])]
TWINS = {
    "plain": WEATHER,
    "crlf": WEATHER.replace("\n", "\r\n"),
    "cr": WEATHER.replace("\n", "\r"),
    "bom": WEATHER.encode("utf-8-sig"),
    "utf-16 with tabs": joined(ROWS, "\t").encode("utf-16"),
    "gzip": gzip.compress(WEATHER.encode()),
    "decimal commas": joined(ROWS, ";").replace(".", ","),
    "quoted decimal commas": joined([f'"{c}"'.replace(".", ",") for c in row] for row in ROWS),
    "single quotes": joined([f"'{cell}'" for cell in row] for row in ROWS),
    "blanks around": joined(ROWS, " , "),
    "aligned by blanks": joined(([cell.ljust(12) for cell in row] for row in ROWS), ""),
    "aligned right": joined(([cell.rjust(12) for cell in row] for row in ROWS), ""),
    "aligned by tabs": joined(([c + "\t" * (len(c) < 5) for c in row] for row in ROWS), "\t"),
    "each row in quotes": "".join(f'"{line}"\n' for line in WEATHER.splitlines()),
    "full-width commas": joined(ROWS, "\N{FULLWIDTH COMMA}"),
    "Orange": joined([ROWS[0], "dccdd", [*[""] * 4, "class"], *ROWS[1:]], "\t"),
    "averages": WEATHER + "Average,73.25,5.27,,0.67\n",
    "markdown": joined((["", *row, ""] for row in [ROWS[0], ["---"] * 5, *ROWS[1:]]), " | "),
    "empty rows": f"\n{HEADER}\n\n,,,,\n{BODY}  \n,,,,\n",
    "trailing delimiter": WEATHER.replace("\n", ",\n"),
    "trailing delimiter in rows": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "title": "Weather in June\n\n" + WEATHER,
    "padded title": "Weather,,,,\nSaved,today,,,\n,,,,\n" + WEATHER,
    "separator line": "sep=;\n" + joined(ROWS, ";"),
    "group names": "sky,air,air,,result\n" + WEATHER,
    "units": f"{HEADER}\nkind,F,mm,flag,label\n{BODY}",
    "totals": WEATHER + "Total,879,63.25,,\n",
    "footnote": WEATHER + "Source: the airport\n",
    "padded footnote": WEATHER + "Source: the airport,,,,\n",
    "header again": f"{joined(ROWS[:6])}{HEADER}\n{joined(ROWS[6:])}",
    "pandas index": joined([str(i - 1) if i else "", *row] for i, row in enumerate(ROWS)),
    "R row names": joined([f'"{i}"'] * (i > 0) + row for i, row in enumerate(ROWS)),
    "days": joined([f"D{i}" if i else "When", *row] for i, row in enumerate(ROWS)),
    "id last but one": joined(
        [*r[:4], str(i * 7) if i else "ID", r[4]] for i, r in enumerate(ROWS)
    ),
    "case and stop": WEATHER.replace("sunny,69", "SUNNY,69").replace("9,FALSE,yes", "9,FALSE,Yes."),
    "nul": WEATHER.replace("rainy,70", "rainy\0,70"),
    "units in cells": re.sub(r",(\d\d),", r",\1 °F,", WEATHER),
    "workbook": workbook(data=TYPED_ROWS),
    "workbook with a margin": workbook(data=[["June"], [], *([None, *r] for r in TYPED_ROWS)]),
    "workbook with a remark": workbook(data=[*TYPED_ROWS[:-1], [*TYPED_ROWS[-1], None, "odd"]]),
    "workbook with a cover": workbook(cover=[["Homework 3"]], data=TYPED_ROWS),
}


@pytest.mark.parametrize("twin", TWINS)
def test_an_ordinary_file_reads_like_its_clean_twin(read, twin):
    assert columns(read(TWINS[twin])) == CLEAN


@pytest.mark.parametrize(
    ("twin", "words"),
    [
        ("title", "skipped line 1 ('Weather in June')"),
        ("totals", "skipped line 14 ('Total')"),
        ("footnote", "skipped line 14"),
        ("units", "skipped line 2"),
        ("header again", "skipped line 7"),
        ("days", "left out 'When'"),
        ("case and stop", "'SUNNY' as 'sunny'"),
        ("units in cells", "'temperature' as numbers of °F"),
        ("workbook with a cover", "--sheet picks another: cover"),
    ],
)
def test_nothing_is_dropped_or_changed_in_silence(read, twin, words, caplog):
    assert words in notes(read(TWINS[twin]))
    assert words in caplog.text


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", ["très élevé", "modéré", "bientôt l'été"]),
        ("cp1251", ["солнечно", "облачно", "дождливо"]),
        ("gbk", ["青绿蜷缩", "乌黑沉闷", "浅白清晰"]),
    ],
)
def test_other_encodings(read, encoding, words):
    data = read(joined([["sky", "y"], *([word, "a"] for word in words * 4)]).encode(encoding))
    assert data.schema.attributes[0].values == tuple(words)
    assert "--encoding" in notes(data)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("None Some NA", ["None", "Some", "NA"]),
        ("TRUE FALSE ?", ["TRUE", "FALSE", None]),
        ("1 NA N/A NaN null 2", [1, None, None, None, None, 2]),
        ("2 4 more", ["2", "4", "more"]),
        ("007 A12 0_15 <=30", ["007", "A12", "0_15", "<=30"]),
        ("0_15 15_35", ["0_15", "15_35"]),
        ("Aa aa AA", ["Aa", "aa", "AA"]),
        ("No no NO", ["No", "No", "No"]),
        ("16777216 16777217 1e-9 1.7e308", [16777216, 16777217, 1e-9, 1.7e308]),
        ("0.1 0.10000000000000002", [0.1, 0.10000000000000002]),
        ("1,500 2,25", [1.5, 2.25]),
        ("1,500 2,250.5 1,000,000", [1500, 2250.5, 1e6]),
        ("1.500,5 \u22122", [1500.5, -2]),
        ("5% 10% 15% 20% 25%", [5, 10, 15, 20, 25]),
        (
            "$ $$ $$$ =1+1 12:30 Don't C:\\new\\ \\N",
            ["$", "$$", "$$$", "=1+1", "12:30", "Don't", "C:\\new\\", "\\N"],
        ),
        ("1.5 (2.5) 3 4.5- 5", [1.5, -2.5, 3, -4.5, 5]),
        ("1 2 2- 3 3-", ["1", "2", "2-", "3", "3-"]),
        ("1 2 3 4 5 6+", ["1", "2", "3", "4", "5", "6+"]),
        ("1yr 2yr 3yr 5yr 9yr", [1, 2, 3, 5, 9]),
        ("\uff10\uff0e\uff15 \uff0d\uff12 3", [0.5, -2, 3]),
        ("? ?", [None, None]),
    ],
)
def test_values_and_types(read, cells, expected):
    text = "value;result\n" + "".join(f"{cell};won\n" for cell in cells.split())
    assert columns(read(text))["value"] == expected


def test_quotes_protect_delimiters_and_line_breaks(read):
    data = read('item,y\n"a,b",p\n5" disk,q\n"two\nlines",p\n3 speed,q\n')
    assert columns(data)["item"] == ["a,b", '5" disk', "two\nlines", "3 speed"]


def test_blanks_inside_aligned_values(read):
    data = read("the sky     wind  go out\nvery sunny  weak  yes\nrain        none  not now\n")
    assert columns(data)["the sky"] == ["very sunny", "rain"]
    assert data.schema.classes == ("not now", "yes")


def test_an_empty_cell_between_tabs_is_missing(read):
    assert columns(read("a\tb\ty\n1\t\tp\n2\t5\tq\n\t6\tq\n"))["b"] == [None, 5, 6]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (BODY, ("a1", "a2", "a3", "a4", "class")),
        ("1,a\n1,b\n", ("a1", "class")),
        ("16777216,a\n16777217,b\n", ("a1", "class")),
        ("1,1,2\n1,2,2\n2,1,1\n3,2,1\n", ("a1", "a2", "class")),
        ("red,big,yes\nblue,big,no\ngreen,small,yes\n", ("a1", "a2", "class")),
        ("x,y\na,y\nb,n\n", ("x", "y")),
        ("a,y\na,yes\nb,no\n", ("a", "y")),
        ("x,y\n1,a\n", ("x", "y")),
        ("0,1,2\n" + "0.5,2.5,0\n1.5,3.5,1\n" * 3, ("0", "1", "2")),
        ("2019,2020,label\n" + "1,2,up\n3,1,down\n" * 4, ("2019", "2020", "label")),
        ("weight,name,children,kind,Decision\n1,a,2,b,c\n", None),
    ],
)
def test_the_first_row_is_a_header_unless_it_looks_like_data(read, text, names):
    data = read(text)
    assert data.schema.layout == (names or tuple(text.split()[0].split(",")))
    assert len(data) == text.count("\n") - ("has no header" not in notes(data))


def test_a_first_row_of_types_sets_the_types(read):
    data = read("continuous, discrete, continuous, discrete\n1, 7, 2, 0\n3, 8, 4, 1\n")
    assert columns(data) == {"a1": [1, 3], "a2": ["7", "8"], "a3": [2, 4], "class": ["0", "1"]}


def test_a_count_that_is_data_stays_with_a_note(read):
    data = read("hours,passed\n" + "".join(f"{hours},{hours > 4}\n" for hours in range(1, 11)))
    assert data.schema.names == ["hours"]
    assert "--ignore" in notes(data)


def test_rows_with_no_class_are_left_out_and_so_are_their_values(read):
    data = read("sky,y\nfog,?\nsun,p\nrain,q\nhail,?\nsun,q\n")
    assert data.schema.attributes[0].values == ("sun", "rain")
    assert "2 rows with no 'y' (line 2, line 5)" in notes(data)


def test_options(read):
    data = read(WEATHER, target="1", ignore="Rain, -1", categorical=["temperature"], na="72")
    assert (data.schema.target, data.schema.names) == ("outlook", ["temperature", "windy"])
    assert columns(data)["temperature"][6:9] == ["64", None, "69"]
    assert read(TWINS["days"], keep="When").schema.names[0] == "When"
    assert read(BODY, names="a,b,c,d,e").schema.layout == tuple("abcde")
    assert len(read(BODY, header=True)) == 11
    assert len(read("x,y\na,b\n", header=False)) == 2
    assert len(read(TWINS["case and stop"], keep_case=True).schema.classes) == 3
    assert columns(read(joined(ROWS, ":"), delimiter=":")) == CLEAN
    assert columns(read('x,y\n"1,500",a\n', decimal="."))["x"] == [1500]
    assert columns(read('x,y\n"1,500",a\n', decimal=","))["x"] == [1.5]
    assert len(read(workbook(long=TYPED_ROWS, short=TYPED_ROWS[:4]), sheet="short")) == 3


def test_a_few_values_with_a_unit_in_letters_are_categories(read):
    terms = ["1 yr", "2 yr", "3 yr"]
    assert columns(read(joined([["term", "y"], *([t, "a"] for t in terms)])))["term"] == terms


@pytest.mark.parametrize("word", ["Total", "Sum", "Average"])
def test_a_last_row_with_a_class_is_no_row_of_totals(read, word):
    assert columns(read(f"{WEATHER}{word},70,1,TRUE,no\n"))["outlook"][-1] == word


def test_a_first_row_with_missing_values_is_no_title(read):
    assert columns(read(f"foggy,,,,no\n{BODY}"))["a1"][0] == "foggy"


def test_a_row_to_predict_is_never_skipped_if_the_tree_knows_its_values(read, tmp_path):
    schema = read("food,price,tip\nAverage,low,no\nVery good,high,yes\ngood,low,no\n").schema
    for last in ("Average,low,", "Very good,,"):
        path = saved(tmp_path, f"food,price,tip\ngood,low,\ngood,high,\n{last}\n")
        assert len(load_rows(path, schema)) == 3


def test_the_target_is_named_unless_it_was_given(read):
    assert notes(read(WEATHER)) == "predicting 'play', the last column; --target picks another"
    assert notes(read(WEATHER, target="play")) == ""
    assert "--target picks another, such as 'play'" in notes(
        read(joined(row[::-1] for row in ROWS))
    )


def test_many_numbers_keep_their_spelling_whatever_the_size(read):
    sizes = tuple(f"{n}.50" for n in range(30))
    rows = "".join(f"{size},{n}.0\n" for n, size in enumerate(sizes))
    assert read(f"size,y\n{rows}", categorical="size,y").schema.attributes[0].values == sizes
    assert read("size,y\n" + rows * 3, task="classification").schema.classes[:2] == ("0.0", "1.0")


@pytest.mark.parametrize(
    ("line", "is_plain"),
    [
        ("007,1,a", True),
        ("TRUE,1,a", True),
        ("\ufeffsun,1,a", True),
        ('"sun, mostly",1,', True),
        ("sun,NA,a", True),
        ("sun,TRUE,a", True),
        ('"sun\nmostly",1,a', False),
        ("sun,1", False),
        ("sun,1,a,b", False),
        ("sun,1,a,\nsun,1", False),
        ('"sun,1,a', False),
        ("", False),
    ],
)
def test_a_line_reads_the_same_at_the_start_of_a_threads_part(monkeypatch, line, is_plain):
    rows = "".join(f"{'sun' if n % 3 else 'fog'},{n / 4},{'ab'[n % 2]}\n" for n in range(30))

    def outcome():
        try:
            data = load(io.StringIO(f"sky,x,y\n{rows}{line}\nfog,2,b\n"))
        except InputError as error:
            return str(error)
        return data.schema.attributes, columns(data), notes(data)

    small = outcome()
    monkeypatch.setattr("mltrees.data.readers.text.LARGE", 0)
    for name, value in {"SAMPLE_ROWS": 25, "PART": 2, "PART_PER_COLUMN": 0}.items():
        monkeypatch.setattr(bulk, name, value)  # Each line is then a part.
    if is_plain:
        monkeypatch.delattr("mltrees.data.grid.grid_of")  # The slow way must not be needed.
    assert outcome() == small


def test_an_open_file_is_read_like_a_path(tmp_path):
    assert columns(load(io.StringIO(WEATHER))) == CLEAN
    with saved(tmp_path, TWINS["workbook"]).open("rb") as file:
        data = load(file)
    assert (columns(data), data.origin.files) == (CLEAN, (tmp_path / "table.csv",))


def test_numbers_as_categories_keep_their_spelling(tmp_path):
    path = saved(tmp_path, "zip,size,y\n02134,1.50,a\n007,NA,b\n02134,0.5,a\n")
    data = load(path, categorical="all")
    assert [a.values for a in data.schema.attributes] == [("02134", "007"), ("1.50", "0.5")]
    assert columns(as_categorical(load(path)))["size"] == ["1.5", None, "0.5"]


@pytest.mark.parametrize(
    ("content", "reading", "message"),
    [
        (WEATHER.replace(",68,", ",warm,"), {}, "line 6: 'warm' in 'temperature'.*--na"),
        (WEATHER.replace(",68,", ",1e999,"), {}, "line 6.*infinite"),
        (WEATHER.replace(",68,", ","), {}, "line 6 has 4 values"),
        (WEATHER.replace(",68,", ",6,8,"), {}, "line 6 has 6 values"),
        (WEATHER.replace("0,FALSE,yes", '0,FALSE,"yes'), {}, "line 4: a quote"),
        ("x;y\n1,500;a\n2,250;b\n", {}, "line 2.*--decimal"),
        (WEATHER, {"task": "regression"}, "line 2.*in 'play' is not a number"),
        (WEATHER, {"target": "wind"}, "no column 'wind'.*outlook, temperature"),
        (WEATHER, {"target": 6}, "position from 1 to 5"),
        (WEATHER, {"ignore": "1,2,3,4"}, "no attribute left"),
        (WEATHER, {"names": "a,b"}, "2 names.*5 columns"),
        (WEATHER, {"sheet": 1}, "--sheet has no meaning"),
        (WEATHER, {"encoding": "klingon"}, "no encoding"),
        (WEATHER, {"colour": "red"}, "no option 'colour'"),
        (b"x,y\n\xe9,a\n", {"encoding": "utf-8"}, "not utf-8"),
        ("x,x,y\n1,2,a\n", {}, "2 columns named 'x'"),
        ("x,y\n" + "".join(f"1,c{n}\n" for n in range(1001)), {"target": "y"}, "limit is 1,000"),
        ("x\n1\n2\n", {}, "1 column"),
        (HEADER, {}, "no rows"),
        ("\n", {}, "is empty"),
        ('[{"a":1,"b":"x"},\n{"a":2,"b":"y"}]', {}, "is JSON"),
        ("\n<!DOCTYPE html>\n<html lang=en>\n", {}, "a web page"),
        ("version https://git-lfs.github.com/spec/v1\nsize 123\n", {}, "LFS pointer"),
        (WEATHER, {"names": 5}, "list of the columns' names"),
        (WEATHER, {"encoding": 8}, "is a name"),
        (gzip.compress(WEATHER.encode())[:-9], {}, "damaged gzip"),
        (TWINS["workbook"][:-30], {}, "not a workbook"),
        (TWINS["workbook"], {"sheet": "other"}, "no sheet 'other'; it has data"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_bad_input_gets_its_cause(read, content, reading, message):
    with pytest.raises(InputError, match=message):
        read(content, **reading)


@pytest.mark.parametrize(
    ("unit", "limit", "content"),
    [
        ("bytes", 200, gzip.compress(b"1,a\n" * 1000)),
        ("lines", 10, WEATHER),
        ("bytes in a line", 15, WEATHER),
        ("columns", 4, WEATHER),
        ("cells", 30, WEATHER),
        ("cells", 30, "@relation r\n@attribute x real\n@attribute y {a}\n@data\n" + "{}\n" * 16),
        ("bytes of unpacked workbook", 1000, TWINS["workbook"]),
        ("workbook cells", 60, TWINS["workbook"]),
    ],
    ids=lambda value: value if value in LIMITS else "",
)
def test_limits(read, monkeypatch, unit, limit, content):
    monkeypatch.setitem(LIMITS, unit, limit)
    with pytest.raises(InputError, match=f"more than {limit:,} {unit},"):
        read(content)


def test_a_zip_that_is_no_workbook(read):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("table.csv", WEATHER)
    with pytest.raises(InputError, match="unpack it"):
        read(content.getvalue())


SCRAPS = [*",,;\t\n\n \"'?.|\0\\-", "", "1", "1e999", "NA", "1,500", "é", "id", "Total", "real"]
edits = st.lists(
    st.tuples(
        st.integers(0, len(WEATHER)), st.sampled_from([0, 1, 5, 40, 400]), st.sampled_from(SCRAPS)
    ),
    max_size=6,
)


@settings(max_examples=120)
@given(st.sampled_from([text for text in TWINS.values() if isinstance(text, str)]), edits)
def test_damage_gives_a_table_or_a_message(read, tmp_path, text, edits):
    schema = read(WEATHER).schema
    for start, length, scrap in edits:
        text = text[:start] + scrap + text[start + length :]
    for attempt in (read, lambda text: load_rows(saved(tmp_path, text), schema)):
        try:
            data = attempt(text)
        except InputError:
            continue
        assert data.cells.shape == (len(data.schema.attributes), len(data))
        assert 0 < len(data) <= len(text.splitlines())


def test_only_what_could_name_a_bundled_set_is_offered_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for source in (Path("golf"), "golf.csv"):
        with pytest.raises(InputError, match="there is no file 'golf"):
            load(source)
