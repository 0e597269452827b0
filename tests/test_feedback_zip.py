import zipfile

import pytest

from autograder.errors import UserError
from autograder.reports.feedback_zip import feedback_zip


@pytest.mark.parametrize(
    ("student", "origin", "name"),
    [
        ("101", "kingada_LATE_101_9001_my_1_2_work.zip/a/b.ipynb", "kingada_LATE_101_9001_feedback.html"),
        ("anon_aB3dE", "anon_aB3dE_9001_a.ipynb", "anon_aB3dE_9001_feedback.html"),
        ("101", "kingada_101_text.html", "101.html"),
        ("7", "Ada King_7_assignsubmission_file/a.ipynb", "Ada King_7_assignsubmission_file_feedback.html"),
        ("7", ". Wati_7_assignsubmission_file_a.ipynb", "Wati_7_assignsubmission_file_feedback.html"),
        ("ada", "Lab_ada_attempt_2025-03-01-10-00-00_a.ipynb", "ada.html"),
        ("hw_1_2_ada", "hw_1_2_ada.ipynb", "hw_1_2_ada.html"),
    ],
)
def test_pages_are_named_for_upload(tmp_path, student, origin, name):
    (tmp_path / f"{student}.html").write_text("<p>Well done</p>")
    feedback_zip(tmp_path, {student: origin, "absent": ""}, tmp_path / "out.zip")
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        assert {member: archive.read(member) for member in archive.namelist()} == {name: b"<p>Well done</p>"}


def test_a_lost_page_is_reported(tmp_path):
    with pytest.raises(UserError, match=r"ada\.html is missing"):
        feedback_zip(tmp_path, {"ada": "ada.ipynb"}, tmp_path / "out.zip")
