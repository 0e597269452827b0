"""Finding the column that a lesson's scores belong in, and how its numbers are written."""

import re

from autograder.errors import UserError
from autograder.sheets.layouts import Column, Layout
from autograder.sheets.table import label, printable

DECIMAL = re.compile(r"-?\d+([.,])(\d{1,2}|\d{4,})")  # with three digits, the mark could separate thousands
GROUPED = re.compile(r"\d{1,3}(?P<group>[.,])\d{3}(?!(?P=group))[.,]\d+")
LESSON_NAME = re.compile(r"\b\d\d_[a-z_]+")


def choose_column(layout: Layout, lesson: str, wanted: str | None) -> Column:
    fitting = _named(layout, label(wanted)) if wanted else _for_lesson(layout.columns, lesson)
    if len(fitting) == 1:
        if fitting[0].objection:
            raise UserError(f"The column {_quoted(layout, fitting)} {fitting[0].objection}.")
        return fitting[0]
    if not layout.columns:
        raise UserError(f"The sheet has no grade column. Create the assignment in {layout.lms} and download it again.")
    how_many = "More than one column fits" if fitting else "No column fits"
    choices = _quoted(layout, fitting or layout.columns)
    raise UserError(f'{how_many} "{wanted or lesson}". Name one with --column: {choices}.')


def _quoted(layout: Layout, columns: list[Column]) -> str:
    return ", ".join(f'"{printable(layout.header[column.index])}"' for column in columns)


def _named(layout: Layout, wanted: str) -> list[Column]:
    labels = layout.header.labels
    exact = [column for column in layout.columns if wanted in (labels[column.index], label(column.title))]
    return exact or [column for column in layout.columns if wanted in labels[column.index]]


def _for_lesson(columns: list[Column], lesson: str) -> list[Column]:
    """Those named after the lesson, or else after its topic, or else the only one unless it is another lesson's."""
    for name in (lesson, lesson.lstrip("0123456789_")):
        loosely = r"(?<![^\W_])" + r"[\W_]?".join(map(re.escape, name.replace("_", ""))) + r"(?![^\W_])"
        if fitting := [column for column in columns if re.search(loosely, label(column.title))]:
            return fitting
    return columns if len(columns) == 1 and not LESSON_NAME.search(label(columns[0].title)) else []


def decimal_mark(layout: Layout, column: Column, separator: str) -> str:
    """The mark that the sheet's own numbers use. Without any, semicolons go with decimal commas."""
    cells = (student.row[other.index] for other in layout.columns for student in layout.students)
    # Blackboard's maximum is part of a header, which a spreadsheet does not respell.
    for text in (*cells, column.maximum if layout.lms != "Blackboard" else ""):
        if found := DECIMAL.fullmatch(text):
            return found[1]
    return "," if separator == ";" else "."


def number(text: str) -> float | None:
    """The value of a cell with either decimal mark, or None if it is no number."""
    if found := GROUPED.fullmatch(text):
        text = text.replace(found["group"], "")
    return float(text.replace(",", ".")) if re.fullmatch(r"-?\d+([.,]\d+)?", text) else None


def maximum(column: Column) -> float | None:
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", column.maximum):
        raise UserError(
            f'The maximum of "{printable(column.title)}", {column.maximum}, can be read in two ways. '
            "Write it in the sheet without a thousands separator and with at most two decimals."
        )
    value = number(column.maximum)
    if column.maximum and value is None:
        raise UserError(printable(f'The maximum of "{column.title}" should be a number, but is "{column.maximum}".'))
    return value
