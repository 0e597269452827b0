"""The command line. It imports nothing heavy until a command runs."""

import argparse
import os
import sys
from pathlib import Path
from typing import Any

from autograder.errors import UserError

INTERRUPTED = 130


def parser() -> argparse.ArgumentParser:
    main = argparse.ArgumentParser("autograder", description="Hand out and grade the K-means and EM lessons.")
    commands = main.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str, on_a_lesson: bool = True) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.")
        if on_a_lesson:
            added.add_argument("lesson", metavar="LESSON", help="such as 01_kmeans")
            added.add_argument("--course", type=Path, required=True, metavar="DIR", help="the course folder")
        return added

    demo = command("demo", "make a sample class and grade it", on_a_lesson=False)
    demo.add_argument("course", type=Path, nargs="?", default=Path("demo-course"), metavar="DIR")

    init = command("init", "make or refresh a course folder, with the students' zips", on_a_lesson=False)
    init.add_argument("course", type=Path, metavar="DIR")

    grade = command("grade", "grade whatever is new or affected by a change")
    grade.add_argument("submissions", type=Path, nargs="?", metavar="SUBMISSIONS", help="a folder, or an LMS download")
    grade.add_argument("--roster", type=Path, metavar="SHEET", help="the class list; absent students become missing")
    grade.add_argument("--jobs", type=_positive, metavar="N", help="how many to grade at once (default: all cores)")
    grade.add_argument("--unconfined", action="store_true", help="run student code with all your rights")

    mark = command("mark", "open formgrader, to mark written answers and settle reviews")
    mark.add_argument("--jupyter", dest="jupyter_options", nargs=argparse.REMAINDER, default=[], help="its options")

    command("report", "bring totals, the class report and feedback pages up to date")

    show = command("show", "explain one student's marks, with the failing inputs")
    show.add_argument("student", metavar="STUDENT", help="an id, or part of a name")

    export = command("export", "fill in an LMS grade sheet, and zip the feedback")
    export.add_argument("sheet", type=Path, nargs="?", metavar="SHEET", help="the sheet downloaded from the LMS")
    export.add_argument("--column", metavar="TITLE", help="the column to fill, where that is not clear")
    export.add_argument("--out", type=Path, metavar="FILE", help="default: in the lesson's results folder")

    command("gradescope", "write the lesson's autograder zip for Gradescope")

    build = command("build", "in a checkout, regenerate solution cells, notebooks/ and public cases", on_a_lesson=False)
    build.add_argument("lessons", nargs="*", metavar="LESSON")
    build.add_argument("--execute", action="store_true", help="also run the solved notebooks and store their outputs")
    return main


def main(argv: list[str] | None = None) -> int:
    arguments = _parse(sys.argv[1:] if argv is None else argv)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our arrays are tiny, and each core has a process
    # jsonschema does without this optional checker of web addresses, which takes a second to import.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    try:
        from autograder import commands

        getattr(commands, arguments.pop("command"))(**arguments)
    except (UserError, OSError) as error:
        print(f"autograder: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nStopped. Nothing is lost: the same command finishes the rest.", file=sys.stderr)
        return INTERRUPTED
    return 0


def _parse(argv: list[str]) -> dict[str, Any]:
    """argparse passes over an optional positional that comes after an option, so it is picked up here."""
    known, rest = parser().parse_known_args(argv)
    arguments = vars(known)
    for name in ("submissions", "sheet"):
        if len(rest) == 1 and not rest[0].startswith("-") and arguments.get(name, "") is None:
            arguments[name] = Path(rest.pop())
    if rest:
        parser().error(f"unrecognized arguments: {' '.join(rest)}")
    return arguments


def _positive(text: str) -> int:
    if not text.isdigit() or int(text) < 1:
        raise argparse.ArgumentTypeError("must be a whole number from 1")
    return int(text)
