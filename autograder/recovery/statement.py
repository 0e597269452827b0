"""One top-level statement, with the names that it sets and reads."""

import ast
import re
import symtable
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

MODELS = ("KmeansModel", "EMModel")
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
OWN_SCOPE = (*DEFINITIONS, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass(frozen=True, eq=False)
class Statement:
    """A method or attribute of a model class is named with a leading dot, as in ".get_labels"."""

    source: str
    node: ast.stmt | None  # None if it has a syntax error
    defines: frozenset[str]  # by def, class or import
    assigns: frozenset[str]
    mutates: frozenset[str]

    @classmethod
    def broken(cls, source: str) -> "Statement":
        names = frozenset(re.findall(r"^\s*(?:def|class)\s+(\w+)", source, re.MULTILINE))
        return cls(source, None, names, frozenset(), frozenset())

    @classmethod
    def of(cls, source: str, node: ast.stmt) -> "Statement":
        defines, assigns, mutates = set(), set(), set()
        for part in _top_scope(node):
            match part:
                case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                    defines.add(name)
                case ast.alias(name, asname):
                    defines.add(asname or name.split(".")[0])
                case ast.Name(name, ast.Store()):
                    assigns.add(name)
                case ast.Attribute(ast.Name(owner), name, ast.Store()) if owner in MODELS:
                    assigns.add(f".{name}")
                case ast.Call(ast.Name("setattr"), [ast.Name(owner), ast.Constant(str(name)), _]) if owner in MODELS:
                    assigns.add(f".{name}")
                case ast.Attribute(target, _, ast.Store()) | ast.Subscript(target, _, ast.Store()):
                    mutates.add(_root(target))
                case ast.Expr(ast.Call(ast.Attribute(target))):
                    mutates.add(_root(target))
        return cls(source, node, frozenset(defines), frozenset(assigns), frozenset(mutates))

    @cached_property
    def reads(self) -> frozenset[str]:
        """The global names that it reads, and every attribute."""
        try:
            tables = [symtable.symtable(self.source, "cell", "exec")]
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return frozenset()
        names = {symbol.get_name() for symbol in tables[0].get_symbols() if symbol.is_referenced()}
        for table in tables:
            tables += table.get_children()
            names |= {each.get_name() for each in table.get_symbols() if each.is_global() and each.is_referenced()}
        for part in self.parts:
            match part:
                case ast.Attribute(_, name, ast.Load()):
                    names.add(f".{name}")
                case ast.AugAssign(ast.Name(name)) if part is self.node:
                    names.add(name)
        return frozenset(names)

    @cached_property
    def parts(self) -> list[ast.AST]:
        return list(ast.walk(self.node)) if self.node else []

    @property
    def is_blank(self) -> bool:
        """Whether it is a function whose body is still the placeholder."""
        return isinstance(self.node, ast.FunctionDef) and all(map(_is_filler, self.node.body))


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


def _is_filler(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError"))):
            return True
    return False
