"""The ways to run a notebook for one answer, from the most faithful. Each is tried only while it still fails."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from autograder.grading.answers.attempts import progress
from autograder.grading.answers.doubts import Doubt
from autograder.grading.answers.influence import may_affect
from autograder.recovery.notebook import Notebook, Part, until_check
from autograder.running.imitations import IMITATIONS, MAGIC
from autograder.running.kernel import Kernel
from clustering_helpers.checking.calls import Outcome

AT_THE_END = "Marked as things stood at the notebook's end, since it fails at its check"
BY_STATEMENT = "Ran the code statement by statement, past those that fail and past blank copies"
REORDERED = "Ran code again after the code that it needs"
ATTACHED = "Attached the method to its class"
MOST_REORDERINGS, MOST_DRAFTS = 3, 5


@dataclass(frozen=True)
class Way:
    parts: Sequence[Part]
    repairs: tuple[str, ...] = ()
    doubt: Doubt | None = None  # for when it does better than the ways before it
    earns: bool = True  # if not, it can only raise its doubt


@dataclass(frozen=True)
class Target:
    """An exercise or a plain test."""

    name: str
    check: str  # the grade_id of the cell that marks it
    function: str = ""  # none for a plain test
    model: str = ""


def as_written(notebook: Notebook, target: Target) -> Way:
    return Way(until_check(notebook.as_written, target.name, target.check, target.function))


@dataclass(frozen=True)
class Ways:
    notebook: Notebook
    kernel: Kernel
    target: Target
    latest: Callable[[], Sequence[Outcome]]  # how the target failed in the way that was tried last

    def __iter__(self) -> Iterator[Way]:
        yield (first := as_written(self.notebook, self.target))
        written, at_check = self.notebook.as_written, first.parts
        later = [part for part in written[len(at_check) :] if part.is_own]
        if later and (not self.target.function or may_affect(later, at_check, self.target.function)):
            yield self._at_the_end(later)
        is_missing = any(outcome.ended == "blank" for outcome in self.latest())
        if self.kernel.failed or self.notebook.has_misplaced_answers or is_missing:
            yield from self._repaired(self.notebook.repaired, BY_STATEMENT)
        yield from self._imitating()
        yield from self._drafts(at_check)

    def _until_check(self, parts: Sequence[Part]) -> Sequence[Part]:
        return until_check(parts, self.target.name, self.target.check, self.target.function)

    def _at_the_end(self, later: list[Part]) -> Way:
        """Another answer's cell may supply a missing name. If it changes a result, that may be an accident."""
        way = Way(self.notebook.as_written, (AT_THE_END,))
        others = set(self.notebook.functions) - {self.target.function}
        only_answers = all(
            any(map(part.fills_in, others)) and not part.fills_in(self.target.function) for part in later
        )
        if self.target.function and only_answers and all(progress(outcome) == 2 for outcome in self.latest()):
            reason = f"{self.target.name} fails at its check, but does better once a later answer's cell has run."
            return replace(way, doubt=Doubt(reason), earns=False)
        return way

    def _imitating(self) -> Iterator[Way]:
        """Add one imitation after another, since each may bring to light the need for the next."""
        names: list[str] = []
        while name := next((name for name in self._called_for() if name not in names), None):
            names.append(name)
            starts = [Part(f"%{MAGIC} {name}") for name in names]
            yield from self._repaired([*starts, *self.notebook.repaired], *(IMITATIONS[name].note for name in names))

    def _called_for(self) -> list[str]:
        errors = (f"{each.error}: {each.detail}" for each in (*self.latest(), *self.kernel.failed.values()))
        evidence = "\n".join([*errors, self.notebook.own_code])
        return [name for name, imitation in IMITATIONS.items() if imitation.signs.search(evidence)]

    def _repaired(self, parts: Sequence[Part], *repairs: str) -> Iterator[Way]:
        at_check = self._until_check(parts)
        yield from self._attached(Way(at_check, repairs))
        if any(part.is_own for part in parts[len(at_check) :]):
            yield from self._attached(Way(parts, (*repairs, AT_THE_END)))
        waiting = None
        for _ in range(MOST_REORDERINGS):
            outcomes = self.kernel.reach(parts)
            late = [part for part in dict.fromkeys(parts) if outcomes[part].error == "NameError"]
            if not late or late == waiting:
                return
            parts, waiting = [*parts, *late], late
            yield from self._attached(Way(parts, (*repairs, REORDERED)))

    def _attached(self, way: Way) -> Iterator[Way]:
        yield way
        if self._attaching and all(outcome.ended == "blank" for outcome in self.latest()):
            repairs = tuple(repair for repair in way.repairs if repair != BY_STATEMENT)
            yield Way([*way.parts, *self._attaching], (*repairs, ATTACHED))

    @property
    def _attaching(self) -> list[Part]:
        model, function = self.target.model, self.target.function
        return [Part(f"{model}.{function} = {function}")] if model and function in self.notebook.answered else []

    def _drafts(self, at_check: Sequence[Part]) -> Iterator[Way]:
        """States that the notebook passed through or would reach without its scratch work. A person has to choose."""
        name, function = self.target.name, self.target.function
        own = [part for part in at_check if part.is_own]
        if any(part.cell.grade_id == name for part in own) and not all(part.cell.grade_id for part in own):
            reason = f"{name} fails at its check, but does better without the cells that the student added."
            yield Way([part for part in at_check if part.cell.grade_id or not part.is_own], doubt=Doubt(reason))
        drafts = own[:-1]  # nothing has changed since the last
        if all(outcome.ended == "blank" for outcome in self.latest()):  # its own cell may go on to reuse the name
            at_check = self._until_check(self.notebook.repaired)
            drafts = [part for part in at_check if part.is_own]
        versions = [part for part in drafts if part.fills_in(function)]
        for part in versions[-MOST_DRAFTS:]:
            is_answer = part.cell.grade_id == name
            which = "as its own cell defines it" if is_answer else "with a draft from elsewhere in the file"
            doubt = Doubt(f"{name} fails at its check, but does better {which}.", part.source)
            draft = [*at_check[: at_check.index(part) + 1], *self._attaching]
            yield Way(draft, doubt=doubt, earns=is_answer)
