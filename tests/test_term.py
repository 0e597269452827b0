"""A whole term with each LMS, from its download to its filled-in sheet."""

import json
from dataclasses import dataclass
from zipfile import ZipFile

import pytest

from autograder.files import zipped
from tests.instructor import FARTHEST, LESSON, READY_MADE, mark_by_hand, on, rows_of, work
from tests.support import change_settings, results_of

PEOPLE = ["Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus"]
BOS_PROSE = {"local_optima": "Bad luck.", "cluster_shapes": "Any shape."}
ON_TIME, TWO_DAYS_LATE = "2030-03-01-16-00-00", "2030-03-03-09-30-00"


class Canvas:
    column, out_of, encoding, delimiter = "K-means (12)", 30, "utf-8", ","

    def key(self, person):
        return str(101 + PEOPLE.index(person))

    def file(self, person, time):
        late = "LATE_" * (time != ON_TIME)
        return f"king{person.lower()}_{late}{self.key(person)}_{time[8:10].lstrip('0')}{self.key(person)}_work.ipynb"

    def sheet(self):
        rows = [f'"King, {person}",{self.key(person)},A,4.50,' for person in PEOPLE]
        return [f"Student,ID,Section,Quiz (11),{self.column}", "    Points Possible,,,5.00,30.00", *rows]


class Moodle(Canvas):
    column, out_of, encoding = "Grade", 100, "utf-8-sig"

    def file(self, person, time):
        return f"{person} King_{self.key(person)}_assignsubmission_file/work.ipynb"

    def sheet(self):
        header = "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last modified (grade)"
        return [header, *(f"Participant {self.key(person)},{person} King,,,100.00,Yes,-" for person in PEOPLE)]


class Blackboard:
    column, out_of, encoding, delimiter = "K-means [Total Pts: 60 Score] |7", 60, "utf-16", "\t"

    def key(self, person):
        return f"{person.lower()}_k"

    def file(self, person, time):
        return f"Lab 1_{self.key(person)}_attempt_{time}_work.ipynb"

    def sheet(self):
        rows = [f'"King"\t"{person}"\t"{self.key(person)}"\t"Needs Grading"' for person in PEOPLE]
        return [f'"Last Name"\t"First Name"\t"Username"\t"{self.column}"', *rows]


@dataclass
class Term:
    lms: object
    course: object

    def __post_init__(self):
        self.sheet, self.zip = self.course.with_name("sheet.csv"), self.course.with_name("download.zip")
        self.sheet.write_text("\n".join(self.lms.sheet()) + "\n", encoding=self.lms.encoding)

    def grade(self, handed_in, *options):
        contents = {self.lms.file(person, time): json.dumps(each) for person, (each, time) in handed_in.items()}
        self.zip.write_bytes(zipped(contents))
        return on(self.course, "grade", self.zip, *options)

    def exported(self, expected, lesson_points):
        """Export, and insist that the sheet has these scores, scaled, and is otherwise as downloaded."""
        printed = on(self.course, "export", self.sheet)
        form = self.lms.encoding, self.lms.delimiter
        rows = rows_of(self.sheet, *form)
        for person, row in zip(PEOPLE, rows[-len(PEOPLE) :], strict=True):
            if person in expected:
                row[self.lms.column] = f"{round(expected[person] / lesson_points * self.lms.out_of, 2):g}"
        assert rows_of(self.course / "results" / LESSON / "sheet-filled.csv", *form) == rows
        return printed


@pytest.mark.parametrize("lms", [Canvas(), Moodle(), Blackboard()], ids=lambda lms: type(lms).__name__)
def test_a_whole_term(course, lms):
    term = Term(lms, course)
    ada, bo, cy, di, ed, flo, gus = map(lms.key, PEOPLE)
    change_settings(course, "# time_zone", "time_zone")
    change_settings(course, "# due", "due")
    handed_in = {
        "Ada": (work(local_optima="It depends on the start."), ON_TIME),
        "Bo": (work(get_labels=FARTHEST, **BOS_PROSE), ON_TIME),
        "Cy": (work(cluster_shapes="They are round."), TWO_DAYS_LATE),
        "Di": (work(), TWO_DAYS_LATE),
        "Ed": (work(get_labels=READY_MADE), ON_TIME),
        "Flo": ({"cells": []}, ON_TIME),
    }
    printed = term.grade(handed_in, "--roster", term.sheet)
    statuses = {student: result["status"] for student, result in results_of(course, LESSON).items()}
    assert statuses == dict.fromkeys([ada, bo, cy, di], "graded") | {ed: "review", flo: "unreadable", gus: "missing"}
    assert ("no penalty was applied" in printed) == (not isinstance(lms, Blackboard))
    report = (course / "results" / LESSON / "report.html").read_text(encoding="utf-8")
    assert ("Late, with no penalty yet: 2 students" in report) == (type(lms) is Canvas)
    printed = term.exported({"Di": 16 if isinstance(lms, Blackboard) else 20}, 26)
    assert all(why in printed for why in ("not marked yet: local_optima", "under review", "unreadable", "nothing hand"))

    mark_by_hand(course, ada, "Say why.", local_optima=2)
    mark_by_hand(course, bo, local_optima=1, cluster_shapes=0)
    mark_by_hand(course, cy, cluster_shapes=3)
    mark_by_hand(course, ed, check_get_labels=4)
    change_settings(course, '# extensions = { "student id"', f'extensions = {{ "{di}"')
    if not isinstance(lms, Blackboard):
        change_settings(course, '# handed_in = { "student id" = 2030-03-02', f'handed_in = {{ "{cy}" = 2030-03-03')
    term.exported({"Ada": 22, "Bo": 11, "Cy": 23 * 0.8, "Di": 20, "Ed": 14}, 26)
    appeal = on(course, "show", bo)
    assert all(part in appeal for part in ("11 / 26", "farthest", "centroids: [", "Expected", "1 / 3 (by hand)"))

    change_settings(course, "convergence = 10", "convergence = 14")
    change_settings(course, "extensions = { ", f'extensions = {{ "{bo}" = 2030-03-03, ')
    printed = term.grade(handed_in | {"Bo": (work(**BOS_PROSE), TWO_DAYS_LATE)})
    assert "Graded 1 new or affected submission;" in printed
    assert f"{ada}: 22/26 -> 26/30 (convergence: now worth 14 points, not 10)" in printed
    assert f"{bo}: 11/26 -> 25/30 (get_labels: a new submission; convergence: now worth" in printed
    assert printed.count(" -> ") == 6  # five totals and one late penalty
    term.exported({"Ada": 26, "Bo": 25, "Cy": 27 * 0.8, "Di": 24, "Ed": 18}, 30)
    with ZipFile(course / "results" / LESSON / "feedback.zip") as pages:
        assert len(pages.namelist()) == 6
        assert "Say why." in pages.read(next(name for name in pages.namelist() if ada in name)).decode()
