"""Marking one student's recovered answers in the sandbox."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from autograder.assessment import Assessment, assess
from autograder.course.folder import Course
from autograder.grading.record import Graded
from autograder.recovery.answers import Answer, Program, Recovery
from autograder.recovery.document import read_cells
from autograder.recovery.ready_made import ready_made
from autograder.sandbox.session import Sandbox
from clustering_helpers.checking import plain
from clustering_helpers.checking.panel import as_html
from clustering_helpers.checking.report import NOT_ATTEMPTED

# With these, the answer may well work on the student's own machine.
ENVIRONMENT_ERRORS = ("ModuleNotFoundError", "ImportError", "PermissionError", "FileNotFoundError")


@dataclass(frozen=True)
class Attempt:
    program: Program
    stand_ins: list[str]  # the earlier exercises for which right answers were used
    assessment: Assessment


class ExerciseMarker:
    def __init__(self, course: Course, lesson: str, setup: str, sandbox: Sandbox) -> None:
        self.source, self.setup, self.sandbox = course.source(lesson), setup, sandbox
        self.exercises = {exercise.name: exercise for exercise in course.exercises_of(lesson)}
        self.signatures = {name: exercise.signature for name, exercise in self.exercises.items()}
        self.suites = {name: course.suite(exercise) for name, exercise in self.exercises.items()}
        self.hidden = {name: course.hidden_cases(exercise) for name, exercise in self.exercises.items()}

    def mark(self, answers: Mapping[str, Answer]) -> dict[str, Graded]:
        programs = {name: answer.versions[0] for name, answer in answers.items() if answer.versions}
        graded: dict[str, Graded] = {}
        for name, answer in answers.items():
            if not answer.versions:
                graded[name] = Graded(message=NOT_ATTEMPTED, doubt=answer.doubt, notes=answer.notes, code=answer.shown)
                continue
            attempts = []
            for attempt in self._attempts(name, answer, programs, graded):
                attempts.append(attempt)
                if attempt.assessment.share == 1:
                    break
            # On a tie, the run with right earlier answers gives the truer diagnosis.
            best = max(attempts, key=lambda attempt: (attempt.assessment.share, bool(attempt.stand_ins)))
            programs[name], graded[name] = best.program, self._graded(name, answer, best, graded)
        return graded

    def _attempts(
        self, name: str, answer: Answer, programs: Mapping[str, Program], earlier: Mapping[str, Graded]
    ) -> Iterator[Attempt]:
        """Each version, with the student's earlier answers and with right ones; the likelier to pass goes first."""
        for program in answer.versions:
            used = self._used_by(name, {**programs, name: program})
            replaced = [other for other in used if other in earlier]
            own_first = all(earlier[other].share == 1 for other in replaced)
            for stand_ins in (([], replaced) if own_first else (replaced, [])) if replaced else ([],):
                sources = {other: programs[other].sources for other in used if other in programs}
                linked = sources | dict.fromkeys(stand_ins) | {name: program.sources}
                right = [other for other in earlier if stand_ins]
                with self.sandbox.running(
                    [(self.signatures[other], code) for other, code in linked.items()],
                    [(self.signatures[other], self._solutions[other]) for other in right],
                ) as run:
                    assessment = assess(self.suites[name], self.hidden[name], run)
                yield Attempt(program, stand_ins, assessment)

    def _used_by(self, name: str, programs: Mapping[str, Program]) -> list[str]:
        """The other exercises that it calls, directly or not, in the lesson's order."""
        used = [name]
        for each in used:
            used += programs[each].calls - set(used) if each in programs else ()
        return [other for other in self.exercises if other in used[1:]]

    @cached_property
    def _solutions(self) -> dict[str, list[str]]:
        answers = Recovery(read_cells(self.source.read_bytes(), ".ipynb"), self.setup, self.signatures).answers()
        return {name: answer.versions[0].sources for name, answer in answers.items()}

    def _graded(self, name: str, answer: Answer, best: Attempt, earlier: Mapping[str, Graded]) -> Graded:
        report, failure = best.assessment.report, best.assessment.failure
        replaced = [other for other in best.stand_ins if earlier[other].share < 1]
        return Graded(
            share=best.assessment.share,
            message=report.message,
            mistake=report.cause.title if report.cause else None,
            doubt=self._doubt(name, answer, best),
            code=best.program.shown,
            panel=as_html(report),
            failure=plain.dumps(failure) if failure else "",
            notes=[
                *answer.notes,
                *best.program.notes,
                *(f"{name} was marked with a right {other}, so that no mistake costs twice." for other in replaced),
            ],
        )

    def _doubt(self, name: str, answer: Answer, best: Attempt) -> str | None:
        program, report = best.program, best.assessment.report
        allowed = self.exercises[name].answer.__code__.co_names
        if finished := ready_made([*program.setup, *program.written], allowed):
            return f"{name} uses the ready-made {finished}."
        if program.superseded:
            return f"{name} was marked on an earlier definition, which does better than the last one."
        for outcome in (verdict.outcome for verdict in report.verdicts):
            if outcome.error in ENVIRONMENT_ERRORS or (outcome.error == "NameError" and answer.loads_other_code):
                return f"{name} needs a package, file or right that it lacks here ({outcome.error}: {outcome.detail})."
        return None
