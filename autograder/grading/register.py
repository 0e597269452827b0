"""What is known of a class beyond its submissions."""

import msgspec
from msgspec import Struct

from autograder import files
from autograder.course.folder import Course


class Register(Struct):
    roster: dict[str, str] = {}  # student -> name
    strays: list[str] = []  # files in the last download that belong to nobody


def read_register(course: Course, lesson: str) -> Register:
    path = course.results(lesson) / "register.json"
    return msgspec.json.decode(path.read_bytes(), type=Register) if path.exists() else Register()


def save_register(course: Course, lesson: str, register: Register) -> None:
    files.write(course.results(lesson) / "register.json", msgspec.json.encode(register))
