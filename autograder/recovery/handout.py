"""The lesson as it was handed out, in each of its versions."""

import ast
from collections.abc import Sequence
from functools import cached_property

from autograder.authoring.cells import SETUP
from autograder.reading.document import Cell
from autograder.recovery.parsing import parse_cell
from autograder.recovery.statement import Statement, top_scope


class Handout:
    def __init__(self, versions: Sequence[Sequence[Cell]]) -> None:
        """The newest version comes first."""
        self.versions, self.cells = versions, versions[0]
        self.given = {cell.source.strip() for version in versions for cell in version}
        self.setup = next((cell.source for cell in self.cells if cell.grade_id == SETUP), "")

    def version_of(self, cells: Sequence[Cell]) -> Sequence[Cell]:
        """The version that has most in common with these cells."""
        if len(self.versions) == 1:
            return self.cells
        text = "\n".join(cell.source for cell in cells)

        def likeness(version: Sequence[Cell]) -> int:
            return sum(1 if cell.source.strip() in text else -1 for cell in version)

        return max(self.versions, key=likeness)

    @cached_property
    def demonstrations(self) -> dict[str, tuple[str, ...]]:
        """The names that each sets, by its source. One that changes anything else is not listed, and so is run."""
        provided = {name for statement in parse_cell(self.setup).statements for name in statement.sets}
        sources = [cell.source.strip() for version in self.versions for cell in version if cell.is_demonstration]
        found = {}
        for source in sources:
            statements = parse_cell(source).statements
            names = {name for statement in statements for name in statement.sets if not name.startswith(".")}
            if "*" not in names and not any(_changed_by(statement) - names for statement in statements):
                found[source] = tuple(sorted(names - provided))
        return found

    @cached_property
    def demonstrations_by_start(self) -> dict[str, list[tuple[str, list[str]]]]:
        """The source and the statements of each, by its first statement."""
        found: dict[str, list[tuple[str, list[str]]]] = {}
        for source in self.demonstrations:
            if run := [statement.source for statement in parse_cell(source).statements]:
                found.setdefault(run[0], []).append((source, run))
        return found

    @cached_property
    def given_statements(self) -> set[str]:
        code = [cell for version in self.versions for cell in version if cell.is_code]
        return {statement.source for cell in code for statement in parse_cell(cell.source).statements}


def _changed_by(statement: Statement) -> set[str]:
    """The names whose attributes or items it sets."""
    names = set()
    for part in top_scope(statement.node) if statement.node else ():
        if isinstance(part, ast.Attribute | ast.Subscript) and isinstance(part.ctx, ast.Store):
            while isinstance(part, ast.Attribute | ast.Subscript):
                part = part.value
            names.add(getattr(part, "id", ""))
    return names
