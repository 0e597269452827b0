"""What counts as the right output, for answers that involve no chance."""

from dataclasses import dataclass

import numpy as np

from clustering_helpers.checking.calls import Outputs


@dataclass(frozen=True)
class Expected:
    """A demand on one output."""

    output: str

    def fault(self, outputs: Outputs) -> str | None:
        """Why the output is not acceptable, or None if it is."""
        actual = outputs[self.output]
        if isinstance(actual, str):
            return f"`{self.output}` is {actual}, where numbers were expected"
        return self._fault(outputs)

    def _fault(self, outputs: Outputs) -> str | None:
        raise NotImplementedError

    def trace(self, outputs: Outputs) -> np.ndarray | None:
        """What to remember of a known mistake's output, so as to know it again."""
        actual = outputs[self.output]
        return None if isinstance(actual, str) else np.squeeze(actual)

    def resembles(self, outputs: Outputs, trace: np.ndarray) -> bool:
        actual = self.trace(outputs)
        return actual is not None and actual.shape == trace.shape and self._agree(actual, trace)

    def _agree(self, actual: np.ndarray, trace: np.ndarray) -> bool:
        return bool(np.allclose(actual, trace, equal_nan=True))

    def _wrong_shape(self, actual: np.ndarray, shape: tuple[int, ...]) -> str:
        return f"`{self.output}` has shape {actual.shape}, not {shape}"


@dataclass(frozen=True)
class Close(Expected):
    """Numbers within a tolerance. NaN in `value` accepts anything; axes of length 1 are ignored."""

    value: np.ndarray
    atol: float = 1e-5
    rtol: float = 1e-6
    any_row_order: bool = False
    view: str = "bars"  # how the picture shows it: bars, centres, shares or covariances

    def _fault(self, outputs: Outputs) -> str | None:
        actual = outputs[self.output]
        if np.squeeze(actual).shape != np.squeeze(self.value).shape:
            return self._wrong_shape(actual, self.value.shape)
        wrong = self.wrong(actual)
        if not wrong.any():
            return None
        if not np.isfinite(actual).all():
            return f"`{self.output}` holds NaN or infinity"
        if wrong.size == 1:
            return f"`{self.output}` is {actual.item():.7g}, not {self.value.item():.7g}"
        return f"`{self.output}` is wrong in {wrong.sum()} of {wrong.size} entries"

    def aligned(self, actual: np.ndarray) -> np.ndarray:
        """An output of the right size, in the shape and row order of `value`."""
        return self._in_order(actual.reshape(self.value.shape), self.value)

    def wrong(self, actual: np.ndarray) -> np.ndarray:
        """Which entries of an output of the right size are wrong."""
        return ~(self._near(self.aligned(actual), self.value) | np.isnan(self.value))

    def _near(self, actual: np.ndarray, target: np.ndarray) -> np.ndarray:
        return (np.abs(actual - target) <= self.atol + self.rtol * np.abs(target)) & np.isfinite(target)

    def _in_order(self, actual: np.ndarray, target: np.ndarray) -> np.ndarray:
        if not self.any_row_order or actual.ndim != 2:
            return actual
        matches = np.asarray(self._near(actual[None], target[:, None]).all(axis=2))
        order = matches.argmax(axis=1)
        return actual[order] if matches.any(axis=1).all() and len(set(order)) == len(order) else actual

    def _agree(self, actual: np.ndarray, trace: np.ndarray) -> bool:
        actual = self._in_order(actual, trace)
        return bool((self._near(actual, trace) | ~(np.isfinite(actual) | np.isfinite(trace))).all())


@dataclass(frozen=True)
class Labels(Expected):
    """One whole number for each point. allowed[n, j] says whether point n may have label j."""

    allowed: np.ndarray

    def _fault(self, outputs: Outputs) -> str | None:
        actual, (N, k) = outputs[self.output], self.allowed.shape
        if actual.shape not in ((N,), (N, 1)):
            return self._wrong_shape(actual, (N,))
        wrong = self.wrong(actual).sum()
        if wrong and not np.isin(actual, range(k)).all():
            return f"`{self.output}` holds values other than the whole numbers from 0 to {k - 1}"
        return f"you give the wrong label to {wrong} of {N} points" if wrong else None

    @property
    def value(self) -> np.ndarray:
        return self.allowed.argmax(axis=1)

    def wrong(self, actual: np.ndarray) -> np.ndarray:
        chosen = actual.reshape(-1, 1) == np.arange(self.allowed.shape[1])
        return ~(chosen & self.allowed).any(axis=1)


@dataclass(frozen=True)
class StopsByItself(Expected):
    """Allowing more updates after convergence adds next to no work."""

    most_lines: float = 4  # for each extra update; any real update runs more lines than this

    def _fault(self, outputs: Outputs) -> str | None:
        idle = outputs[self.output].shape == () and outputs[self.output] <= self.most_lines
        return None if idle else "it keeps updating after the centroids have stopped moving"

    def trace(self, outputs: Outputs) -> np.ndarray:
        return np.array(float(self.fault(outputs) is None))
