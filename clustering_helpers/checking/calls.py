"""What an answer is asked, and what comes back."""

from dataclasses import dataclass, field
from typing import Any, Literal

# Each output as a float array or, if it is not numbers, a description such as "None".
Outputs = dict[str, Any]

FIXED, FRESH, PROBE = "fixed", "fresh", "probe"
ORDINARY = (FIXED, FRESH)


@dataclass(frozen=True)
class Signature:
    """Where to find an answer, and where it leaves its results."""

    function: str
    model: str = ""  # the class that the function is a method of
    returns: tuple[str, ...] = ("result",)
    sets: tuple[str, ...] = ()  # results stored on the model
    keeps: tuple[str, ...] = ()  # parameters of the model that must stay as they were
    is_random: bool = False


@dataclass(frozen=True, eq=False)
class Call:
    """The input of one case."""

    args: dict[str, Any] = field(default_factory=dict)
    model: dict[str, Any] = field(default_factory=dict)  # X, k, max_iters and any other attribute
    group: str = FRESH  # FIXED, FRESH, PROBE or the name of an edge rule
    draws: int = 0  # for a random answer: how often to call it; the outputs are stacked
    seed: int = 0
    with_rng: bool = False
    measure_idling: bool = False  # also report the work done for each update allowed after convergence
    notebook: dict[str, Any] = field(default_factory=dict)  # global variables to set during the call

    @property
    def inputs(self) -> dict[str, Any]:
        return self.model | self.args


@dataclass
class Outcome:
    """How one call ended."""

    ended: Literal["returned", "blank", "raised", "timeout", "crashed", "skipped"]
    outputs: Outputs = field(default_factory=dict)
    altered: list[str] = field(default_factory=list)  # inputs that the answer changed
    error: str = ""  # the exception's class
    detail: str = ""
    line: str = ""  # the student's own line that was running
    printed: str = ""
