"""One student's feedback page."""

import re

from autograder.grading.record import Record
from autograder.reports.pages import render
from autograder.results import Result

PASTED_PICTURE = re.compile(r"!\[[^\]\n]{0,200}\]\(data:[^)]*\)")


def feedback_page(lesson: str, student: str, result: Result, record: Record) -> str:
    written = {question: PASTED_PICTURE.sub("[picture]", text) for question, text in record.written.items()}
    return render(
        "feedback.html", lesson=lesson, student=student, result=result, graded=record.exercises, written=written
    )
