"""Edge rules that several exercises share."""

from autograder.exercises.declaration import Draw, Rule
from clustering_helpers.checking.suite import Cause


def any_dimension(draw: Draw) -> Rule:
    why = (
        "Your code is right in the plane but not when points have another number of coordinates. "
        "Look for a 2, or for columns named one by one, and take the dimension from the input."
    )
    return Rule("any dimension", draw, Cause("Does not hold outside two dimensions", why))


def integer_data(draw: Draw, name: str = "integer data") -> Rule:
    why = (
        "Your code is right on floats but not on integers. An array made with `copy`, `zeros_like` or the input's "
        "dtype holds whole numbers only, and cuts off the fractions that are stored in it."
    )
    return Rule(name, draw, Cause("Goes wrong on integer input", why))


def large_spread(draw: Draw) -> Rule:
    why = (
        "Your code is right on small numbers but not when distances are in the millions. A search that starts from "
        "a “large enough” number never finds anything below it; only infinity is large enough."
    )
    return Rule("spread in the millions", draw, Cause("Goes wrong when distances are large", why))


def empty_cluster(draw: Draw, section: str = "") -> Rule:
    why = (
        "Your code is right while every cluster has points, but not when one has none. "
        "The exercise says what should happen to it."
    )
    return Rule("empty cluster", draw, Cause("Goes wrong when a cluster is empty", why, section))
