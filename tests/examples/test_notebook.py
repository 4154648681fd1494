"""The notebook runs, and prints what it was saved with."""

import nbformat
from nbclient import NotebookClient

from tests.examples.scripts import EXAMPLES


def outputs_of(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def printed_by(notebook):
    return "".join(output.text for output in outputs_of(notebook) if output.get("name") == "stdout")


def test_the_tour_runs(tmp_path):
    notebook = nbformat.read(EXAMPLES / "tour.ipynb", as_version=4)
    saved = printed_by(notebook)
    NotebookClient(notebook, timeout=120).execute(cwd=tmp_path)
    shown = [output.get("data", {}) for output in outputs_of(notebook)]

    assert printed_by(notebook) == saved
    assert sum("image/svg+xml" in data for data in shown) == 2
    assert any("0.2467" in data.get("text/html", "") for data in shown)
