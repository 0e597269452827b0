"""Load a user's own points from a .mat, .npy or .csv file, or say why that cannot be done."""

import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.io import loadmat, whosmat
from scipy.io.matlab import MatReadError

from clustering_helpers.text_tables import read_table

MAX_MEGABYTES = 50
MAX_NUMBERS = 50_000_000  # a .mat file is compressed, so its size says little
TEXT_ENDINGS = (".csv", ".tsv", ".txt")
MATLAB_NUMBERS = ("double", "single", "int", "uint", "logical")


def load_points(
    path: str | Path,
    *,
    variable: str | None = None,
    columns: Sequence[str | int] | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    first_line: int | None = None,
    encoding: str = "utf-8-sig",
) -> np.ndarray:
    """Return the points in a file of at most 50 MB as an (N, d) float array, and print what was read and left out.

    A file that is damaged, has gaps or can be read in two ways raises a ValueError that names the cause.

    For a .mat file:
        variable: the matrix to read. By default it is X, or else the only matrix.
    For a .csv, .tsv or .txt file:
        columns: the names or positions (from 0) to read. By default, every column of numbers.
        separator, decimal: the marks between cells and before decimals, if the file leaves them in doubt.
        first_line: the line (from 1) on which the points start, if the file leaves it in doubt.
        encoding: such as "cp1252" or "utf-16", if the file is not UTF-8.
    """
    path = Path(path).expanduser()
    if not path.is_file():
        raise FileNotFoundError(f"There is no file {path.resolve()}. Put it next to the notebook, or give its path.")
    ending = path.suffix.lower()
    try:
        if path.stat().st_size > MAX_MEGABYTES * 1e6:
            raise ValueError(f"The file is over the limit of {MAX_MEGABYTES} MB. Save a sample of its rows.")
        if ending in TEXT_ENDINGS:
            array, notes = read_table(path.read_text(encoding), columns, separator, decimal, first_line)
        elif columns is not None:
            raise ValueError("columns= is for text files. Load every column, then choose with points[:, [0, 2]].")
        elif ending == ".mat":
            array, notes = _read_mat(path, variable)
        elif ending == ".npy":
            array, notes = _read_npy(path), []
        else:
            raise ValueError("Only .mat, .npy, .csv, .tsv and .txt files can be read. Save a spreadsheet as CSV UTF-8.")
        points = _as_points(array)
    except UnicodeError:
        raise ValueError(
            f'{path.name}: The text is not {encoding.removesuffix("-sig").upper()}. Save it as "CSV UTF-8", '
            'or name its encoding, such as encoding="cp1252" or encoding="utf-16".'
        ) from None
    except ValueError as error:
        raise ValueError(f"{path.name}: {error}") from None
    N, d = points.shape
    if d > N:
        notes.append("There are more columns than rows. If each column is a point, transpose the result with .T")
    print(f"{path.name}: N = {N} points, d = {d}.", *notes, sep="\n  ")
    return points


def _read_mat(path: Path, variable: str | None) -> tuple[np.ndarray, list[str]]:
    try:
        shapes = {name: shape for name, shape, kind in whosmat(path) if kind.startswith(MATLAB_NUMBERS)}
    except (MatReadError, NotImplementedError, ValueError, TypeError, IndexError, OSError, zlib.error):
        raise ValueError(
            "The file is damaged, holds a table, or is in MATLAB's -v7.3 or Octave's text format. "
            "Save a plain matrix with save('points.mat', 'X', '-v7')."
        ) from None
    if not shapes:
        raise ValueError("The file holds no plain matrix of numbers. Structs, cells and sparse matrices are not read.")
    if variable is None:
        matrices = [name for name, shape in shapes.items() if max(shape) > 1]
        variable = matrices[0] if len(matrices) == 1 else "X"
    if variable not in shapes:
        raise ValueError(f"There is no matrix {variable!r}. Pass variable= with one of {list(shapes)}.")
    if np.prod(shapes[variable], dtype=float) > MAX_NUMBERS:
        raise ValueError(f"{variable} is over the limit of {MAX_NUMBERS:,} numbers. Save a sample of its rows.")
    try:
        matrix = np.asarray(loadmat(path, variable_names=[variable])[variable])
    except (ValueError, TypeError, OSError, zlib.error):
        raise ValueError("The file is damaged or cut short. Save or download it again.") from None
    return matrix, [f"Read the variable {variable}."]


def _read_npy(path: Path) -> np.ndarray:
    try:
        return np.lib.format.open_memmap(path, mode="r")  # never unpickles, and checks the shape against the size
    except ValueError:
        raise ValueError(
            "The file is damaged or holds Python objects. Save it with np.save(path, np.asarray(points, dtype=float))."
        ) from None


def _as_points(array: np.ndarray) -> np.ndarray:
    if array.dtype.kind not in "biuf":
        raise ValueError(f"The values are of type {array.dtype}, but points need real numbers.")
    if array.ndim not in (1, 2) or array.size == 0:
        raise ValueError(f"The array has shape {array.shape}, but points need one row each: shape (N, d).")
    points = np.array(array, dtype=float, order="C").reshape(len(array), -1)
    gaps = np.flatnonzero(~np.isfinite(points).all(axis=1))
    if len(gaps):
        raise ValueError(
            f"Row {gaps[0]} (from 0) holds NaN or infinity. Fill in or delete such rows: {len(gaps)} in all."
        )
    return points
