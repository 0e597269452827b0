"""The pairs among a class's answers, with what they have in common."""

from collections import Counter
from collections.abc import Iterable, Mapping

from msgspec import Struct

from autograder.reading.document import Cell
from autograder.similarity.families import Families
from autograder.similarity.phrases import Reader, Span
from autograder.similarity.weighing import SOLUTIONS, Comparison

SHOWN_PER_WORK = 3  # a ring of 40 has 780 pairs; once both of a pair were shown so often, their answers are left out


class Task(Struct):
    """All answers to an exercise or a written question."""

    is_code: bool
    answers: dict[str, str]  # by the work's key, with the model answer under SOLUTIONS


class Side(Struct):
    text: str
    spans: list[Span]  # what the other side has too


class Match(Struct):
    """One task on which a pair is alike."""

    task: str
    is_code: bool
    likeness: float
    others: int  # how many other pieces of work are as close
    sides: list[Side] = []


class Pair(Struct):
    one: str  # the keys of two pieces of work
    other: str  # or SOLUTIONS
    matches: list[Match]


def find_pairs(tasks: Mapping[str, Task], handed_out: Iterable[Cell]) -> list[Pair]:
    """Those with the solutions first, and then the strongest evidence first."""
    reader = Reader(handed_out)
    families = {
        name: Families({key: reader.answer(text, task.is_code) for key, text in sorted(task.answers.items())})
        for name, task in tasks.items()
    }
    comparison = Comparison(families, reader)
    copied = comparison.like_the_solutions()
    found = {(key, SOLUTIONS): bits for key, bits in copied.items()} | comparison.like_each_other(copied)
    shown = Counter[str]()
    pairs = []
    for keys in sorted(found, key=lambda keys: (SOLUTIONS not in keys, -round(sum(found[keys].values()), 6))):
        with_sides = any(shown[key] < SHOWN_PER_WORK for key in keys)
        shown.update(keys)
        pairs.append(Pair(*keys, [_match(name, families[name], keys, reader, with_sides) for name in found[keys]]))
    return pairs


def _match(name: str, task: Families, keys: tuple[str, str], reader: Reader, with_sides: bool) -> Match:
    holders = task.holders(*keys) or frozenset()
    others = len(holders) - len(holders & {*keys, SOLUTIONS})
    answers = [task.answers[key] for key in keys]
    common = answers[0].phrases & answers[1].phrases
    sides = [Side(answer.text, reader.spans(answer, common)) for answer in answers] if with_sides else []
    return Match(name, task.is_code, task.likeness(*keys), others, sides)
