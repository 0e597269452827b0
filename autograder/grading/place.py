"""Where student code runs: confined by this machine's kernel, in a container, or with the instructor's rights."""

import os
import sys
from dataclasses import dataclass

from autograder.errors import UserError
from autograder.grading.container.engine import NoEngine, find_engine
from autograder.running import confinement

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


def choose_place(unconfined: bool = False, processes: int | None = None) -> Place:
    processes = processes or len(available_cores())
    if unconfined:
        return Place(processes, confined=False)
    reason = confinement.unavailable()
    try:
        return Place(processes, engine=find_engine() if reason else None)
    except NoEngine as no_engine:
        raise UserError(REFUSAL.format(reason=reason, no_engine=no_engine)) from no_engine


def available_cores() -> list[int]:
    return sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else list(range(os.cpu_count() or 1))
