"""How much of a lesson a file answers, to choose among a student's files."""

from collections.abc import Collection
from typing import NamedTuple

from autograder.intake.entries import Entry, Unreadable
from autograder.reading import document
from autograder.recovery import blank


class Content(NamedTuple):
    readable: bool = True
    answered: int = 0  # how many of the lesson's functions are finished
    begun: int = 0  # how many have code, be it only the handout's
    defined: int = 0  # how many are there, filled in or blank


def is_helper(entry: Entry, content: Content) -> bool:
    """Whether it is a script that defines nothing that the lesson asks for."""
    return entry.kind == ".py" and not content.defined and (content.readable or entry.size == 0)


def look_at(entry: Entry, functions: Collection[str]) -> Content:
    try:
        cells = document.read_cells(entry.read(), entry.kind or "")
    except (Unreadable, document.Unreadable):
        return Content(readable=False)
    return Content(True, *(len(count(cells, functions)) for count in (blank.finished, blank.answered, blank.defined)))
