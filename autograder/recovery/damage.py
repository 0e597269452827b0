"""Comparing a student's cells with the lesson as it was handed out."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from autograder.authoring.cells import SETUP, check_id
from autograder.reading.document import Cell


def with_tags(cells: Sequence[Cell], lesson: Sequence[Cell], tests: Collection[str] = ()) -> list[Cell]:
    """Put back nbgrader's tags where they were lost or swapped but the cell kept its id or, for a test, its text."""
    by_id = {cell.id: cell.grade_id for cell in lesson if cell.id and cell.grade_id}
    tags = [by_id.get(cell.id, cell.grade_id) for cell in cells]
    for test in (cell for cell in lesson if cell.grade_id in tests and cell.source.strip()):
        same = [i for i, cell in enumerate(cells) if not tags[i] and cell.source.strip() == test.source.strip()]
        if same and test.grade_id not in tags:
            tags[same[0]] = test.grade_id
    return [
        cell if tag == cell.grade_id else replace(cell, grade_id=tag) for cell, tag in zip(cells, tags, strict=True)
    ]


def damage_notes(cells: Sequence[Cell], lesson: Sequence[Cell], exercises: Sequence[str]) -> list[str]:
    """What happened to the notebook as a whole."""
    tags = [cell.grade_id for cell in cells if cell.grade_id]
    if not tags:
        return ["The file has no nbgrader metadata; found the answers by their names."]
    sources = {cell.source.strip() for cell in cells}
    lost = {cell.grade_id for cell in lesson if cell.source.strip() not in sources}
    expected = [cell.grade_id for cell in lesson if cell.grade_id in tags]
    notes = {
        "The set-up cell was changed or deleted; ran the course's own first.": SETUP in lost,
        "A check cell was changed or deleted; used the course's own.": lost & set(map(check_id, exercises)),
        "An answer cell was duplicated or split.": any(tags.count(name) > 1 for name in exercises),
        "Cells or their tags were out of order.": expected != [tag for tag in dict.fromkeys(tags) if tag in expected],
    }
    return [note for note, applies in notes.items() if applies]
