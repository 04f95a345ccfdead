"""A class folder that version 0.1.0 released, graded, and graded again with marks."""

import shutil
from pathlib import Path

from protolab.publish.cli import main
from tests.publish.classroom.conftest import Classroom


def test_it_regrades_with_every_mark_and_comment(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("class-0.1.0.zip"), tmp_path)
    course = object.__new__(Classroom)
    course.folder = tmp_path

    def entered():
        kept = (
            "file",
            "question",
            "score",
            "mark",
            "comment",
            "earlier_mark",
            "Marker",
        )
        rows = course.rows()
        return {tuple(row[name] for name in kept) for row in rows if row["Marker"]}

    before = entered()
    assert len(before) == 7
    for options in ([], ["--join-names"]):
        assert course.grade(*options) == 0
        assert entered() == before
    assert not any("edited or deleted" in row["status"] for row in course.rows())
    students = {row["student"] for row in course.rows("totals")}
    assert students == {"Zoë", "Ana", "Ben", "Li Na"}
    assert {page.stem for page in (tmp_path / "feedback").iterdir()} == students
    assert course.row("Ana", "explain")["answer"] == "Ana's essay."
    handed_in = tmp_path / "submissions/Zoë/1-kmeans-fcm.ipynb"
    assert main(["assignments", "check", str(handed_in)]) == 0
