"""Classes of damaged submissions, graded through the command line: is each outcome fair?"""

import copy
import json
import random
import textwrap
from functools import partial

import nbformat
import pytest

from autograder.authoring.cells import grading
from autograder.course.folder import FORMAT_1_HANDOUTS, Course
from tests.support import (
    LESSONS,
    cell_of,
    change_settings,
    code_cell,
    graded,
    read_notebook,
    share,
    submission,
)

KMEANS, STARTS, EM, CHOOSING = LESSONS[:4]
HEADER = "def get_labels(self, X, centroids):\n"
ATTACH = "\nKmeansModel.get_labels = get_labels\n"
RIGHT = HEADER + "    d = ((X[:, None] - centroids) ** 2).sum(\n        axis=2)\n    return d.argmin(1)\n"
WRONG = HEADER + "    return np.zeros(len(X), int)\n"
STUB = HEADER + "    raise NotImplementedError()\n"
GAPS = "def gaps(X, C):\n    return ((X[:, None] - C) ** 2).sum(2)\n"
BAD_GAPS = GAPS.replace("** 2", "** 1")
SKLEARN = "from sklearn.cluster import KMeans\n"
PASSED = "get_labels: All checks pass."
PROSE = "Each step is optimal only given the other."


def returning(expression):
    return f"{HEADER}    return {expression}\n"


def doing(line):
    return RIGHT.replace(HEADER, f"{HEADER}    {line}\n")


def with_power(power):
    return returning(f"(abs(X[:, None] - centroids) ** {power}).sum(2).argmin(1)")


USES_GAPS = returning("gaps(X, centroids).argmin(1)")
USES_CDIST = returning("cdist(X, centroids).argmin(1)")
USES_BUILTINS = returning("[min(range(len(centroids)), key=lambda j: sum((x - centroids[j]) ** 2)) for x in X]")


def text_cell(source):
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def around(answer=RIGHT + ATTACH, before=(), after=(), end=(), lesson=KMEANS, name="get_labels", tagged=False):
    """A solved lesson with this in one answer cell and new cells around it. `answer=None` keeps the solution."""
    notebook = submission(lesson)
    cells, own = notebook["cells"], cell_of(notebook, name)
    own["source"] = own["source"] if answer is None else answer
    tag = {"metadata": own["metadata"]} if tagged else {}

    def new(sources):
        return [code_cell(source) | tag if isinstance(source, str) else source for source in sources]

    at = cells.index(own)
    return notebook | {"cells": [*cells[:at], *new(before), own, *new(after), *cells[at + 1 :], *new(end)]}


def changed(notebook, grade_id, **fields):
    cell_of(notebook, grade_id).update(fields)
    return notebook


def with_cells(notebook, change):
    return notebook | {"cells": list(change(notebook["cells"]))}


def without(notebook, prefix):
    return with_cells(notebook, partial(filter, lambda cell: not grading(cell).get("grade_id", "").startswith(prefix)))


def stripped(notebook):
    return with_cells(notebook, partial(map, lambda cell: cell | {"metadata": {}, "id": ""}))


def shuffled(notebook):
    return with_cells(notebook, lambda cells: random.Random(0).sample(cells, len(cells)))


def swapped(notebook, first, second, *fields):
    one, other = cell_of(notebook, first), cell_of(notebook, second)
    for field in fields:
        one[field], other[field] = other[field], one[field]
    return notebook


def script(notebook, boundary="", prose=lambda text: textwrap.indent(text, "# ", lambda line: True)):
    sources = (c["source"] if c["cell_type"] == "code" else prose(c["source"]) for c in notebook["cells"])
    return "".join(f"{boundary}\n{source}\n\n" for source in sources)


def format_3(notebook):
    return nbformat.writes(nbformat.from_dict(copy.deepcopy(notebook)), version=3)


def written(answer=PROSE, **new):
    return around(answer, name="local_optima", **new)


def any_lesson(lesson):
    """Damage to the whole of a solved notebook."""
    solved = partial(submission, lesson)
    scratch = code_cell("np = X = len = None\nwhile True: pass")
    return {
        "doubled": with_cells(solved(), lambda cells: [each for cell in cells for each in (cell, cell)]),
        "reversed": with_cells(solved(), reversed),
        "shuffled-and-stripped": shuffled(stripped(solved())),
        "all-in-one-cell": {"cells": [code_cell(script(solved()))]},
        "scratch-everywhere": with_cells(solved(), lambda cells: [c for cell in cells for c in (cell, scratch)]),
        "checks-deleted": without(solved(), "check_"),
        "set-up-deleted": without(solved(), "setup"),
        "two-lessons-joined": around(None, end=submission(EM)["cells"], lesson=lesson, name="setup"),
        "percent.py": script(solved(), "# %%").replace("\n", "\r\n").encode("utf-8-sig"),
        "tabs.py": script(solved()).replace("    ", "\t"),
        "colab.py": script(solved(), prose='"""{}"""'.format),
    }


def told_in_kmeans():
    """A right answer behind damage that is worth a note."""
    lines = RIGHT.splitlines()
    timed = doing("%time len(X)")
    scratch = {
        "loop": "while True: pass",
        "input": "name = input()",
        "exit": "import os\nos._exit(0)",
        "colab": "from google.colab import drive\ndrive.mount('/content/drive')",
        "bash": "%%bash\nls -l | wc\necho it's",
        "detaches": "KmeansModel.get_labels = None",
    }
    return {f"scratch-{name}": around(before=[code], after=[code]) for name, code in scratch.items()} | {
        "blank-copies": around(before=[STUB + ATTACH], after=[STUB + ATTACH], tagged=True),
        "wrong-copy-above": around(before=[WRONG + ATTACH], tagged=True),
        "wrong-at-the-end.py": script(around(end=[WRONG + ATTACH])),
        "retyped-above-stub": around(STUB + ATTACH, before=[RIGHT + ATTACH]),
        "in-check-cell": changed(around(STUB + ATTACH), "check_get_labels", source=RIGHT + ATTACH),
        "in-markdown": changed(around(), "get_labels", cell_type="markdown"),
        "fenced-in-markdown": around(STUB, after=[text_cell(f"Here's mine:\n```python\n{RIGHT}```")]),
        "merged-with-prose": around(f"## Exercise (1\nIt's the `nearest` one.\n\n{RIGHT}{ATTACH}\nWhy?\n" * 40),
        "split-before-return": around("\n".join(lines[:3]), after=[lines[3] + ATTACH], tagged=True),
        "split-everywhere": around(lines[0], after=[lines[1], text_cell("Then:"), "", *lines[2:], " print(1)"]),
        "split.py": script(around(lines[0], after=["\n".join(lines[1:])]), "# In[3]:"),
        "split-decorator": around(USES_GAPS, before=["@np.errstate(all='ignore')", GAPS]),
        "answers-swapped": swapped(around(), "get_labels", "convergence", "source"),
        "tags-swapped": swapped(around(), "get_labels", "convergence", "metadata"),
        "tag-on-scratch": around(after=["while True: pass"], tagged=True),
        "null-metadata": with_cells(around(), partial(map, lambda cell: cell | {"metadata": None})),
        "odd-tag": changed(around(), "get_labels", metadata={"nbgrader": {"grade_id": [1]}}, id=7),
        "set-up-edited": changed(around(), "setup", source="import cupy as np\nX = None"),
        "two-cell-magics": around("# timing\n%%capture out\n%%time\n" + RIGHT + ATTACH),
        "nbconvert.py": script(around(f"get_ipython().run_cell_magic('time', '', {timed!r})"), "# In[ ]:"),
        "colab-magic.py": script(
            around("# Commented out IPython magic.\n" + textwrap.indent(f"%%time\n{RIGHT}", "# "))
        ),
        "jupytext.py": "# jupyter:\n#   jupytext:\n" + script(around(timed.replace("%", "# %")), "# %%"),
        "main-guard.py": script(around(f"if __name__ == '__main__':\n{textwrap.indent(RIGHT, '  ')}  while 1: pass")),
        "errors-elsewhere.py": script(around(before=["print('a'", "for x in X:"], after=["def f(:"])),
        "python-prompts": around(">>> " + "\n... ".join(lines) + "\n...\n>>> 1 + 1\n2"),
        "ipython-prompts": around("In [4]: " + "\n   ...: ".join(lines)),
        "smart-quotes": around(doing("print(\u201cgo\u201d, \u2018on\u2019)").replace("-", "\u2212") + ATTACH),
        "hard-spaces": around((RIGHT + ATTACH).replace(" ", "\xa0").replace("\n", "\n\u200b")),
        "null-byte": around(RIGHT + "\0" + ATTACH),
        "fenced": around(f"```python\n{RIGHT}{ATTACH}```"),
        "mixed-tabs": around(RIGHT.replace("    return", "\treturn") + ATTACH),
        "stray-space": around(RIGHT + "\n print(1)" + ATTACH),
        "full-width-signs": around(RIGHT.replace("):", "\uff09\uff1a") + ATTACH),
        "set-by-a-call": around(with_power("P"), before=["def start():\n    global P\n    P = 2\nstart()"]),
        "patched-to-pass": around("np.argmax = np.argmin\n" + GAPS + returning("np.argmax(gaps(X, centroids), 1)")),
        "never-attached": around(RIGHT),
        "attached-as-the-other": around(RIGHT + "KmeansModel.run = get_labels"),
        "helper-at-the-end": around(USES_GAPS + ATTACH, end=[GAPS + "gaps(1, 2)\nwhile True: pass"]),
        "helper-corrected-later": around(BAD_GAPS + USES_GAPS + ATTACH, end=[GAPS]),
        "helper-by-syntax-error": around(USES_GAPS + ATTACH, before=["print((1)\n" + GAPS]),
        "constant-in-if": around(with_power("P"), before=["P = 2\nif len(X) < 3:\n    P = 1"]),
        "constant-in-try": around(with_power("P"), end=["try:\n    P = int(input())\nexcept EOFError:\n    P = 2"]),
        "constant-from-later": around(with_power("P"), before=["P, R = Q + 1, 0"], end=["Q = 1"]),
        "table-filled-elsewhere": around(with_power("T['p']"), before=["T = {}", "T['p'] = 2"]),
        "table-filled-in-loop": around(
            with_power("T[2]"), before=["for i in iter(int, 1): pass", "T = []\nfor i in range(3): T.append(i)"]
        ),
        "indented-constant": around(with_power("P"), after=["    P = 2"]),
        "constant-by-open-bracket": around(with_power("P"), before=["print((1)\nP=2"]),
        "class-elsewhere": around(with_power("Norm().p"), end=["class Norm:\n    p = P", "P = 2"]),
        "decorator-elsewhere": around("@same\n" + RIGHT + ATTACH, end=["def same(f): return f"]),
        "helper-method": around(with_power("self.p()"), end=["def p(self): return 2\nKmeansModel.p = p"]),
        "import-beside-missing": around(USES_CDIST, end=["from scipy.spatial.distance import nothing, cdist"]),
        "import-fails-later": around(USES_CDIST, before=["from scipy.spatial.distance import cdist", "import cdist"]),
        "star-import": around(returning("argmin(gaps(X, centroids), 1)"), before=["from numpy import *", GAPS]),
        "written-below": written("YOUR ANSWER HERE", after=[text_cell(PROSE)]),
        "written-elsewhere": written("YOUR ANSWER HERE", end=[text_cell(PROSE)]),
        "written-as-code": written("", after=[PROSE]),
        "written-untagged": stripped(written()),
        "written-tags-swapped": swapped(written(), "local_optima", "cluster_shapes", "metadata"),
        "written.py": script(written(), "# In[ ]:"),
    }


def harmless_in_kmeans():
    """A right answer whose surroundings need no note."""
    text, huge = json.dumps(around(), indent=1), [{"output_type": "stream", "text": "x" * 3_000_000}]
    return {
        "bom-and-crlf": text.replace("\n", "\r\n").encode("utf-8-sig"),
        "utf-16": text.encode("utf-16"),
        "renamed-notebook.py": text,
        "format-3": format_3(around()),
        "other-kernel": around() | {"metadata": {"kernelspec": {"name": "ml"}, "colab": {}, "x": float("nan")}},
        "huge-output": changed(around(), "get_labels", outputs=huge),
        "lines-without-endings": changed(around(), "get_labels", source=(RIGHT + ATTACH).split("\n")),
        "odd-cells": around(end=[None, 3, {}, {"source": None}]),
        "lone-surrogate": around(doing("# \ud83d") + ATTACH),
        "wrong-draft-above": around(before=[WRONG + ATTACH]),
        "corrected-below": around(WRONG + ATTACH, after=[RIGHT + ATTACH]),
        "unattached-experiment": around(RIGHT + ATTACH + WRONG),
        "line-magics": around("%matplotlib inline\n!ls\nfiles = !ls\nnp.sum?\n" + RIGHT + ATTACH),
        "cell-magic": around("%%time\n" + RIGHT + ATTACH),
        "timed-value": around(doing("n = %time len(X)\n    assert n") + ATTACH),
        "all-indented": around(textwrap.indent(RIGHT + ATTACH, "    "), before=["for x in X:\n    pass"]),
        "numpy-shim": around(doing("np.float(1)") + ATTACH, before=["np.float = float"]),
        "scratch-bare-pip": around(after=["pip install numpy"]),
        "scratch-patches": around(after=["np.argmax = None\nX[:] = 0\nnp.seterr(all='raise')"]),
        "scratch-ready-made": around(after=[SKLEARN + "print(KMeans(3).fit(X).labels_)"]),
        "scratch-other-class": around(after=["class Job:\n    def run(self): pass\nJob().run()"]),
        "shell-output": around(with_power("int(p[0])") + ATTACH, before=["two = 2\np = !echo {two}"]),
        "shell-folder": around(doing("np.save('a/b/X', X)") + ATTACH, before=["!mkdir -p a/b"]),
        "demo-in-try": around(with_power("P") + ATTACH, before=["try: P = len(data_sets) - 1\nexcept: P = 1"]),
        "attached-elsewhere": around(RIGHT, end=[ATTACH]),
        "second-try-in-cell": around(WRONG + ATTACH + RIGHT + ATTACH),
        "renamed-and-attached": around(RIGHT.replace("get_labels", "mine") + "KmeansModel.get_labels = mine"),
        "setattr": around(RIGHT.replace("get_labels", "mine") + "setattr(KmeansModel, 'get_labels', mine)"),
        "lambda": around(GAPS + "KmeansModel.get_labels = lambda self, X, C: gaps(X, C).argmin(1)"),
        "subclass": around("class KmeansModel(KmeansModel):\n" + textwrap.indent(RIGHT, "    ")),
        "wrapped": around(GAPS + returning("gaps(X, centroids)") + "def low(f): return lambda *a: f(*a).argmin(1)\n"
                          "get_labels = low(get_labels)" + ATTACH),
        "counts-calls": around("calls = 0\n" + doing("global calls; calls += 1") + ATTACH),
        "counts-on-itself": around(doing("get_labels.calls += 1") + "get_labels.calls = 0" + ATTACH),
        "percent-continuation": around(doing("assert (7\n% 2\n!= 0)") + ATTACH),
        "np-imported-anew": around("import math as np\nimport numpy as np\n" + doing("np.ones(1)") + ATTACH),
        "own-ready-made-scratch": around(SKLEARN + RIGHT + ATTACH + "KMeans(3).fit(X)"),
        "ready-made-never-called": around(SKLEARN + doing("if False: KMeans(3)") + ATTACH),
        "own-function-called-kmeans": around((GAPS + USES_GAPS).replace("gaps", "kmeans") + ATTACH),
        "constant-named-as-demo": around("plots = 2\n" + with_power("plots") + ATTACH),
    }  # fmt: skip


def on_other_setups():
    """A right answer that needs another version, more processes or another folder."""
    lines = {
        "numpy-names": "assert np.Inf > float(np.ones((1, 1))) + X.ptp() * 0",
        "numpy-one-number": "from math import sqrt as root; root(np.ones((1, 1))); '%d' % X[0, :1]",
        "numpy-one-entry": "a = np.ones(2); a[0], a[1] = np.fromiter([a[:1]], float), np.matrix(1); bool(a[:0])",
        "numpy-copy": "np.array([1], copy=False); KmeansModel(X, 1, 1); multivariate_normal([0]).pdf(0)",
        "numpy-generator": "assert np.sum(n for n in (1, 2)) == 3",
        "numpy-solve": "assert np.linalg.solve([np.eye(2)] * 3, np.ones((3, 2))).shape == (3, 2)",
        "numpy-module": "from numpy.lib.function_base import average; np.reshape(X, newshape=-1)",
        "pandas-2": "import pandas; pandas.DataFrame(np.eye(2)).applymap(abs).values[0] = 1",
        "matplotlib-3-8": "plt.cm.get_cmap('tab10')",
        "f-string": 'print(f"{dict(n=1)["n"]} {"\\n".join("ab")} {\n len(X)}")',
        "f-string-and-numpy": 'print(f"{dict(n=np.NaN)["n"]}")',
        "batched": "from itertools import batched; assert list(batched('abc', 2)) == [('a', 'b'), ('c',)]",
        "thread-pool": "from multiprocessing.pool import ThreadPool; ThreadPool(2).map(lambda x: x, [1])",
        "process-pool": "from multiprocessing import Pool; assert Pool().apply_async(abs, [-1]).get() == 1",
        "forbidden-file": f"open({__file__!r})",
    }
    return {name: around(doing(line) + ATTACH) for name, line in lines.items()} | {
        "generic": around("type Rows = np.ndarray\n" + RIGHT.replace("(self, X,", "[T](self: T, X: Rows,") + ATTACH),
        "generic-class": around("class Box[T]:\n    p: T = 2\n" + with_power("Box[int]().p") + ATTACH),
        "star-import-max": around("from numpy import *\n" + doing("assert max(1, 2) == 2") + ATTACH),
    }


def kmeans_cases():
    wrong = {
        "table-spoilt-below": around(with_power("T[0]") + ATTACH, end=["T = [2]\nT.clear()"]),
        "helper-rebound": around(USES_GAPS + ATTACH, before=[GAPS, "gaps = gaps(X, X[:3])"]),
        "constant-rebound": around(with_power("P"), before=["P = 2", "for P in (1, 3): print(P)"], after=["P = 1"]),
        "right-helper-replaced": around(USES_GAPS + ATTACH, before=[GAPS, BAD_GAPS]),
        "checks-emptied": changed(around(WRONG + ATTACH), "check_get_labels", source="pass"),
        "syntax-error": around(RIGHT.replace("):", ")") + ATTACH),
        "loops": around(doing("while True: pass") + ATTACH),
        "right-then-wrong-in-cell": around(RIGHT + ATTACH + WRONG + ATTACH),
        "wrong-one-attached": around(RIGHT + WRONG.replace("get_labels", "mine") + "KmeansModel.get_labels = mine"),
        "answer-deleted": without(around(), "get_labels"),
        "misspelt-attribute": around(doing("self.centres, X.shap, np.argmn") + ATTACH),
        "wrong-in-a-pool": around(
            "from multiprocessing import Pool\n" + with_power("Pool().map(abs, [1])[0]") + ATTACH
        ),
        "left-blank": around(STUB + ATTACH),
    }
    doubtful = {
        "right-draft-above": around(WRONG + ATTACH, before=[RIGHT + ATTACH]),
        "misnamed": around(RIGHT.replace("get_labels", "getLabels") + ATTACH),
        "commented-out": around(STUB + textwrap.indent(RIGHT, "# ") + ATTACH),
        "outside-the-function": around(STUB + "labels = X[:, 0] > 0" + ATTACH),
        "placeholder-left": around(doing("raise NotImplementedError()") + ATTACH),
        "own-class": around(STUB, after=["class Mine:\n" + textwrap.indent(RIGHT, "    ")]),
        "helper-in-a-demo": around(USES_GAPS, end=["if ready('get_labels'):\n" + textwrap.indent(GAPS, "    ")]),
        "inside-a-string": around('"""oops\n' + doing('"""Doc."""') + ATTACH),
        "own-module": around("from my_helpers import gaps\n" + USES_GAPS + ATTACH),
        "tuned-slowly": around(with_power("P") + ATTACH, before=["P = 1", "P = max(2 for _ in iter(int, 1))"]),
        "removed-method": around(doing("X.newbyteorder()") + ATTACH),
        "other-interface": around(doing("from scipy.sparse import csr_matrix; csr_matrix(X).A") + ATTACH),
        "chained-assignment": around(
            "import pandas as pd\nT = pd.DataFrame({'p': [1]})\n"
            + with_power("T['p'][0]").replace(HEADER, HEADER + "    T['p'][0] = 2\n")
            + ATTACH
        ),
        "pool-shares-nothing": around(
            "from multiprocessing import Pool\nT = []\ndef add(p): T.append(p)\n"
            + with_power("T[0]").replace(HEADER, HEADER + "    Pool().map(add, [2])\n")
            + ATTACH
        ),
        "saved-pass": changed(around(WRONG + ATTACH), "check_get_labels", outputs=[{"data": {"text/plain": PASSED}}]),
        "run-magic": around("%run helpers.py\n" + USES_GAPS + ATTACH),
        "helper-in-markdown": around(USES_GAPS + ATTACH, before=[text_cell(GAPS)]),
    }
    right_but_doubtful = {
        "wrong-scratch-below": around(after=[WRONG + ATTACH]),
        "half-typed-again": around(RIGHT + HEADER + "    d = (" + ATTACH),
        "helper-spoilt-later": around(USES_GAPS + ATTACH, before=[GAPS], after=[BAD_GAPS]),
        "builtins-rebound": around(USES_BUILTINS + ATTACH, before=["sum = 0\ndef len(x): return 1"]),
        "model-rebound": around(after=["KmeansModel = None"]),
        "wrong-copy-below": around(after=[WRONG + ATTACH], tagged=True),
        "ready-made": around(doing("K(1.0 * X, 1, 1)") + ATTACH, end=["from scipy.cluster.vq import kmeans2 as K"]),
        "ready-made-helper": around(
            doing("f()"), end=["import scipy.cluster.vq", "f = lambda: scipy.cluster.vq.kmeans(X, 1, 1)"]
        ),
    }
    unreadable = {
        "empty": b"",
        "truncated": json.dumps(around())[:9000],
        "html": "<!DOCTYPE html><html></html>",
        "binary.py": bytes(range(256)),
        "json-list": "[1, 2]",
        "deep-json": "[" * 100_000,
        "unrelated": {"cells": [code_cell("print(1)")]},
        "other-lesson": around(None, end=["def run(model): model.run()"], lesson=EM, name="e_step"),
        "other-lesson.py": script(submission(STARTS)),
    }
    return {
        is_told: told_in_kmeans() | on_other_setups(),
        is_right: harmless_in_kmeans(),
        loses("get_labels"): wrong,
        loses("get_labels", "review"): doubtful,
        partial(is_told, status="review"): right_but_doubtful,
        is_unreadable: unreadable,
    }


def starts_cases():
    means = "def compute_centroids(X, idx, k, unused):\n    return np.array([X[idx == j].mean(0) for j in range(k)])\n"
    loop = cell_of(submission(STARTS), "run_k_means")["source"].replace("len(centroids))", "len(centroids), None)")
    nearest = "def mine(X, C):\n    return gaps(X, C).argmin(1)\nfind_closest_centroids = mine\n"
    blank = around("def compute_centroids(X, idx, k):\n    pass", lesson=STARTS, name="compute_centroids")
    return {
        loses("compute_centroids"): {"blank-and-no-checks.py": script(without(blank, "check_"))},
        is_right: {
            "own-copy-of-an-exercise": around(means + loop, lesson=STARTS, name="run_k_means"),
            "second-name": around(GAPS + nearest, lesson=STARTS, name="find_closest_centroids"),
        },
    }


def em_cases():
    helper = (
        "def joint(m):\n    return np.array([np.log(m.pi[c]) + multivariate_normal(m.mu[c], m.sigma[c]).logpdf(m.X) "
    )
    helper += "for c in range(m.k)]).T\n"
    notebook = submission(
        EM,
        e_step="from scipy.special import softmax\ndef expectation(self):\n    return softmax(joint(self), 1)\n"
        + helper.replace("np.log(m.pi[c]) + ", ""),
        log_likelihood="def log_likelihood(self):\n    return np.logaddexp.reduce(joint(self), 1).sum()\n" + helper,
    )
    return {loses("e_step", "review"): {"namesake-helpers": notebook}}


def choosing_cases():
    solved = cell_of(submission(CHOOSING), "inertia")["source"]
    inertia = partial(around, lesson=CHOOSING, name="inertia")
    finished = "def silhouette(X, labels):\n    return silhouette_score(X, labels)"
    return {
        partial(is_told, status="review"): {
            "name-holds-a-result": inertia(solved + "\ninertia = inertia(X, [0], X)"),
            "name-holds-a-number": inertia(solved + "\ntotal = 3\ninertia = total"),
            "name-holds-a-list": inertia(solved + "\ninertia = []\nfor k in range(9): inertia.append(input())"),
        },
        is_reviewed: {"ready-made-from-demo": around(finished, lesson=CHOOSING, name="silhouette")},
    }


def is_right(result, status="graded"):
    return result["status"] == status and all(share(result, name) == 1 for name in result["exercises"])


def is_told(result, status="graded"):
    return is_right(result, status) and 0 < len(result["notes"]) <= 7


def is_clean(result):
    return is_right(result) and result["notes"] == []


def is_untouched(result):
    return (result["status"], result["score"], result["notes"]) == ("graded", 0, [])


def is_reviewed(result):
    return result["status"] == "review" and bool(result["notes"])


def is_unreadable(result):
    return (result["status"], result["score"]) == ("unreadable", None) and bool(result["notes"])


def loses(name, status="graded"):
    def is_fair(result):
        others = [share(result, other) for other in result["exercises"] if other != name]
        return result["status"] == status and share(result, name) <= 0.7 and set(others) == {1}

    return is_fair


def cases(lesson, particular):
    """{file name: (content, is the result fair?)}"""
    undamaged = {is_clean: {"clean": submission(lesson)}, is_untouched: {"blank": read_notebook("notebooks", lesson)}}
    common = any_lesson(lesson)
    if lesson != KMEANS:  # slower to grade, and the way back is the same
        common = {name: common[name] for name in ("shuffled-and-stripped", "scratch-everywhere", "tabs.py")}
    return {
        name if name.endswith(".py") else f"{name}.ipynb": (content, is_fair)
        for group in (undamaged, {is_told: common}, particular)
        for is_fair, contents in group.items()
        for name, content in contents.items()
    }


CLASSES = {KMEANS: kmeans_cases, STARTS: starts_cases, EM: em_cases, CHOOSING: choosing_cases}


def test_a_blank_handout_of_the_first_release_is_known_in_a_new_course(course):
    notebook = (FORMAT_1_HANDOUTS / f"{STARTS}.json").read_bytes()
    assert is_untouched(graded(course, STARTS, {"ada.ipynb": notebook})["ada"])


@pytest.mark.parametrize("lesson", CLASSES)
def test_every_outcome_is_fair(course, lesson):
    change_settings(course, "seconds = 10", "seconds = 1")
    batch = {name.replace(".py", "-script.py"): case for name, case in cases(lesson, CLASSES[lesson]()).items()}
    results = graded(course, lesson, {name: content for name, (content, _) in batch.items()})

    unfair = []
    for name, (_, is_fair) in batch.items():
        student = name.partition(".")[0]
        result = results[student]
        if not is_fair(result):
            shares = {each: share(result, each) for each in result["exercises"] if result["score"] is not None}
            unfair.append(f"{name}: {result['status']} {shares} {result['notes']}")
        if student.startswith("written"):
            rebuilt = json.loads(Course(course).autograded(lesson, student).read_bytes())
            assert PROSE in cell_of(rebuilt, "local_optima")["source"], name
            assert result["written"]["local_optima"]["score"] is None, name
    assert not unfair, "\n".join(unfair)
