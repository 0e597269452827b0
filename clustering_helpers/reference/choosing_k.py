"""Answers to 04_choosing_k."""

import numpy as np
from scipy.spatial.distance import cdist

from clustering_helpers.fitting import fit_kmeans


def inertia(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> float:
    """Return the sum of squared distances from each point to the centroid that its label names."""
    return float(((X - centroids[labels]) ** 2).sum())


def best_of_restarts(X: np.ndarray, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Call fit_kmeans(X, start) for each (k, d) start. Return the (labels, centroids) of lowest inertia."""
    fits = [fit_kmeans(X, start) for start in starts]
    return min(fits, key=lambda fit: inertia(X, *fit))


def silhouette(X: np.ndarray, labels: np.ndarray) -> float:
    """Return the mean over all points of (b - a) / max(a, b). A point alone in its cluster scores 0."""
    clusters, own, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    totals = np.transpose([cdist(X, X[labels == j]).sum(axis=1) for j in clusters])  # (N, k)
    rows, others = np.arange(len(X)), sizes[own] - 1
    a = totals[rows, own] / np.maximum(others, 1)
    totals[rows, own] = np.inf  # b is about the other clusters only
    b = (totals / sizes).min(axis=1)
    return float(np.where(others > 0, (b - a) / np.maximum(a, b), 0).mean())


def bic(log_likelihood: float, N: int, k: int, d: int) -> float:
    """Return the BIC of a mixture of k full-covariance Gaussians on N points in d dimensions. Lower is better."""
    weights, means, covariances = k - 1, k * d, k * d * (d + 1) // 2
    return float((weights + means + covariances) * np.log(N) - 2 * log_likelihood)


def sample_mixture(
    pi: np.ndarray, mu: np.ndarray, sigma: np.ndarray, n: int, rng: np.random.Generator | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Draw n points from the mixture. Return (points, components), with shapes (n, d) and (n,)."""
    rng = np.random.default_rng(rng)
    components = rng.choice(len(pi), size=n, p=pi)
    noise = rng.standard_normal((n, mu.shape[1], 1))
    stretch = np.linalg.cholesky(sigma)  # L, where L Lᵀ = sigma, turns round noise into each component's shape
    return mu[components] + (stretch[components] @ noise)[:, :, 0], components
