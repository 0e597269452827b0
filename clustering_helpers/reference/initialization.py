"""Answers to 02_initialization."""

import numpy as np


def find_closest_centroids(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Return the index of the nearest centroid for each row of X: N labels, from 0 to k - 1."""
    # |x - c|² = |x|² - 2 x·c + |c|², and |x|² is the same for every centroid, so it can be left out.
    origin = centroids.mean(axis=0)  # measuring from here keeps the terms small, and so exact enough
    C = centroids - origin
    scores = (X - origin) @ (-2 * C.T) + (C**2).sum(axis=1)  # (N, k)
    return scores.argmin(axis=1)


def compute_centroids(X: np.ndarray, idx: np.ndarray, k: int) -> np.ndarray:
    """Return a (k, d) array whose row j is the mean of the points with idx == j."""
    idx = np.ravel(idx).astype(int, copy=False)
    sizes = np.bincount(idx, minlength=k)
    sums = np.transpose([np.bincount(idx, weights=column, minlength=k) for column in X.T])
    with np.errstate(invalid="ignore"):  # an empty cluster has no mean: 0 / 0 gives NaN
        return sums / sizes[:, None]


def run_k_means(X: np.ndarray, initial_centroids: np.ndarray, max_iters: int) -> tuple[np.ndarray, np.ndarray]:
    """Return (idx, centroids) after max_iters updates, or sooner if nothing changes any more."""
    centroids = np.array(initial_centroids, dtype=float)
    k = len(centroids)
    idx = np.ravel(find_closest_centroids(X, centroids)).astype(int)
    for _ in range(max_iters):
        occupied = np.bincount(idx, minlength=k) > 0  # an empty cluster keeps its centroid
        centroids[occupied] = np.asarray(compute_centroids(X, idx, k))[occupied]
        previous, idx = idx, np.ravel(find_closest_centroids(X, centroids)).astype(int, copy=False)
        if np.array_equal(idx, previous):
            break
    return idx, centroids


def init_centroids(X: np.ndarray, k: int, rng: np.random.Generator | None = None) -> np.ndarray:
    """Return k different rows of X, chosen uniformly at random."""
    rng = np.random.default_rng(rng)  # keeps a generator, and makes a new one from None
    return X[rng.choice(len(X), size=k, replace=False)]


def kmeans_plus_plus(X: np.ndarray, k: int, rng: np.random.Generator | None = None) -> np.ndarray:
    """Return k rows of X: the first uniformly at random, each later one with probability proportional to D²."""
    rng = np.random.default_rng(rng)
    rows = [rng.choice(len(X))]
    nearest = np.full(len(X), np.inf)  # D²: squared distance to the nearest row chosen so far
    while len(rows) < k:
        nearest = np.minimum(nearest, ((X - X[rows[-1]]) ** 2).sum(axis=1))
        rows.append(rng.choice(len(X), p=nearest / nearest.sum()))
    return X[rows]


def compress_image(image: np.ndarray, palette: np.ndarray, max_iters: int) -> np.ndarray:
    """Run K-means on the pixels from the k colours in palette. Return the image drawn in the k final colours."""
    pixels = image.reshape(-1, image.shape[-1]).astype(float)  # one row per pixel
    idx, colours = run_k_means(pixels, palette.astype(float), max_iters)
    return np.asarray(colours)[np.ravel(idx).astype(int)].reshape(image.shape)
