"""Recovery on its own: no student code runs here."""

import ast
import json
import textwrap
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.grading.answers.doubts import about_unanswered
from autograder.grading.answers.written import PLACEHOLDER, written_answers
from autograder.reading.document import Cell, read_cells
from autograder.recovery.blank import answered, defined
from autograder.recovery.damage import damage_notes, with_tags
from autograder.recovery.handout import Handout
from autograder.recovery.notebook import Notebook, until_check
from autograder.recovery.parsing import parse_cell
from tests.support import EXERCISES, LESSONS, read_notebook, submission

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)
F = "def f(x):\n    return g(x)"


def cells_of(notebook):
    return read_cells(json.dumps(notebook).encode(), ".ipynb")


def sources(statements):
    return [statement.source for statement in statements]


@pytest.mark.parametrize("body", ["pass", "...", "'Doc.'\n    raise NotImplementedError()", "# to do\n    return None"])
def test_a_body_that_only_marks_the_gap_is_blank(body):
    cells = [Cell(f"def f(x):\n    {body}\nModel.f = f")]
    assert (defined(cells, ["f"]), answered(cells, ["f"])) == ({"f"}, set())


@pytest.mark.parametrize("code", [F, "def f(x)\n    return", "f = lambda x: x", "Model.f = mine", f"%%time\n{F}"])
def test_any_other_definition_is_an_answer(code):
    assert answered([Cell(code)], ["f", "g"]) == {"f"}


def test_a_cell_in_another_language_defines_nothing():
    assert not defined([Cell(f"%%script false\n{F}")], ["f"])


def test_an_unchanged_demonstration_is_skipped_in_a_script_too_unless_it_changes_something():
    shown, changing = "a = 1\nfor b in c:\n    print(b)", "np.pi = 3"
    handout = Handout([[Cell(shown, is_demonstration=True), Cell(changing, is_demonstration=True)]])
    script = Notebook([Cell(f"{F}\n{shown}\n{changing}\ncheck('f')\na = 1")], handout, ["f"])
    parts = until_check(script.as_written, "f", "check_f", "f")[1:]
    assert [(part.source, part.skipped_names) for part in parts] == [
        *((F, None), (shown, ("a", "b")), (changing, None), ("check('f')", None))
    ]


@pytest.mark.parametrize("spoilt", ["print((1)", "for x in y:", "it's", "x = [1,\n2", "def g(:\n  pass", "@", "1 +"])
def test_a_syntax_error_spoils_only_its_statement(spoilt):
    whole = ['@d\ndef a():\n    """Doc\ndef inside(): (\n"""', "if b:\n    pass\nelse:\n    pass", "b = [1,\n2]"]
    statements = parse_cell("\n".join([*whole, spoilt, "c = 1"])).statements
    assert sources(each for each in statements if each.node)[:3] == whole
    assert spoilt == "@" or statements[-1].source == "c = 1"


def test_code_that_parses_is_never_mended():
    source = 'a = ("\u201cit\u2019s\xa0so\u201d"\n%b\n!= """\n>>> 1\n%time\n```""")'
    statements, repairs = parse_cell(source)
    assert (sources(statements), repairs) == ([source], ())


PROMPT, NEXT = Cell("### Question\n\nWhy?", False), Cell("## Next part", False)
LESSON = [PROMPT, Cell(PLACEHOLDER, False, "q"), NEXT]


def programs(cells, lesson):
    """Each exercise's code after repairs, ignoring layout."""
    functions = [each.signature.function for each in EXERCISES.values() if each.lesson == lesson]
    notebook = Notebook(cells, handout_of(lesson), functions)
    filling = {name: [part.source for part in notebook.repaired if part.fills_in(name)] for name in functions}
    return {name: set(map(_meaning, sources)) for name, sources in filling.items()}


@cache
def handout_of(lesson):
    return Handout([cells_of(read_notebook("notebooks", lesson))])


def _meaning(source):
    return " ".join(ast.unparse(ast.parse(source)).split())


def split(cell, random):
    lines = cell.source.split("\n")
    at = random.randrange(len(lines))
    return [Cell("\n".join(part), grade_id=cell.grade_id) for part in (lines[:at], lines[at:])]


def edit(change):
    return lambda cell, random: [Cell(change(cell.source), grade_id=cell.grade_id)]


SCRATCH = ["while True: pass", "np = X = len = None", "X[:] = 0", "print((", "!ls", "exit()", "import np"]
TO_A_CELL = [
    split,
    lambda cell, random: [cell, cell],
    lambda cell, random: [Cell(random.choice(SCRATCH)), cell],
    lambda cell, random: [Cell(cell.source)],
    edit(lambda source: f"{source}\nwhile True: input()"),
    edit(lambda source: f"%%time\n{source}\n!ls"),
    edit(lambda source: f"```python\n{source}\n```"),
    edit(lambda source: source.replace("    ", "\t")),
    edit(lambda source: source.replace(" ", "\xa0")),
    edit(lambda source: textwrap.indent(source, "  ")),
    edit(lambda source: textwrap.indent(source, ">>> ")),
]


@settings(seeded, max_examples=40)
@given(st.sampled_from(LESSONS), st.randoms(), st.booleans(), st.booleans())
def test_harmless_damage_leaves_the_programs_as_they_were(lesson, random, shuffle, merge):
    clean = cells_of(submission(lesson))
    cells = [cell for cell in clean if cell.is_code and (cell.grade_id in EXERCISES or random.random() < 0.8)]
    if shuffle:
        random.shuffle(cells)
    if merge:
        at = random.randrange(len(cells) - 1)
        cells[at : at + 2] = [Cell(f"{cells[at].source}\n\n{cells[at + 1].source}", grade_id=cells[at].grade_id)]
    damaged = [each for cell in cells for each in random.choice(TO_A_CELL)(cell, random)]
    assert programs(damaged, lesson) == programs(clean, lesson)


WORDS = [
    *"\n\n\n ()[]:;,.=@#%!?*\\'\"\t\f\0\xa0fgx1",
    *["    ", '"""', "def f(x):", "def g():", "class f:", "return ", "lambda: ", "import ", "from g ", "global g"],
    *["f = ", "g = ", "for g in x:", "%%time", "%time ", ">>> ", "check('f')", "await ", "# %%", PROMPT.source],
]
TEXT = st.lists(st.sampled_from(WORDS), max_size=12).map("".join) | st.text(max_size=20)


@settings(seeded, max_examples=400)
@given(st.lists(st.builds(Cell, TEXT, st.booleans(), st.sampled_from(["", "f", "q"])), max_size=5))
def test_any_text_is_recovered_without_an_error(cells):
    notebook = Notebook(with_tags(cells, LESSON), Handout([LESSON]), ["f"])
    assert until_check(notebook.as_written, "f", "check_f", "f")
    assert until_check(notebook.repaired, "f", "check_f", "f")
    is_noticed = defined(cells, ["f"]) or about_unanswered(notebook, "f", "f", 1)
    assert is_noticed or not any("def f(" in cell.source for cell in cells)
    assert written_answers(cells, LESSON, ["q"]).keys() == {"q"}
    assert len(damage_notes(cells, LESSON, ["f"])) <= 3
