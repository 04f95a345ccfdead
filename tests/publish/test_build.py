"""`protolab build`."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

import protolab as library


def test_a_rebuild_runs_only_what_changed_and_spares_the_readers_edits(
    book, protolab, edit
):
    status, said = protolab("build")
    assert (status, "2 to run" in said) == (0, True), said
    site = book / "_build" / "html"
    assert "They add up to ten." in (site / "book" / "index.html").read_text()
    page = (site / "book" / "sums.html").read_text()
    assert "<summary>Solution</summary>" in page and "mybinder" not in page
    download = (site / "_sources" / "book" / "sums.ipynb").read_text()
    assert ":::" not in download and "<details" not in download
    assert str(book) not in download

    mine = book / "notebooks" / "sums.ipynb"
    edit(mine, "Pair them off.", "My own note.")
    edit(book / "book" / "sums.py", "Pair them off.", "Fold the list.")
    status, said = protolab("build")
    assert "1 up to date, 1 to run" in said and f"Kept your edited {mine}" in said
    assert "My own note." in mine.read_text()
    assert "Fold the list." in (site / "book" / "sums.html").read_text()

    edit(book / "book" / "other.py", "x = 1", "x = 2")
    assert protolab("build")[0] == 0
    assert "x = 2" in (book / "notebooks" / "other.ipynb").read_text()
    assert "My own note." in mine.read_text()


@pytest.mark.parametrize("source", ["configuration", "environment"])
def test_an_address_gives_buttons_and_install_commands(
    book, protolab, edit, monkeypatch, source
):
    address, site = "https://github.com/OWNER/NAME", book / "_build" / "html"
    if source == "configuration":
        edit(book / "_config.yml", 'url: ""', f'url: "{address}.git"')
        monkeypatch.setenv("PROTOLAB_REPOSITORY", "https://github.com/OTHER/FORK")
    else:
        monkeypatch.setenv("PROTOLAB_REPOSITORY", address)
    edit(book / "book" / "index.md", "# Claims", "# Claims\n\n`git+ADDRESS`")
    assert protolab("build")[0] == 0
    assert f"git+{address}<" in (site / "book" / "index.html").read_text()
    page = (site / "book" / "sums.html").read_text()
    assert "mybinder.org/v2/gh/OWNER/NAME/built-notebooks" in page
    assert "/github/OWNER/NAME/blob/built-notebooks/book/sums.ipynb" in page
    for folder in (site / "_sources", book / "_build" / "launch"):
        first = nbformat.read(folder / "book" / "sums.ipynb", 4).cells[0]
        assert first.source.endswith(f'%pip install -q "protolab @ git+{address}"')


def test_a_library_change_reruns_the_chapters_that_load_that_file(book, tmp_path):
    copy = tmp_path / "library" / "protolab"
    tools = shutil.ignore_patterns("node_modules")
    shutil.copytree(Path(library.__file__).parent, copy, ignore=tools)

    def build():
        command = [sys.executable, "-m", "protolab", "build"]
        env = {**os.environ, "PYTHONPATH": str(copy.parent)}
        return subprocess.check_output(command, env=env, text=True)

    build()
    for name in ("maps/som_olp.py", "lesson/text.py"):
        (copy / name).write_text((copy / name).read_text() + "# changed\n")
        said = build()
        assert ("sums ran" in said, "other ran" in said) == (
            name == "lesson/text.py",
            False,
        )


@pytest.mark.parametrize(
    ("old", "new", "reported"),
    [
        ("total = scale", "1 / 0\ntotal = scale", "sums failed: ZeroDivisionError"),
        (
            "total = scale",
            "import warnings; warnings.warn('careful')\ntotal = scale",
            "careful",
        ),
        ("Pair them off.", "See [this](missing.ipynb).", "missing.ipynb"),
    ],
)
def test_a_fault_fails_the_build_every_time(book, protolab, edit, old, new, reported):
    edit(book / "book" / "sums.py", old, new)
    for _ in range(2):
        status, said = protolab("build")
        assert status == 1 and reported in said


def test_a_departure_is_shown_and_fails_only_a_strict_build(book, protolab, edit):
    assert protolab("build", "--strict")[0] == 0
    edit(book / "book" / "sums.py", "range(n + 1)", "range(n)")
    for command in (["build"], ["build"], ["run", "sums"]):  # the second is cached
        status, said = protolab(*command)
        assert status == 0 and said.endswith("computed 6.0, expected 10\n")
        status, said = protolab(*command, "--strict")
        assert status == 1 and "sums: They add up to ten." in said
    for page in ("sums", "index"):
        text = (book / f"_build/html/book/{page}.html").read_text("utf-8").lower()
        assert "no verdict" in text and not re.search(r"reproduced(\.|</span)", text)
