"""Imitating NumPy 1.26, which students may have, in a process that has a later one."""

import ast
import math
import re
import sys
from collections.abc import Callable, Generator
from functools import partial
from types import BuiltinFunctionType
from typing import Any

import numpy as np

RENAMED = {
    **dict.fromkeys(("Inf", "Infinity", "infty", "PINF"), "inf"),
    **{"NaN": "nan", "NAN": "nan", "float_": "float64", "complex_": "complex128", "unicode_": "str_"},
    **{"product": "prod", "cumproduct": "cumprod", "alltrue": "all", "sometrue": "any", "round_": "round"},
    **{"row_stack": "vstack", "trapz": "trapezoid", "mat": "asmatrix"},
}
REMOVED = {
    "NINF": -np.inf,
    "math": math,
    "asfarray": lambda values: np.asarray(values, dtype=float),
    "in1d": lambda values, others, **options: np.isin(values, others, **options).ravel(),
}
NEED_A_NUMBER = ("float", "int", "complex")
TAKE_SEQUENCES = ("fsum", "prod", "dist", "sumprod")  # in math
REMOVED_METHODS: dict[str, Any] = {"ptp": np.ptp, "tostring": np.ndarray.tobytes}
NOT_EXPORTED = {"abs", "bool", "max", "min", "pow", "round"}  # `import *` left these built-in names alone
HIDDEN_MODULE = re.compile(r"(numpy\.lib\.)_(\w+)_impl")
SIGNS = re.compile(
    rf"(numpy' has no attribute '|cannot import name '|`np\.|: name ')({'|'.join([*RENAMED, *REMOVED])})\b"
    rf"|ndarray' object has no attribute '({'|'.join(REMOVED_METHODS)})'|No module named 'numpy\.lib\."
    r"|setting an array element with a sequence|only 0-dimensional arrays|Unable to avoid copy|np\.sum\(generator\)"
    r"|argument 'newshape'|solve: Input operand|from (numpy|pylab) import \*|%pylab"
    if np.lib.NumpyVersion(np.__version__).major > 1
    else "(?!)"
)


def imitate(shell: Any) -> None:
    """Put back the old names and the old ways of calling, and let an array of one number count as that number."""
    old = {name: getattr(np, new) for name, new in RENAMED.items() if hasattr(np, new)} | REMOVED
    old = {name: value for name, value in old.items() if name not in vars(np)}
    vars(np).update(old, array=partial(_array, np.array), sum=partial(_sum, np.sum), reshape=_reshape)
    vars(np).update(__all__=sorted({*np.__all__, *old} - NOT_EXPORTED))
    vars(np.linalg).update(solve=partial(_solve, np.linalg.solve))
    for name, function in vars(math).items():
        if isinstance(function, BuiltinFunctionType) and name not in TAKE_SEQUENCES:
            setattr(math, name, partial(_on_numbers, function))
    for found in filter(None, map(HIDDEN_MODULE.fullmatch, list(sys.modules))):
        sys.modules.setdefault(found[1] + found[2], sys.modules[found[0]])
    shell.user_ns.update({helper.__name__: helper for helper in (_one_number, _old_method)})
    shell.ast_transformers.append(_Unwrapping())


def _array(array: Callable[..., Any], *args: Any, copy: Any = True, **options: Any) -> Any:
    return array(*args, copy=None if copy is False else copy, **options)


def _sum(total: Callable[..., Any], a: Any, *args: Any, **options: Any) -> Any:
    return sum(a) if isinstance(a, Generator) else total(a, *args, **options)


def _reshape(a: Any, newshape: Any = None, order: Any = "C", shape: Any = None) -> Any:
    return np.asanyarray(a).reshape(newshape if shape is None else shape, order=order)


def _solve(solve: Callable[..., Any], a: Any, b: Any) -> Any:
    """With one axis fewer than `a`, `b` is a stack of vectors."""
    return solve(a, np.asarray(b)[..., None])[..., 0] if np.ndim(b) == np.ndim(a) - 1 else solve(a, b)


def _on_numbers(function: Callable[..., Any], *args: Any, **options: Any) -> Any:
    return function(*map(_one_number, args), **options)


def _old_method(value: Any, name: str) -> Any:
    return partial(REMOVED_METHODS[name], value) if isinstance(value, np.ndarray) else getattr(value, name)


def _one_number(value: Any) -> Any:
    return value.ravel().flat[0] if isinstance(value, np.ndarray) and value.size == 1 else value


class _Unwrapping(ast.NodeTransformer):
    def visit_Assign(self, node: ast.Assign | ast.AugAssign) -> ast.AST:
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        if all(isinstance(target, ast.Subscript) for target in targets):
            node.value = _unwrapped(node.value)
        return self.generic_visit(node)

    visit_AugAssign = visit_Assign

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        """As in `"%f" % value`."""
        self.generic_visit(node)
        if isinstance(node.op, ast.Mod) and isinstance(getattr(node.left, "value", None), str):
            if isinstance(node.right, ast.Tuple):
                node.right.elts = list(map(_unwrapped, node.right.elts))
            node.right = _unwrapped(node.right)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.func, ast.Name) and node.func.id in NEED_A_NUMBER:
            node.args = list(map(_unwrapped, node.args))
        if isinstance(node.func, ast.Attribute) and node.func.attr in REMOVED_METHODS:
            node.func = _call(_old_method, node.func.value, ast.Constant(node.func.attr))
        return node


def _unwrapped(value: ast.expr) -> ast.expr:
    return value if isinstance(value, ast.Starred) else _call(_one_number, value)


def _call(helper: Callable[..., Any], *args: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(ast.Name(helper.__name__, ast.Load()), list(args), []), args[0])
