"""Where confined kernels come from."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from autograder.running.kernel import Kernel
from autograder.running.launcher import Launcher, SandboxFault
from autograder.running.policy import Policy
from autograder.running.protocol import Step
from autograder.running.right_answers import RightAnswers
from autograder.running.watchdog import Watchdog

# The worker imports each when a notebook first mentions it. Until then, it forks faster without.
LARGE_LIBRARIES = (
    *("pandas", "seaborn", "tqdm.auto", "tqdm", "ipywidgets", "scipy.cluster.hierarchy", "scipy.io", "scipy.signal"),
    *("sklearn", "sklearn.cluster", "sklearn.covariance", "sklearn.datasets", "sklearn.decomposition"),
    *("sklearn.metrics", "sklearn.mixture", "sklearn.model_selection", "sklearn.neighbors", "sklearn.preprocessing"),
)


class Sandbox:
    def __init__(self, launcher: Launcher) -> None:
        self.launcher = launcher
        self.watchdog = Watchdog(launcher.policy)
        self._unloaded = list(LARGE_LIBRARIES)

    @classmethod
    def under(cls, policy: Policy, warm: Launcher | None = None) -> "Sandbox":
        return cls(Launcher(policy, warm=warm))

    def close(self) -> None:
        self.watchdog.close()
        self.launcher.close()

    def verify(self) -> None:
        """Raise SandboxFault unless a trivial cell runs."""
        with self.kernel() as kernel:
            (outcome,) = kernel.reach([Step("import clustering_helpers")]).values()
        if outcome.ended != "returned":
            raise SandboxFault(f"a trivial cell {outcome.ended} {outcome.detail}")

    def provide(self, paths: Collection[Path]) -> None:
        """Put these files and folders beside every notebook."""
        self.launcher.provide(paths)

    def right_answers(self, solved: Sequence[Step]) -> RightAnswers:
        return RightAnswers(Kernel(self.launcher, self.watchdog, shares_scratch=True), solved)

    @contextmanager
    def kernel(self, own_code: str = "") -> Iterator[Kernel]:
        """A kernel for one student, who wrote this code."""
        for module in [name for name in self._unloaded if all(part in own_code for part in name.split("."))]:
            self._unloaded.remove(module)
            self.launcher.preload(module)
        kernel = Kernel(self.launcher, self.watchdog)
        try:
            yield kernel
        finally:
            kernel.stop()
