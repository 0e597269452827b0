"""Wrong ways to compute responsibilities and the log-likelihood."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import logsumexp, softmax

from autograder.exercises.declaration import Mistake
from clustering_helpers.models import EMModel

Change = Callable[[np.ndarray], Any]
LOG_SPACE, MODEL = "Why log space", "The mixture model"


def same(value: np.ndarray) -> np.ndarray:
    return value


def diagonal(sigma: np.ndarray) -> np.ndarray:
    return sigma * np.eye(sigma.shape[1])


@dataclass(frozen=True)
class Table:
    """The (N, k) table of log weight plus log density, with replaceable parts; the defaults are right."""

    log_weights: Change = np.log
    means: Change = same
    covariances: Change = same
    precision: Change = np.linalg.inv
    exponent: Change = lambda squared: -0.5 * squared
    log_scale: Change = lambda det: -0.5 * np.log(det)
    constant: Callable[[int, int], float] = lambda d, k: -0.5 * d * np.log(2 * np.pi)
    log_density: Change = same

    def __call__(self, model: EMModel) -> np.ndarray:
        sigma, gaps = self.covariances(model.sigma), model.X[:, None] - self.means(model.mu)
        squared = np.einsum("nki,kij,nkj->nk", gaps, self.precision(sigma), gaps)
        density = self.exponent(squared) + self.log_scale(np.linalg.det(sigma)) + self.constant(model.dim, model.k)
        return self.log_weights(model.pi) + self.log_density(density)


RIGHT = Table()
UNWEIGHTED = Table(log_weights=np.zeros_like)

OF_THE_TABLE = [
    Mistake(
        "Leaves out the weights pi",
        "Every component counts the same, however small its share. Each density is multiplied by its weight.",
        UNWEIGHTED,
        Table(log_weights=lambda pi: -np.log(len(pi))),
    ),
    Mistake(
        "Adds the weight itself to the log density",
        "In log space the product of weight and density is a sum of two logarithms. The weight needs its log too.",
        Table(log_weights=same),
        section=LOG_SPACE,
    ),
    Mistake(
        "Multiplies the log density by the weight",
        "That raises the density to the power pi. In log space, a product becomes a sum of logarithms.",
        lambda model: model.pi * UNWEIGHTED(model),
        lambda model: np.log(model.pi) * UNWEIGHTED(model),
        section=LOG_SPACE,
    ),
    Mistake(
        "Applies the weights twice", "Each density is multiplied by its weight once.", Table(lambda pi: 2 * np.log(pi))
    ),
    Mistake(
        "Divides by the weights",
        "Small components are favoured. Each density is multiplied by its weight.",
        Table(lambda pi: -np.log(pi)),
    ),
    Mistake(
        "Adds the weight to the density",
        "The probability of choosing a component and then the point is a product, not a sum.",
        lambda model: np.log(model.pi + np.exp(UNWEIGHTED(model))),
    ),
    Mistake(
        "Uses a density where its logarithm belongs",
        "`pdf` is added to a log weight, or exponentiated as if it were a log. In log space, use the log density.",
        Table(log_density=np.exp),
        lambda model: np.exp(RIGHT(model)),
        section=LOG_SPACE,
    ),
    Mistake(
        "Mixes logarithms of different bases",
        "The log density is a natural logarithm, so the weight's must be too.",
        Table(np.log10),
        Table(np.log2),
    ),
    Mistake(
        "Uses only the diagonal of each covariance",
        "Without the off-diagonal entries a component can't tilt. Use the whole matrix; `*` between arrays is not "
        "a matrix product.",
        Table(covariances=diagonal),
        Table(precision=lambda sigma: diagonal(np.linalg.inv(sigma))),
        Table(precision=lambda sigma: np.linalg.inv(diagonal(sigma))),
        section=MODEL,
    ),
    Mistake(
        "Ignores the covariances",
        "Every component is treated as a unit ball. Pass each one's own covariance.",
        Table(covariances=lambda sigma: diagonal(np.ones_like(sigma))),
        section=MODEL,
    ),
    Mistake(
        "Uses one covariance for all components",
        "Each component has its own matrix. Check the index on `self.sigma`.",
        Table(covariances=lambda sigma: sigma[[0] * len(sigma)]),
        Table(covariances=lambda sigma: sigma[[-1] * len(sigma)]),
        Table(covariances=lambda sigma: sigma.mean(axis=0) + 0 * sigma),
        section=MODEL,
    ),
    Mistake(
        "Uses one mean for all components",
        "Each component is centred on its own mean. Check the index on `self.mu`, and that it is subtracted.",
        Table(means=lambda mu: mu[[0] * len(mu)]),
        Table(means=lambda mu: mu[[-1] * len(mu)]),
        Table(means=np.zeros_like),
        section=MODEL,
    ),
    Mistake(
        "Uses the covariance where its inverse belongs",
        "The exponent needs the inverse: a wide component should forgive distance, not punish it.",
        Table(precision=same),
        Table(covariances=np.linalg.inv),
        section=MODEL,
    ),
    Mistake(
        "Inverts the covariance entry by entry",
        "`1 / sigma` and `sigma ** -1` are not the matrix inverse.",
        Table(precision=lambda sigma: 1 / sigma),
        section=MODEL,
    ),
    Mistake(
        "Uses the Cholesky factor the wrong way round",
        "With sigma = L Lᵀ, the deviations are solved against L, once. Its transpose gives another ellipse.",
        Table(
            precision=lambda sigma: np.linalg.inv(np.linalg.cholesky(sigma).swapaxes(1, 2) @ np.linalg.cholesky(sigma))
        ),
        section=MODEL,
    ),
    Mistake(
        "Confuses a covariance with its square root",
        "`self.sigma` already holds variances. Use it as it is, without a root or a square.",
        Table(precision=lambda sigma: np.linalg.inv(sigma @ sigma)),
        Table(covariances=lambda sigma: sigma @ sigma),
        Table(covariances=np.square),
        section=MODEL,
    ),
    Mistake(
        "Leaves out the ½ in the exponent",
        "Each density falls off twice as fast as it should, as if its covariance were halved.",
        Table(exponent=np.negative),
        section=MODEL,
    ),
    Mistake(
        "Has the wrong sign in the exponent",
        "Your density grows with the distance from the mean, where it should fall.",
        Table(exponent=lambda squared: 0.5 * squared),
        lambda model: -RIGHT(model),
        section=MODEL,
    ),
    Mistake(
        "Does not use the squared Mahalanobis distance",
        "The quadratic form is the squared distance already, and goes into the exponent with no root and no square.",
        Table(exponent=lambda squared: -0.5 * np.sqrt(squared)),
        Table(exponent=lambda squared: -0.5 * squared**2),
        section=MODEL,
    ),
    Mistake(
        "Leaves out the determinant",
        "It differs between components, so it does not cancel. Without it, wide components get too much.",
        Table(log_scale=np.zeros_like),
        Table(log_scale=np.zeros_like, constant=lambda d, k: 0),
        section=MODEL,
    ),
    Mistake(
        "Takes the wrong power of the determinant",
        "The density is divided by the determinant's square root. Check the root or the ½, and its sign.",
        *(Table(log_scale=lambda det, p=p: p * np.log(det)) for p in (-1, 0.5, -0.25, 1)),  # type: ignore[misc]
        Table(log_scale=lambda det: -np.log(det), constant=lambda d, k: -d * np.log(2 * np.pi)),
        Table(log_scale=lambda det: 0.5 * np.log(det), constant=lambda d, k: 0.5 * d * np.log(2 * np.pi)),
        section=MODEL,
    ),
    Mistake(
        "Uses the determinant where its logarithm belongs",
        "In log space, every factor of the density needs its logarithm.",
        Table(log_scale=lambda det: -0.5 * det),
        section=LOG_SPACE,
    ),
]


def finished(finish: Change) -> list[Mistake]:
    def answer(table: Callable[[EMModel], np.ndarray]) -> Callable[[EMModel], Any]:
        return lambda model: finish(table(model))

    return [mistake.adapted(answer) for mistake in OF_THE_TABLE]


def from_logs(finish: Change) -> Callable[[EMModel], Any]:
    return lambda model: finish(RIGHT(model))


def from_densities(finish: Change) -> Callable[[EMModel], Any]:
    return lambda model: finish(np.exp(RIGHT(model)))


def rows(table: np.ndarray) -> np.ndarray:
    return table.sum(axis=1, keepdims=True)


def padded(finish: Callable[[np.ndarray, float], Any], *exponents: int) -> list[Callable[[EMModel], Any]]:
    return [from_densities(lambda p, e=10.0**-n: finish(p, e)) for n in exponents]  # type: ignore[misc]


OF_THE_E_STEP = [
    *finished(lambda table: softmax(table, axis=1)),
    Mistake(
        "Normalises over the points",
        "Your columns sum to 1. Each point shares itself out among the components, so each row should.",
        from_logs(lambda table: softmax(table, axis=0)),
        from_logs(lambda table: softmax(table - table.max(axis=1, keepdims=True), axis=0)),
    ),
    Mistake(
        "Normalises over the whole table",
        "All N × k entries together sum to 1. Each row should, so the sum needs an axis.",
        from_logs(softmax),
        from_logs(lambda table: softmax(table - table.max(axis=1, keepdims=True))),
    ),
    Mistake(
        "Does not normalise",
        "These are weighted densities, not probabilities. Each row must be divided by its sum.",
        from_logs(np.exp),
        from_logs(lambda table: np.exp(table - table.max(axis=1, keepdims=True))),
    ),
    Mistake(
        "Returns logarithms",
        "The values are still in log space. The M-step needs the responsibilities themselves, between 0 and 1.",
        from_logs(lambda table: table - logsumexp(table, axis=1, keepdims=True)),
        from_logs(same),
        section=LOG_SPACE,
    ),
    Mistake(
        "Normalises the logarithms as if they were densities",
        "A ratio of logs is not a ratio of densities, and a sum of logs is not the log of a sum.",
        from_logs(lambda table: table / rows(table)),
        from_logs(lambda table: np.exp(table - rows(table))),
        from_logs(lambda table: np.exp(table / logsumexp(table, axis=1, keepdims=True))),
        lambda model: model.pi * UNWEIGHTED(model) / rows(model.pi * UNWEIGHTED(model)),
        section=LOG_SPACE,
    ),
    Mistake(
        "Shifts each column by its own maximum",
        "A different shift for each component changes the ratios within a row. Shift each row by that row's maximum.",
        from_logs(lambda table: softmax(table - table.max(axis=0), axis=1)),
        section=LOG_SPACE,
    ),
    Mistake(
        "Gives each point wholly to one component",
        "That is the K-means step. Responsibilities are probabilities, so a point between components is shared.",
        from_logs(lambda table: table == table.max(axis=1, keepdims=True)),
        from_logs(lambda table: table.argmax(axis=1)),
    ),
    Mistake(
        "Leaves the weights out of the denominator",
        "The denominator is the sum of the numerators, weights included. Otherwise the rows do not sum to 1.",
        lambda model: model.pi * softmax(UNWEIGHTED(model), axis=1),
    ),
    Mistake(
        "Leaves the weights out of the numerator",
        "Each numerator is a weight times a density, just like the terms of the denominator.",
        lambda model: np.exp(UNWEIGHTED(model)) / rows(np.exp(RIGHT(model))),
    ),
    Mistake(
        "Normalises before the row is complete",
        "The division happens inside the loop over components, by a total that lacks the later ones.",
        from_densities(lambda p: p / p.cumsum(axis=1)),
    ),
    Mistake(
        "Leaves out the last component",
        "The loop over components ends one short.",
        from_densities(lambda p: np.c_[p[:, :-1], np.zeros(len(p))] / rows(p[:, :-1])),
    ),
    Mistake(
        "Adds a small number to the denominator",
        "Densities can be smaller than that number, and then the row no longer sums to 1. Work in log space instead.",
        *padded(lambda p, e: p / (rows(p) + e), 6, 2, 3, 4, 5, 7),
        section=LOG_SPACE,
    ),
    Mistake(
        "Puts a floor under the densities",
        "Small densities are raised to, or by, a constant, which changes their ratios. Work in log space instead.",
        *padded(lambda p, e: (p + e) / rows(p + e), 6, 3, 4, 5, 7),
        *padded(lambda p, e: p.clip(e) / rows(p.clip(e)), 3, 4, 5, 6),
        section=LOG_SPACE,
    ),
    Mistake(
        "Rounds the responsibilities",
        "Rounded rows no longer sum to 1, and small shares vanish. Round only what you print.",
        *(from_logs(lambda table, n=n: softmax(table, axis=1).round(n)) for n in (2, 1, 3, 4)),  # type: ignore[misc]
    ),
    Mistake(
        "Divides 0 by 0 for a far point",
        "Far from every component, all densities underflow to 0, and the row becomes NaN. Stay in log space until "
        "each row has been shifted by its own maximum.",
        from_densities(lambda p: p / rows(p)),
        section=LOG_SPACE,
    ),
    Mistake(
        "Shares a far point out without looking at it",
        "When all densities underflow, your row falls back on fixed shares. Yet one component can be far likelier "
        "than the others, and log space keeps that ratio.",
        *padded(lambda p, e: (p + e) / rows(p + e), 300),
        lambda model: np.where(rows(np.exp(RIGHT(model))) > 0, softmax(RIGHT(model), axis=1), model.pi),
        section=LOG_SPACE,
    ),
    Mistake(
        "Gives a far point to no component",
        "When all densities underflow, your guard against dividing by 0 leaves a row of zeros, so the point drops "
        "out of the fit. Log space keeps the ratios.",
        *padded(lambda p, e: p / (rows(p) + e), 300),
        section=LOG_SPACE,
    ),
]


def total(table: np.ndarray) -> float:
    return logsumexp(table, axis=1).sum()


def with_constant(constant: Callable[[int, int], float]) -> Callable[[EMModel], float]:
    return lambda model: total(Table(constant=constant)(model))


OF_THE_LOG_LIKELIHOOD = [
    *finished(total),
    Mistake(
        "Averages over the points",
        "Your value is the total divided by the number of points. The exercise asks for the total.",
        from_logs(lambda table: total(table) / len(table)),
    ),
    Mistake(
        "Returns one value for each point",
        "These are the points' log densities. The log-likelihood is their sum, one number.",
        from_logs(lambda table: logsumexp(table, axis=1)),
    ),
    Mistake(
        "Returns the negative log-likelihood",
        "The sign is reversed, so your value falls as the fit improves.",
        from_logs(lambda table: -total(table)),
    ),
    Mistake(
        "Uses a logarithm of another base",
        "The exercise asks for the natural logarithm.",
        from_logs(lambda table: total(table) / np.log(10)),
        from_logs(lambda table: total(table) / np.log(2)),
    ),
    Mistake(
        "Adds the components' logarithms",
        "A point's density is a sum over components, and the log of a sum is not the sum of the logs.",
        from_logs(np.sum),
        lambda model: (model.pi * UNWEIGHTED(model)).sum(),
    ),
    Mistake(
        "Takes one logarithm of the sum over all points",
        "Independent points multiply, so each needs its own logarithm before they are added.",
        from_logs(logsumexp),
    ),
    Mistake(
        "Sums over the points inside the logarithm",
        "The axes are swapped. Components are summed inside the logarithm, and points outside.",
        from_logs(lambda table: total(table.T)),
    ),
    Mistake(
        "Counts only each point's likeliest component",
        "A point's density has a part from every component, not just from the largest.",
        from_logs(lambda table: table.max(axis=1).sum()),
    ),
    Mistake(
        "Does not add the shift back",
        "Subtracting each row's maximum is safe in the E-step, where it cancels. Here it must be added again.",
        from_logs(lambda table: total(table - table.max(axis=1, keepdims=True))),
        from_logs(lambda table: total(table - table.max())),
        from_logs(lambda table: total(table - table.max()) + table.max()),
        section=LOG_SPACE,
    ),
    Mistake(
        "Weights the logarithms by the responsibilities",
        "That is the quantity which the M-step maximises, a lower bound. The log-likelihood needs no responsibilities.",
        from_logs(lambda table: (softmax(table, axis=1) * table).sum()),
    ),
    Mistake(
        "Uses normalised responsibilities",
        "Each row of responsibilities sums to 1, whose logarithm is 0. Use the weighted densities before they are "
        "normalised.",
        from_logs(lambda table: 0.0),
    ),
    Mistake(
        "Takes no logarithm",
        "Your value is a sum of densities. Each point's density needs its logarithm first.",
        from_densities(np.sum),
    ),
    Mistake(
        "Counts only one point",
        "The total is overwritten for each point, or returned inside the loop.",
        from_logs(lambda table: total(table[-1:])),
        from_logs(lambda table: total(table[:1])),
    ),
    Mistake(
        "Leaves out a point",
        "The loop over points skips the first or the last one.",
        from_logs(lambda table: total(table[:-1])),
        from_logs(lambda table: total(table[1:])),
    ),
    Mistake(
        "Leaves out some components",
        "A point's density is overwritten for each component, or the loop ends early. All k terms are added.",
        *(from_logs(lambda table, s=s: total(table[:, s])) for s in np.s_[-1:, :1, :-1, 1:]),  # type: ignore[misc]
    ),
    Mistake(
        "Carries the density over from one point to the next",
        "The sum over components is not reset for each point.",
        from_densities(lambda p: np.log(p.sum(axis=1).cumsum()).sum()),
    ),
    Mistake(
        "Gets the constant with 2π wrong",
        "It cancels in the E-step, but not here. The density is divided by 2π to the power d / 2, for d coordinates.",
        *(with_constant(lambda d, k, p=p: p * np.log(2 * np.pi)) for p in (0, -0.5, -2, 1)),  # type: ignore[misc]
        with_constant(lambda d, k: -0.5 * k * np.log(2 * np.pi)),
        with_constant(lambda d, k: -0.5 * d * np.log(np.pi)),
        section=MODEL,
    ),
    Mistake(
        "Adds a small number before the logarithm",
        "Densities can be as small as that number, so the total is too high. Work in log space instead.",
        *padded(lambda p, e: np.log(rows(p) + e).sum(), 6, 2, 3, 4, 5),
        section=LOG_SPACE,
    ),
    Mistake(
        "Takes the logarithm of 0 for a far point",
        "Far from every component the density underflows, and the total becomes −∞. Add the components in log "
        "space, shifted by each point's own maximum.",
        from_densities(lambda p: np.log(rows(p)).sum()),
        section=LOG_SPACE,
    ),
    Mistake(
        "Has the constant for two dimensions",
        "2π is the whole constant only when d is 2. In general it is raised to the power d / 2.",
        with_constant(lambda d, k: -np.log(2 * np.pi)),
        section=MODEL,
    ),
]
