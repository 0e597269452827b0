"""What to tell the student about one exercise, from the public cases alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from clustering_helpers.checking.diagnosis import diagnose, gather
from clustering_helpers.checking.judging import Verdict, groups_passed, try_cases
from clustering_helpers.checking.running import Run
from clustering_helpers.checking.suite import Cause, Suite

NOT_ATTEMPTED = "Not attempted yet."


@dataclass(frozen=True)
class Report:
    name: str
    state: Literal["passed", "blank", "blocked", "failed"]
    message: str
    verdicts: Sequence[Verdict] = ()
    cause: Cause | None = None
    example: Verdict | None = None  # the smallest case that shows the failure
    output: str | None = None  # the output that is wrong in it

    @property
    def groups(self) -> dict[str, bool]:
        return groups_passed(self.verdicts)


def examine(suite: Suite, run: Run) -> Report:
    verdicts = try_cases(suite.cases, run)
    if not any(verdict.faults for verdict in verdicts):
        return Report(suite.name, "passed", "All checks pass.", verdicts)
    if all(verdict.outcome.ended == "blank" for verdict in verdicts):
        return Report(suite.name, "blank", NOT_ATTEMPTED, verdicts)
    evidence = gather(suite, verdicts, run)
    with np.errstate(all="ignore"):
        cause, output = diagnose(evidence), evidence.output
    example = min(evidence.failed, key=lambda verdict: (output not in verdict.faults, _size(verdict)))
    if cause:
        message = f"{cause.why} See “{cause.section}” in the lesson."
    else:
        fault = example.faults.get(output or "") or next(iter(example.faults.values()))
        message = f"On one of the self-check's inputs, {fault}."
    return Report(suite.name, "failed", message, verdicts, cause, example, output)


def _size(verdict: Verdict) -> int:
    return sum(getattr(value, "size", 1) for value in verdict.case.call.inputs.values())
