"""find_closest_centroids: the assignment step, as a function."""

from autograder.exercises import Call, Exercise, rules
from autograder.exercises.shared import quantities
from autograder.exercises.shared.assignment import (
    HINTS,
    IGNORES,
    expect_nearest,
    in_the_millions,
    in_the_plane,
    other_dimensions,
    problem,
)
from autograder.exercises.shared.assignment_mistakes import AS_FUNCTIONS
from autograder.exercises.shared.lloyd import default_start
from clustering_helpers import reference

MORE_THAN_A_BLOCK = 1030  # for an answer that takes up to 1,024 rows at a time

EXERCISE = Exercise(
    name="find_closest_centroids",
    lesson="02_initialization",
    order=1,
    points=5,
    answer=reference.find_closest_centroids,
    returns=("labels",),
    section="Assigning points",
    fixed=lambda X: Call({"X": X, "centroids": default_start(X)}),
    # No ordinary case has one dimension, since a right answer may plot the first two columns.
    fresh=lambda random: [*in_the_plane(random), *other_dimensions(random)[:-1]],
    costly=lambda random: [problem(random, MORE_THAN_A_BLOCK, 2)],
    expect=expect_nearest,
    rules=[rules.large_spread(in_the_millions)],
    shapes={"X": "N d", "centroids": "k d", "labels": "N"},
    quantities=quantities.of_assignment,
    hints=HINTS,
    mistakes=AS_FUNCTIONS,
    ignores=IGNORES,
)
