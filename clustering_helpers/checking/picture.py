"""A small picture of a failing case. It is SVG from a template: Matplotlib would outlast all the grading."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from clustering_helpers.checking.calls import Outputs
from clustering_helpers.checking.chance import ByChance, MixtureDraws, RowDraws, Tally
from clustering_helpers.checking.diagnosis import expectation_on
from clustering_helpers.checking.expected import Close, Labels
from clustering_helpers.checking.judging import Verdict

LEFT, TOP, WIDTH, HEIGHT = 52, 10, 300, 200
MOST_BARS = 16
MOST_LABELS_LISTED = 6
MOST_POINTS = 500
CIRCLE = np.array([(np.cos(angle), np.sin(angle)) for angle in np.linspace(0, 2 * np.pi, 41)])


@dataclass
class Scatter:
    """Points in the plane, with what was expected drawn beside what was given."""

    alt: str
    points: np.ndarray
    labels: np.ndarray | None = None
    wrong: np.ndarray | None = None
    marks: dict[str, np.ndarray] = field(default_factory=dict)  # "centre", "start", "expected" or "yours": (k, d)
    outlines: dict[str, list[np.ndarray]] = field(default_factory=dict)

    def layout(self) -> dict[str, Any]:
        anchors = np.vstack([_flat(self.points), *(_flat(m) for name, m in self.marks.items() if name != "yours")])
        centre = (anchors.min(axis=0) + anchors.max(axis=0)) / 2
        scale = 0.85 / max((np.ptp(anchors, axis=0) / (WIDTH, HEIGHT)).max(), 1e-9) * np.array([1, -1])
        middle = np.array([LEFT + WIDTH / 2, TOP + HEIGHT / 2])

        def place(points: np.ndarray) -> list[list[float]]:
            return ((_flat(points) - centre) * scale + middle).clip(-999, 999).round(1).tolist()

        low, high = centre + np.outer([-0.5, 0.5], (WIDTH, HEIGHT)) / np.abs(scale)
        xs, ys = map(_ticks, low, high)
        labels = np.zeros(len(self.points), int) if self.labels is None else self.labels
        return {
            "axes": ("feature 1", "feature 2"),
            "x_ticks": [(round(middle[0] + (x - centre[0]) * scale[0], 1), f"{x:.4g}") for x in xs],
            "y_ticks": [(round(middle[1] + (y - centre[1]) * scale[1], 1), f"{y:.4g}") for y in ys],
            "labels": [] if self.labels is None else np.unique(labels)[:MOST_LABELS_LISTED].tolist(),
            "points": list(zip(place(self.points), labels.tolist(), strict=True)),
            "wrong": [] if self.wrong is None else place(self.points[self.wrong]),
            "marks": {name: place(marks) for name, marks in self.marks.items()},
            "outlines": {name: [place(line) for line in lines] for name, lines in self.outlines.items()},
        }


@dataclass
class Bars:
    """Expected numbers beside given ones."""

    alt: str
    axes: tuple[str, str]
    expected: np.ndarray
    yours: np.ndarray

    def layout(self) -> dict[str, Any]:
        values = np.nan_to_num(np.array([self.expected, self.yours])[:, :MOST_BARS], posinf=0, neginf=0)
        values = values.clip(-1e100, 1e100)
        low, high = min(values.min(), 0), max(values.max(), 0)
        step = WIDTH / values.shape[1]

        def height(value: Any) -> Any:
            return np.round(TOP + HEIGHT * (0.95 - 0.9 * (value - low) / max(high - low, 1e-12)), 1)

        middles = LEFT + step * (np.arange(values.shape[1]) + 0.5)
        width, zero = min(step * 0.4, 40), height(0)
        return {
            "axes": self.axes,
            "x_ticks": [(x, index) for index, x in enumerate(middles)],
            "y_ticks": [(height(value), f"{value:.4g}") for value in _ticks(low, high)],
            "bars": {
                name: [
                    (x + side, min(y, zero), width, abs(y - zero)) for x, y in zip(middles, height(row), strict=True)
                ]
                for name, side, row in (("expected", -width, values[0]), ("yours", 0, values[1]))
            },
        }


def picture_of(verdict: Verdict, output: str | None) -> Scatter | Bars | None:
    inputs, outputs = verdict.case.call.inputs, verdict.outcome.outputs
    expected, actual, X = expectation_on(verdict, output), outputs.get(output or ""), inputs.get("X")
    centres = [inputs[name] for name in ("initial_centroids", "centroids", "mu") if name in inputs]
    given = {"centre": centres[0]} if centres else {}
    if isinstance(actual, np.ndarray):
        if isinstance(expected, ByChance) and (drawn := _draws(expected, outputs)):
            return drawn
        if isinstance(expected, Labels) and X is not None and actual.size == len(X):
            wrong = expected.wrong(actual)
            alt = "The points by their right label. Rings mark those that you label otherwise."
            return Scatter(alt, X, expected.value, wrong, given if len(outputs) == 1 else {})
        if isinstance(expected, Close) and np.squeeze(actual).shape == np.squeeze(expected.value).shape:
            return _numbers(expected, actual, inputs, verdict)
    return None if X is None else Scatter("The input on which the check fails.", X, marks=given)


def _numbers(expected: Close, actual: np.ndarray, inputs: dict[str, Any], verdict: Verdict) -> Scatter | Bars:
    right, yours = expected.value, expected.aligned(actual)
    if expected.view == "centres":
        alt = f"The points, with the expected {expected.output} and yours, which should coincide."
        starts = inputs.get("centroids", inputs.get("initial_centroids"))
        marks = ({} if starts is None else {"start": starts}) | {"expected": right, "yours": yours}
        return Scatter(alt, inputs["X"], inputs.get("idx"), marks=marks)
    if expected.view == "shares":
        wrong = expected.wrong(actual).sum(axis=1) > 0
        alt = "The points by their likeliest component. Rings mark those with wrong responsibilities."
        return Scatter(alt, inputs["X"], right.argmax(axis=1), wrong, {"centre": inputs["mu"]})
    if expected.view == "covariances" and right.shape[1] > 1 and isinstance(mu := expectation_on(verdict, "mu"), Close):
        outlines = {name: _ellipses(mu.value, sigma) for name, sigma in (("expected", right), ("yours", yours))}
        alt = "The points, with one-standard-deviation ellipses of the expected covariances and of yours."
        return Scatter(alt, inputs["X"], outlines=outlines)
    alt = f"Bars for the expected {expected.output} and yours, which should be level."
    return Bars(alt, ("entry", expected.output), right.ravel(), yours.ravel())


def _draws(expected: ByChance, outputs: Outputs) -> Scatter | Bars | None:
    tally, actual = expected.tally(outputs), outputs[expected.output]
    if isinstance(expected, RowDraws) and isinstance(tally, Tally) and len(expected.sets):
        rows = slice(-len(expected.X), None)
        alt = "How often each row should be among those drawn, and how often it was."
        return Bars(alt, ("row of X", "share of draws"), tally.chances[rows], tally.shares[rows])
    if isinstance(expected, RowDraws) and actual.shape[2:] == expected.X.shape[1:]:
        return Scatter("The rows of X, and one of your draws.", expected.X, marks={"yours": actual[0]})
    if isinstance(expected, MixtureDraws) and isinstance(tally, Tally):
        d = expected.mu.shape[1]
        points, components = actual.reshape(-1, d), outputs["components"].ravel().astype(int)
        shown = slice(None, None, -(-len(points) // MOST_POINTS))
        sigma = np.linalg.inv(expected.rulers[:, :, :d] @ expected.rulers[:, :, :d].swapaxes(1, 2))
        outlines = {"expected": _ellipses(expected.mu, 4 * sigma)} if d > 1 else {}
        alt = "Your points by component, with the ellipses that should hold 86% of each."
        return Scatter(alt, points[shown].clip(-1e9, 1e9), components[shown], None, {"centre": expected.mu}, outlines)
    return None


def _ellipses(mu: np.ndarray, sigma: np.ndarray) -> list[np.ndarray]:
    variances, directions = np.linalg.eigh(np.nan_to_num(sigma[:, :2, :2]).clip(-1e100, 1e100))
    return list(mu[:, None, :2] + (CIRCLE * np.sqrt(variances.clip(0))[:, None]) @ directions.swapaxes(1, 2))


def _ticks(low: float, high: float) -> list[float]:
    """Up to six round numbers in the range."""
    rough = max(high - low, 1e-12) / 5
    step = next(step for step in 10 ** np.floor(np.log10(rough)) * np.array([1, 2, 5, 10]) if step >= rough)
    return [tick for tick in (step * (np.ceil(low / step) + np.arange(6)) + 0.0).tolist() if tick <= high]


def _flat(points: np.ndarray) -> np.ndarray:
    """The first two coordinates of the finite points."""
    finite = points[np.isfinite(points).all(axis=1)].clip(-1e100, 1e100)
    return np.column_stack([finite, np.zeros(len(finite))])[:, :2]
