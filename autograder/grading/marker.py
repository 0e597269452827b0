"""From the bytes of one submission to its record."""

import inspect
import re
from collections.abc import Mapping

from autograder.course.folder import Course
from autograder.grading.exercise_marker import ExerciseMarker
from autograder.grading.record import Graded, Receipt, Record
from autograder.lessons.cells import SETUP, written_points
from autograder.recovery.answers import Recovery
from autograder.recovery.document import Cell, Unreadable, read_cells
from autograder.recovery.written import written_answers
from autograder.sandbox.session import Sandbox


class Marker:
    def __init__(self, course: Course, lesson: str, sandbox: Sandbox) -> None:
        self.course, self.lesson = course, lesson
        self.blank = read_cells(course.release(lesson).read_bytes(), ".ipynb")
        self.questions = written_points(course.blank_notebook(lesson))
        self.setup = next(cell.source for cell in self.blank if cell.grade_id == SETUP)
        self.exercises = ExerciseMarker(course, lesson, self.setup, sandbox)
        self.arities = {
            each.name: len(inspect.signature(each.answer).parameters) for each in course.exercises_of(lesson)
        }
        self.own_functions = {name for cell in self.blank for name in re.findall(r"def (\w+)", cell.source)}

    def mark(self, receipt: Receipt, data: bytes, suffix: str, known: Mapping[str, Graded] | None = None) -> Record:
        """With `known`, the exercises' marks still hold, and no code is run."""
        try:
            if receipt.problem:
                raise Unreadable(receipt.problem)
            cells = read_cells(data, suffix)
            exercises = dict(known) if known else self._mark_exercises(cells)
        except Unreadable as error:
            return Record(receipt, unreadable=str(error))
        written = written_answers(cells, self.blank, self.questions)
        return Record(
            receipt,
            exercises=exercises,
            written={question: text for question, (text, _) in written.items()},
            notes=[note for _, note in written.values() if note] + self._test_cell_notes(cells),
        )

    def faulty(self, receipt: Receipt, fault: str) -> Record:
        """The record when the grader itself failed: no mark, and a request that a person look."""
        doubt = f"The grader failed on this submission ({fault}). It is tried again on the next run."
        return Record(
            receipt,
            exercises={name: Graded(message="Not marked yet.", doubt=doubt) for name in self.arities},
            written=dict.fromkeys(self.questions, "*Not read. Look in the file that was handed in.*"),
        )

    def _mark_exercises(self, cells: list[Cell]) -> dict[str, Graded]:
        recovery = Recovery(cells, self.setup, self.exercises.signatures)
        answers = recovery.answers()
        if not any(answer.found for answer in answers.values()) and not self.arities.keys() & {
            c.grade_id for c in cells
        }:
            raise Unreadable(self._what_it_is(cells))
        recovery.doubt_unanswered(answers, self.own_functions, self.arities)
        return self.exercises.mark(answers)

    def _what_it_is(self, cells: list[Cell]) -> str:
        defined = {name for cell in cells for name in re.findall(r"def (\w+)", cell.source)}
        for exercise in self.course.exercises.values():
            if exercise.lesson != self.lesson and exercise.signature.function in defined:
                return f"This is work on the lesson {exercise.lesson}, not on {self.lesson}."
        return f"The file defines none of the functions that {self.lesson} asks for."

    def _test_cell_notes(self, cells: list[Cell]) -> list[str]:
        handed_in = {cell.source.strip() for cell in cells}
        tests = [cell.source.strip() for cell in self.blank if cell.source.startswith("check(")]
        marked = any(cell.grade_id for cell in cells)
        return ["A check cell was changed or deleted; the course's own were used."] * (
            marked and not handed_in >= set(tests)
        )
