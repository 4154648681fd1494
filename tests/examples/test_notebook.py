"""The notebooks run, and print what they were saved with."""

import nbformat
from nbclient import NotebookClient

from tests.examples.scripts import EXAMPLES


def outputs_of(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def printed_by(notebook):
    return "".join(output.text for output in outputs_of(notebook) if output.get("name") == "stdout")


def shown_by(name, folder):
    """What a notebook displays in a fresh kernel."""
    notebook = nbformat.read(EXAMPLES / name, as_version=4)
    saved = printed_by(notebook)
    NotebookClient(notebook, timeout=120).execute(cwd=folder)
    assert printed_by(notebook) == saved
    return [output.get("data", {}) for output in outputs_of(notebook)]


def test_the_lab_shows_its_matrix_and_plots(tmp_path):
    shown = shown_by("lab-imbalanced.ipynb", tmp_path)
    assert sum("image/png" in data for data in shown) == 3
    assert any("(TP 123, FN 460, FP 0, TN 15417)" in data.get("text/plain", "") for data in shown)


def test_the_tour_runs(tmp_path):
    shown = shown_by("tour.ipynb", tmp_path)
    assert sum("image/svg+xml" in data for data in shown) == 2
    assert any("0.2467" in data.get("text/html", "") for data in shown)
