"""The right answers. `autograder build` copies them into the solved notebooks; students never get this folder."""

from clustering_helpers import models
from clustering_helpers.reference.choosing_k import best_of_restarts, bic, inertia, sample_mixture, silhouette
from clustering_helpers.reference.em import expectation, log_likelihood, maximization
from clustering_helpers.reference.initialization import (
    compress_image,
    compute_centroids,
    find_closest_centroids,
    init_centroids,
    kmeans_plus_plus,
    run_k_means,
)
from clustering_helpers.reference.kmeans import get_labels, run

__all__ = [
    "EMModel",
    "KmeansModel",
    "best_of_restarts",
    "bic",
    "compress_image",
    "compute_centroids",
    "expectation",
    "find_closest_centroids",
    "get_labels",
    "inertia",
    "init_centroids",
    "kmeans_plus_plus",
    "log_likelihood",
    "maximization",
    "run",
    "run_k_means",
    "sample_mixture",
    "silhouette",
]


class KmeansModel(models.KmeansModel):
    """The finished K-means model."""

    get_labels = get_labels
    run = run


class EMModel(models.EMModel):
    """The finished Gaussian mixture."""

    expectation = expectation
    maximization = maximization
    log_likelihood = log_likelihood
