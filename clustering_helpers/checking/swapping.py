"""Replacing names for a while. unittest.mock does the same, but costs more than a whole case does."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import Any

from clustering_helpers.checking.calls import Signature

Namespace = dict[str, Any]


@contextmanager
def swapped(owner: Any, /, **values: Any) -> Iterator[None]:
    """Set attributes of a module or class, or entries of a namespace, and put the old ones back afterwards."""
    if isinstance(owner, dict):
        held, put, remove = owner, owner.__setitem__, owner.__delitem__
    else:
        held, put, remove = vars(owner), partial(setattr, owner), partial(delattr, owner)
    before = {name: held[name] for name in values if name in held}
    for name, value in values.items():
        put(name, value)
    try:
        yield
    finally:
        for name in values:
            put(name, before[name]) if name in before else remove(name)


def find_answer(namespace: Namespace, signature: Signature) -> Any:
    """The function that answers an exercise, or None."""
    if signature.model:
        return getattr(namespace.get(signature.model), signature.function, None)
    return namespace.get(signature.function)


@contextmanager
def answer_swapped(namespace: Namespace, signature: Signature, function: Any) -> Iterator[None]:
    """Put another function in place of an answer, whether it is called by name or as a method."""
    owner = namespace.get(signature.model, namespace)
    by_name: AbstractContextManager[None] = swapped(namespace, **{signature.function: function})
    with by_name, swapped(owner, **{signature.function: function}):
        yield
