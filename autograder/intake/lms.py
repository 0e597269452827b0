"""Reading whose file it is from the names that Canvas, Moodle and Blackboard give."""

import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile

from autograder.intake.entries import Entry, Unreadable

# Canvas writes the name in lower case without spaces. Its ids have no leading 0 and do not spell a date.
CANVAS = re.compile(
    r"(?P<prefix>(?P<late_anonymous>LATE_)?(?P<anonymous>anon_[A-Za-z0-9]{5})"
    r"|(?P<name>[^A-Z _]*(_(?![0-9]+_)[^A-Z _]*)*?)"
    r"_(?P<late>LATE_|late_)?(?!20\d\d_\d\d?_)(?P<id>[1-9][0-9]*))"
    r"_((?P<attachment>[1-9][0-9]*)_(?P<file>.+)|text\.html|link\.html)"
)
MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>[0-9]+)_assignsubmission_[a-z0-9]+(_(?P<file>.*))?")
BLACKBOARD = re.compile(r"(?P<head>.+?_.+?)_(?P<word>[^\W\d_]+)_(?P<time>\d{4}(-\d\d){5})(\.txt|_(?P<file>.+))")
RECEIPT = re.compile(r"[^:\n]+: *(?P<name>.*?) *\((?P<username>[^()\n]+)\)\s*$", re.MULTILINE)
MAX_FILES_UNDER_ONE_NAME = 4

TopLevel = Mapping[str, list[Entry]]  # each file or folder at the top of the download, with the files in it


@dataclass(frozen=True)
class Claim:
    """What the download says about a file or folder."""

    student: str
    name: str = ""
    file: str = ""  # the name that the student gave it
    handed_in: datetime | None = None
    late: bool = False
    upload: int = 0  # grows with each upload
    notes: tuple[str, ...] = ()


def recognise(top: TopLevel) -> tuple[str, dict[str, Claim]] | None:
    """The LMS that named most of the work, and its claim on each name that is one of its own."""
    for lms, read in (("Moodle", _moodle), ("Blackboard", _blackboard), ("Canvas", _canvas)):
        if claims := read(top):
            others = sum(any(entry.kind for entry in top[name]) for name in top.keys() - claims.keys())
            # Only Canvas's pattern is loose enough to fit by chance, so only it loses a tie.
            if len(claims) > others or (len(claims) == others and lms != "Canvas"):
                return lms, claims
    return None


def several_people(claims: dict[str, Claim]) -> bool:
    return len({claim.name or claim.student for claim in claims.values()}) > 1


def _matches(pattern: re.Pattern[str], top: TopLevel) -> dict[str, re.Match[str]]:
    return {name: found for name in top if (found := pattern.fullmatch(name))}


def _moodle(top: TopLevel) -> dict[str, Claim]:
    return {
        name: Claim(found["id"], found["name"], found["file"] or "") for name, found in _matches(MOODLE, top).items()
    }


def _canvas(top: TopLevel) -> dict[str, Claim]:
    claims = {
        name: Claim(
            student=found["anonymous"] or found["id"],
            name=found["name"] or "",
            file=found["file"] or "",
            late=bool(found["late"] or found["late_anonymous"]),
            upload=int(found["attachment"] or 0),
        )
        for name, found in _matches(CANVAS, top).items()
    }
    # Names such as hw_1_2_ada.ipynb fit too, but break what holds in every real download.
    students = {claim.student for claim in claims.values()}
    one_name_each = len({(claim.student, claim.name) for claim in claims.values()}) == len(students)
    files = [claim for name, claim in claims.items() if len(top[name][0].parts) == 1 and top[name][0].kind]
    uploads = Counter((claim.student, claim.upload) for claim in files)
    one_file_per_upload = 2 * len({student for (student, _), times in uploads.items() if times > 1}) < len(students)
    names_vary = several_people(claims) or len(files) <= MAX_FILES_UNDER_ONE_NAME
    return claims if one_name_each and one_file_per_upload and names_vary else {}


def _blackboard(top: TopLevel) -> dict[str, Claim]:
    matches = _matches(BLACKBOARD, top)
    people = {}
    for name, found in matches.items():
        if found["file"] is None and (person := _receipt(top[name][0], found["head"])):
            people[found["head"]] = person
    if not people:  # receipts vouch for a translated word; without them it must be the English one
        matches = {name: found for name, found in matches.items() if found["word"] == "attempt"}
    # The head is <title>_<username>, and both may hold underscores.
    titles = [head.removesuffix(username) for head, (username, _) in people.items()]
    title = _shared_start(titles or [found["head"] for found in matches.values()])
    claims = {}
    for name, found in matches.items():
        username, full_name = people.get(found["head"], (found["head"].removeprefix(title), ""))
        with suppress(ValueError):
            handed_in = datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S")
            claims[name] = Claim(username, full_name, found["file"] or "", handed_in)
    return claims


def _shared_start(heads: list[str]) -> str:
    """The longest start that ends in an underscore and is the same in all."""
    words = zip(*(head.split("_")[:-1] for head in heads), strict=False)
    return "".join(f"{same[0]}_" for same in takewhile(lambda word: len(set(word)) == 1, words))


def _receipt(entry: Entry, head: str) -> tuple[str, str] | None:
    """The username and full name from a receipt's first line, "Name: Ada Lovelace (ada)"."""
    with suppress(Unreadable):
        found = RECEIPT.match(entry.read(500).decode(errors="replace"))
        if found and head.endswith(f"_{found['username']}"):
            return found["username"], found["name"]
    return None
