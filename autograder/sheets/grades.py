"""grades.csv: every mark of one lesson, for a spreadsheet."""

import csv
import io
import re
from collections.abc import Mapping

from autograder.results import Mark, Result

# Also after a semicolon, tab or line break, where a spreadsheet that expects other separators starts a new cell.
FORMULA_START = re.compile(r"(^|[;\t\r\n])(?=[ \"]*[-=+@])")


def grades_csv(results: Mapping[str, Result]) -> str:
    """One row per student. A score that does not exist is blank, never 0."""
    exercises = list(dict.fromkeys(name for result in results.values() for name in result.exercises))
    written = list(dict.fromkeys(name for result in results.values() for name in result.written))
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["student", "name", "status", "score", "max_score", *exercises, *written, "late_penalty", "notes"])
    for student, result in sorted(results.items()):
        scored = result.score is not None
        marks = [*map(result.exercises.get, exercises), *map(result.written.get, written)]
        waiting = [f"Not marked yet: {', '.join(result.unmarked)}."] if scored and result.unmarked else []
        writer.writerow(
            [
                _as_text(student),
                _as_text(result.name),
                result.status,
                _number(result.score),
                _number(result.max_score),
                *(_mark(mark) if scored else "" for mark in marks),
                _number(result.late_penalty) if scored else "",
                _as_text(" ".join([*result.notes, *waiting])),
            ]
        )
    return text.getvalue()


def _mark(mark: Mark | None) -> str:
    return _number(mark.score) if mark else ""


def _number(value: float | None) -> str:
    return "" if value is None else f"{value:.4f}".rstrip("0").rstrip(".")


def _as_text(text: str) -> str:
    return FORMULA_START.sub(r"\1'", text)
