"""An instructor's marks survive a regrade, however the gradebook was saved."""

import csv
import shutil

import pytest

NAME = "4-overlap"
COMMENT = '- très bien; "almost",\nall there'


@pytest.fixture(scope="module")
def first(new_class):
    course = new_class()
    for student in ("Zoë", "007"):
        course.hand_in(f"{student}.ipynb", course.solved(NAME))
    assert course.grade() == 0
    return course


@pytest.fixture
def course(first, tmp_path):
    copy = object.__new__(type(first))
    copy.folder = shutil.copytree(first.folder, tmp_path / "class")
    copy.assignments, copy.gradebook = first.assignments, copy.folder / "gradebook.csv"
    return copy


def enter(course, cells, question="explain", encoding="utf-8-sig", top="", **dialect):
    rows = course.rows()
    for row in rows:
        if (row["student"], row["question"]) == ("Zoë", question):
            row |= cells
    with course.gradebook.open("w", encoding=encoding, newline="") as file:
        file.write(top)
        writer = csv.DictWriter(file, list(rows[0] | cells), **dialect)
        writer.writeheader()
        writer.writerows(reversed(rows))


def test_a_written_answer_awaits_a_person(first):
    row = first.row("Zoë", "explain")
    assert (row["score"], row["status"]) == ("", "awaiting a person")
    assert row["answer"] == "My view."


@pytest.mark.parametrize(
    "mark, saving",
    [
        ("3.5", {}),
        ("3,5", {"encoding": "utf-8", "lineterminator": "\n"}),
        ("3,50", {"delimiter": ";"}),
        ("3,5", {"delimiter": ";", "encoding": "cp1252"}),
        ("3.5", {"delimiter": "\t", "encoding": "utf-16"}),
        (" 3.5", {"delimiter": "\t", "top": "Marks, autumn\n\n"}),
        ("3,5", {"delimiter": ";", "top": "sep=;\r\n", "quoting": csv.QUOTE_ALL}),
    ],
)
def test_marks_comments_and_added_columns_survive(course, mark, saving):
    enter(course, {"mark": mark, "comment": COMMENT, "Marker": "JB"}, **saving)
    saved = course.gradebook.read_bytes()
    for _ in range(2):
        assert course.grade() == 0
        row = course.row("Zoë", "explain")
        assert (row["mark"], row["comment"], row["Marker"]) == (
            "3.5",
            f"'{COMMENT}",
            "JB",
        )
        total = course.row("Zoë", "total")
        assert (total["score"], total["status"]) == ("23.5", "graded")
    assert "très bien" in course.page("Zoë") and "très bien" not in course.page("007")
    (backup,) = (course.folder / "gradebook-backups").glob("gradebook*")
    assert backup.read_bytes() == saved


@pytest.mark.parametrize(
    "cells, saving, cause",
    [
        ({"mark": "good"}, {}, "'good'. Enter a number from 0 to 5"),
        ({"mark": "6"}, {}, "from 0 to 5"),
        ({"mark": "nan"}, {}, "from 0 to 5"),
        ({"score": "4"}, {}, "Move it to the mark column"),
        ({"mark": "4", "key": ""}, {}, "has no key"),
        ({"mark": "4"}, {"delimiter": "|"}, "no row names the columns"),
    ],
)
def test_an_unclear_gradebook_is_left_alone(course, capsys, cells, saving, cause):
    enter(course, cells, **saving)
    saved = course.gradebook.read_bytes()
    assert course.grade() == 1
    assert cause in capsys.readouterr().err
    assert course.gradebook.read_bytes() == saved


def test_a_mark_follows_its_key_when_a_spreadsheet_mangles_the_name(course):
    enter(course, {"mark": "4", "student": "Zo?"})
    assert course.grade() == 0
    assert course.row("Zoë", "explain")["score"] == "4"


def test_a_mark_overrides_an_automatic_score_until_it_is_erased(course):
    for mark, total in (("1", "17"), ("", "20")):
        enter(course, {"mark": mark}, "experiment")
        assert course.grade() == 0
        assert course.row("Zoë", "total")["score"] == total


def test_a_mark_on_a_changed_answer_is_flagged_until_entered_again(course):
    enter(course, {"mark": "4", "comment": "Good"})
    course.hand_in("Zoë.ipynb", course.solved(NAME, ("My view.", "A new view.")))
    for _ in range(2):
        assert course.grade() == 0
        row = course.row("Zoë", "explain")
        assert (row["score"], row["earlier_mark"]) == ("", "4 Good")
        assert "changed since it was marked" in row["status"]
    enter(course, {"mark": "4"})
    assert course.grade() == 0
    assert course.row("Zoë", "total")["score"] == "24"


def test_a_mark_outlasts_the_absence_of_its_file(course):
    enter(course, {"mark": "4"})
    (course.folder / "submissions" / "Zoë.ipynb").unlink()
    assert course.grade() == 0
    assert course.row("Zoë", "explain")["status"].startswith("kept")
    course.hand_in("Zoë.ipynb", course.solved(NAME))
    assert course.grade() == 0
    assert course.row("Zoë", "total")["score"] == "24"
