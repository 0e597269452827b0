"""The feedback pages as one zip, named for the LMS's bulk upload."""

from collections.abc import Mapping
from pathlib import Path

from autograder.errors import UserError
from autograder.files import write, zipped
from autograder.intake.lms import CANVAS, MOODLE


def feedback_zip(feedback: Path, origins: Mapping[str, str], out: Path) -> None:
    """Pack feedback/<student>.html for each student in `origins`, which gives their file's path in the download."""
    pages = {}
    for student, origin in sorted(origins.items()):
        page = feedback / f"{student}.html"
        if page.is_file():
            pages[_upload_name(student, origin.partition("/")[0])] = page
        elif origin:
            raise UserError(f"{page} is missing. Run `autograder grade` again to write it.")
    try:
        write(out, zipped(pages))
    except OSError as error:
        raise UserError(f"{out} cannot be written: {error.strerror}.") from error


def _upload_name(student: str, downloaded: str) -> str:
    if (moodle := MOODLE.fullmatch(downloaded)) and moodle["id"] == student:
        # Moodle takes the id from after the first underscore, and skips names that start with . or ~.
        name = moodle["name"].replace("_", " ").lstrip(".~ ")
        return f"{name}_{student}_assignsubmission_file_feedback.html"
    canvas = CANVAS.fullmatch(downloaded)
    if canvas and canvas["attachment"] and student in (canvas["id"], canvas["anonymous"]):
        return f"{canvas['prefix']}_{canvas['attachment']}_feedback.html"
    return f"{student}.html"
