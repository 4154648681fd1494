"""The bundled sets, and the commands that list, export and describe tables."""

import hashlib
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from mltrees._util.messages import InputError
from mltrees.data.bundled import SETS
from mltrees.data.bundled.adult import prepare, read_adult
from mltrees.data.bundled.sets import to_csv
from mltrees.data.loading import as_categorical, load, load_part, load_rows
from tests.data.samples import WEATHER, columns, notes

ADULT_ROW = (
    "39, State-gov, 77516, Bachelors, 13, Never-married, Adm-clerical, Not-in-family, White, "
    "Male, 2174, 0, 40, United-States, <=50K"
)


@pytest.mark.parametrize("name", SETS)
def test_the_list_tells_the_truth(name):
    entry, data = SETS[name], load(name)
    parts = {part: load_part(data, part) for part in ("valid", "test")} | {"train": data}
    assert {part: len(rows) for part, rows in parts.items() if rows} == entry.rows
    assert (len(data.schema.attributes), len(data.schema.classes)) == entry[1:3]
    assert not notes(data)


@pytest.mark.parametrize(("name", "missing"), [("breast-cancer", 16), ("house-votes", 392)])
def test_missing_values(name, missing):
    assert np.isnan(load(name).cells).sum() == missing


def test_a_bundled_sets_numbers_ascend():
    data = as_categorical(load("breast-cancer"))
    assert data.schema.attributes[0].values == tuple(map(str, range(1, 11)))
    assert columns(data) == columns(load("breast-cancer", categorical="all"))
    assert data.schema == load("breast-cancer", categorical="all").schema


def test_a_file_named_like_a_set(run):
    Path("golf").write_text(WEATHER)
    assert "write ./golf" in notes(load("golf"))
    assert (len(load("golf")), len(load("./golf")), len(load(Path("golf")))) == (14, 12, 12)


@pytest.mark.parametrize(
    ("source", "message"),
    [("Golf", "did you mean golf"), ("golf:test", "no part 'test'"), (".", "cannot read")],
)
def test_bad_names(run, source, message):
    result = run("describe", source)
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_small_set_needs_no_heavy_library():
    code = "import sys, mltrees.data.loading as m; m.load('golf'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pandas", "chardet", "openpyxl"}.intersection(modules)


def test_datasets(run):
    lines = run("datasets").stdout.splitlines()
    assert [line.split()[0] for line in lines[1:]] == list(SETS)


def test_adult_is_exported_byte_for_byte_and_reads_back(run):
    files = run("export", "adult", "out").stdout.split()
    digests = [hashlib.sha256(Path(file).read_bytes()).hexdigest()[:16] for file in files]
    assert digests == ["5b00264637dbfec3", "a2a9044bc167a35b"]
    data = load("out/adult.train")
    np.testing.assert_array_equal(data.cells, load("adult").cells)
    test = load_rows("out/adult.test", data.schema, labelled=True)
    assert np.bincount(test.labels).tolist() == [12435, 3846]


def test_the_split_of_adult(run):
    run("export", "adult-split", ".")
    header, first, *_ = Path("train.csv").read_text().splitlines()
    assert header.startswith("Age, Work Class, Fnlwgt")
    assert first == ADULT_ROW.replace("<=50K", "0")
    assert columns(load("valid.csv")) == columns(load("adult-split:valid"))


def test_golf_and_car_as_their_course_codes_them(run):
    run("export", "golf", ".")
    run("export", "car3", ".")
    assert Path("golf_original.csv").read_text().startswith("Rainy,Hot,High,False,No\n")
    assert Path("golf_processed.csv").read_text().startswith("1,1,1,2,2\n1,1,1,1,2\n2,1,1,2,1\n")
    assert Path("car3_processed.csv").read_text().startswith("1,1,3,1\n1,1,2,1\n1,1,1,1\n")
    assert columns(load("golf.csv")) == columns(load("golf"))


def test_export_spares_a_changed_file(run):
    assert run("export", "iris", ".").exit_code == run("export", "iris", ".").exit_code == 0
    Path("iris.csv").write_text("mine")
    assert "--force" in run("export", "iris", ".").stderr
    assert Path("iris.csv").read_text() == "mine"
    run("export", "iris", ".", "--force")
    assert len(load("iris.csv")) == 150


def test_preprocessing_takes_any_sample():
    other = ADULT_ROW.replace("39,", "66,").replace("United-States", "Peru").replace("<=", ">")
    incomplete = ADULT_ROW.replace("State-gov", "?")
    text = f"|1x3 Cross validator\n{ADULT_ROW}.\n{incomplete}.\n\n{other}.\n"
    assert to_csv(prepare(read_adult(text, "sample"))).splitlines() == [
        "age,type_employer,education,marital,occupation,race,sex,capital_gain,capital_loss,"
        "hr_per_week,country,income",
        "adult,gov,UGrD,Never-married,Other,White,Male,yes,no,full-time,United-States,<=50K",
        "old,gov,UGrD,Never-married,Other,White,Male,yes,no,full-time,other,>50K",
    ]
    for old, new in (("39", "91"), ("Bachelors", "Diploma"), ("<=50K", "rich")):
        text = f"{incomplete}\n{ADULT_ROW}\n{ADULT_ROW.replace(old, new)}\n"
        with pytest.raises(InputError, match=f"line 3: '{new}'"):
            prepare(read_adult(text, "sample"))


def test_describe_standard_input(run):
    text = WEATHER.replace("85", "?").replace(",", ";")
    summary = json.loads(run("describe", "-", "--json", "--ignore", "rain", stdin=text).stdout)
    assert summary["read_as"]["delimiter"] == "semicolon"
    assert (summary["rows"], summary["gaps"], summary["left_out"]) == (12, 1, ["rain"])
    assert summary["classes"] == {"no": 4, "yes": 8}
    assert "64 to 83, median 72, 10 different" in run("describe", "-", stdin=text).stdout


def test_describe_plots(run):
    assert run("describe", "golf", "-o", "golf.png").exit_code == 0
    assert Path("golf.png").read_bytes().startswith(b"\x89PNG")
