"""The student's answers to the written questions."""

from collections.abc import Collection, Sequence

from autograder.recovery.document import Cell

PLACEHOLDER = "YOUR ANSWER HERE"
NOT_FOUND = "*No answer cell was found for this question. Look in the file that was handed in.*"


def written_answers(
    cells: Sequence[Cell], lesson: Sequence[Cell], questions: Collection[str]
) -> dict[str, tuple[str, str | None]]:
    """Each question's answer, "" if it was left blank, with a note if it was not in its place."""
    known = {cell.source.strip() for cell in lesson}
    answers = {}
    for index, blank in enumerate(lesson):
        if blank.grade_id in questions:
            answers[blank.grade_id] = _answer(cells, blank, lesson[index - 1], known)
    return answers


def _answer(cells: Sequence[Cell], blank: Cell, prompt: Cell, known: set[str]) -> tuple[str, str | None]:
    question = blank.grade_id
    own = [i for i, cell in enumerate(cells) if cell.grade_id == question or (cell.id and cell.id == blank.id)]
    prompts = [i for i, cell in enumerate(cells) if cell.source.strip().startswith(prompt.source.strip())]
    texts = [cells[i].source for i in own]
    in_place = _joined(texts)
    texts += [cells[i].source.strip().removeprefix(prompt.source.strip()) for i in prompts]  # typed under the question
    for anchor in sorted({*prompts, *own}):
        for cell in cells[anchor + 1 :]:
            is_new = cell.source.strip() not in known and not cell.grade_id and cell.id != prompt.id
            if not is_new and cell.source.strip() != PLACEHOLDER:
                break
            texts += [cell.source] if not cell.is_code or not in_place else []
    if text := _joined(texts):
        return (
            text,
            None if text == in_place else f"Some of the answer to {question} was outside its cell; gathered it.",
        )
    if own or any(cell.source.strip() == PLACEHOLDER for i in prompts for cell in cells[i + 1 : i + 2]):
        return "", None
    others = _joined([cell.source for cell in cells if not cell.is_code and cell.source.strip() not in known])
    return f"{NOT_FOUND}\n\n{others}".strip(), f"No cell for the written question {question} was found."


def _joined(texts: Sequence[str]) -> str:
    parts = (text.replace(PLACEHOLDER, "").strip() for text in texts)
    return "\n\n".join(dict.fromkeys(part for part in parts if part))
