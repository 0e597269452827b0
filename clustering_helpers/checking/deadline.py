"""Interrupting an answer that runs too long, on any operating system."""

import ctypes
import threading
import time
from typing import Self

POLL_SECONDS = 0.05


class TimeUp(BaseException):
    """Not an Exception, so that the answer's own `except Exception` lets it through."""


class Deadline:
    """Raises TimeUp in the creating thread while armed and overdue. It counts CPU time, which load does not alter."""

    def __init__(self) -> None:
        self._thread = threading.get_ident()
        self._due: float | None = None
        self._lock = threading.Lock()
        self._closed = threading.Event()

    def __enter__(self) -> Self:
        threading.Thread(target=self._watch, daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.disarm()
        self._closed.set()

    def arm(self, due: float) -> None:
        """`due` is a reading of time.process_time."""
        self._due = due

    def disarm(self) -> None:
        with self._lock:
            self._due = None

    def _watch(self) -> None:
        while not self._closed.wait(POLL_SECONDS):
            with self._lock:
                if self._due is not None and time.process_time() > self._due:
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(self._thread), ctypes.py_object(TimeUp))
