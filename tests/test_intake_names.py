"""Properties of the names that LMSs and people give to files."""

import re
import string
import tempfile
import zipfile
from datetime import datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.intake import collect
from autograder.intake.keys import student_keys

seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)
ids = st.integers(1, 10**9)
own_names = st.builds(
    lambda words, joint: joint.join(words) + ".ipynb",
    st.lists(
        st.sampled_from(["01", "12", "345", "kmeans", "LATE", "attempt", "Zoë", "(1)", "text"]), min_size=1, max_size=5
    ),
    st.sampled_from("_- "),
)


def take(files):
    with tempfile.TemporaryDirectory() as scratch:
        with zipfile.ZipFile(Path(scratch, "in.zip"), "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        intake = collect(Path(scratch, "in.zip"), "01_kmeans", ["run"], Path(scratch, "out"))
        assert intake.strays == []
        return {found.student: (found, found.path.read_text()) for found in intake.submissions}


@seeded
@given(
    st.dictionaries(ids, st.tuples(st.text("abcéß李1", max_size=6), st.booleans(), own_names), min_size=1, max_size=4)
)
def test_canvas_names(students):
    files = {
        f"{name}_{'LATE_' * late}{user}_{1000 + at}_{file}": str(user)
        for at, (user, (name, late, file)) in enumerate(students.items())
    }
    found = {key: (one.name, one.flagged_late, text) for key, (one, text) in take(files).items()}
    assert found == {str(user): (name, late, str(user)) for user, (name, late, _) in students.items()}


@seeded
@given(
    st.dictionaries(ids, st.tuples(st.text("Ab é李'-1", min_size=1), own_names), min_size=1, max_size=6),
    st.sampled_from(["/", "_/", "_"]),
)
def test_moodle_names(students, joint):
    files = {f"{name}_{user}_assignsubmission_file{joint}{file}": str(user) for user, (name, file) in students.items()}
    found = {key: (one.name, text) for key, (one, text) in take(files).items()}
    assert found == {str(user): (name, str(user)) for user, (name, _) in students.items()}


@seeded
@given(
    st.text("Lab 1_-", min_size=1, max_size=8),
    st.dictionaries(
        st.from_regex(r"[a-c0-9]{1,3}([._][a-c0-9]{1,3}){0,2}", fullmatch=True),
        st.sets(st.integers(1, 28), min_size=1, max_size=3),
        min_size=1,
        max_size=5,
    ),
    own_names,
)
def test_blackboard_names(title, attempts, file):
    files = {}
    for user, days in attempts.items():
        for day in days:
            start = f"{title}_{user}_attempt_2025-03-{day:02}-10-00-00"
            files |= {f"{start}.txt": f"Name: A B ({user})\n", f"{start}_{file}": f"{user} {day}"}
    found = {key: (one.handed_in, text) for key, (one, text) in take(files).items()}
    assert found == {user: (datetime(2025, 3, max(days), 10), f"{user} {max(days)}") for user, days in attempts.items()}


@pytest.mark.parametrize(
    "stems",
    [
        ["ada_2025_01_kmeans", "bo_2025_01_kmeans"],
        ["ada_2025_10_15_final", "bo_2025_11_16_final"],
        ["ada_7_1_kmeans", "bo_7_2_kmeans"],
        ["hw_1_2_ada", "hw_1_2_bo"],
        [f"hw_1_{number}_final" for number in range(1001, 1007)],
        [f"student_{number}_1_final" for number in range(1, 7)],
        ["Ada_12_34_final"],
        ["ada", "bo_12_34_final"],
        ["ada_attempt_1", "ada_attempt_2"],
        ["hw_ada_saved_2025-03-01-10-00-00_a", "hw_ada_saved_2025-03-01-10-00-00_b"],
    ],
)
def test_plain_names_that_resemble_an_lms(stems):
    found = take({f"{stem}.ipynb": stem for stem in stems})
    assert {key: text for key, (_, text) in found.items()} == {stem: stem for stem in stems}


@seeded
@given(st.sets(st.text() | st.text("aA. *_") | st.sampled_from(["CON", "nul.x", "..", "é" * 200]), max_size=8))
def test_keys_are_safe_and_distinct(raw):
    keys = list(student_keys(raw).values())
    assert len({key.casefold() for key in keys}) == len(raw)
    assert list(student_keys(keys).values()) == keys
    for key in keys:
        assert re.fullmatch(r'[^<>:"/\\|?*\[\]\x00-\x1f]+', key)
        assert key == key.strip(". ") and len(key.encode()) <= 120
        assert key.split(".")[0].lower() not in ("con", "nul")


@seeded
@given(st.text(string.ascii_letters + "-_é", min_size=5, max_size=40))
def test_an_ordinary_id_is_its_own_key(raw):
    assert student_keys([raw]) == {raw: raw}
