"""One top-level statement, with the names that it sets and reads."""

import ast
import re
import symtable
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

import numpy as np

MODELS = ("KmeansModel", "EMModel")
NOT_PYTHON = (SyntaxError, ValueError, RecursionError, MemoryError)  # what the compiler raises
LONGEST_SCOPED = 50_000  # characters; symtable takes quadratic time
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
OWN_SCOPE = (*DEFINITIONS, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
BLOCKS = (ast.For, ast.While, ast.If, ast.Try, ast.With, ast.Match)


@dataclass(frozen=True, eq=False)
class Statement:
    """An attribute added to a model class or to NumPy is named with a leading dot, as in ".get_labels"."""

    source: str
    node: ast.stmt | None  # None if it has a syntax error
    defines: frozenset[str]  # by def, class, import or lambda
    sets: frozenset[str]  # in those ways or by assignment
    mutates: frozenset[str] = frozenset()

    @classmethod
    def broken(cls, source: str) -> "Statement":
        names = frozenset(re.findall(r"^(?:def|class) +(\w+)", source, re.MULTILINE))
        return cls(source, None, names, names)

    @classmethod
    def of(cls, source: str, node: ast.stmt) -> "Statement":
        defines, assigns, mutates = set(), set(), set()
        for part in _top_scope(node):
            match part:
                case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                    defines.add(name)
                case ast.Assign([ast.Name(name)], ast.Lambda()):
                    defines.add(name)
                case ast.alias(name, asname):
                    defines.add(asname or name.split(".")[0])
                case ast.Name(name, ast.Store()):
                    assigns.add(name)
                case ast.Attribute(ast.Name(owner), name, ast.Store()) if owner in MODELS:
                    assigns.add(f".{name}")
                case ast.Call(ast.Name("setattr"), [ast.Name(owner), ast.Constant(str(name)), _]) if owner in MODELS:
                    assigns.add(f".{name}")
                case ast.Attribute(ast.Name("np"), name, ast.Store()) if name not in dir(np):  # np.float = float
                    assigns.add(f".{name}")
                case ast.Attribute(target, _, ast.Store()) | ast.Subscript(target, _, ast.Store()):
                    mutates.add(_root(target))
                case ast.Expr(ast.Call(ast.Attribute(target))):
                    mutates.add(_root(target))
        return cls(source, node, frozenset(defines), frozenset(defines | assigns), frozenset(mutates))

    @cached_property
    def reads(self) -> frozenset[str]:
        """The global names whose earlier values it may need, and every attribute."""
        names = self._global_names()
        names |= {f".{part.attr}" for part in self.parts if isinstance(part, ast.Attribute)} - self.sets
        if self.node and self.is_update:
            loops = (part for part in _top_scope(self.node) if isinstance(part, ast.For))
            counters = {getattr(part, "id", "") for loop in loops for part in ast.walk(loop.target)}
            names = (names | self.sets) - counters
        return frozenset(names)

    @cached_property
    def parts(self) -> list[ast.AST]:
        return list(ast.walk(self.node)) if self.node else []

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_update(self) -> bool:
        """Whether it is a block or `+=`, so that what it sets may depend on the value before."""
        return isinstance(self.node, (*BLOCKS, ast.AugAssign))

    @property
    def reads_later(self) -> bool:
        """Whether it looks names up when it is called, not where it stands."""
        return isinstance(self.node, DEFINITIONS) or isinstance(getattr(self.node, "value", None), ast.Lambda)

    def _global_names(self) -> set[str]:
        if len(self.source) <= LONGEST_SCOPED:
            with suppress(*NOT_PYTHON), warnings.catch_warnings(action="ignore"):
                tables = [symtable.symtable(self.source, "cell", "exec")]
                names = {each.get_name() for each in tables[0].get_symbols() if each.is_referenced()}
                for table in tables:
                    tables += table.get_children()
                inner = (symbol for table in tables[1:] for symbol in table.get_symbols())
                return names | {symbol.get_name() for symbol in inner if symbol.is_global()}
        return {part.id for part in self.parts if isinstance(part, ast.Name)}


def is_blank(node: ast.AST | None) -> bool:
    """Whether it is a function whose body is still the placeholder."""
    return isinstance(node, ast.FunctionDef) and all(map(is_filler, node.body))


def keeps_placeholder(node: ast.AST | None) -> bool:
    """Whether it is a function that can reach the `raise NotImplementedError` that it came with."""
    body = node.body if isinstance(node, ast.FunctionDef) else []
    return any(map(_is_placeholder, takewhile(lambda each: not isinstance(each, ast.Return), body)))


def _is_placeholder(node: ast.AST | None) -> bool:
    match node:
        case ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError"))):
            return True
    return False


def is_filler(node: ast.AST | None) -> bool:
    match node:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
    return _is_placeholder(node)


def _top_scope(node: ast.AST) -> Iterator[ast.AST]:
    pending = [node]
    while pending:
        yield (part := pending.pop())
        if not isinstance(part, OWN_SCOPE):
            pending += ast.iter_child_nodes(part)


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
