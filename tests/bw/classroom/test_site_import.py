"""From a course site's export to the file that it imports."""

import csv
from pathlib import Path

import pytest

from bw import InputError
from bw.classroom.downloads.submissions import Upload
from bw.classroom.marks import Part
from bw.classroom.results.register import Place, Row
from bw.classroom.results.site_gradebook import read_gradebook
from bw.classroom.results.site_import import Roster, import_csv

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,HW 1 (7),Teeko (8),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,10.00,(read only)
"Ärm, Ann",101,0071,aarm,Sec 1,4.00,,80.00
"Lee, Bo",102,0072,blee,Sec 1,5.00,,100.00
"Lee, Bo",103,0073,blee2,Sec 2,5.00,3.00,100.00
"Student, Test",999,,4f2a,Sec 1,,,
"""
MOODLE_WORKSHEET = """\
Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",\
"Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 101","Ann Ärm",aarm@example.org,Submitted,,10.00,Yes,"Friday, 10 April",-,Good
"Participant 102","Bo Lee",blee@example.org,"No submission",,10.00,Yes,-,-,
"""
MOODLE_GRADEBOOK = """\
"First name","Last name","ID number",Institution,Department,"Email address",\
"Assignment: Teeko (Real)","Course total (Real)","Last downloaded from this course"
Ann,Ärm,,,,aarm@example.org,-,-,1775800000
Bo,Lee,,,,blee@example.org,-,-,1775800000
"""
BRIGHTSPACE = """\
OrgDefinedId,Username,Last Name,First Name,Email,\
Teeko Points Grade <Numeric MaxPoints:10 Weight:5 Category:Homework>,End-of-Line Indicator
#0071,#aarm,Ärm,Ann,aarm@example.org,,#
#0072,#blee,Lee,Bo,blee@example.org,,#
"""
BLACKBOARD = """\
"Last Name","First Name","Username","Student ID","Last Access","Availability",\
"Total [Total Pts: up to 30 Score] |1","Teeko [Total Pts: 10 Score] |346905"
"Ärm","Ann","a_arm","0071","2026-04-09 21:00:00","Yes","","Needs Grading"
"Lee","Bo","blee","0072","2026-04-09 21:00:00","Yes","",""
"""


def row(student, site="", id="", points=85.0, name=None):
    place = Place(name or student, Upload(student, "", "", site, id, id), "", [])
    return Row(
        place, "", "", [Part("", "", points or 0, 100, "")], points is not None, None, [], ""
    )


@pytest.fixture
def imported(tmp_path):
    def run(export, rows, column="teeko", encoding="utf-8"):
        (tmp_path / "export.csv").write_text(export, encoding)
        gradebook = read_gradebook(tmp_path / "export.csv", column, "Teeko")
        matching = Roster(gradebook).match([each.place for each in rows])
        return import_csv(gradebook, rows, matching).splitlines(), matching

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("export", "graded", "expected"),
    [
        (
            MOODLE_WORKSHEET,
            row("Anyone", "Moodle", "101"),
            [
                "Identifier,Full name,Email address,Maximum Grade,Last modified (grade),Grade",
                "Participant 101,Ann Ärm,aarm@example.org,10.00,-,8.5",
            ],
        ),
        (
            MOODLE_GRADEBOOK,
            row("Ann Ärm", "Moodle", "5"),
            [
                "First name,Last name,ID number,Email address,Assignment: Teeko (Real)",
                "Ann,Ärm,,aarm@example.org,85",
            ],
        ),
        (
            BRIGHTSPACE,
            row("Ann Ärm", "Brightspace", "5"),
            ["OrgDefinedId,Username,Teeko Points Grade,End-of-Line Indicator", "#0071,#aarm,8.5,#"],
        ),
        (
            BLACKBOARD.replace(",", "\t"),
            row("a_arm", "Blackboard", "a_arm"),
            [
                '"Last Name","First Name","Username","Teeko [Total Pts: 10 Score] |346905"',
                '"Ärm","Ann","a_arm","8.5"',
            ],
        ),
    ],
    ids=["Moodle worksheet", "Moodle gradebook", "Brightspace", "Blackboard"],
)
def test_each_site_gets_its_own_form(imported, export, graded, expected, encoding):
    lines, matching = imported(export, [graded, row("stranger")], None, encoding)
    assert lines == expected
    assert (len(matching.absent), matching.unknown) == (1, ["stranger"])


def test_canvas_goes_by_number_and_gets_no_blanks(imported):
    rows = [
        row("leebo", "Canvas", "103"),
        row("ärmann", "Canvas", "101", points=None),
        row("leebo", "Canvas", "555", name="leebo (555)"),
    ]
    lines, matching = imported(CANVAS, rows)
    assert lines == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Teeko (8)",
        "Points Possible,,,,,10",
        '"Lee, Bo",103,0073,blee2,Sec 2,8.5',
    ]
    assert (matching.absent, matching.unknown) == (["Lee, Bo"], ["leebo (555)"])


def test_canvas_with_semicolons_and_decimal_commas(imported):
    export = CANVAS.replace(", ", "|").replace(",", ";").replace(".", ",").replace("|", ", ")
    assert imported(export, [row("aarm")])[0][2] == "Ärm, Ann;101;0071;aarm;Sec 1;8,5"


@pytest.mark.parametrize(
    "name", ["aarm", "AARM", "0071", "Ann Ärm", "ärm_ann", "aarm Ann Ärm", "Ärm Ann 0071"]
)
def test_a_student_is_known_by_login_or_whole_name(imported, name):
    assert imported(BRIGHTSPACE, [row(name)])[0][1:] == ["#0071,#aarm,8.5,#"]


def test_no_score_goes_to_a_student_who_may_not_have_earned_it(imported):
    lines, matching = imported(CANVAS, [row("Bo Lee"), row("aarm"), row("Ann Ärm"), row("Ann")])
    assert lines[2:] == []
    assert matching.ambiguous == ["Bo Lee fits 2 students", "aarm and Ann Ärm fit Ärm, Ann"]
    assert matching.unknown == ["Ann"]


def test_what_the_site_already_has(imported):
    export = CANVAS.replace("4.00,,", "4.00,EX,").replace("10.00", "12.125")
    lines, matching = imported(export, [row("aarm"), row("blee"), row("blee2")])
    assert (matching.excused, matching.already_graded) == (["aarm"], ["blee2"])
    assert [line.rpartition(",")[2] for line in lines[2:]] == ["10.31", "10.31"]


def test_an_export_that_has_been_through_a_spreadsheet(imported):
    cells = [row[::-1] for row in csv.reader(CANVAS.replace("10.00", '"1,000.00"').splitlines())]
    export = "Grades\n\n" + "\r\n".join(map("\t".join, cells))
    assert imported(export, [row("aarm")])[0][2] == '"Ärm, Ann",101,0071,aarm,Sec 1,850'


@pytest.mark.parametrize(
    "odd",
    [str.maketrans(" ", "\xa0"), {ord(each): ord(each) + 0xFEE0 for each in "()[]<>:|10"}],
    ids=["non-breaking spaces", "full width"],
)
@pytest.mark.parametrize(
    ("export", "column"),
    [(CANVAS, "teeko"), (MOODLE_WORKSHEET, None), (BRIGHTSPACE, "teeko"), (BLACKBOARD, None)],
    ids=["Canvas", "Moodle", "Brightspace", "Blackboard"],
)
def test_odd_characters_in_headings_lose_no_points(imported, export, column, odd):
    rows = [row("a_arm" if export is BLACKBOARD else "aarm")]
    heading, *_, graded = imported(export, rows, column)[0]
    lines = export.splitlines()
    count = 3 if export is CANVAS else 1  # its points have a row of their own
    export = "\n".join([*(line.translate(odd) for line in lines[:count]), *lines[count:]])
    lines = imported(export, rows, column)[0]
    assert "8.5" in graded
    assert (lines[0], lines[-1]) == (heading.translate(odd), graded)


def test_a_name_stays_text(imported):
    assert imported(CANVAS.replace("Ärm, Ann", "=1+1"), [row("aarm")])[0][2].startswith("'=1+1,")


def test_a_list_with_no_grades_gets_a_column(imported):
    export = "Username,End-of-Line Indicator\n#aarm,#"
    assert imported(export, [row("aarm")], None)[0] == [
        "Username,Teeko Points Grade,End-of-Line Indicator",
        "#aarm,85,#",
    ]


@pytest.mark.parametrize(
    ("export", "column", "encoding", "message"),
    [
        (CANVAS, None, "utf-8", "with --column: 'HW 1', 'Teeko'"),
        (CANVAS, "HW 2", "utf-8", "no column 'HW 2', only 'HW 1', 'Teeko'"),
        (CANVAS.replace("HW 1", "Teeko"), "Teeko", "utf-8", r"'Teeko \(7\)', 'Teeko \(8\)'"),
        (CANVAS, "Teeko", "cp1252", "save it as CSV UTF-8"),
        (CANVAS.replace('"', ""), "Teeko", "utf-8", "more cells than there are headings"),
        (CANVAS.splitlines()[0], "Teeko", "utf-8", "lists no students"),
        (
            MOODLE_WORKSHEET.replace("10.00", "ten"),
            None,
            "utf-8",
            "'ten', which is not plainly a number",
        ),
        (MOODLE_WORKSHEET.replace("10.00", '"1,000"'), None, "utf-8", "not plainly a number"),
        ("name,score\na,1", None, "utf-8", "not those of a gradebook"),
        ("", None, "utf-8", "not those of a gradebook"),
    ],
)
def test_an_export_that_cannot_be_used(imported, export, column, encoding, message):
    with pytest.raises(InputError, match=message):
        imported(export, [], column, encoding)


def test_from_download_to_import(grade, student, lay_out):
    lay_out({"export.csv": CANVAS, "leebo_LATE_103_9_game.py": student(before="#")}, "site")
    options = ("--gradebook=site/export.csv", "--column=Teeko")
    told = grade({"ärmann_101_5_game.py": student(), "x_104_6_a.pdf": ""}, *options).told
    assert "students with no submission: Lee, Bo; Lee, Bo\n" in told
    assert "submissions with no student: x\n" in told
    grade({}, *options, paths=["site/leebo_LATE_103_9_game.py"])
    assert Path("out/import.csv").read_text().splitlines()[2:] == [
        '"Lee, Bo",103,0073,blee2,Sec 2,8',
        '"Ärm, Ann",101,0071,aarm,Sec 1,8',
    ]
    lay_out({"aarm.py": "broken"}, "site")  # a login, which only the gradebook ties to a row
    rows = grade({}, *options, paths=["site/aarm.py"])
    assert rows.column("score") == {"leebo": "80", "x": "0", "ärmann": "0"}
    assert "import.csv is from an earlier run" in grade({}).told
