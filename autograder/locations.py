"""Where the project's own files are, in a checkout and when installed."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
CHECKOUT = PACKAGE.parent
HELPERS = CHECKOUT / "clustering_helpers"
SOLUTIONS = PACKAGE / "solutions" if (PACKAGE / "solutions").is_dir() else CHECKOUT / "solutions"  # a wheel has a copy


def notebook_in(folder: Path, lesson: str) -> Path:
    return folder / lesson / f"{lesson}.ipynb"
