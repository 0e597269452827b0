"""`autograder grade`: take in a download, and mark whatever is new or out of date."""

import importlib
import tempfile
from pathlib import Path

from autograder.course import fingerprint
from autograder.course.folder import Course
from autograder.errors import UserError
from autograder.grading.pool import Batch, Job, available_cores, mark_all
from autograder.grading.receiving import receive, reread, write_timestamps
from autograder.grading.record import Receipt, Record, read_records
from autograder.grading.register import read_register, save_register
from autograder.intake import collect
from autograder.sandbox import confinement
from autograder.sandbox.policy import Policy
from autograder.sheets import read_roster

REFUSAL = """\
Student code can't be confined on this machine: {reason}.
Nothing was graded. The ways forward:
  - grade on Linux 5.13 or later with libseccomp, which WSL 2 and most virtual machines provide;
  - use Gradescope, with `autograder gradescope`;
  - add --unconfined. The marks are the same, but student code can then do whatever you can."""


def require_confinement() -> None:
    if reason := confinement.unavailable():
        raise UserError(REFUSAL.format(reason=reason))


def grade(
    course: Course, lesson: str, source: Path | None, roster: Path | None, confined: bool, processes: int | None
) -> int:
    """Leave a current record for every submission, and return how many had their code run."""
    records, register = read_records(course, lesson), read_register(course, lesson)
    if roster:
        register.roster = read_roster(roster)
    receipts = {}
    if source:
        with tempfile.TemporaryDirectory(prefix="autograder-") as unpacked:
            functions = [exercise.signature.function for exercise in course.exercises_of(lesson)]
            intake = collect(source, lesson, functions, Path(unpacked))
            if not intake.submissions:
                raise UserError("\n  ".join([f"No submission was found in {source}.", *intake.strays[:10]]))
            for each in intake.submissions:
                earlier = records.get(each.student)
                receipts[each.student] = receive(course, lesson, each, earlier.receipt if earlier else None)
        register.strays = intake.strays
    elif not records:
        raise UserError(f"Nothing has been graded for {lesson} yet. Name the folder or zip of submissions.")
    receipts |= {student: reread(course, records[student].receipt) for student in records.keys() - receipts.keys()}
    save_register(course, lesson, register)

    limits, hidden = course.settings.limits, [str(path.resolve()) for path in (course.root, source) if path]
    policy = Policy(limits.seconds, limits.memory_mb, confined, hidden)
    versions = fingerprint.of_marking(course, lesson), fingerprint.of_lesson(course, lesson)
    batch = Batch(course.root, lesson, policy, *versions)
    jobs = []
    for student, receipt in sorted(receipts.items()):
        write_timestamps(course, lesson, receipt)
        if job := _job(receipt, records.get(student), batch, course.autograded(lesson, student)):
            jobs.append(job)
    del records
    mark_all(batch, jobs, processes or available_cores(), lambda: importlib.import_module("nbgrader.api"))
    return sum(job.known is None for job in jobs)


def _job(receipt: Receipt, record: Record | None, batch: Batch, notebook: Path) -> Job | None:
    if record is None:
        return Job(receipt, "handed in")
    if (record.receipt.digest, record.receipt.problem) != (receipt.digest, receipt.problem):
        return Job(receipt, "a new submission")
    if record.marking != batch.marking:
        return Job(receipt, "the cases, limits or grader changed" if record.marking else "graded again after a fault")
    if (record.receipt, record.lesson) != (receipt, batch.lesson_version) or not notebook.exists():
        return Job(receipt, record.why, record.exercises)
    return None
