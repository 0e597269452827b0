"""Turning a declaration into cases: each call completed, with the comparisons for its outputs."""

import hashlib
import inspect
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from autograder.errors import UserError
from autograder.exercises.declaration import Answer, Exercise, close_to_reference
from autograder.exercises.extraction import for_students
from clustering_helpers.checking import plain
from clustering_helpers.checking.calling import call_answer
from clustering_helpers.checking.calls import FIXED, FRESH, Call, Outputs
from clustering_helpers.checking.chance import SameDistribution
from clustering_helpers.checking.expected import Compared, Expected
from clustering_helpers.checking.seeding import seeded
from clustering_helpers.checking.source import Source
from clustering_helpers.checking.suite import Case
from clustering_helpers.checking.swapping import Namespace
from clustering_helpers.datasets import fixed_sets

PUBLIC_SEED = "public"
FEWEST_FIXED = 3  # with one, a constant would pass them all
MOST_HIDDEN_DRAWS = 120  # the public cases already measure a random answer's frequencies closely
FIRST_HIDDEN_DRAWS = 12
CASES_WITH_QUANTITIES = 4
SMALL_INPUT = 250  # numbers
SMALL_RESULT = 0.01
ROUNDING = 1e-12  # no tolerance is below this
RIGHT_SAMPLES = 8  # the right answer's distribution is measured on this many times the draws

source_of: Callable[[Any, Answer], Source] = cache(for_students)


def secret_cases(exercise: Exercise, seed: str) -> list[Case]:
    """The fresh and edge cases of the course that has this secret seed."""
    return [_with_fewer_draws(case_of(exercise, call)) for call in _drawn_calls(exercise, seed)]


def public_cases(exercise: Exercise) -> list[Case]:
    cases = [case_of(exercise, call) for call in (*_fixed_calls(exercise), *_drawn_calls(exercise, PUBLIC_SEED))]
    if exercise.quantities:
        small = [case for case in cases if case.call.group == FRESH and _is_small(case.call)]
        for case in small[:CASES_WITH_QUANTITIES]:
            for text, forms in exercise.quantities(case.call).items():
                case.quantities[text] = [np.asarray(form, float) for form in forms]
    return cases


def case_of(exercise: Exercise, call: Call) -> Case:
    call = _completed(exercise, call)
    picture = source_of(exercise.picture, exercise.answer) if exercise.picture else None
    return Case(call, _comparisons(exercise, call), picture)


def namespace_with(exercise: Exercise, answer: Answer) -> Namespace:
    """A namespace that holds this answer, and the right ones to the model's other exercises."""
    if not exercise.model:
        return {exercise.signature.function: answer}
    if exercise.model_class is None:
        raise UserError(f"{exercise.name} is a method of {exercise.model}, but its lesson defines no such class.")
    methods = {other.answer.__name__: other.answer for other in exercise.others if other.model == exercise.model}
    methods[exercise.signature.function] = answer
    return {exercise.model: type(exercise.model, (exercise.model_class,), methods)}


def _with_fewer_draws(case: Case) -> Case:
    """Only a statistical test allows for the number of draws. An author's own comparison gets all that it declares."""
    if not case.call.draws or not case.is_statistical:
        return case
    draws = min(case.call.draws, MOST_HIDDEN_DRAWS)
    return replace(case, call=replace(case.call, draws=draws, first_draws=FIRST_HIDDEN_DRAWS))


def _is_small(call: Call) -> bool:
    return not call.draws and sum(getattr(value, "size", 1) for value in call.inputs.values()) <= SMALL_INPUT


def _fixed_calls(exercise: Exercise) -> list[Call]:
    if callable(exercise.fixed):
        calls = [exercise.fixed(X) for X in fixed_sets().values()]
    else:
        calls = list(exercise.fixed)
        calls += list(exercise.fresh(_random(exercise, FIXED)))[: max(FEWEST_FIXED - len(calls), 0)]
    return [replace(call, group=FIXED, seed=seed) for seed, call in enumerate(calls)]


def _drawn_calls(exercise: Exercise, seed: str) -> list[Call]:
    random = _random(exercise, seed)
    calls = list(exercise.fresh(random))
    if not calls or not all(isinstance(call, Call) for call in calls):
        raise UserError(f"`fresh` of {exercise.name} must return a list of one or more Call objects.")
    if seed == PUBLIC_SEED:
        calls += exercise.costly(random)
    calls += [replace(call, group=rule.name) for rule in exercise.rules for call in rule.draw(random)]
    return [replace(call, seed=int(random.randint(2**31 - 1))) for call in calls]


def _random(exercise: Exercise, seed: str) -> np.random.RandomState:
    """The seed is hashed, so that the cases do not give it away."""
    digest = hashlib.sha256(f"{seed} {exercise.name}".encode()).digest()
    return np.random.RandomState(np.frombuffer(digest, "<u4"))


def _completed(exercise: Exercise, call: Call) -> Call:
    """The call with its draws and sizes, and with its inputs as they are after storing, so that all routes agree."""
    if exercise.draws and not call.draws:
        call = replace(call, draws=exercise.draws, with_rng=bool(exercise.signature.generator))
    call = replace(call, args=_in_order(exercise, call), sizes=_sizes(exercise, call) | call.sizes)
    try:
        return plain.loads(plain.dumps(call), [Call])
    except TypeError as error:
        raise UserError(
            f"The inputs of {exercise.name} may be numbers, text, lists, dicts and arrays of numbers: {error}."
        ) from error


def _in_order(exercise: Exercise, call: Call) -> dict[str, object]:
    """The arguments in the order of the answer's parameters, with defaults in the gaps."""
    signature = exercise.signature
    names = [name for name in signature.parameters if name != signature.generator]
    if not call.args.keys() <= set(names):
        return call.args
    parameters = inspect.signature(exercise.answer).parameters
    passed = [*call.args, signature.generator] if call.with_rng else call.args
    last = max((signature.parameters.index(name) for name in passed if name in parameters), default=-1)
    needed = [name for name in signature.parameters[: last + 1] if name in names]
    values = {name: call.args.get(name, parameters[name].default) for name in needed}
    if missing := [name for name, value in values.items() if value is inspect.Parameter.empty]:
        raise UserError(f"A case of {exercise.name} gives no value for {missing[0]}.")
    return values


def _sizes(exercise: Exercise, call: Call) -> dict[str, int]:
    sizes: dict[str, int] = {}
    for name, value in call.inputs.items():
        axes = exercise.shapes.get(name, "").split()
        if len(axes) == 1 and isinstance(value, int | np.integer):
            sizes.setdefault(axes[0], int(value))
        elif axes and len(axes) == np.ndim(value):
            sizes = dict(zip(axes, np.shape(value), strict=True)) | sizes
    return sizes


def _comparisons(exercise: Exercise, call: Call) -> list[Expected]:
    if exercise.compare:
        right = _right_outputs(exercise, call)
        return [Compared(next(iter(right)), source_of(exercise.compare, exercise.answer), right, call.inputs)]
    if not call.draws:
        expected = exercise.expect(call, _right_outputs(exercise, call))
        return [_to_scale(exercise, each) for each in expected] if exercise.expect is close_to_reference else expected
    if exercise.expect is not close_to_reference:  # it works out the probabilities, and needs no sample
        return exercise.expect(call, {})
    samples = [_right_outputs(exercise, replace(call, seed=call.seed + part)) for part in range(RIGHT_SAMPLES)]
    return [SameDistribution.like(name, np.concatenate([each[name] for each in samples])) for name in samples[0]]


def _to_scale(exercise: Exercise, close: Any) -> Expected:
    """Where an exercise's results are all small, so is the tolerance. One small result may be a rounded 0."""
    size = _largest(close.value)
    if 1 / close.rtol < 4 * size < 1 / ROUNDING and (close.value == close.value.round()).all():
        return replace(close, rtol=1 / (4 * size))  # a large count that is off by one is wrong
    if size < SMALL_RESULT:
        size = max(size, *(_largest(outputs[close.output]) for outputs in _fixed_outputs(exercise)))
    return replace(close, atol=max(close.atol * size / SMALL_RESULT, ROUNDING)) if size < SMALL_RESULT else close


def _largest(values: Any) -> float:
    return float(np.abs(values).max(where=np.isfinite(values), initial=0))


@cache
def _fixed_outputs(exercise: Exercise) -> list[Outputs]:
    return [_right_outputs(exercise, _completed(exercise, call)) for call in _fixed_calls(exercise)]


def _right_outputs(exercise: Exercise, call: Call) -> Outputs:
    namespace = namespace_with(exercise, exercise.answer)
    if call.draws:
        call = replace(call, seed=call.seed + 2**31)  # no case has such a seed, so the samples are independent
        with seeded(call.seed):
            outputs = call_answer(exercise.signature, namespace, call).outputs
    else:
        outputs = call_answer(exercise.signature, namespace, call).outputs
    for name, value in outputs.items():
        if isinstance(value, str):
            raise UserError(
                f"The {name} of {exercise.name} is {value}, but results must be real numbers or arrays of them. "
                "Name several results in `returns`, and those that a method stores in `sets`."
            )
    return outputs
