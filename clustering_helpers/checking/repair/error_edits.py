"""Edits that one kind of error calls for. They are made only where the run raised it, so they cost nothing else."""

import ast
import builtins
import re
from types import ModuleType
from typing import Any

import numpy as np

from clustering_helpers.checking.repair import kinds
from clustering_helpers.checking.repair.editing import NP, Editor, called
from clustering_helpers.checking.repair.layout import LOOPS, before, has_own_lines

RENAMED_IN_PYTHON = {"xrange": "range", "long": "int", "reduce": "__import__('functools').reduce"}
RENAMED_IN_NUMPY = {
    **dict.fromkeys(("Inf", "Infinity", "infty", "PINF"), "inf"),
    **{"NaN": "nan", "NAN": "nan", "float_": "float64", "mat": "asmatrix", "product": "prod", "round_": "round"},
    **{"alltrue": "all", "row_stack": "vstack", "rand": "random.rand", "randn": "random.randn"},
}


def edit_for_error(editor: Editor) -> None:
    error, node = editor.watched.trial.error, editor.watched.stopped_in
    if node not in editor.parents:
        return
    if isinstance(error, NameError | AttributeError):
        _update_old_names(editor, node)
    if isinstance(error, NameError) and (found := re.search(r"'(\w+)'", str(error))):
        _start_variable(editor, found[1], editor.version.statement_of(node))
    if "unpack" in str(error):
        _unpack_otherwise(editor, node)
    if "converted to Python scalars" in str(error) or "with a sequence" in str(error):
        _take_one_number(editor, node)
    if isinstance(error, AttributeError) and isinstance(error.obj, np.ndarray) and hasattr(list, error.name or ""):
        _treat_as_list(editor, node)
    if "truth value" in str(error):
        _compare_whole_arrays(editor, node)
    if called(node) in ("min", "max", "sorted") and node.args and isinstance(node.args[-1], ast.Lambda):
        start = editor.span(node.args[-1])[0]
        editor.splice(0, kinds.OPTION, node, (start, start, "key="))


def _update_old_names(editor: Editor, failed: Any) -> None:
    """Code from an old source has several such names, and they count as one slip."""
    old = {node: new for node in editor.parents if (new := _name_today(editor, node))}
    if first := next((node for node in ast.walk(failed) if node in old), None):
        editor.splice(0, kinds.OUTDATED, first, *((*editor.span(node), new) for node, new in old.items()))


def _name_today(editor: Editor, node: Any) -> str | None:
    notebook = editor.version.function.__globals__
    if editor.is_outside(node):
        return None if node.id in notebook else RENAMED_IN_PYTHON.get(node.id)
    module = notebook.get(getattr(node.value, "id", "")) if isinstance(node, ast.Attribute) else None
    if not isinstance(module, ModuleType) or module.__name__ not in ("numpy", "scipy") or hasattr(module, node.attr):
        return None
    if node.attr in RENAMED_IN_NUMPY or hasattr(np, node.attr):
        return f"{NP}.{RENAMED_IN_NUMPY.get(node.attr, node.attr)}"
    if node.attr == "math":
        return "__import__('math')"
    return node.attr if isinstance(getattr(builtins, node.attr, None), type) else None


def _start_variable(editor: Editor, name: str, statement: ast.stmt) -> None:
    """For a total, list or array that a loop fills, and that no line has made."""
    loops = [each for each in editor.version.ancestors(statement) if isinstance(each, LOOPS)]
    target = getattr(statement, "target", None) or next(iter(getattr(statement, "targets", ())), None)
    if isinstance(statement, ast.AugAssign) and editor.of(target) == name:
        starts = ["0"]
    elif isinstance(statement, ast.Expr) and editor.of(statement).startswith(f"{name}.append("):
        starts = ["[]"]
    elif isinstance(target, ast.Subscript) and editor.of(target).startswith(f"{name}["):
        shapes = [*editor.sizes, *(f"({a}, {b})" for a in editor.sizes for b in editor.sizes)]
        starts, loops = [f"{NP}.zeros({shape})" for shape in shapes], loops[-1:]
    else:
        return
    for loop in (each for each in reversed(loops) if has_own_lines(editor, each)):
        for start in starts:
            editor.splice(0.5, kinds.UNDEFINED, statement, before(editor, loop, f"{name} = {start}"))


def _unpack_otherwise(editor: Editor, node: Any) -> None:
    for loop in [node] if isinstance(node, ast.For) else getattr(node, "generators", []):
        editor.replace(0.5, kinds.NO_PAIRS, loop.iter, f"enumerate({editor.of(loop.iter)})")
        editor.replace(0.5, kinds.NO_PAIRS, loop.iter, f"{editor.atom(loop.iter)}.items()")
    if isinstance(node, ast.Assign) and isinstance(names := node.targets[0], ast.Tuple):
        for dropped in reversed(names.elts):
            kept = ", ".join(editor.of(each) for each in names.elts if each is not dropped)
            editor.replace(1.5, kinds.UNPACKING, names, kept)
        editor.replace(1.5, kinds.UNPACKING, names, f"{', '.join(map(editor.of, names.elts))}, _")


def _take_one_number(editor: Editor, node: Any) -> None:
    for part in node.args if isinstance(node, ast.Call) else [getattr(node, "value", None)]:
        if isinstance(value := editor.value(part), np.ndarray) and value.size == 1:
            editor.replace(0.5, kinds.COLUMN, part, f"{editor.atom(part)}.item()")
    if isinstance(node, ast.Call) and editor.of(node.func) == f"math.{called(node)}" and hasattr(np, called(node)):
        editor.splice(1, kinds.FUNCTION, node, (*editor.span(node.func), f"{NP}.{called(node)}"))


def _treat_as_list(editor: Editor, node: Any) -> None:
    if called(node) in ("count", "index"):
        editor.replace(0.5, kinds.ARRAY, node.func.value, f"list({editor.of(node.func.value)})")


def _compare_whole_arrays(editor: Editor, node: Any) -> None:
    """For `row in rows`, where each is an array."""
    if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.In | ast.NotIn):
        found = f"any({NP}.array_equal({editor.of(node.left)}, _) for _ in {editor.atom(node.comparators[0])})"
        editor.replace(0.5, kinds.WHOLE_ARRAYS, node, found if isinstance(node.ops[0], ast.In) else f"(not {found})")
