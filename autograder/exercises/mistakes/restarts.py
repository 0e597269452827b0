"""Wrong ways to keep the best of several fits."""

from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.exercises.declaration import Mistake
from clustering_helpers import reference
from clustering_helpers.fitting import fit_kmeans

Fit = tuple[np.ndarray, np.ndarray]


def choosing(choose: Callable[[list[float]], Any], score: Callable[..., float] = reference.inertia) -> Any:
    def best(X: np.ndarray, starts: np.ndarray) -> Fit:
        fits = [fit_kmeans(X, start) for start in starts]
        return fits[choose([score(X, *fit) for fit in fits])]

    return best


BY_DISTANCE = choosing(np.argmin, lambda X, labels, C: np.linalg.norm(X - C[labels], axis=1).sum())


def best_start(X: np.ndarray, starts: np.ndarray) -> np.ndarray:
    return min(starts, key=lambda start: reference.inertia(X, reference.find_closest_centroids(X, start), start))


def last_improvement(scores: list[float], against: Any) -> int:
    return int((np.less(scores, against) * np.arange(len(scores))).max())


MISTAKES = [
    Mistake("Keeps the worst fit", "Lower inertia is better. Check the comparison.", choosing(np.argmax)),
    Mistake(
        "Always returns the first fit",
        "No later start can win. Look for a `return` inside the loop, or a loop that fits the same start each time.",
        choosing(lambda scores: 0),
    ),
    Mistake(
        "Always returns the last fit",
        "Every fit replaces the one before. Update the best inertia with the best fit, and return that fit.",
        choosing(lambda scores: -1),
    ),
    Mistake(
        "Skips one start",
        "The loop leaves out the first or the last start, which may be the best.",
        choosing(lambda scores: np.argmin(scores[:-1])),
        choosing(lambda scores: np.argmin(scores[1:]) + 1),
    ),
    Mistake(
        "Does not keep track of the best inertia",
        "Each fit is compared with the first or the previous one, not with the best so far.",
        choosing(lambda scores: last_improvement(scores, scores[0])),
        choosing(lambda scores: last_improvement(scores, np.roll(scores, 1))),
    ),
    Mistake(
        "Stops at the first fit that is no better",
        "Restarts are independent, so a poor one says nothing about the next. Try them all.",
        choosing(lambda scores: np.argmax(np.diff([*scores, np.inf]) >= 0)),
    ),
    Mistake(
        "Compares distances, not squared distances", "Fits are ranked by inertia, which adds squares.", BY_DISTANCE
    ),
    Mistake(
        "Scores the starts, not the fits",
        "The best start need not end best. Measure the inertia with the centroids that `fit_kmeans` returns.",
        lambda X, starts: fit_kmeans(X, best_start(X, starts)),
        lambda X, starts: fit_kmeans(X, min(starts, key=lambda s: reference.inertia(X, fit_kmeans(X, s)[0], s))),
    ),
    Mistake(
        "Returns a start, not the fitted centroids",
        "The result should be the centroids that the best run ended with.",
        lambda X, starts: (X[:, 0], min(starts, key=lambda start: reference.inertia(X, *fit_kmeans(X, start)))),
    ),
    Mistake(
        "Returns the centroids first",
        "The two results are in the wrong order. The caller expects `(labels, centroids)`.",
        lambda X, starts: reference.best_of_restarts(X, starts)[::-1],
    ),
    Mistake(
        "Returns the labels of another fit",
        "The centroids are the best fit's, but the labels are from the first or the last one. Keep the two together.",
        lambda X, starts: (fit_kmeans(X, starts[-1])[0], reference.best_of_restarts(X, starts)[1]),
        lambda X, starts: (fit_kmeans(X, starts[0])[0], reference.best_of_restarts(X, starts)[1]),
    ),
]
