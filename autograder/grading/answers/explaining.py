"""Why an answer could not run at all, and whether a person should look at its failure."""

import ast
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from autograder.grading.answers import doubts, other_setups
from autograder.grading.answers.doubts import Doubt
from autograder.grading.answers.ways import Target
from autograder.recovery.notebook import Notebook, Part
from autograder.running.kernel import STUCK
from autograder.running.protocol import Step
from clustering_helpers.checking.calls import Outcome

UNDEFINED = re.compile(r"(?:name|'\w+' object has no attribute) '(\w+)'")
DEFINED = re.compile(r"\b(?:def|class) _*(\w+)")


@dataclass(frozen=True)
class Failure:
    """A target's failing calls, with how each step before them ended."""

    notebook: Notebook
    target: Target
    outcomes: Sequence[Outcome]
    steps: Mapping[Step, Outcome]

    @property
    def missing(self) -> str | None:
        """The name that the target lacked: its own function, or one that this uses."""
        if self.outcomes and all(outcome.ended == "blank" for outcome in self.outcomes):
            return self.target.function or None
        errors = (each.detail for each in self.outcomes if each.error in ("NameError", "AttributeError"))
        return next((found[1] for detail in errors if (found := UNDEFINED.match(detail))), None)

    @property
    def cause(self) -> Outcome | None:
        """How the last step that should have set the missing name ended, if it failed."""
        if name := self.missing:
            header = re.compile(rf"^\s*(def|class) {name}\b|^{name} ?=|^\s*(import|from) .*\b{name}\b", re.MULTILINE)
            for step, outcome in reversed(list(self.steps.items())):
                if outcome.ended not in ("returned", "skipped") and header.search(step.source):
                    return outcome
        return None

    @property
    def syntax_error(self) -> Outcome | None:
        """The error that keeps the answer from running, unless that may come from other code in its place."""
        statements = [each for _, each in self.notebook.own_statements if self.missing in each.sets]
        is_plain = all(each.node or each.source.lstrip().startswith(("def ", "class ", "@")) for each in statements)
        return self.cause if self.cause and self.cause.error == "SyntaxError" and is_plain else None

    def doubt(self) -> Doubt | None:
        name, missing = self.target.name, self.missing
        for outcome in (*self.outcomes, *filter(None, [self.cause])):
            if doubt := other_setups.about_failure(name, outcome):
                return doubt
        if needed := self._too_slow_to_run():
            return Doubt(f"{name} may depend on code that took too long to run here.", needed)
        if self.syntax_error:
            return None
        if missing == self.target.function:
            return Doubt(f"{name} has code, but running the notebook does not make it the function {missing}.")
        skipped = (name for step in self.steps for name in step.skipped_names or ())
        if missing and (doubts.may_set(self.notebook, missing) or missing in skipped):
            return Doubt(f"{name} needs {missing}, which is set in code that is gone or did not run here.", retry=True)
        code = "\n".join(each.source for each in self.notebook.code_of(self.target.function))
        ours = {self.target.model, *self.notebook.functions, *DEFINED.findall(self.notebook.own_code)}
        return other_setups.about_libraries(name, code, self.outcomes, ours)

    def _too_slow_to_run(self) -> str | None:
        """A statement that was left out, and that sets a name which the answer mentions."""
        dropped = {step.source for step, outcome in self.steps.items() if outcome.ended in STUCK}
        needed = (each for each in self.notebook.code_of(self.target.function) if isinstance(each.node, ast.Assign))
        return next((each.source for each in needed if any(each.source in source for source in dropped)), None)


def replaced_by_broken_cell(parts: Sequence[Part], failed: Mapping[str, Outcome], target: Target) -> Doubt | None:
    """An earlier definition stays in force if the cell that replaces it does not get that far."""
    versions = [part.source for part in parts if part.is_own and part.fills_in(target.function)]
    if len(set(versions)) < 2 or not (outcome := failed.get(versions[-1])):
        return None
    if outcome.error == "SyntaxError" or outcome.line in versions[-1].partition(f"def {target.function}")[0]:
        return Doubt(
            f"{target.name} was marked on an earlier definition, since the last one did not run.", versions[-2]
        )
    return None
