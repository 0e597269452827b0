"""An exercise as plain data: cases with right outputs, and the traces that known mistakes leave."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from clustering_helpers.checking import plain
from clustering_helpers.checking.calls import Call, Signature
from clustering_helpers.checking.chance import MixtureDraws, RowDraws
from clustering_helpers.checking.expected import Close, Expected, Labels, StopsByItself

PUBLIC = Path(__file__).parent / "public"
OWN = Path("checks")  # beside the notebook: exercises that the instructor added


@dataclass(frozen=True)
class Case:
    call: Call
    expected: list[Expected]


@dataclass(frozen=True)
class Cause:
    """What the code does, why that matters, and the section of the lesson to read."""

    title: str
    why: str
    section: str = ""


@dataclass(frozen=True)
class KnownMistake:
    cause: Cause
    output: str  # the first output that it gets wrong
    rule: str  # the edge rule that it breaks, if it is right on ordinary data
    traces: list[list[np.ndarray]]  # for each public case, what its variants give; empty if that says nothing


@dataclass(frozen=True)
class Probe:
    """A variation on one public case, run to explain a failure and never marked.

    cures: the same problem, arranged so that one slip does no harm. ignores: a change that should alter the
    output. size: the problem at the size of the lesson's data.
    """

    kind: Literal["cures", "ignores", "size"]
    cause: Cause
    base: int
    case: Case


@dataclass(frozen=True)
class Suite:
    name: str
    lesson: str
    position: int
    signature: Signature
    section: str
    hints: list[str]
    rules: dict[str, Cause]  # each edge rule, and what it means to break it alone
    cases: list[Case]
    mistakes: list[KnownMistake]
    probes: list[Probe]
    rescaled: dict[str, Cause]  # by output: what it means if each row is off by a factor of its own


CLASSES = (
    *(Suite, Case, Cause, KnownMistake, Probe, Call, Signature),
    *(Close, Labels, StopsByItself, RowDraws, MixtureDraws),
)


def read_suite(path: Path) -> Suite:
    return plain.loads(path.read_bytes(), CLASSES)


def suite_files(lesson: str = "*") -> dict[str, Path]:
    """The file of each exercise's public cases, by the exercise's name."""
    return {path.stem: path for folder in (PUBLIC, OWN) for path in sorted(folder.glob(f"{lesson}/*.json"))}


def lesson_suites(lesson: str) -> list[Suite]:
    return sorted(map(read_suite, suite_files(lesson).values()), key=lambda suite: suite.position)
