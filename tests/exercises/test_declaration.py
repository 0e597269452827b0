"""An author's own exercises, on other subjects: functions, methods, random ones and own comparisons."""

import json
import subprocess
import sys

import numpy as np
import pytest

from autograder.errors import UserError
from autograder.exercises import prove
from autograder.exercises.catalogue import own_exercises
from autograder.exercises.suites import hidden_cases, read_failure, run_of
from clustering_helpers.checking import plain
from clustering_helpers.checking.panel import as_html, describe_case
from clustering_helpers.checking.suite import parse_suite
from tests.in_process import assess

HEAD = """\
from dataclasses import dataclass

import numpy as np

from autograder.exercises import Call, Cause, Exercise, Expected, Mistake, Size

ABOUT = dict(name="task", lesson="fits", points=2, section="Fits")
"""
DIRECTION = """
SLACK = 1e-6

def direction(table):
    return np.linalg.svd(table)[2][0]

def parallel(a, b):
    return abs(abs(a @ b) - 1) < SLACK

def either_sign(given, right, inputs):
    return parallel(given, right) or "it points another way"

@dataclass(frozen=True)
class Parallel(Expected):
    value: np.ndarray

    def _fault(self, outputs):
        given = outputs[self.output]
        return None if given.shape == self.value.shape and parallel(given, self.value) else "it points another way"

def tables(random):
    return [Call({"table": random.normal(size=(rows, 3))}) for rows in (4, 9, 20)]

TASK = Exercise(**ABOUT, answer=direction, fresh=tables, compare=either_sign)
"""
BY_CLASS = DIRECTION.replace("compare=either_sign", 'expect=lambda call, right: [Parallel("result", right["result"])]')
DICE = """
def roll(sides, rng=None):
    return np.random.default_rng(rng).integers(1, sides + 1, size=2)

def dice(random):
    return [Call({"sides": int(random.randint(3, 7)) + more}) for more in (0, 2)]

TASK = Exercise(**ABOUT, answer=roll, fresh=dice)
"""
LINE = """
class Line:
    def __init__(self, x, y, *, ridge=0):
        self.x, self.y, self.penalty = np.column_stack([np.ones(len(x)), x]), y, ridge * np.eye(2)
"""
METHODS = """
def fit(self):
    self.weights = np.linalg.solve(self.x.T @ self.x + self.penalty, self.x.T @ self.y)

def error(self):
    self.fit()
    return ((self.x @ self.weights - self.y) ** 2).mean()

def lines(random):
    return [Call(model={"x": random.normal(size=n), "y": random.normal(size=n), "ridge": 0.5}) for n in (3, 8)]

FIT = Exercise(**ABOUT | {"name": "fit"}, answer=fit, model="Line", sets="weights", fresh=lines)
TASK = Exercise(**ABOUT, answer=error, model="Line", fresh=lines)
"""


@pytest.fixture
def declare(tmp_path):
    def declare(text, **beside):
        for name, content in {"exercises/task.py": HEAD + text, **beside}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(content)
        return own_exercises(tmp_path / "exercises")[-1]

    return declare


def marked(exercise, answer):
    suite = parse_suite(plain.dumps(prove(exercise)))
    return assess(suite, hidden_cases(exercise, "a seed"), run_of(exercise, answer))


@pytest.mark.parametrize("text", [DIRECTION, BY_CLASS], ids=["function", "class"])
def test_an_own_comparison_decides_the_mark_and_its_failure_can_be_shown_later(declare, text):
    exercise = declare(text)
    assert marked(exercise, lambda table: -np.linalg.eigh(table.T @ table)[1][:, -1]).share == 1
    wrong = marked(exercise, lambda table: np.linalg.svd(table)[2][1])
    assert wrong.share == 0 and "it points another way" in as_html(wrong.report)
    assert describe_case(read_failure(plain.dumps(wrong.failure)), None)["fault"] == "it points another way"
    assert marked(exercise, lambda table: table).share == 0


@pytest.mark.parametrize("text", [DIRECTION, BY_CLASS], ids=["function", "class"])
def test_students_can_run_an_own_comparison_without_the_autograder_or_the_answer(declare, text, tmp_path):
    stored = plain.dumps(prove(declare(text)))
    assert "svd" not in stored
    script = """import sys
sys.modules["autograder"] = sys.modules["clustering_helpers.reference"] = None
from clustering_helpers.checking.suite import parse_suite
expected = parse_suite(sys.stdin.read()).cases[0].expected[0]
print(expected.fault({"result": -expected.value}), expected.fault({"result": expected.value[::-1]}))"""
    done = subprocess.run([sys.executable, "-c", script], input=stored, capture_output=True, text=True)
    assert done.stdout == "None it points another way\n", done.stderr


@pytest.mark.parametrize(
    ("answer", "share"),
    [
        (lambda sides, rng=None: [int(np.random.rand() * sides) + 1 for _ in "ab"], 1),
        (lambda sides, rng=None: -99, 0),
        (lambda sides, rng=None: [2, 3], 0),
        (lambda sides, rng: rng.integers(sides, size=2), 0),
        (lambda sides, rng: rng.integers(1, sides, size=2), 0),
        (lambda sides, rng: [rng.integers(1, sides + 1)] * 2, 0),
    ],
)
def test_a_random_exercise_without_a_comparison_needs_the_answers_distribution(declare, answer, share):
    assert marked(declare(DICE), answer).share == share


BY_MEAN = DICE.replace("fresh=dice)", "fresh=dice, compare=similar)").replace(
    "def dice",
    "def similar(given, right, inputs):\n    return abs(given.mean() - right.mean()) < 0.45 < given.std()\n\ndef dice",
)


def test_an_own_comparison_of_random_results_gets_all_its_draws(declare):
    exercise = declare(BY_MEAN)
    assert {case.call.draws for case in hidden_cases(exercise, "a seed")} == {400}
    assert marked(exercise, lambda sides, rng: rng.integers(sides, size=2) + 1).share == 1
    assert marked(exercise, lambda sides, rng: rng.integers(sides, size=2)).share == 0


def notebook(*cells):
    return {"source/fits/fits.ipynb": json.dumps({"cells": [{"cell_type": "code", "source": each} for each in cells]})}


BESIDE = {"source/fits/line.py": "import numpy as np" + LINE}


@pytest.mark.parametrize(
    ("text", "files"),
    [
        (LINE + METHODS.replace('"Line"', "Line"), {}),
        (METHODS, notebook("%matplotlib inline\nimport numpy as np, no_such_package", LINE, "1 / 0")),
        (METHODS, notebook("from line import Line") | BESIDE),
        ("from line import Line\n" + METHODS, BESIDE),
    ],
    ids=["declaration", "notebook", "imported by the notebook", "imported by the declaration"],
)
def test_a_method_of_an_own_class_is_found_built_and_marked(declare, text, files):
    exercise = declare(text, **files)

    def squared_error(self):
        self.fit()
        return np.mean(np.square(self.y - self.x @ self.weights))

    def careless(self):
        result = squared_error(self)
        self.y -= 1
        return result

    assert marked(exercise, squared_error).share == 1
    assert marked(exercise, careless).report.cause.title == "Changes self.y"
    assert "line" not in sys.modules


def test_arguments_may_be_lists_or_text_in_any_order_with_defaults_left_out(declare):
    exercise = declare("""
def count(words, shortest=1, start="a", *, scale):
    return scale * sum(len(word) >= shortest and word.startswith(start) for word in words)

def texts(random):
    return [Call({"scale": random.rand(), "start": "b", "words": ["a", "be"] * n}) for n in (1, 2, 5)]

TASK = Exercise(**ABOUT, answer=count, fresh=texts)
""")
    assert marked(exercise, lambda items, least, first, *, scale: scale * items.count("be")).share == 1
    emptying = marked(exercise, lambda items, least, first, *, scale: [scale * items.count("be"), items.clear()][0])
    assert emptying.report.cause.title == "Changes words"


def test_a_declared_size_explains_an_answer_that_assumes_it(declare):
    exercise = declare("""
def average(values):
    return values.mean()

def samples(lengths):
    return lambda random: [Call({"values": random.normal(size=n)}) for n in lengths]

TASK = Exercise(
    **ABOUT, answer=average, fixed=samples([12] * 3)(np.random.RandomState(0)), fresh=samples([3, 7, 20]),
    shapes={"values": "months"}, sizes={"months": Size("month", 12, Cause("Assumes a year", "Count them."))},
)
""")
    result = marked(exercise, lambda values: values.sum() / 12)
    assert result.report.cause.title == "Assumes a year"
    assert result.report.example.case.call.sizes == {"months": 3}


def test_an_arguments_name_means_nothing(declare):
    exercise = declare("""
def radius(X, mu):
    return np.linalg.norm(X - mu, axis=1).max()

TASK = Exercise(
    **ABOUT, answer=radius, fixed=lambda X: Call({"X": X, "mu": X.mean(axis=0)}),
    fresh=lambda random: [Call({"X": random.normal(size=(n, 2)), "mu": random.normal(size=2)}) for n in (4, 9)],
)
""")
    assert "<img" in as_html(marked(exercise, lambda X, mu: np.abs(X - mu).max()).report)


@pytest.mark.parametrize(
    ("text", "old", "new", "message"),
    [
        (DIRECTION, 'parallel(given, right) or "it points another way"', "True", "constant -99 earns 100%"),
        (DIRECTION, "random.normal(size=(rows, 3))", "np.diag([rows, 1, 1.0])", "first case's result earns"),
        (DIRECTION, "parallel(given, right) or", "parallel(given, direction(**inputs)) or", "must not use the answer"),
        (DIRECTION, "compare=either_sign", "compare=lambda *three: True", "define it with `def`"),
        (DIRECTION, "parallel(given, right) or", "paralel(given, right) or", "NameError"),
        (DIRECTION, "parallel(given, right) or", "", "fails its own cases"),
        (DIRECTION, "[2][0]", "[2][7]", r"task.py, line \d+: .*IndexError"),
        (DIRECTION, "np.linalg.svd(table)[2][0]", '"up"', "results must be real numbers"),
        (DIRECTION, "random.normal(size=(rows, 3))", "{rows}", "inputs of task may be numbers"),
        (DICE, "answer=roll,", "answer=roll, expect=lambda call, right: list(right),", "compares nothing"),
        (DICE, "sides, rng=None):", "sides):\n    rng = None", "If it is random, declare `draws`"),
        (BY_MEAN, "< 0.45", "< 0.22", "tries by chance"),
        (DIRECTION, "a @ b", "a @ b[:2]", "ValueError"),
        (METHODS, "", "", "its lesson defines no such class"),
    ],
)
def test_an_unsound_exercise_is_refused_with_the_reason(declare, text, old, new, message):
    with pytest.raises(UserError, match=message):
        prove(declare(text.replace(old, new)))
