"""Every lesson runs from top to bottom, and is stored without outputs."""

from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

LESSONS = sorted(Path(__file__).parents[1].glob("notebooks/*.ipynb"))
each_lesson = pytest.mark.parametrize("file", LESSONS, ids=lambda file: file.stem)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


@each_lesson
def test_lesson_is_stored_without_outputs(file):
    notebook = nbformat.read(file, as_version=4)
    nbformat.validate(notebook)
    assert outputs(notebook) == []


@pytest.mark.slow
@pytest.mark.notebooks
@each_lesson
def test_lesson_runs_and_draws_without_warnings(file, tmp_path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)  # the kernel then draws inline
    notebook = nbformat.read(file, as_version=4)
    NotebookClient(notebook, timeout=120).execute(cwd=tmp_path)
    shown = outputs(notebook)
    assert any("image/png" in output.get("data", {}) for output in shown)
    assert [output.text for output in shown if output.get("name") == "stderr"] == []
