"""Signs that a low mark may come from work that recovery could not place."""

import ast
import re
from collections.abc import Collection, Mapping
from functools import cached_property

from autograder.recovery.answers import Answer, Recovery
from autograder.recovery.listing import Line
from autograder.recovery.statement import Statement, is_blank, is_filler

LOADS_NAMES = re.compile(r"^[ \t]*+%(run|pylab|store)\b|_magic\('(run|pylab|store)'|\b(exec|globals)\(", re.MULTILINE)


class Doubts:
    def __init__(self, recovery: Recovery, answers: Mapping[str, Answer], given: Collection[Statement]) -> None:
        """`given` has the statements of the lesson as it was handed out."""
        self.recovery, self.answers, self.given = recovery, answers, given

    @cached_property
    def scratch(self) -> list[Line]:
        """What the student wrote that no answer uses."""
        used = {each for answer in self.answers.values() for program in answer.versions[:1] for each in program.written}
        given = {statement.source for statement in self.given}
        own = (line for line in self.recovery.lines if line.statement.source not in given)
        return [line for line in own if line.statement not in used and not is_blank(line.statement.node)]

    def about_unanswered(self, name: str, arity: int) -> str | None:
        """Work that may be this exercise's answer under another name, or in another form."""
        function = self.recovery.signatures[name].function
        functions = {each for statement in self.given for each in statement.defines}
        for line in self.scratch:
            node = line.statement.node
            if isinstance(node, ast.FunctionDef) and len(node.args.args) == arity and node.name not in functions:
                return f"{name} has no answer, but the unused function {node.name} may be meant as one."
        for line in self.scratch:
            if line.cell.grade_id == name and not line.statement.is_import and not is_filler(line.statement.node):
                return f"The cell for {name} has code in it, but none inside a function called {function}."
        headers = sum(cell.source.count(f"def {function}(") for cell in self.recovery.cells)
        if headers > len(self.recovery.definitions[name].mentions):
            return f"{name} has no answer, but {function} is defined in a comment, a string or other code."
        return None

    def may_set(self, name: str) -> bool:
        """Whether the notebook may set a name that an answer lacked, in a way that recovery can't follow."""
        setting = re.compile(
            rf"\b(def|class) {name}\b|^(\w+Model\.)?{name} ?=|\bglobal [\w, ]{{0,200}}\b{name}\b", re.MULTILINE
        )
        cells = self.recovery.cells
        return any(setting.search(cell.source) or (cell.is_code and LOADS_NAMES.search(cell.source)) for cell in cells)
