"""Simple relations between wrong outputs and right ones, which hold on every case: a transpose, a factor, a shift."""

from collections.abc import Sequence

import numpy as np

from clustering_helpers.checking.calls import Outputs
from clustering_helpers.checking.chance import MANY_DRAWS, NOT_ROWS_OF_X, SAME_ROWS, SAME_SIZES, ByChance, RowDraws
from clustering_helpers.checking.expected import Close, Expected, Labels
from clustering_helpers.checking.suite import Cause

Pairs = Sequence[tuple[Expected, Outputs]]

NOT_RANDOM = Cause(
    "Makes the same choice on every call",
    "A fixed choice, or a seed set inside the function, makes every call identical, so a second try finds nothing new. "
    "Draw from `rng` or another random source, and leave the seeding to the caller.",
)
ROW_NUMBERS = Cause(
    "Returns row numbers, not rows",
    "The result is k indices into X. The caller needs the points themselves, as a (k, d) array.",
)
NOT_ROWS = Cause(
    "Returns points that are not rows of X",
    "The starting centroids must be whole points of the data. A made-up point may lie far from all of them "
    "and start an empty cluster.",
)
ROW_TOO_MANY = Cause("Returns k + 1 rows", "One centroid too many is chosen. Count the first one among the k.")
ROW_TOO_FEW = Cause("Returns k − 1 rows", "One centroid too few is chosen. Check where your loop starts and ends.")
FIXED_SIZES = Cause(
    "Fixes each component's number of points",
    "Every call gives a component the same count, so the points are not independent draws. "
    "Each point chooses its own component at random.",
)


def find_pattern(pairs: Pairs, rescaled: Cause | None) -> Cause | None:
    name = pairs[0][0].output
    if any(isinstance(outputs[name], str) for _, outputs in pairs):
        return None
    if close := [(expected, outputs[name]) for expected, outputs in pairs if isinstance(expected, Close)]:
        return _transposed(name, close) or _rescaled(name, close, rescaled)
    if labels := [(expected, outputs[name]) for expected, outputs in pairs if isinstance(expected, Labels)]:
        return _labels(labels)
    return _draws(pairs)


def _transposed(name: str, pairs: Sequence[tuple[Close, np.ndarray]]) -> Cause | None:
    if any(expected.fault({name: actual.T}) for expected, actual in pairs):
        return None
    return Cause(
        f"Transposes {name}",
        "The numbers are right, but the axes are in reverse order, so the code that uses them reads the wrong ones.",
    )


def _rescaled(name: str, pairs: Sequence[tuple[Close, np.ndarray]], by_row: Cause | None) -> Cause | None:
    if any(np.squeeze(actual).shape != np.squeeze(expected.value).shape for expected, actual in pairs):
        return None
    right = [np.atleast_2d(expected.value) for expected, _ in pairs]
    right = [value.reshape(len(value), -1) for value in right]
    given = [actual.reshape(value.shape) for value, (_, actual) in zip(right, pairs, strict=True)]
    all_right, all_given = (np.concatenate(values, axis=None) for values in (right, given))
    factor, shift = all_given @ all_right / (all_right @ all_right), np.mean(all_given - all_right)
    if abs(factor - 1) > 1e-3 and abs(factor) > 1e-9 and np.allclose(all_given / factor, all_right, 1e-5, 1e-5):
        return Cause(
            f"Has {name} off by a factor of {factor:.4g}",
            f"On every input, your {name} is {factor:.4g} times the right value. Compare each constant and sign "
            "with the formula.",
        )
    if abs(shift) > 1e-3 and np.allclose(all_given - shift, all_right, 1e-6, 1e-5):
        return Cause(
            f"Has {name} off by a constant, {shift:+.4g}",
            f"On every input, your {name} is the right value {shift:+.4g}. Look for a term too many or too few.",
        )
    return by_row if all(map(_proportional_rows, given, right)) else None


def _proportional_rows(given: np.ndarray, right: np.ndarray) -> bool:
    factors = (given * right).sum(axis=1, keepdims=True) / (right * right).sum(axis=1, keepdims=True)
    return bool((factors > 0).all() and np.allclose(given / factors, right, 1e-4, 1e-4))


def _labels(pairs: Sequence[tuple[Labels, np.ndarray]]) -> Cause | None:
    if all(actual.size == 1 for _, actual in pairs):
        return Cause(
            "Returns one label, not one for each point",
            "Every point needs its own label. A single number comes from a `return` inside the loop, a variable that "
            "is overwritten for each point, or a minimum taken without an axis.",
        )
    if all(actual.size == expected.allowed.size for expected, actual in pairs):
        return Cause(
            "Returns a value for every point and centroid",
            "The result has N × k entries, where N labels are needed. Reduce each point's k values to one index.",
        )
    return None


def _draws(pairs: Pairs) -> Cause | None:
    drawn = [(expected, outputs[expected.output]) for expected, outputs in pairs if isinstance(expected, ByChance)]
    repeated = [actual for _, actual in drawn if actual.ndim == 3 and len(actual) >= MANY_DRAWS]
    rows = [(expected, actual) for expected, actual in drawn if isinstance(expected, RowDraws)]
    faults = {expected.fault(outputs) for expected, outputs in pairs}
    if rows and all(actual.shape[1:] == (expected.k,) and (actual % 1 == 0).all() for expected, actual in rows):
        return ROW_NUMBERS
    for extra, cause in ((1, ROW_TOO_MANY), (-1, ROW_TOO_FEW)):
        if rows and all(actual.ndim == 3 and actual.shape[1] == expected.k + extra for expected, actual in rows):
            return cause
    if NOT_ROWS_OF_X in faults:
        return NOT_ROWS
    if SAME_ROWS in faults or any((actual == actual[0]).all() for actual in repeated):
        return NOT_RANDOM
    return FIXED_SIZES if faults - {None} == {SAME_SIZES} else None
