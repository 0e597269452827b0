"""Putting back together code that was split between cells, or turned into text."""

import ast
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from autograder.reading.document import Cell
from autograder.recovery.mending import first_indent
from autograder.recovery.parsing import parse_cell

RETYPED = "Ran a text cell as code"
JOINED = "Joined code that was split between cells"
FIRST_LINE = re.compile(r"^[ \t]*+[^\s#].*", re.MULTILINE)
CONTINUATION = re.compile(r"[ \t)\]}]|(else|elif|except|finally)\b")
INDENTED_DEFINITION = re.compile(r"[ \t]+(def |class |import |from |@)")
LOOSE_DECORATOR = re.compile(r"^@.*+\s*+\Z", re.MULTILINE)
MOST_STRAYS = 3  # indented cells of scratch work after the last part of a split function


def joined_code(cells: Sequence[Cell], only_in_text: Collection[str]) -> Iterator[tuple[Cell, tuple[str, ...]]]:
    """The cells to run, each with its repairs. `only_in_text` are the functions that no code cell fills in."""
    retyped = {cell for cell in cells for name in only_in_text if not cell.is_code and f"def {name}" in cell.source}
    code = [cell for cell in cells if (cell.is_code or cell in retyped) and FIRST_LINE.search(cell.source)]
    for cell, was_split in _joined(code):
        repairs = {RETYPED: not cell.is_code, JOINED: was_split}
        yield cell, tuple(repair for repair, applies in repairs.items() if applies)


def _joined(cells: Sequence[Cell]) -> Iterator[tuple[Cell, bool]]:
    """The cells, and whether each was put together from several that only parse as one."""
    runs: list[list[Cell]] = []
    for cell in cells:
        if runs and _may_continue(runs[-1][-1].source, cell.source):
            runs[-1].append(cell)
        else:
            runs.append([cell])
    for run in runs:
        for length in range(len(run), 1, -1)[: MOST_STRAYS + 1]:
            parts = run[:length]
            if parse_cell(source := "\n".join(part.source for part in parts)).is_whole:
                tagged = next((part for part in parts if part.grade_id), parts[0])
                yield replace(tagged, source=source), True
                del run[:length]
                break
        yield from ((cell, False) for cell in run)


def _may_continue(above: str, below: str) -> bool:
    first = next(FIRST_LINE.finditer(below))[0]
    if INDENTED_DEFINITION.match(first) and f"\n{first_indent(below)}return" not in below:
        return False  # a whole cell that was pasted indented
    if CONTINUATION.match(first):
        return not _ends_with_return(above)
    return "@" in above and bool(LOOSE_DECORATOR.search(above))


def _ends_with_return(source: str) -> bool:
    match [statement.node for statement in parse_cell(source).statements[-1:]]:
        case [ast.FunctionDef(body=[*_, ast.Return()])]:
            return True
    return False
