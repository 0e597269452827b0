"""What the hidden part of a test cell calls under stock `nbgrader autograde`."""

import os
import sys
from pathlib import Path


def points_earned(name: str, points: float) -> float | None:
    """The exercise's points as a plain float, which nbgrader reads as partial credit. None outside autograde."""
    if os.environ.get("NBGRADER_EXECUTION") != "autograde":
        return None
    from autograder.course.folder import COURSE_VARIABLE, Course
    from autograder.grading.answers.attempts import Tried, best_explained, faulty, replacements, rivals
    from autograder.grading.assessment import points_for, score, with_part_marks
    from clustering_helpers.checking.panel import as_text
    from clustering_helpers.checking.running import LocalRun

    course = Course(Path(os.environ[COURSE_VARIABLE]))
    exercise, namespace = course.exercises[name], vars(sys.modules["__main__"])
    suite, hidden = course.suite(exercise), course.hidden_cases(exercise)
    exercises, settings = course.exercises_of(exercise.lesson), course.settings
    earlier = {other.name: other for other in exercises[: exercises.index(exercise)]}
    shares = namespace.setdefault("_shares_earned", {})  # by the test cells above
    wrong = faulty({other: shares.get(other, 0) for other in earlier})
    attempts = []
    for names in replacements(earlier, wrong, suite.signature.is_random):
        right = [(earlier[other].signature, earlier[other].answer) for other in names]
        run = LocalRun(suite.signature, namespace, settings.limits.seconds, right)
        attempts.append(Tried(run, score(suite, hidden, run), is_sound=set(wrong) <= set(names)))
        if attempts[-1].scored.share == 1:
            break
    best = max(attempts, key=lambda attempt: attempt.merit)
    best, report = best_explained(suite, [best, *rivals(best, attempts)])
    assessment = with_part_marks(suite, hidden, best.scored, report, best.run, settings.near_miss_percent)
    shares[name] = assessment.share
    print(as_text(assessment.report))
    return points_for(assessment.share, points)
