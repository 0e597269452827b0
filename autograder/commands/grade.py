"""`autograder grade`."""

from pathlib import Path

import click

from autograder.commands._shared import PATH, course_option, lesson_argument, opened, say, summarise
from autograder.errors import UserError


@click.command()
@lesson_argument
@click.argument("submissions", type=PATH, required=False)
@course_option
@click.option("--roster", type=PATH, metavar="SHEET", help="The class list; absent students become missing.")
@click.option("--groups", type=PATH, metavar="LIST", help="Who is in which group, for group work.")
@click.option("--force", is_flag=True, help="Run everyone's code again, even where nothing has changed.")
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="How many to grade at once (default: all cores).")
@click.option("--unconfined", is_flag=True, help="Run student code with all your rights.")
def grade(
    lesson: str,
    submissions: Path | None,
    course: Path,
    roster: Path | None,
    groups: Path | None,
    force: bool,
    jobs: int | None,
    unconfined: bool,
) -> None:
    """Grade whatever is new or affected by a change.

    SUBMISSIONS is a folder, or an LMS download.
    """
    from autograder.grading.place import choose_place, warming_up

    if submissions and not submissions.exists():
        raise UserError(f"{submissions} does not exist.")
    with (
        warming_up(choose_place(unconfined, jobs)) as place,
        opened(course, lesson, may_be_new=bool(submissions)) as ready,
    ):
        from autograder.grading import batch
        from autograder.reports.terminal import work_done

        done = batch.grade(ready, lesson, batch.Given(submissions, roster, groups), place, force)
        say(work_done(done))
        summarise(ready, lesson)
