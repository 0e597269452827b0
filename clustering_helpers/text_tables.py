"""Find the numbers in a table that was typed by hand or saved from a spreadsheet."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

SEPARATORS = " ,;\t|"  # the earlier one wins a tie
SAMPLE_ROWS = 500  # enough to tell the separator and where the points start
SAMPLE_CHARACTERS = 100_000
GAPS = {"", "-", "?", "na", "n/a", "#n/a", "nan", "null", "none"}
SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)
YEAR = re.compile(r"(19|20)\d\d")
GROUPING = " '’\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}"
THOUSANDS = {".": "," + GROUPING, ",": "." + GROUPING}  # by decimal mark
NUMBER = {
    mark: re.compile(rf"[-−+]?(?=[{mark}]?\d)(\d*|[1-9]\d?\d?([{groups}]\d\d\d)+){fraction}?([eE][-+]?\d+)?")
    for mark, groups, fraction in [(".", THOUSANDS["."], r"(\.\d*)"), (",", THOUSANDS[","], r"(,\d+)")]
}
TO_PYTHON = {mark: str.maketrans(mark + "−", ".-", groups) for mark, groups in THOUSANDS.items()}


class Row(NamedTuple):
    """A row that is not blank, without the empty cells at its end."""

    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def read_table(
    text: str, columns: Sequence[str | int] | None, separator: str | None, decimal: str | None, first_line: int | None
) -> tuple[np.ndarray, list[str]]:
    """Return the table's numbers, and notes on what was read and left out. `load_points` describes the options."""
    if decimal not in (None, *NUMBER) or (separator is not None and len(separator) != 1):
        raise ValueError('decimal= must be "." or ",", and separator= a single character.')
    text = re.sub(r"^# ", "", text, count=1)  # np.savetxt puts this before the header
    separator = separator or _separator(text)
    rows = list(_rows(text, separator, strict=True))
    start = _start(rows, separator) if first_line is None else sum(row.line < first_line for row in rows)
    end = len(rows)
    while end > start and _is_footnote(rows[end - 1], rows[start]):
        end -= 1
    body = rows[start:end]
    if not body:
        raise ValueError("There are no rows of numbers from first_line= on.")
    header = rows[start - 1].cells if start and _names_columns(rows[start - 1], body[0], separator) else []
    width = _checked_width(body, header)
    names = [name or f"column {j}" for j, name in enumerate(header + [""] * (width - len(header)))]

    chosen = _number_columns(body, header) if columns is None else [_position(column, names) for column in columns]
    if not chosen:
        raise ValueError("There is no column of plain numbers. Take units and currency signs out of the cells.")
    decimal = decimal or _decimal_mark(body, chosen, separator)
    points = np.array([[_value(row, j, names[j], decimal) for j in chosen] for row in body])

    notes = [f"Read {', '.join(names[j] for j in chosen)}{', with decimal commas' if decimal == ',' else ''}."]
    notes += [
        f"Left out {names[j]}, which starts with {body[0].cell(j)!r}." for j in sorted({*range(width)} - {*chosen})
    ]
    if skipped := rows[: start - bool(header)] + rows[end:]:
        notes.append(f"Left out the text on line {', '.join(str(row.line) for row in skipped)}.")
    if _counts_rows(body, chosen[0]):
        notes.append(f"If {names[chosen[0]]} only numbers the rows, choose the others with columns=.")
    if separator == "," and width == 2 and not header and points.shape[1] == 2 and (points == points.round()).all():
        notes.append('The commas were taken to separate two columns. If they are decimal commas, pass separator=";".')
    return points, notes


def _rows(text: str, separator: str, strict: bool) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"Line {line} cannot be read ({error}). Is a quotation mark left open?") from None


def _is_number(cell: str) -> bool:
    return bool(NUMBER["."].fullmatch(cell) or NUMBER[","].fullmatch(cell))


def _is_word(cell: str) -> bool:
    return cell.lower() not in GAPS and not _is_number(cell)


def _separator(text: str) -> str:
    digits = {separator: _digits_read(text, separator) for separator in SEPARATORS}
    if not any(digits.values()):
        raise ValueError(
            "The file has no plain numbers near its top. Take any units and currency signs out of the cells. "
            'If spaces separate numbers from text, pass separator=" ".'
        )
    return max(digits, key=digits.__getitem__)


def _digits_read(text: str, separator: str) -> int:
    """How many digits end up in numbers if the first rows are split at this separator."""
    rows = [row.cells for row in islice(_rows(text[:SAMPLE_CHARACTERS], separator, strict=False), SAMPLE_ROWS)]
    if separator == " ":  # spaces occur inside text too, so they count only between numbers
        rows = [cells for cells in rows if len(cells) > 1 and all(map(_is_number, cells))]
    return sum(sum(map(str.isdigit, cell)) for cells in rows for cell in cells if _is_number(cell))


def _start(rows: list[Row], separator: str) -> int:
    """The index of the first row of points, below any title and header."""
    sample = rows[:SAMPLE_ROWS]
    patterns = [tuple(j for j, cell in enumerate(row.cells) if _is_number(cell)) for row in sample]
    if not any(patterns):
        raise ValueError(f"Splitting the lines at {separator!r} gives no plain numbers. Check separator=.")
    usual = Counter(filter(None, reversed(patterns))).most_common(1)[0][0]
    start = next(i for i, pattern in enumerate(patterns) if {*usual} <= {*pattern})
    model = sample[start]
    # A row just above with some of the numbers, or with gaps for them, is a damaged point and not a title.
    while start and _is_damaged_point(sample[start - 1], usual):
        start -= 1
    above = sample[start - 1] if start else None
    numbers = [model.cells[j] for j in usual]
    counted = len(numbers) > 1 and numbers == [str(j) for j in range(len(numbers))]
    years = [all(YEAR.fullmatch(row.cell(j)) for j in usual) for row in sample[start : start + 2]] == [True, False]
    named = above and _names_columns(above, model, separator)
    if sample[start] != model or (named and not (years and len(usual) > 1)):
        return start
    if counted or years or not model.cells[0]:
        raise ValueError(
            f"Line {model.line} could be column names or a point. "
            f"Pass first_line={model.line + 1} if it holds names, or first_line={model.line} if it is a point."
        )
    if above and separator == "," and len(usual) > len(above.cells) and all(n.lstrip("-").isdigit() for n in numbers):
        raise ValueError(
            f"Line {model.line} has more cells than line {above.line}, so its commas could be decimal commas. If they "
            f'are, save with semicolons between cells and pass separator=";". If not, pass first_line={model.line}.'
        )
    return start


def _is_damaged_point(row: Row, usual: tuple[int, ...]) -> bool:
    cells = [row.cell(j) for j in usual]
    return any(map(_is_number, cells)) or (any(cells) and not any(map(_is_word, cells)))


def _is_footnote(row: Row, point: Row) -> bool:
    return len(row.cells) == 1 < len(point.cells) and _is_word(row.cells[0])


def _names_columns(row: Row, point: Row, separator: str) -> bool:
    """Whether the row has a name above each of the point's numbers. The first column may go without."""
    if separator == " " and len(row.cells) != len(point.cells):
        return False
    unnamed = [j for j, cell in enumerate(point.cells) if _is_number(cell) and not row.cell(j)]
    return unnamed in ([], [0])


def _checked_width(body: list[Row], header: list[str]) -> int:
    width = max(len(header), Counter(len(row.cells) for row in body).most_common(1)[0][0])
    for row in body:
        if len(row.cells) > width:
            raise ValueError(f"Line {row.line} has {len(row.cells)} cells, but the table has {width} columns.")
    if any(SUMMARY.fullmatch(cell) and body[0].cell(j) != cell for j, cell in enumerate(body[-1].cells)):
        raise ValueError(f"Line {body[-1].line} looks like a total or an average, not a point. Delete or rename it.")
    return width


def _counts_rows(body: list[Row], column: int) -> bool:
    return len(body) > 1 and any(
        all(row.cell(column) == str(i) for i, row in enumerate(body, first)) for first in (0, 1)
    )


def _number_columns(body: list[Row], header: list[str]) -> list[int]:
    """The columns with at least as many numbers as words, except the unnamed row numbers that pandas and R write."""
    numbers = Counter(j for row in body for j, cell in enumerate(row.cells) if _is_number(cell))
    filled = Counter(j for row in body for j, cell in enumerate(row.cells) if cell.lower() not in GAPS)
    if header and not header[0] and _counts_rows(body, 0):
        del numbers[0]
    return sorted(j for j in numbers if 2 * numbers[j] >= filled[j])


def _position(column: str | int, names: list[str]) -> int:
    found = [j for j, name in enumerate(names) if column == j or str(column).strip().casefold() == name.casefold()]
    if len(found) != 1:
        raise ValueError(f"columns= asks for {column!r}, which must match exactly one of {names}, or be a position.")
    return found[0]


def _decimal_mark(body: list[Row], chosen: list[int], separator: str) -> str:
    """The mark that the first telling number shows. Numbers like 1,234 tell nothing."""
    customary, other = ",." if separator == ";" else ".,"
    doubt, marked = None, False
    for row in body:
        for cell in map(row.cell, chosen):
            marks = [mark for mark, pattern in NUMBER.items() if pattern.fullmatch(cell)]
            if len(marks) == 1:
                return marks[0]
            marked |= bool(marks) and customary in cell
            if marks and other in cell:
                doubt = doubt or f"Line {row.line} has {cell!r}, where {other!r} could mark decimals or thousands."
    if doubt:
        raise ValueError(f'{doubt} Name the decimal mark: decimal="." or decimal=",".')
    return customary if marked else "."


def _value(row: Row, column: int, name: str, decimal: str) -> float:
    cell = row.cell(column)
    if NUMBER[decimal].fullmatch(cell):
        return float(cell.translate(TO_PYTHON[decimal]))
    if _is_number(cell):
        raise ValueError(f"Line {row.line} has {cell!r} for {name}, but the decimal mark elsewhere is {decimal!r}.")
    raise ValueError(
        f"Line {row.line} has {repr(cell) if cell else 'nothing'} for {name}, where a number should be. "
        "Correct or delete that line, choose other columns with columns=, or start below it with first_line=."
    )
