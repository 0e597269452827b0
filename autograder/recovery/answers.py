"""Each exercise's answer as a small program, in every version that the student may have meant."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace

from autograder.recovery.document import Cell
from autograder.recovery.parsing import parse_cell
from autograder.recovery.slicing import Line, Slicer
from autograder.recovery.statement import Statement
from clustering_helpers.checking.calls import Signature

MOST_DEFINITIONS = 4
LOADING_MAGIC = re.compile(r"run_line_magic\('(run|pylab|store)'")
FENCE = re.compile(r"^\s*```.*$", re.MULTILINE)


@dataclass(frozen=True)
class Program:
    setup: tuple[Statement, ...]  # the lesson's own imports
    written: tuple[Statement, ...]  # the student's
    attach: str  # the line that makes it the model's method, if one is needed
    calls: frozenset[str]  # the other exercises that it uses
    shown: str  # what a marker should see
    notes: tuple[str, ...] = ()
    superseded: bool = False  # a later definition replaces it, and it is not in the answer cell

    @property
    def sources(self) -> list[str]:
        return [statement.source for statement in (*self.setup, *self.written)] + [self.attach]


@dataclass
class Answer:
    versions: list[Program] = field(default_factory=list)  # none if it is not attempted
    found: bool = False  # whether the function is there at all, if only blank
    notes: list[str] = field(default_factory=list)
    doubt: str | None = None  # why a person should look
    shown: str = ""  # what the answer cell holds
    loads_other_code: bool = False  # the notebook has a magic that brings in names from elsewhere


class Recovery:
    """The answers in one student's cells."""

    def __init__(self, cells: Sequence[Cell], setup: str, signatures: Mapping[str, Signature]) -> None:
        self.signatures = signatures
        self.retyped = _retyped(cells, signatures)
        self.cells = [
            replace(cell, source=FENCE.sub("", cell.source), is_code=True) if index in self.retyped else cell
            for index, cell in enumerate(cells)
        ]
        parsed = [(i, each) for i, cell in enumerate(self.cells) if cell.is_code for each in parse_cell(cell.source)]
        self.lines = [Line(position, cell, statement) for position, (cell, statement) in enumerate(parsed)]
        self.setup = {name: statement for statement in parse_cell(setup) for name in statement.defines}
        self.slicer = Slicer(self.lines, self.setup, {signature.function for signature in signatures.values()})

    def answers(self) -> dict[str, Answer]:
        return {name: self._answer(name, signature) for name, signature in self.signatures.items()}

    def doubt_unanswered(self, answers: Mapping[str, Answer], given: Set[str], arities: Mapping[str, int]) -> None:
        """Flag an unanswered exercise if other work may be meant for it. `given` are the lesson's own functions."""
        used = {each for answer in answers.values() for program in answer.versions for each in program.written}
        unused = [line.statement for line in self.lines if line.statement not in used and not line.statement.is_blank]
        for name, answer in answers.items():
            if not answer.versions:
                answer.doubt = self._misnamed(name, answer, [s for s in unused if s.defines - given], arities[name])

    def _answer(self, name: str, signature: Signature) -> Answer:
        sites = list({line.cell: line for line in self.lines if _defines(line.statement, signature, False)}.values())
        filled = [line for line in self.lines if _defines(line.statement, signature, True)]
        filled = filled or [line for line in self.lines if signature.function in line.statement.assigns and not sites]
        answer = Answer(found=bool(sites or filled))
        answer.shown = "\n\n".join(cell.source for cell in self.cells if cell.grade_id == name)
        answer.loads_other_code = any(LOADING_MAGIC.search(line.statement.source) for line in self.lines)
        in_cell = [line for line in filled if self.cells[line.cell].grade_id == name]
        intended = [*in_cell[-1:], *filled[-1:]]
        programs: dict[tuple[str, ...], Program] = {}
        for site in list(dict.fromkeys([*intended, *reversed(filled)]))[:MOST_DEFINITIONS]:
            if site in in_cell and site not in intended and site.cell == intended[0].cell:
                continue  # an earlier draft in the same cell
            for prefer_last in (False, True):
                program = replace(self._program(name, site, prefer_last), superseded=site not in intended)
                programs.setdefault(tuple(program.sources), program)
        answer.versions = list(programs.values())
        if sum(cell.grade_id == name for cell in self.cells) > 1 and len(programs) == 1:
            answer.notes.append(f"The answer cell for {name} was duplicated; used the filled one.")
        if len(programs) > 1:
            answer.notes.append(f"{name} is written in more than one way; marked the best.")
        if not answer.found:
            answer.notes.append(f"No function called {signature.function} was found, so {name} scores 0.")
        return answer

    def _program(self, name: str, site: Line, prefer_last: bool) -> Program:
        signature, cell = self.signatures[name], self.cells[site.cell]
        lines = self.slicer.needed_by(site, signature.function, prefer_last)
        reads = {read for line in lines for read in line.statement.reads}
        calls = {other for other, each in self.signatures.items() if {each.function, f".{each.function}"} & reads}
        elsewhere = [line.statement for line in lines if line.cell != site.cell]
        attach = _attaching_line(site.statement, signature)
        notes = {
            f"The answer to {name} was in a text cell; ran it as code.": site.cell in self.retyped,
            f"The answer to {name} was not in a cell marked for it; found it by its name.": cell.grade_id != name,
            f"The answer to {name} uses code from other cells; ran that too.": elsewhere,
            f"The answer to {name} was never attached to {signature.model}; attached it.": signature.model
            and isinstance(site.statement.node, ast.FunctionDef)
            and f".{signature.function}" not in self.slicer.binders,
            f"The cell that answers {name} has a syntax error outside the answer; passed over it.": any(
                not line.statement.node for line in self.lines if line.cell == site.cell and line not in lines
            ),
        }
        shown = [*elsewhere] if cell.grade_id == name else [line.statement for line in lines]
        return Program(
            setup=tuple(dict.fromkeys(self.setup[n] for n in sorted({*reads, signature.model} & self.setup.keys()))),
            written=tuple(line.statement for line in lines),
            attach=attach,
            calls=frozenset(calls - {name}),
            shown="\n\n".join([each.source for each in shown] + [cell.source] * (cell.grade_id == name)),
            notes=tuple(note for note, applies in notes.items() if applies),
        )

    def _misnamed(self, name: str, answer: Answer, unused: Sequence[Statement], arity: int) -> str | None:
        """Work that may be this exercise's answer under another name, or in another form."""
        for node in (statement.node for statement in unused):
            if isinstance(node, ast.FunctionDef) and len(node.args.args) == arity:
                return f"{name} has no answer, but the unused function {node.name} may be meant as one."
        function = self.signatures[name].function
        for cell in self.cells:
            if not answer.found and cell.source.strip() and (cell.grade_id == name or f"def {function}" in cell.source):
                return f"The cell for {name} has something in it, but defines no function called {function}."
        return None


def _retyped(cells: Sequence[Cell], signatures: Mapping[str, Signature]) -> set[int]:
    """The text cells that hold an answer which no code cell has filled in."""
    retyped = set()
    for signature in signatures.values():
        header = re.compile(rf"^\s*def {signature.function}\(", re.MULTILINE)
        holders = [index for index, cell in enumerate(cells) if header.search(cell.source)]
        in_code = (each for index in holders if cells[index].is_code for each in parse_cell(cells[index].source))
        if not any(_defines(statement, signature, True) for statement in in_code):
            retyped |= {index for index in holders if not cells[index].is_code}
    return retyped


def _defines(statement: Statement, signature: Signature, filled: bool) -> bool:
    """Whether the statement defines the exercise's function. Assigning a result to its name does not."""
    function = signature.function
    if function in statement.defines:
        return not (filled and statement.is_blank)
    if signature.model and any(_methods(statement, function)):
        return True
    match statement.node:
        case ast.Assign(value=ast.Name(name)) | ast.Expr(ast.Call(args=[_, _, ast.Name(name)])) if name == function:
            return False  # the usual attaching line
        case ast.Assign(value=ast.Name() | ast.Lambda()) if function in statement.assigns:
            return True
        case ast.Assign() if function in statement.assigns:  # a wrapper: f = decorate(f)
            return any(isinstance(part, ast.Call) and function in map(_name, part.args) for part in statement.parts)
    return f".{function}" in statement.assigns


def _name(node: ast.expr) -> str:
    return getattr(node, "id", "")


def _methods(statement: Statement, function: str) -> Iterator[ast.stmt]:
    body = statement.node.body if isinstance(statement.node, ast.ClassDef) else []
    return (each for each in body if isinstance(each, ast.FunctionDef) and each.name == function)


def _attaching_line(statement: Statement, signature: Signature) -> str:
    if not signature.model or f".{signature.function}" in statement.assigns:
        return ""
    if isinstance(statement.node, ast.ClassDef):
        return f"{signature.model} = {statement.node.name}"
    return f"{signature.model}.{signature.function} = {signature.function}"
