"""One top-level statement, with the names that it plainly sets. That guides notes and repairs, never what runs."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

NOT_PYTHON = (SyntaxError, ValueError, RecursionError, MemoryError)  # what the compiler raises
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
OWN_SCOPE = (*DEFINITIONS, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
WORD = re.compile(r"\w+")


@dataclass(frozen=True, eq=False)
class Statement:
    source: str
    node: ast.stmt | None  # None if it has a syntax error

    @cached_property
    def sets(self) -> frozenset[str]:
        """Global names, and attributes with a leading dot."""
        if self.node is None:
            return frozenset(re.findall(r"^(?:def|class) +(\w+)", self.source, re.MULTILINE))
        names = set()
        for part in top_scope(self.node):
            match part:
                case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                    names.add(name)
                case ast.Name(name, ast.Store()):
                    names.add(name)
                case ast.alias(name, asname):
                    names.add(asname or name.split(".")[0])
                case ast.Attribute(_, name, ast.Store()):
                    names.add(f".{name}")
        return frozenset(names)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(WORD.findall(self.source))


def top_scope(node: ast.AST) -> Iterator[ast.AST]:
    pending = [node]
    while pending:
        yield (part := pending.pop())
        if not isinstance(part, OWN_SCOPE):
            pending += ast.iter_child_nodes(part)
