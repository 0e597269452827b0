"""Reading a notebook or a script as a list of cells."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import decode_source
from typing import Any

from autograder.authoring.cells import DEMONSTRATION
from autograder.reading.conflicts import has_conflict, sides
from autograder.reading.scripts import script_cells

MOST_CELLS = 10_000
MOST_PICTURES = 50  # in one cell
MOST_CODE = 2_000_000  # characters
MOST_LINES = 100_000  # of code
PASSED = re.compile(r"(\w+): All checks pass")


class Unreadable(Exception):
    """The file can't be graded. The message says why."""


@dataclass(frozen=True, eq=False)
class Cell:
    source: str
    is_code: bool = True
    grade_id: str = ""
    id: str = ""
    is_demonstration: bool = False
    passed_checks: tuple[str, ...] = ()  # the exercises that pass according to its saved output
    pictures: tuple[str, ...] = ()  # its saved figures, as base64 PNG


def read_cells(data: bytes, suffix: str) -> list[Cell]:
    if not data.strip():
        raise Unreadable("The file is empty.")
    if has_conflict(data):
        return _same_on_both_sides(data, suffix)
    is_script = suffix == ".py" and not data.startswith(b"{")  # a notebook is sometimes just renamed
    cells = _script_cells(data) if is_script else _notebook_cells(data)
    code = [cell.source for cell in cells if cell.is_code]
    _limit(sum(map(len, code)), MOST_CODE, "characters of code")
    _limit(sum(source.count("\n") for source in code), MOST_LINES, "lines of code")
    return cells


def _same_on_both_sides(data: bytes, suffix: str) -> list[Cell]:
    """Most conflicts in a notebook are over its outputs and execution counts."""
    with suppress(Unreadable):
        ours, theirs = (read_cells(side, suffix) for side in sides(data))
        if [(cell.source, cell.is_code) for cell in ours] == [(cell.source, cell.is_code) for cell in theirs]:
            return ours
    raise Unreadable("The file has a git merge conflict (<<<<<<<) whose two sides differ. Resolve the conflict.")


def _limit(count: int, most: int, what: str) -> None:
    if count > most:
        raise Unreadable(f"The file has more than {most:,} {what}.")


def _script_cells(data: bytes) -> list[Cell]:
    try:
        script = decode_source(data)
    except (SyntaxError, ValueError, LookupError) as error:
        raise Unreadable(f"The script is not text that Python can read: {error}.") from error
    _limit(len(script), MOST_CODE, "characters of code")
    sources = script_cells(script)
    _limit(len(sources), MOST_CELLS, "cells")
    return [Cell(_cleaned(source)) for source in sources]


def _notebook_cells(data: bytes) -> list[Cell]:
    """Only the fields that matter are read, so a notebook that fails nbformat's validation is still graded."""
    try:
        notebook = json.loads(data, strict=False)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"The file is not a whole notebook: it is cut short or is not JSON ({error}).") from error
    sheets = _field(notebook, "worksheets", list) or [notebook]  # format 3 keeps its cells in worksheets
    cells = [cell for sheet in sheets for cell in _field(sheet, "cells", list)]
    if not cells:
        raise Unreadable("The file is JSON, but holds no notebook cells.")
    _limit(len(cells), MOST_CELLS, "cells")
    return [_cell(cell) for cell in cells]


def _cell(cell: Any) -> Cell:
    source = _text(cell, "source") or _text(cell, "input")
    if len(attachments := _field(cell, "attachments", dict)) <= MOST_PICTURES:
        for name, formats in attachments.items():  # a pasted picture goes into the text, and so travels with it
            for kind in ("image/png", "image/jpeg", "image/gif"):
                if picture := "".join(_field(formats, kind, str).split()):
                    source = source.replace(f"(attachment:{name})", f"(data:{kind};base64,{picture})", 1)
    metadata = _field(cell, "metadata", dict)
    shown = [_field(output, "data", dict) for output in _field(cell, "outputs", list)]
    return Cell(
        source=_cleaned(source),
        is_code=_field(cell, "cell_type", str) not in ("markdown", "raw", "heading"),
        grade_id=_field(_field(metadata, "nbgrader", dict), "grade_id", str),
        id=_field(cell, "id", str),
        is_demonstration=DEMONSTRATION in _field(metadata, "tags", list),
        passed_checks=tuple(found[1] for each in shown if (found := PASSED.match(_text(each, "text/plain")))),
        pictures=tuple(_text(each, "image/png") for each in shown if "image/png" in each),
    )


def _text(cell: Any, key: str) -> str:
    """Text is stored whole or as lines, which some tools write without their endings."""
    lines = [line for line in _field(cell, key, list) if isinstance(line, str)]
    return _field(cell, key, str) or ("" if any("\n" in line for line in lines) else "\n").join(lines)


def _cleaned(source: str) -> str:
    return source.replace("\r\n", "\n").replace("\r", "\n").encode(errors="replace").decode()


def _field(parent: Any, key: str, kind: type) -> Any:
    """The field if it is there and of this kind, else an empty one."""
    value = parent.get(key) if isinstance(parent, dict) else None
    return value if isinstance(value, kind) else kind()
