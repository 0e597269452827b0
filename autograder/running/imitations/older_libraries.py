"""Imitating pandas 2 and Matplotlib 3.8, which students may have, in a process that has later ones."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

SIGNS = re.compile(r"(attribute|name) '(applymap|get_cmap)'|(assignment destination|output array) is read-only")


def imitate(shell: Any) -> None:
    import matplotlib.pyplot as plt
    import pandas as pd

    vars(plt.cm).setdefault("get_cmap", plt.get_cmap)
    pd.DataFrame.applymap = pd.DataFrame.map
    for kind in (pd.DataFrame, pd.Series):
        kind.values, kind.to_numpy = property(_writable(kind.values.fget)), _writable(kind.to_numpy)


def _writable(method: Callable[..., Any]) -> Callable[..., Any]:
    def call(*args: Any, **options: Any) -> Any:
        array = method(*args, **options)
        with suppress(AttributeError, ValueError):
            array.flags.writeable = True
        return array

    return call
