"""What a student's process may do."""

from dataclasses import dataclass, field

LESSON_FOLDER = "lesson"  # beside the scratch folder
OWN_FOLDERS = ("HOME", "USERPROFILE", "TMPDIR", "TEMP")  # the variables that name the scratch folder
MOST_FILE_BYTES = 16 * 2**20
MOST_OPEN_FILES = 64
MOST_SCRATCH_BYTES = 64 * 2**20
MOST_SCRATCH_FILES = 500
MOST_THREADS = 64
MOST_MESSAGE_BYTES = 8 * 2**20


@dataclass(frozen=True)
class Policy:
    seconds: float
    memory_mb: int
    confined: bool = True
    hidden: list[str] = field(default_factory=list)  # unreadable even if they lie among the libraries
    user: int | None = None  # run as this user id, where the grader is root
