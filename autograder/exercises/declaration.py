"""What an exercise declares."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.random import RandomState

from clustering_helpers.checking.calls import Call, Outputs, Signature
from clustering_helpers.checking.expected import Close, Expected
from clustering_helpers.checking.suite import Cause

Answer = Callable[..., Any]
Draw = Callable[[RandomState], list[Call]]
Vary = Callable[[Call], Call]


class Mistake:
    """A cause, with one or more wrong answers that have it. It is named when an answer gives the outputs of one.

    With `mixed`, the answer may match a different one on each case.
    """

    def __init__(self, title: str, why: str, *answers: Answer, section: str = "", mixed: bool = False) -> None:
        self.cause = Cause(title, why, section)
        self.answers = answers
        self.mixed = mixed

    def adapted(self, adapt: Callable[[Answer], Answer], section: str | None = None) -> "Mistake":
        """The same mistake in an exercise with another signature."""
        section = self.cause.section if section is None else section
        return Mistake(self.cause.title, self.cause.why, *map(adapt, self.answers), section=section, mixed=self.mixed)


@dataclass(frozen=True)
class Rule:
    """An edge rule: its name, its cases, and what it means to break it while being right on ordinary data."""

    name: str
    draw: Draw
    cause: Cause


def close_to_reference(call: Call, right: Outputs) -> list[Expected]:
    return [Close(name, value) for name, value in right.items()]


@dataclass(frozen=True, kw_only=True)
class Exercise:
    name: str
    lesson: str
    points: float
    answer: Answer  # its source becomes the solution cell
    section: str  # the heading that teaches it
    fixed: Callable[[np.ndarray], Call]  # the case for one of X, X1 and X2
    fresh: Draw  # other ordinary cases: a tiny one first, then a typical one, on which the probes are based
    model: str = ""  # for a method: "KmeansModel" or "EMModel"
    returns: tuple[str, ...] = ("result",)
    sets: tuple[str, ...] = ()
    keeps: tuple[str, ...] = ()
    expect: Callable[[Call, Outputs], list[Expected]] = close_to_reference  # given the right answer's outputs
    rules: Sequence[Rule] = ()
    hints: Sequence[str] = ()
    mistakes: Sequence[Mistake] = ()
    cures: Mapping[Cause, Vary] = field(default_factory=dict)  # see Probe
    ignores: Mapping[Cause, Vary] = field(default_factory=dict)
    rescaled: Mapping[str, Cause] = field(default_factory=dict)

    @property
    def signature(self) -> Signature:
        is_random = "rng" in inspect.signature(self.answer).parameters
        return Signature(self.answer.__name__, self.model, self.returns, self.sets, self.keeps, is_random)
