"""Wrong ways to draw from a mixture."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.exercises.declaration import Mistake


def sampler(
    weights: Callable[[np.ndarray], Any] = lambda pi: pi,
    means: Callable[[np.ndarray], Any] = lambda mu: mu,
    stretch: Callable[[np.ndarray], Any] = np.linalg.cholesky,
    noise: Callable[[Generator, tuple[int, ...]], Any] = lambda rng, shape: rng.standard_normal(shape),
    reported: Callable[[Generator, np.ndarray], Any] = lambda rng, components: components,
) -> Callable[..., Any]:
    """Sampling with replaceable parts; the defaults are right."""

    def sample(pi: np.ndarray, mu: np.ndarray, sigma: np.ndarray, n: int, rng: Generator | None = None) -> Any:
        rng = np.random.default_rng(rng)
        components = rng.choice(len(pi), n, p=weights(pi))
        spread = stretch(sigma)[components] @ noise(rng, (n, mu.shape[1], 1))
        return means(mu)[components] + spread[:, :, 0], reported(rng, components)

    return sample


MISTAKES = [
    Mistake(
        "Chooses the components with equal chances",
        "The weights `pi` are the probabilities of the components.",
        sampler(weights=lambda pi: None),
    ),
    Mistake(
        "Scales the noise by the covariance itself",
        "That squares the covariance. The noise needs a square root of it, a matrix L with L Lᵀ = sigma.",
        sampler(stretch=lambda sigma: sigma),
    ),
    Mistake(
        "Uses the Cholesky factor the wrong way round",
        "Your points have covariance Lᵀ L, not L Lᵀ. Noise in rows is multiplied by the transpose of L.",
        sampler(stretch=lambda sigma: np.linalg.cholesky(sigma).swapaxes(1, 2)),
    ),
    Mistake(
        "Uses only the diagonal of each covariance",
        "The coordinates are drawn independently, so no component is tilted.",
        sampler(stretch=lambda sigma: np.sqrt(sigma * np.eye(sigma.shape[1]))),
        sampler(stretch=lambda sigma: sigma * np.eye(sigma.shape[1])),
    ),
    Mistake(
        "Ignores the covariances",
        "Every component comes out as a unit ball.",
        sampler(stretch=lambda sigma: np.eye(sigma.shape[1]) + 0 * sigma),
    ),
    Mistake(
        "Uses one covariance for all components",
        "Each point takes the covariance of its own component. Check the index on `sigma`.",
        sampler(stretch=lambda sigma: np.linalg.cholesky(sigma[[0] * len(sigma)])),
        sampler(stretch=lambda sigma: np.linalg.cholesky(sigma[[-1] * len(sigma)])),
    ),
    Mistake("Does not add the means", "Every component is centred on the origin.", sampler(means=np.zeros_like)),
    Mistake(
        "Draws uniform noise",
        "The noise must be standard normal. `random` and `rand` give numbers between 0 and 1.",
        sampler(noise=lambda rng, shape: rng.random(shape)),
    ),
    Mistake(
        "Uses one random number for all coordinates",
        "Each component's points lie on a line. Every coordinate needs noise of its own.",
        sampler(noise=lambda rng, shape: rng.standard_normal((shape[0], 1, 1)) + np.zeros(shape)),
    ),
    Mistake(
        "Returns components that do not belong to the points",
        "The two arrays are in different orders, or come from separate draws. Entry i describes point i.",
        sampler(reported=lambda rng, components: rng.permutation(components)),
    ),
]
