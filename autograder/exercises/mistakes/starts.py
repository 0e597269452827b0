"""Wrong ways to choose starting centroids."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.spatial.distance import cdist

from autograder.exercises.declaration import Mistake

Start = Callable[..., np.ndarray]


def rows(choose: Callable[[Generator, int, int], Any]) -> Start:
    """`choose` gives k row numbers out of N."""
    return lambda X, k, rng=None: X[choose(np.random.default_rng(rng), len(X), k)]


def weighted(weights: Callable[[np.ndarray], np.ndarray], first: int | None = None, metric: str = "euclidean") -> Start:
    """`weights` gets the (N, chosen) distances."""

    def start(X: np.ndarray, k: int, rng: Generator | None = None) -> np.ndarray:
        rng, distances = np.random.default_rng(rng), cdist(X, X, metric)
        chosen = [int(rng.integers(len(X))) if first is None else first]
        while len(chosen) < k:
            totals = weights(distances[:, chosen]).cumsum()
            chosen.append(totals.searchsorted(rng.random() * totals[-1], side="right"))
        return X[chosen]

    return start


def with_origin(X: np.ndarray, k: int, rng: Generator | None = None) -> np.ndarray:
    from_origin = np.linalg.norm(X, axis=1)
    return weighted(lambda D: np.minimum(D.min(axis=1), from_origin) ** 2)(X, k, rng)


def greedy(X: np.ndarray, k: int, rng: Generator | None = None) -> np.ndarray:
    rng, squared = np.random.default_rng(rng), cdist(X, X, "sqeuclidean")
    chosen = [rng.integers(len(X))]
    while len(chosen) < k:
        nearest = squared[:, chosen].min(axis=1)
        candidates = rng.choice(len(X), 2 + int(np.log(k)), p=nearest / nearest.sum())
        chosen.append(candidates[np.minimum(nearest, squared[candidates]).sum(axis=1).argmin()])
    return X[chosen]


def unchosen(D: np.ndarray) -> np.ndarray:
    return D.min(axis=1) > 0


OF_INIT_CENTROIDS = [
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
]

OF_KMEANS_PLUS_PLUS = [
    Mistake(
        "Weights by distance, not squared distance",
        "Far points are favoured too little. The weight is D², the point's share of the objective.",
        weighted(lambda D: D.min(axis=1)),
    ),
    Mistake(
        "Squares the distance twice",
        "The weights are D⁴, so outliers are favoured too much. Check whether your distance is already squared.",
        weighted(lambda D: D.min(axis=1) ** 4),
    ),
    Mistake(
        "Always takes the farthest point",
        "That picks outliers every time. K-means++ draws at random, and only makes far points likelier.",
        weighted(lambda D: D.min(axis=1) == D.min(axis=1).max()),
    ),
    Mistake(
        "Draws uniformly",
        "The distances have no effect on the draw. They must become the probabilities of the random choice.",
        weighted(unchosen),
        weighted(lambda D: np.ones(len(D))),
    ),
    Mistake(
        "Favours near points",
        "The weights fall with distance, so the centroids bunch together. They should rise with it.",
        weighted(lambda D: unchosen(D) / (D.min(axis=1) ** 2 + 1e-12)),
        weighted(lambda D: unchosen(D) / (D.min(axis=1) + 1e-12)),
    ),
    Mistake(
        "Measures from the first centroid only",
        "The distances are not updated after each pick, so the same far region is chosen again.",
        weighted(lambda D: D[:, 0] ** 2),
        weighted(lambda D: D[:, 0] ** 2 * unchosen(D)),
    ),
    Mistake(
        "Does not measure to the nearest chosen centroid",
        "Your weights use the distance to the latest centroid, or the sum or largest of the distances, so a point "
        "right beside an earlier one can still be likely. D is the smallest distance to any chosen so far.",
        weighted(lambda D: D[:, -1] ** 2),
        weighted(lambda D: D[:, -1] ** 2 * unchosen(D)),
        weighted(lambda D: (D**2).sum(axis=1)),
        weighted(lambda D: (D**2).sum(axis=1) * unchosen(D)),
        weighted(lambda D: D.sum(axis=1) ** 2),
        weighted(lambda D: D.max(axis=1) ** 2),
        weighted(lambda D: D.max(axis=1) ** 2 * unchosen(D)),
    ),
    Mistake(
        "Always starts from the first row",
        "The first centroid is a uniformly random row, too.",
        weighted(lambda D: D.min(axis=1) ** 2, first=0),
    ),
    Mistake(
        "Uses another distance than the Euclidean",
        "D² is the sum of the squared differences of all coordinates.",
        weighted(lambda D: D.min(axis=1) ** 2, metric="cityblock"),
    ),
    Mistake(
        "Counts the origin as a centroid",
        "The rows of the result that are still zero take part in the distances. Use only those chosen so far.",
        with_origin,
    ),
    Mistake(
        "Keeps the best of several candidates",
        "That is the greedy variant, which has other probabilities. The exercise asks for one plain draw each time.",
        greedy,
    ),
]
