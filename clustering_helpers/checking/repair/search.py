"""Trying edits, the likeliest first, until one or two of them make the answer right."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

import numpy as np

from clustering_helpers.checking.calls import ORDINARY
from clustering_helpers.checking.judging import Verdict
from clustering_helpers.checking.recognition import known_mistake
from clustering_helpers.checking.repair.drafts import FEW_DRAWS, Demands, Draft, Failed, Hurdles, fingerprint
from clustering_helpers.checking.repair.editing import Edit
from clustering_helpers.checking.repair.edits import edits_to
from clustering_helpers.checking.repair.kinds import DESTRUCTIVE
from clustering_helpers.checking.repair.trials import Bench, Trial, drawing, most_lines
from clustering_helpers.checking.repair.watching import Watched, watch
from clustering_helpers.checking.suite import Case

# The search is bounded by the bench's steps, and not by time, so that every run of it finds the same.
STEPS_TO_LOCATE = 12_000  # when only the line is sought, and no mark depends on it
STEPS_FOR_AN_EDGE_RULE = 5_000
STEPS_FOR_ONE_EDIT = 45_000
STEPS_FOR_TWO_EDITS = 55_000
STEPS_FOR_TWO_RANDOM_EDITS = 22_000  # a random answer is seldom repaired late
STEPS_TO_COMPILE = 0.06  # for each character
DEAREST_EDIT, DEAREST_SECOND_EDIT = 8.5, 6.6
TRIES_FOR_A_BETTER_EDIT = 30  # after one that leaves an edge rule broken
MOST_FIRST_EDITS = 8
MOST_COMPARED_WITH_MISTAKES = 40
DRAWS_TO_COMPARE = 120
FEWEST_NODES = 14  # two edits could turn anything shorter, such as a constant, into an answer


@dataclass(frozen=True)
class Repair:
    draft: Draft
    share: float  # what the draft earns on the public cases
    mistake: int | None = None  # the known mistake that is left, if the edits do not make it right
    is_progress: bool = True  # if not, the edit may have made that mistake, and hidden the real one


@dataclass(frozen=True)
class Search:
    bench: Bench
    demands: Demands
    start: Draft
    watched: Watched  # a run of the unedited answer on a small case that it fails

    @cached_property
    def first_edits(self) -> list[Edit]:
        return edits_to(self.start.versions, self.watched, self.bench.signature)

    def brief(self) -> Repair | None:
        is_ordinary = self.watched.trial.verdict.group in ORDINARY
        return self._one_edit(self.start, self.watched, STEPS_TO_LOCATE if is_ordinary else STEPS_FOR_AN_EDGE_RULE, [])

    def thorough(self) -> Repair | None:
        failures: list[Failed] = []
        found = self._one_edit(self.start, self.watched, STEPS_FOR_ONE_EDIT, failures)
        if found or sum(len(each.parents) for each in self.start.versions) < FEWEST_NODES:
            return found
        return self._two_edits(failures)

    @property
    def _steps_for_two(self) -> int:
        return STEPS_FOR_TWO_RANDOM_EDITS if self.bench.signature.is_random else STEPS_FOR_TWO_EDITS

    def _one_edit(self, draft: Draft, watched: Watched, steps: float, failures: list[Failed]) -> Repair | None:
        last_step, last_try, best = self.bench.steps + steps, np.inf, None
        is_brief = steps <= STEPS_TO_LOCATE and not draft.edits
        hurdles = Hurdles(self.bench, self.demands, draft, watched.trial)
        for number, edited in enumerate(self._edited(draft, watched)):
            if failed := hurdles.failure(edited):
                failures.append(failed)
            elif (share := self.demands.share(self.bench, edited)) == 1:
                return Repair(edited, share)
            elif best is None and not self._drops_an_input(edited) and not (is_brief and _cuts(edited)):
                best, last_try, last_step = Repair(edited, share), number + TRIES_FOR_A_BETTER_EDIT, np.inf
            if self.bench.steps > last_step or number > last_try or self.bench.stuck:
                break
        return best

    def _edited(self, draft: Draft, watched: Watched) -> Iterator[Draft]:
        seen = {version.text for version in draft.versions}
        edits = edits_to(draft.versions, watched, self.bench.signature) if draft.edits else self.first_edits
        self.bench.steps += len(edits)
        dearest = DEAREST_SECOND_EDIT if draft.edits else DEAREST_EDIT
        for edit in takewhile(lambda edit: edit.cost < dearest, edits):
            if (text := edit.text()) not in seen:
                seen.add(text)
                self.bench.steps += round(STEPS_TO_COMPILE * len(text))
                with suppress(SyntaxError):
                    yield draft.after(edit, text)

    def _drops_an_input(self, draft: Draft) -> bool:
        """Such an edit may pass the ordinary cases by giving up an edge rule, which repairs nothing."""
        names = self.watched.trial.verdict.case.call.inputs
        return any(self.start.mentions(name) and not draft.mentions(name) for name in names)

    def _two_edits(self, failures: list[Failed]) -> Repair | None:
        """Go on from the edits that got furthest."""
        last_step, unedited = self.bench.steps + self._steps_for_two, self.watched.trial
        distinct = {fingerprint(each.trial): each for each in reversed(failures) if not each.is_worse}
        distinct.pop(fingerprint(unedited), None)
        useful = [each for each in distinct.values() if not (each.passes and self._drops_an_input(each.draft))]
        ranked = sorted(useful, key=lambda each: each.draft.edits[0].cost - _progress(unedited, each))
        known = self._leaving_a_known_mistake(ranked)
        firsts = sorted(ranked, key=lambda each: known is None or each.draft is not known.draft)[:MOST_FIRST_EDITS]
        for rank, first in enumerate(firsts):
            steps = (last_step - self.bench.steps) / min(3 + rank, len(firsts) - rank)
            if steps <= 0 or self.bench.stuck:
                break
            case = drawing(first.trial.verdict.case, FEW_DRAWS)
            watched = watch(self.bench, first.draft.versions, case, min(most_lines(case), 5000))
            if found := self._one_edit(first.draft, watched, steps, []):
                return self._second_alone(found) or found
        return known

    def _leaving_a_known_mistake(self, ranked: Sequence[Failed]) -> Repair | None:
        last_step = self.bench.steps + self._steps_for_two / 3
        for each in ranked[:MOST_COMPARED_WITH_MISTAKES]:
            if self.bench.steps > last_step or self.bench.stuck:
                break
            if each.trial.outcome.ended == "returned" and not _cuts(each.draft):

                def verdict_on(case: Case, failed: Failed = each) -> Verdict:
                    if case is failed.trial.verdict.case:
                        return failed.trial.verdict
                    short = drawing(case, DRAWS_TO_COMPARE)
                    return self.bench.run(failed.draft.codes, short, most_lines(short)).verdict

                if (number := known_mistake(self.demands.suite, verdict_on, alone=True)) is not None:
                    return Repair(each.draft, 1, number, _progress(self.watched.trial, each) > 0)
        return None

    def _second_alone(self, found: Repair) -> Repair | None:
        """The second edit may be enough, if the search for one edit gave up before reaching it."""
        first, second = found.draft.edits
        if (text := second.text_without(first)) is not None:
            with suppress(SyntaxError):
                alone = self.start.after(second, text)
                if not Hurdles(self.bench, self.demands, self.start, self.watched.trial).failure(alone):
                    return Repair(alone, self.demands.share(self.bench, alone))
        return None


def _cuts(draft: Draft) -> bool:
    """Whether the edit takes something out, which may be just what kept an edge rule."""
    return draft.edits[-1].kind in DESTRUCTIVE


def _progress(before: Trial, failed: Failed) -> float:
    """How much nearer to right an edit has brought the answer, on the scale of an edit's cost."""
    after = failed.trial
    if failed.passes:
        return 4 + min(failed.passes, 4)
    if after.outcome.ended == "raised" and before.outcome.ended == "raised":
        return 3 if after.lines > before.lines else -10
    if after.outcome.ended != "returned":
        return -10
    return float(np.clip(_nearness(after) - _nearness(before), -4, 7))


def _nearness(trial: Trial) -> float:
    """Higher for outputs that are numbers, higher again in the right shape, and highest if they are right."""
    if trial.outcome.ended != "returned":
        return -4
    nearness = -3.0 * len(trial.outcome.altered)
    for expected in trial.verdict.case.expected:
        actual, right = trial.outcome.outputs.get(expected.output), getattr(expected, "value", None)
        fault = expected.fault(trial.outcome.outputs)
        if fault is None:
            nearness += 20
        elif not isinstance(actual, np.ndarray):
            nearness -= 3
        elif not isinstance(right, np.ndarray):
            nearness += 0 if "shape" in fault else 3
        elif np.squeeze(actual).shape == np.squeeze(right).shape:
            errors = np.abs(actual.ravel() - right.ravel()) / (np.abs(right.ravel()) + np.abs(actual.ravel()) + 1e-9)
            errors = np.nan_to_num(errors, nan=1)
            nearness += 2 + 2 * (errors < 1e-5).mean() - np.log2(errors.mean() + 1e-4)  # 1 for each halving
    return nearness
