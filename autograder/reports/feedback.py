"""One student's feedback page."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from markupsafe import Markup

from autograder.course.folder import Course
from autograder.course.tasks import tasks_of
from autograder.grading.record import Graded, Record
from autograder.grading.tally import SEE_THE_FILE
from autograder.reading.document import read_cells
from autograder.reports.pages import render
from autograder.reports.prose import to_html
from autograder.results import Mark, Result
from clustering_helpers.checking.report import NOT_ATTEMPTED

HEADING = re.compile(r"\A\s*#+ .*\n+(?=\S)")
ABOUT_THE_FILE = ("The file ", "The script ", "This is work on ", "No notebook ")  # other reasons may name classmates
DETAILS = re.compile(r" \(|: |\. ")  # what follows in a reason is an error's own text, or advice for the instructor


@dataclass(frozen=True)
class Question:
    """A written question, as it was handed out."""

    prompt: Markup
    is_code: bool


def written_questions(course: Course, lesson: str) -> dict[str, Question]:
    """By name. A prompt is the text cell above the answer, without its heading."""
    tasks = tasks_of(course.blank_notebook(lesson))
    questions, prompt = {}, ""
    for cell in read_cells(course.release(lesson).read_bytes(), ".ipynb"):
        if cell.grade_id in tasks and tasks[cell.grade_id].is_written:
            questions[cell.grade_id] = Question(to_html(HEADING.sub("", prompt)), cell.is_code)
        elif not cell.is_code:
            prompt = cell.source
    return questions


def feedback_page(lesson: str, student: str, result: Result, record: Record, questions: Mapping[str, Question]) -> str:
    """The page also goes to Canvas as a notebook, without its styles, so no meaning may rest on them."""
    graded = {name: record.exercises.get(name, Graded()) for name in result.exercises}
    is_about_the_file = record.unreadable and record.unreadable.startswith(ABOUT_THE_FILE)
    return render(
        "feedback.html",
        lesson=lesson,
        student=student,
        result=result,
        unreadable=_for_the_student(record.unreadable or "") if is_about_the_file else "",
        graded=graded,
        verdicts={name: _verdict(mark) for name, mark in result.exercises.items()},
        findings={name for name, mark in result.exercises.items() if _has_findings(mark, graded[name])},
        reviews={name: _for_the_student(mark.reviewed) for name, mark in result.exercises.items() if mark.reviewed},
        questions=questions,
        answers={name: text for name, text in record.written.items() if SEE_THE_FILE not in text},
        figures=record.figures,
    )


def _for_the_student(reason: str) -> str:
    return DETAILS.split(reason, maxsplit=1)[0].removesuffix(".") + "."


def _verdict(mark: Mark) -> str:
    """An exercise's result in a few words."""
    if mark.waits:
        return "Waits for your marker"
    if mark.by_hand:
        return "Set by hand"
    if mark.message == NOT_ATTEMPTED:
        return "Not attempted"
    return mark.mistake or ("Right" if mark.score == mark.max_score and mark.max_score else mark.message)


def _has_findings(mark: Mark, graded: Graded) -> bool:
    """Whether to show what the checks found. Where a person has the last word, only a fault still helps."""
    if not graded.message or graded.message == NOT_ATTEMPTED:
        return False
    if mark.waits or mark.by_hand:
        return graded.share < 1 and bool(graded.panel or not graded.doubt)
    return True
