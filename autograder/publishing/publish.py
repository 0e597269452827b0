"""Bringing the gradebook and everything under results/ up to date. Doing it twice changes nothing."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from autograder import files
from autograder.course import gradebook
from autograder.course.folder import Course
from autograder.errors import UserError
from autograder.grading.record import Record, read_records
from autograder.grading.register import read_register
from autograder.lessons.cells import check_id, written_points
from autograder.publishing.changes import changes
from autograder.publishing.totals import Scheme
from autograder.reports.class_report import class_report
from autograder.reports.feedback import feedback_page
from autograder.results import Result, Results
from autograder.sheets import grades_csv


@dataclass(frozen=True)
class Published:
    folder: Path
    results: dict[str, Result]
    records: dict[str, Record]
    changes: list[str]
    warnings: list[str]


def publish(course: Course, lesson: str) -> Published:
    records, register, folder = read_records(course, lesson), read_register(course, lesson), course.results(lesson)
    if not records:
        raise UserError(f"Nothing has been graded for {lesson} in {course.root}. Run `autograder grade` first.")
    with gradebook.opened(course) as book:
        ledger = gradebook.Ledger(book, lesson)
        exercises = {each.name: ledger.points[check_id(each.name)] for each in course.exercises_of(lesson)}
        scheme = Scheme(lesson, exercises, written_points(course.blank_notebook(lesson)), course.settings)
        works = {key: scheme.work(each, register.roster.get(key) or each.receipt.name) for key, each in records.items()}
        entries = ledger.record(works)
        results = {key: scheme.result(record, works[key], entries[key]) for key, record in records.items()}
        ledger.commit({student: result.late_penalty for student, result in results.items()})

    for student, result in results.items():
        files.write(folder / "feedback" / f"{student}.html", feedback_page(lesson, student, result, records[student]))
    for student in sorted(register.roster.keys() - records.keys()):
        notes = ["On the roster, but nothing was handed in."]
        results[student] = Result("missing", None, scheme.max_score, notes, name=register.roster[student])
    files.write(folder / "grades.csv", grades_csv(results))
    files.write(folder / "report.html", class_report(lesson, results, register.strays))
    changed = changes(_earlier(folder / "results.json"), results, records)
    files.write(folder / "results.json", msgspec.json.format(msgspec.json.encode(Results(1, results)), indent=1))

    dates = course.settings.of(lesson)
    unknown = sorted({*dates.extensions, *dates.handed_in} - results.keys())
    warnings = [f"Belongs to nobody: {stray}" for stray in register.strays]
    warnings += [f"settings.toml has a time for {student}, who is not among the students." for student in unknown]
    return Published(folder, results, records, changed, warnings)


def _earlier(path: Path) -> dict[str, Result]:
    with suppress(FileNotFoundError, msgspec.DecodeError):
        return msgspec.json.decode(path.read_bytes(), type=Results).students
    return {}
