"""Sorting a download's files by the student they belong to."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from autograder.intake.entries import Entry, Unreadable
from autograder.intake.lms import Claim, TopLevel, recognise

TIMESTAMP = "timestamp.txt"
COURSE_MARKER = "nbgrader_config.py"
LESSON_NAME = re.compile(r"\d\d_[a-z_]+")

Owned = list[tuple[Entry, Claim]]


def sort_by_owner(entries: Iterable[Entry], lesson: str) -> tuple[dict[str, Owned], list[str]]:
    """Each student's files by their id, and a line for each file or folder that belongs to nobody."""
    top, strays = _unwrap(_top_level(entries), lesson)
    owned: Owned = []
    if recognised := recognise(top):
        lms, claims = recognised
        for name, files in top.items():
            if name in claims:
                owned += [(entry, claims[name]) for entry in files]
            else:
                strays.append(f"{name}: not named as {lms} names a student's work")
    else:
        owned, unowned = _plain(top, lesson)
        strays += unowned
    students = defaultdict(list)
    for entry, claim in owned:
        students[claim.student].append((entry, claim))
    return students, sorted(strays)


def _top_level(entries: Iterable[Entry]) -> TopLevel:
    top = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: entry.parts):
        top[entry.parts[0]].append(entry)
    return dict(top)


def _is_folder(files: list[Entry]) -> bool:
    return len(files[0].parts) > 1


def _has_work(files: list[Entry]) -> bool:
    return any(entry.kind for entry in files)


def _unwrap(top: TopLevel, lesson: str) -> tuple[TopLevel, list[str]]:
    """Step into folders that merely wrap the download, listing what lies beside them."""
    strays: list[str] = []
    while not recognise(top):
        if COURSE_MARKER in top and "submitted" in top:
            top = _top_level(entry.unwrapped() for entry in top["submitted"])
            continue
        with_work = [name for name, files in top.items() if _has_work(files)]
        if len(with_work) != 1 or not _is_folder(top[with_work[0]]):
            break
        wrapper = with_work[0]
        inside = _top_level(entry.unwrapped() for entry in top[wrapper])
        if _is_one_students(wrapper, inside, lesson):
            break
        strays += [f"{name}: lies outside {wrapper}, which holds the submissions" for name in top if name != wrapper]
        top = inside
    return top, strays


def _is_one_students(folder: str, inside: TopLevel, lesson: str) -> bool:
    """Whether a lone folder is one student's, as opposed to the whole class's."""
    if folder.lower() in ("submitted", "submissions", lesson) or recognise(inside):
        return False
    files = [entry for entries in inside.values() for entry in entries]
    if any(entry.parts[1:] == (TIMESTAMP,) and LESSON_NAME.fullmatch(entry.parts[0]) for entry in files):
        return True
    work = [entry for entry in files if entry.kind]
    if len(work) == 1:
        return len(work[0].parts) == 1 or bool(LESSON_NAME.fullmatch(work[0].parts[0]))
    return any(entry.parts == (lesson, f"{lesson}.ipynb") for entry in work) or (
        f"{lesson}.ipynb" in inside and all(entry.kind == ".py" or lesson in entry.parts[0] for entry in work)
    )


def _plain(top: TopLevel, lesson: str) -> tuple[Owned, list[str]]:
    """Files and folders that are named after their student."""
    owned: Owned = []
    strays = []
    loose = {files[0].stem for files in top.values() if not _is_folder(files) and files[0].kind}
    folders_are_students = any(_is_folder(files) and _has_work(files) for files in top.values()) or not loose
    for name, files in top.items():
        first = files[0]
        if not _is_folder(files):
            if first.stem.endswith("-checkpoint") and first.stem.removesuffix("-checkpoint") in loose:
                continue
            if first.stem in loose:
                owned += [(entry, Claim(first.stem)) for entry in files]
            else:
                strays.append(f"{name}: {first.obstacle or 'not a notebook, a Python file or a zip'}")
        elif any(entry.parts[1:] == (COURSE_MARKER,) for entry in files):
            strays.append(f"{name}: a course folder")
        elif not (folders_are_students or _has_work(files)):
            strays.append(f"{name}: a folder without a notebook")
        elif kept := _without_other_assignments(files, lesson):
            claim = _folder_claim(name, kept)
            owned += [(entry, claim) for entry in kept]
        else:
            strays.append(f"{name}: holds other assignments, but nothing for {lesson}")
    return owned, strays


def _without_other_assignments(files: list[Entry], lesson: str) -> list[Entry]:
    """In an nbgrader tree, a student's folder has a folder for each assignment."""
    assignments = {
        entry.parts[1]
        for entry in files
        if entry.parts[2:] == (TIMESTAMP,) or (entry.parts[2:] and LESSON_NAME.fullmatch(entry.parts[1]))
    }
    if lesson not in assignments:  # a student may have renamed the lesson's folder
        assignments = {name for name in assignments if lesson not in name}
    return [entry for entry in files if entry.parts[1] == lesson or entry.parts[1] not in assignments]


def _folder_claim(student: str, files: list[Entry]) -> Claim:
    stamp = next((entry for entry in files if entry.parts[-1] == TIMESTAMP and len(entry.parts) <= 3), None)
    if stamp is None:
        return Claim(student)
    try:
        return Claim(student, handed_in=_parse_time(stamp.read(200).decode("utf-8-sig")))
    except (Unreadable, ValueError, KeyError, OSError):
        note = f"{stamp.label} is not a time such as 2025-03-01 17:00:00 UTC, so the time of handing in is unknown."
        return Claim(student, notes=(note,))


def _parse_time(text: str) -> datetime:
    """An ISO 8601 time, with an offset or a zone's name after it, or else in UTC."""
    clock, _, zone = text.strip().rpartition(" ")
    if zone[:1].isalpha() and zone != "Z":
        return datetime.fromisoformat(clock).replace(tzinfo=ZoneInfo(zone))
    time = datetime.fromisoformat(re.sub(r" (?=[-+Z])", "", text.strip()))
    return time if time.tzinfo else time.replace(tzinfo=UTC)
