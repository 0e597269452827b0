"""What an instructor does, for the tests of the commands."""

import csv
import io
import json
import shutil
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from nbgrader.api import Gradebook

from autograder.cli import main
from tests.support import ROOT, submission

LESSON = "01_kmeans"
DISTANCES = "((X[:, None] - centroids) ** 2).sum(axis=2)"
RIGHT = f"def get_labels(self, X, centroids):\n    return {DISTANCES}.argmin(axis=1)"
FARTHEST = RIGHT.replace("argmin", "argmax")
READY_MADE = """def get_labels(self, X, centroids):
    from scipy.cluster.vq import kmeans2
    return kmeans2(1.0 * X, 1.0 * centroids, 1)[1]"""
STUDENT = """
import json, os, sys
sys.path[1:] = json.loads(sys.argv[1])
sys.modules["autograder"] = sys.modules["nbgrader"] = None
os.environ["MPLBACKEND"] = "Agg"
import clustering_helpers, importlib.util
assert os.path.samefile(clustering_helpers.__path__[0], "clustering_helpers")
assert importlib.util.find_spec("clustering_helpers.reference") is None

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
shell, shown = InteractiveShell.instance(), []
for cell in json.load(sys.stdin):
    with capture_output() as captured:
        result = shell.run_cell(cell)
    result.raise_error()
    shown.append(captured.stdout + "".join(each.data["text/plain"] for each in captured.outputs))
print(json.dumps(shown))
"""


def work(**answers):
    """A notebook for 01_kmeans. As it stands it earns 20 of 26, since the written questions are blank."""
    return submission(LESSON, **answers)


def run(*arguments, status=0):
    """As `support.autograder`, but in this process, which saves the imports."""
    with redirect_stdout(io.StringIO()) as printed, redirect_stderr(printed):
        returned = main([str(argument) for argument in arguments])
    assert returned == status, printed.getvalue()
    return printed.getvalue()


def on(course, command, *arguments, status=0):
    """Run a command on 01_kmeans."""
    options = ["--jobs", "1"] * (command == "grade")
    return run(command, LESSON, *arguments, "--course", course, *options, status=status)


def nbgrader(course, *arguments):
    command = [sys.executable, "-m", "nbgrader", *map(str, arguments)]
    done = subprocess.run(command, cwd=course, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def gradebook(course):
    return Gradebook(f"sqlite:///{course / 'gradebook.db'}")


def mark_by_hand(course, student, comment=None, **scores):
    """Store what formgrader stores when a mark is entered or resolved."""
    with gradebook(course) as book:
        for cell, score in scores.items():
            grade = book.find_grade(cell, LESSON, LESSON, student)
            grade.manual_score, grade.needs_manual_grade = score, False
            if comment:
                book.find_comment(cell, LESSON, LESSON, student).manual_comment = comment
        book.db.commit()


def rows_of(path, encoding="utf-8-sig", delimiter=","):
    return list(csv.DictReader(io.StringIO(path.read_text(encoding=encoding)), delimiter=delimiter))


def as_a_student(handout, folder, cells):
    """Unpack the zip, run these cells beside its notebook with nothing else of ours, and return what each shows."""
    shutil.unpack_archive(handout, folder)
    libraries = [entry for entry in sys.path if entry and Path(entry).resolve() != ROOT.resolve()]
    command = [sys.executable, "-S", "-E", "-c", STUDENT, json.dumps(libraries)]
    done = subprocess.run(command, cwd=folder / handout.stem, input=json.dumps(cells), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)
