"""Where the students, the grade columns and their maxima are in each LMS's sheet."""

import re
from dataclasses import dataclass, field

from autograder.sheets.table import Row, Table

HEADER_ROWS = 20  # a title or empty rows may stand above the header
NUMBER = re.compile(r"-?\d[\d.,]*")
CANVAS_COLUMN = re.compile(r"(?P<title>.*?)\s*\(\d+\)", re.DOTALL)
CANVAS_TEST_STUDENT = ("student, test", "test student")
BLACKBOARD_COLUMN = re.compile(
    r"(?P<title>.*?)\s*\[[^\[\]:]+:\s*(?P<calculated>[^\d\[\]]*)(?P<maximum>\d[\d.,]*)\s*(?P<shown_as>[^\]]*)\]"
    r"\s*(\|\s*\w+)?"
)
BLACKBOARD_NOT_POINTS = re.compile(r"percentage|letter|text|complete", re.IGNORECASE)
MOODLE_ID = re.compile(r"\D+(\d+)")  # "Participant 7", "Teilnehmer/in7"
MOODLE_TIME = re.compile(r"-|.*\d[:.]\d\d.*")
MOODLE_ON_SCALE = "uses a scale. Set the assignment's grade type to Point in Moodle and download the sheet again"
MOODLE_LOCKED = ("no", "nein", "non", "nee", "não", "nej", "nie")


@dataclass(frozen=True)
class Column:
    index: int
    title: str
    maximum: str = ""  # as the sheet spells it
    objection: str = ""  # why points cannot go in it


@dataclass(frozen=True)
class Student:
    id: str
    name: str
    row: Row
    is_test: bool = False
    locked: bool = False


@dataclass(frozen=True)
class Layout:
    lms: str
    header: Row
    students: list[Student]
    columns: list[Column]  # those that take grades
    other_ids: list[int] = field(default_factory=list)  # columns that identify a student too


def find_layout(table: Table) -> Layout | None:
    rows = [row for row in table.rows if any(map(str.strip, row.cells))]
    for at, header in enumerate(rows[:HEADER_ROWS]):
        for read in (_canvas, _blackboard, _moodle):
            if layout := read(header, [row for row in rows[at + 1 :] if row.cells != header.cells]):
                return layout
    return None


def _find(header: Row, *labels: str) -> list[int]:
    """The columns that have these labels, in the labels' order."""
    present = header.labels
    return [present.index(label) for label in labels if label in present]


def _name(row: Row, columns: list[int]) -> str:
    return " ".join(filter(None, (row[column] for column in columns)))


def _canvas(header: Row, body: list[Row]) -> Layout | None:
    ids, names = _find(header, "id"), _find(header, "student") or _find(header, "firstname", "lastname")
    titles = {at: found["title"] for at in range(len(header.cells)) if (found := CANVAS_COLUMN.fullmatch(header[at]))}
    if not (ids and names and (titles or _find(header, "section", "sis login id"))):
        return None
    points = next((row for row in body if "points possible" in row.labels), Row([], ""))
    # A total can end in a number too, as in "Final Score (2025)", but has "(read only)" for its maximum.
    columns = [Column(at, title, points[at]) for at, title in titles.items() if not points[at].startswith("(")]
    students = [
        Student(row[ids[0]], _name(row, names), row, is_test=_name(row, names).casefold() in CANVAS_TEST_STUDENT)
        for row in body
        if row[ids[0]]
    ]
    return Layout("Canvas", header, students, columns, _find(header, "sis login id", "sis user id"))


def _blackboard(header: Row, body: list[Row]) -> Layout | None:
    matches = {at: found for at in range(len(header.cells)) if (found := BLACKBOARD_COLUMN.fullmatch(header[at]))}
    usernames, names = _find(header, "username"), _find(header, "first name", "last name")
    if not usernames and min(matches, default=0) > 2:  # translated: last name, first name, username
        usernames, names = [2], [1, 0]
    if not (usernames and (matches or names)):
        return None
    columns = [
        Column(at, found["title"], found["maximum"], _blackboard_objection(found["shown_as"]))
        for at, found in matches.items()
        if not found["calculated"]  # a total's maximum reads "up to 100"
    ]
    students = [
        Student(row[usernames[0]], _name(row, names), row, is_test=row[usernames[0]].endswith("_previewuser"))
        for row in body
        if row[usernames[0]]
    ]
    return Layout("Blackboard", header, students, columns, _find(header, "student id"))


def _blackboard_objection(shown_as: str) -> str:
    if not BLACKBOARD_NOT_POINTS.search(shown_as):
        return ""
    return f"is shown as {shown_as}. Set its primary display to Score in Blackboard and download the sheet again"


def _moodle(header: Row, body: list[Row]) -> Layout | None:
    """Moodle translates its headers, so the columns are told by their order and what they hold."""
    first = next(at for at, label in enumerate(header.labels) if label)
    at_id = (_find(header, "identifier") or [first])[0]
    found = [(row, match[1]) for row in body if (match := MOODLE_ID.fullmatch(row[at_id]))]
    rows = [row for row, _ in found]
    if not rows or MOODLE_ID.fullmatch(header[at_id]):
        return None
    grades = _find(header, "grade") if _find(header, "identifier") else _translated_grade_columns(header, rows)
    if not grades:
        return None
    objection = MOODLE_ON_SCALE if _find(header, "scale") else ""
    columns = []
    for at in grades:
        at_maximum = (_find(header, "maximum grade") or [at + 1])[0]
        maximum = next(filter(None, (row[at_maximum] for row in rows)), "")
        columns.append(Column(at, header[at], maximum, objection))
    changeable = (_find(header, "grade can be changed") or [grades[0] + 2])[0]
    # Anonymous marking has the status where the name would be.
    names = _find(header, "full name") or ([at_id + 1] if grades[0] > at_id + 2 else [])
    students = [
        Student(number, _name(row, names), row, locked=row[changeable].casefold() in MOODLE_LOCKED)
        for row, number in found
    ]
    return Layout("Moodle", header, students, columns, _find(header, "username", "id number", "email address"))


def _translated_grade_columns(header: Row, rows: list[Row]) -> list[int]:
    """A grade is a number or empty; next comes the maximum, the same for all; further on, the time of grading."""
    values = [{row[at] for row in rows} for at in range(len(header.cells))]
    last_time = max((at for at, seen in enumerate(values) if all(map(MOODLE_TIME.fullmatch, seen))), default=0)
    return [
        at
        for at in range(2, last_time - 2)
        if header[at] and len(values[at + 1]) == 1 and all(map(NUMBER.fullmatch, values[at + 1] | (values[at] - {""})))
    ]
