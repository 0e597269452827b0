import random
from itertools import combinations

import pytest

from autograder.reading.document import Cell
from tests.similarity.disguises import ESSAYS, disguised, edited, listed, padded, renamed, reworded, solved
from tests.support import labelled_answers

LESSON = "01_kmeans"
OWN = {
    "get_labels": """def get_labels(self, X, centroids):
    winners = []
    for row in X.tolist():
        gaps = sorted((math.dist(row, centre), at) for at, centre in enumerate(centroids.tolist()))
        winners.extend([gaps[0][1]])
    return winners""",
    "convergence": """def run(self):
    budget, history = self.max_iters, [self.centroids.astype(float)]
    while budget and not (len(history) > 1 and (history[-1] == history[-2]).all()):
        hot = np.eye(self.k)[self.get_labels(self.X, history[-1])]
        sizes = hot.sum(0).reshape(-1, 1)
        history += [np.where(sizes > 0, hot.T.dot(self.X) / sizes.clip(1), history[-1])]
        budget -= 1
    self.centroids = history.pop()""",
}
SHORT = "def get_labels(self, X, C):\n    return np.linalg.norm(X[:, None] - C[None], axis=2).argmin(axis=1)"


def honest(size):
    """The first ten have essays. From about thirty on, answers repeat."""
    pools = {name: [answer["code"] for answer in labelled_answers(name)] for name in OWN}
    works = {f"s{at}": {name: pool[at % len(pool)] for name, pool in pools.items()} for at in range(size)}
    for at, work in zip(range(10), works.values(), strict=False):
        work |= {name: essays[at] for name, essays in ESSAYS.items()}
    return works


def pairs(*names):
    return set(map(frozenset, combinations(names, 2)))


@pytest.mark.parametrize("size", [3, 10, 30, 300])
def test_an_honest_class_has_no_pairs(size):
    assert listed(LESSON, honest(size)) == set()


@pytest.mark.parametrize("size", [0, 1, 8, 100])
@pytest.mark.parametrize("disguise", [str, padded, edited])
def test_copied_code_is_found_in_a_class_of_any_size(size, disguise):
    assert listed(LESSON, honest(size) | {"ada": OWN, "bo": disguised(OWN, disguise)}) == pairs("ada", "bo")


def test_one_copied_essay_is_found():
    works = honest(10)
    works["s1"]["local_optima"] = reworded(works["s3"]["local_optima"])
    assert listed(LESSON, works) == pairs("s1", "s3")


def test_a_ring_does_not_hide_by_making_its_answers_common():
    ring = {name: disguised(OWN, renamed) for name in "abcde"}
    assert listed(LESSON, honest(25) | ring) == pairs(*ring)


@pytest.mark.parametrize("size", [0, 2, 30])
def test_the_solutions_are_found_and_do_not_link_those_who_copied_them(size):
    copiers = {
        "whole": solved(LESSON),
        "code": disguised(solved(LESSON, with_prose=False), padded),
        "essay": OWN | {"cluster_shapes": reworded(solved(LESSON)["cluster_shapes"])},
    }
    assert listed(LESSON, honest(size) | copiers) == {frozenset([name, "solutions"]) for name in copiers}


@pytest.mark.parametrize("size", [3, 10])
def test_short_natural_answers_are_no_evidence(size):
    works = honest(size)
    for key in ("s0", "s1"):
        works[key] |= {
            "get_labels": SHORT,
            "local_optima": "Run it several times from random starts, and keep the best.",
        }
    works["s2"]["get_labels"] = renamed(solved(LESSON)["get_labels"])
    assert listed(LESSON, works) == set()


@pytest.mark.parametrize("size", [10, 60])
def test_a_class_that_converges_on_a_few_idioms_has_no_pairs(size):
    idioms, rng = [{name: work[name] for name in OWN} for work in honest(3).values()], random.Random(0)
    in_step = {f"s{at}": idioms[at % 3] for at in range(size)}
    mixed = {f"s{at}": {name: rng.choice(idioms)[name] for name in OWN} for at in range(size)}
    assert listed(LESSON, in_step) == listed(LESSON, mixed) == set()


def test_one_long_rare_answer_stands_out_among_idioms():
    idioms = list(honest(3).values())
    works = {f"s{at}": {name: idioms[at % 3][name] for name in OWN} for at in range(40)}
    long = OWN["convergence"] + "\n" + OWN["get_labels"].replace("get_labels", "helper")
    works["s0"]["convergence"], works["s1"]["convergence"] = long, padded(long)
    assert listed(LESSON, works) == pairs("s0", "s1")


def test_what_was_handed_out_is_no_evidence():
    essay = ESSAYS["local_optima"][9]
    works = honest(5) | dict.fromkeys(["ada", "bo"], disguised(OWN, renamed) | {"local_optima": essay})
    assert listed(LESSON, works, [*map(Cell, OWN.values()), Cell(essay, is_code=False)]) == set()
