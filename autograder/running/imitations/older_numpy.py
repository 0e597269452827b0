"""Imitating NumPy 1.26, which students may have, in a process that has a later one."""

import ctypes
import math
import re
import sys
from collections.abc import Callable, Generator
from functools import partial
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
REMOVED_METHODS = {"ptp": lambda self, *args, **options: np.ptp(self, *args, **options), "tostring": np.ndarray.tobytes}
IMMUTABLE_TYPE = 1 << 8  # one of CPython's flags for a class
NOT_EXPORTED = {"abs", "bool", "max", "min", "pow", "round"}  # `import *` left these built-in names alone
HIDDEN_MODULE = re.compile(r"(numpy\.lib\.)_(\w+)_impl")
SIGNS = re.compile(
    rf"(numpy' has no attribute '|cannot import name '|`np\.|: name ')({'|'.join([*RENAMED, *REMOVED])})\b"
    rf"|ndarray' object has no attribute '({'|'.join(REMOVED_METHODS)})'|No module named 'numpy\.lib\."
    r"|setting an array element with a sequence|only 0-dimensional arrays|is required, not numpy\.ndarray"
    r"|truth value of an empty array|Unable to avoid copy|np\.sum\(generator\)"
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
    for found in filter(None, map(HIDDEN_MODULE.fullmatch, list(sys.modules))):
        sys.modules.setdefault(found[1] + found[2], sys.modules[found[0]])
    methods: dict[str, Any] = {f"__{kind.__name__}__": _conversion(kind) for kind in (float, int, complex)}
    is_true = np.ndarray.__bool__
    _set_on_arrays(methods | REMOVED_METHODS | {"__bool__": lambda self: self.size > 0 and is_true(self)})


def _conversion(kind: type) -> Callable[[np.ndarray], Any]:
    """NumPy, `math` and formatting all turn an array into a number through this one method."""
    usual = getattr(np.ndarray, f"__{kind.__name__}__")
    return lambda self: kind(self.item()) if self.ndim and self.size == 1 else usual(self)


def _set_on_arrays(methods: dict[str, Any]) -> None:
    """Python lets no one change a compiled class, until the flag that says so is cleared."""
    fields = (ctypes.c_ulong * (type.__basicsize__ // ctypes.sizeof(ctypes.c_ulong))).from_address(id(np.ndarray))
    fields[list(fields).index(np.ndarray.__flags__)] &= ~IMMUTABLE_TYPE
    for name, method in methods.items():
        setattr(np.ndarray, name, method)


def _array(array: Callable[..., Any], *args: Any, copy: Any = True, **options: Any) -> Any:
    return array(*args, copy=None if copy is False else copy, **options)


def _sum(total: Callable[..., Any], a: Any, *args: Any, **options: Any) -> Any:
    return sum(a) if isinstance(a, Generator) else total(a, *args, **options)


def _reshape(a: Any, newshape: Any = None, order: Any = "C", shape: Any = None) -> Any:
    return np.asanyarray(a).reshape(newshape if shape is None else shape, order=order)


def _solve(solve: Callable[..., Any], a: Any, b: Any) -> Any:
    """With one axis fewer than `a`, `b` is a stack of vectors."""
    return solve(a, np.asarray(b)[..., None])[..., 0] if np.ndim(b) == np.ndim(a) - 1 else solve(a, b)
