"""How a lecturer's own marks become a deck."""

import io

import nbformat
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image


def cell(text, kind=None, new=new_markdown_cell, **more):
    return new(
        text, metadata={"slideshow": {"slide_type": kind, **more}} if kind else {}
    )


def test_jupyters_marks_make_a_deck_which_goes_when_they_do(
    book, protolab, monkeypatch
):
    monkeypatch.setenv("PATH", str(book))  # with no Node.js
    Image.new("RGB", (8, 8)).save(picture := io.BytesIO(), "png")
    (book / "book" / "dot.png").write_bytes(picture.getvalue())
    odd = '<b>"A" --> $x$ & 山</b>'
    cells = [
        cell("# My talk\n\nWhy?", "slide"),
        cell("Said aloud.", "notes"),
        cell("Never.", "skip"),
        cell("## Silent\n\nNo slide.\n\n## Steps\n\nLead in."),
        cell("Aside. <span>One *step*.</span>\n\n$$a = b.$$", "subslide", headline=odd),
        cell("- two\n- three", "fragment"),
        cell("print(6 * 7)", "slide", new_code_cell),
        cell("unseen = 1", None, new_code_cell),
        cell("![dot](dot.png)\n\n## After\n\n$$c$$", "slide"),
    ]
    (book / "book" / "other.py").unlink()
    nbformat.write(new_notebook(cells=cells), source := book / "book" / "other.ipynb")
    status, said = protolab("build")
    assert status == 0, said
    folder = book / "_build" / "html" / "slides"
    deck = BeautifulSoup((folder / "other.html").read_bytes(), "html.parser")
    parts = [
        [
            " ".join(slide.select_one(part).text.split())
            for part in ("h2", ".idea", "aside")
        ]
        for slide in deck.select("section")
    ]
    assert parts == [
        ["My talk", "Why?", "Why? Said aloud."],
        [
            odd,
            r"One step. \[a = b\] two three",
            r"Lead in. Aside. One step. \[a = b\] two three",
        ],
        ["Steps", "print(6 * 7) 42", ""],
        ["Steps", "", ""],
    ]
    assert deck.select_one(".fragment").text.split() == ["two", "three"]
    for element in deck.select("[src], link[rel=stylesheet], a"):
        assert (folder / element.get("src", element.get("href"))).is_file()
    assert deck.select("img") and not (folder / "sums.html").exists()
    nbformat.write(new_notebook(cells=[cell("# My talk")]), source)
    assert protolab("build")[0] == 0 and not (folder / "other.html").exists()


def test_an_ordinary_slideshow_shows_what_jupyter_would(book, protolab, monkeypatch):
    monkeypatch.setenv("PATH", str(book))
    cells = [
        cell("# My talk"),
        cell("## Error\n\nWe lower\n\n$$a$$\n\nby steps.\n\n### How\n\nSo.", "slide"),
        cell("print(6 * 7)", "-", new_code_cell),
        cell("Never.\n\n## Nor this", "skip"),
        cell("### More\n\nUnmarked."),
        cell("## Aloud\n\nSaid.", "notes"),
    ]
    (book / "book" / "other.py").unlink()
    nbformat.write(new_notebook(cells=cells), book / "book" / "other.ipynb")
    status, said = protolab("build")
    assert status == 0, said
    page = (book / "_build" / "html" / "slides" / "other.html").read_bytes()
    first, second = BeautifulSoup(page, "html.parser").select("section")
    assert [first.h2.text, second.h2.text] == ["My talk", "Error"]
    assert " ".join(second.select_one(".idea").text.split()) == (
        r"We lower \[a\] by steps. How So. print(6 * 7) 42 More Unmarked."
    )
    assert "Said." in second.aside.text and "Never" not in second.text
