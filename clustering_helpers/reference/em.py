"""Answers to 03_em."""

import numpy as np

from clustering_helpers.models import EMModel


def expectation(self: EMModel) -> np.ndarray:
    """Return the (N, k) responsibilities: row n is the probability of each component, given point n."""
    log_joint = log_joint_densities(self)
    joint = np.exp(log_joint - log_joint.max(axis=0))  # each point's largest term is now 1, never 0
    return (joint / joint.sum(axis=0)).T


def maximization(self: EMModel, r: np.ndarray) -> None:
    """Set self.pi (k,), self.mu (k, d) and self.sigma (k, d, d) from the (N, k) responsibilities r."""
    sizes = r.sum(axis=0)
    self.pi = sizes / self.N
    self.mu = r.T @ self.X / sizes[:, None]
    scatter = np.zeros((self.k, self.dim, self.dim))
    for block, points in self.blocks():  # points is self.X[block].T
        for c in range(self.k):
            deviations = points - self.mu[c][:, None]  # centre first, so that an offset costs no digits
            scatter[c] += (r[block, c] * deviations) @ deviations.T
    self.sigma = scatter / sizes[:, None, None] + self.sigma_correction


def log_likelihood(self: EMModel) -> float:
    """Return the natural log of the mixture's density, summed over all points."""
    log_joint = log_joint_densities(self)
    peak = log_joint.max(axis=0)
    return float((peak + np.log(np.exp(log_joint - peak).sum(axis=0))).sum())


def log_joint_densities(model: EMModel) -> np.ndarray:
    """Return a (k, N) array whose row c is log(pi[c]) + multivariate_normal.logpdf(X, mu[c], sigma[c]).

    That one line is a right answer too. Written out, the density is several times as fast.
    """
    whiten = np.linalg.inv(np.linalg.cholesky(model.sigma))  # turns each component into a unit ball
    log_scales = np.log(model.pi) - 0.5 * np.linalg.slogdet(2 * np.pi * np.asarray(model.sigma))[1]
    log_joint = np.empty((model.k, model.N))
    for block, points in model.blocks():  # points is model.X[block].T
        for c in range(model.k):
            z = whiten[c] @ (points - model.mu[c][:, None])
            log_joint[c, block] = log_scales[c] - 0.5 * np.einsum("dn,dn->n", z, z)  # each column's squared length
    return log_joint
