"""From the bytes of one submission to its record."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from autograder.authoring.cells import plain_test_points, written_points
from autograder.course.folder import Course
from autograder.course.tasks import tasks_of
from autograder.grading.answers.exercise_marker import ExerciseMarker
from autograder.grading.answers.plain_tests import figures_of, mark_test
from autograder.grading.answers.written import written_answers
from autograder.grading.receipt import Receipt
from autograder.grading.record import Graded, Record
from autograder.locations import HELPERS
from autograder.reading.conflicts import has_conflict
from autograder.reading.document import Unreadable, read_cells
from autograder.recovery.blank import defined
from autograder.recovery.damage import damage_notes, with_tags
from autograder.recovery.handout import Handout
from autograder.recovery.notebook import Notebook
from autograder.running.kernel import Kernel, TooSlow
from autograder.running.session import Sandbox

CONFLICT = "The file has a git merge conflict, but the same code and text on both sides."
DROPPED = "Left out a cell that never ended, or that stopped Python."
WENT_ON = "Went on past a cell that ended with an error."
TOO_SLOW = "The notebook's own cells take too long to run, so it was not graded. Mark it by hand, or raise `seconds`."


class Marker:
    def __init__(self, course: Course, lesson: str, sandbox: Sandbox) -> None:
        self.course, self.lesson, self.sandbox = course, lesson, sandbox
        self.handout = Handout([read_cells(path.read_bytes(), ".ipynb") for path in course.handed_out(lesson)])
        blank, release = course.blank_notebook(lesson), course.release(lesson)
        self.questions, tasks = written_points(blank), tasks_of(blank)
        self.tests = {name: tasks[name] for name in plain_test_points(blank)}
        self.solved = {cell.grade_id: cell for cell in read_cells(course.source(lesson).read_bytes(), ".ipynb")}
        sandbox.provide([path for path in release.parent.iterdir() if path != release and path.name != HELPERS.name])
        self.exercises = ExerciseMarker(course, lesson, self.handout, self.solved, sandbox)
        self.names = [*self.exercises.suites, *self.tests]

    def mark(self, receipt: Receipt, data: bytes, suffix: str, known: Mapping[str, Graded] | None = None) -> Record:
        """With `known`, the exercises' marks still hold, and are not worked out again."""
        try:
            if receipt.problem:
                raise Unreadable(receipt.problem)
            handed_in = read_cells(data, suffix)
            version = self.handout.version_of(handed_in)
            notebook = Notebook(with_tags(handed_in, version, self.tests), self.handout, self.exercises.functions)
            self._refuse_other_work(notebook)
        except Unreadable as error:
            return Record(receipt, unreadable=str(error))
        written = written_answers(notebook.cells, version, self.questions)
        repairs = _one_note_each({question: [repair] for question, (_, repair) in written.items() if repair})
        record = Record(receipt, written={question: text for question, (text, _) in written.items()})
        record.notes = [*damage_notes(handed_in, version, self.names), *repairs.values()]
        if has_conflict(data):
            record.notes.append(CONFLICT)
        with self.sandbox.kernel(notebook.own_code) as kernel:
            try:
                self._run(record, notebook, kernel, known)
            except TooSlow:
                record.exercises = self._held(TOO_SLOW)
        for name in record.exercises.keys() - {cell.grade_id for cell in version}:
            if not (record.exercises[name].share or record.exercises[name].doubt):
                record.exercises[name].doubt = f"The notebook was handed out before {name} was added."
        return record

    def faulty(self, receipt: Receipt, fault: str) -> Record:
        """The record when the grader itself failed: no mark, and a request that a person look."""
        return Record(
            receipt,
            exercises=self._held(f"The grader failed on this submission ({fault}). It is tried again on the next run."),
            written=dict.fromkeys(self.questions, "*Not read. Look in the file that was handed in.*"),
        )

    def _held(self, doubt: str) -> dict[str, Graded]:
        return {name: Graded(message="Not marked yet.", doubt=doubt) for name in self.names}

    def _run(self, record: Record, notebook: Notebook, kernel: Kernel, known: Mapping[str, Graded] | None) -> None:
        drawn = {name: figures_of(notebook, kernel, name) for name in self.questions if self.solved[name].is_code}
        record.figures = {name: pictures for name, pictures in drawn.items() if pictures}
        if known:
            record.exercises = dict(known)
        else:
            record.exercises, record.retry = self.exercises.mark(notebook, kernel)
            kernel.stop()  # it has seen hidden cases
            sources = {name: self.solved[name].source for name in self.tests}
            for name, test in self.tests.items():
                record.exercises[name] = mark_test(notebook, kernel, name, sources, test.points)
                answer = (cell.source for cell in notebook.cells if cell.grade_id == test.answer_cell)
                record.exercises[name].code = "\n\n".join(answer)
            notes = _one_note_each({name: graded.notes for name, graded in record.exercises.items()})
            for graded in record.exercises.values():
                graded.notes = [notes[repair] for repair in graded.notes]
        record.notes += _run_notes(notebook, kernel)

    def _refuse_other_work(self, notebook: Notebook) -> None:
        """A file with little sign of this lesson gets no mark, rather than 0."""
        cells, functions = notebook.cells, self.exercises.functions
        if any(cell.grade_id in self.names for cell in cells):
            return
        found = len(defined(cells, functions))
        if functions and found == len(functions):
            return
        for lesson in self.course.lessons:
            headers = [f"def {exercise.signature.function}(" for exercise in self.course.exercises_of(lesson)]
            if lesson != self.lesson and sum(any(each in cell.source for cell in cells) for each in headers) > found:
                raise Unreadable(f"This is work on the lesson {lesson}, not on {self.lesson}.")
        if functions and not found:
            raise Unreadable(f"The file defines none of the functions that {self.lesson} asks for.")
        if not functions and all(part.is_own for part in notebook.as_written[1:]):
            raise Unreadable(f"The file has none of the cells of {self.lesson}.")


def _run_notes(notebook: Notebook, kernel: Kernel) -> Iterator[str]:
    own = {part.source for part in notebook.as_written if part.is_own}
    if kernel.dropped:
        yield DROPPED
    if own & (kernel.failed.keys() - kernel.dropped.keys()):
        yield WENT_ON


def _one_note_each(repairs: Mapping[str, Iterable[str]]) -> dict[str, str]:
    """From the repairs made to each answer, a note for each repair that lists its answers."""
    names = defaultdict(list)
    for name, made in repairs.items():
        for repair in made:
            names[repair].append(name)
    return {repair: f"{repair} ({', '.join(each)})." for repair, each in names.items()}
