"""Answers to 02_initialization."""

import numpy as np
from scipy.spatial.distance import cdist


def find_closest_centroids(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Return the index of the nearest centroid for each row of X: N labels, from 0 to k - 1."""
    # |x - c|² = |x|² - 2 c·x + |c|². Less its value for the first centroid, that is linear in x.
    gaps = centroids - centroids[0]
    slopes, offsets = -2.0 * gaps, (gaps * (centroids + centroids[0])).sum(axis=1, keepdims=True)
    numbers = np.arange(len(centroids), dtype=np.min_scalar_type(len(centroids)))[:, None]
    idx = np.empty(len(X), dtype=int)
    block = 8192  # points at a time, so that a photo's table of scores fits in the processor's cache
    for start in range(0, len(X), block):
        scores = slopes @ X[start : start + block].T  # (k, block)
        scores += offsets
        is_nearest = scores == scores.min(axis=0)
        idx[start : start + block] = (is_nearest * numbers).max(axis=0)  # as scores.argmin(axis=0), but faster
    return idx


def compute_centroids(X: np.ndarray, idx: np.ndarray, k: int) -> np.ndarray:
    """Return a (k, d) array whose row j is the mean of the points with idx == j."""
    idx = np.asarray(idx, dtype=int).ravel()
    sizes = np.bincount(idx, minlength=k)
    sums = np.array([np.bincount(idx, weights=column, minlength=k) for column in X.T])  # (d, k)
    return (sums / np.where(sizes > 0, sizes, np.nan)).T  # an empty cluster has no mean


def run_k_means(X: np.ndarray, initial_centroids: np.ndarray, max_iters: int) -> tuple[np.ndarray, np.ndarray]:
    """Return (idx, centroids) after max_iters updates, or sooner if nothing changes any more."""
    X = np.asfortranarray(X, dtype=float)  # both steps read X column by column
    centroids = np.array(initial_centroids, dtype=float)
    k = len(centroids)
    idx = np.asarray(find_closest_centroids(X, centroids), dtype=int).ravel()
    for _ in range(max_iters):
        occupied = np.bincount(idx, minlength=k)[:, None] > 0
        centroids = np.where(occupied, compute_centroids(X, idx, k), centroids)  # an empty cluster keeps its centroid
        previous, idx = idx, np.asarray(find_closest_centroids(X, centroids), dtype=int).ravel()
        if (idx == previous).all():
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
        nearest = np.minimum(nearest, cdist(X[rows[-1:]], X, "sqeuclidean")[0])
        rows.append(rng.choice(len(X), p=nearest / nearest.sum()))
    return X[rows]


def compress_image(image: np.ndarray, palette: np.ndarray, max_iters: int) -> np.ndarray:
    """Run K-means on the pixels from the k colours in palette. Return the image drawn in the k final colours."""
    pixels = image.reshape(-1, image.shape[-1]).astype(float)  # one row per pixel
    idx, colours = run_k_means(pixels, palette.astype(float), max_iters)
    return np.asarray(colours)[np.ravel(idx).astype(int)].reshape(image.shape)
