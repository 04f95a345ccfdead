"""Totals go back into Moodle's and Canvas's own tables."""

import csv

import pytest

from protolab.publish.cli import main

MOODLE = """\
Identifier,"Full name","Email address",Status,Grade,"Maximum Grade",\
"Grade can be changed","Last modified (grade)","Feedback comments"
"Participant 35","Li Na",a@example.org,Submitted,,100.00,Yes,-,
"Participant 36","Li Na",b@example.org,Submitted,,100.00,Yes,-,"Kept, as it is"
"Participant 37","Zoë Roy",c@example.org,Submitted,,100.00,Yes,-,
"Participant 38","Bo Ek",d@example.org,Submitted,1.00,100.00,No,-,
"Participant 39","Not Agroup",e@example.org,"No submission",,100.00,Yes,-,
"""
CANVAS = """\
Student;ID;SIS User ID;SIS Login ID;Section;1-kmeans-fcm (801);Homework 2 (802);Score
;;;;;Manual Posting;;
    Points Possible;;;;;25,00;25,00;(read only)
Ek, Åsa;12;0071;aek;A;9,00;;0,00
Li, Na;13;0072;nli;A;EX;;0,00
Roy, Zoë;14;0073;zroy;A;;;0,00
"""


def export(course, text, *options, encoding="utf-8-sig", delimiter=","):
    (path := course.folder / "download.csv").write_text(text, encoding)
    assert main(["assignments", "export", str(course.folder), str(path), *options]) == 0
    assert path.read_text(encoding) == text
    filled = course.folder / "gradebook-uploads" / path.name
    with filled.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=delimiter))


def mark(course, marks):
    assert course.grade() == 0
    for student, value in marks.items():
        course.edit("gradebook", {"mark": value}, student=student, question="explain")
    assert course.grade() == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_moodles_worksheet_is_filled_by_number(essays, capsys, encoding):
    for folder in ("Li Na_35", "Li Na_36", "Zoë Roy_37", "Bo Ek_38", "Team 1_39"):
        essays.essay(f"{folder}_assignsubmission_file/a.ipynb", folder)
    mark(essays, {"Li Na (35)": "1", "Li Na (36)": "4.5", "Bo Ek": "2", "Team 1": "5"})
    capsys.readouterr()
    expected = list(csv.reader(MOODLE.splitlines()))
    expected[1][4], expected[2][4] = "4.00", "18.00"
    assert export(essays, MOODLE, encoding=encoding) == expected
    said = capsys.readouterr().out
    for part in (
        "Zoë Roy: left out: the total awaits",
        "Bo Ek: left out: locked",
        "Team 1: not matched",
        "Not Agroup (39): no graded file",
        "scaled from 25 points to the platform's 100",
    ):
        assert part in said


def test_canvas_columns_are_found_by_title_and_students_by_id(essays, capsys):
    for k, file in enumerate(["ekasa_12_900_a", "lina_13_901_a", "Zoë Roy"]):
        essays.essay(f"{file}.ipynb", f"Essay {k}")
    essays.essay("ekasa_12_902_b.ipynb", "More", "4-overlap")
    mark(essays, {"ekasa (12)": "3.5", "lina (13)": "2", "Zoë Roy": "1"})
    rows = export(essays, CANVAS, delimiter=";")
    assert [row[5:7] for row in rows[3:]] == [["3,50", ""], ["EX", ""], ["", ""]]
    said = capsys.readouterr().out
    assert "Zoë Roy: not matched" in said and "3.50 replaces 9,00" in said
    assert "4-overlap is left out" in said

    essays.edit("owners", {"id": "zroy"}, student="Zoë Roy")
    stale = ["assignments", "export", str(essays.folder), "download.csv"]
    assert main(stale) == 1 and "has changed" in capsys.readouterr().err
    assert essays.grade() == 0
    assert export(essays, CANVAS, delimiter=";")[5][5] == "1,00"
    options = "--assignment", "4-overlap", "--column", "homework 2"
    assert export(essays, CANVAS, *options, delimiter=";")[3][5:7] == ["9,00", "3,50"]


def test_two_students_with_one_id_are_both_left_out(essays, capsys):
    for file in ("ekasa_12_900_a", "royzoe_14_901_a", "Other"):
        essays.essay(f"{file}.ipynb", file)
    mark(essays, {"ekasa (12)": "3", "royzoe (14)": "2", "Other": "1"})
    essays.edit("owners", {"id": "14"}, student="Other")
    assert essays.grade() == 0
    assert export(essays, CANVAS, delimiter=";")[5][5] == ""
    assert capsys.readouterr().out.count("their id is shared") == 2
