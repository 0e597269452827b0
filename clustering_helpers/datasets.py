"""The three fixed data sets, stored so that no library release can move them."""

from pathlib import Path

import numpy as np

DATA = Path(__file__).parent / "data"


def fixed_sets() -> dict[str, np.ndarray]:
    """New copies of X, X1 and X2, by name."""
    with np.load(DATA / "fixed.npz") as stored:
        return dict(stored)


X, X1, X2 = fixed_sets().values()
