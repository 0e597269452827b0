import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.reading.document import Cell
from autograder.similarity.phrases import Reader
from tests.similarity.disguises import padded, renamed
from tests.support import labelled_answers

READER = Reader([])


def phrases(text, is_code=True, reader=READER):
    return reader.answer(text, is_code).phrases


@pytest.mark.parametrize("exercise", ["convergence", "m_step", "silhouette"])
def test_names_comments_and_layout_change_nothing(exercise):
    for answer in labelled_answers(exercise):
        assert phrases(answer["code"]) == phrases(renamed(answer["code"])) == phrases(padded(answer["code"]))


def test_the_order_of_statements_and_annotations_change_nothing():
    assert phrases("def f(a):\n b = a.T @ a\n c = a.sum(0)") == phrases(
        "def g(x: int):\n y: int = x.sum(0.0); z = x.T@x"
    )


def test_operators_and_functions_count():
    assert len({phrases(code) for code in ["a = b.sum(0)", "a = b.mean(0)", "a = b.sum(1)", "a = -b.sum(0)"]}) == 4


def test_what_was_handed_out_is_left_out():
    reader = Reader([Cell("total = data.sum(axis=0)"), Cell("Say why it stops.\n```python\nm = a @ b\n```", False)])
    assert phrases("t = X.sum(axis=0)\nu = v @ w\nreturn_ = t / 2", reader=reader) == phrases("r = t / 2")
    assert phrases("SAY why it **stops**: no idea", False, reader) == phrases("it stops no idea", False)


def test_prose_without_spaces_and_code_with_a_syntax_error_have_phrases():
    assert len(phrases("每一步只在另一半固定时最优", False)) == 11
    assert phrases("def f(a)\n    return a.sum(1)") == phrases("def g(b)\n  return b.sum( 1 )  # mine") != set()


def test_spans_cover_the_shared_statements():
    answer = READER.answer("import os\n\ndef f(a):\n    b = a.max()\n    return (b\n        + 1)", True)
    assert [answer.text[start:end] for start, end in READER.spans(answer, phrases("c = d + 1"))] == [
        "return (b\n        + 1)"
    ]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.sampled_from([*"\n\n\t $#'(:;é\f\\", "def f(a):", "x = a.b", "if x:", "@d", "%time ", "a b c"])),
    st.booleans(),
)
def test_any_text_can_be_read(pieces, is_code):
    answer = READER.answer("".join(pieces), is_code)
    edges = [edge for span in READER.spans(answer, answer.phrases) for edge in span]
    assert edges == sorted(edges) and all(0 <= edge <= len(answer.text) for edge in edges)
