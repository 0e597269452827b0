"""The student's answers to the written questions."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

from autograder.authoring.cells import POINTS_TABLE
from autograder.reading.document import Cell
from autograder.reading.scripts import uncommented
from autograder.recovery.parsing import parse_cell

PLACEHOLDER = "YOUR ANSWER HERE"
NOT_FOUND = "*No answer was found in its place. Look in the file that was handed in. Any unplaced text follows.*"
GATHERED = "Gathered a written answer from outside its cell"
UNPLACED = "Found no written answer in its place, so left it for a person"
COMMENT_OR_STRING = re.compile(r"""\#++(.*)|\"{3}((?s:.*?))\"{3}|'{3}((?s:.*?))'{3}|"([^"\n]*+)"|'([^'\n]*+)'""")
SENTENCE_WORDS = 6


def written_answers(
    cells: Sequence[Cell], lesson: Sequence[Cell], questions: Collection[str]
) -> dict[str, tuple[str, str | None]]:
    """Each question's answer, "" if it was left blank, with the repair if it was not in its place."""
    known = {cell.source.strip() for cell in lesson} - {PLACEHOLDER}
    given, lesson_paragraphs = _text_of(tuple(lesson))
    found: dict[str, str | None] = dict.fromkeys(questions)  # one that this version of the lesson lacks stays None
    in_place = {question: _joined(c.source for c in cells if c.grade_id == question) for question in questions}
    for index, blank in enumerate(lesson):
        if (question := blank.grade_id) in questions:
            prompt = lesson[index - 1].source.strip()
            following = "".join(cell.source for cell in lesson[index + 1 : index + 2]).strip()
            texts = _near(cells, question, prompt, known, given)
            texts = texts or _between(cells, prompt, following)
            found[question] = _joined(text for text in texts if text != blank.source.strip()) if texts else None

    placed = {part for text in found.values() for part in _paragraphs(text or "")} | lesson_paragraphs
    own = [] if all(found.values()) else [cell for cell in cells if cell.source.strip() not in known]
    prose = (part for cell in own for part in _paragraphs(_loose_text(cell, given)))
    unplaced = _joined(part for part in prose if part not in placed)
    answers: dict[str, tuple[str, str | None]] = {}
    for question, text in found.items():
        if text or (text == "" and not unplaced):
            answers[question] = text, None if text in ("", in_place[question]) else GATHERED
        else:
            answers[question] = f"{NOT_FOUND}\n\n{unplaced}".strip(), UNPLACED
    return answers


@lru_cache(maxsize=16)
def _text_of(lesson: tuple[Cell, ...]) -> tuple[set[str], set[str]]:
    """The sentences in its code, and all its paragraphs."""
    sentences = {text for cell in lesson if cell.is_code for text in _sentences(cell.source)}
    return sentences, {part for cell in lesson for part in _paragraphs(cell.source)}


def _loose_text(cell: Cell, given: set[str]) -> str:
    """What may be an answer in the wrong place. The points table changes whenever points do."""
    if not cell.is_code:
        return "" if cell.id == POINTS_TABLE else cell.source
    if cell.grade_id or "def " in cell.source:  # comments on code
        return ""
    text = _prose_in(cell, given)
    return text if len(text.split()) >= SENTENCE_WORDS else ""


def _near(cells: Sequence[Cell], question: str, prompt: str, known: set[str], given: set[str]) -> list[str]:
    """The question's own cells, what is typed under its prompt, and the new cells that follow either."""
    texts, follows = [], False
    for cell in cells:
        source = cell.source.strip()
        if cell.grade_id == question or source.startswith(prompt):
            typed = source.removeprefix(prompt)
            texts += [typed] if typed or cell.grade_id == question else []
            follows = True
        elif cell.grade_id or source in known:
            follows = False
        elif follows and (prose := _prose_in(cell, given)):
            texts.append(prose)
    return texts


def _prose_in(cell: Cell, given: set[str]) -> str:
    """Sentences in a code cell are comments, strings or a syntax error. `given` are those of the lesson."""
    if not cell.is_code or not parse_cell(cell.source).is_whole:
        return cell.source.strip()
    return "\n".join(text for text in _sentences(cell.source) if text not in given)


def _sentences(code: str) -> list[str]:
    return [text for groups in COMMENT_OR_STRING.findall(code) if (text := "".join(groups).strip())]


def _between(cells: Sequence[Cell], prompt: str, following: str) -> list[str]:
    """In a script, or where cells were merged: the text from the prompt's last line to the lesson's next one."""
    end = following.partition("\n")[0].lstrip("# ")
    whole = "\n".join(uncommented(cell.source) if cell.is_code else cell.source for cell in cells)
    _, start, rest = whole.partition(prompt.rpartition("\n")[2])
    text, stop, _ = rest.partition(end) if end else (rest, "", "")
    return [text.strip('#" \n')] if start and stop else []


def _paragraphs(text: str) -> list[str]:
    return [part.strip() for part in text.replace(PLACEHOLDER, "").split("\n\n")]


def _joined(texts: Iterable[str]) -> str:
    parts = (text.replace(PLACEHOLDER, "").strip() for text in texts)
    return "\n\n".join(dict.fromkeys(part for part in parts if part))
