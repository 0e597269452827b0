"""Filling in the instructor's own downloaded grade sheet."""

import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from autograder.errors import UserError
from autograder.files import write
from autograder.intake.keys import student_keys
from autograder.results import Result
from autograder.sheets.columns import choose_column, decimal_mark, maximum, number
from autograder.sheets.layouts import Layout, Student, find_layout
from autograder.sheets.table import printable, read_table

NO_MARK = ("", "-", "needs grading", "needs marking", "in progress")
HANDS_OFF = {"ex": "excused", "exempt": "excused", "n/a": "not assigned this work, or marked anonymously"}
NOT_FINAL = {"missing": "nothing handed in", "unreadable": "unreadable", "review": "under review"}
MOODLE_ADVICE = (
    'Moodle skips a row whose grade changed after its "Last modified (grade)", or whose translated date it cannot '
    'read. If it does, tick "Allow updating records that have been modified more recently in Moodle than in the '
    'spreadsheet" when you upload.'
)


@dataclass
class Filled:
    """What was done to the sheet. The dictionaries go from a student, as the sheet names them, to the details."""

    out: Path
    column: str
    written: int = 0
    remarks: list[str] = field(default_factory=list)
    blank: dict[str, str] = field(default_factory=dict)
    kept: dict[str, str] = field(default_factory=dict)
    replaced: dict[str, str] = field(default_factory=dict)
    without_row: dict[str, str] = field(default_factory=dict)

    @property
    def lines(self) -> list[str]:
        """The account to print."""
        scores = "score" if self.written == 1 else "scores"
        lines = [f'Wrote {self.written} {scores} to the column "{self.column}" of {self.out}.', *self.remarks]
        for heading, students in (
            ("Replaced a mark that the sheet held", self.replaced),
            ("Kept what the sheet held", self.kept),
            ("Left blank", self.blank),
            ("Not in the sheet", self.without_row),
        ):
            if students:
                lines += [f"{heading} ({len(students)}):", *(f"  {who}: {what}" for who, what in students.items())]
        return [printable(line) for line in lines]


def fill_sheet(sheet: Path, out: Path, lesson: str, results: Mapping[str, Result], column: str | None = None) -> Filled:
    """Write to `out` a copy of a Canvas, Moodle or Blackboard sheet, with the final scores in the lesson's column."""
    table = read_table(sheet)
    if out.exists() and out.samefile(sheet):
        raise UserError(f"Writing to {out} would overwrite the downloaded sheet. Choose another file name.")
    layout = find_layout(table)
    if layout is None:
        raise UserError(
            f"{sheet} is not a Canvas gradebook export (Student, ID, ...), a Moodle grading worksheet "
            "(Identifier, ..., Grade) or a Blackboard Grade Center download (..., Username, ...)."
        )
    target = choose_column(layout, lesson, column)
    out_of, mark = maximum(target), decimal_mark(layout, target, table.separator)
    keys, remarks = _match(layout, results)
    filled = Filled(out, layout.header[target.index], remarks=remarks + _scale_remarks(results, out_of))

    for student, key in zip(layout.students, keys, strict=True):
        result = results[key] if key else None
        who, held = _who(student.id, student.name), student.row[target.index]
        has_mark = held.casefold() not in NO_MARK
        if reason := _reason_to_leave(student, held, result):
            if has_mark:
                filled.kept[who] = f"{held} ({reason})"
            elif result or not student.is_test:
                filled.blank[who] = reason
        elif result and result.score is not None:
            score = round(result.score * out_of / result.max_score if out_of and result.max_score else result.score, 2)
            filled.written += 1
            if number(held) != score:
                text = f"{score:.2f}".rstrip("0").rstrip(".").replace(".", mark)
                table.put(student.row, target.index, text)
                if has_mark:
                    filled.replaced[who] = f"{held} is now {text}"

    for key in sorted(results.keys() - set(keys)):
        filled.without_row[_who(key, results[key].name)] = _why_not_final(results[key]) or f"{results[key].score:g}"
    if layout.lms == "Moodle":
        filled.remarks.append(MOODLE_ADVICE)
    try:
        write(out, table.to_bytes())
    except OSError as error:
        raise UserError(f"{out} cannot be written: {error.strerror}.") from error
    return filled


def _match(layout: Layout, results: Mapping[str, Result]) -> tuple[list[str | None], list[str]]:
    """The key of each row's result. Work from a plain folder may be named by login, not by the LMS's own id."""
    handed_in = {key for key, result in results.items() if result.status != "missing"}
    keys = _keys([student.id for student in layout.students], results)
    remarks = []
    for at in layout.other_ids:
        by_other = _keys([student.row[at] for student in layout.students], results)
        if len(handed_in.intersection(by_other)) > len(handed_in.intersection(keys)):
            keys, remarks = by_other, [f'Matched students by the column "{layout.header[at]}".']
    if handed_in and handed_in.isdisjoint(keys):
        example = f" and the sheet ids such as {layout.students[0].id!r}" if layout.students else ""
        advice = " Moodle's ids differ from one assignment to the next." if layout.lms == "Moodle" else ""
        raise UserError(
            f"No graded student is in this sheet: the results have ids such as {min(handed_in)!r}{example}. "
            f"Use the sheet that belongs to these submissions.{advice}"
        )
    return keys, remarks


def _keys(ids: list[str], results: Mapping[str, Result]) -> list[str | None]:
    """An id that has no result as it stands may have one in other letter case, or have lost its leading zeros."""
    ids = [unicodedata.normalize("NFC", raw) for raw in ids]
    exact = student_keys(ids)
    found = {raw: key for raw, key in exact.items() if key in results}
    spare_ids, spare_keys = _by_loose_form(exact.keys() - found), _by_loose_form(results.keys() - set(found.values()))
    for form, alike in spare_ids.items():
        if form and len(alike) == len(spare_keys[form]) == 1:
            found[alike[0]] = spare_keys[form][0]
    return [found.get(raw) for raw in ids]


def _by_loose_form(ids: set[str]) -> dict[str, list[str]]:
    forms = defaultdict(list)
    for raw in ids:
        forms[raw.lstrip("0") if raw.isdigit() else raw.casefold()].append(raw)
    return forms


def _scale_remarks(results: Mapping[str, Result], out_of: float | None) -> list[str]:
    ours = sorted({result.max_score for result in results.values() if result.final} - {out_of})
    if not out_of:
        return [f"The sheet gives no maximum, so the scores are out of the lesson's {points:g}." for points in ours]
    return [f"Scaled the scores from the lesson's {points:g} points to the sheet's {out_of:g}." for points in ours]


def _reason_to_leave(student: Student, held: str, result: Result | None) -> str | None:
    if student.locked:
        return "the grade is locked in Moodle"
    return HANDS_OFF.get(held.casefold()) or (_why_not_final(result) if result else NOT_FINAL["missing"])


def _why_not_final(result: Result) -> str | None:
    return None if result.final else NOT_FINAL.get(result.status, f"not marked yet: {', '.join(result.unmarked)}")


def _who(key: str, name: str) -> str:
    return f"{name} ({key})" if name else key
