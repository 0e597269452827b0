"""Marking an answer's source in this process, as the self-check and stock nbgrader do."""

import linecache
import re
from functools import cache

from autograder.exercises.suites import hidden_cases
from autograder.grading.assessment import settle
from clustering_helpers.checking.judging import try_cases
from clustering_helpers.checking.report import full_report, quick_report
from clustering_helpers.checking.running import runner
from clustering_helpers.checking.suite import read_suite, suite_files
from tests.support import EXERCISES, attached, cell_of, read_notebook


@cache
def suite_of(name):
    return read_suite(suite_files()[name])


@cache
def hidden_of(name):
    return hidden_cases(EXERCISES[name], "a test's seed")


@cache
def _cell(lesson, grade_id):
    return cell_of(read_notebook("solutions", lesson), grade_id)["source"]


def solution_to(name):
    """Without the attaching line."""
    return re.sub(r"(?m)^\w+Model\.\w+ = \w+$", "", _cell(EXERCISES[name].lesson, name))


def notebook_with(lesson, **answers):
    """The namespace after the set-up cell and these answers have run. All other answers are right."""
    namespace = {"__name__": "__main__"}
    exec(_cell(lesson, "setup"), namespace)
    namespace |= {each.signature.function: each.answer for each in EXERCISES.values() if each.lesson == lesson}
    namespace |= {each.model: type(each.model, (each.model_class,), {}) for each in EXERCISES.values() if each.model}
    for name, code in answers.items():
        source, file = attached(name, code), f"cell {name}"
        linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
        exec(compile(source, file, "exec"), namespace)
    return namespace


def run_of(name, code, seconds=10):
    exercise = EXERCISES[name]
    return runner(exercise.signature, notebook_with(exercise.lesson, **{name: code}), seconds)


def examine(suite, run):
    return full_report(suite, quick_report(suite, try_cases(suite.cases, run)), run)


def assess(suite, hidden, run, near_miss_percent=0):
    return settle(suite, hidden, examine(suite, run), run, near_miss_percent)


def assessed(name, code, seconds=10, near_miss_percent=0):
    return assess(suite_of(name), hidden_of(name), run_of(name, code, seconds), near_miss_percent)
