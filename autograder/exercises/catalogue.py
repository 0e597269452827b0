"""Every exercise, in the order of its lesson."""

import runpy
from pathlib import Path

from autograder.errors import UserError
from autograder.exercises.centroid_means import COMPUTE_CENTROIDS
from autograder.exercises.compression import COMPRESS_IMAGE
from autograder.exercises.declaration import Exercise
from autograder.exercises.kmeans_loop import CONVERGENCE, RUN_K_MEANS
from autograder.exercises.m_step import M_STEP
from autograder.exercises.mixture_density import E_STEP, LOG_LIKELIHOOD
from autograder.exercises.nearest_centroid import FIND_CLOSEST_CENTROIDS, GET_LABELS
from autograder.exercises.restarts import BEST_OF_RESTARTS
from autograder.exercises.sampling import SAMPLE_MIXTURE
from autograder.exercises.scores import BIC, INERTIA, SILHOUETTE
from autograder.exercises.starts import INIT_CENTROIDS, KMEANS_PLUS_PLUS

BUILT_IN = (
    *(GET_LABELS, CONVERGENCE),
    *(FIND_CLOSEST_CENTROIDS, COMPUTE_CENTROIDS, RUN_K_MEANS, INIT_CENTROIDS, KMEANS_PLUS_PLUS, COMPRESS_IMAGE),
    *(E_STEP, M_STEP, LOG_LIKELIHOOD),
    *(INERTIA, BEST_OF_RESTARTS, SILHOUETTE, BIC, SAMPLE_MIXTURE),
)


def own_exercises(folder: Path) -> list[Exercise]:
    """The exercises that an instructor declared in the folder's .py files."""
    exercises = []
    for path in sorted(folder.glob("*.py")):
        try:
            declared = runpy.run_path(str(path))
        except Exception as error:
            raise UserError(f"{path} can't be loaded: {type(error).__name__}: {error}") from error
        exercises += [value for value in declared.values() if isinstance(value, Exercise)]
    names = [exercise.name for exercise in (*BUILT_IN, *exercises)]
    if taken := {name for name in names if names.count(name) > 1}:
        raise UserError(f"Two exercises are called {taken.pop()}. Rename the one in {folder}.")
    return exercises
