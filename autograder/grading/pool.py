"""Marking many submissions at once, in one trusted process for each core."""

import gc
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
from collections.abc import Sequence
from concurrent.futures import Future, ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from dataclasses import replace
from multiprocessing.queues import SimpleQueue

from tqdm import tqdm

from autograder.errors import UserError
from autograder.grading.clerk import Batch, Clerk, Job
from autograder.grading.place import available_cores
from autograder.running.launcher import Launcher

MOST_PROCESSES = 61  # Windows allows no more

# In a pool's process.
_clerk: Clerk | None = None
_warm: Launcher | None = None


def mark_all(batch: Batch, jobs: Sequence[Job], processes: int, warm: Launcher | None) -> None:
    """If a submission kills the process that reads it, go on one at a time until it is found."""
    pending, careful = list(jobs), False
    with tempfile.TemporaryDirectory(prefix="autograder-", ignore_cleanup_errors=True) as scratch:
        while pending := _try(batch, pending, 1 if careful else processes, scratch, warm):
            warm = None  # it may have died too
            if careful and pending[0].fault:
                raise UserError("The grading processes keep stopping. Nothing is lost: run the command again.")
            if careful:
                pending[0] = replace(pending[0], fault="reading it stopped the process")
            careful = not careful


def _try(batch: Batch, jobs: list[Job], processes: int, scratch: str, warm: Launcher | None) -> list[Job]:
    """Returns the jobs that a dead process left undone."""
    if not jobs:
        return []
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    processes, cores = min(processes, len(jobs), MOST_PROCESSES), context.SimpleQueue()
    for core in _own_cores(processes):
        cores.put(core)
    pool = ProcessPoolExecutor(processes, context, _start, (scratch, cores, warm))
    futures: list[Future[None]] = []
    try:
        futures.extend(pool.submit(_do, batch, job) for job in jobs)
        every = 0.1 if sys.stderr.isatty() else 10
        for future in tqdm(as_completed(futures), "Grading", len(jobs), unit=" submissions", mininterval=every):
            future.result()
    except BrokenProcessPool:
        pass
    except BaseException:
        for process in multiprocessing.active_children():
            process.kill()
        raise
    finally:
        pool.shutdown(cancel_futures=True)
    done = [not future.cancelled() and future.exception() is None for future in futures]
    return [job for job, finished in zip(jobs, done + [False] * len(jobs), strict=False) if not finished]


def _own_cores(processes: int) -> list[int | None]:
    """A core for each process, if they fill the machine. It takes turns with its student's, which is faster on one."""
    cores = available_cores() if sys.platform == "linux" else []
    return [*cores] if len(cores) == processes else [None] * processes


def _start(scratch: str, cores: "SimpleQueue[int | None]", warm: Launcher | None) -> None:
    global _warm
    _warm = warm
    if (core := cores.get()) is not None:
        os.sched_setaffinity(0, {core})
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))  # so that replies are read in batches
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    tempfile.tempdir = scratch
    gc.freeze()  # the libraries need no scanning
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _do(batch: Batch, job: Job) -> None:
    global _clerk
    _clerk = _clerk or Clerk(batch, _warm)
    _clerk.do(job)
