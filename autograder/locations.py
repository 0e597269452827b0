"""Where the project's own files are, in a checkout and when installed."""

from pathlib import Path

DISTRIBUTION = "kmeans-em-course"
PACKAGE = Path(__file__).resolve().parent
CHECKOUT = PACKAGE.parent
HELPERS = CHECKOUT / "clustering_helpers"
SOLUTIONS = PACKAGE / "solutions" if (PACKAGE / "solutions").is_dir() else CHECKOUT / "solutions"  # a wheel has a copy


def notebook_in(folder: Path, lesson: str) -> Path:
    return folder / lesson / f"{lesson}.ipynb"


def package_files(package: Path) -> dict[str, Path]:
    """The package's code and data, by their paths from its parent."""
    named = {path.relative_to(package.parent).as_posix(): path for path in sorted(package.rglob("*")) if path.is_file()}
    return {name: path for name, path in named.items() if "/." not in name and "/__pycache__/" not in name}
