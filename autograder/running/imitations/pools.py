"""Pools of workers, in a process that may start no other. Each task runs as soon as it is given."""

import copy
import pickle
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np

SIGNS = re.compile(r"\b(Pool|ThreadPool|ProcessPoolExecutor)\b")
CONTAINERS = (list, dict, set, np.ndarray)


def imitate(shell: Any) -> None:
    import concurrent.futures
    import multiprocessing.pool

    vars(multiprocessing.pool).update(Pool=ProcessPool, ThreadPool=ThreadPool)
    vars(concurrent.futures).update(ProcessPoolExecutor=ProcessExecutor)


class ThreadPool:
    """As in `multiprocessing.pool`."""

    def __init__(
        self, processes: Any = None, initializer: Any = None, initargs: Any = (), *args: Any, **options: Any
    ) -> None:
        if initializer:
            with self._as_worker():
                initializer(*initargs)

    @contextmanager
    def _as_worker(self) -> Iterator[None]:
        yield

    def apply(self, func: Callable[..., Any], args: Any = (), kwds: Any = None) -> Any:
        return func(*args, **kwds or {})

    def starmap(self, func: Callable[..., Any], iterable: Iterable[Any], chunksize: Any = None) -> list[Any]:
        return [self.apply(func, args) for args in iterable]

    def map(self, func: Callable[..., Any], iterable: Iterable[Any], chunksize: Any = None) -> list[Any]:
        return self.starmap(func, zip(iterable))

    def imap(self, func: Callable[..., Any], iterable: Iterable[Any], chunksize: Any = None) -> Iterator[Any]:
        return iter(self.map(func, iterable))

    imap_unordered = imap

    def __getattr__(self, name: str) -> Any:
        if name.endswith("_async"):
            return partial(_finished, getattr(self, name.removesuffix("_async")))
        raise AttributeError(name)

    def __enter__(self) -> "ThreadPool":
        return self

    def close(self, *error: Any) -> None:
        """There is nothing to wait for."""

    join = terminate = __exit__ = close


class ProcessPool(ThreadPool):
    """As with real processes, tasks and results are pickled, and a task can't change the notebook's variables."""

    def __init__(self, *args: Any, **options: Any) -> None:
        notebook = vars(sys.modules["__main__"])
        self._variables = {
            name: copy.copy(each) if type(each) in CONTAINERS else each for name, each in notebook.items()
        }
        super().__init__(*args, **options)

    @contextmanager
    def _as_worker(self) -> Iterator[None]:
        notebook = vars(sys.modules["__main__"])
        outside = dict(notebook)
        notebook.update(self._variables)
        try:
            yield
        finally:
            self._variables = dict(notebook)
            notebook.update(outside)

    def apply(self, func: Callable[..., Any], args: Any = (), kwds: Any = None) -> Any:
        task = _sent((func, args, kwds))
        with self._as_worker():
            return _sent(super().apply(*task))


class ProcessExecutor(Executor):
    def __init__(
        self, max_workers: Any = None, mp_context: Any = None, initializer: Any = None, initargs: Any = (), **_: Any
    ) -> None:
        self._pool = ProcessPool(max_workers, initializer, initargs)

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        try:
            future.set_result(self._pool.apply(fn, args, kwargs))
        except Exception as error:
            future.set_exception(error)
        return future


def _finished(
    method: Callable[..., Any], *args: Any, callback: Any = None, error_callback: Any = None, **kw: Any
) -> Any:
    result = method(*args, **kw)
    if callback:
        callback(result)
    return SimpleNamespace(get=lambda timeout=None: result, wait=lambda timeout=None: None, ready=lambda: True)


def _sent(value: Any) -> Any:
    return pickle.loads(pickle.dumps(value))
