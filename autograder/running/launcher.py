"""Starting and ending students' processes, each with an empty scratch folder and none of our environment."""

import json
import os
import select
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO, Any

from autograder.running.policy import LESSON_FOLDER, OWN_FOLDERS, Policy

# What Python and its numerical libraries need in order to start.
INHERITED = ("SYSTEMROOT", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "PYTHONUSERBASE")
ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class SandboxFault(Exception):
    """Our own machinery failed, which says nothing about the answer."""


@dataclass
class Child:
    pid: int
    requests: IO[bytes]
    replies: IO[bytes]
    end: Callable[[], Any]

    def close(self) -> None:
        self.end()
        self.replies.close()
        with suppress(OSError):
            self.requests.close()


class Launcher:
    """Forks children from a warm worker on Linux. Elsewhere each child is a new Python."""

    def __init__(self, policy: Policy, forks: bool = sys.platform == "linux", warm: "Launcher | None" = None) -> None:
        """With `warm`, the first worker is a fork of that one's, and need not import the libraries."""
        self.policy, self.forks = policy, forks
        self._lesson_files: Collection[Path] = ()
        self._open(warm)

    @property
    def scratch(self) -> Path:
        return Path(self._folder.name, "scratch")

    @property
    def lesson(self) -> Path:
        """A copy of the files beside the lesson, which children can only read."""
        return Path(self._folder.name, LESSON_FOLDER)

    def provide(self, paths: Collection[Path]) -> None:
        """From now on, each scratch folder starts with these files and folders."""
        self._lesson_files = paths
        for path in paths:
            _copy(path, self.lesson / path.name)
        for path in (self.lesson, *self.lesson.rglob("*")):
            path.chmod(0o755 if path.is_dir() else 0o644)

    def preload(self, library: str) -> None:
        """Have the worker import a library, so that each child need not."""
        if self.forks:
            self._ask(library.encode(), [])

    def start(self) -> Child:
        if not self.forks:
            process = self._python(stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            assert process.stdin and process.stdout
            return Child(process.pid, process.stdin, process.stdout, lambda: _end(process))
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        streams = os.fdopen(requests, "wb"), os.fdopen(replies, "rb")
        try:
            pid = self._ask(b"start", [their_requests, their_replies])
        finally:
            os.close(their_requests)
            os.close(their_replies)
        return Child(pid, *streams, lambda: self._ask(b"%d" % pid, []))

    def renew(self) -> None:
        """Remove what the last child left, which the next must not find. If that fails, start again elsewhere."""
        with suppress(OSError, RecursionError):
            for path in self.scratch.iterdir():
                shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
        if any(self.scratch.iterdir()) or (self.forks and self._worker_has_ended()):
            self.close()
            self._open()
            self.provide(self._lesson_files)
        for path in self.lesson.iterdir():
            if self.forks:
                (self.scratch / path.name).symlink_to(path)
            else:
                _copy(path, self.scratch / path.name)

    def close(self) -> None:
        if self.forks:
            self._control.close()
            if self._worker:  # a forked one ends when its socket does
                _end(self._worker)
        with suppress(RecursionError):  # folders nested too deep to remove
            self._folder.cleanup()

    def _open(self, warm: "Launcher | None" = None) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="autograder-", ignore_cleanup_errors=True)
        self.scratch.mkdir()
        self.lesson.mkdir()
        if self.policy.user is not None:
            self.scratch.parent.chmod(0o711)
            os.chown(self.scratch, self.policy.user, self.policy.user)
        if self.forks:
            self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            with theirs:
                self._worker = None if warm else self._new_worker(theirs)
                if warm:
                    warm._fork_worker(self, theirs)

    def _new_worker(self, control: socket.socket) -> subprocess.Popen[bytes]:
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
        return self._python(str(control.fileno()), pass_fds=[control.fileno()], **streams)

    def _fork_worker(self, owner: "Launcher", control: socket.socket) -> None:
        """There is no reply, so several processes can ask. A failure shows at the owner's first request."""
        settings = {"policy": asdict(owner.policy), "scratch": str(owner.scratch), "owner": os.getpid()}
        with suppress(OSError):
            socket.send_fds(self._control, [json.dumps(settings).encode()], [control.fileno()], socket.MSG_NOSIGNAL)

    def _worker_has_ended(self) -> bool:
        """A living one sends nothing unasked."""
        return bool(select.select([self._control], [], [], 0)[0])

    def _ask(self, request: bytes, pipes: list[int]) -> int:
        try:
            socket.send_fds(self._control, [request], pipes, socket.MSG_NOSIGNAL)
            return int(self._control.recv(32))
        except (OSError, ValueError) as error:
            raise SandboxFault("the worker process stopped") from error

    def _python(self, *arguments: str, **options: Any) -> subprocess.Popen[bytes]:
        environment = {name: os.environ[name] for name in INHERITED if name in os.environ} | ONE_THREAD
        environment |= dict.fromkeys(OWN_FOLDERS, str(self.scratch))
        environment |= {"MPLCONFIGDIR": self._folder.name, "MPL_IGNORE_SYSTEM_FONTS": "1"}
        environment |= {"PYTHONHASHSEED": "0", "MPLBACKEND": "Agg", "MALLOC_ARENA_MAX": "1", "PATH": os.defpath}
        environment["PYTHONPATH"] = os.pathsep.join(str(Path(entry).resolve()) for entry in sys.path)
        environment["IPYTHONDIR"] = str(Path(self._folder.name, "ipython"))
        python = sys.executable
        if sys.platform == "win32":  # a venv's python.exe only launches the real one, which the watchdog must see
            python, environment["__PYVENV_LAUNCHER__"] = sys._base_executable, sys.executable
        command = [python, "-P", "-m", "autograder.running.worker", json.dumps(asdict(self.policy)), *arguments]
        return subprocess.Popen(command, cwd=self.scratch, env=environment, start_new_session=True, **options)


def _copy(source: Path, target: Path) -> None:
    if source.is_dir():
        shutil.copytree(source, target, dirs_exist_ok=True)
    else:
        shutil.copyfile(source, target)


def _end(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.wait()
