"""Digests that tell whether work has to be done again.

What the instructor chose is kept apart from our own code. A change to the first makes marks out of date. After a
change to the second they still stand, until the next `grade`.
"""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from autograder.authoring.beside import files_beside
from autograder.authoring.cells import GIVEN, Cell, checked_exercise, is_answer, plain_test_points, written_points
from autograder.course.folder import Course
from autograder.locations import HELPERS, PACKAGE

MARKING_CODE = (HELPERS, *(PACKAGE / name for name in ("exercises", "grading", "reading", "recovery", "running")))


@dataclass(frozen=True)
class Fingerprints:
    """What a record was made under. It has fields of the same names."""

    marking: str  # the instructor's choices that decide an answer's share of the points
    lesson: str  # the questions, and the points
    grader: str  # our code and cases


def of_grading(course: Course, lesson: str) -> Fingerprints:
    return Fingerprints(_of_marking(course, lesson), _of_points(course, lesson), of_grader(course, lesson))


def of_grader(course: Course, lesson: str) -> str:
    return digest(*_code(MARKING_CODE), *_built_in_cases(course, lesson))


def of_lesson(course: Course, lesson: str) -> str:
    """All that the lesson's notebooks and handout are made from."""
    settings = course.settings
    chosen = repr((settings.of(lesson).points, settings.of(lesson).leave_out, settings.helpers_url))
    ours = [*_code([HELPERS, PACKAGE / "authoring"]), *_built_in_cases(course, lesson)]
    return digest(chosen, course.source(lesson), *course.declaration_files(lesson), *ours)


def digest(*parts: bytes | str | Path) -> str:
    total = hashlib.sha256()
    for part in parts:
        data = part.read_bytes() if isinstance(part, Path) else part.encode() if isinstance(part, str) else part
        total.update(hashlib.sha256(data).digest())
    return total.hexdigest()


def _of_marking(course: Course, lesson: str) -> str:
    """Prose and generated cells are left out, so that neither a mended typo nor `init` after an upgrade counts."""
    settings = course.settings
    beside = {name: path for name, path in files_beside(course.source(lesson)).items() if path.suffix != ".ipynb"}
    code_cells = [cell for cell in course.solved_notebook(lesson)["cells"] if cell["cell_type"] == "code"]
    code = ["".join(cell["source"]) for cell in code_cells if not _is_generated(cell)]
    numbers = f"{settings.limits.seconds:g} {settings.limits.memory_mb} {settings.near_miss_percent:g}"
    names = [*(exercise.name for exercise in course.exercises_of(lesson)), *sorted(settings.of(lesson).leave_out)]
    own_files = [*course.declaration_files(lesson), *beside.values()]
    return digest(numbers, course.seed_file, *names, *code, *beside, *own_files)


def _is_generated(cell: Cell) -> bool:
    return is_answer(cell) or bool(checked_exercise(cell)) or cell.get("id", "").startswith(GIVEN)


def _of_points(course: Course, lesson: str) -> str:
    notebook = course.solved_notebook(lesson)
    points = written_points(notebook) | plain_test_points(notebook) | course.settings.of(lesson).points
    return digest(repr(sorted(points.items())))


def _code(folders: Iterable[Path]) -> list[Path]:
    return [path for folder in folders for path in sorted(folder.rglob("*.py"))]


def _built_in_cases(course: Course, lesson: str) -> list[Path]:
    return [course.suite_file(exercise) for exercise in course.exercises_of(lesson) if not course.is_own(exercise)]
