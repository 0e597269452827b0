"""Seeing which library functions an answer really calls."""

import inspect
import re
import sys
import traceback
from types import CodeType, FrameType
from typing import Any

from clustering_helpers.checking.calls import Call, Signature
from clustering_helpers.checking.running import runner
from clustering_helpers.checking.swapping import Namespace, find_answer

SECONDS = 1.0
ENGINE = "clustering_helpers.checking"


def functions_called(
    signature: Signature, namespace: Namespace, calls: list[Call], pattern: str, earlier: list[Signature]
) -> list[str]:
    """The matches of the pattern among the full names of what is called.

    What an earlier answer calls does not count, and nor does what the lesson's own code calls.
    """
    theirs = {getattr(inspect.unwrap(find_answer(namespace, other)), "__code__", None) for other in earlier}
    matches: dict[CodeType, re.Match[str] | None] = {}
    found: dict[str, None] = {}

    def note(frame: FrameType, event: str, argument: Any) -> None:
        if (code := frame.f_code) not in matches:
            matches[code] = re.match(pattern, f"{_module(frame)}.{code.co_qualname}")
        if match := matches[code]:
            callers = [caller for caller, _ in traceback.walk_stack(frame.f_back)]
            if not _is_for_the_lesson(callers) and theirs.isdisjoint(caller.f_code for caller in callers):
                found[match[0]] = None

    sys.settrace(note)
    try:
        runner(signature, namespace, SECONDS)(calls)
    finally:
        sys.settrace(None)
    return list(found)


def _is_for_the_lesson(callers: list[FrameType]) -> bool:
    ours = (name for name in map(_module, callers) if name.startswith(("__main__", "clustering_helpers")))
    return not next(ours, ENGINE).startswith(("__main__", ENGINE))


def _module(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))
