"""Wrong ways to compute inertia, the silhouette and BIC."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from autograder.exercises.declaration import Mistake
from clustering_helpers.reference import compute_centroids, inertia


def of_gaps(total: Callable[[np.ndarray], Any]) -> Callable[..., Any]:
    return lambda X, labels, centroids: total(X - centroids[labels])


def of_clusters(total: Callable[[np.ndarray, np.ndarray], Any]) -> Callable[..., Any]:
    """`total` gets each cluster's inertia and size."""
    return lambda X, labels, C: total(np.bincount(labels, ((X - C[labels]) ** 2).sum(axis=1)), np.bincount(labels))


OF_INERTIA = [
    Mistake(
        "Adds distances, not squared distances",
        "K-means minimises the squares, so that is what its fits are compared by.",
        of_gaps(lambda gaps: np.linalg.norm(gaps, axis=1).sum()),
    ),
    Mistake(
        "Takes a root of the total",
        "Inertia is a plain sum of squares. A norm of a whole array includes a root.",
        of_gaps(np.linalg.norm),
        of_clusters(lambda parts, sizes: np.sqrt(parts).sum()),
    ),
    Mistake(
        "Averages instead of adding",
        "Your value is divided by a number of points or entries. Inertia is the total.",
        of_gaps(lambda gaps: (gaps**2).sum() / len(gaps)),
        of_gaps(lambda gaps: (gaps**2).mean()),
        of_gaps(lambda gaps: (gaps**2).mean(axis=1).sum()),
        of_clusters(lambda parts, sizes: (parts / sizes).sum()),
        of_clusters(lambda parts, sizes: parts.mean()),
    ),
    Mistake(
        "Adds before squaring",
        "Each difference is squared on its own. Adding first lets differences cancel, or multiply with each other.",
        of_gaps(lambda gaps: (gaps.sum(axis=1) ** 2).sum()),
        of_gaps(lambda gaps: gaps.sum() ** 2),
        of_gaps(lambda gaps: np.linalg.norm(gaps, axis=1).sum() ** 2),
        of_gaps(lambda gaps: (np.abs(gaps).sum(axis=1) ** 2).sum()),
    ),
    Mistake(
        "Does not square the differences",
        "Inertia adds the squared differences, not the signed or absolute ones.",
        of_gaps(lambda gaps: np.abs(gaps).sum()),
        of_gaps(np.sum),
    ),
    Mistake(
        "Squares the distance twice",
        "Your code adds fourth powers. Check whether your distance is already squared.",
        of_gaps(lambda gaps: ((gaps**2).sum(axis=1) ** 2).sum()),
    ),
    Mistake(
        "Returns the parts, not their total",
        "There is one value for each point, cluster or coordinate. Inertia is one number.",
        of_gaps(lambda gaps: (gaps**2).sum(axis=1)),
        of_gaps(lambda gaps: (gaps**2).sum(axis=0)),
        of_clusters(lambda parts, sizes: parts),
    ),
    Mistake(
        "Measures to the nearest centroid, not the labelled one",
        "The labels are ignored. Before convergence a point's own centroid need not be its nearest.",
        lambda X, labels, C: cdist(X, C, "sqeuclidean").min(axis=1).sum(),
    ),
    Mistake(
        "Measures every point to every centroid",
        "Each point counts once, with the centroid that its label names.",
        lambda X, labels, C: cdist(X, C, "sqeuclidean").sum(),
    ),
    Mistake(
        "Recomputes the centroids",
        "Your code measures to each cluster's mean. Use the centroids that are passed in.",
        lambda X, labels, C: inertia(X, labels, compute_centroids(X, labels, len(C))),
    ),
    Mistake(
        "Leaves out some clusters",
        "The total is overwritten for each cluster, or the loop over clusters is too short.",
        *(of_clusters(lambda parts, _, s=s: parts[s].sum()) for s in np.s_[-1:, :1, :-1, 1:]),  # type: ignore[misc]
    ),
]


@dataclass(frozen=True)
class Silhouette:
    """The silhouette with replaceable parts; the defaults are right. Parts get one point's distances by cluster."""

    metric: str = "euclidean"
    a: Callable[[np.ndarray], Any] = lambda own: own.sum() / (len(own) - 1)
    b: Callable[[list[np.ndarray], np.ndarray], Any] = lambda others, own: min(map(np.mean, others))
    score: Callable[[Any, Any], Any] = lambda a, b: (b - a) / np.maximum(a, b)
    alone: float = 0
    total: Callable[[np.ndarray, np.ndarray], Any] = lambda scores, labels: scores.mean()

    def __call__(self, X: np.ndarray, labels: np.ndarray) -> Any:
        scores = []
        for distances, label in zip(cdist(X, X, self.metric), labels, strict=True):
            own, others = distances[labels == label], [distances[labels == j] for j in set(labels) - {label}]
            scores.append(self.score(self.a(own), self.b(others, own)) if len(own) > 1 else self.alone)
        return self.total(np.array(scores), labels)


def simplified(X: np.ndarray, labels: np.ndarray) -> float:
    distances, own = cdist(X, compute_centroids(X, labels, labels.max() + 1)), np.eye(labels.max() + 1)[labels] > 0
    return Silhouette().score(distances[own], np.where(own, np.inf, distances).min(axis=1)).mean()


OF_SILHOUETTE = [
    Mistake(
        "Counts the point itself in a",
        "Its distance of 0 to itself makes a too small. Average over the other points of its cluster.",
        Silhouette(a=np.mean),
    ),
    Mistake(
        "Pools all other clusters for b",
        "Far clusters then make every point look well placed. b is the mean distance to the nearest other cluster.",
        Silhouette(b=lambda others, own: np.concatenate(others).mean()),
        Silhouette(b=lambda others, own: np.mean([part.mean() for part in others])),
    ),
    Mistake(
        "Takes the farthest cluster for b",
        "b belongs to the best alternative, the other cluster with the smallest mean distance.",
        Silhouette(b=lambda others, own: max(map(np.mean, others))),
    ),
    Mistake(
        "Takes the nearest single point for b",
        "b is a mean over a whole cluster. Average first, and then take the smallest.",
        Silhouette(b=lambda others, own: min(map(np.min, others))),
    ),
    Mistake(
        "Lets the point's own cluster compete for b",
        "Its own cluster is usually the nearest, which makes b about equal to a. Leave it out.",
        Silhouette(b=lambda others, own: min(map(np.mean, [own, *others]))),
        Silhouette(b=lambda others, own: min(own.sum() / (len(own) - 1), *map(np.mean, others))),
    ),
    Mistake(
        "Subtracts 1 from the other clusters' sizes too",
        "The point belongs only to its own cluster, so b averages over all the points of the other one.",
        Silhouette(b=lambda others, own: min(part.sum() / (len(part) - 1) for part in others)),
    ),
    Mistake(
        "Uses another distance than the Euclidean",
        "The silhouette uses plain distances, neither squared nor added up by coordinate.",
        Silhouette(metric="sqeuclidean"),
        Silhouette(metric="cityblock"),
    ),
    Mistake(
        "Measures to centroids",
        "a and b are means of distances to points, which differ from the distance to their mean.",
        simplified,
    ),
    Mistake(
        "Swaps a and b",
        "The sign is reversed, so well separated clusters score near −1.",
        Silhouette(score=lambda a, b: (a - b) / max(a, b)),
    ),
    Mistake(
        "Does not divide by the larger of a and b",
        "Only that divisor keeps every score between −1 and 1, with both ends in reach.",
        Silhouette(score=lambda a, b: (b - a) / b),
        Silhouette(score=lambda a, b: (b - a) / a),
        Silhouette(score=lambda a, b: (b - a) / min(a, b)),
        Silhouette(score=lambda a, b: (b - a) / (a + b)),
        Silhouette(score=lambda a, b: b - a),
    ),
    Mistake(
        "Loses the negative scores",
        "A point nearer to another cluster than to its own scores below 0, and that must count against the fit.",
        Silhouette(score=lambda a, b: abs(b - a) / max(a, b)),
        Silhouette(score=lambda a, b: max(b - a, 0) / max(a, b)),
    ),
    Mistake(
        "Averages over clusters, not points",
        "A small cluster then counts as much as a large one. Take one mean over all points.",
        Silhouette(total=lambda scores, labels: np.mean([scores[labels == j].mean() for j in set(labels)])),
    ),
    Mistake(
        "Does not take the mean of the scores",
        "The points' scores are right. The result is their mean, one number.",
        Silhouette(total=lambda scores, labels: scores.sum()),
        Silhouette(total=lambda scores, labels: scores),
        Silhouette(total=lambda scores, labels: np.median(scores)),
    ),
    Mistake(
        "Gives a lone point the score 1",
        "With a = 0 it looks perfect, and one cluster for each point would win. By convention it scores 0.",
        Silhouette(alone=1),
    ),
    Mistake(
        "Leaves lone points out of the mean",
        "A point alone in its cluster scores 0, and still counts.",
        Silhouette(alone=np.nan, total=lambda scores, labels: np.nanmean(scores)),
    ),
]


def counting(parameters: Callable[[int, int], float]) -> Callable[..., float]:
    return lambda total, N, k, d: parameters(k, d) * np.log(N) - 2 * total


def combining(formula: Callable[[float, float, int], float]) -> Callable[..., float]:
    """`formula` gets the number of parameters, the log-likelihood and N."""
    return lambda total, N, k, d: formula(k - 1 + k * d + k * triangle(d), total, N)


def triangle(d: int) -> float:
    return d * (d + 1) / 2


OF_BIC = [
    Mistake(
        "Counts k free weights",
        "The weights sum to 1, so the last one follows from the others.",
        counting(lambda k, d: k + k * d + k * triangle(d)),
    ),
    Mistake(
        "Counts every entry of a covariance",
        "A covariance is symmetric, so the entries below the diagonal repeat those above it.",
        counting(lambda k, d: k - 1 + k * d + k * d * d),
        counting(lambda k, d: k + k * d + k * d * d),
    ),
    Mistake(
        "Counts one parameter too few for each component",
        "Count again: the weights, the d numbers of each mean, and each covariance's diagonal with all above it.",
        counting(lambda k, d: k - 1 + 2 * k * d),
        counting(lambda k, d: k * d + k * triangle(d)),
    ),
    Mistake(
        "Leaves out a kind of parameter, or counts it once",
        "Each of the k components has a mean and a full covariance of its own, and all of them count.",
        counting(lambda k, d: k - 1 + k * triangle(d)),
        counting(lambda k, d: k - 1 + k * d),
        counting(lambda k, d: k - 1 + k * d + triangle(d)),
        counting(lambda k, d: k - 1 + d + k * triangle(d)),
        counting(lambda k, d: k * d),
    ),
    Mistake(
        "Takes k for the number of parameters",
        "k is the number of components. The penalty counts every free number in the weights, means and covariances.",
        counting(lambda k, d: k),
    ),
    Mistake(
        "Has a sign reversed",
        "Lower is better: the penalty raises the BIC, and a higher log-likelihood lowers it.",
        combining(lambda p, total, N: p * np.log(N) + 2 * total),
        combining(lambda p, total, N: 2 * total - p * np.log(N)),
        combining(lambda p, total, N: -2 * total - p * np.log(N)),
    ),
    Mistake(
        "Leaves out the factor 2",
        "The log-likelihood counts twice. Otherwise the penalty weighs double, and k comes out too small.",
        combining(lambda p, total, N: p * np.log(N) - total),
    ),
    Mistake(
        "Computes AIC",
        "Your penalty is 2 for each parameter. BIC's grows with the number of points.",
        combining(lambda p, total, N: 2 * p - 2 * total),
    ),
    Mistake(
        "Does not use the natural logarithm of N",
        "Each parameter costs ln N, in the same base as the log-likelihood.",
        combining(lambda p, total, N: p * np.log10(N) - 2 * total),
        combining(lambda p, total, N: p * np.log2(N) - 2 * total),
        combining(lambda p, total, N: p * N - 2 * total),
        combining(lambda p, total, N: p * np.log(2 * N) - 2 * total),
        combining(lambda p, total, N: N * np.log(p) - 2 * total),
    ),
    Mistake(
        "Rescales the log-likelihood by N",
        "The argument is already the total over all points.",
        combining(lambda p, total, N: p * np.log(N) - 2 * total * N),
        combining(lambda p, total, N: p * np.log(N) - 2 * total / N),
    ),
]
