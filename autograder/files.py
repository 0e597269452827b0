"""Writing files so that a kill at any moment leaves the old content or the new."""

import io
from collections.abc import Collection, Mapping
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo


def write(path: Path, content: str | bytes) -> None:
    """Replace the file in one step, unless it already holds this content."""
    data = content.encode() if isinstance(content, str) else content
    if path.is_file() and path.read_bytes() == data:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(data)
    partial.replace(path)


def zipped(contents: Mapping[str, str | bytes | Path], executable: Collection[str] = ()) -> bytes:
    """A zip that depends on its contents alone, not on the time."""
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, content in contents.items():
            member = ZipInfo(name)
            member.external_attr = (0o100755 if name in executable else 0o100644) << 16
            archive.writestr(member, content.read_bytes() if isinstance(content, Path) else content, ZIP_DEFLATED)
    return packed.getvalue()
