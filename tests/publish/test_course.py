"""A course: some of the chapters, and the folder's own data."""

import re

import pytest
from bs4 import BeautifulSoup

from protolab.publish.classroom.sources import load_all
from protolab.publish.contents import chapters

READER = """\
# %% [markdown]
# # Other

# %%
from protolab.lesson import data_file, say

sizes = [len(data_file(name).read_text()) for name in ("penguins.csv", "mine.txt")]
say(f"Sizes {sizes}, and countries: {data_file('countries.csv').exists()}.")
"""


def article(root, page):
    text = (root / "_build" / "html" / "book" / f"{page}.html").read_bytes()
    return BeautifulSoup(text, "html.parser").select_one("article.bd-article")


def test_a_course_builds_and_leads_only_to_its_own_chapters(
    tmp_path, protolab, monkeypatch
):
    root = tmp_path / "course"
    assert protolab("init", str(root), "--chapters", "rough-sets,rmcm2")[0] == 0
    assert list(chapters(root)) == ["rough-sets", "rmcm2"]
    monkeypatch.chdir(root)
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    status, said = protolab("build", "--strict")  # a broken link would fail it
    assert status == 0, said
    landing = article(root, "index")
    (card,) = landing.select(".sd-card")
    assert "rough-sets" in card.a["href"] and not landing.select("[data-lab]")
    assert "Heskes" not in landing.text and "Drag a ring" not in landing.text
    assert len(article(root, "teaching/assignments").select("tbody tr")) == 1
    lecture = (root / "_build/html/slides/one-lecture.html").read_text("utf-8")
    assert "Minutes" in lecture and "Fuzzy" not in lecture
    assert list(load_all(0)) == ["3-rough-membership"]
    glossary = article(root, "reference/glossary")
    sees = len(re.findall(r"\bSee\s", glossary.text))
    assert 0 < sees <= len(glossary.select("dd a"))
    assert "rough c-means" in article(root, "rough/rough-sets").text.lower()


def test_a_misspelt_chapter_gets_the_names_and_nothing_is_written(tmp_path, protolab):
    status, said = protolab("init", str(tmp_path / "a"), "--chapters", "som,k-means")
    assert status == 1 and "'k-means'" in said and "kmeans, fuzzy-c-means" in said
    assert not (tmp_path / "a").exists()


def test_a_deleted_line_leaves_text_and_a_restored_one_a_link(book, protolab, edit):
    edit(book / "book" / "sums.py", "Pair them off.", "As [there](other.ipynb).")
    whole = (book / "_toc.yml").read_text()
    for toc, links in [(whole.replace("- file: book/other\n", ""), 0), (whole, 1)]:
        (book / "_toc.yml").write_text(toc)
        status, said = protolab("build")
        assert status == 0, said
        page = article(book, "sums")
        assert "As there." in page.text and len(page.select("details a")) == links


@pytest.mark.parametrize("command", [["build"], ["run", "other"]])
def test_the_folders_own_data_come_first(book, protolab, command):
    (book / "book" / "other.py").write_text(READER)
    (book / "book" / "data").mkdir()
    (book / "book" / "data" / "penguins.csv").write_text("abc")
    (book / "book" / "data" / "mine.txt").write_text("abcde")
    assert protolab(*command)[0] == 0
    (notebook,) = [*book.glob("runs/*.ipynb"), *book.glob("notebooks/other.ipynb")]
    assert "Sizes [3, 5], and countries: True." in notebook.read_text()
