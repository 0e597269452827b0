"""The late penalty."""

import math
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from autograder.course.settings import Settings


def late_share(
    settings: Settings, lesson: str, student: str, handed_in: datetime | None, flagged_late: bool
) -> tuple[float, str | None]:
    """The share of the final total to take off, and a note. An unknown time never costs anything."""
    dates = settings.of(lesson)
    due, handed_in = dates.extensions.get(student, dates.due), dates.handed_in.get(student, handed_in)
    if handed_in is None and flagged_late:
        return 0, "The LMS flags this as late but gives no time, so no penalty was applied."
    if due is None:
        return 0, None
    if handed_in is None:
        return 0, "The download gives no time of submission, so no penalty was applied."
    # Both in the course's zone, so that a day ends at the same time on the clock when the clocks change.
    zone = ZoneInfo(str(settings.time_zone))
    handed_in, due = settings.zoned(handed_in).astimezone(zone), due.astimezone(zone)
    days = math.ceil((handed_in - due) / timedelta(days=1))
    if days <= 0:
        return 0, None
    percent = min(days * settings.late.percent_per_day, settings.late.most_percent)
    return percent / 100, f"Late: handed in {handed_in:%Y-%m-%d %H:%M}, due {due:%Y-%m-%d %H:%M}; {percent:g}% off."
