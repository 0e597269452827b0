"""Splitting a cell into top-level statements. Magics are understood, and a syntax error spoils only its statement."""

import ast
import re
import warnings
from collections.abc import Iterator
from functools import lru_cache

from autograder.recovery.statement import Statement

MOST_ERRORS = 60
WRAPPING_MAGICS = ("time", "timeit", "capture", "prun")  # they run the code that follows them
STARTS_STATEMENT = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
LOOKS_MAGIC = re.compile(r"\s*([%!?]|>>>|In \[)|.*(=\s*[%!]|\?\s*$)")


@lru_cache(maxsize=256)  # most cells are the lesson's own, and the same for everyone
def parse_cell(source: str) -> tuple[Statement, ...]:
    lines, found = source.lstrip("\ufeff").split("\n"), {}
    for attempt in range(MOST_ERRORS):
        try:
            with warnings.catch_warnings(action="ignore"):
                module = ast.parse("\n".join(lines))
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            row = min(_row_of(error), len(lines) - 1)
            if (not attempt or LOOKS_MAGIC.match(lines[row])) and (python := _without_magics(lines)) != lines:
                lines = python
                continue
            start, end = _statement_around(lines, row)
            found[start] = [Statement.broken("\n".join(lines[start:end]))]
            lines[start:end] = [""] * (end - start)
        else:
            for index, node in enumerate(module.body):
                found.setdefault(node.lineno - 1, []).extend(
                    _statements(node, lines, module.body[index + 1 : index + 2])
                )
            return tuple(statement for row in sorted(found) for statement in found[row])
    return (Statement.broken(source),)


def _row_of(error: Exception) -> int:
    """The line to blame, from 0. An empty block is blamed on its header, not on the innocent line after it."""
    header = re.search(r"indented block .* on line (\d+)", str(error))
    return max((int(header[1]) if header else getattr(error, "lineno", None) or 1) - 1, 0)


def _statement_around(lines: list[str], row: int) -> tuple[int, int]:
    start = next((above for above in range(row, -1, -1) if STARTS_STATEMENT.match(lines[above])), 0)
    end = next((below for below in range(row + 1, len(lines)) if STARTS_STATEMENT.match(lines[below])), len(lines))
    return start, end


def _without_magics(lines: list[str]) -> list[str]:
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        python = TransformerManager().transform_cell("\n".join(lines))
    except Exception:  # IPython itself treats any failure here as an error in the cell
        return lines
    return lines if python.strip() == "\n".join(lines).strip() else python.split("\n")


def _statements(node: ast.stmt, lines: list[str], following: list[ast.stmt]) -> Iterator[Statement]:
    start = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
    text = "\n".join(lines[start - 1 : node.end_lineno])
    try:
        if (wrapped := _wrapped_code(node)) is not None:
            yield from parse_cell(wrapped)
        elif isinstance(node, ast.Import):  # one missing package must not take the others with it
            yield from (Statement.of(ast.unparse(each), each) for each in (ast.Import([name]) for name in node.names))
        elif "get_ipython" in text:
            yield Statement.of(ast.unparse(node := _Unwrap().visit(node)), node)
        elif node.col_offset or any(other.lineno == node.end_lineno for other in following):
            yield Statement.of(ast.unparse(node), node)  # it shares a line with another statement
        else:
            yield Statement.of(text, node)
    except RecursionError:
        yield Statement.broken(text)


def _wrapped_code(node: ast.AST) -> str | None:
    """The code inside a statement such as `%time f()`, as IPython rewrites it."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(attr="run_line_magic" | "run_cell_magic"), [ast.Constant(name), *rest])):
            code = rest[-1].value if rest and isinstance(rest[-1], ast.Constant) else None
            return code if name in WRAPPING_MAGICS and isinstance(code, str) else None
    return None


class _Unwrap(ast.NodeTransformer):
    """Replaces `%time statement` and `x = %time expression` inside a function by the code itself."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | list[ast.stmt]:
        return self._timed(node) or node

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        match self._timed(ast.Expr(node.value)):
            case [ast.Expr(value)]:
                node.value = value
        return node

    def _timed(self, node: ast.Expr) -> list[ast.stmt]:
        return [statement.node for statement in parse_cell(_wrapped_code(node) or "") if statement.node]
