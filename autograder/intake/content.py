"""A quick look at how much of a lesson a file answers, to choose among a student's files."""

import json
import re
from collections.abc import Collection
from typing import NamedTuple

from autograder.intake.entries import Entry, Unreadable

STUB = re.compile(r"^[ \t]*raise NotImplementedError", re.MULTILINE)
RETURN = re.compile(r"^[ \t]*return\b", re.MULTILINE)
# A definition with its body: the lines that follow while they are empty, indented further, or close its brackets.
DEFINITION = r"^([ \t]*)def[ \t]+({names})[ \t]*\(.*((?:\n(?:\1[ \t)].*|#.*|(?=\n)))*)"


class Content(NamedTuple):
    readable: bool = True
    answered: int = 0  # how many of the lesson's functions are filled in
    defined: int = 0  # how many are there, filled in or blank
    length: int = 0  # of their bodies, in characters


def look_at(entry: Entry, functions: Collection[str]) -> Content:
    try:
        code = _code(entry).replace("\r\n", "\n")
    except (Unreadable, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return Content(readable=False)
    pattern = DEFINITION.format(names="|".join(map(re.escape, functions)))
    bodies = [(name, body) for _, name, body in re.findall(pattern, code, re.MULTILINE)]
    return Content(
        answered=len({name for name, body in bodies if not _is_blank(body)}),
        defined=len({name for name, _ in bodies}),
        length=sum(len(body) for _, body in bodies),
    )


def _is_blank(body: str) -> bool:
    """A stub left behind after a return statement does not make an answer blank."""
    stub = STUB.search(body)
    return stub is not None and not RETURN.search(body, 0, stub.start())


def _code(entry: Entry) -> str:
    if entry.kind == ".py":
        return entry.read().decode("utf-8-sig", errors="replace")
    notebook = json.loads(entry.read())
    cells = notebook["cells"] if "cells" in notebook else notebook["worksheets"][0]["cells"]  # format 4, or 3
    return "\n".join("".join(cell.get("source", cell.get("input", ""))) for cell in cells)
