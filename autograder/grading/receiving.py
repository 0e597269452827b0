"""Keeping a copy of each submission in the course, where nbgrader expects it. No earlier copy is ever lost."""

from datetime import UTC
from pathlib import Path

from msgspec.structs import replace

from autograder import files
from autograder.course.fingerprint import digest
from autograder.course.folder import Course
from autograder.grading.record import Receipt
from autograder.intake import Submission


def receive(course: Course, lesson: str, submission: Submission, earlier: Receipt | None) -> Receipt:
    if earlier and _is_older(course, submission, earlier):
        return reread(course, earlier)
    receipt = Receipt(
        student=submission.student,
        name=submission.name,
        problem=submission.problem,
        handed_in=submission.handed_in,
        flagged_late=submission.flagged_late,
        origin=submission.origin,
        notes=list(submission.notes),
    )
    folder = course.submitted(lesson, submission.student)
    if submission.path is None:
        folder.mkdir(parents=True, exist_ok=True)
        return receipt
    data, path = submission.path.read_bytes(), submission.path.resolve()
    receipt.digest = digest(data)
    if folder not in path.parents:
        path = folder / f"{lesson}{path.suffix}"
        _set_aside(folder, lesson, keep=receipt.digest, to=course.results(lesson) / "earlier" / submission.student)
        files.write(path, data)
    elif earlier and earlier.digest == receipt.digest and earlier.origin:  # our own copy knows less than the download
        receipt = replace(earlier, handed_in=submission.handed_in or earlier.handed_in)
    return replace(receipt, file=path.relative_to(course.root).as_posix())


def reread(course: Course, receipt: Receipt) -> Receipt:
    """The receipt of work that is not in this download, checked against the stored file."""
    stored = receipt.file and course.root / receipt.file
    return replace(receipt, digest=digest(stored.read_bytes())) if stored and stored.is_file() else receipt


def write_timestamps(course: Course, lesson: str, receipt: Receipt) -> None:
    """nbgrader counts work as graded only if these two files and the gradebook agree."""
    if receipt.handed_in:
        moment = course.settings.zoned(receipt.handed_in)
        text = (moment.astimezone(UTC) if moment.tzinfo else moment).isoformat()
    for folder in (course.submitted(lesson, receipt.student), course.autograded(lesson, receipt.student).parent):
        if receipt.handed_in:
            files.write(folder / "timestamp.txt", text)
        elif receipt.file and not (folder / "timestamp.txt").is_dir():
            (folder / "timestamp.txt").unlink(missing_ok=True)


def _is_older(course: Course, submission: Submission, earlier: Receipt) -> bool:
    """Grading last week's download again does not undo this week's attempt."""
    if not (submission.handed_in and earlier.handed_in):
        return False
    new, old = (course.settings.zoned(moment) for moment in (submission.handed_in, earlier.handed_in))
    own_tree = submission.path and course.root / "submitted" in submission.path.resolve().parents
    return not own_tree and bool(new.tzinfo) == bool(old.tzinfo) and new < old


def _set_aside(folder: Path, lesson: str, keep: str, to: Path) -> None:
    for path in (folder / f"{lesson}.ipynb", folder / f"{lesson}.py"):
        if path.is_file() and (found := digest(path.read_bytes())) != keep:
            to.mkdir(parents=True, exist_ok=True)
            path.replace(to / f"{found[:12]}{path.suffix}")
