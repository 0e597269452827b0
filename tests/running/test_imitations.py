import pytest

from autograder.running.imitations.f_strings import without_f_strings


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('f"{d["n"]} {{}}"', "3 {}"),
        (r'''f"a\t{'\n'.join("bc")}"''', "a\tb\nc"),
        ('f"{\n  d["n"]  # a count\n:.1f}"', "3.0"),
        ('f"{", ".join(f"{key}={d[key]!r}" for key in d)}"', "n=3, s='x'"),
        ('f"{d["n"]:>{d["n"]}}|{d["n"] != 3}|{d["n"]=}"', '  3|False|d["n"]=3'),
        ('("{" f"{d["s"]!r}"\n  rf"\\{ {"a": 1}["a"] }") * 2', "{'x'\\1" * 2),
    ],
)
def test_an_f_string_of_python_3_12_keeps_its_value(code, expected):
    assert eval(without_f_strings(code), {"d": {"n": 3, "s": "x"}}) == expected


@pytest.mark.parametrize("code", ['f"{1}"', 'f"{k")', 'f"{', "it's", 'f"{d["n"]}" +'])
def test_other_code_is_left_alone(code):
    assert without_f_strings(code) == code
