"""Failures that may not happen on the student's own machine, with its packages, versions, files and memory."""

import builtins
import re
from collections.abc import Collection, Sequence

import numpy as np

from autograder.grading.answers.doubts import Doubt
from autograder.running.watchdog import DISK_FULL, OUT_OF_MEMORY, TOO_MANY_THREADS
from clustering_helpers.checking.calls import Outcome

MISSING_PACKAGE = ("ModuleNotFoundError", "ImportError")
MISSING_RESOURCE = (
    *("PermissionError", "FileNotFoundError", "MemoryError", "URLError", "OSError", "BlockingIOError"),
    *("AccessDenied", "NoSuchProcess", "OperationalError", "ConnectionError", "gaierror"),  # libraries' words for these
)
VERSION_ERROR = re.compile(
    r"removed (in|from) .*NumPy 2|'numpy.ndarray' object has no attribute '(itemset|newbyteorder)'"
    r"|has no attribute '(fma|vecdot|matvec|concat|pow|trapezoid|unstack|matrix_transpose"
    r"|vector_norm|unique_counts|unique_inverse|unique_values|cumulative_sum|permute_dims|mT)'"
    r"|assignment destination is read-only|Python integer \S+ out of bounds"
)
NEWER_SYNTAX = re.compile(
    r"""\b[fF]r?["'].*\{[^}]*["'\\]|\b[fF]r?["'][^"']*\{[^}]*$|^type \w+.* = |^(def|class) \w+\["""
)
# Each captures the module, class or function whose interface is not what the code expects.
OTHER_INTERFACE = re.compile(r"(?:module )?'?(\w+)\S* (?:(?:object )?has no attribute|got an unexpected keyword)")
# Mistakes with these are the student's own: they are stable, or their changes are listed above.
WELL_KNOWN = {"numpy", "math", "random", "NoneType", "function", "method", "builtin_function_or_method"}
WELL_KNOWN |= {*dir(builtins), *dir(np), *dir(np.linalg), *dir(np.random), *dir(np.random.Generator)}
PANDAS = re.compile(r"\b(pd|pandas)\b")
CHAINED_ASSIGNMENT = re.compile(r"""["']\](\.i?loc|\.i?at)?\[.{1,200}\] *[-+*/]?=(?!=)|inplace *= *True""")


def about_failure(name: str, outcome: Outcome) -> Doubt | None:
    cause = ": ".join(filter(None, (outcome.error, outcome.detail)))
    if outcome.error in (*MISSING_PACKAGE, *MISSING_RESOURCE) or cause in (OUT_OF_MEMORY, DISK_FULL, TOO_MANY_THREADS):
        return Doubt(f"{name} needs something that it lacks here ({cause}).", retry=outcome.error in MISSING_PACKAGE)
    needs_newer_python = outcome.detail.startswith("f-string") or NEWER_SYNTAX.search(outcome.line)
    if VERSION_ERROR.search(outcome.detail) or (outcome.error == "SyntaxError" and needs_newer_python):
        return Doubt(f"{name} may work on another version of Python or of a library ({cause}).", retry=True)
    return None


def about_libraries(name: str, code: str, outcomes: Sequence[Outcome], ours: Collection[str]) -> Doubt | None:
    """`code` is the answer's, and `ours` are the names that the lesson or the student defines."""
    for outcome in outcomes:
        if (found := OTHER_INTERFACE.match(outcome.detail)) and found[1].lstrip("_") not in {*WELL_KNOWN, *ours}:
            return Doubt(f"{name} may work on another version of a library ({outcome.detail}).", retry=True)
    # pandas 3 refuses much that pandas 2 allows, and ignores `table["a"][i] = x` without an error.
    if PANDAS.search(code) and (any(outcome.error for outcome in outcomes) or CHAINED_ASSIGNMENT.search(code)):
        return Doubt(f"{name} uses pandas, and may work on another version of it.", retry=True)
    return None
