"""Timing functions and commands."""

import subprocess
import time
from contextlib import suppress

import psutil


def seconds(action, repeats=1):
    """The shortest of several runs."""
    best = float("inf")
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        best = min(best, time.perf_counter() - start)
    return best


def run(*command, cwd=None):
    """Seconds that a command takes, and the peak resident memory of its first process in MB."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen(
        list(map(str, command)), cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
    if process.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} exited {process.returncode}")
    return time.perf_counter() - start, peak / 2**20
