"""Every lesson runs, answers its exercises, and is stored with small outputs."""

import re

import nbformat
import pytest

from notebooks.refresh import LESSONS, run

each_lesson = pytest.mark.parametrize("file", LESSONS, ids=lambda file: file.stem)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def pictures(notebook):
    return sum("image/png" in output.get("data", {}) for output in outputs(notebook))


@each_lesson
def test_lesson_is_stored_with_small_outputs_that_name_no_folder(file):
    notebook = nbformat.read(file, as_version=4)
    nbformat.validate(notebook)
    counts = [c.execution_count for c in notebook.cells if c.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))
    assert pictures(notebook)
    assert file.stat().st_size < 250_000
    for output in outputs(notebook):
        output.get("data", {}).pop("image/png", None)
        assert not re.search(r"/\w+/\w+/|[A-Z]:\\\\\w+\\\\| at 0x", str(output))


@each_lesson
def test_every_exercise_has_an_answer(file):
    text = "\n".join(cell.source for cell in nbformat.read(file, as_version=4).cells)
    questions, answers = text.split("## Exercises")[1].split("<summary>Answers")
    asked, answered = (re.findall(r"(?m)^\d+\.", part) for part in (questions, answers))
    assert asked == answered != []


@pytest.mark.slow
@pytest.mark.notebooks
@each_lesson
def test_lesson_runs_and_draws_without_warnings(file):
    assert pictures(run(file)) == pictures(nbformat.read(file, as_version=4))
