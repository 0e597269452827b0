import os
import shutil

import pytest
from filelock import FileLock

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # each core has a test process already

from tests.support import autograder


@pytest.fixture(scope="session")
def new_course(tmp_path_factory):
    """Call it for a new course of your own. They are copies of one, since `init` takes seconds."""
    shared = tmp_path_factory.getbasetemp()
    original = (shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared) / "original-course"
    with FileLock(f"{original}.lock"):
        if not original.exists():
            autograder("init", original)
    return lambda: shutil.copytree(original, tmp_path_factory.mktemp("work") / "course")


@pytest.fixture
def course(new_course):
    return new_course()
