"""Wrong ways to move each centroid to its cluster's mean."""

from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.exercises.declaration import Mistake
from clustering_helpers.reference import compute_centroids as right

Means = Callable[[np.ndarray, np.ndarray, int], np.ndarray]


def each_cluster(centre: Callable[[np.ndarray, np.ndarray], Any]) -> Means:
    """`centre` gets a cluster's points and all points."""

    def means(X: np.ndarray, idx: np.ndarray, k: int) -> np.ndarray:
        centroids = np.zeros((k, X.shape[1]))
        for j in np.unique(idx):
            centroids[j] = centre(X[idx == j], X)
        return centroids

    return means


def running_sums(X: np.ndarray, idx: np.ndarray, k: int, counts_too: bool) -> np.ndarray:
    members = np.eye(k)[idx]
    sizes = members.sum(axis=0)
    return (members.T @ X).cumsum(axis=0) / (sizes.cumsum() if counts_too else sizes)[:, None]


def with_rows_zero(rows: Any) -> Means:
    def means(X: np.ndarray, idx: np.ndarray, k: int) -> np.ndarray:
        centroids = right(X, idx, k)
        centroids[rows] = 0
        return centroids

    return means


ALSO_IN_A_LOOP = [
    Mistake(
        "Averages all coordinates together",
        "A mean without an axis is one number, which then fills the whole row. Average each column on its own.",
        each_cluster(lambda points, X: points.mean()),
        each_cluster(lambda points, X: points.sum() / len(points)),
    ),
    Mistake(
        "Uses the median",
        "The point with the least squared distance to a cluster is its mean. The median belongs to another objective.",
        each_cluster(lambda points, X: np.median(points, axis=0)),
    ),
    Mistake(
        "Uses the middle of the range",
        "Halfway between the extremes depends on two points only. The mean uses all of them.",
        each_cluster(lambda points, X: (points.min(axis=0) + points.max(axis=0)) / 2),
    ),
    Mistake(
        "Moves each centroid onto a data point",
        "Your centroid is the member nearest to the mean. In K-means it is the mean itself.",
        each_cluster(lambda points, X: points[((points - points.mean(axis=0)) ** 2).sum(axis=1).argmin()]),
    ),
    Mistake(
        "Sums without dividing",
        "Each centroid is the sum of its points. A mean divides that by their number.",
        each_cluster(lambda points, X: points.sum(axis=0)),
    ),
    Mistake(
        "Divides by the number of all points",
        "That pulls every centroid towards the origin. Divide a cluster's sum by its own size.",
        each_cluster(lambda points, X: points.sum(axis=0) / len(X)),
    ),
    Mistake(
        "Divides by one more than the cluster's size",
        "A count that starts at 1, or a + 1 against division by zero, pulls every centroid towards the origin.",
        each_cluster(lambda points, X: points.sum(axis=0) / (len(points) + 1)),
    ),
    Mistake(
        "Divides by the number of coordinates in the cluster",
        "`size` counts every entry, which is d for each point. Divide by the number of rows.",
        each_cluster(lambda points, X: points.sum(axis=0) / points.size),
    ),
    Mistake(
        "Cuts the means to whole numbers",
        "The means are rounded, floor-divided or stored in an integer array. Centroids need their fractions.",
        each_cluster(lambda points, X: points.mean(axis=0).astype(int)),
        each_cluster(lambda points, X: np.floor(points.mean(axis=0))),
        each_cluster(lambda points, X: points.mean(axis=0).round()),
    ),
    Mistake(
        "Rounds the means",
        "Rounded centroids are no longer the means of their clusters. Round only what you print.",
        *(each_cluster(lambda points, X, n=n: points.mean(axis=0).round(n)) for n in (1, 2, 3)),  # type: ignore[misc]
    ),
    Mistake(
        "Gives every cluster the mean of all points",
        "The labels are not used to pick each cluster's own points.",
        each_cluster(lambda points, X: X.mean(axis=0)),
    ),
    Mistake(
        "Carries the sum over from one cluster to the next",
        "The running sum is not reset, so each centroid also counts the points of the clusters before it.",
        lambda X, idx, k: running_sums(X, idx, k, counts_too=False),
        lambda X, idx, k: running_sums(X, idx, k, counts_too=True),
    ),
]

MISTAKES = [
    *ALSO_IN_A_LOOP,
    Mistake(
        "Divides by one less than the cluster's size",
        "The − 1 belongs to a sample variance. A mean divides by the number of points.",
        each_cluster(lambda points, X: points.sum(axis=0) / (len(points) - 1)),
        each_cluster(lambda points, X: points.sum(axis=0) / max(len(points) - 1, 1)),
    ),
    Mistake(
        "Adds only one point for each cluster",
        "Each point overwrites the last one. `sums[idx] += X` does this too: a repeated index counts once.",
        each_cluster(lambda points, X: points[-1] / len(points)),
        each_cluster(lambda points, X: points[-1]),
    ),
    Mistake(
        "Assumes two dimensions",
        "Only the first two columns are averaged. Take the number of columns from X.",
        lambda X, idx, k: right(X[:, [0, 1]], idx, k),
        lambda X, idx, k: right(X, idx, k) * (np.arange(X.shape[1]) < 2),
    ),
    Mistake(
        "Counts the clusters from 1",
        "Labels run from 0 to k − 1, so row j is the mean of the points labelled j.",
        lambda X, idx, k: right(X, idx, k + 1)[1:],
        lambda X, idx, k: np.nan_to_num(right(X, idx, k + 1)[1:]),
        lambda X, idx, k: np.roll(right(X, idx, k), -1, axis=0),
    ),
    Mistake(
        "Leaves out one cluster",
        "The loop over clusters skips the first or the last one.",
        with_rows_zero(-1),
        with_rows_zero(0),
        lambda X, idx, k: right(X, idx, k)[:-1],
    ),
    Mistake(
        "Fills in only one cluster",
        "A `return` inside the loop, or an assignment after it, leaves the other rows at zero. Check the indentation.",
        with_rows_zero(slice(1, None)),
        with_rows_zero(slice(-1)),
    ),
    Mistake(
        "Leaves out a point",
        "The loop over points skips the first or the last one.",
        lambda X, idx, k: right(X[:-1], idx[:-1], k),
        lambda X, idx, k: right(X[1:], idx[1:], k),
    ),
    Mistake(
        "Orders the rows by first appearance",
        "The means are right, but row j must belong to cluster j, whichever cluster comes first in the data.",
        lambda X, idx, k: right(X, idx, k)[list(dict.fromkeys(idx))],
    ),
    Mistake(
        "Averages the points outside the cluster",
        "The mask is inverted: it picks every point whose label is not j.",
        lambda X, idx, k: np.array([X[idx != j].mean(axis=0) for j in range(k)]),
    ),
    Mistake(
        "Drops an empty cluster's row",
        "Only the labels that occur get a row, so later rows move up and no longer match their labels. "
        "The result always has k rows.",
        lambda X, idx, k: right(X, idx, k)[np.unique(idx)],
        lambda X, idx, k: right(X, idx, idx.max() + 1),
        section="Empty clusters",
    ),
]
