"""Choosing the statements that a definition needs. All else is scratch work, and never runs."""

import ast
import builtins
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache

from autograder.recovery.listing import Line
from autograder.recovery.statement import Statement, is_blank

MOST_IMPORTS = 20  # of one name


class Reading(Enum):
    """Which value a function sees of a name that is set more than once."""

    PLAIN = auto()  # the nearest, leaving out whatever looks like scratch work
    CELL_END = auto()  # what Python had when the answer's cell was done
    NOTEBOOK_END = auto()
    FIRST = auto()


@dataclass
class History:
    """The statements that touch one name, each list in the notebook's order."""

    changes: list[Line] = field(default_factory=list)
    settings: list[Line] = field(default_factory=list)  # without updates from other cells
    definitions: list[Line] = field(default_factory=list)
    imports: dict[str, Line] = field(default_factory=dict)  # by source

    def add(self, name: str, line: Line) -> None:
        statement = line.statement
        sets = name in statement.sets
        if not sets and (not self.changes or self.changes[-1].statement.is_import):
            return  # a patch to a library or to the lesson's data
        self.changes.append(line)
        if (sets and not statement.is_update) or not self.settings or self.settings[-1].section == line.section:
            self.settings.append(line)
        if name in statement.defines and statement.node and not isinstance(statement.node, ast.For | ast.While):
            self.definitions.append(line)
        if statement.is_import and len(self.imports) < MOST_IMPORTS:
            self.imports.setdefault(statement.source, line)


class Slicer:
    def __init__(
        self, lines: Sequence[Line], setup: Mapping[str, Statement], answers: Mapping[str, int | None]
    ) -> None:
        """`setup` has what the lesson provides. `answers` has the section where each exercise's function is."""
        self.setup, self.answers = setup, answers
        self.section_ends = {line.section: line.position + 1 for line in lines}
        self.histories: dict[str, History] = defaultdict(History)
        for line in lines:
            for name in line.statement.sets | line.statement.mutates:
                self.histories[name].add(name, line)
        self._outside_other_answers = cache(self._changes_outside_other_answers)

    def needed_by(self, site: Line, function: str, reading: Reading) -> list[Line]:
        """The site, which defines the function, and all that it depends on, in an order that runs."""
        needs: dict[Line, list[Line]] = {}
        pending = [site]
        while pending:
            if (reader := pending.pop()) not in needs:
                names = sorted(reader.statement.reads)
                needs[reader] = [line for name in names for line in self._for(name, reader, site, function, reading)]
                pending += needs[reader]
        return _in_running_order(needs)

    def _for(self, name: str, reader: Line, site: Line, function: str, reading: Reading) -> list[Line]:
        if name == function and name in site.statement.sets and reader.statement.reads_later:
            last = _before(self.histories[name].changes, self.section_ends[site.section])
            return [last] if last and name in last.statement.mutates else []  # recursion, or `f.calls = 0`
        if name != function and name.lstrip(".") in self.answers:
            return self._own_copy(name, site, reading)
        chosen = self._choose(name, reader, site, reading) if name in self.histories else None
        if chosen is None:
            is_known = name.startswith(".") or name in self.setup or name in reader.statement.sets
            may_be_starred = not is_known and (reading is not Reading.PLAIN or not hasattr(builtins, name))
            return list(self.histories["*"].imports.values()) if may_be_starred else []
        if name in self.setup and chosen.statement.source == self.setup[name].source:
            return []
        # An import may fail and leave an earlier one in force, and `import a.b` adds to `import a`.
        imports = self.histories[name].imports.values() if chosen.statement.is_import else ()
        return [*(line for line in imports if line.position < chosen.position or _adds_submodule(line)), chosen]

    def _own_copy(self, name: str, site: Line, reading: Reading) -> list[Line]:
        """Another exercise's answer is linked in later, unless this answer's cell has its own helper of that name."""
        last = _before(self.histories[name].definitions, self.section_ends[site.section])
        if not last or is_blank(last.statement.node) or not last.section == site.section != self.answers.get(name):
            return []
        is_surely_own = site.cell.grade_id and reading is not Reading.FIRST
        return [last] if is_surely_own or reading is Reading.PLAIN else []

    def _choose(self, name: str, reader: Line, site: Line, reading: Reading) -> Line | None:
        history, statement = self.histories[name], reader.statement
        if (name in statement.sets or name in statement.mutates) and not statement.reads_later:
            return self._updated_by(name, reader, reading)
        plain = self._plain_choice(name, reader)
        if reading is Reading.PLAIN:
            return plain
        if reading is Reading.CELL_END or not statement.reads_later:
            moment = self.section_ends[site.section] if statement.reads_later else reader.position
            if plain and plain.position >= moment:  # it is only set further down
                moment = self.section_ends[plain.section]
            return _before(history.changes, moment)
        changes = self._outside_other_answers(name, site.section)
        if not changes:
            return plain
        if reading is Reading.FIRST:
            return changes[0]
        return plain if plain and plain.position > changes[-1].position else changes[-1]

    def _updated_by(self, name: str, reader: Line, reading: Reading) -> Line | None:
        """The value that the reader goes on from. A block's working variable owes nothing to other cells."""
        if reading is not Reading.PLAIN:
            return _before(self.histories[name].changes, reader.position)
        last = _before(self.histories[name].settings, reader.position)
        is_working_variable = reader.statement.is_update and name in reader.statement.sets
        return None if last and is_working_variable and last.section != reader.section else last

    def _plain_choice(self, name: str, reader: Line) -> Line | None:
        """A definition beats an assignment, the reader's own cell another one, and a line above one below."""
        history = self.histories[name]
        options = history.definitions or history.settings
        above, below = _before(options, reader.position), _after(options, reader.position)
        if above and above.section == reader.section and history.definitions:
            return above
        if name in self.setup or hasattr(builtins, name):
            return None
        return below if history.definitions and below and below.section == reader.section else above or below

    def _changes_outside_other_answers(self, name: str, section: int) -> list[Line]:
        others = set(self.answers.values()) - {section}
        return [line for line in self.histories[name].changes if line.section not in others]


def _before(lines: list[Line], position: int) -> Line | None:
    index = bisect_left(lines, position, key=lambda line: line.position)
    return lines[index - 1] if index else None


def _after(lines: list[Line], position: int) -> Line | None:
    index = bisect_left(lines, position + 1, key=lambda line: line.position)
    return lines[index] if index < len(lines) else None


def _adds_submodule(line: Line) -> bool:
    node = line.statement.node
    return isinstance(node, ast.Import) and "." in node.names[0].name and not node.names[0].asname


def _in_running_order(needs: Mapping[Line, list[Line]]) -> list[Line]:
    """Imports first, functions as late as they can be, and each statement after those that it needs."""
    order: dict[Line, None] = {}
    started = set()
    stack = sorted(needs, key=lambda line: (not line.statement.is_import, line.statement.reads_later, line.position))
    stack.reverse()
    while stack:
        if (line := stack[-1]) in started:
            order[stack.pop()] = None
        else:
            started.add(line)
            stack += [other for other in reversed(needs[line]) if other not in started]
    return list(order)
