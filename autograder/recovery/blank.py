"""Telling an answer that was left blank from one that was filled in. Nothing else decides this."""

import ast
import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import takewhile

from autograder.reading.document import MOST_CODE, Cell
from autograder.recovery.parsing import parse_cell
from autograder.recovery.statement import Statement


def defined(cells: Sequence[Cell], functions: Collection[str]) -> set[str]:
    """The functions that the cells define, filled in or blank."""
    return {name for name in functions if any(_definitions(each, name) for each in _mentioning(cells, name))}


def answered(cells: Sequence[Cell], functions: Collection[str], given: Collection[str] = ()) -> set[str]:
    """The functions that the cells fill in, rightly or not. The `given` statements are the handout's starter code."""
    return {name for name in functions if any(each.source not in given for each in _filling(cells, name))}


def finished(cells: Sequence[Cell], functions: Collection[str]) -> set[str]:
    """The functions that are filled in and rid of their placeholder, which starter code never is."""
    return {name for name in functions if not all(keeps_placeholder(each.node) for each in _filling(cells, name))}


def fills_in(statement: Statement, function: str) -> bool:
    return not all(map(is_blank, _definitions(statement, function)))


def is_blank(node: ast.AST | None) -> bool:
    """Whether it is a function whose body only marks the gap."""
    return isinstance(node, ast.FunctionDef) and all(map(is_filler, node.body))


def is_filler(node: ast.AST | None) -> bool:
    match node:
        case ast.Pass() | ast.Expr(ast.Constant()) | ast.Return(None | ast.Constant(None)):
            return True
    return _is_placeholder(node)


def keeps_placeholder(node: ast.AST | None) -> bool:
    """Whether it is a function with code that can still reach the `raise NotImplementedError` that it came with."""
    body = node.body if isinstance(node, ast.FunctionDef) and not is_blank(node) else []
    return any(map(_is_placeholder, takewhile(lambda each: not isinstance(each, ast.Return), body)))


def _is_placeholder(node: ast.AST | None) -> bool:
    match node:
        case ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError"))):
            return True
    return False


def _filling(cells: Sequence[Cell], function: str) -> list[Statement]:
    return [each for each in _mentioning(cells, function) if fills_in(each, function)]


def _mentioning(cells: Sequence[Cell], function: str) -> list[Statement]:
    holders = (cell for cell in cells if (function if cell.is_code else f"def {function}") in cell.source)
    return [
        each
        for cell in holders
        if len(cell.source) <= MOST_CODE
        for each in parse_cell(cell.source).statements
        if function in each.source
    ]


@lru_cache(maxsize=1024)
def _definitions(statement: Statement, function: str) -> list[ast.AST | None]:
    """Where the statement makes the function. None stands for a definition with a syntax error."""
    if statement.node is None:
        return [None] if function in statement.sets else []
    if not re.search(rf"\b{function}\b(?!\()|def\s+{function}\b", statement.source):  # it only calls it
        return []
    if isinstance(statement.node, ast.FunctionDef) and statement.node.name == function:
        return [statement.node]
    return [node for node in ast.walk(statement.node) if _makes(node, function)]


def _makes(node: ast.AST, function: str) -> bool:
    """The handout's own last line, `Model.function = function`, makes nothing."""
    match node:
        case ast.FunctionDef(name):
            return name == function
        case ast.alias(name, asname):
            return (asname or name) == function
        case ast.Assign(
            [ast.Name(name) | ast.Attribute(_, name)], ast.Name() | ast.Lambda() | ast.Attribute() as value
        ) | ast.Call(ast.Name("setattr"), [_, ast.Constant(name), value]):
            return name == function and getattr(value, "id", "") != function
    return False
