"""Who is in the class."""

import unicodedata
from pathlib import Path

from autograder.errors import UserError
from autograder.intake.keys import student_keys
from autograder.sheets.layouts import HEADER_ROWS, find_layout
from autograder.sheets.table import Row, printable, read_table

ID_LABELS = ("id", "username", "user name", "login", "student id", "user id", "student number", "student", "user")
NAME_LABELS = ("name", "full name", "student name", "student")


def read_roster(path: Path) -> dict[str, str]:
    """Each student's display name by their key, from an LMS's sheet or a plain list of ids."""
    table = read_table(path)
    if layout := find_layout(table):
        people = [(student.id, student.name) for student in layout.students if not student.is_test]
    else:
        people = _plain_list([row for row in table.rows if any(row.labels) and not row[0].startswith("# ")])
    if not people:
        raise UserError(f"{path} lists no students. Give an LMS's grade sheet, or one student id on each line.")
    for text in map(" ".join, people):
        if printable(text) != text:
            raise UserError(f"{path} is not UTF-8, so {printable(text)!r} cannot be read. Save it as CSV UTF-8.")
    names = {unicodedata.normalize("NFC", raw): name for raw, name in people}
    return {key: names[raw] for raw, key in student_keys(names).items()}


def _plain_list(rows: list[Row]) -> list[tuple[str, str]]:
    """Ids and names from the columns that a header names, or else from the first two."""
    at_id, names = 0, [1]
    for at, row in enumerate(rows[:HEADER_ROWS]):
        labels = [label.replace("_", " ") for label in row.labels]
        ids = [labels.index(label) for label in ID_LABELS if label in labels]
        full = [labels.index(label) for label in NAME_LABELS if label in labels]
        if ids or full:
            others = [column for column, label in enumerate(labels) if label and column not in full]
            at_id = (ids or others or full)[0]
            halves = [labels.index(label) for label in ("first name", "last name") if label in labels]
            names = [column for column in full if column != at_id][:1] or halves
            rows = [below for below in rows[at + 1 :] if below.cells != row.cells]
            break
    return [(row[at_id], " ".join(row[column] for column in names).strip()) for row in rows if row[at_id]]
