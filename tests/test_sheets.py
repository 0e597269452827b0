import csv
import io
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.errors import UserError
from autograder.results import Mark, Result
from autograder.sheets import fill_sheet, grades_csv, read_roster

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (11),Lab 1: K-means (12),Final Score (2025)
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,25.00,(read only)
"King, Ada",101,007,ada,A,4.50,{},90.00
"Müller, Bo",102,008,bo,A,,{},
"Student, Test",999,,f00d,A,,,
"""
MOODLE = """\
\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",\
"Last modified (submission)","Last modified (grade)","Feedback comments"
Participant 101,Ada King,ada@example.org,Submitted,{},100.00,Yes,"Monday, 3 March 2025, 10:15 AM",-,"Two
lines"
Participant 102,Bo Müller,bo@example.org,No submission,{},100.00,Yes,-,-,
"""
GERMAN = """\
ID,Vollständiger Name,ID-Nummer,Status,Bewertung,Bestwertung,Bewertung kann geändert werden,\
Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)
Teilnehmer/in101,Ada King,123,Abgegeben,{},"25,00",Ja,"Montag, 3. März 2025, 10:15",-
Teilnehmer/in102,Bo Müller,124,Keine Abgabe,{},"25,00",Ja,-,-
"""
BLACKBOARD = """\
"Last Name"\t"First Name"\t"Username"\t"Total [Total Pts: up to 60 Score] |1"\t"Lab [Total Pts: 50 Score] |2"
"King"\t"Ada"\t"ada"\t"0.00"\t"{}"
"Müller"\t"Bo"\t"0102"\t""\t"{}"
"""


def graded(score=17.5, **fields):
    return Result("graded", score, 25, **fields)


@pytest.fixture
def fill(tmp_path):
    def run(text, results, encoding="utf-8", column=None, lesson="01_kmeans"):
        (tmp_path / "in.csv").write_bytes(text.encode(encoding))
        filled = fill_sheet(tmp_path / "in.csv", tmp_path / "out.csv", lesson, results, column)
        return (tmp_path / "out.csv").read_bytes().decode(encoding), filled

    return run


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_only_the_score_changes(fill, encoding, ending):
    sheet = f"Spring term,,\n\n{CANVAS},,,\n".replace("\n", ending)
    text, filled = fill(sheet.format("", ""), {"101": graded(), "55": graded(3, name="Cy")}, encoding)
    assert text == sheet.format("17.5", "")
    assert filled.lines[0].startswith('Wrote 1 score to the column "Lab 1: K-means (12)"')
    assert list(filled.blank.values()) == ["nothing handed in"]
    assert filled.lines[-2:] == ["Not in the sheet (1):", "  Cy (55): 3"]


def test_moodle_is_scaled(fill):
    text, filled = fill(MOODLE.format("", ""), {"101": graded(), "102": graded(0)})
    assert text == MOODLE.format("70", "0")
    assert "Scaled the scores from the lesson's 25 points to the sheet's 100." in filled.lines
    assert any("Last modified (grade)" in line for line in filled.lines)


def test_translated_moodle_keeps_its_decimal_comma(fill):
    assert fill(GERMAN.format("", ""), {"101": graded()})[0] == GERMAN.format('"17,5"', "")


def test_a_locked_moodle_grade_is_listed(fill):
    sheet = MOODLE.format("", "").replace("Yes", "No", 1)
    text, filled = fill(sheet, {"101": graded()})
    assert text == sheet
    assert "locked" in filled.blank["Ada King (101)"]


@pytest.mark.parametrize("username", ["Username", "Benutzername"])
def test_blackboard(fill, username):
    sheet = BLACKBOARD.replace("Username", username)
    text, filled = fill(sheet.format("Needs Grading", ""), {"Ada": graded(), "00102": graded(25)}, "utf-16")
    assert text == sheet.format("35", "50")
    assert not filled.replaced


def test_semicolons_with_decimal_commas_and_short_rows(fill):
    sheet = "student;id;section;Quiz (1);01_KMeans (2)\nPoints Possible;;;5;25\nKing, Ada;101;A, B, C;4,5{}\n"
    assert fill(sheet.format(""), {"101": graded()})[0] == sheet.format(";17,5")


@pytest.mark.parametrize(
    ("result", "reason"),
    [
        (Result("unreadable", None, 25), "unreadable"),
        (Result("missing", None, 25), "nothing handed in"),
        (Result("review", 20, 25), "under review"),
        (graded(written={"why": Mark(None, 5)}), "not marked yet: why"),
    ],
)
def test_work_that_is_not_final_is_left_and_listed(fill, result, reason):
    text, filled = fill(CANVAS.format("", "12.00"), {"101": result, "102": result})
    assert text == CANVAS.format("", "12.00")
    assert filled.blank == {"King, Ada (101)": reason}
    assert filled.kept == {"Müller, Bo (102)": f"12.00 ({reason})"}


def test_held_marks_are_accounted_for(fill):
    text, filled = fill(CANVAS.format("12.00", "EX"), {"101": graded(), "102": graded()})
    assert text == CANVAS.format("17.5", "EX")
    assert filled.replaced == {"King, Ada (101)": "12.00 is now 17.5"}
    assert filled.kept == {"Müller, Bo (102)": "EX (excused)"}
    assert not fill(CANVAS.format("17.50", ""), {"101": graded()})[1].replaced


def test_work_named_by_login(fill):
    text, filled = fill(CANVAS.format("", ""), {"bo": graded()})
    assert text == CANVAS.format("", "17.5")
    assert 'Matched students by the column "SIS Login ID".' in filled.lines


@pytest.mark.parametrize("column", ["quiz", "Quiz (11)", "11"])
def test_a_named_column(fill, column):
    assert fill(CANVAS.format("", ""), {"101": graded()}, column=column)[0] == CANVAS.format("", "").replace(
        "4.50", "3.5"
    )


@pytest.mark.parametrize(
    ("sheet", "options", "cause"),
    [
        (CANVAS, {"lesson": "03_em"}, r'--column: "Quiz \(11\)", "Lab 1: K-means \(12\)"\.'),
        (CANVAS.replace("Quiz", "kmeans quiz"), {}, "More than one column"),
        (CANVAS, {"column": "Section"}, 'No column fits "Section"'),
        (CANVAS.replace("25.00", "1.000"), {}, "two ways"),
        (CANVAS.replace("25.00", "#REF!"), {}, "should be a number"),
        (CANVAS.replace("101", "201"), {}, "No graded student"),
        (CANVAS + '"unclosed', {}, "line 7"),
        (BLACKBOARD.replace("Lab", "03_em"), {}, "No column fits"),
        (BLACKBOARD.replace("50 Score", "50 Percentage"), {}, "primary display"),
        (MOODLE.replace("Maximum Grade", "Scale"), {}, "uses a scale"),
        ("PK\x03\x04", {}, "workbook"),
        ("a,b\n1,2\n", {}, "not a Canvas"),
        ("", {}, "not a Canvas"),
    ],
)
def test_refusals_name_the_cause(fill, tmp_path, sheet, options, cause):
    with pytest.raises(UserError, match=cause):
        fill(sheet.format("", ""), {"101": graded()}, **options)
    assert not (tmp_path / "out.csv").exists()


def test_the_download_is_never_overwritten(tmp_path):
    (tmp_path / "in.csv").write_text(CANVAS, encoding="utf-8")
    with pytest.raises(UserError, match="overwrite"):
        fill_sheet(tmp_path / "in.csv", tmp_path / "in.csv", "01_kmeans", {})


@settings(derandomize=True, deadline=None, max_examples=80, database=None)
@given(
    st.lists(st.tuples(st.text('aé ,;\t"\r\n='), st.integers(0, 2500)), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
def test_other_cells_survive_any_text(students, separator, quoting):
    header = ["Student", "ID", "Section", "Lab (1)"]
    rows = [[text, str(at), text, ""] for at, (text, _) in enumerate(students)]
    results = {str(at): graded(hundredths / 100) for at, (_, hundredths) in enumerate(students)}
    with tempfile.TemporaryDirectory() as scratch:
        sheet, out = Path(scratch, "in.csv"), Path(scratch, "out.csv")
        with sheet.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, delimiter=separator, quoting=quoting).writerows([header, *rows])
        fill_sheet(sheet, out, "01_kmeans", results)
        after = list(csv.reader(io.StringIO(out.read_bytes().decode(), newline=""), delimiter=separator))
    assert [row[:3] for row in after] == [row[:3] for row in [header, *rows]]
    assert [float(row[3].replace(",", ".")) for row in after[1:]] == [result.score for result in results.values()]


@pytest.mark.parametrize(
    ("text", "roster"),
    [
        (CANVAS, {"101": "King, Ada", "102": "Müller, Bo"}),
        (MOODLE, {"101": "Ada King", "102": "Bo Müller"}),
        (GERMAN, {"101": "Ada King", "102": "Bo Müller"}),
        (BLACKBOARD, {"ada": "Ada King", "0102": "Bo Müller"}),
        ("LastName,FirstName,ID,Section\nKing,Ada,101,A\n", {"101": "Ada King"}),
        ("# Spring\nada\n\n s102 \n", {"ada": "", "s102": ""}),
        ("s101,Ada King\ns102,Bo\n", {"s101": "Ada King", "s102": "Bo"}),
        ("Spring term\n\nName;Student_ID\nKing, Ada;007\n", {"007": "King, Ada"}),
        ("#,id,name\n1,ada,Ada\n", {"ada": "Ada"}),
        ("Matrikelnummer\tName\n7\tAda\n", {"7": "Ada"}),
        ("id,first_name,last_name,email\nada,Ada,King,\n", {"ada": "Ada King"}),
    ],
)
def test_rosters(tmp_path, text, roster):
    (tmp_path / "roster.csv").write_text(text.format("", ""), encoding="utf-8")
    assert read_roster(tmp_path / "roster.csv") == roster


@pytest.mark.parametrize(("data", "cause"), [(b"\n", "no students"), (b"m\xfcller\n", "CSV UTF-8")])
def test_bad_rosters(tmp_path, data, cause):
    (tmp_path / "roster.csv").write_bytes(data)
    with pytest.raises(UserError, match=cause):
        read_roster(tmp_path / "roster.csv")


def test_grades_csv():
    ada = graded(
        8,
        name="=1+1",
        notes=["@cell;-2"],
        exercises={"get_labels": Mark(10, 10), "convergence": Mark(0, 10)},
        written={"why": Mark(None, 5)},
        late_penalty=2,
    )
    assert grades_csv({"bo": Result("missing", None, 25), "+ada": ada}).splitlines() == [
        "student,name,status,score,max_score,get_labels,convergence,why,late_penalty,notes",
        "'+ada,'=1+1,graded,8,25,10,0,,2,'@cell;'-2 Not marked yet: why.",
        "bo,,missing,,25,,,,,",
    ]
