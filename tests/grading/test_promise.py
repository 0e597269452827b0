"""The grade is what the notebook did: each notebook is run in a real kernel, and its self-checks are compared.

PROMISE_NOTEBOOKS=200 tries more of them.
"""

import os
import random

import nbformat
from nbclient import NotebookClient

from autograder.grading.answers import ways
from autograder.running.imitations import IMITATIONS
from tests.grading.habits import LESSON, NAMES, drawn_notebook
from tests.support import graded, share

COUNT = int(os.environ.get("PROMISE_NOTEBOOKS", "8"))
SPOILS_AN_EARLIER_ANSWER = 45  # a seed
LISTED_REPAIRS = (ways.AT_THE_END, ways.BY_STATEMENT, ways.REORDERED, ways.ATTACHED, "Marked with a right")
LISTED_REPAIRS += tuple(imitation.note for imitation in IMITATIONS.values())


def passing_after_run_all(notebook, folder):
    folder.mkdir()
    client = NotebookClient(nbformat.from_dict(notebook), allow_errors=True, resources={"metadata": {"path": folder}})
    outputs = [output for cell in client.execute().cells for output in cell.outputs]
    shown = [output.get("data", {}).get("text/plain", "") for output in outputs]
    return {name for name in NAMES if any(text.startswith(f"{name}: All checks pass") for text in shown)}


def test_a_passing_check_means_full_marks_and_a_failing_one_never_does_silently(course, tmp_path):
    notebooks = {f"s{seed}": drawn_notebook(random.Random(seed)) for seed in {*range(COUNT), SPOILS_AN_EARLIER_ANSWER}}
    results = graded(course, LESSON, {f"{student}.ipynb": notebook for student, notebook in notebooks.items()})
    broken, right, held = [], 0, 0
    for student, notebook in notebooks.items():
        passing, result = passing_after_run_all(notebook, tmp_path / student), results[student]
        for name in NAMES:
            is_repaired = any(note.startswith(LISTED_REPAIRS) and name in note for note in result["notes"])
            is_silent = result["status"] == "graded" and not is_repaired
            if share(result, name) < 1 if name in passing else share(result, name) == 1 and is_silent:
                broken.append(f"{student} {name}: {share(result, name)} {result['status']} {result['notes']}")
        right += len(passing) == len(NAMES)
        held += len(passing) == len(NAMES) and result["status"] != "graded"
    print(f"{right} of {len(notebooks)} notebooks pass both checks, and {held} of those are held for review")
    assert not broken, "\n".join(broken)
    assert 0 < right < len(notebooks)
    assert held <= 0.05 * right
