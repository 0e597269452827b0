"""Turning a declaration into cases: public ones for the self-check, hidden ones from a course's seed."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from autograder.errors import UserError
from autograder.exercises.declaration import Answer, Exercise
from autograder.exercises.inputs import changed
from clustering_helpers import reference
from clustering_helpers.checking.calling import call_answer
from clustering_helpers.checking.calls import FIXED, FRESH, PROBE, Call
from clustering_helpers.checking.diagnosis import expectation_on, first_wrong_output, gather
from clustering_helpers.checking.judging import Verdict, try_cases
from clustering_helpers.checking.running import Run, runner
from clustering_helpers.checking.suite import Case, Cause, KnownMistake, Probe, Suite
from clustering_helpers.checking.swapping import Namespace
from clustering_helpers.datasets import fixed_sets

TRACE_DRAWS = 6  # a random mistake's frequencies are measured on this many times the draws
MOST_HIDDEN_DRAWS = 200
PER_POINT = ("X", "idx", "labels", "r")

NOTEBOOK_X = Cause(
    "Reads the notebook's X",
    "Your code uses the global variable `X` from the set-up cell where it should use the data that it is given, "
    "so it is right for that one data set only.",
)
NOTEBOOK_VARIABLE = Cause(
    "Reads a notebook variable, not its own input",
    "Your code uses a bare name, such as `k`, that is neither an argument nor set in the function. Take it from "
    "the arguments or from `self`, or the result depends on whichever cell ran last.",
)
ONLY_500 = Cause(
    "Assumes 500 points",
    "Your code is right whenever there are 500 points, as in the lesson's data, and wrong for any other number. "
    "Take the number of points from the input.",
)


def namespace_with(exercise: Exercise, answer: Answer) -> Namespace:
    """A namespace that holds this answer, and the right ones to the model's other exercises."""
    if exercise.model:
        finished = getattr(reference, exercise.model)
        return {exercise.model: type(exercise.model, (finished,), {exercise.signature.function: answer})}
    return {exercise.signature.function: answer}


def hidden_cases(exercise: Exercise, seed: str) -> list[Case]:
    """The public cases already measure a random answer's frequencies closely, so these make fewer draws."""
    calls = _drawn_calls(exercise, seed)
    return [_case(exercise, replace(call, draws=min(call.draws, MOST_HIDDEN_DRAWS))) for call in calls]


def _drawn_calls(exercise: Exercise, seed: str) -> list[Call]:
    """Fresh and edge calls. The seed is hashed, so that they do not give it away."""
    digest = hashlib.sha256(f"{seed} {exercise.name}".encode()).digest()
    random = np.random.RandomState(np.frombuffer(digest, "<u4"))
    calls = exercise.fresh(random)
    calls += [replace(call, group=rule.name) for rule in exercise.rules for call in rule.draw(random)]
    return [replace(call, seed=int(random.randint(2**31 - 1))) for call in calls]


def public_suite(exercise: Exercise, position: int) -> Suite:
    fixed = [replace(exercise.fixed(X), group=FIXED, seed=seed) for seed, X in enumerate(fixed_sets().values())]
    cases = [_case(exercise, call) for call in (*fixed, *_drawn_calls(exercise, "public"))]
    suite = Suite(
        name=exercise.name,
        lesson=exercise.lesson,
        position=position,
        signature=exercise.signature,
        section=exercise.section,
        hints=list(exercise.hints),
        rules={rule.name: rule.cause for rule in exercise.rules},
        cases=cases,
        mistakes=[],
        probes=_probes(exercise, cases, base=min(len(fixed) + 1, len(cases) - 1)),
        rescaled=dict(exercise.rescaled),
    )
    if any(verdict.faults for verdict in try_cases(cases, run_of(exercise, exercise.answer))):
        raise UserError(f"The answer to {exercise.name} fails its own cases, or changes its input.")
    mistakes = [
        _known(exercise, suite, mistake.cause, answers)
        for mistake in exercise.mistakes
        for answers in ([mistake.answers] if mistake.mixed else zip(mistake.answers))
    ]
    return replace(suite, mistakes=mistakes)


def run_of(exercise: Exercise, answer: Answer) -> Run:
    return runner(exercise.signature, namespace_with(exercise, answer), seconds=100)


def _case(exercise: Exercise, call: Call) -> Case:
    if call.draws:  # judged against probabilities, not against one run of the right answer
        return Case(call, exercise.expect(call, {}))
    right = call_answer(exercise.signature, namespace_with(exercise, exercise.answer), call).outputs
    return Case(call, exercise.expect(call, right))


def _probes(exercise: Exercise, cases: list[Case], base: int) -> list[Probe]:
    call = replace(cases[base].call, group=PROBE)
    inputs = call.inputs
    varied: list[tuple[Any, Cause, Call]] = [("cures", cause, vary(call)) for cause, vary in exercise.cures.items()]
    if "X" in inputs and not call.draws:
        N, dim = inputs["X"].shape
        varied.append(("cures", NOTEBOOK_X, replace(call, notebook={"X": inputs["X"]})))
        varied.append(("cures", NOTEBOOK_VARIABLE, replace(call, notebook=inputs | {"N": N, "dim": dim})))
        if len(cases[0].call.inputs["X"]) == 500:
            padded = {name: inputs[name][np.arange(500) % N] for name in PER_POINT if name in inputs}
            varied.append(("size", ONLY_500, changed(call, **padded)))
    varied += [("ignores", cause, vary(call)) for cause, vary in exercise.ignores.items()]
    return [Probe(kind, cause, base, _case(exercise, call)) for kind, cause, call in varied]


def _known(exercise: Exercise, suite: Suite, cause: Cause, answers: Sequence[Answer]) -> KnownMistake:
    cases = [replace(case, call=replace(case.call, draws=case.call.draws * TRACE_DRAWS)) for case in suite.cases]
    cases = [case for case in cases if case.call.group != FIXED]
    runs = [try_cases(cases, run_of(exercise, answer)) for answer in answers]
    if not any(verdict.faults for verdict in runs[0]):
        raise UserError(f"No public case of {exercise.name} shows the mistake “{cause.title}”.")
    evidence = gather(suite, runs[0], run_of(exercise, answers[0]))
    output = first_wrong_output(evidence.relevant)
    if output is None:
        raise UserError(f"“{cause.title}” gives no output on {exercise.name}: {evidence.failed[0].faults}")
    traces = [_traces(verdicts, output, evidence.rule or FRESH) for verdicts in zip(*runs, strict=True)]
    return KnownMistake(cause, output, evidence.rule, [[]] * (len(suite.cases) - len(cases)) + traces)


def _traces(verdicts: Sequence[Verdict], output: str, group: str) -> list[np.ndarray]:
    """The different outputs that a mistake's variants give on one case."""
    expected = expectation_on(verdicts[0], output)
    if verdicts[0].group != group or expected is None or len(verdicts[0].case.call.inputs.get("X", ())) > 500:
        return []
    traces: list[np.ndarray] = []
    for outcome in (verdict.outcome for verdict in verdicts):
        trace = expected.trace(outcome.outputs) if outcome.ended == "returned" else None
        if trace is None:
            return []
        if not any(np.array_equal(trace, known, equal_nan=True) for known in traces):
            traces.append(trace)
    return traces
