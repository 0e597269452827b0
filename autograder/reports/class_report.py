"""The instructor's page on one lesson: what to reteach, who needs attention, and how the scores fell."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, median
from urllib.parse import quote

from autograder.course.lateness import ONLY_FLAGGED
from autograder.reports.pages import render
from autograder.results import Mark, Result

RETEACH_TOPICS = 3
LOW_SHARE = 0.5  # of the exercises' points; below it, a student is listed as needing help
BANDS = [f"{low}–{low + 9}" for low in range(0, 100, 10)] + ["100"]  # per cent


@dataclass(frozen=True)
class Student:
    key: str
    result: Result

    @property
    def label(self) -> str:
        return f"{self.result.name} ({self.key})" if self.result.name else self.key

    @property
    def link(self) -> str | None:
        return None if self.result.status == "missing" else f"feedback/{quote(self.key)}.html"

    @property
    def exercise_share(self) -> float:
        """Of the exercises' points, so that neither lateness nor an unmarked answer looks like a lack of skill."""
        marks = self.result.exercises.values()
        possible = sum(mark.max_score for mark in marks)
        return sum(mark.score or 0 for mark in marks) / possible if possible else 1


@dataclass(frozen=True)
class Mistake:
    """The students who lost points on one exercise for one reason."""

    exercise: str
    title: str | None  # None where no cause was identified
    students: list[Student]
    messages: list[tuple[str, int]]  # the commonest first, with counts
    points_lost: float


@dataclass(frozen=True)
class Part:
    """An exercise or a written question, over the students who have a mark for it."""

    name: str
    max_score: float
    scores: list[float]
    mistakes: list[Mistake]

    @property
    def mean(self) -> float:
        return fmean(self.scores)

    @property
    def full(self) -> int:
        return sum(_is_full(score, self.max_score) for score in self.scores)

    @property
    def histogram(self) -> list[tuple[str, int]]:
        return _histogram([score / self.max_score if self.max_score else 1 for score in self.scores])


def class_report(lesson: str, results: Mapping[str, Result], strays: Sequence[str]) -> str:
    """The page, to be stored beside the folder feedback/."""
    students = sorted((Student(*item) for item in results.items()), key=lambda student: student.label.casefold())
    scored = [student for student in students if student.result.score is not None]
    exercises = _parts([(student, student.result.exercises) for student in scored])
    mistakes = sorted((mistake for part in exercises for mistake in part.mistakes), key=lambda m: -m.points_lost)
    shares = [(s.result.score or 0) / s.result.max_score for s in scored if s.result.max_score]
    by_status = defaultdict(list)
    for student in students:
        by_status[student.result.status].append(student)
    return render(
        "class_report.html",
        lesson=lesson,
        students=students,
        scored=scored,
        by_status=by_status,
        unmarked=[student for student in scored if student.result.unmarked],
        flagged_late=[student for student in scored if ONLY_FLAGGED in student.result.notes],
        struggling=sorted((s for s in scored if s.exercise_share < LOW_SHARE), key=lambda s: s.exercise_share),
        reteach=_worth_reteaching(mistakes),
        any_mistakes=bool(mistakes),
        median_share=median(shares) if shares else None,
        histogram=_histogram(shares),
        exercises=exercises,
        written=_parts([(student, student.result.written) for student in scored]),
        strays=strays,
    )


def _worth_reteaching(costliest_first: list[Mistake]) -> list[Mistake]:
    """The costliest shared mistakes. Losses without a known cause say little, so only the largest is listed."""
    shared = [mistake for mistake in costliest_first if len(mistake.students) > 1]
    named, unnamed = [m for m in shared if m.title], [m for m in shared if not m.title]
    return sorted(named[:RETEACH_TOPICS] + unnamed[:1], key=lambda mistake: -mistake.points_lost)


def _parts(marks_by_student: list[tuple[Student, dict[str, Mark]]]) -> list[Part]:
    marked = defaultdict(list)
    for student, marks in marks_by_student:
        for name, mark in marks.items():
            if mark.score is not None:
                marked[name].append((student, mark))
    return [
        Part(name, pairs[0][1].max_score, [mark.score or 0 for _, mark in pairs], _mistakes(name, pairs))
        for name, pairs in marked.items()
    ]


def _mistakes(exercise: str, pairs: list[tuple[Student, Mark]]) -> list[Mistake]:
    """The commonest first, and those without a known cause last."""
    groups = defaultdict(list)
    for student, mark in pairs:
        if not _is_full(mark.score or 0, mark.max_score):
            groups[mark.mistake].append((student, mark))
    mistakes = [
        Mistake(
            exercise,
            title,
            students=[student for student, _ in group],
            messages=Counter(mark.message for _, mark in group if mark.message).most_common(3),
            points_lost=sum(mark.max_score - (mark.score or 0) for _, mark in group),
        )
        for title, group in groups.items()
    ]
    return sorted(mistakes, key=lambda mistake: (mistake.title is None, -len(mistake.students)))


def _is_full(score: float, max_score: float) -> bool:
    return round(score - max_score, 6) >= 0


def _histogram(shares: list[float]) -> list[tuple[str, int]]:
    counts = Counter(min(max(int(round(share * 10, 6)), 0), 10) for share in shares)
    return [(band, counts[at]) for at, band in enumerate(BANDS)]
