"""init_centroids: k rows of X, chosen uniformly."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.exercises import Call, Cause, Exercise, Expected, Mistake, Rule
from autograder.exercises.inputs import about
from autograder.exercises.shared.row_draws import Start, draws, expect_rows, on_fixed_data
from clustering_helpers import reference
from clustering_helpers.checking.calls import ORDINARY, Outputs


def expect_uniform(call: Call, right: Outputs) -> list[Expected]:
    return expect_rows(call, lambda X, chosen: ~np.isin(range(len(X)), chosen), distinct=call.group not in ORDINARY)


def rows(choose: Callable[[Generator, int, int], Any]) -> Start:
    """`choose` gives k row numbers out of N."""
    return lambda X, k, rng=None: X[choose(np.random.default_rng(rng), len(X), k)]


MISTAKES = [
    Mistake(
        "Never picks the last row",
        "The range of row numbers ends one short. NumPy's upper bounds are already exclusive.",
        rows(lambda rng, N, k: rng.permutation(N - 1)[:k]),
    ),
    Mistake(
        "Never picks the first row",
        "The range of row numbers starts at 1, but rows are numbered from 0.",
        rows(lambda rng, N, k: rng.permutation(N - 1)[:k] + 1),
    ),
    Mistake(
        "Picks k neighbouring rows",
        "Only the position of the block is random. In sorted data, neighbouring rows all come from one cluster.",
        rows(lambda rng, N, k: rng.integers(N - k + 1) + np.arange(k)),
        rows(lambda rng, N, k: rng.integers(max(N - k, 1)) + np.arange(k)),
        rows(lambda rng, N, k: (rng.integers(N) + np.arange(k)) % N),
    ),
    Mistake(
        "Picks one row from each stretch of the data",
        "Two rows from the same stretch can never start together. Every set of k rows should be equally likely.",
        rows(lambda rng, N, k: [rng.choice(part) for part in np.array_split(np.arange(N), k)]),
        rows(lambda rng, N, k: np.arange(k) * (N // k) + rng.integers(N // k, size=k)),
        rows(lambda rng, N, k: np.arange(k) * (N // k) + rng.integers(N // k)),
    ),
    Mistake(
        "Makes up points inside the data's range",
        "The starting centroids must be whole rows of X. A made-up point may lie far from all of them, "
        "and start an empty cluster.",
        lambda X, k, rng=None: np.random.default_rng(rng).uniform(X.min(axis=0), X.max(axis=0), (k, X.shape[1])),
    ),
]


EXERCISE = Exercise(
    name="init_centroids",
    lesson="02_initialization",
    order=4,
    points=3,
    answer=reference.init_centroids,
    returns=("centroids",),
    section="Choosing a start",
    fixed=on_fixed_data,
    fresh=lambda random: [
        replace(draws(random, 3, 2, 2, 900), first_draws=160),
        draws(random, 4, 2, 3, 240, with_rng=False),
        draws(random, 7, 3, 2, 120),
        draws(random, about(random, 60), 5, 4, 30),
    ],
    expect=expect_uniform,
    rules=[
        Rule(
            "no row twice",
            lambda random: [draws(random, 5, 4, 2, 60), draws(random, 6, 6, 2, 30, with_rng=False)],
            Cause(
                "Can pick the same row twice",
                "The rows are drawn with replacement. Two equal centroids tie on every point, so one cluster starts "
                "empty.",
            ),
        )
    ],
    shapes={"X": "N d", "k": "k", "centroids": "k d"},
    hints=(
        "Choose k row numbers first, then index X with them. Leave X itself in its order.",
        "np.random.default_rng accepts both a generator and None, so one line covers both ways of calling.",
        "Look for a way to draw without replacement, or take the start of a random ordering of all row numbers.",
    ),
    mistakes=MISTAKES,
)
