"""Making a student's process behave as their own machine does, for an answer that fails without that."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from autograder.running.imitations import newer_python, older_libraries, older_numpy, pools, refused_files

MAGIC = "imitate"  # a step such as `%imitate pools` starts one


class Imitation(NamedTuple):
    note: str
    signs: re.Pattern[str]  # in the errors or in the student's code, that it may help
    start: Callable[[Any], None]  # takes the shell


IMITATIONS = {
    "newer_python": Imitation("Ran it as Python 3.12 would", newer_python.SIGNS, newer_python.imitate),
    "older_numpy": Imitation("Ran it as NumPy 1.26 would", older_numpy.SIGNS, older_numpy.imitate),
    "older_libraries": Imitation("Ran it as older libraries would", older_libraries.SIGNS, older_libraries.imitate),
    "pools": Imitation("Ran a pool's tasks one after another", pools.SIGNS, pools.imitate),
    "refused_files": Imitation(
        "Passed over a line that uses a forbidden file", refused_files.SIGNS, refused_files.imitate
    ),
}
