"""Making one call to an answer, and collecting its results as plain numbers."""

import sys
from dataclasses import replace
from typing import Any

import numpy as np

from clustering_helpers.checking.calls import Call, Outcome, Outputs, Signature
from clustering_helpers.checking.swapping import Namespace, swapped

MOST_NUMBERS, MOST_AXES = 200_000, 8
EXTRA_UPDATES = 100
NOT_A_PAIR = "not part of a pair of results"


def call_answer(signature: Signature, namespace: Namespace, call: Call) -> Outcome:
    with swapped(namespace, **_copied(call.notebook)):
        outcome = _call(signature, namespace, call)
        if call.measure_idling:
            outcome.outputs["idling"] = np.array(_idle_lines(signature, namespace, call))
    return outcome


def make_model(cls: Any, attributes: dict[str, Any]) -> Any:
    start = {"init": (attributes["pi"], attributes["mu"], attributes["sigma"])} if "pi" in attributes else {}
    model = cls(attributes["X"], attributes["k"], attributes["max_iters"], **start)
    vars(model).update(attributes)
    return model


def as_numbers(value: Any) -> np.ndarray | str:
    """The value as a float array or, failing that, what it is instead."""
    kind = "None" if value is None else f"a {type(value).__name__}"
    try:
        array = np.asarray(value)
        if not 0 < array.size <= MOST_NUMBERS or array.ndim > MOST_AXES:
            return f"an array of shape {array.shape}"
        return kind if value is None or array.dtype.kind not in "biufO" else array.astype(float)
    except (TypeError, ValueError):
        return f"{kind} whose parts differ in shape" if isinstance(value, list | tuple) else kind


def _call(signature: Signature, namespace: Namespace, call: Call) -> Outcome:
    args, attributes = _copied(call.args), _copied(call.model)
    model = make_model(namespace[signature.model], attributes) if signature.model else None
    function = getattr(model, signature.function) if model else namespace[signature.function]
    if call.draws:
        rng = [np.random.default_rng(call.seed)] if call.with_rng else []
        draws = [_named(signature, function(*args.values(), *rng)) for _ in range(call.draws)]
        outputs = {name: _stacked([draw[name] for draw in draws]) for name in signature.returns}
    else:
        outputs = _named(signature, function(*args.values()))
    outputs |= {name: as_numbers(getattr(model, name, None)) for name in signature.sets}
    altered = [name for name, before in call.args.items() if not _unchanged(args[name], before)]
    for name in ("X", *signature.keeps) if model else ():
        slack = 0 if name == "X" else 1e-5  # adding sigma_correction once more does no harm
        if not _unchanged(getattr(model, name, None), call.model[name], slack):
            altered.append(f"self.{name}")
    return Outcome("returned", outputs, altered)


def _copied(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value.copy() if isinstance(value, np.ndarray) else value for name, value in values.items()}


def _named(signature: Signature, returned: Any) -> Outputs:
    names = signature.returns
    if len(names) < 2:
        return {name: as_numbers(returned) for name in names}
    if isinstance(returned, tuple | list) and len(returned) == len(names):
        return {name: as_numbers(part) for name, part in zip(names, returned, strict=True)}
    return dict.fromkeys(names, "None" if returned is None else NOT_A_PAIR)


def _stacked(draws: list[np.ndarray | str]) -> np.ndarray | str:
    described = next((draw for draw in draws if isinstance(draw, str)), None)
    stacked = described or as_numbers(draws)
    return "of another shape from call to call" if isinstance(stacked, str) and not described else stacked


def _unchanged(now: Any, before: Any, slack: float = 0) -> bool:
    if not isinstance(before, np.ndarray):
        return True
    now = as_numbers(now)
    return not isinstance(now, str) and now.shape == before.shape and bool((np.abs(now - before) <= slack).all())


def _idle_lines(signature: Signature, namespace: Namespace, call: Call) -> float:
    """How many more lines run for each extra update that is allowed but not needed."""
    lines = 0

    def count(frame: Any, event: str, arg: Any) -> Any:
        nonlocal lines
        lines += event == "line"
        return count

    totals, debugger = [], sys.gettrace()
    for extra in (0, EXTRA_UPDATES, EXTRA_UPDATES):  # twice, in case a progress bar or a finaliser adds lines
        lines = 0
        sys.settrace(count)
        try:
            _call(
                signature, namespace, replace(call, model=call.model | {"max_iters": call.model["max_iters"] + extra})
            )
        finally:
            sys.settrace(debugger)
        totals.append(lines)
    return (min(totals[1:]) - totals[0]) / EXTRA_UPDATES
