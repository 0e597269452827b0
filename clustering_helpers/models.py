"""The two model scaffolds. The student attaches the methods that are missing."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from clustering_helpers.checking.quiet import drawing
from clustering_helpers.fitting import fit_kmeans

KMEANS_STARTS = 10
BLOCK = 256  # fewer than the lessons' data sets hold, so that a slip in a loop over blocks shows
CORRECTION = 1e-6  # as a share of a column's variance
UNEQUAL_SPREADS = 1e4  # from about this ratio between columns, SciPy takes a covariance for singular
SAMPLE_ROWS = 4000  # enough to estimate a column's spread
EMPTY = 1e-250  # a component that owns less than this is too near to underflow to be divided by
SLIVER = 1e-6  # the share of every point that an empty component starts again with


_STARTS = np.random.RandomState(2)  # making a generator takes longer than labelling the lesson's data


@lru_cache(maxsize=64)
def _starting_rows(N: int, k: int) -> np.ndarray:
    _STARTS.seed(2)
    return _STARTS.permutation(N)[:k].copy()


def _as_points(X: ArrayLike) -> np.ndarray:
    """X as float64, since arithmetic in a narrow type wraps round or loses digits. int64 stays, where it is safe."""
    points = np.asarray(X)
    if points.ndim != 2 or points.size == 0:
        raise ValueError(f"X needs one row per point, shape (N, d), but has shape {points.shape}.")
    if points.dtype == np.int64 and np.square(np.ptp(points.astype(float), axis=0)).sum() < 2.0**62:
        return points
    try:
        points = points.astype(float, casting="unsafe" if points.dtype == object else "same_kind", copy=False)
    except (TypeError, ValueError):
        raise ValueError("X must hold only real numbers. Leave out any column of text or dates.") from None
    if not np.isfinite(points).all():
        raise ValueError("X holds NaN or infinity. Drop or fill those rows first.")
    return points


def _variances_without_gaps(X: np.ndarray) -> np.ndarray:
    """Each column's variance, or less where outliers or wide gaps between groups inflate it. 0 if it is constant."""
    columns = np.array(X[:: len(X) // SAMPLE_ROWS + 1].T, dtype=float, order="C")
    columns.sort()
    steps = np.diff(columns, prepend=columns[:, :1])
    steps.sort()  # the zeros, from repeated values, come first
    counts = np.count_nonzero(steps, axis=1)
    typical = steps[np.arange(len(steps)), -1 - counts // 2]  # the median of the other steps
    variances = np.where(counts > 0, columns.var(axis=1), 0)
    variances = np.clip((typical * counts) ** 2, 1e-8 * variances, variances)
    if columns.shape[1] < len(X):
        for j in np.flatnonzero(counts == 0):  # constant in the sample, but perhaps not in all rows
            variances[j] = X[:, j].var() if np.ptp(X[:, j]) else 0
    return variances


def _sigma_correction(X: np.ndarray) -> np.ndarray:
    """A diagonal matrix that is small beside each column's spread, whatever the column's unit."""
    variances = _variances_without_gaps(X)
    variances[variances == 0] = variances.max() or 1.0
    return CORRECTION * np.diag(variances)


def without_empty_components(r: np.ndarray) -> np.ndarray:
    """Give a sliver of every point to each component that has none, so that the M-step does not divide 0 by 0.

    Such a component starts again as a Gaussian as wide as the data, with almost no weight.
    """
    empty = np.ones(len(r)) @ r < EMPTY
    if not empty.any():
        return r
    shared = r + SLIVER * empty
    return shared / shared.sum(axis=1, keepdims=True)


class Model:
    """Data and sizes, common to both models."""

    def __init__(self, X: np.ndarray, k: int, max_iters: int) -> None:
        self.X = _as_points(X)
        self.N, self.dim = self.X.shape
        if not 1 <= k <= self.N:
            raise ValueError(f"k must be between 1 and the number of points, {self.N}, but is {k}.")
        self.k = k
        self.max_iters = max_iters


class KmeansModel(Model):
    """K-means, starting from k rows of X."""

    def __init__(self, X: np.ndarray, k: int, max_iters: int) -> None:
        super().__init__(X, k, max_iters)
        self.centroids = self.X[_starting_rows(self.N, k)]

    def get_labels(self, X: np.ndarray, centroids: np.ndarray) -> Any:
        raise NotImplementedError("Fill in and run the get_labels cell first.")

    def run(self) -> None:
        raise NotImplementedError("Fill in and run the convergence cell first.")

    def plot_data(self, labels: np.ndarray, title: str) -> None:
        """Draw the points by cluster, with the current centroids."""
        if drawing.get():
            from clustering_helpers.plots import show_clusters

            show_clusters(self.X, labels, self.centroids, title)


class EMModel(Model):
    """A mixture of k Gaussians with full covariances.

    `init` chooses the start: the clusters that K-means finds ("kmeans"), k random rows as means ("points"),
    random integer means inside the data's range ("box"), or given parameters (pi, mu, sigma).
    """

    def __init__(
        self,
        X: np.ndarray,
        k: int,
        max_iters: int,
        init: Literal["kmeans", "points", "box"] | tuple[Any, Any, Any] = "kmeans",
        seed: int = 0,
    ) -> None:
        super().__init__(X, k, max_iters)
        self.sigma_correction = _sigma_correction(self.X)
        self.pi = np.full(k, 1 / k)
        if isinstance(init, tuple):
            self.pi, self.mu, self.sigma = (np.array(part, dtype=float) for part in init)
        elif init == "kmeans":
            self._start_from_kmeans(np.random.RandomState(seed))
        elif init == "points":
            self.mu = self._random_rows(np.random.RandomState(seed))
            self.sigma = np.array([self._spread(self.X)] * k)
        elif init == "box":
            low, high = np.floor(self.X.min(axis=0)), np.ceil(self.X.max(axis=0))
            means = np.random.RandomState(seed).randint(low, high + 1, size=(k, self.dim), dtype=np.int64)
            self.mu = means.clip(self.X.min(axis=0), self.X.max(axis=0)).astype(float)
            self.sigma = np.array([5 * np.eye(self.dim)] * k)
        else:
            raise ValueError(f'init must be "kmeans", "points" or "box", but is {init!r}.')

    def _random_rows(self, random: np.random.RandomState) -> np.ndarray:
        return self.X[random.permutation(self.N)[: self.k]].astype(float)

    def _spread(self, points: np.ndarray) -> np.ndarray:
        return np.cov(points.T, ddof=0) + self.sigma_correction

    def _start_from_kmeans(self, random: np.random.RandomState) -> None:
        fits = [fit_kmeans(self.X, self._random_rows(random)) for _ in range(KMEANS_STARTS)]
        # The tightest clusters are those whose centroids spread the most.
        labels, self.mu = max(fits, key=lambda fit: fit[1][fit[0]].var(axis=0).sum())
        clusters = [self.X[labels == j] for j in range(self.k)]
        sizes = np.array([max(len(points), 1) for points in clusters])
        self.pi = sizes / sizes.sum()
        self.sigma = np.array([self._spread(points if len(points) > self.dim else self.X) for points in clusters])

    def blocks(self) -> Iterator[tuple[slice, np.ndarray]]:
        """Yield (rows, X[rows].T) in blocks that fit in the processor's cache. No answer needs this."""
        for start in range(0, self.N, BLOCK):
            rows = slice(start, start + BLOCK)
            yield rows, self.X[rows].T.copy()

    def expectation(self) -> Any:
        raise NotImplementedError("Fill in and run the e_step cell first.")

    def maximization(self, r: np.ndarray) -> None:
        raise NotImplementedError("Fill in and run the m_step cell first.")

    def log_likelihood(self) -> float:
        raise NotImplementedError("Fill in and run the log_likelihood cell first.")

    def steps(self, tolerance: float = 1e-6) -> Iterator[int]:
        """Alternate the two steps, yielding the number of updates made after each one.

        Stops after `max_iters` updates, or once no responsibility moves by `tolerance`.
        """
        previous = None
        for update in range(1, self.max_iters + 1):
            r = self._responsibilities()
            if tolerance and previous is not None and np.abs(r - previous).max() < tolerance:
                return
            self.maximization(without_empty_components(r))
            self.pi, self.mu, self.sigma = (np.asarray(part, dtype=float) for part in (self.pi, self.mu, self.sigma))
            previous = r
            yield update

    def _responsibilities(self) -> np.ndarray:
        try:
            return np.asarray(self.expectation(), dtype=float)
        except np.linalg.LinAlgError as error:
            spreads = self.X.std(axis=0)
            if spreads.max() > UNEQUAL_SPREADS * spreads[spreads > 0].min(initial=np.inf):
                error.add_note("The columns' scales are very far apart. Divide each by its standard deviation first.")
            raise

    def run(self, tolerance: float = 1e-6) -> None:
        """Fit the mixture: take every one of `steps`."""
        for _ in self.steps(tolerance):
            pass

    def plot_data(self, title: str, colors: Any = None) -> None:
        """Draw the points under each component's density contours. `colors` has one colour per component."""
        if drawing.get():
            from clustering_helpers.plots import show_mixture

            show_mixture(self.X, self.pi, self.mu, self.sigma, title, colors)
