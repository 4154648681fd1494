"""A large ARFF file goes through pandas' parser, and must read as a small one does."""

import pytest

from mltrees._util.messages import InputError
from mltrees.data.loading import load
from mltrees.data.readers import arff, bulk
from tests.data.samples import columns, saved

HEADER = "@relation r\n@attribute x real\n@attribute s string\n@attribute y {a,'b c'}\n@data\n"
ROWS = "".join(f"{n / 4}, 'w {n % 3}',a\n" for n in range(30))


def outcome(path):
    try:
        data = load(path)
    except InputError as error:
        return str(error)
    return data.schema, columns(data), data.row_weights.tolist()


@pytest.mark.parametrize(
    ("ending", "is_plain"),
    [
        ("?,'?','b c'", False),
        ("1,?,?", True),
        ("1,'5%',a", False),
        ("1,w,z", True),
        ("one,w,a", True),
        ("1,'u,v',a", True),
        ("1,,w,a", False),
        ("1 w,a", False),
        ("1,'u,v'", False),
        ("1,w", False),
        ("1 w a", False),
        ("1,w,a,{2}", False),
        ("{0 1,1 w,2 a}", False),
        ("1,w,a % remark", False),
        ("% 1,w,a", False),
        ("\n1,w,z", False),
    ],
)
def test_size_changes_nothing(tmp_path, monkeypatch, ending, is_plain):
    path = saved(tmp_path, f"{HEADER}{ROWS}{ending}\n", "table.arff")
    small = outcome(path)
    monkeypatch.setattr("mltrees.data.readers.text.LARGE", 0)
    monkeypatch.setattr(bulk, "SAMPLE_ROWS", bulk.MEASUREMENTS + 5)
    if is_plain:
        monkeypatch.delattr(arff, "grid_of")  # The slow way must not be needed.
    assert outcome(path) == small
