"""What a marker sees beside an answer: the question, its figures and the model answer, from the lesson's source."""

import json
from collections.abc import Sequence
from typing import Any

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from autograder.authoring.cells import Cell, grading
from autograder.course.folder import Course
from autograder.course.rubric import advice, model_answer
from autograder.course.tasks import Task, tasks_of
from autograder.reading.document import read_cells
from autograder.reports.prose import LONGEST_TEXT, to_html

FIGURE_TAG = "figure-for-{question}"


def questions_of(course: Course, lesson: str) -> dict[str, dict[str, Any]]:
    data = course.source(lesson).read_bytes()
    texts = [cell.source for cell in read_cells(data, ".ipynb")]  # with their pasted pictures
    cells = [cell | {"source": text} for cell, text in zip(json.loads(data)["cells"], texts, strict=True)]
    places = {grading(cell).get("grade_id"): place for place, cell in enumerate(cells)}
    return {
        name: _question(task, cells, places[task.answer_cell or task.grade_cell])
        for name, task in tasks_of(course.blank_notebook(lesson)).items()
        if (task.answer_cell or task.grade_cell) in places
    }


def code_html(code: str) -> str:
    if len(code) > 5 * LONGEST_TEXT:
        code = code[: 5 * LONGEST_TEXT] + "\n# The rest is in the handed-in file."
    return highlight(code, PythonLexer(), HtmlFormatter(cssclass="code"))


def figures_html(figures: Sequence[str]) -> str:
    return "".join(to_html(f"![A figure](data:image/png;base64,{''.join(figure.split())})") for figure in figures)


def _question(task: Task, cells: Sequence[Cell], place: int) -> dict[str, Any]:
    cell, above = cells[place], cells[:place]
    prompt = next((each["source"] for each in reversed(above) if each["cell_type"] == "markdown"), "")
    model, is_code = model_answer(cell["source"]), cell["cell_type"] == "code"
    return {
        "title": task.name.replace("_", " ").capitalize() if task.is_written else task.name,
        "is_written": task.is_written,
        "is_code": is_code,
        "prompt": to_html(prompt),
        "figures": figures_html(_figures(task, cells, above)) if task.is_written else "",
        "model": code_html(model) + figures_html(_drawn_by(cell)) if is_code else to_html(model),
        "advice": to_html(advice(cell["source"])),
    }


def _figures(task: Task, cells: Sequence[Cell], above: Sequence[Cell]) -> list[str]:
    """Those of the cells tagged for the question, or else of the nearest cell above it in its section."""
    tag = FIGURE_TAG.format(question=task.name)
    if tagged := [cell for cell in cells if tag in cell["metadata"].get("tags", ())]:
        return [figure for cell in tagged for figure in _drawn_by(cell)]
    for cell in reversed(above):
        if figures := _drawn_by(cell):
            return figures
        if cell["cell_type"] == "markdown" and "\n## " in "\n" + cell["source"]:
            break
    return []


def _drawn_by(cell: Cell) -> list[str]:
    shown = [output.get("data", {}) for output in cell.get("outputs", ())]
    return ["".join(data["image/png"]) for data in shown if "image/png" in data]
