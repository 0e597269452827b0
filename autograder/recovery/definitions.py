"""Which statements define an exercise's function, and which of them the student meant."""

import ast
from collections.abc import Collection, Sequence
from enum import IntEnum

from autograder.recovery.listing import Line, checked_by
from autograder.recovery.statement import Statement, is_blank, keeps_placeholder
from clustering_helpers.checking.calls import Signature

MOST_DEFINITIONS = 6


class Standing(IntEnum):
    MEANT = 0  # earns its marks
    CONTESTED = 1  # earns its marks, but a person should look if it beats those that were meant
    DRAFT = 2  # earns nothing, but a person should look if it beats the others


class Definitions:
    """Those of one exercise."""

    def __init__(self, lines: Sequence[Line], name: str, signature: Signature, functions: Collection[str]) -> None:
        """`functions` has every name that the student defined."""
        self.lines, self.name, self.signature, self.functions = lines, name, signature, functions
        function, method = signature.function, f".{signature.function}"
        self.attachments = [line for line in lines if method in line.statement.sets]
        self.mentions = [
            line
            for line in lines
            if function in line.statement.sets
            or (signature.model and self._method_in(line.statement))
            or (signature.model and method in line.statement.sets and _value(line.statement) != function)
        ]
        filled = [line for line in self.mentions if not is_blank(self._function_in(line.statement))]
        self.filled = [line for line in filled if self._is_definition(line.statement)]
        # `f = decorated(f)` may be the answer, or `f = f(X)` scratch work. Running it tells.
        unclear = [line for line in filled if not self._is_definition(line.statement)]
        self.unclear = [line for line in unclear if not self._is_result(line.statement)]

    def ranked(self, exercises: Collection[str]) -> dict[Line, Standing]:
        """The likeliest first: the one in the answer cell, the last in the notebook, then the rest."""
        in_force = self._in_force()
        in_cell = [line for line in in_force if line.cell.grade_id == self.name]
        latest = [line for line in self.filled if not in_cell or line.cell.grade_id not in {*exercises} - {self.name}]
        meant = (in_cell or self._self_checked(in_force))[-1:] + latest[-1:]
        meant += [line for line in self.unclear if not meant or line.position > meant[0].position][-2:]
        distinct: dict[tuple[str, str], Line] = {}
        for line in (*meant, *reversed(in_cell), *reversed(in_force)):
            distinct.setdefault((line.cell.source, line.statement.source), line)
        ranks = dict.fromkeys(list(distinct.values())[:MOST_DEFINITIONS], Standing.MEANT)
        for line in ranks.keys() - meant:
            ranks[line] = Standing.DRAFT if in_cell and line not in in_cell else Standing.CONTESTED
        return ranks

    def doubt_if_zero(self, site: Line) -> str | None:
        """Why a person should look if the definition earns nothing."""
        header = (f"def {self.signature.function}", "@")
        if not self.filled:
            return f"{self.name} has no plain definition, and what sets {self.signature.function} does not work as one."
        if site.statement.is_update or not (site.statement.node or site.statement.source.startswith(header)):
            return f"{self.name} is tangled up with other code, which may be why it fails."
        if keeps_placeholder(self._function_in(site.statement)):
            return f"{self.name} has code, but `raise NotImplementedError` was left in it."
        return None

    def attaching_line(self, statement: Statement) -> str:
        model, function = self.signature.model, self.signature.function
        if not model or f".{function}" in statement.sets:
            return ""
        if isinstance(statement.node, ast.ClassDef):
            return f"{model} = {statement.node.name}"
        return f"{model}.{function} = {function}"

    def _in_force(self) -> list[Line]:
        """The definition that each section leaves behind: the last that parses and, of a method, is attached."""
        attached = {line.section: line.position for line in self.attachments}

        def strength(line: Line) -> tuple[bool, bool]:
            return bool(line.statement.node), line.position <= attached.get(line.section, line.position)

        winners = {line.section: line for line in sorted(self.filled, key=strength)}
        return [winners[section] for section in sorted(winners)]

    def _self_checked(self, in_force: list[Line]) -> list[Line]:
        """Those before the exercise's self-check, which shows where the answer cell was."""
        check = next((line.position for line in self.lines if checked_by(line.statement) == self.name), 0)
        return [line for line in in_force if line.position < check]

    def _is_definition(self, statement: Statement) -> bool:
        """Whether it surely makes the function: by def, lambda or import, under a second name, or in the model."""
        if isinstance(statement.node, ast.ClassDef):
            return self.signature.model in (statement.node.name, *map(_name, statement.node.bases))
        value = _value(statement)
        return self.signature.function in statement.defines or statement.reads_later or value in self.functions

    def _is_result(self, statement: Statement) -> bool:
        """Whether it plainly puts something other than a function under the name."""
        match statement.node:
            case ast.Assign(value=value) | ast.AnnAssign(value=value):
                calls_it = isinstance(value, ast.Call) and _name(value.func) == self.signature.function
                return calls_it or not isinstance(value, ast.Call | ast.Attribute | ast.Name | ast.IfExp)
        return isinstance(statement.node, ast.For | ast.While | ast.AugAssign)

    def _function_in(self, statement: Statement) -> ast.stmt | None:
        return self._method_in(statement) or statement.node

    def _method_in(self, statement: Statement) -> ast.stmt | None:
        if not isinstance(statement.node, ast.ClassDef):
            return None
        methods = {each.name: each for each in statement.node.body if isinstance(each, ast.FunctionDef)}
        return methods.get(self.signature.function)


def _value(statement: Statement) -> str:
    """The name on the right of `a = b` or `setattr(owner, "a", b)`."""
    match statement.node:
        case ast.Assign(value=value) | ast.Expr(ast.Call(args=[_, _, value])):
            return _name(value)
    return ""


def _name(node: ast.expr) -> str:
    return getattr(node, "id", "")
