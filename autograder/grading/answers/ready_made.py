"""Noticing an answer that hands its exercise to a finished implementation."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from autograder.exercises.ready_made import READY_MADE_NAMES, READY_MADE_PACKAGES
from autograder.running.answer import ConfinedRun
from autograder.running.tracing import functions_called
from clustering_helpers.checking.calls import FIXED, FRESH, Signature
from clustering_helpers.checking.suite import Suite

FULL_NAME = rf"(?:{READY_MADE_PACKAGES})\b[\w.]*?\.(?:{READY_MADE_NAMES})\b"
NAME = re.compile(READY_MADE_NAMES)
PACKAGE = re.compile(READY_MADE_PACKAGES)


@lru_cache(maxsize=32)
def _names_in(code: str) -> frozenset[str]:
    return frozenset(filter(NAME.fullmatch, set(re.findall(r"\w+", code))))


def ready_made(
    suite: Suite, run: ConfinedRun, earlier: list[Signature], own_code: str, code: str, solutions: Mapping[str, str]
) -> str | None:
    """The one that it really calls. The run is watched only if the source gives some cause.

    `code` is the answer's, and `own_code` all that the student wrote, in which other answers may rightly use one.
    """
    allowed = {*_names_in(solutions[suite.name]), *suite.others}
    elsewhere = _names_in(own_code).difference(*map(_names_in, solutions.values())) if PACKAGE.search(own_code) else ()
    if allowed.issuperset([*elsewhere, *_names_in(code)]):
        return None
    fresh, fixed = ([case.call for case in suite.cases if case.call.group == group] for group in (FRESH, FIXED))
    calls = [replace(call, draws=min(call.draws, 2)) for call in (*fresh[:2], *fixed[:1])]
    called = run.inside(functions_called, calls, FULL_NAME, earlier)
    for name in called if isinstance(called, list) else ():
        if isinstance(name, str) and re.fullmatch(FULL_NAME, name[:200]) and name.split(".")[-1] not in allowed:
            return re.sub(r"\._\w+(?=\.)", "", name)  # without private modules
    return None
