"""All of a student's code as one list of statements."""

import ast
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from autograder.recovery.document import MOST_CODE, Cell
from autograder.recovery.mending import first_indent
from autograder.recovery.parsing import parse_cell
from autograder.recovery.statement import Statement, is_blank

JOINED = "Joined code that was split between cells"
FIRST_LINE = re.compile(r"^[ \t]*+[^\s#].*", re.MULTILINE)
CONTINUATION = re.compile(r"[ \t)\]}]|(else|elif|except|finally)\b")
INDENTED_DEFINITION = re.compile(r"[ \t]+(def |class |import |from |@)")
LOOSE_DECORATOR = re.compile(r"^@.*+\s*+\Z", re.MULTILINE)
MOST_STRAYS = 3  # indented cells of scratch work after the last part of a split function


@dataclass(frozen=True, eq=False)
class Line:
    """A statement at its place in the notebook."""

    statement: Statement
    position: int
    section: int  # a cell or, where cells have run together, the part of it up to a self-check
    cell: Cell
    repairs: tuple[str, ...]  # made to its cell


def list_code(cells: Sequence[Cell], functions: Collection[str]) -> list[Line]:
    """`functions` are those that the lesson asks for."""
    retyped = _retyped(cells, functions)
    code = [cell for cell in cells if (cell.is_code or cell in retyped) and FIRST_LINE.search(cell.source)]
    lines: list[Line] = []
    section = 0
    for cell, was_split in _joined(code):
        statements, repairs = parse_cell(cell.source)
        repairs += (JOINED,) * was_split
        for statement in statements:
            lines.append(Line(statement, len(lines), section, cell, repairs))
            section += bool(checked_by(statement))
        section += 1
    return lines


def checked_by(statement: Statement) -> str | None:
    """The exercise, if the statement is a self-check."""
    match statement.node:
        case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(str(name))])):
            return name
    return None


def _retyped(cells: Sequence[Cell], functions: Collection[str]) -> set[Cell]:
    """The text cells that hold an answer which no code cell has filled in."""
    retyped = set()
    for function in functions:
        holders = [cell for cell in cells if f"def {function}" in cell.source]
        if texts := {cell for cell in holders if not cell.is_code}:
            code = (each for cell in holders if cell.is_code for each in parse_cell(cell.source).statements)
            if not any(function in each.defines and not is_blank(each.node) for each in code):
                retyped |= texts
    return retyped if sum(len(cell.source) for cell in retyped) <= MOST_CODE else set()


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
