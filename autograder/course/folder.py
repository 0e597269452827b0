"""What is where in a course folder."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from autograder.course.settings import Settings, read_settings
from autograder.errors import UserError
from autograder.exercises.catalogue import BUILT_IN, own_exercises
from autograder.exercises.declaration import Exercise
from autograder.exercises.suites import hidden_cases
from autograder.locations import notebook_in
from clustering_helpers.checking.suite import OWN, PUBLIC, Case, Suite, read_suite

COURSE_VARIABLE = "AUTOGRADER_COURSE"  # tells a kernel under stock nbgrader where the course is


@dataclass
class Course:
    root: Path

    def __post_init__(self) -> None:
        self.root = self.root.resolve()
        self.settings_file = self.root / "settings.toml"
        self.seed_file = self.root / "secret_seed"
        self.gradebook_file = self.root / "gradebook.db"

    @cached_property
    def settings(self) -> Settings:
        return read_settings(self.settings_file, self.lessons)

    @cached_property
    def exercises(self) -> dict[str, Exercise]:
        return {exercise.name: exercise for exercise in (*BUILT_IN, *own_exercises(self.root / "exercises"))}

    @property
    def lessons(self) -> list[str]:
        return list(dict.fromkeys(exercise.lesson for exercise in self.exercises.values()))

    def require(self, lesson: str) -> None:
        if lesson not in self.lessons:
            raise UserError(f"There is no lesson called {lesson}. Choose from: {', '.join(self.lessons)}.")

    def exercises_of(self, lesson: str) -> list[Exercise]:
        return [exercise for exercise in self.exercises.values() if exercise.lesson == lesson]

    def is_own(self, exercise: Exercise) -> bool:
        return all(exercise is not other for other in BUILT_IN)

    def suite_file(self, exercise: Exercise) -> Path:
        folder = self.source(exercise.lesson).parent / OWN if self.is_own(exercise) else PUBLIC
        return folder / exercise.lesson / f"{exercise.name}.json"

    def suite(self, exercise: Exercise) -> Suite:
        return read_suite(self.suite_file(exercise))

    def hidden_cases(self, exercise: Exercise) -> list[Case]:
        return hidden_cases(exercise, self.seed_file.read_text().strip())

    def source(self, lesson: str) -> Path:
        return notebook_in(self.root / "source", lesson)

    def release(self, lesson: str) -> Path:
        return notebook_in(self.root / "release", lesson)

    def blank_notebook(self, lesson: str) -> dict[str, Any]:
        return json.loads(self.release(lesson).read_bytes())

    def handout(self, lesson: str) -> Path:
        return self.root / "handouts" / f"{lesson}.zip"

    def submitted(self, lesson: str, student: str) -> Path:
        return self.root / "submitted" / student / lesson

    def autograded(self, lesson: str, student: str) -> Path:
        return notebook_in(self.root / "autograded" / student, lesson)

    def results(self, lesson: str) -> Path:
        return self.root / "results" / lesson

    @contextmanager
    def locked(self) -> Iterator[None]:
        """One command at a time. The operating system drops the lock if we are killed."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.root / ".lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            print(f"Waiting for another command that is using {self.root}.", file=sys.stderr)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()
