"""Marking one answer. Both grading routes use this; they differ only in where the answer runs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from autograder.grading.near_misses import confirmed_near_miss
from clustering_helpers.checking.calls import FRESH
from clustering_helpers.checking.earning import by_the_checks
from clustering_helpers.checking.judging import FIXED_SHARE, Verdict, share_earned, try_cases
from clustering_helpers.checking.report import Report
from clustering_helpers.checking.running import Run
from clustering_helpers.checking.suite import Case, Suite


@dataclass(frozen=True)
class Scored:
    """What the cases alone give an answer, before any part marks."""

    share: float
    public: Sequence[Verdict]
    hidden: Sequence[Verdict]  # empty if the public cases settled the share


@dataclass(frozen=True)
class Assessment:
    share: float
    report: Report  # for the student: it holds nothing from a hidden case
    failure: Verdict | None  # for the instructor: a failing case, hidden or not


def points_for(share: float, points: float) -> float:
    return float(min(round(share * points, 8), points))


def score(suite: Suite, hidden: Sequence[Case], run: Run) -> Scored:
    """The share, with no diagnosis and no search."""
    return _scored(suite, try_cases(suite.cases, run), hidden, run)


def settle(suite: Suite, hidden: Sequence[Case], report: Report, run: Run, near_miss_percent: float) -> Assessment:
    """Add the hidden cases and any part marks to a finished report."""
    scored = _scored(suite, report.verdicts, hidden, run)
    return with_part_marks(suite, hidden, scored, report, run, near_miss_percent)


def _scored(suite: Suite, public: Sequence[Verdict], hidden: Sequence[Case], run: Run) -> Scored:
    verdicts = try_cases(hidden, run) if share_earned(suite.signature, public) > FIXED_SHARE else []
    return Scored(share_earned(suite.signature, [*public, *verdicts]), public, verdicts)


def with_part_marks(
    suite: Suite, hidden: Sequence[Case], scored: Scored, report: Report, run: Run, near_miss_percent: float
) -> Assessment:
    failure = report.example or next((verdict for verdict in scored.hidden if verdict.faults), None)
    if failure is None:
        return Assessment(scored.share, report, None)
    if report.state == "passed":
        kind = "ordinary data" if failure.group == FRESH else f"the rule “{failure.group}”"
        message = f"The public cases pass, but a hidden case of {kind} fails."
        report = replace(report, state="failed", message=message, verdicts=())
    if near_miss := confirmed_near_miss(report, suite, hidden, run, near_miss_percent, scored.share):
        share = near_miss.share(near_miss_percent)
        earning = f"It earns {share:.0%} of the points, as {near_miss.reason}."
    else:
        share, earning = scored.share, f"It earns {by_the_checks(suite.signature, [*scored.public, *scored.hidden])}."
    return Assessment(share, replace(report, earning=earning), failure)
