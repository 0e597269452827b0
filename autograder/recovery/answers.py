"""Each exercise's answer as a small program, in every version that the student may have meant."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from autograder.recovery.definitions import Definitions, Standing
from autograder.recovery.document import Cell
from autograder.recovery.listing import Line, list_code
from autograder.recovery.parsing import parse_cell
from autograder.recovery.slicing import Reading, Slicer
from autograder.recovery.statement import Statement
from clustering_helpers.checking.calls import Signature

MOVED = "Found the answer by its name, not by its cell"
RETYPED = "Ran a text cell as code"
BORROWED = "Also ran the code that the answer needs from other cells"
ATTACHED = "Attached the method to its class"
SYNTAX_ERROR = "Passed over a syntax error beside the answer"
COPIED = "The answer cell was duplicated or split; used the filled one"
SEVERAL = "Found several versions; marked the best one that was meant"
MISSING = "Found no function of the right name, so gave 0"


@dataclass(frozen=True)
class Program:
    setup: tuple[Statement, ...]  # the lesson's own imports
    written: tuple[Statement, ...]  # the student's
    attach: str  # the line that makes it the model's method, if one is needed
    calls: frozenset[str]  # the other exercises that it uses
    shown: str  # what a marker should see
    standing: Standing
    repairs: tuple[str, ...]
    doubt_if_zero: str | None

    @property
    def sources(self) -> list[str]:
        return [statement.source for statement in (*self.setup, *self.written)] + [self.attach]


@dataclass(frozen=True)
class Answer:
    versions: list[Program]  # in order of standing; none if it is not attempted
    found: bool  # whether the function is there at all, if only blank
    repairs: tuple[str, ...]
    shown: str  # what the answer cell holds


class Recovery:
    """The answers in one student's cells."""

    def __init__(self, cells: Sequence[Cell], setup: str, signatures: Mapping[str, Signature]) -> None:
        self.cells, self.signatures = cells, signatures
        self.lines = list_code(cells, [signature.function for signature in signatures.values()])
        self.setup = {name: statement for statement in parse_cell(setup).statements for name in statement.sets}
        provided = {statement.source for statement in self.setup.values()}
        own = [line for line in self.lines if line.statement.source not in provided]
        functions = {name for line in own for name in line.statement.defines}
        self.definitions = {name: Definitions(own, name, each, functions) for name, each in signatures.items()}
        self.sites = {name: definitions.ranked(signatures) for name, definitions in self.definitions.items()}
        sections = {
            signatures[name].function: next((site.section for site in sites), None)
            for name, sites in self.sites.items()
        }
        self.slicer = Slicer(self.lines, self.setup, sections)
        self.has_tags = any(cell.grade_id for cell in cells)
        self.spoilt_sections = {line.section for line in own if not line.statement.node}

    def answers(self) -> dict[str, Answer]:
        return {name: self._answer(name) for name in self.signatures}

    def _answer(self, name: str) -> Answer:
        sites, function = self.sites[name], self.signatures[name].function
        slices = [
            (Standing.DRAFT if reading is Reading.FIRST else standing, site, reading)
            for site, standing in sites.items()
            for reading in Reading
        ]
        versions: dict[tuple[str, ...], Program] = {}
        for standing, site, reading in sorted(slices, key=lambda each: each[0]):
            lines = self.slicer.needed_by(site, function, reading)
            if (key := (site.statement.source, *(line.statement.source for line in lines))) not in versions:
                versions[key] = self._program(name, site, lines, standing)
        mentions, unclear = self.definitions[name].mentions, self.definitions[name].unclear
        are_several = len({site.statement.source for site in sites if site not in unclear}) > 1
        is_copied = len({line.cell for line in self.lines if line.cell.grade_id == name}) > 1
        repairs = {SEVERAL: are_several, COPIED: sites and is_copied and not are_several, MISSING: not mentions}
        shown = "\n\n".join(cell.source for cell in self.cells if cell.grade_id == name)
        return Answer(list(versions.values()), bool(mentions), _that_apply(repairs), shown)

    def _program(self, name: str, site: Line, lines: list[Line], standing: Standing) -> Program:
        signature, definitions = self.signatures[name], self.definitions[name]
        reads = {read for line in lines for read in line.statement.reads}
        linked = {read.lstrip(".") for read in reads.difference(*(line.statement.defines for line in lines))}
        in_its_cell = site.cell.grade_id == name
        shown = [line.statement.source for line in lines if not in_its_cell or line.cell is not site.cell]
        return Program(
            setup=tuple(self.setup[each] for each in sorted({*reads, signature.model} & self.setup.keys())),
            written=tuple(line.statement for line in lines),
            attach=definitions.attaching_line(site.statement),
            calls=frozenset(other for other, each in self.signatures.items() if each.function in linked) - {name},
            shown="\n\n".join([*shown, site.cell.source] if in_its_cell else shown),
            standing=standing,
            repairs=self._repairs(name, site, lines),
            doubt_if_zero=definitions.doubt_if_zero(site),
        )

    def _repairs(self, name: str, site: Line, lines: list[Line]) -> tuple[str, ...]:
        if not site.cell.is_code:
            return (RETYPED,)
        is_loose_method = self.signatures[name].model and isinstance(site.statement.node, ast.FunctionDef)
        repairs = {
            MOVED: self.has_tags and site.cell.grade_id != name,
            BORROWED: any(line.cell is not site.cell and line.cell.grade_id not in self.signatures for line in lines),
            ATTACHED: is_loose_method and not self.definitions[name].attachments,
            SYNTAX_ERROR: site.section in self.spoilt_sections and all(line.statement.node for line in lines),
        }
        return _that_apply(repairs | {repair: True for line in lines for repair in line.repairs})


def _that_apply(repairs: Mapping[str, object]) -> tuple[str, ...]:
    return tuple(repair for repair, applies in repairs.items() if applies)
