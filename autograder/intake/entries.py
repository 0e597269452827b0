"""The files of a folder or a zip, listed without reading or unpacking them."""

import os
import re
import stat
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from autograder.errors import UserError


class Limits(NamedTuple):
    files: int
    gigabytes: int  # once unpacked


MAX_FILE_BYTES = 100 * 10**6
DOWNLOAD_LIMITS = Limits(files=500_000, gigabytes=50)
STUDENT_ZIP_LIMITS = Limits(files=50_000, gigabytes=2)

ZIP_FAULTS = (OSError, EOFError, ValueError, NotImplementedError, BadZipFile, zlib.error)
ENCRYPTED, UTF8_NAME = 0x1, 0x800  # flags of a zip's member
LINK = "is a link or a special file, and those are not followed"
# Moodle's folder starts with a dot for a student whose first name is entered as one.
CLUTTER = re.compile(
    r"\._.*|\.(?!.*_assignsubmission_).*|__MACOSX|__pycache__|site-packages|Thumbs\.db|desktop\.ini|clustering_helpers"
)
# Browsers add .json or .txt, and Canvas numbers a repeat before the last suffix.
SUFFIX = re.compile(r"(\.ipynb|\.py|\.zip)((-[\w-]+| ?\(\d+\))?\.(json|txt))?\Z", re.IGNORECASE)
NOTEBOOK_START = re.compile(rb'(\xef\xbb\xbf)?\s*\{.*"(cells|nbformat)"\s*:', re.DOTALL)


class Unreadable(UserError):
    """A file or zip that cannot be used. The message names it."""


@dataclass(frozen=True, eq=False)
class Entry:
    """One file, on disk or in a zip."""

    parts: tuple[str, ...]  # its path in the download
    size: int
    location: Path | tuple[ZipFile, ZipInfo]
    obstacle: str = ""  # why it must not be opened

    @property
    def label(self) -> str:
        return "/".join(self.parts)

    @property
    def stem(self) -> str:
        name = self.parts[-1]
        return name[: found.start()] if (found := SUFFIX.search(name)) else Path(name).stem

    @cached_property
    def kind(self) -> str | None:
        """What it holds: .ipynb, .py, .zip, or None if it cannot hold answers."""
        if found := SUFFIX.search(self.parts[-1]):
            return found[1].lower()
        if Path(self.parts[-1]).suffix.lower() in ("", ".json", ".txt"):
            with suppress(Unreadable):
                return ".ipynb" if NOTEBOOK_START.match(self.read(4096)) else None
        return None

    def unwrapped(self) -> "Entry":
        """The same file, seen from inside its outermost folder."""
        return replace(self, parts=self.parts[1:])

    def check(self) -> None:
        if self.obstacle:
            raise Unreadable(f"{self.label} {self.obstacle}.")
        if self.size > MAX_FILE_BYTES:
            raise Unreadable(f"{self.label} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB.")

    def read(self, at_most: int | None = None) -> bytes:
        self.check()
        try:
            with self._open() as file:
                return file.read(at_most or self.size + 1)  # bounded, since a zip can understate a size
        except ZIP_FAULTS as error:
            raise Unreadable(f"{self.label} cannot be read: {error}.") from error

    def _open(self) -> IO[bytes]:
        if isinstance(self.location, Path):
            return self.location.open("rb")
        archive, member = self.location
        return archive.open(member)


def file_entry(path: Path) -> Entry:
    return Entry((_clean(path.name),), path.stat().st_size, path)


def folder_entries(folder: Path, parents: tuple[str, ...] = ()) -> Iterator[Entry]:
    """Every file below the folder, except clutter."""
    try:
        with os.scandir(folder) as listing:
            children = [child for child in listing if not CLUTTER.fullmatch(child.name)]
    except OSError as error:
        if not parents:
            raise Unreadable(f"{folder} cannot be read: {error.strerror}.") from error
        yield Entry(parents, 0, folder, f"cannot be read: {error.strerror}")
        return
    for child in children:
        parts, path = (*parents, _clean(child.name)), folder / child.name
        if child.is_dir(follow_symlinks=False):
            yield from folder_entries(path, parts)
        elif child.is_file(follow_symlinks=False):
            yield Entry(parts, child.stat().st_size, path)
        else:
            yield Entry(parts, 0, path, LINK)


def open_zip(file: Path | IO[bytes], label: str, limits: Limits) -> ZipFile:
    """The zip, if it is whole, within the limits, and has no path that leads out of it."""
    try:
        archive = ZipFile(file)
    except ZIP_FAULTS as error:
        raise Unreadable(f"{label} is damaged or is not a zip file ({error}).") from error
    if reason := _refusal(archive.infolist(), limits):
        archive.close()
        raise Unreadable(f"{label} is refused: {reason}.")
    return archive


def zip_entries(archive: ZipFile, parents: tuple[str, ...] = ()) -> Iterator[Entry]:
    """Every file in the zip, except clutter."""
    for member in archive.infolist():
        name = _member_name(member)
        parts = [part for part in name.split("/") if part not in ("", ".")]
        if parts and not name.endswith("/") and not any(map(CLUTTER.fullmatch, parts)):
            yield Entry((*parents, *parts), member.file_size, (archive, member), _obstacle(member))


def _refusal(members: list[ZipInfo], limits: Limits) -> str | None:
    if len(members) > limits.files:
        return f"it holds more than {limits.files:,} files"
    if sum(member.file_size for member in members) > limits.gigabytes * 10**9:
        return f"it unpacks to more than {limits.gigabytes} GB"
    for name in map(_member_name, members):
        if re.match(r"/|[A-Za-z]:/", name) or ".." in name.split("/"):
            return f"the path {name!r} leads outside it"
    return None


def _obstacle(member: ZipInfo) -> str:
    if stat.S_ISLNK(member.external_attr >> 16):
        return LINK
    if member.flag_bits & ENCRYPTED:
        return "is protected by a password"
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # zipfile cannot bound the others' output
        return "is compressed by an unusual method; unpack the zip first"
    return ""


def _member_name(member: ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & UTF8_NAME:  # macOS writes UTF-8 without saying so
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return _clean(name.replace("\\", "/"))


def _clean(name: str) -> str:
    """One spelling on all systems, and valid text."""
    return unicodedata.normalize("NFC", name.encode(errors="backslashreplace").decode())
