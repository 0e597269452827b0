"""The file that a student handed in, as HTML for a marker."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, islice
from pathlib import Path

from markupsafe import Markup

from autograder.course.folder import Course
from autograder.marking.questions import code_html
from autograder.reading.document import Cell, Unreadable, read_cells
from autograder.reports.prose import to_html

MOST_SHOWN = 200_000  # characters of a file that is shown as plain text
MOST_CELLS_SHOWN = 300
CELL_START = re.compile(r'\{\s*"(?:cell_type|attachments)"')
REST = Markup('<p class="muted">{}</p>')


def file_html(course: Course, lesson: str, path: Path) -> str:
    """The student's own cells, without those that are as they were handed out. Any other file is shown as text."""
    data = path.read_bytes()
    try:
        cells, note = read_cells(data, path.suffix), Markup()
    except Unreadable:
        cells, note = _whole_cells(data.decode(errors="replace")), REST.format("These cells can still be made out.")
    if not cells:
        return _as_text(data)
    handouts = (read_cells(blank.read_bytes(), ".ipynb") for blank in course.handed_out(lesson))
    given = {cell.source.strip() for handout in handouts for cell in handout}
    rest = REST.format("The download has more cells.") if len(cells) > MOST_CELLS_SHOWN else ""
    return "".join([note, *_own_cells(cells[:MOST_CELLS_SHOWN], given), rest])


def _whole_cells(damaged: str) -> list[Cell]:
    """Those that can still be made out in a notebook that is cut short, or has a stray line in it."""
    cells = []
    for start in islice(CELL_START.finditer(damaged), MOST_CELLS_SHOWN + 1):
        with suppress(ValueError, RecursionError, Unreadable):
            cell, _ = json.JSONDecoder(strict=False).raw_decode(damaged, start.start())
            cells += read_cells(json.dumps({"cells": [cell]}).encode(), ".ipynb")
    return [cell for cell in cells if cell.source]  # a cell's nbgrader metadata starts as a cell does


def _own_cells(cells: list[Cell], given: set[str]) -> Iterator[str]:
    for is_given, run in groupby(cells, lambda cell: cell.source.strip() in given):
        if is_given:
            unchanged = list(run)
            headings = [line for cell in unchanged if not cell.is_code for line in cell.source.splitlines()]
            heading = next(
                (line.lstrip("# ").replace("`", "") for line in reversed(headings) if line.startswith("#")), ""
            )
            count = "1 cell" if len(unchanged) == 1 else f"{len(unchanged)} cells"
            yield REST.format(f"{count} as handed out" + (f", down to “{heading}”" if heading else ""))
        else:
            for cell in run:
                yield code_html(cell.source) if cell.is_code else f'<div class="cell">{to_html(cell.source)}</div>'


def _as_text(data: bytes) -> str:
    if not data.strip():
        return REST.format("The file is empty.")
    if b"\0" in data[:MOST_SHOWN]:
        return REST.format("The file is not text. Download it to see what it is.")
    rest = REST.format("The download has the rest.") if len(data) > MOST_SHOWN else ""
    return Markup("<pre>{}</pre>").format(data[:MOST_SHOWN].decode(errors="replace")) + rest
