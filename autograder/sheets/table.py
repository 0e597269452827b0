"""A sheet saved as text, which can be written back with only the changed rows rewritten."""

import codecs
import csv
import io
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import UserError

MAX_BYTES = 50 * 10**6
BOM = "\ufeff"
UTF16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how .xlsx or .ods, and binary .xls, begin

csv.field_size_limit(MAX_BYTES)  # Moodle puts a student's whole online text in one cell


@dataclass
class Row:
    cells: list[str]
    text: str  # as in the file, with its line ending

    def __getitem__(self, column: int) -> str:
        """The cell without surrounding space. Spreadsheets drop empty cells from the end of a row."""
        return self.cells[column].strip() if column < len(self.cells) else ""

    @property
    def labels(self) -> list[str]:
        return [label(cell) for cell in self.cells]


@dataclass
class Table:
    rows: list[Row]
    separator: str
    encoding: str
    bom: str

    def put(self, row: Row, column: int, value: str) -> None:
        ending = row.text[len(row.text.rstrip("\r\n")) :]
        all_quoted = row.text.startswith('"') and row.text.count(f'"{self.separator}"') >= len(row.cells) - 1
        row.cells += [""] * (column + 1 - len(row.cells))
        row.cells[column] = value
        line = io.StringIO()
        writer = csv.writer(line, delimiter=self.separator, quoting=csv.QUOTE_ALL if all_quoted else csv.QUOTE_MINIMAL)
        writer.writerow(row.cells)
        row.text = line.getvalue().removesuffix("\r\n") + ending

    def to_bytes(self) -> bytes:
        return (self.bom + "".join(row.text for row in self.rows)).encode(self.encoding, "surrogateescape")


def label(text: str) -> str:
    """A header as it is compared: without regard to letter case or spacing."""
    return " ".join(text.casefold().split())


def printable(text: str) -> str:
    return text.encode(errors="surrogateescape").decode(errors="replace")


def read_table(path: Path) -> Table:
    """Split the file at the separator that gives the most even rows."""
    data = _read(path)
    encoding = UTF16.get(data[:2], "utf-8")
    try:
        text = data.decode(encoding, "surrogateescape")  # carries the bytes of any other encoding through unchanged
    except UnicodeError as error:
        raise UserError(f"{path} is cut off or damaged. Download it again.") from error
    if "\0" in text:
        raise UserError(f"{path} is not text that can be read. Save it as CSV UTF-8.")
    bom = BOM if text.startswith(BOM) else ""
    lines = io.StringIO(text.removeprefix(BOM), newline="").readlines()
    separator = max("\t;,|", key=lambda separator: _evenness(lines[:200], separator))
    return Table(_rows(path, lines, separator), separator, encoding, bom)


def _read(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UserError(f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB for a sheet.")
        data = path.read_bytes()
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}.") from error
    if data.startswith(WORKBOOKS):
        raise UserError(f"{path} is a spreadsheet workbook. Save it as CSV UTF-8, or use the file as downloaded.")
    return data


def _evenness(lines: list[str], separator: str) -> int:
    """High when many rows have the same, large width. Commas in names and numbers give uneven widths."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        for cells in csv.reader(lines, delimiter=separator, strict=True):
            widths[len(cells)] += 1
    return max(((width - 1) * rows**2 for width, rows in widths.items()), default=0)


def _rows(path: Path, lines: list[str], separator: str) -> list[Row]:
    reader = csv.reader(lines, delimiter=separator, strict=True)
    rows, start = [], 0
    try:
        for cells in reader:
            rows.append(Row(cells, "".join(lines[start : reader.line_num])))
            start = reader.line_num
    except csv.Error as error:
        raise UserError(f"{path}, line {start + 1}: a quotation mark is out of place ({error}).") from error
    return rows
