"""What student code can and can't do. Every target is a file, socket or process that the test made itself."""

import os
import select
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, closing

import psutil
import pytest

from autograder.locations import HELPERS, PACKAGE, SOLUTIONS, notebook_in
from autograder.running import confinement
from autograder.running.answer import ConfinedRun
from autograder.running.launcher import Launcher
from autograder.running.policy import Policy
from autograder.running.protocol import Step
from autograder.running.session import Sandbox
from clustering_helpers.checking.calls import Call, Signature

pytestmark = pytest.mark.skipif(bool(confinement.unavailable()), reason="this machine can't confine")

SECONDS = 1


@pytest.fixture(scope="module")
def sandbox():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("INSTRUCTORS_TOKEN", "secret")
        with closing(Sandbox.under(Policy(SECONDS, 512))) as box:
            yield box


def defining(*lines, name="answer"):
    body = "".join(f"    {line}\n" for line in lines)
    return [Step("import os, sys, time\nimport numpy as np"), Step(f"def {name}(*args):\n{body}")]


def outcomes_of(sandbox, steps, calls, stand_ins=(), solved=()):
    with sandbox.kernel(steps[-1].source) as kernel:
        right = sandbox.right_answers(solved)
        return ConfinedRun(kernel, steps, Signature("answer"), stand_ins, right, kernel.seconds)(calls)


def outcome_of(sandbox, *lines):
    return outcomes_of(sandbox, defining(*lines), [Call()])[0]


def refused(sandbox, *lines):
    return outcome_of(sandbox, *lines).error == "PermissionError"


def test_answers_cases_and_the_grader_cannot_be_read(sandbox, tmp_path):
    (tmp_path / "classmate.ipynb").write_text("theirs")
    secrets = [
        notebook_in(SOLUTIONS, "01_kmeans"),
        HELPERS / "reference" / "em.py",
        PACKAGE / "exercises" / "declaration.py",
    ]
    for path in [*secrets, __file__, tmp_path / "classmate.ipynb", f"/proc/{os.getpid()}/environ"]:
        assert refused(sandbox, f"open({str(path)!r})"), path
    assert refused(sandbox, f"os.listdir({str(tmp_path)!r})")
    assert outcome_of(sandbox, "import clustering_helpers.reference").error == "ModuleNotFoundError"


def test_the_process_holds_no_answer_and_none_of_our_environment(sandbox):
    loaded = (
        "[name for name, module in sys.modules.items() if module and name.startswith(('autograder', 'clustering'))]"
    )
    leaks = outcome_of(sandbox, f"return sum('reference' in name or 'exercises' in name for name in {loaded})")
    assert leaks.outputs["result"] == 0
    assert outcome_of(sandbox, "return 'INSTRUCTORS_TOKEN' in os.environ").outputs["result"] == 0


def test_a_folder_among_the_libraries_can_be_hidden():
    import tqdm

    with closing(Sandbox.under(Policy(SECONDS, 512, hidden=[tqdm.__path__[0]]))) as box:
        assert refused(box, f"open({tqdm.__file__!r})")
        assert outcome_of(box, "import filelock").ended == "returned"


@pytest.mark.parametrize(
    "action",
    [
        *("open(path, 'a')", "open(path + '2', 'w')", "os.remove(path)", "os.rename(path, 'mine')"),
        *("os.chmod(path, 0)", "os.utime(path, (0, 0))", "os.truncate(path, 0)", "os.link(path, 'mine')"),
        "os.open(path, os.O_RDONLY | os.O_TRUNC)",
    ],
)
def test_nothing_outside_the_scratch_folder_can_be_changed(sandbox, tmp_path, action):
    (path := tmp_path / "grades").write_text("kept")
    before = path.stat()
    assert refused(sandbox, f"path = {str(path)!r}", action)
    assert (path.stat(), path.read_text(), len(list(tmp_path.iterdir()))) == (before, "kept", 1)


def test_the_scratch_folder_is_writable_and_empty_for_the_next_answer(sandbox):
    assert outcome_of(sandbox, "os.mkdir('a')", "np.save('a/b', 7)", "return np.load('a/b.npy')").outputs["result"] == 7
    assert outcome_of(sandbox, "return len(os.listdir())").outputs["result"] == 0


@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
def test_there_is_no_network(sandbox, kind):
    with socket.socket(type=getattr(socket, kind)) as server:
        server.bind(("127.0.0.1", 0))
        if kind == "SOCK_STREAM":
            server.listen()
        connect = f"(link := socket.socket(type=socket.{kind})).connect({server.getsockname()!r})"
        assert refused(sandbox, "import socket", connect, "link.send(b'x')")
        assert not select.select([server], [], [], 0)[0]


def test_no_process_can_be_signalled_or_started_and_no_limit_raised(sandbox):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        assert refused(sandbox, f"os.kill({bystander.pid}, 9)")
        bystander.communicate(b"\n")
        assert bystander.returncode == 0
    assert refused(sandbox, "os.fork()")
    assert refused(sandbox, "os.execv(sys.executable, [sys.executable, '-V'])")
    assert outcome_of(sandbox, "import resource", "resource.setrlimit(resource.RLIMIT_AS, (-1, -1))").ended == "raised"


def test_what_right_answers_use_still_works():
    lines = [
        "from sklearn.metrics import pairwise_distances_argmin",
        "from concurrent.futures import ThreadPoolExecutor",
        "import matplotlib.pyplot as plt, pandas, tqdm",
        "pandas.DataFrame(np.eye(3)).groupby([0, 1, 1]).mean()",
        "line, = plt.plot(list(tqdm.tqdm(range(3))))",
        "return list(ThreadPoolExecutor(2).map(int, pairwise_distances_argmin(np.eye(3), np.eye(3))))",
    ]
    with closing(Sandbox.under(Policy(30, 2048))) as box:
        assert outcome_of(box, *lines).outputs["result"].tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("lines", "ended"),
    [
        (["while True: print('spam' * 1000)"], "timeout"),
        (["while True:", "    try: time.sleep(5)", "    except BaseException: pass"], "timeout"),
        (["return 10 ** 10 ** 9"], "timeout"),
        (["np.ones(10**9)"], "raised"),
        (["open('big', 'wb').write(bytes(10**8))"], "raised"),
        (["for i in range(10**9): open(str(i), 'w').close()"], "crashed"),
        (["def again(): again()", "again()"], "raised"),
        (["sys.exit()"], "raised"),
        (["input()"], "raised"),
        (["os._exit(0)"], "crashed"),
        (["import ctypes", "ctypes.string_at(0)"], "crashed"),
        (["for fd in range(3, 9):", "    try: os.write(fd, b'[' * 10**7)", "    except OSError: pass"], "crashed"),
    ],
)
def test_a_runaway_ends_and_the_next_answer_is_unharmed(sandbox, lines, ended):
    assert outcome_of(sandbox, *lines).ended == ended
    assert outcome_of(sandbox, "return 1").outputs["result"] == 1


def test_only_small_plain_data_comes_back(sandbox):
    assert outcome_of(sandbox, "return np.zeros(10**7)").outputs["result"] == "an array of shape (10000000,)"
    assert outcome_of(sandbox, "return os").outputs["result"] == "a module"
    assert len(outcome_of(sandbox, "raise ValueError('x' * 10**7)").detail) < 1000


def test_a_crash_on_one_edge_rule_leaves_the_other_rules_to_a_new_process(sandbox):
    calls = [Call({"n": n}, group=group) for n, group in [(1, "fresh"), (0, "a"), (1, "a"), (2, "b")]]
    outcomes = outcomes_of(sandbox, defining("return args[0] or os._exit(0)"), calls)
    assert [outcome.ended for outcome in outcomes] == ["returned", "crashed", "skipped", "returned"]


def test_waiting_for_a_busy_core_does_not_count_as_time(sandbox):
    """On a core shared with eight loops, 0.5 s of work takes longer than the limit and its grace together."""
    core, worker = [min(os.sched_getaffinity(0))], psutil.Process(sandbox.launcher._worker.pid)
    loops = [psutil.Popen([sys.executable, "-c", "while True: pass"], start_new_session=True) for _ in range(8)]
    try:
        for process in (*loops, worker):
            process.cpu_affinity(core)
        work = ["end = time.process_time() + 0.5", "while time.process_time() < end: pass", "return 1"]
        assert outcome_of(sandbox, *work).ended == "returned"
    finally:
        worker.cpu_affinity([])
        for loop in loops:
            loop.kill()
            loop.wait()


def test_a_stand_in_answers_without_its_code_being_in_the_students_process(sandbox):
    search = "sum('7 *' + ' args' in str(entry) for entry in __import__('linecache').cache.values())"
    steps, solved = defining(f"return [earlier(6), {search}]"), defining("return 7 * args[0]", name="earlier")
    (outcome,) = outcomes_of(sandbox, steps, [Call()], [Signature("earlier")], solved)
    assert outcome.outputs["result"].tolist() == [42, 0]


def test_a_cell_is_as_confined_as_an_answer(sandbox, tmp_path):
    cells = [Step(f"open({str(tmp_path / 'made')!r}, 'w')"), Step(f"!touch {tmp_path / 'made'}"), Step("%%bash\nls")]
    with sandbox.kernel() as kernel:
        assert [outcome.ended for outcome in kernel.reach(cells).values()] == ["raised", "returned", "raised"]
    assert not any(tmp_path.iterdir())


def test_the_lessons_files_can_be_read_but_not_spoilt_for_the_next_student(tmp_path):
    (tmp_path / "data.txt").write_text("7")
    with closing(Sandbox.under(Policy(SECONDS, 512))) as box:
        box.provide([tmp_path / "data.txt"])
        assert refused(box, "open('data.txt', 'w')")
        assert outcome_of(box, "os.remove('data.txt')", "return 1").ended == "returned"
        assert outcome_of(box, "return np.loadtxt('data.txt')").outputs["result"] == 7


def test_a_kernel_release_that_the_landlock_package_cannot_parse_is_a_reason_and_no_error(monkeypatch):
    monkeypatch.setattr("landlock.landlock_abi_version", lambda: int("85+"))
    assert "Landlock is missing" in confinement.unavailable()


def test_a_file_system_on_which_grants_do_not_hold_is_named(monkeypatch):
    monkeypatch.setattr("landlock.Ruleset.allow", lambda *folders: None)
    assert "file system" in confinement.unavailable()


def test_a_child_does_not_outlive_its_worker():
    with closing(Launcher(Policy(SECONDS, 512))) as launcher:
        child = launcher.start()
        child.replies.readline()
        process = psutil.Process(child.pid)
    assert child.replies.read() == b""
    while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
        time.sleep(0.01)


def test_a_worker_forked_from_a_warm_one_is_confined_to_a_folder_of_its_own(tmp_path):
    with ExitStack() as stack:
        warm = stack.enter_context(closing(Launcher(Policy(0, 0, confined=False))))
        first, second = (stack.enter_context(closing(Sandbox.under(Policy(SECONDS, 512), warm))) for _ in range(2))
        for path in (tmp_path, warm.scratch, second.launcher.scratch):
            assert refused(first, f"open({str(path / 'made')!r}, 'w')")
        places = "{os.getcwd(), tempfile.gettempdir(), os.path.expanduser('~')}"
        lines = ["import tempfile", "open('made', 'w')", f"return {places} == {{{str(first.launcher.scratch)!r}}}"]
        assert outcome_of(first, *lines).outputs["result"] == 1

        for worker in psutil.Process(warm._worker.pid).children():
            worker.kill()
            while worker.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.01)
        assert outcome_of(second, "return 3").outputs["result"] == 3


def test_without_fork_or_confinement_the_outcomes_are_the_same():
    with closing(Sandbox(Launcher(Policy(SECONDS, 512, confined=False), forks=False))) as box:
        assert outcome_of(box, "os.write(1, b'noise')", "return 3").outputs["result"] == 3
        assert outcome_of(box, "while True: pass").ended == "timeout"
        assert outcome_of(box, "kept = np.ones(2 * 10**8)", "time.sleep(3)").ended == "crashed"
