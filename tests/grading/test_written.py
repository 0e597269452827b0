import pytest

from autograder.grading.answers.written import NOT_FOUND, PLACEHOLDER, written_answers
from autograder.reading.document import Cell

PROMPT, NEXT = Cell("### Question\n\nWhy?", False), Cell("## Next part", False)
LESSON = [PROMPT, Cell(PLACEHOLDER, False, "q"), NEXT]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (LESSON, ""),
        ([*LESSON[:2], Cell("print(1)"), NEXT], ""),
        ([PROMPT, Cell(f"{PLACEHOLDER}\nSo.", False, "q"), NEXT], "So."),
        ([NEXT, Cell("So.", False, "q"), PROMPT], "So."),
        ([Cell(f"{PROMPT.source} So.", False), *LESSON[1:]], "So."),
        ([PROMPT, Cell("So.", False), Cell("And so.", False), NEXT], "So.\n\nAnd so."),
        ([Cell("# ### Question\n#\n# Why?\n\n# So.\n\n# ## Next part")], "So."),
        ([*LESSON, Cell("So.", False)], f"{NOT_FOUND}\n\nSo."),
        ([NEXT], NOT_FOUND),
        *(([*LESSON[:2], Cell(code), NEXT], "So.") for code in ("# So.", 'print("So.")', 'answer = """So."""')),
        ([*LESSON, Cell("x = 1  # It is so, and always was.")], f"{NOT_FOUND}\n\nIt is so, and always was."),
    ],
)
def test_a_written_answer_is_blank_only_if_nothing_could_be_it(cells, expected):
    assert written_answers(cells, LESSON, ["q"])["q"][0] == expected


def test_a_points_table_from_before_a_change_is_not_taken_for_an_answer():
    lesson = [Cell("| a | 5 |", False, id="points-table"), Cell("Why?", False), Cell(PLACEHOLDER, False, "why")]
    handed_in = [Cell("| a | 3 |", False, id="points-table"), *lesson[1:]]
    assert written_answers(handed_in, lesson, ["why"]) == {"why": ("", None)}
