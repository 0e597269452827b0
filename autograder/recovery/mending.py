"""Undoing what copying and pasting do to Python code. Only code that fails to parse is mended."""

import re
from collections.abc import Callable
from functools import partial

PASTED = "Removed pasted prompts, quotes or special characters"
INDENTATION = "Repaired the indentation"

Mend = tuple[str, Callable[[str], str]]  # what to tell the student, and what to do

SPACES = dict.fromkeys("\xa0\u2002\u2003\u2007\u2009\u202f\u3000", " ")
INVISIBLE = dict.fromkeys("\0\x1a\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff", "")
PLAIN_SPACES = str.maketrans(SPACES | INVISIBLE)
FULL_WIDTH = {0xFF01 + offset: ord("!") + offset for offset in range(94)}  # from East Asian keyboards
PLAIN_SIGNS = FULL_WIDTH | str.maketrans("\u2018\u2019\u201c\u201d\u201e\u2212\u2013", '\'\'"""--')

FIRST_INDENT = re.compile(r"^([ \t]*+)[^\s#]", re.MULTILINE)
INDENT = re.compile(r"^[ \t]+", re.MULTILINE)
STRAY_INDENT = re.compile(r"^ {1,3}(?=\S)", re.MULTILINE)
FENCE = re.compile(r"^[ \t]*+```.*", re.MULTILINE)
FIRST_PROMPT = re.compile(r"^(>>>|In ?\[[\d *]*\]:)", re.MULTILINE)
PROMPT = re.compile(r"^(>>>|In ?\[[\d *]*\]:| *+\.\.\.+:|\.\.\.) ?", re.MULTILINE)


def first_indent(code: str) -> str:
    found = FIRST_INDENT.search(code)
    return found[1] if found else ""


def _without_prompts(code: str) -> str:
    return PROMPT.sub("", code) if FIRST_PROMPT.search(code) else code


def _dedented(code: str) -> str:
    indent = first_indent(code)
    return "\n".join(line.removeprefix(indent) for line in code.split("\n"))


def _without_tabs(code: str) -> str:
    """A tab is as wide as the first indent, if that is made of spaces."""
    first = INDENT.search(code)
    width = len(first[0]) if first and first[0] in ("  ", " " * 8) else 4
    return INDENT.sub(lambda indent: indent[0].expandtabs(width), code)


FOR_A_CELL: list[Mend] = [
    (PASTED, lambda code: code.translate(PLAIN_SPACES)),
    (PASTED, partial(FENCE.sub, "")),
    (PASTED, _without_prompts),
    (INDENTATION, _dedented),
]
FOR_A_STATEMENT: list[Mend] = [
    (INDENTATION, _without_tabs),
    (PASTED, lambda code: code.translate(PLAIN_SIGNS)),
    (INDENTATION, partial(STRAY_INDENT.sub, "")),
]
