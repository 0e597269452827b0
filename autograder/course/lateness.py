"""The late penalty."""

import math
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from autograder.course.settings import Settings

ONLY_FLAGGED = "The LMS flags this as late but gives no time, so no penalty was applied."
NO_TIME = "The download gives no time of submission, so no penalty was applied."
CLOCK = "%Y-%m-%d %H:%M:%S"


def late_share(
    settings: Settings, lesson: str, student: str, handed_in: datetime | None, flagged_late: bool
) -> tuple[float, str | None]:
    """The share of the final total to take off, and a note. An unknown time never costs anything."""
    dates = settings.of(lesson)
    due, handed_in = dates.extensions.get(student, dates.due), dates.handed_in.get(student, handed_in)
    if handed_in is None and flagged_late:
        return 0, ONLY_FLAGGED
    if due is None:
        return 0, None
    if handed_in is None:
        return 0, NO_TIME
    zone = ZoneInfo(str(settings.time_zone))
    handed_in, due = settings.zoned(handed_in).astimezone(zone), due.astimezone(zone)
    if handed_in.timestamp() <= due.timestamp():
        return 0, None
    # Times in one zone subtract by the wall clock, so a day ends at the same hour when the clocks change.
    days = max(math.ceil((handed_in - due) / timedelta(days=1)), 1)
    percent = min(days * settings.late.percent_per_day, settings.late.most_percent)
    return percent / 100, f"Late: handed in {handed_in:{CLOCK}}, due {due:{CLOCK}}; {percent:g}% off."
