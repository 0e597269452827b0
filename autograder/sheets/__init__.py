"""Grade sheets: reading a roster, filling in an LMS's sheet, and the course's own grades.csv."""

from autograder.sheets.filling import Filled, fill_sheet
from autograder.sheets.grades import grades_csv
from autograder.sheets.roster import read_roster

__all__ = ["Filled", "fill_sheet", "grades_csv", "read_roster"]
