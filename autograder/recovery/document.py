"""Reading a notebook or a script as a list of cells."""

import json
import re
from dataclasses import dataclass
from importlib.util import decode_source
from typing import Any

MOST_CELLS = 10_000
MOST_PICTURES = 50  # in one cell
MOST_CODE = 2_000_000  # characters
SCRIPT_CELL = re.compile(r"^# ?(?:In ?\[.*\]:?|%%.*)$", re.MULTILINE)


class Unreadable(Exception):
    """The file can't be graded. The message says why."""


@dataclass(frozen=True)
class Cell:
    source: str
    is_code: bool = True
    grade_id: str = ""
    id: str = ""


def read_cells(data: bytes, suffix: str) -> list[Cell]:
    if not data.strip():
        raise Unreadable("The file is empty.")
    cells = _script_cells(data) if suffix == ".py" else _notebook_cells(data)
    if len(cells) > MOST_CELLS or sum(len(cell.source) for cell in cells if cell.is_code) > MOST_CODE:
        raise Unreadable(f"The file has more than {MOST_CELLS:,} cells or {MOST_CODE:,} characters of code.")
    return cells


def _script_cells(data: bytes) -> list[Cell]:
    try:
        return [Cell(source) for source in SCRIPT_CELL.split(decode_source(data))]
    except (SyntaxError, ValueError, LookupError) as error:
        raise Unreadable(f"The script is not text that Python can read: {error}.") from error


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
    return [_cell(cell) for cell in cells]


def _cell(cell: Any) -> Cell:
    source = "".join(
        _field(cell, key, str) or "".join(map(str, _field(cell, key, list))) for key in ("source", "input")
    )
    if len(attachments := _field(cell, "attachments", dict)) <= MOST_PICTURES:
        for name, formats in attachments.items():  # a pasted picture goes into the text, and so travels with it
            for kind in ("image/png", "image/jpeg", "image/gif"):
                if picture := "".join(_field(formats, kind, str).split()):
                    source = source.replace(f"(attachment:{name})", f"(data:{kind};base64,{picture})", 1)
    return Cell(
        source=re.sub(r"\r\n?", "\n", source).encode(errors="replace").decode(),
        is_code=_field(cell, "cell_type", str) not in ("markdown", "raw", "heading"),
        grade_id=_field(_field(_field(cell, "metadata", dict), "nbgrader", dict), "grade_id", str),
        id=_field(cell, "id", str),
    )


def _field(parent: Any, key: str, kind: type) -> Any:
    """The field if it is there and of this kind, else an empty one."""
    value = parent.get(key) if isinstance(parent, dict) else None
    return value if isinstance(value, kind) else kind()
