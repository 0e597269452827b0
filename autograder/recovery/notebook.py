"""A student's notebook as steps to run: as it was written, and with its damage repaired."""

import ast
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from autograder.authoring.cells import SETUP
from autograder.reading.document import Cell
from autograder.recovery.blank import answered, fills_in, is_blank
from autograder.recovery.handout import Handout
from autograder.recovery.joining import joined_code
from autograder.recovery.parsing import parse_cell
from autograder.recovery.statement import Statement
from autograder.running.protocol import Step

HIDDEN_TESTS = re.compile(r"^### BEGIN HIDDEN TESTS\n.*?^### END HIDDEN TESTS", re.MULTILINE | re.DOTALL)
CHECK = re.compile(r"""^[ \t]*+check\(["'](\w+)["']\)""", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class Part(Step):
    """A step, with the cell that it comes from."""

    cell: Cell = field(default_factory=lambda: Cell(""))
    is_own: bool = False  # the student wrote or changed it
    repairs: tuple[str, ...] = ()

    @cached_property
    def statements(self) -> tuple[Statement, ...]:
        return parse_cell(self.source).statements

    def fills_in(self, function: str) -> bool:
        return bool(function) and function in self.source and any(fills_in(each, function) for each in self.statements)


class Notebook:
    def __init__(self, cells: Sequence[Cell], handout: Handout, functions: Collection[str]) -> None:
        """`functions` are those that the lesson asks for."""
        self.cells, self.handout, self.functions = cells, handout, functions
        self._setup = Part(handout.setup, cell=Cell(handout.setup, grade_id=SETUP))

    @cached_property
    def as_written(self) -> list[Part]:
        """Cell by cell. Where cells have run together, as in a script, statement by statement."""
        parts: list[Part] = []
        for cell in self.cells:
            if cell.is_code and (source := _without_tests(cell)).strip():
                whole = self._part(source, cell)
                parts += self._by_statement(whole.statements, cell) if _is_merged(whole) else [whole]
        return self._after_setup(parts)

    @cached_property
    def repaired(self) -> list[Part]:
        """Mended, statement by statement, and without blank copies of the answers that are filled in."""
        parts: list[Part] = []
        for cell, repairs in self._joined:
            statements, mends = parse_cell(_without_tests(cell))
            kept = [each for each in statements if not self._is_blank_copy(each)]
            parts += self._by_statement(kept, cell, (*repairs, *mends))
        return self._after_setup(parts)

    @cached_property
    def _joined(self) -> list[tuple[Cell, tuple[str, ...]]]:
        return list(joined_code(self.cells, self._only_in_text))

    @cached_property
    def answered(self) -> set[str]:
        own = [cell for cell in self.cells if cell.source.strip() not in self.handout.given]
        return answered(own, self.functions, self.handout.given_statements)

    @cached_property
    def has_misplaced_answers(self) -> bool:
        """Whether an answer is in a text cell, or has a blank copy that may replace it."""
        statements = (each for part in self.as_written if "def " in part.source for each in part.statements)
        return bool(self._only_in_text) or any(map(self._is_blank_copy, statements))

    @cached_property
    def _only_in_text(self) -> set[str]:
        if not any("def " in cell.source for cell in self.cells if not cell.is_code):
            return set()
        code = [cell for cell in self.cells if cell.is_code]
        return self.answered - answered(code, self.functions, self.handout.given_statements)

    def _is_blank_copy(self, statement: Statement) -> bool:
        is_starter = isinstance(statement.node, ast.FunctionDef) and statement.source in self.handout.given_statements
        return (is_starter or is_blank(statement.node)) and bool(statement.sets & self.answered)

    @cached_property
    def own_code(self) -> str:
        return "\n".join(part.source for part in self.as_written if part.is_own)

    @cached_property
    def own_statements(self) -> list[tuple[Cell, Statement]]:
        """What the student wrote, mended, each with its cell."""
        return [
            (cell, each)
            for cell, _ in self._joined
            if cell.source.strip() not in self.handout.given
            for each in parse_cell(_without_tests(cell)).statements
            if each.source.expandtabs(4) not in self.handout.given_statements and not self._is_blank_copy(each)
        ]

    def shown(self, name: str, function: str) -> str:
        """What a marker should see of an answer: its cell, and the code that it uses from elsewhere."""
        holders = [cell for cell in self.cells if cell.grade_id == name]
        sources = [cell.source for cell in holders if answered([cell], [function])][-1:] or [c.source for c in holders]
        elsewhere = [each.source for each in self.code_of(function) if not any(each.source in s for s in sources)]
        return "\n\n".join([*elsewhere, *sources])

    def code_of(self, function: str) -> list[Statement]:
        """The statements that fill in the function, and those that set a name in them. It is a guess, for showing."""
        found = [each for _, each in self.own_statements if function in each.words and fills_in(each, function)]
        seen = set(self.functions)
        for statement in found:
            for word in statement.words - seen:
                seen.add(word)
                found += self._definitions.get(word, ())
        chosen = set(found)
        return [each for _, each in self.own_statements if each in chosen]

    @cached_property
    def _definitions(self) -> dict[str, list[Statement]]:
        """By name. Loops and the like are left out: their variables are mostly namesakes of a function's own."""
        by_name: dict[str, list[Statement]] = {}
        for _, statement in self.own_statements:
            for name in () if isinstance(statement.node, ast.For | ast.While) else statement.sets:
                by_name.setdefault(name.lstrip("."), []).append(statement)
        return by_name

    def _part(self, source: str, cell: Cell, repairs: tuple[str, ...] = ()) -> Part:
        text = source.strip()
        is_own = text not in self.handout.given and text not in self.handout.given_statements
        return Part(source, self.handout.demonstrations.get(text), cell=cell, is_own=is_own, repairs=repairs)

    def _by_statement(
        self, statements: Sequence[Statement], cell: Cell, repairs: tuple[str, ...] = ()
    ) -> Iterator[Part]:
        """The statements of an unchanged demonstration stay together."""
        texts, start = [each.source.expandtabs(4) for each in statements], 0
        while start < len(statements):
            found = self.handout.demonstrations_by_start.get(texts[start], ())
            whole = next(((source, run) for source, run in found if texts[start : start + len(run)] == run), None)
            yield self._part(whole[0] if whole else statements[start].source, cell, repairs)
            start += len(whole[1]) if whole else 1

    def _after_setup(self, parts: list[Part]) -> list[Part]:
        starts_with_it = parts and parts[0].source == self.handout.setup
        return parts if starts_with_it else [self._setup, *parts]


def until_check(parts: Sequence[Part], name: str, check: str, function: str) -> Sequence[Part]:
    """The parts up to the exercise's check cell or, where that is gone, to the end of the cell that answers it."""
    in_its_cell = [part for part in parts if part.cell.grade_id == check]
    checks = [part for part in in_its_cell or parts if name in CHECK.findall(part.source)] or in_its_cell
    if not checks:
        answers = [part.cell for part in parts if part.fills_in(function)]
        answers = [cell for cell in answers if cell.grade_id == name] or answers
        checks = [part for part in parts if part.cell in answers[-1:]]
    return parts[: parts.index(checks[-1]) + 1] if checks else parts


def _without_tests(cell: Cell) -> str:
    return HIDDEN_TESTS.sub("", cell.source)


def _is_merged(part: Part) -> bool:
    if not part.is_own or not CHECK.search(part.source):
        return False
    parsed = parse_cell(part.source)
    return parsed.is_whole and not parsed.repairs
