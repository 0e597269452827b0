"""The shell's shortcuts change nothing about how a cell is read."""

from hypothesis import given, settings
from hypothesis import strategies as st
from IPython.core.inputtransformer2 import TransformerManager

from autograder.running.shell import QuickTransformer

PIECES = ["x", " = ", "!", "!=", "%", "?", ",", ";", "/", "ls", " ", "(", ")", "'", "\\", "\n", "\n    ", "#"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_a_cell_is_read_as_ipython_reads_it(cell):
    assert QuickTransformer().transform_cell(cell) == TransformerManager().transform_cell(cell)
