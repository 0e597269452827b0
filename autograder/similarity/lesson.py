"""Comparing the graded work on a lesson, and saying which students each pair concerns."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from autograder import files
from autograder.course.fingerprint import digest
from autograder.course.folder import Course
from autograder.course.rubric import model_answer
from autograder.course.tasks import tasks_of
from autograder.grading.record import Record
from autograder.grading.tally import SEE_THE_FILE
from autograder.reading.document import Unreadable, read_cells
from autograder.results import Result
from autograder.similarity.pairs import Pair, Task, find_pairs
from autograder.similarity.phrases import LONGEST
from autograder.similarity.weighing import SOLUTIONS


class Stored(msgspec.Struct):
    """The last comparison, which holds until an answer, the lesson or this package changes."""

    digest: str
    pairs: list[Pair]


def similar_work(course: Course, lesson: str, records: Mapping[str, Record]) -> list[Pair]:
    """`records` are by student. A group's members share one, which counts once."""
    works = {record.receipt.student: record for record in records.values() if not record.unreadable}
    handed_out, our_code = course.handed_out(lesson), sorted(Path(__file__).parent.glob("*.py"))
    now = digest(*(_stamp(works[key]) for key in sorted(works)), course.source(lesson), *handed_out, *our_code)
    path = course.results(lesson) / ".similar.json"
    with suppress(FileNotFoundError, msgspec.DecodeError):
        if (stored := msgspec.json.decode(path.read_bytes(), type=Stored)).digest == now:
            return stored.pairs
    given = [cell for version in handed_out for cell in read_cells(version.read_bytes(), ".ipynb")]
    pairs = find_pairs(_answers(course, lesson, works), given)
    files.write(path, msgspec.json.encode(Stored(now, pairs)))
    return pairs


def authors(records: Mapping[str, Record]) -> dict[str, list[str]]:
    """The students behind each piece of work, by its key."""
    found = defaultdict(list, {SOLUTIONS: ["solutions"]})
    for student, record in records.items():
        found[record.receipt.student].append(student)
    return found


def with_similar(
    results: Mapping[str, Result], records: Mapping[str, Record], pairs: Sequence[Pair]
) -> dict[str, Result]:
    students, alike = authors(records), defaultdict[str, list[str]](list)
    for pair in pairs:
        alike[pair.one] += students[pair.other]
        alike[pair.other] += students[pair.one]
    similar = {student: sorted(alike[record.receipt.student]) for student, record in records.items()}
    return {student: replace(result, similar=similar.get(student, [])) for student, result in results.items()}


def _stamp(record: Record) -> bytes:
    code = [graded.code for graded in record.exercises.values()]
    return msgspec.json.encode([record.receipt.student, record.receipt.digest, record.written, code])


def _answers(course: Course, lesson: str, works: Mapping[str, Record]) -> dict[str, Task]:
    solved = {cell.grade_id: cell for cell in read_cells(course.source(lesson).read_bytes(), ".ipynb")}
    exercises = {exercise.name for exercise in course.exercises_of(lesson)}
    tasks, in_files = {}, dict[str, dict[str, str]]()
    for name, task in tasks_of(course.blank_notebook(lesson)).items():
        if not task.answer_cell or task.answer_cell not in solved:
            continue
        if task.is_written:
            answers = {key: record.written.get(name, "") for key, record in works.items()}
            answers = {key: text for key, text in answers.items() if SEE_THE_FILE not in text}
        elif name in exercises:
            answers = {key: record.exercises[name].code for key, record in works.items() if name in record.exercises}
        else:  # a record does not keep the answer to a plain nbgrader test
            in_files = in_files or {key: _answer_cells(course, record) for key, record in works.items()}
            answers = {key: cells.get(task.answer_cell, "") for key, cells in in_files.items()}
        model = solved[task.answer_cell]
        answers[SOLUTIONS] = model.source
        tasks[name] = Task(model.is_code, {key: _without_scheme(text) for key, text in answers.items()})
    return tasks


def _without_scheme(text: str) -> str:
    """Whoever copies the solved notebook gets its mark scheme too."""
    return model_answer(text[:LONGEST]) if "END MARK SCHEME" in text or "END SOLUTION" in text else text


def _answer_cells(course: Course, record: Record) -> dict[str, str]:
    path = course.root / (record.receipt.file or "")
    try:
        return {cell.grade_id: cell.source for cell in read_cells(path.read_bytes(), path.suffix) if cell.grade_id}
    except (OSError, Unreadable):
        return {}
