"""Writing files so that a kill at any moment leaves the old content or the new."""

from pathlib import Path


def write(path: Path, content: str | bytes) -> None:
    """Replace the file in one step, unless it already holds this content."""
    data = content.encode() if isinstance(content, str) else content
    if path.is_file() and path.read_bytes() == data:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(data)
    partial.replace(path)
