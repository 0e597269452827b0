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
    points = self.X.T.copy()  # (d, N): NumPy is fastest along long rows
    sizes = r.sum(axis=0)
    self.pi = sizes / self.N
    self.mu = r.T @ self.X / sizes[:, None]
    self.sigma = np.empty((self.k, self.dim, self.dim))
    for c in range(self.k):
        deviations = points - self.mu[c][:, None]  # centre first, so that an offset costs no digits
        self.sigma[c] = (r[:, c] * deviations) @ deviations.T / sizes[c] + self.sigma_correction


def log_likelihood(self: EMModel) -> float:
    """Return the natural log of the mixture's density, summed over all points."""
    log_joint = log_joint_densities(self)
    peak = log_joint.max(axis=0)
    return float((peak + np.log(np.exp(log_joint - peak).sum(axis=0))).sum())


def log_joint_densities(model: EMModel) -> np.ndarray:
    """Return log(pi_c N(x_n | mu_c, sigma_c)) as a (k, N) array."""
    points = model.X.T.copy()  # (d, N): NumPy is fastest along long rows
    whiten = np.linalg.inv(np.linalg.cholesky(model.sigma))  # turns each component into a unit ball
    log_scales = np.log(model.pi) - 0.5 * np.linalg.slogdet(2 * np.pi * np.asarray(model.sigma))[1]
    log_joint = np.empty((model.k, model.N))
    for c in range(model.k):
        z = whiten[c] @ (points - model.mu[c][:, None])
        log_joint[c] = log_scales[c] - 0.5 * np.einsum("dn,dn->n", z, z)  # each column's squared length
    return log_joint
