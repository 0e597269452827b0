"""Turning students' ids into keys that every file system, and nbgrader, takes as one folder name."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

MAX_BYTES = 120
# What Windows forbids, what nbgrader's globs and formgrader's addresses would misread, and bytes that are not text.
UNSAFE = re.compile(r'[<>:"/\\|?*\[\]#%\x00-\x1f\x7f\ud800-\udfff]|^[\s.]|[\s.]\Z')
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|\Z)", re.IGNORECASE)


def student_keys(ids: Iterable[str]) -> dict[str, str]:
    """Each id's key: the id itself where that is safe. No two keys differ in letter case alone."""
    keys = {raw: raw if _is_safe(raw) else _fingerprinted(raw) for raw in ids}
    uses = Counter(_folded(key) for key in keys.values())
    return {raw: key if uses[_folded(key)] == 1 else _fingerprinted(raw) for raw, key in keys.items()}


def _is_safe(raw: str) -> bool:
    return not UNSAFE.search(raw) and not WINDOWS_DEVICE.match(raw) and 0 < len(raw.encode()) <= MAX_BYTES


def _fingerprinted(raw: str) -> str:
    readable = re.sub(r"[^\w-]+", "_", raw)[:25]
    return f"{readable}-{hashlib.sha256(raw.encode(errors='surrogatepass')).hexdigest()[:10]}"


def _folded(key: str) -> str:
    return unicodedata.normalize("NFC", key).casefold()
