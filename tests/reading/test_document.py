import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.reading import document
from autograder.reading.document import Unreadable, read_cells

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)
F = "def f(x):\n    return g(x)"


def cells_of(notebook):
    return read_cells(json.dumps(notebook).encode(), ".ipynb")


def conflicted(ours, theirs):
    pairs = zip(*(json.dumps({"cells": [each]}, indent=1).splitlines() for each in (ours, theirs)), strict=True)
    lines = [a if a == b else f"<<<<<<< HEAD\n{a}\n||||||| base\n0\n=======\n{b}\n>>>>>>> main" for a, b in pairs]
    return "\n".join(lines).encode()


def test_a_merge_conflict_is_read_only_if_both_sides_have_the_same_source():
    ours = {"execution_count": 1, "source": F}
    assert [cell.source for cell in read_cells(conflicted(ours, ours | {"execution_count": 2}), ".ipynb")] == [F]
    with pytest.raises(Unreadable, match="merge conflict"):
        read_cells(conflicted(ours, ours | {"source": "pass"}), ".ipynb")


def test_a_pasted_picture_travels_with_its_text():
    cell = {"cell_type": "markdown", "source": "![](attachment:a)", "attachments": {"a": {"image/png": "QQ=="}}}
    assert cells_of({"cells": [cell]})[0].source == "![](data:image/png;base64,QQ==)"


@pytest.mark.parametrize(
    ("sources", "cause"),
    [
        ([""] * (document.MOST_CELLS + 1), "cells"),
        (["x" * (document.MOST_CODE + 1)], "characters"),
        (["\n" * (document.MOST_LINES + 1)], "lines"),
    ],
)
def test_a_file_past_a_limit_is_refused(sources, cause):
    with pytest.raises(Unreadable, match=cause):
        cells_of({"cells": [{"source": source} for source in sources]})


KEYS = ["cells", "worksheets", "source", "input", "metadata", "nbgrader", "grade_id", "id", "attachments", "image/png"]
JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4),
)


@seeded
@given(
    st.binary()
    | (JSON | st.lists(JSON).map(lambda cells: {"cells": cells})).map(lambda each: json.dumps(each).encode()),
    st.sampled_from([".py", ".ipynb"]),
)
def test_any_file_is_read_or_unreadable(data, suffix):
    with suppress(Unreadable):
        assert all(isinstance(cell.source + cell.grade_id + cell.id, str) for cell in read_cells(data, suffix))
