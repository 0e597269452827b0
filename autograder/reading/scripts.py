"""Cutting a script back into the cells that nbconvert, jupytext, VS Code or Colab exported it from."""

import ast
import re

BOUNDARY = re.compile(r"^# ?(?:In ?\[[\d *]*\]:?|%%(?: .*)?)$", re.MULTILINE)
NBCONVERT_MAGIC = re.compile(r"get_ipython\(\)\.run_(line|cell)_magic(\('(?:time|timeit|capture|prun)', .*)")
COLAB_CELL_MAGIC = re.compile(r"^# Commented out IPython magic.*\n(# %%.*\n?(?:#.*\n?)*+)", re.MULTILINE)
COMMENTS_MAGICS = re.compile(r"^# Commented out IPython magic|^# +jupytext:", re.MULTILINE)
COMMENTED_TIMING = re.compile(r"^([ \t]*+)# ([ \t]*+(?:[\w, ]++= *+)?%time )", re.MULTILINE)
COMMENT_SIGN = re.compile(r"^# ?", re.MULTILINE)


def script_cells(script: str) -> list[str]:
    """Magics that wrap code are written as they were typed, so that the code in them is seen."""
    if COMMENTS_MAGICS.search(script):
        script = COLAB_CELL_MAGIC.sub(lambda cell: uncommented(cell[1]), script)
        script = COMMENTED_TIMING.sub(r"\1\2", script)
    return BOUNDARY.split(NBCONVERT_MAGIC.sub(_as_typed, script))


def uncommented(text: str) -> str:
    return COMMENT_SIGN.sub("", text)


def _as_typed(call: re.Match[str]) -> str:
    try:
        name, *_, code = ast.literal_eval(call[2])
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return call[0]
    return f"%{name} {code}" if call[1] == "line" else f"%%{name}\n{code}"
