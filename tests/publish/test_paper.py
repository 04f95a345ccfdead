"""The PDF of a small and awkward book, read back from the file itself."""

import re
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import BrowserType, Error
from pypdf import PdfReader

from protolab.publish import build, cli
from protolab.publish.paper.binding import bind
from protolab.publish.runtime import Unavailable

ROOT = Path(__file__).parents[2]
ODD = 'Say "a" < b & </style> \\ {{ é }}'
TOC = """\
format: jb-book
root: book/index
parts:
- caption: Part </style> "one"
  chapters:
  - file: book/sums
  - file: book/my 表
"""
INDEX = """\
# Welcome

See [the sums](sums.ipynb#exercises), [my notes](<my 表.ipynb>),
[the web](https://example.org/),
[a server](http://localhost:8000/), [another](http://127.0.0.1/) and
<a href="file:///a">a file</a>.
"""
CHAPTER = """\
# %% [markdown]
# # Sums
#
# ## What $\\beta$ does

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
from protolab.lesson import Points, lab, sketch, slider

def view(X):
    return sketch.plane().dots(X)

lab("dots", view, challenge="Move.", caption="Two dots.", X=Points([[0, 0], [1, 1]]))
slider(lambda n: plt.subplots()[0], [1, 2, 3], "frame {}".format,
       question="Why?", caption="Empty axes.", start=1)

# %% [markdown]
# ## Exercises
#
# ### Add them (easy)

# %% [markdown] tags=["hint"]
# **Hint.** Think of Gauss.

# %% [markdown] tags=["solution"]
# **Solution.** Pair them off.
"""
OWN = [
    new_markdown_cell("# " + re.sub(r'(["<&\\])', r"\\\1", ODD)),
    new_markdown_cell("<details><summary>More</summary>Folded words.</details>"),
    new_markdown_cell("$$" + "x + " * 70 + r"\text{formulaend}$$"),
    new_markdown_cell("|" + "column|" * 25 + "tableend|\n|" + "-|" * 26),
    new_code_cell(f"x = '{'long' * 60} codeend'\n" + "x = 1\n" * 120 + "lastline = 1"),
    *(new_markdown_cell(f"## Topic {n}\n\n" + "Words. " * 23 * n) for n in range(12)),
    new_markdown_cell("## Exercises\n\nNone."),
]


def no_node(root):
    raise Unavailable("Node.js")


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("paper") / "my #1 book"
    shutil.copytree(ROOT / "book" / "_static", root / "book" / "_static")
    shutil.copy(ROOT / "_config.yml", root)
    files = {"_toc.yml": TOC, "book/index.md": INDEX, "book/sums.py": CHAPTER}
    for name, text in files.items():
        (root / name).write_text(text, encoding="utf-8")
    nbformat.write(new_notebook(cells=OWN), root / "book" / "my 表.ipynb")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root)
        patch.setenv("JUPYTER_DATA_DIR", str(root.with_name("jupyter")))
        patch.setattr(build, "runtime", no_node)
        yield root


@pytest.fixture(scope="module")
def pdf(root):
    assert cli.main(["build", "--pdf"]) == 0
    return PdfReader(root / "_build" / "html" / "book.pdf")


@pytest.fixture(scope="module")
def texts(pdf):
    """Each page's text, by its number."""
    return {n: " ".join(p.extract_text().split()) for n, p in enumerate(pdf.pages, 1)}


def where(texts, words):
    return [number for number, text in texts.items() if words in text]


def links(pdf, number):
    """The page numbers and addresses that a page links to."""
    notes = [note.get_object() for note in pdf.pages[number - 1].get("/Annots", [])]
    targets = (
        pdf.get_destination_page_number(pdf.named_destinations[note["/Dest"]]) + 1
        if "/Dest" in note
        else note["/A"]["/URI"]
        for note in notes
    )
    return list(dict.fromkeys(targets))  # a link's words and its page each have a box


def test_the_contents_give_the_page_of_each_heading(pdf, texts):
    listed = dict(re.findall(r"(Welcome|Topic \d+|Hints|Solutions) (\d+)", texts[2]))
    assert len(listed) == 15 and len({*listed.values()}) > 4
    for heading, number in listed.items():
        follows = " Words" if re.match("Topic [1-9]", heading) else " "
        assert heading + follows in texts[int(number)]  # so it is not stranded either
        assert int(number) in links(pdf, 2)


def test_pages_are_numbered_and_titles_stay_text(pdf, texts):
    for number, page in enumerate(pdf.pages, 1):
        assert page.extract_text(extraction_mode="layout").split()[-1] == str(number)
    assert ODD.replace('"', "") in re.sub("[“”]", "", texts[2])
    (number,) = where(texts, "lastline")
    assert 'Part </style> "one"' in texts[number] and "{{ é }}" in texts[number]
    sums, (beta, _) = pdf.outline[1:3]
    assert (sums.title, beta.title) == ("Sums", "What β does")
    assert [pdf.get_destination_page_number(beta) + 1] == where(texts, "Two dots.")


def test_links_land_on_their_page_and_none_leads_to_this_machine(pdf, texts):
    exercise, notes = where(texts, "Hint (p.")[0], where(texts, "Folded words.")[0]
    assert links(pdf, 3) == [exercise, notes, "https://example.org/"]
    assert f"the sums (p. {exercise}), my notes (p. {notes})" in texts[3]
    every = [link for number in texts for link in links(pdf, number)]
    assert [link for link in every if isinstance(link, str)] == ["https://example.org/"]


def test_hints_and_solutions_are_at_the_back(pdf, texts):
    (exercise,), last = where(texts, "Hint (p."), len(texts)
    assert where(texts, "Gauss") == [last - 1] and where(texts, "Pair them") == [last]
    assert f"Hint (p. {last - 1}) Solution (p. {last})" in texts[exercise]
    assert links(pdf, exercise) == [last - 1, last] and links(pdf, last) == [exercise]
    assert f"Sums Add them (easy) (p. {exercise})" in texts[last]


def test_labs_and_sliders_are_stills_and_nothing_of_the_screen_is_left(pdf, texts):
    for words in ("Challenge. Move.", "Two dots.", "Why?", "frame 2", "Empty axes."):
        (number,) = where(texts, words)
        assert pdf.pages[number - 1].images
    assert sum(len(page.images) for page in pdf.pages) == 2
    for words in ("Show the code", "import", "Play", "JavaScript", r"\(", r"\text"):
        assert not where(texts, words)


def test_nothing_is_cut_off_at_the_margin(pdf, texts):
    starts = {}

    def note(text, page, line, *font):
        starts[text.strip()] = line[4] * page[0] + page[4]

    for page in pdf.pages:
        page.extract_text(visitor_text=note)
    for end in ("formulaend", "tableend", "codeend", "lastline"):
        assert any(end in text.replace(" ", "") for text in texts.values())
    assert 500 < max(starts.values()) < 190 / 25.4 * 72


def test_the_site_offers_the_pdf_only_while_it_is_current(root, pdf, protolab, edit):
    site = root / "_build" / "html"

    def offers():
        assert protolab("build")[0] == 0
        landing = (site / "book" / "index.html").read_text(encoding="utf-8")
        return (site / "book.pdf").exists(), landing.count('href="../book.pdf"')

    assert offers() == (True, 1)
    edit(root / "book" / "sums.py", "Gauss", "Euler")
    assert offers() == (False, 0)
    assert bind(site).count("tex-chtml.js") == 1  # though pages are of two builds


def test_a_missing_tool_is_named_before_any_chapter_runs(book, protolab, monkeypatch):
    def refuse(*arguments, **options):
        raise Error("Executable doesn't exist")

    monkeypatch.setattr(BrowserType, "launch", refuse)
    status, said = protolab("build", "--pdf")
    assert status == 1 and f'"{sys.executable}" -m playwright install chromium' in said
    monkeypatch.setattr(cli, "find_spec", lambda n: n != "pypdf" and find_spec(n))
    status, said = protolab("build", "--pdf")
    assert status == 1 and "protolab[pdf]" in said
    assert not (book / "_build").exists()
