"""The site's decks: one for each chapter that marks slides, and one for a lecture."""

import html
import json
import posixpath
import re
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from string import Template
from urllib.parse import quote, unquote

from joblib import Memory
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from protolab.publish import slides
from protolab.publish.book import Chapter
from protolab.publish.slides import MARK, Slide

LECTURE = "one-lecture"
_ASKED = "<!-- protolab:lecture -->"
_FILES = Path(__file__).with_name("browser") / "slides"
_REVEAL = """\
<link rel="stylesheet" href="../_static/labs/reveal.css" media="screen">
<script defer src="../_static/labs/reveal.js"></script>
<script defer src="../_static/labs/notes.js"></script>
<script defer src="../_static/protolab/labs.js"></script>"""


def has_deck(notebook: NotebookNode) -> bool:
    """Does any cell begin a slide?"""
    marks = (cell.metadata.get("slideshow", {}) for cell in notebook.cells)
    return any(mark.get("slide_type") in ("slide", "subslide") for mark in marks)


def marked(notebook: NotebookNode, chapter: Chapter) -> NotebookNode:
    """Return the notebook with a link to its deck, and marks that outlast Sphinx."""
    if not has_deck(notebook):
        return notebook
    cells, last = [], None
    for cell in notebook.cells:
        if (mark := cell.metadata.get("slideshow", {})) or last:
            cells.append(
                new_markdown_cell(f"<!--{MARK}{html.escape(json.dumps(mark))}-->")
            )
        cells.append(cell)
        if cell is notebook.cells[0]:
            cells.append(
                new_markdown_cell(_link(chapter.page, chapter.name, "chapter"))
            )
        last = mark
    return NotebookNode(notebook | {"cells": cells})


def fill_in(markdown: str, page: str) -> str:
    """Put a link to the lecture's deck where a page asks for that deck."""
    link = _link(page, LECTURE, "lecture")
    return re.sub(f"^{_ASKED}", lambda _: link, markdown, flags=re.M)


def write(site: Path, pages: Iterable[str], live: bool) -> None:
    """Write the decks that these built pages link to. Unless ``live``, they scroll."""
    folder, kept = site / "slides", Memory(site.with_name("slides"), verbose=0)
    built = {page: (site / f"{page}.html").read_bytes() for page in pages}
    linking = [page for page in built if b'<p class="protolab-slides"' in built[page]]
    # Parsing takes most of the time, so slides are kept until their page changes.
    cut, version = kept.cache(_cut), Path(slides.__file__).read_bytes()
    own = {
        p: cut(built[p], version) for p in linking if f"<!--{MARK}".encode() in built[p]
    }
    kept.reduce_size(items_limit=2 * len(built))
    shutil.rmtree(folder, ignore_errors=True)
    for page in linking:
        if page in own:
            name, deck = posixpath.basename(page), [(page, each) for each in own[page]]
        else:
            name, deck = LECTURE, list(_lecture(page, built[page], own))
        shutil.copytree(
            _FILES, folder, ignore=lambda *_: ["deck.html"], dirs_exist_ok=True
        )
        text = Template((_FILES / "deck.html").read_text("utf-8")).substitute(
            title=re.sub("<[^>]*>", "", deck[0][1].headline),
            reveal=_REVEAL if live else "",
            slides="\n".join(_section(*each, k) for k, each in enumerate(deck, 1)),
        )
        (folder / f"{name}.html").write_text(text, "utf-8")


def _cut(page: bytes, version: bytes) -> list[Slide]:
    return slides.cut(page)


def _link(page: str, name: str, what: str) -> str:
    address = quote(f"{'../' * page.count('/')}slides/{name}.html")
    return (
        f'<p class="protolab-slides"><a href="{address}">Slides for this {what}</a></p>'
    )


def _lecture(
    page: str, content: bytes, own: dict[str, list[Slide]]
) -> Iterator[tuple[str, Slide]]:
    """Yield the plan that follows the link, and the chosen slides of its chapters."""
    link = slides.article_of(content).select(".protolab-slides")[0]
    plan, heading = link.find_next("table"), link.find_previous(re.compile(r"^h\d"))
    for row in plan.select("tbody tr:not(:has(a))") if plan else []:
        row.extract()  # its chapter is not in this course
    links = plan.select("a[href]") if plan else []
    paths = [unquote(str(a.unwrap()["href"]).partition(".html")[0]) for a in links]
    yield page, Slide(str(heading and heading.contents[0]), [str(plan or "")])
    for path in dict.fromkeys(paths):
        chapter = posixpath.normpath(posixpath.join(posixpath.dirname(page), path))
        yield from ((chapter, each) for each in own.get(chapter, []) if each.lecture)


def _section(page: str, slide: Slide, number: int) -> str:
    return (
        f"<section><h2>{slide.headline}</h2>"
        f'<div class="idea">{" ".join(slide.body)}</div>'
        f'<footer>{number} · <a href="../{quote(page)}.html">'
        f"{html.escape(posixpath.basename(page))}</a></footer>"
        f'<aside class="notes">{" ".join(slide.notes)}</aside></section>'
    )
