import json

import pytest
from bs4 import BeautifulSoup

from autograder.course.folder import Course
from autograder.grading.answers.written import NOT_FOUND
from autograder.grading.marker import TOO_SLOW
from autograder.grading.receipt import Receipt
from autograder.grading.record import Graded, Record
from autograder.lms.page_formats import as_notebook
from autograder.reports.feedback import Question, feedback_page, written_questions
from autograder.reports.prose import to_html
from autograder.results import Mark, Result, RubricItem
from tests.classroom import MARKUP, PIXEL
from tests.instructor import FARTHEST, LESSON, on, work
from tests.support import hand_in

QUESTIONS = {"why": Question(to_html("Why is $J^2$ **low**?"), False), "plot": Question(to_html("Draw it."), True)}
PASSES = Graded(1, "All checks pass.", panel="<p>All checks pass.</p>", code="def f(): ...")


def page_of(result, **record):
    return BeautifulSoup(
        feedback_page(LESSON, "ada", result, Record(Receipt("ada"), **record), QUESTIONS), "html.parser"
    )


def words(soup):
    return " ".join(soup.get_text(" ").split())


def with_exercise(mark, graded, status="graded", **fields):
    return words(page_of(Result(status, mark.score, 10, exercises={"f": mark}, **fields), exercises={"f": graded}).main)


def with_answer(mark, text, name="why", **record):
    return page_of(Result("graded", mark.score or 0, 3, written={name: mark}), written={name: text}, **record)


def test_the_question_answer_rubric_and_comment_are_rendered():
    rubric = [RubricItem("Says *why*", 2, True), RubricItem("Says how", 1, False)]
    rubric += [RubricItem("Too long", -0.5, True), RubricItem("Rude", -1, False)]
    page = with_answer(Mark(1.5, 3, by_hand=True, comment="See `run`.", rubric=rubric, marker="Pat"), MARKUP)
    assert page.select_one(".question msup") and page.select_one(".question strong").text == "low"
    assert page.select_one(".answer math") and page.select_one(".comment code").text == "run"
    assert [image["src"] for image in page("img")] == [f"data:image/png;base64,{PIXEL}"]
    assert words(page.select_one(".rubric")).endswith(
        "✓ Earned Says why 2 / 2 ✗ Not earned Says how 0 / 1 Deducted Too long −0.5"
    )
    assert not page("script") and "Pat" not in words(page)
    shown = json.loads(as_notebook(str(page)))["cells"][0]["source"]
    assert all(text in shown for text in ["✗ Not earned", "J^2", PIXEL, "<code>run</code>"])


def test_code_that_a_person_marks_is_shown_as_code_with_its_figures():
    page = with_answer(Mark(None, 3, waits=True), "# a <b>\nplot(x)", "plot", figures={"plot": [PIXEL]})
    assert page.select_one(".answer pre").text == "# a <b>\nplot(x)"
    assert page.select_one(".answer img")["src"].endswith(PIXEL)
    assert "not marked yet" in words(page)


def test_a_settled_review_keeps_its_reason():
    text = with_exercise(Mark(0, 10, by_hand=True, reviewed="f uses the ready-made sklearn.cluster.KMeans."), PASSES)
    assert "set by hand after a review" in text and "f uses the ready-made sklearn.cluster.KMeans." in text
    assert "All checks pass" not in text


@pytest.mark.parametrize("reason", [TOO_SLOW, "The grader failed on this submission (KeyError: 'seconds'). Again."])
def test_what_is_meant_for_the_instructor_stays_off_the_page(reason):
    held = Graded(message="Not marked yet.", doubt=reason)
    for mark in (Mark(0, 10, waits=True), Mark(7, 10, by_hand=True, reviewed=reason)):
        text = with_exercise(mark, held, notes=[reason], student_notes=["Late."], similar=["zed", "solutions"])
        assert "Late." in text
        assert not any(word in text for word in ["seconds", "Not marked yet", "zed", "solutions"])
    assert "Look in the file" not in words(with_answer(Mark(None, 3, waits=True), NOT_FOUND))


@pytest.mark.parametrize(
    ("reason", "told"),
    [
        ("The file is not a whole notebook: it is cut short (Expecting value: line 3).", "not a whole notebook."),
        ("The script is not text that Python can read: Expecting utf-8.", "that Python can read."),
        ("Expecting zed and Zed to be one student.", "could not be graded."),
    ],
)
def test_an_unreadable_file_gets_the_comment_and_no_parser_error(reason, told):
    text = words(page_of(Result("unreadable", None, 10, [reason], comment="Send it *again*"), unreadable=reason))
    assert told in text and "Send it again" in text and "Expecting" not in text


def test_a_near_miss_shows_its_line_and_what_it_earned(course):
    on(course, "grade", hand_in(course.with_name("inbox"), {"ada.ipynb": work(get_labels=FARTHEST)}))
    page = BeautifulSoup((course / "results" / LESSON / "feedback" / "ada.html").read_bytes(), "html.parser")
    assert [line.text for line in page("mark")] == FARTHEST.split("\n")[1:]
    assert "It earns 50% of the points, as a near miss" in words(page)
    assert written_questions(Course(course), LESSON)["local_optima"].prompt.startswith("<p>A friend says")
