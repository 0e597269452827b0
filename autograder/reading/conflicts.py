"""A file in which git has left a merge conflict."""

import re

MARKER = re.compile(rb"^(<{7}|\|{7}|={7}|>{7})(?: [^\n]*)?\r?(?:\n|\Z)", re.MULTILINE)


def has_conflict(data: bytes) -> bool:
    return b"<<<<<<<" in data and {b"<<<<<<<", b"=======", b">>>>>>>"} <= set(MARKER.findall(data))


def sides(data: bytes) -> tuple[bytes, bytes]:
    """The file as it was on each side of the merge."""
    first, *rest = MARKER.split(data)
    parts = [(b">>>>>>>", first), *zip(rest[::2], rest[1::2], strict=True)]
    ours, theirs = (
        b"".join(text for marker, text in parts if marker in (opening, b">>>>>>>"))
        for opening in (b"<<<<<<<", b"=======")
    )
    return ours, theirs
