"""One process's part in grading: marking a submission, and filing the result."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from autograder import files
from autograder.course.fingerprint import Fingerprints
from autograder.course.folder import Course
from autograder.errors import UserError
from autograder.grading.container.marker import ContainedMarker
from autograder.grading.marker import Marker
from autograder.grading.rebuilding import rebuilt
from autograder.grading.receipt import Receipt
from autograder.grading.record import Graded, Record, save_record
from autograder.running.launcher import Launcher, SandboxFault
from autograder.running.policy import Policy
from autograder.running.session import Sandbox


@dataclass(frozen=True)
class Batch:
    """What all jobs of one run have in common."""

    root: Path
    lesson: str
    policy: Policy
    fingerprints: Fingerprints
    container: tuple[str, str] | None = None  # the engine and the image


@dataclass(frozen=True)
class Job:
    receipt: Receipt
    why: str
    attempt: int = 1
    known: dict[str, Graded] | None = None  # marks that still hold
    fault: str | None = None  # record this failure of ours, and run nothing


class Clerk:
    def __init__(self, batch: Batch, warm: Launcher | None) -> None:
        self.batch, self.course = batch, Course(batch.root)
        self.blank = self.course.blank_notebook(batch.lesson)
        self.marker = self._marker(warm)

    def do(self, job: Job) -> None:
        record = self._faulty(job, job.fault) if job.fault else self._marked(job)
        record = replace(record, why=job.why, attempt=job.attempt)
        file_record(self.course, self.batch.lesson, self.blank, record, self.batch.fingerprints)

    def _marker(self, warm: Launcher | None) -> Marker | ContainedMarker:
        if self.batch.container:
            return ContainedMarker(self.course, self.batch.lesson, *self.batch.container)
        sandbox = Sandbox.under(self.batch.policy, warm)  # first, so that it warms up while the cases are drawn
        marker = Marker(self.course, self.batch.lesson, sandbox)
        try:
            sandbox.verify()
        except SandboxFault as fault:  # it would fail for everyone, so leave the marks as they are
            raise UserError(f"Student code can't be run on this machine: {fault}. Nothing was graded.") from fault
        return marker

    def _marked(self, job: Job) -> Record:
        path = self.course.root / (job.receipt.file or "")
        try:
            return self.marker.mark(job.receipt, path.read_bytes() if job.receipt.file else b"", path.suffix, job.known)
        except Exception as error:
            return self._faulty(job, f"{type(error).__name__}: {error}")

    def _faulty(self, job: Job, fault: str) -> Record:
        return replace(self.marker.faulty(job.receipt, fault), retry=True)


def file_record(course: Course, lesson: str, blank: Mapping[str, Any], record: Record, under: Fingerprints) -> None:
    """The record is written last, and makes the rest count."""
    files.write(course.autograded(lesson, record.receipt.student), rebuilt(blank, record))
    save_record(course, lesson, replace(record, **asdict(under)))
