"""Notebooks for 01_kmeans made from ordinary Python habits and damage, chosen at random. Every answer is general."""

import textwrap

from autograder.authoring.cells import DEMONSTRATION
from tests.support import cell_of, code_cell, read_notebook

LESSON = "01_kmeans"
NAMES = ("get_labels", "convergence")
KEPT_DEMONSTRATIONS = ("demo-tools", "first-labels")

# Ways to give P the value {p}. With 2 the distance is right, and with 1 it is not.
SETTINGS = [
    ("P = {p}", "P"),
    ("P = 3\nP -= 3 - {p}", "P"),
    ("CFG = dict()\ndef option(k, v): CFG[k] = v\noption('p', {p})", "CFG['p']"),
    ("P = None\ndef start():\n    global P\n    P = {p}\nstart()", "P"),
    ("import os\nos.environ['P'] = '{p}'", "int(os.environ['P'])"),
    ("for P in range({p} + 1): pass", "P"),
    ("globals()['P'] = {p}", "P"),
    ("exec('P = {p}')", "P"),
    ("%%time\nP = {p}", "P"),
    ("%%capture\nP = {p}\nprint(P)", "P"),
    ("%%writefile mine.py\nP = {p}", "__import__('mine').P"),
    ("%matplotlib inline\n!echo hello\nP = {p}", "P"),
    ("fig, ax = plt.subplots()\nline, = ax.plot([{p}])\nP = line.get_ydata()[0]", "P"),
    ("import dataclasses, typing\n@dataclasses.dataclass\nclass C:\n    p: typing.ClassVar[int] = {p}", "C.p"),
    ("try:\n    import no_such_package\nexcept ImportError:\n    P = {p}", "P"),
    ("if not ready('get_labels'):\n    P = {p}", "P"),
    ("P = {p}\nraise ValueError\nP = 3 - P", "P"),
    ("words = !echo {p}\nP = int(words[0])", "P"),
    ("!mkdir out\nnp.save('out/p', {p})", "np.load('out/p.npy')"),
    ("from multiprocessing.pool import ThreadPool\nwith ThreadPool(2) as pool:\n    P, = pool.map(abs, [-{p}])", "P"),
    ("from concurrent.futures import ProcessPoolExecutor\nP = ProcessPoolExecutor(1).submit(abs, -{p}).result()", "P"),
    ("P = len(data_sets) - 3 + {p}", "P"),
]
ATTACHINGS = [
    "def get_labels(self, X, centroids):\n    return {labels}\nKmeansModel.get_labels = get_labels",
    "KmeansModel.get_labels = lambda self, X, centroids: {labels}",
    "def nearest(X, centroids):\n    return {labels}\nKmeansModel.get_labels = staticmethod(nearest)",
    "def add(f): setattr(KmeansModel, f.__name__, f)\n@add\ndef get_labels(self, X, centroids):\n    return {labels}",
    "class KmeansModel(KmeansModel):\n    def get_labels(self, X, centroids):\n        return {labels}",
    "import functools\ndef nearest(self, X, centroids, unused):\n    return {labels}\n"
    "setattr(KmeansModel, 'get_labels', functools.partialmethod(nearest, unused=0))",
    "def get_labels(self, X, centroids):\n    return {labels}",
]
CALLS = [
    "self.get_labels(",
    "model.get_labels(",
    "type(self)(self.X, 1, 1).get_labels(",
    "getattr(self, 'get_labels')(",
]
LOOP = """def run(self):
    for _ in range(self.max_iters):
        labels = np.ravel({call}self.X, self.centroids))
        groups = [self.X[labels == j] for j in range(self.k)]
        new = np.array([group.mean(0) if len(group) else old for group, old in zip(groups, self.centroids)])
        if {stop}:
            break
        self.centroids = new
KmeansModel.run = run"""
STOPS = ["np.array_equal(new, self.centroids)"] * 4 + ["np.array_equal(new[0], self.centroids[0])"]
SCRATCH = [
    "P = 1",
    "P = 2",
    "print(1 / 0)",
    "print((",
    "X = X[:10]",
    "from numpy import *",
    "np.random.seed(0)\nplt.scatter(*X.T)\nplt.show()",
    "%%script false --no-raise-error\nP = 3 - P",
    "def get_labels(self, X, centroids):\n    return X[:, 0] > 0",
    "KmeansModel.get_labels = lambda self, X, C: np.zeros(len(X))",
    "%timeit -n 1 -r 1 np.ones(2)",
    "model = KmeansModel(X, 3, 5)",
]


def as_it_is(cells, random):
    return cells


def stripped(cells, random):
    return [cell | {"metadata": {}, "id": f"cell{number}"} for number, cell in enumerate(cells)]


def one_copied(cells, random):
    at = random.randrange(len(cells))
    return [*cells[:at], cells[at] | {"id": "copy"}, *cells[at:]]


def two_swapped(cells, random):
    at = random.randrange(2, len(cells))
    return [*cells[: at - 1], cells[at], cells[at - 1], *cells[at + 1 :]]


def one_indented(cells, random):
    cell = random.choice(cells[1:])
    cell["source"] = textwrap.indent(cell["source"], "  ")
    return cells


DAMAGE = [as_it_is, as_it_is, stripped, one_copied, two_swapped, one_indented]


def drawn_notebook(random):
    """It keeps only those demonstrations that a habit uses, since the rest take seconds."""
    notebook = read_notebook("notebooks", LESSON)
    setting, power = random.choice(SETTINGS)
    labels = f"(abs(X[:, None] - centroids) ** {power}).sum(2).argmin(1)"
    cell_of(notebook, "get_labels")["source"] = random.choice(ATTACHINGS).format(labels=labels)
    cell_of(notebook, "convergence")["source"] = LOOP.format(call=random.choice(CALLS), stop=random.choice(STOPS))
    cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    cells = [c for c in cells if DEMONSTRATION not in c["metadata"].get("tags", ()) or c["id"] in KEPT_DEMONSTRATIONS]
    cells.insert(cells.index(cell_of(notebook, "get_labels")), code_cell(setting.format(p=random.choice([2, 2, 2, 1]))))
    for _ in range(random.randrange(3)):
        cells.insert(random.randint(1, len(cells)), code_cell(random.choice(SCRATCH)))
    return notebook | {"cells": random.choice(DAMAGE)(cells, random)}
