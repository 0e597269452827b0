"""What counts as the right output, for random answers: they are judged by how often things happen."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri, rel_entr

from clustering_helpers.checking.calls import Outputs
from clustering_helpers.checking.expected import Expected

# By Chernoff's bound, one right count goes past this with probability below 2 exp(-SURPRISE), about 2e-10.
# An exercise tests fewer than 4,000 counts, so a right answer fails less than once in a million.
SURPRISE = 23.0
RESEMBLANCE = 11.0
MANY_DRAWS = 20
NOT_ROWS_OF_X = "some of the points are not rows of X"
SAME_ROWS = "every call gives the same rows"
SAME_SIZES = "every call gives each component the same number of points"
BAND_EDGES = (0.02, 0.16, 0.5, 0.84, 0.98)


@dataclass(frozen=True)
class Tally:
    """How often each event happened, in how many trials, and how likely it should be."""

    counts: np.ndarray
    trials: np.ndarray
    chances: np.ndarray

    @property
    def shares(self) -> np.ndarray:
        return self.counts / np.maximum(self.trials, 1)

    def surprise(self, chances: np.ndarray) -> float:
        divergence = rel_entr(self.shares, chances) + rel_entr(1 - self.shares, 1 - chances)
        return float((self.trials * np.where(self.trials > 0, divergence, 0)).max())


def _unlikely(tally: Tally | str) -> str | None:
    if isinstance(tally, str):
        return tally
    likely = tally.surprise(tally.chances) <= SURPRISE
    return None if likely else "some outcomes come up far too often or too rarely over many draws"


@dataclass(frozen=True)
class ByChance(Expected):
    """Stacked draws, whose tally must be no great surprise."""

    def tally(self, outputs: Outputs) -> Tally | str:
        """The tally, or the reason why the draws can't be counted."""
        raise NotImplementedError

    def _fault(self, outputs: Outputs) -> str | None:
        return _unlikely(self.tally(outputs))

    def trace(self, outputs: Outputs) -> np.ndarray | None:
        tally = None if isinstance(outputs[self.output], str) else self.tally(outputs)
        return (tally.counts + 0.5) / (tally.trials + 1) if isinstance(tally, Tally) else None

    def resembles(self, outputs: Outputs, trace: np.ndarray) -> bool:
        tally = None if isinstance(outputs[self.output], str) else self.tally(outputs)
        return isinstance(tally, Tally) and tally.surprise(trace) <= RESEMBLANCE


@dataclass(frozen=True)
class RowDraws(ByChance):
    """Each draw is k rows of X, in any order. Row i of `sets` marks a set of rows that has probability chances[i]."""

    X: np.ndarray
    k: int
    sets: np.ndarray  # empty where there are too many to list
    chances: np.ndarray
    distinct: bool = True  # if False, draws that repeat a row are passed over

    def members(self, actual: np.ndarray) -> np.ndarray:
        """(draws, k, N): whether each drawn row is each row of X."""
        drawn = actual.reshape(-1, self.k, 1, self.X.shape[1])
        return np.logical_and.reduce([np.abs(drawn[..., j] - column) < 1e-4 for j, column in enumerate(self.X.T)])

    def tally(self, outputs: Outputs) -> Tally | str:
        actual, shape = outputs[self.output], (self.k, self.X.shape[1])
        if actual.shape[1:] != shape:
            return f"`{self.output}` has shape {actual.shape[1:]}, not {shape}"
        members = self.members(actual)
        if not members.any(axis=2).all():
            return NOT_ROWS_OF_X
        chosen = members.sum(axis=1) > 0
        whole = chosen[chosen.sum(axis=1) == self.k]
        if (chosen == chosen[0]).all() and len(self.X) > self.k:
            return SAME_ROWS
        if not self.distinct and len(whole) < len(chosen) / 4:
            return "most draws hold the same row twice"
        # The events: a repeated row, each set, and each row.
        counts, chances = np.zeros(0), np.zeros(0)
        if len(self.sets):
            hits = whole.astype(float) @ self.sets.T == self.k
            counts = np.concatenate([hits.sum(axis=0), whole.sum(axis=0)])
            chances = np.concatenate([self.chances, self.chances @ self.sets]).clip(0, 1)
        repeats = self.distinct * (len(chosen) - len(whole))
        return Tally(np.r_[repeats, counts], np.r_[len(chosen), np.full(len(counts), len(whole))], np.r_[0, chances])

    def _fault(self, outputs: Outputs) -> str | None:
        tally = self.tally(outputs)
        return "a draw holds the same row twice" if isinstance(tally, Tally) and tally.counts[0] else _unlikely(tally)


@dataclass(frozen=True)
class MixtureDraws(ByChance):
    """Each draw is n points, with the components that they came from."""

    pi: np.ndarray
    mu: np.ndarray
    rulers: np.ndarray  # (k, d, m): m directions along which each component is a standard normal
    n: int

    def tally(self, outputs: Outputs) -> Tally | str:
        points, components, (k, d) = outputs[self.output], outputs["components"], self.mu.shape
        if points.shape[1:] != (self.n, d):
            return f"points has shape {points.shape[1:]}, not {(self.n, d)}"
        if isinstance(components, str) or components.shape not in (points.shape[:2], (*points.shape[:2], 1)):
            return f"components is not one number for each of the {self.n} points"
        if not np.isin(components, range(k)).all() or not np.isfinite(points).all():
            return f"the points are not all finite, with components from 0 to {k - 1}"
        sizes_by_draw = (components.reshape(-1, self.n, 1) == np.arange(k)).sum(axis=1)
        if len(points) >= MANY_DRAWS and (sizes_by_draw == sizes_by_draw[0]).all():
            return SAME_SIZES
        points, components, sizes = points.reshape(-1, d), components.ravel(), sizes_by_draw.sum(axis=0)
        counts, trials, chances = [sizes], [np.full(k, len(points))], [self.pi]
        for c in range(k):
            readings = (points[components == c] - self.mu[c]) @ self.rulers[c]
            below = (readings[:, :, None] < ndtri(BAND_EDGES)).sum(axis=0)
            within = below[:, :-3:-1] - below[:, :2]
            counts.append(np.hstack([below, within]).ravel())
            trials.append(np.full(counts[-1].size, sizes[c]))
            chances.append(np.tile([*BAND_EDGES, 0.96, 0.68], len(below)))
        return Tally(np.concatenate(counts), np.concatenate(trials), np.concatenate(chances))
