"""An instructor's marks survive a regrade, however the gradebook was saved."""

import csv

import pytest

NAME = "4-overlap"
COMMENT = '- très bien; "almost",\nall there'


@pytest.fixture
def course(essays):
    for student in ("Zoë", "007"):
        essays.essay(f"{student}.ipynb", "My view.", NAME)
    assert essays.grade() == 0
    return essays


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


def test_a_written_answer_awaits_a_person(course):
    row = course.row("Zoë", "explain")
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
        assert (total["score"], total["status"]) == ("3.5", "graded")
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
    for mark, total in (("1", "1"), ("", "0")):
        enter(course, {"mark": mark}, "code")
        assert course.grade() == 0
        assert course.row("Zoë", "total")["score"] == total


def test_a_mark_on_a_changed_answer_is_flagged_until_entered_again(course):
    enter(course, {"mark": "4", "comment": "Good"})
    course.essay("Zoë.ipynb", "A new view.", NAME)
    for _ in range(2):
        assert course.grade() == 0
        row = course.row("Zoë", "explain")
        assert (row["score"], row["earlier_mark"]) == ("", "4 Good")
        assert "changed since it was marked" in row["status"]
    enter(course, {"mark": "4"})
    assert course.grade() == 0
    assert course.row("Zoë", "total")["score"] == "4"


def test_a_mark_outlasts_the_absence_of_its_file(course):
    enter(course, {"mark": "4"})
    (course.folder / "submissions" / "Zoë.ipynb").unlink()
    assert course.grade() == 0
    assert course.row("Zoë", "explain")["status"].startswith("kept")
    course.essay("Zoë.ipynb", "My view.", NAME)
    assert course.grade() == 0
    assert course.row("Zoë", "total")["score"] == "4"


def test_a_mark_on_a_pdf_is_the_total_once_its_assignment_is_known(course):
    def state():
        assert course.grade() == 0
        (line,) = course.rows("totals", student="Ana")
        return line[NAME], course.row("Ana", "file")["status"]

    course.essay("Bo.ipynb", "Of another assignment.")
    course.hand_in("Ana.pdf", b"%PDF")
    assert state() == ("", "not graded: it is not a notebook (.ipynb)")
    course.edit("gradebook", {"mark": "18"}, student="Ana")
    assert "name an assignment" in state()[1]
    course.edit("gradebook", {"assignment": NAME}, student="Ana")
    assert state() == state() == ("18", "marked")
    assert f"{NAME}: 18 of 25" in course.page("Ana")
    course.hand_in("Ana.pdf", b"%PDF, rewritten")
    total, status = state()
    assert not total and "changed since it was marked" in status


def test_a_marked_pdf_beside_a_notebook_awaits_a_choice(course):
    course.hand_in("scan.pdf", b"%PDF")
    enter(course, {"mark": "4"})
    assert course.grade() == 0
    course.edit("gradebook", {"mark": "18"}, question="file")
    course.edit("owners", {"student": "Zoë"}, student="scan")
    for counts, total in ("", ""), ("no", "4"):
        course.edit("owners", {"counts": counts}, file="submissions/scan.pdf")
        assert course.grade() == 0
        assert course.rows("totals", student="Zoë")[0][NAME] == total


@pytest.mark.parametrize("editor", ["Jupyter", "Colab"])
def test_the_marker_sees_a_picture_and_notices_a_new_one(course, editor):
    def hand_in(data):
        url = f"data:image/png;base64,{data}"
        link = "attachment:my%20plot.png" if editor == "Jupyter" else url
        notebook = course.written(NAME, f"See ![my plot]({link}) here.")
        if editor == "Jupyter":
            notebook["cells"][-1]["attachments"] = {
                "my plot.png": {"image/png": [data[:4], "\n", data[4:]]},
                "unused.png": {"image/png": "AAAA"},
            }
        course.hand_in("Zoë.ipynb", notebook)
        assert course.grade() == 0
        return url

    url = hand_in("iVBORw0KGgo=")
    for page in (course.folder / "marking.html").read_text("utf-8"), course.page("Zoë"):
        assert page.count("<img") == page.count(f'src="{url}"') == 1
    answer = course.row("Zoë", "explain")["answer"]
    assert answer == "[The pictures are in marking.html.] See [picture] here."
    enter(course, {"mark": "4"})
    hand_in("iVBORw0KGgp=")
    assert course.row("Zoë", "explain")["earlier_mark"] == "4"


@pytest.mark.parametrize("sign", "＝＋－＠")
def test_a_full_width_sign_starts_no_formula(essays, sign):
    essays.essay("Ana.ipynb", f"{sign}SUM(1)", NAME)
    assert essays.grade() == 0
    assert essays.row("Ana", "explain")["answer"] == f"'{sign}SUM(1)"
