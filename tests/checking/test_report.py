"""What a report shows, and that a fault of ours costs only a part of it."""

import pytest

from clustering_helpers.checking import diagnosis, panel
from clustering_helpers.checking.panel import as_html, as_text
from clustering_helpers.checking.repair import clues, operator_edits, wording
from clustering_helpers.checking.repair.trials import input_size
from tests.checking.answers import MEANS, NEAREST, changed, report_on, slipped
from tests.in_process import assessed

WRONG_AXIS = changed(MEANS, "axis=0", "axis=1")


def test_the_panel_shows_the_line_and_the_kind_of_fault_but_not_the_corrected_code():
    report = report_on("compute_centroids", WRONG_AXIS)
    assert report.line == "centroids[j] = X[idx == j].mean(axis=1)"
    assert (
        "Line 4 averages along the wrong axis. It gives one number for each point, and you need one number for each "
        "feature." in report.message
    )
    assert report.hint.startswith("Line 4: Look at `X[idx == j].mean(axis=1)`.")
    for shown in (as_html(report), as_text(report), report.hint):
        assert "mean(axis=1)" in shown
        assert "axis=0" not in shown


def test_the_students_code_stays_text():
    html = as_html(report_on("compute_centroids", changed(WRONG_AXIS, "axis=1)", "axis=1)  # <script>")))
    assert "&lt;script&gt;" in html
    assert "<script>" not in html


def test_the_smallest_failing_input_is_shown_even_if_only_large_ordinary_ones_fail():
    report = report_on("find_closest_centroids", changed(NEAREST, "np.inf", "1000"))
    assert not report.groups["fixed"]
    assert input_size(report.example.case) < 30
    assert report.line == "least = 1000"


@pytest.mark.parametrize(
    ("name", "code", "told"),
    [
        ("compute_centroids", WRONG_AXIS, "give it 0% of the points: it is wrong on the lesson's data"),
        ("compute_centroids", WRONG_AXIS, "one small change from right, which earns part marks if your course"),
        ("compute_centroids", changed(MEANS, "X.shape[1]", "2"), "30% of the points: it is right on the lesson's data"),
        ("find_closest_centroids", changed(NEAREST, "np.inf", "1e7"), "80% of the points: it is right on ordinary"),
        ("m_step", slipped("m_step", "/ self.N", ""), "53% of the points: each result is marked separately"),
    ],
)
def test_the_panel_says_what_the_answer_would_earn_and_why(name, code, told):
    assert told in as_text(report_on(name, code))


@pytest.mark.parametrize(
    ("owner", "part"),
    [
        (diagnosis, "_conduct"),
        (clues, "error_line"),
        (wording, "_line_in"),
        (operator_edits, "_edit_number"),
        (panel, "picture_of"),
    ],
)
def test_a_fault_in_one_part_of_an_explanation_costs_no_mark(monkeypatch, owner, part):
    monkeypatch.setattr(owner, part, lambda *arguments: 1 / 0)
    assessment = assessed("compute_centroids", WRONG_AXIS, near_miss_percent=50)
    assert assessment.share == 0.5
    assert "50% of the points" in as_html(assessment.report)


def test_two_faults_are_not_said_to_be_all_if_an_edge_rule_stays_broken():
    report = report_on("find_closest_centroids", changed(NEAREST, "** 2", "* 2", "= j", "= j + 1", "np.inf", "1e9"))
    assert "two faults, besides an edge rule" in report.earning
