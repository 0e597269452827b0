"""Where student code runs: confined by this machine's kernel, in a container, or with the instructor's rights."""

import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace

from autograder.errors import UserError
from autograder.grading.container.engine import NoEngine, find_engine
from autograder.running import confinement
from autograder.running.launcher import Launcher
from autograder.running.policy import Policy

REFUSAL = """\
Student code can't be confined on this machine: {reason}. Nor can it run in a container: {no_engine}.
Nothing was graded. The ways forward:
  - install or start Docker or Podman;
  - grade on Linux 5.13 or later with libseccomp, which WSL 2 and most virtual machines provide;
  - use Gradescope, with `autograder gradescope`;
  - add --unconfined. The marks are the same, but student code can then do whatever you can."""


@dataclass(frozen=True)
class Place:
    processes: int  # how many submissions are graded at once
    confined: bool = True
    engine: str | None = None  # the program that runs containers, if they are needed
    warm: Launcher | None = None  # its worker has the libraries loaded


def choose_place(unconfined: bool = False, processes: int | None = None) -> Place:
    processes = processes or len(available_cores())
    if unconfined:
        return Place(processes, confined=False)
    reason = confinement.unavailable()
    try:
        return Place(processes, engine=find_engine() if reason else None)
    except NoEngine as no_engine:
        raise UserError(REFUSAL.format(reason=reason, no_engine=no_engine)) from no_engine


@contextmanager
def warming_up(place: Place) -> Iterator[Place]:
    """Have a worker import the libraries while this process imports its own."""
    if place.engine or sys.platform != "linux":
        yield place
        return
    with closing(Launcher(Policy(0, 0, confined=False))) as warm:  # it runs no student's code
        yield replace(place, warm=warm)


def available_cores() -> list[int]:
    return sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else list(range(os.cpu_count() or 1))
