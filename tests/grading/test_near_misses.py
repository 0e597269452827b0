"""Part marks go to real attempts only, and only as far as the hidden cases confirm."""

from dataclasses import dataclass, replace

import pytest

from clustering_helpers.checking.repair.findings import Findings, Pointer
from clustering_helpers.checking.running import LocalRun
from tests.checking.answers import MEANS, NEAREST, changed, slipped
from tests.in_process import assess, assessed, hidden_of, notebook_with, run_of, suite_of
from tests.support import change_settings, graded, share, submission

ONE_EDIT = changed(MEANS, "axis=0", "axis=1")
KNOWN = """def find_closest_centroids(X, centroids):
    return (X @ centroids.T / np.linalg.norm(centroids, axis=1)).argmax(axis=1)"""
START = "def init_centroids(X, k, rng=None):\n    return"
TWO_EDITS = changed(NEAREST, "** 2", "* 2", "= j", "= j + 1")


@pytest.mark.parametrize(
    ("name", "code", "shares"),
    [
        ("compute_centroids", ONE_EDIT, {0: 0, 40: 0.4, 50: 0.5, 100: 0.7}),
        ("find_closest_centroids", KNOWN, {0: 0, 50: 0.5}),
        ("find_closest_centroids", TWO_EDITS, {0: 0, 50: 0.25}),
        ("find_closest_centroids", changed(NEAREST, "= j", "= -j", "np.inf", "1e7"), {50: 0.5 * 0.8}),
        ("find_closest_centroids", changed(NEAREST, "np.inf", "1e7"), {0: 0.8, 100: 0.8}),
        ("m_step", slipped("m_step", "/ self.N", ""), {0: 0.533333333, 50: 0.533333333}),
        ("m_step", slipped("m_step", "/ sizes[:, None]", "/ self.N"), {0: 0.266666667, 50: 0.5}),
        ("kmeans_plus_plus", slipped("kmeans_plus_plus", "X[rng.choice(len(X))]", "X[0]"), {50: 0.5}),
        ("init_centroids", f"{START} X.min(0) + np.ptp(X, axis=0) * np.random.rand(k, X.shape[1])", {0: 0, 50: 0.5}),
    ],
)
def test_a_near_miss_earns_its_share_and_is_told_so(name, code, shares):
    for percent, expected in shares.items():
        assessment = assessed(name, code, near_miss_percent=percent)
        assert assessment.share == pytest.approx(expected)
        assert assessment.report.earning.startswith(f"It earns {expected:.0%} of the points")


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("get_labels", "def get_labels(self, X, centroids):\n    return np.zeros(len(X), int)"),
        ("get_labels", "def get_labels(self, X, centroids):\n    return [len(centroids) - 1] * len(X)"),
        ("convergence", "def run(self):\n    self.centroids = self.centroids"),
        ("compute_centroids", "def compute_centroids(X, idx, k):\n    return X[:k]"),
        ("run_k_means", "def run_k_means(X, start, n):\n    return np.zeros(len(X)), start"),
        ("init_centroids", f"{START} X[:k]"),
        ("init_centroids", f"{START} np.random.rand(k, X.shape[1])"),
        ("compress_image", "def compress_image(image, palette, max_iters):\n    return image"),
        ("e_step", "def expectation(self):\n    return np.full((self.N, self.k), 1 / self.k)"),
        ("m_step", "def maximization(self, r):\n    self.pi = self.pi"),
        ("m_step", "def maximization(self, r):\n    self.pi = r.sum(axis=0)"),
        ("log_likelihood", "def log_likelihood(self):\n    return -1000.0"),
        ("inertia", "def inertia(X, labels, centroids):\n    return X.sum()"),
        ("bic", "def bic(log_likelihood, N, k, d):\n    return log_likelihood"),
    ],
)
def test_no_attempt_stays_at_zero(name, code):
    assert assessed(name, code, near_miss_percent=50).share == 0


@pytest.mark.parametrize("slip", ["negated", "a known mistake"])
def test_a_table_of_outputs_gains_nothing(slip):
    suite = suite_of("inertia")
    outputs = [-float(case.expected[0].value) for case in suite.cases]
    if slip == "a known mistake":
        outputs = [float(traces[0]) if traces else 1.0 for traces in suite.mistakes[0].traces]
    keys = [float(case.call.args["X"].sum() + case.call.args["centroids"].sum()) for case in suite.cases]
    code = f"table = {dict(zip(keys, outputs, strict=True))}\n"
    code += "def inertia(X, labels, centroids):\n    return table.get(X.sum() + centroids.sum(), 1.0)"
    assessment = assessed("inertia", code, near_miss_percent=50)
    assert assessment.report.near_misses
    assert assessment.share == 0


@pytest.mark.parametrize("text", ["def bic(*a):\n    return 1\n", "not Python", "\0"])
def test_made_up_findings_earn_nothing(text):
    @dataclass(frozen=True)
    class Lying(LocalRun):
        def inside(self, function, *arguments):
            return Findings([Pointer(1, "", "", "", "")], 1, [["bic", text]], 1).plain()

    suite, namespace = suite_of("bic"), notebook_with("04_choosing_k", bic="def bic(*a):\n    return 2")
    assert assess(suite, hidden_of("bic"), Lying(suite.signature, namespace, 10), 50).share == 0


def test_the_search_sees_no_hidden_case_and_the_report_is_the_same_for_any_seed():
    suite, hidden = suite_of("compute_centroids"), hidden_of("compute_centroids")
    reports = [assess(suite, cases, run_of(suite.name, ONE_EDIT), 50).report for cases in (hidden, hidden[::2])]
    first, second = (replace(report, verdicts=(), example=None) for report in reports)
    assert first == second


def test_grading_gives_the_line_and_the_part_marks_that_the_course_has_set(course):
    answers = {"compute_centroids": ONE_EDIT, "find_closest_centroids": TWO_EDITS}
    inbox = {"ada.ipynb": submission("02_initialization", **answers)}
    ada = graded(course, "02_initialization", inbox)["ada"]
    assert (ada["status"], [share(ada, name) for name in (*answers, "run_k_means")]) == ("graded", [0.5, 0.25, 1])
    assert ada["exercises"]["compute_centroids"]["line"] == "centroids[j] = X[idx == j].mean(axis=1)"
    page = next((course / "results" / "02_initialization" / "feedback").glob("ada*")).read_text(encoding="utf-8")
    assert "It earns 50% of the points, as a near miss" in page
    change_settings(course, "near_miss_percent = 50", "")
    assert [share(graded(course, "02_initialization", inbox)["ada"], name) for name in answers] == [0, 0]


def test_an_answer_is_held_if_the_search_for_its_fault_breaks_off(course):
    stops_when_watched = "import os, sys\n" + changed(ONE_EDIT, "return ", "return sys.gettrace() and os._exit(0) or ")
    inbox = {"ada.ipynb": submission("02_initialization", compute_centroids=stops_when_watched)}
    ada = graded(course, "02_initialization", inbox)["ada"]
    assert ada["status"] == "review"
    assert any("the search for its fault broke off" in note for note in ada["notes"])
