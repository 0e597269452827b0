"""What a student does to hide a copy, and classes to hide it in."""

import ast
import re
import tomllib
from functools import cache
from pathlib import Path

from autograder.course.rubric import model_answer
from autograder.locations import notebook_in
from autograder.reading.document import read_cells
from autograder.similarity.pairs import Task, find_pairs
from autograder.similarity.weighing import SOLUTIONS
from tests.support import EXERCISES, ROOT

ESSAYS = tomllib.loads(Path(__file__).with_name("essays.toml").read_text(encoding="utf-8"))


def renamed(code):
    """New names for all variables, and no comments. The layout is Python's own."""
    tree = ast.parse(code)
    own = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    names = {name: f"value_{number}" for number, name in enumerate(sorted(own))}
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = names.get(node.id, node.id)
    return ast.unparse(tree)


def padded(code):
    """Renamed, with comments, a docstring, a print, an unused variable and another layout."""
    extra = '\n    """My own work."""\n    unused = 0\n    print("starting")  # to see that it runs\n'
    code = re.sub(r"(?m)^(def .*:)$", lambda header: header[1] + extra, renamed(code))
    return re.sub(r"(?m)^( +)(\w+) = (.*)$", r"\1# the next step\n\1\2=(\n\1        \3)", code)


def edited(code):
    """Padded, and each function's result goes through a variable."""
    return padded(re.sub(r"(?m)^( +)return (.+)$", r"\1result = \2\n\1return result", renamed(code)))


def reworded(text):
    """Every eighth word is replaced, the sentences are in reverse order, and there is a new one."""
    words = ["thus" if at % 8 == 7 and word.isalpha() else word for at, word in enumerate(text.split())]
    return "Here is what I think.\n\n" + "\n".join(reversed(re.split(r"(?<=\.) ", " ".join(words)))).upper()


def disguised(work, code=str, prose=str):
    return {name: code(text) if name in EXERCISES else prose(text) for name, text in work.items()}


@cache
def cells_of(folder, lesson):
    return read_cells(notebook_in(ROOT / folder, lesson).read_bytes(), ".ipynb")


def solved(lesson, with_prose=True):
    names = {*EXERCISES, *(ESSAYS if with_prose else ())}
    return {
        cell.grade_id: model_answer(cell.source) for cell in cells_of("solutions", lesson) if cell.grade_id in names
    }


def listed(lesson, works, also_handed_out=()):
    """The pairs found among {student: {task: answer}}, each as a set of two names."""
    everyone = works | {SOLUTIONS: solved(lesson)}
    tasks = {
        name: Task(name in EXERCISES, {key: work.get(name, "") for key, work in everyone.items()})
        for name in solved(lesson)
    }
    pairs = find_pairs(tasks, [*cells_of("notebooks", lesson), *also_handed_out])
    return {frozenset([pair.one, pair.other or "solutions"]) for pair in pairs}
