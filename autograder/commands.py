"""What each command does, once its arguments are parsed."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from autograder import files
from autograder.course.folder import Course
from autograder.course.formgrader import serve_formgrader
from autograder.course.preparing import create, prepare, refuse_foreign
from autograder.errors import UserError
from autograder.grading import batch
from autograder.lessons.cells import exercise_points

if TYPE_CHECKING:
    from autograder.publishing.publish import Published

CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def init(course: Path) -> None:
    with _opened(course, None, may_be_new=True) as opened:
        _say([f"The course is ready in {opened.root}. Hand out the zips in handouts/; see settings.toml for points."])


def grade(
    lesson: str, submissions: Path | None, course: Path, roster: Path | None, unconfined: bool, jobs: int | None
) -> None:
    if not unconfined:
        batch.require_confinement()
    if submissions and not submissions.exists():
        raise UserError(f"{submissions} does not exist.")
    with _opened(course, lesson, may_be_new=bool(submissions)) as opened:
        _say(batch.grade(opened, lesson, submissions, roster, not unconfined, jobs))
        _report(_publish(opened, lesson))


def report(lesson: str, course: Path) -> None:
    with _opened(course, lesson) as opened:
        _report(_publish(opened, lesson))


def show(lesson: str, student: str, course: Path) -> None:
    from autograder.reports.terminal import explanation

    with _opened(course, lesson) as opened:
        published = _refreshed(opened, lesson)
    results = published.results
    found = (
        [student]
        if student in results
        else [k for k, v in results.items() if student.lower() in f"{k} {v.name}".lower()]
    )
    if len(found) != 1:
        options = ", ".join(f"{key} ({results[key].name})" for key in found[:10])
        raise UserError(f"{student} could be {options}. Give the id." if found else f"No student is called {student}.")
    _say(explanation(found[0], results[found[0]], published.records.get(found[0])))


def mark(lesson: str, course: Path, jupyter_options: list[str]) -> None:
    from autograder.grading.rebuilding import rebuilt

    with _opened(course, lesson) as opened:
        blank = opened.blank_notebook(lesson)
        for student, record in _refreshed(opened, lesson).records.items():
            # `nbgrader autograde` may have put the student's own notebook there, with whatever HTML it holds.
            files.write(opened.autograded(lesson, student), rebuilt(blank, record))
    _say(["Opening formgrader. When you have finished marking, press Ctrl-C here."])
    serve_formgrader(opened, lesson, jupyter_options)
    report(lesson, course)


def export(lesson: str, sheet: Path | None, course: Path, column: str | None, out: Path | None) -> None:
    from autograder.reports.feedback_zip import feedback_zip
    from autograder.sheets import fill_sheet

    if (column or out) and not sheet:
        raise UserError("--column and --out are about a sheet. Name the one that you downloaded from the LMS.")
    with _opened(course, lesson) as opened:
        published = _refreshed(opened, lesson)
        if sheet:
            out = out or published.folder / f"{sheet.stem}-filled{sheet.suffix}"
            _say(fill_sheet(sheet, out, lesson, published.results, column).lines)
        origins = {student: record.receipt.origin for student, record in published.records.items()}
        feedback_zip(published.folder / "feedback", origins, published.folder / "feedback.zip")
        waiting = sum(not published.results[student].final for student in origins)
        _say([f"The feedback pages are in {published.folder / 'feedback.zip'}."])
        _say([f"Pages in it that have no final mark yet: {waiting}."] * bool(waiting))


def gradescope(lesson: str, course: Path) -> None:
    from autograder.gradescope.bundle import bundle

    with _opened(course, lesson, may_be_new=True) as opened:
        path = opened.root / "gradescope" / f"{lesson}.zip"
        files.write(path, bundle(opened, lesson))
        points = sum(exercise_points(opened.blank_notebook(lesson)).values())
    _say([f"Upload {path} as the assignment's autograder, worth {points:g} points."])
    _say(["It holds the answers, so keep it from students. Written questions are not in it."])


def demo(course: Path) -> None:
    from autograder.demo.sample_class import LESSON, write_sample_class
    from autograder.sandbox.confinement import unavailable

    inbox = course / "sample-class"
    if course.is_dir() and any(course.iterdir()) and not inbox.is_dir():
        raise UserError(f"{course} is in use. Name a new folder for the demo.")
    inbox.mkdir(parents=True, exist_ok=True)
    with _opened(course, LESSON, may_be_new=True) as opened:
        roster = write_sample_class(opened, inbox)
    grade(LESSON, inbox, course, roster, unconfined=bool(unavailable()), jobs=None)


def build(lessons: list[str], execute: bool) -> None:
    from autograder.lessons.build import build

    _say([f"Wrote {path}" for path in build(lessons, execute)] or ["Everything is current."])


@contextmanager
def _opened(root: Path, lesson: str | None, may_be_new: bool = False) -> Iterator[Course]:
    """The course, locked, with this lesson or all lessons current."""
    course = Course(root)
    is_new = not course.settings_file.exists()
    if is_new and not may_be_new:
        raise UserError(f"{course.root} is not a course: it has no settings.toml. `autograder init` makes one.")
    refuse_foreign(course)
    if lesson:
        course.require(lesson)
    if is_new and lesson:
        _say([f"Making a new course in {course.root}."])
    course.root.mkdir(mode=0o700, parents=True, exist_ok=True)
    with course.locked():
        create(course)
        for each in [lesson] if lesson and not is_new else course.lessons:
            prepare(course, each)
        yield course


def _publish(course: Course, lesson: str) -> "Published":
    from autograder.publishing.publish import publish  # late: nbgrader takes a second to import

    return publish(course, lesson)


def _refreshed(course: Course, lesson: str) -> "Published":
    """Publish, and say what that changed, since no later command would."""
    from autograder.reports.terminal import changed_marks

    published = _publish(course, lesson)
    _say(changed_marks(published))
    return published


def _report(published: "Published") -> None:
    from autograder.reports.terminal import summary

    _say(summary(published))


def _say(lines: Iterable[str]) -> None:
    """Students' text can't steer the terminal."""
    for line in lines:
        print(CONTROL_CHARACTERS.sub("?", line), flush=True)
