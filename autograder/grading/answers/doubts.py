"""Signs in the source that a low mark may be unjust. A doubt changes no mark: it asks a person to look."""

import ast
import re
from typing import NamedTuple

from autograder.recovery.blank import fills_in, is_blank, is_filler, keeps_placeholder
from autograder.recovery.notebook import Notebook
from autograder.recovery.parsing import parse_cell
from autograder.recovery.statement import DEFINITIONS

LOADS_NAMES = re.compile(r"^[ \t]*+%(run|store)\b|_magic\('(run|store)'", re.MULTILINE)


class Doubt(NamedTuple):
    reason: str
    code: str = ""  # what the person should look at, if it is not the answer
    retry: bool = False  # it may go once a package is installed


def about_unanswered(notebook: Notebook, name: str, function: str, arity: int) -> Doubt | None:
    """Work that may be this exercise's answer under another name, or in another form."""
    code = (each for other in notebook.answered for each in notebook.code_of(other))
    used = {each for each in code if isinstance(each.node, DEFINITIONS)}
    unused = [(cell, each) for cell, each in notebook.own_statements if each not in used and not is_blank(each.node)]
    for _, each in unused:
        if isinstance(each.node, ast.FunctionDef) and len(each.node.args.args) == arity:
            reason = f"{name} has no answer, but the unused function {each.node.name} may be meant as one."
            return Doubt(reason, each.source)
    for cell, each in unused:
        if (
            cell.grade_id == name
            and not isinstance(each.node, ast.Import | ast.ImportFrom)
            and not is_filler(each.node)
        ):
            return Doubt(f"The cell for {name} has code in it, but none inside a function called {function}.")
    for cell in notebook.cells:
        headers = cell.source.count(f"def {function}(")
        if headers and headers > sum(function in each.sets for each in parse_cell(cell.source).statements):
            reason = f"{name} has no answer, but {function} is defined in a comment, a string or other code."
            return Doubt(reason, cell.source)
    return None


def about_placeholder(notebook: Notebook, name: str, function: str) -> Doubt | None:
    if any(keeps_placeholder(each.node) for _, each in notebook.own_statements if fills_in(each, function)):
        return Doubt(f"{name} has code, but `raise NotImplementedError` was left in it.")
    return None


def about_saved_check(notebook: Notebook, name: str) -> Doubt | None:
    """For an answer that fails the public cases here."""
    if any(name in cell.passed_checks for cell in notebook.cells):
        return Doubt(
            f"{name} fails here, but the saved output of its check shows a pass. The code may have changed since, "
            "or may depend on the student's versions or on a cell that is gone."
        )
    return None


def may_set(notebook: Notebook, name: str) -> bool:
    """Whether the student's file sets a name that an answer lacked, if only in text or in code that did not run."""
    if any({name, f".{name}"} & each.sets for _, each in notebook.own_statements):
        return True
    text = "\n".join(cell.source for cell in notebook.cells)
    given = (cell for cell in notebook.handout.cells if cell.is_code and not cell.is_demonstration)
    statements = (each for cell in given for each in parse_cell(cell.source).statements)
    if any(name in each.sets and each.source not in text for each in statements):  # the student deleted it
        return True
    setting = re.compile(rf"^(def|class) {name}\b|\bglobal [\w, ]{{0,200}}\b{name}\b", re.MULTILINE)
    return any(setting.search(cell.source) or LOADS_NAMES.search(cell.source) for cell in notebook.cells)
