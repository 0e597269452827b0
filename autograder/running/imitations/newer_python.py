"""Imitating Python 3.12, which students may have, on Python 3.11."""

import __future__

import itertools
import math
import re
import sys
import typing
from collections.abc import Iterable, Iterator
from typing import Any

from autograder.running.imitations.f_strings import without_f_strings

GENERIC = re.compile(r"^([ \t]*def \w+)\[.*?\](?=\()", re.MULTILINE)
GENERIC_CLASS = re.compile(r"^([ \t]*class \w+)\[.*?\]:", re.MULTILINE)
TYPE_ALIAS = re.compile(r"^([ \t]*)type (\w+)(?:\[.*?\])? *=.*", re.MULTILINE)


class _Generic:
    def __class_getitem__(cls, types: Any) -> type:
        return cls


def _batched(iterable: Iterable[Any], n: int) -> Iterator[tuple[Any, ...]]:
    items = iter(iterable)
    return iter(lambda: tuple(itertools.islice(items, n)), ())


ADDED: dict[str, tuple[Any, Any]] = {
    "batched": (itertools, _batched),
    "sumprod": (math, lambda p, q: sum(a * b for a, b in zip(p, q, strict=True))),
    "override": (typing, lambda method: method),
}
SIGNS = re.compile(rf"SyntaxError: |(attribute|name) '({'|'.join(ADDED)})'" if sys.version_info < (3, 12) else "(?!)")


def imitate(shell: Any) -> None:
    def as_older_python(lines: list[str]) -> list[str]:
        """Type parameters and aliases matter only to annotations, which are then no longer evaluated."""
        code = "".join(lines)
        untyped = TYPE_ALIAS.sub(r"\1\2 = object", GENERIC.sub(r"\1", code))
        untyped = GENERIC_CLASS.sub(rf"\1({_Generic.__name__}):", untyped)
        if untyped != code:
            shell.compile.flags |= __future__.annotations.compiler_flag
        return without_f_strings(untyped).splitlines(keepends=True)

    shell.user_ns[_Generic.__name__] = _Generic
    shell.input_transformers_cleanup.append(as_older_python)  # IPython's own reading may stumble on an f-string
    shell.input_transformers_post.append(as_older_python)  # and ours on a magic
    for name, (module, value) in ADDED.items():
        vars(module).setdefault(name, value)
