"""Telling when later code plainly can't change what earlier code does, so that a second run can be spared."""

import ast
from collections.abc import Sequence

from autograder.recovery.notebook import Part
from autograder.recovery.statement import Statement


def may_affect(later: Sequence[Part], earlier: Sequence[Part], function: str) -> bool:
    """False only if the student's later code just defines things, under names that the earlier code never mentions."""
    before = [each for part in earlier if part.is_own for each in part.statements]
    repeated = {each.source for each in before if isinstance(each.node, ast.Import | ast.ImportFrom)}
    after = [each for part in later if part.is_own for each in part.statements if each.source not in repeated]
    mentioned = {function, *(word for each in before for word in each.words)}
    defined = {name for each in before for name in each.sets}
    if any(defined.intersection(part.skipped_names or ()) for part in later):
        return True
    return any(not _only_defines(each) or mentioned & {name.lstrip(".") for name in each.sets} for each in after)


def _only_defines(statement: Statement) -> bool:
    match statement.node:
        case ast.FunctionDef(decorator_list=[]) | ast.Import() | ast.ImportFrom():
            return "*" not in statement.sets
        case ast.Assign([ast.Name() | ast.Attribute(ast.Name())], ast.Name() | ast.Constant() | ast.Lambda()):
            return not any(name.startswith(".__") for name in statement.sets)
    return False
