"""Splitting a cell into top-level statements. A syntax error spoils only the statement that it is in."""

import ast
import re
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from autograder.recovery.mending import FOR_A_CELL, FOR_A_STATEMENT, Mend
from autograder.recovery.statement import NOT_PYTHON, Statement

LONGEST_CACHED = 5_000  # characters
MAGIC = re.compile(r"^([ \t]*+)(?:(?:[\w, ]++= *+)?(?:%%?[a-zA-Z]|!(?!=)).*|\?.*|[\w.]++\?+ *$)", re.MULTILINE)
OTHER_LANGUAGE = re.compile(r"\s*+%%(?!(time|capture|prun)\b)[a-zA-Z]")  # its lines are not the notebook's code
TOKEN = re.compile(
    r"""
      \"\"\"(?s:.*?)\"\"\" | '''(?s:.*?)''' | "(?:\\.|[^"\\\n])*+"? | '(?:\\.|[^'\\\n])*+'? | \#.* | \\\n
    | (?P<decorator> ^@ )
    | (?P<opens> [(\[{] )
    | (?P<closes> [)\]}] )
    | (?P<surely_new> \n (?= (?:def|class|import|from)[ ] | @\w | [\w.]++[ ]*=[^=] ) )
    | (?P<new> \n (?! (?:else|elif|except|finally)\b | [\s\#)\]}] ) )
    """,
    re.VERBOSE | re.MULTILINE,
)


class Parsed(NamedTuple):
    statements: tuple[Statement, ...]
    repairs: tuple[str, ...]

    @property
    def is_whole(self) -> bool:
        return all(statement.node for statement in self.statements)


def parse_cell(source: str) -> Parsed:
    """Most cells are the lesson's own, and the same for everyone, so they are parsed once."""
    return _parse_cached(source) if len(source) <= LONGEST_CACHED else _parse(source)


def _parse(source: str) -> Parsed:
    if OTHER_LANGUAGE.match(source):
        return Parsed((Statement(source, ast.Pass()),), ())
    source, statements, repairs = _mended(source, FOR_A_CELL)
    if statements is None:
        statements = []
        for piece in _pieces(source):
            _, found, mends = _mended(piece, FOR_A_STATEMENT)
            statements += [Statement(piece, None)] if found is None else found
            repairs += [] if found is None else mends
    return Parsed(tuple(statements), tuple(dict.fromkeys(repairs)))


_parse_cached = lru_cache(maxsize=256)(_parse)


def _mended(code: str, mends: Sequence[Mend]) -> tuple[str, list[Statement] | None, list[str]]:
    """Mend the code until it parses. Returns the code, its statements if it does, and the repairs made."""
    statements, repairs = _statements(code), []
    for repair, mend in mends:
        if statements is None and (changed := mend(code)) != code:
            code, statements = changed, _statements(changed)
            repairs.append(repair)
    return code, statements, repairs


def _pieces(code: str) -> Iterator[str]:
    """Cut before each unindented line that starts a statement. Python's own tokenizer gives up at an error."""
    start, depth, decorating = 0, 0, False
    for token in TOKEN.finditer(code):
        kind = token.lastgroup
        depth = max(depth + (kind == "opens") - (kind == "closes"), 0)
        if kind == "surely_new" or (kind == "new" and not depth):
            if not decorating:
                yield code[start : token.start()]
                start = token.end()
            depth, decorating = 0, False
        decorating |= kind == "decorator"
    yield code[start:]


def _statements(code: str) -> list[Statement] | None:
    """A magic keeps its text, for IPython to run. One for the whole cell, such as %%time, is left out."""
    try:
        with warnings.catch_warnings(action="ignore"):
            try:
                nodes = ast.parse(code).body
            except SyntaxError:
                nodes = ast.parse(MAGIC.sub(r"\1pass", code)).body
        lines, starts = code.split("\n"), Counter(node.lineno for node in nodes)
        statements = []
        for node in nodes:
            shares_a_line = node.col_offset or starts[node.end_lineno or 0] > (node.lineno == node.end_lineno)
            for part in _independent_parts(node):
                source = ast.unparse(part) if shares_a_line or part is not node else _source(node, lines)
                statements.append(Statement(source, part))
        return [each for each in statements if not each.source.startswith("%%")]
    except NOT_PYTHON:
        return None


def _independent_parts(node: ast.stmt) -> list[ast.stmt]:
    """One failing import, or one line of scratch work under a script's main guard, must not take others with it."""
    match node:
        case ast.Import(names):
            return [ast.Import([name]) for name in names]
        case ast.ImportFrom(module, names, level):
            return [ast.ImportFrom(module, [name], level) for name in names]
        case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()]), body):
            return [part for each in body for part in _independent_parts(each)]
    return [node]


def _source(node: ast.stmt, lines: list[str]) -> str:
    start = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
    return "\n".join(lines[start - 1 : node.end_lineno])
