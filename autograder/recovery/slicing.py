"""Choosing the statements that a definition needs. All else is scratch work, and never runs."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from autograder.recovery.statement import Statement


@dataclass(frozen=True)
class Line:
    """A statement at its place in the notebook."""

    position: int
    cell: int
    statement: Statement


class Slicer:
    def __init__(self, lines: Sequence[Line], setup: Mapping[str, Statement], answers: Collection[str]) -> None:
        """`setup` has what the lesson provides; `answers` names the exercises' functions, which are linked later."""
        self.setup, self.answers = setup, answers
        self.binders: dict[str, list[Line]] = defaultdict(list)
        self.mutators: dict[str, list[Line]] = defaultdict(list)
        for line in lines:
            for name in line.statement.defines | line.statement.assigns:
                self.binders[name].append(line)
            for name in line.statement.mutates:
                self.mutators[name].append(line)

    def needed_by(self, site: Line, function: str, prefer_last: bool = False) -> list[Line]:
        """The site and all that it depends on, in an order that runs.

        Where a name is set more than once, the nearest setting is used or, with `prefer_last`, the final one.
        """
        needs: dict[Line, list[Line]] = {site: self._mutators(function, site)}
        pending = [site, *needs[site]]
        for line in pending:
            found = [
                each for name in sorted(line.statement.reads) for each in self._for(name, line, function, prefer_last)
            ]
            needs[line] = [*needs.get(line, ()), *found]
            pending += [each for each in dict.fromkeys(found) if each not in pending]
        return _in_running_order(needs)

    def _for(self, name: str, reader: Line, function: str, prefer_last: bool) -> list[Line]:
        if name.lstrip(".") in self.answers and name != function:
            return []
        options = [line for line in self.binders.get(name, ()) if line is not reader]
        if name == function and name in reader.statement.defines:  # recursion
            return []
        if name in self.setup:  # scratch work can't rebind these, but the answer's own cell may import its own
            options = [line for line in options if line.cell == reader.cell and name in line.statement.defines]
            options = [line for line in options if _is_import(line) or isinstance(line.statement.node, ast.FunctionDef)]
        elif hasattr(builtins, name):
            options = [line for line in options if name in line.statement.defines]
        if not options:
            return self._star_imports(name, reader)
        options = [line for line in options if line.statement.node] or options
        chosen = options[-1] if prefer_last and name != function else _nearest(options, reader)
        submodules = [line for line in options if _imports_submodule(line)] if _is_import(chosen) else []
        return [chosen, *submodules, *self._mutators(name, chosen)]

    def _star_imports(self, name: str, reader: Line) -> list[Line]:
        if name in self.setup or name.startswith("."):
            return []
        stars = self.binders.get("*", [])
        return [line for line in stars if line.cell == reader.cell] if hasattr(builtins, name) else stars

    def _mutators(self, name: str, binder: Line) -> list[Line]:
        """What fills in the object, later in the same cell."""
        if _is_import(binder):
            return []
        end = min((line.position for line in self.binders[name] if line.position > binder.position), default=1e9)
        return [m for m in self.mutators.get(name, ()) if m.cell == binder.cell and binder.position < m.position < end]


def _nearest(options: list[Line], reader: Line) -> Line:
    options = [line for line in options if line.cell == reader.cell] or options
    return next((line for line in reversed(options) if line.position < reader.position), options[0])


def _is_import(line: Line) -> bool:
    return isinstance(line.statement.node, ast.Import | ast.ImportFrom)


def _imports_submodule(line: Line) -> bool:
    node = line.statement.node
    return isinstance(node, ast.Import) and "." in node.names[0].name and not node.names[0].asname


def _in_running_order(needs: Mapping[Line, list[Line]]) -> list[Line]:
    """Imports first, then the notebook's order; a statement waits for any name that is only set further down."""
    order: dict[Line, None] = {}
    started = set()

    def add(line: Line) -> None:
        if line not in started:
            started.add(line)
            for other in needs[line]:
                if not other.statement.mutates & (line.statement.defines | line.statement.assigns):
                    add(other)
            order[line] = None

    for line in sorted(needs, key=lambda line: (not _is_import(line), line.position)):
        add(line)
    return list(order)
