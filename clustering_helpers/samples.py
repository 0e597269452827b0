"""More data for the lessons. Every call returns a new array. data/CREDITS.md says where each set comes from."""

import numpy as np
from PIL import Image

from clustering_helpers.datasets import DATA

THREE_GROUPS_MAT = DATA / "three_groups.mat"  # 300 points in 2-D, in the variable X
OLD_FAITHFUL_CSV = DATA / "old_faithful.csv"
SPREADSHEET_CSV = DATA / "spreadsheet.csv"  # a title, a text column, semicolons and decimal commas


def photo() -> np.ndarray:
    """A colour photo: a (120, 180, 3) array of uint8, with red, green and blue from 0 to 255."""
    with Image.open(DATA / "photo.png") as picture:
        return np.array(picture)


def old_faithful() -> np.ndarray:
    """272 eruptions of a geyser: how long each lasted, and the wait until the next, both in minutes."""
    return np.loadtxt(OLD_FAITHFUL_CSV, delimiter=",", skiprows=1)


def wines() -> tuple[np.ndarray, np.ndarray, list[str]]:
    """178 Italian wines: their (178, 13) measurements, their grape varieties (0 to 2) and the measurements' names."""
    from sklearn.datasets import load_wine  # part of scikit-learn, so nothing is downloaded

    wine = load_wine()
    return wine.data, wine.target, wine.feature_names


def nine_groups() -> np.ndarray:
    """Nine tight groups of 20 points on a grid: easy for the eye, but hard for a random start."""
    centres = 10.0 * np.indices((3, 3)).reshape(2, -1).T
    return np.random.RandomState(0).normal(centres.repeat(20, axis=0), 0.7)


def no_clusters() -> np.ndarray:
    """400 points spread uniformly over a square."""
    return np.random.RandomState(0).uniform(0, 10, size=(400, 2))


def rings() -> np.ndarray:
    """Two rings of 200 points around the origin: the inner one first, of radius 2, then one of radius 5."""
    random = np.random.RandomState(0)
    angles, radii = random.uniform(0, 2 * np.pi, 400), random.normal(np.repeat([2, 5], 200), 0.2)
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])
