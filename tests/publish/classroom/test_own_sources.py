"""An instructor's own assignment: it is tried, kept, and graded by from anywhere."""

import json
import re
import shutil
from unittest import mock

import pytest

from protolab._shipped import BOOK_ROOT
from protolab.publish.classroom import handout, pages
from tests.publish.classroom.conftest import Classroom, run

NAME = "1-kmeans-fcm"  # a private variant, under the name of an installed source


@pytest.fixture
def source(tmp_path, monkeypatch):
    """The example in the reference, in a private book that we are in."""
    text = (BOOK_ROOT / "book/reference/grading.md").read_text("utf-8")
    path = tmp_path / f"mine/book/assignments/{NAME}.py"
    path.parent.mkdir(parents=True)
    path.write_text(re.search(r"(?s)```python\n(.*?)```", text)[1], "utf-8")
    (tmp_path / "mine/_toc.yml").touch()
    monkeypatch.chdir(tmp_path / "mine")
    return path


def edit(source, old, new):
    assert old in (text := source.read_text("utf-8"))
    source.write_text(text.replace(old, new), "utf-8")


def test_a_class_is_graded_by_what_was_released(source, tmp_path, monkeypatch):
    def total():
        assert course.grade() == 0
        return course.rows("totals")[0][NAME]

    assert run("release", tmp_path / "class") == 0
    course = Classroom(tmp_path / "class", 0)
    course.hand_in("Ana.ipynb", course.solved(NAME, ("My view.", "")))
    handed_out = course.blank(NAME)
    monkeypatch.chdir(tmp_path)
    Classroom(course.folder, 0)  # releasing again from here changes nothing of it
    assert total() == "2" and course.blank(NAME) == handed_out

    # As 0.2.0 left it: with fingerprints, and no sources.
    shutil.rmtree(course.folder / "instructor-only")
    record = json.loads((course.folder / "release.json").read_bytes())
    del record["book"]
    (course.folder / "release.json").write_text(json.dumps(record))
    assert total() == ""
    assert f"copy your {NAME}.py into" in course.row("Ana", "total")["status"]
    monkeypatch.chdir(tmp_path / "mine")
    assert total() == "2"
    monkeypatch.chdir(tmp_path)
    assert total() == "2"


def test_releasing_again_takes_the_books_edit_unless_the_copy_has_one(source, tmp_path):
    course = Classroom(tmp_path / "class", 0)
    copy = course.folder / f"instructor-only/{NAME}.py"
    for path, old, new in (source, "robust", "sturdy"), (copy, "sturdy", "stout"):
        edit(path, old, new)
        Classroom(course.folder, 0)
        assert new in json.dumps(course.blank(NAME)) and new in copy.read_text("utf-8")


@pytest.mark.parametrize(
    "old, new, cause",
    [
        ("checks.agree(centre, X)", "assert len(centre(X)) == 2", "earns 2 of 2"),
        ("np.median", "np.mean", "model solution fails centre: centre: that is the"),
    ],
)
def test_a_source_that_would_grade_wrongly_is_refused(source, capsys, old, new, cause):
    edit(source, old, new)
    assert run("release", "class") == 1
    assert cause in capsys.readouterr().err
    assert not (source.parents[2] / "class").exists()


def test_opening_the_source_holds_a_notebook_that_has_only_an_essay(source, tmp_path):
    cells = re.split(r"(?m)^(?=# %%)", source.read_text("utf-8"))
    prose = (x for x in cells if not re.match(r"# %% (answer|check|hidden|model)", x))
    source.write_text("".join(prose).replace("{{points centre}}", ""), "utf-8")
    course = Classroom(tmp_path / "class", 0)
    notebook = course.solved(NAME)
    peek = {"cell_type": "code", "source": f"open({str(source)!r}).close()"}
    course.hand_in("Ana.ipynb", notebook | {"cells": [*notebook["cells"], peek]})
    assert course.grade() == 0
    assert "opens the assignment's source" in course.row("Ana", "total")["status"]


def test_the_site_makes_a_handout_again_only_if_it_must(source):
    def build():
        return pages.add_pages(source.parents[2], "book/work", "", {})

    first = build()
    with mock.patch.object(handout, "handout", side_effect=AssertionError):
        assert build() == first
    edit(source, "robust", "sturdy")
    assert b"sturdy" in build()[f"book/work/{NAME}-blank.ipynb"]
